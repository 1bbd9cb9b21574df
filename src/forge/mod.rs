//! Keeps one comment on a pull request up to date.

mod api;
mod http;
mod labels;
mod target;

pub use target::{Forge, Target, TargetArgs};

use serde_json::Value as Json;

use crate::error::Error;
use crate::report::{Dialect, Report, Verdict};
use http::{Fault, Http};

const RISK_GONE: &str = "\n\nThe risk that was reported here earlier is gone.";

#[derive(Debug, PartialEq)]
pub enum Posted {
    /// With the author, if the bot will not know the comment for its own next time.
    Created(Option<String>),
    Edited,
    Unchanged,
    /// Nothing changes, and there was no comment to bring up to date.
    NotNeeded,
    /// The token may not write, as in a pull request from a fork.
    NotAllowed(String),
    /// The comment is there, but the token may not set labels.
    WithoutLabel,
}

pub struct Bot<'a> {
    target: &'a Target,
    http: Http,
    /// Tells apart the comments of several environments.
    key: &'a str,
}

impl Target {
    /// The comment's text. It starts with the marker by which the bot finds it again.
    pub fn body(forge: Forge, key: &str, report: &Report, dialect: &Dialect) -> String {
        format!(
            "{}\n\n{}",
            forge.marker(key),
            report.to_markdown(&Dialect { limit: dialect.limit - 200, ..dialect.clone() })
        )
    }

    pub fn post(&self, key: &str, report: &Report, with_label: bool) -> Result<Posted, Error> {
        let Some(token) = &self.token else {
            return Ok(Posted::NotAllowed("there is no token; set CFNRISK_TOKEN".into()));
        };
        let bot = Bot { target: self, http: Http::new(&self.api_url, self.forge.authorization(token))?, key };
        let posted = bot.publish(report).and_then(|posted| match posted != Posted::NotNeeded && with_label {
            true => match bot.set_label(report.verdict) {
                Err(Fault::Refused { status: 403, .. }) => Ok(Posted::WithoutLabel),
                other => other.map(|()| posted),
            },
            false => Ok(posted),
        });
        match posted {
            Err(Fault::Refused { status: 403, message }) => Ok(Posted::NotAllowed(message)),
            other => other.map_err(|fault| Error::new(fault.in_words().replace(token.as_str(), "****"))),
        }
    }
}

impl Bot<'_> {
    fn publish(&self, report: &Report) -> Result<Posted, Fault> {
        let identity = self.identity()?;
        let existing = self.own_comment(identity.as_deref())?;
        if existing.is_none() && report.is_empty() {
            return Ok(Posted::NotNeeded);
        }
        let mut dialect = self.target.dialect();
        match self.write(report, &dialect, existing.as_ref(), identity.as_deref()) {
            // A self-hosted forge can have a lower limit than the documented one.
            Err(Fault::Refused { status: 400 | 413 | 422, .. }) => {
                dialect.limit /= 4;
                self.write(report, &dialect, existing.as_ref(), identity.as_deref())
            }
            other => other,
        }
    }

    fn write(
        &self,
        report: &Report,
        dialect: &Dialect,
        existing: Option<&Json>,
        identity: Option<&str>,
    ) -> Result<Posted, Fault> {
        let forge = self.target.forge;
        let mut body = Target::body(forge, self.key, report, dialect).trim_end().to_owned();
        let Some(existing) = existing else {
            return match self.http.post(&self.target.comments_url(), &forge.payload(&body)) {
                // The comment may have arrived all the same, so it is looked for and never sent again.
                Err(Fault::Unsure(cause)) => {
                    std::thread::sleep(std::time::Duration::from_secs(1));
                    self.own_comment(identity)?.map(|_| Posted::Created(None)).ok_or(Fault::Unsure(cause))
                }
                other => other.map(|reply| {
                    let author = forge.author_of(&reply.body);
                    Posted::Created((identity.is_none() && !forge.is_ci_user(author)).then(|| forge.name_of(author)))
                }),
            };
        };
        let old = forge.text_of(existing).replace("\r\n", "\n");
        let was_risky =
            old.lines().find(|line| line.starts_with("## ")).is_some_and(|headline| !headline.contains(" PASS: "));
        if report.verdict == Verdict::Pass && (was_risky || old.trim_end().ends_with(RISK_GONE)) {
            body += RISK_GONE;
        }
        if old.trim_end() == body {
            return Ok(Posted::Unchanged);
        }
        let (method, url) = self.target.edit_request(existing);
        self.http.send(method, &url, Some(&forge.payload(&body))).map(|_| Posted::Edited)
    }

    /// Who the token is. `None` for a CI token, which may not ask.
    fn identity(&self) -> Result<Option<String>, Fault> {
        if self.target.author.is_some() {
            return Ok(self.target.author.clone());
        }
        match self.http.get(&format!("{}/user", self.target.api_url)) {
            Ok(reply) => Ok(Some(self.target.forge.name_of(&reply.body))),
            Err(Fault::Refused { status: 401 | 403 | 404, .. }) => Ok(None),
            Err(fault) => Err(fault),
        }
    }

    /// Anyone can paste the marker, so the author has to match too.
    fn own_comment(&self, identity: Option<&str>) -> Result<Option<Json>, Fault> {
        let (forge, marker) = (self.target.forge, self.target.forge.marker(self.key));
        let is_own = |comment: &Json| {
            let author = forge.author_of(comment);
            let is_ours =
                identity.map_or_else(|| forge.is_ci_user(author), |identity| forge.name_of(author) == identity);
            is_ours && comment["deleted"] != true && forge.text_of(comment).starts_with(&marker)
        };
        Ok(self
            .http
            .get_all(&format!("{}?{}", self.target.comments_url(), forge.page_size()))?
            .into_iter()
            .find(is_own))
    }
}
