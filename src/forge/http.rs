//! Requests to one origin, with rate limits obeyed.

use std::time::{Duration, SystemTime};

use reqwest::blocking::{Client, Response};
use reqwest::header::HeaderMap;
use reqwest::{Method, Url, redirect};
use serde_json::Value as Json;

use crate::error::Error;

const ATTEMPTS: u32 = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(300);

pub enum Credentials {
    Bearer(String),
    Basic(String, String),
}

pub struct Http {
    client: Client,
    base: Url,
    credentials: Credentials,
}

pub struct Reply {
    pub body: Json,
    headers: HeaderMap,
}

pub enum Fault {
    /// The forge said no, so nothing was written.
    Refused { status: u16, message: String },
    /// It is not known whether the request was carried out.
    Unsure(String),
}

impl Fault {
    pub fn in_words(&self) -> String {
        match self {
            Self::Refused { status: 401, message } => {
                format!("the forge does not accept the token: {message}\nCheck CFNRISK_TOKEN.")
            }
            Self::Refused { status: 404, message } => format!(
                "the forge finds no such pull request: {message}\nCheck --api-url, --repo and --pr, and that the token can read the repository."
            ),
            Self::Refused { status: 300..=399, .. } => {
                "the forge redirects the request\nIf the repository has moved, pass its new name as --repo.".into()
            }
            Self::Refused { status, message } => {
                format!("the forge refused the comment with status {status}: {message}")
            }
            Self::Unsure(cause) => {
                format!("the comment may not have been posted: {cause}\nCheck --api-url and --pr, and run this again.")
            }
        }
    }
}

impl Http {
    pub fn new(base: &str, credentials: Credentials) -> Result<Self, Error> {
        let base = Url::parse(base).map_err(|error| Error::about("--api-url is not a URL", error))?;
        let origin = base.origin();
        // Only 307 and 308 keep the method; after any other, a write would seem to succeed as a GET.
        let follows = move |next: &redirect::Attempt<'_>| {
            next.url().origin() == origin && next.previous().len() < 4 && matches!(next.status().as_u16(), 307 | 308)
        };
        let redirects = redirect::Policy::custom(move |next| if follows(&next) { next.follow() } else { next.stop() });
        let client = Client::builder()
            .user_agent(concat!("cfnrisk/", env!("CARGO_PKG_VERSION")))
            .timeout(Duration::from_secs(30))
            .redirect(redirects);
        Ok(Self {
            client: client.build().map_err(|error| Error::about("cannot set up HTTP", error))?,
            base,
            credentials,
        })
    }

    pub fn get(&self, url: &str) -> Result<Reply, Fault> {
        self.send(Method::GET, url, None)
    }

    pub fn post(&self, url: &str, body: &Json) -> Result<Reply, Fault> {
        self.send(Method::POST, url, Some(body))
    }

    /// The items of every page. Only a next page that the forge names is read, since Gitea ignores page numbers.
    pub fn get_all(&self, first: &str) -> Result<Vec<Json>, Fault> {
        const MOST_PAGES: usize = 1000;
        let (mut items, mut seen, mut next) = (Vec::new(), Vec::new(), Some(first.to_owned()));
        while let Some(url) = next.filter(|url| !seen.contains(url) && seen.len() < MOST_PAGES) {
            let Reply { body, headers } = self.get(&url)?;
            let page = body
                .get("values")
                .unwrap_or(&body)
                .as_array()
                .ok_or_else(|| Fault::Unsure("the reply is not a list".into()))?;
            items.extend_from_slice(page);
            let links = header(&headers, "link").unwrap_or_default().split(',');
            let linked = links
                .filter(|link| link.contains("rel=\"next\""))
                .find_map(|link| Some(link.split_once('<')?.1.split_once('>')?.0));
            let numbered = || {
                header(&headers, "x-next-page")
                    .filter(|page| !page.is_empty())
                    .map(|page| format!("{first}&page={page}"))
            };
            next = numbered().or(body["next"].as_str().or(linked).map(str::to_owned));
            seen.push(url);
        }
        Ok(items)
    }

    /// A POST is sent again only after a rate limit, which says that it was not carried out.
    pub fn send(&self, method: Method, url: &str, body: Option<&Json>) -> Result<Reply, Fault> {
        let url = self.base.join(url).ok().filter(|url| url.origin() == self.base.origin());
        let url = url.ok_or_else(|| {
            Fault::Unsure("the forge points to another origin, and the token is not sent there".into())
        })?;
        let mut attempt = 0;
        loop {
            attempt += 1;
            let request = self.client.request(method.clone(), url.clone()).header("Accept", "application/json");
            let request = match &self.credentials {
                Credentials::Bearer(token) => request.bearer_auth(token),
                Credentials::Basic(user, token) => request.basic_auth(user, Some(token)),
            };
            let response = body.into_iter().fold(request, |request, body| request.json(body)).send();
            let (fault, wait) =
                match response.map_err(|error| (Fault::Unsure(error.without_url().to_string()), None)).and_then(read) {
                    Ok(reply) => return Ok(reply),
                    Err(failure) => failure,
                };
            let may_repeat = matches!(fault, Fault::Unsure(_)) && method != Method::POST;
            match wait.or(may_repeat.then(|| Duration::from_millis(250 << attempt))) {
                Some(wait) if attempt < ATTEMPTS && wait <= LONGEST_WAIT => std::thread::sleep(wait),
                _ => return Err(fault),
            }
        }
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// The reply, or the fault with how long a rate limit asks to wait.
fn read(response: Response) -> Result<Reply, (Fault, Option<Duration>)> {
    let (status, headers) = (response.status(), response.headers().clone());
    let body: Json = response.json().unwrap_or_default();
    let said = body["message"].as_str().or(body["error"]["message"].as_str()).or(body["error"].as_str());
    let message = crate::text::shortened(said.or(status.canonical_reason()).unwrap_or_default(), 200).into_owned();
    let number = |name| header(&headers, name)?.parse::<u64>().ok();
    let is_spent = number("x-ratelimit-remaining") == Some(0);
    let is_limited = status == 429
        || status == 403 && (is_spent || headers.contains_key("retry-after") || message.contains("rate limit"));
    if is_limited {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let until_reset = number("x-ratelimit-reset").filter(|_| is_spent).map(|reset| reset.saturating_sub(now) + 1);
        return Err((
            Fault::Refused { status: 429, message },
            Some(Duration::from_secs(number("retry-after").or(until_reset).unwrap_or(60))),
        ));
    }
    match status.as_u16() {
        200..300 => Ok(Reply { body, headers }),
        500.. => Err((Fault::Unsure(format!("status {status}")), None)),
        status => Err((Fault::Refused { status, message }, None)),
    }
}
