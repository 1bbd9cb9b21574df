//! One label for the verdict, such as `cfnrisk:stop`.

use reqwest::Method;
use serde_json::{Value as Json, json};

use super::http::Fault;
use super::{Bot, Forge};
use crate::report::Verdict;
use crate::text::url_segment;

impl Bot<'_> {
    pub(super) fn set_label(&self, verdict: Verdict) -> Result<(), Fault> {
        let prefix = if self.key == "default" { "cfnrisk:".to_owned() } else { format!("cfnrisk-{}:", self.key) };
        let (wanted, url) = (format!("{prefix}{}", verdict.name()), self.target.request_url());
        let name = |label: &Json| label["name"].as_str().or(label.as_str()).unwrap_or_default().to_owned();
        let present = match self.target.forge {
            Forge::Bitbucket => return Ok(()),
            Forge::Gitlab => self.http.get(&url)?.body["labels"].as_array().cloned().unwrap_or_default(),
            Forge::Github | Forge::Gitea => self.http.get_all(&format!("{url}/labels?per_page=100"))?,
        };
        let (kept, stale): (Vec<_>, Vec<_>) =
            present.iter().filter(|label| name(label).starts_with(&prefix)).partition(|label| name(label) == wanted);
        if self.target.forge == Forge::Gitlab {
            let change = json!({ "add_labels": wanted, "remove_labels": stale.iter().map(|label| name(label)).collect::<Vec<_>>().join(",") });
            return if kept.is_empty() || !stale.is_empty() {
                self.http.send(Method::PUT, &url, Some(&change)).map(drop)
            } else {
                Ok(())
            };
        }
        // GitHub takes a label by its name, and Gitea by its number.
        let is_gitea = self.target.forge == Forge::Gitea;
        for label in stale {
            self.http.send(
                Method::DELETE,
                &format!("{url}/labels/{}", if is_gitea { label["id"].to_string() } else { url_segment(&name(label)) }),
                None,
            )?;
        }
        if kept.is_empty() {
            let label = if is_gitea { self.gitea_label(&wanted, verdict)? } else { wanted.into() };
            self.http.post(&format!("{url}/labels"), &json!({ "labels": [label] }))?;
        }
        Ok(())
    }

    /// The number of a label, which is made if the repository lacks it.
    fn gitea_label(&self, name: &str, verdict: Verdict) -> Result<Json, Fault> {
        let url = format!("{}/labels", self.target.repo_url());
        let color = ["#2da44e", "#d4a72c", "#cf222e"][verdict as usize];
        let mut known = self.http.get_all(&url)?.into_iter().find(|label| label["name"] == name);
        if known.is_none() {
            known = Some(self.http.post(&url, &json!({ "name": name, "color": color }))?.body);
        }
        Ok(known.unwrap_or_default()["id"].take())
    }
}
