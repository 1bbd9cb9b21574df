//! Where the forges' APIs differ.

use reqwest::Method;
use serde_json::{Value as Json, json};

use super::{Forge, Target};
use crate::report::{Dialect, Links};
use crate::text::{url_path, url_segment};

impl Forge {
    pub fn dialect(self) -> Dialect {
        let limit = match self {
            Self::Github | Self::Gitea => 65_536,
            Self::Gitlab => 1_000_000,
            Self::Bitbucket => 32_768,
        };
        Dialect { limit, is_rich: self != Self::Bitbucket, links: None }
    }

    pub(super) fn marker(self, key: &str) -> String {
        match self {
            // Bitbucket shows HTML as text.
            Self::Bitbucket => format!("[//]: <> (cfnrisk:{key})"),
            _ => format!("<!-- cfnrisk:{key} -->"),
        }
    }

    pub(super) fn authorization(self, token: &str) -> super::http::Credentials {
        match token.split_once(':') {
            Some((email, token)) if self == Self::Bitbucket => {
                super::http::Credentials::Basic(email.into(), token.into())
            }
            _ => super::http::Credentials::Bearer(token.into()),
        }
    }

    pub(super) fn page_size(self) -> &'static str {
        if self == Self::Bitbucket { "pagelen=100" } else { "per_page=100" }
    }

    pub(super) fn payload(self, body: &str) -> Json {
        if self == Self::Bitbucket { json!({ "content": { "raw": body } }) } else { json!({ "body": body }) }
    }

    pub(super) fn text_of(self, comment: &Json) -> &str {
        if self == Self::Bitbucket { &comment["content"]["raw"] } else { &comment["body"] }.as_str().unwrap_or_default()
    }

    pub(super) fn author_of(self, comment: &Json) -> &Json {
        &comment[if self == Self::Gitlab { "author" } else { "user" }]
    }

    pub(super) fn name_of(self, user: &Json) -> String {
        let field = match self {
            Self::Github | Self::Gitea => "login",
            Self::Gitlab => "username",
            Self::Bitbucket => "uuid",
        };
        user[field].as_str().unwrap_or("?").to_owned()
    }

    /// Whether this is who comments with the CI's own token. No person can take these names or this type.
    pub(super) fn is_ci_user(self, user: &Json) -> bool {
        match self {
            Self::Github => user["login"] == "github-actions[bot]",
            Self::Gitea => user["login"] == "gitea-actions" || user["login"] == "forgejo-actions",
            Self::Bitbucket => user["type"] == "app_user",
            Self::Gitlab => false,
        }
    }
}

impl Target {
    pub(super) fn repo_url(&self) -> String {
        let path = url_path(&self.repo);
        match self.forge {
            Forge::Github | Forge::Gitea => format!("{}/repos/{path}", self.api_url),
            Forge::Gitlab => format!("{}/projects/{}", self.api_url, url_segment(&self.repo)),
            Forge::Bitbucket => format!("{}/repositories/{path}", self.api_url),
        }
    }

    pub(super) fn request_url(&self) -> String {
        let kind = match self.forge {
            Forge::Github | Forge::Gitea => "issues",
            Forge::Gitlab => "merge_requests",
            Forge::Bitbucket => "pullrequests",
        };
        format!("{}/{kind}/{}", self.repo_url(), self.pr)
    }

    pub(super) fn comments_url(&self) -> String {
        format!("{}/{}", self.request_url(), if self.forge == Forge::Gitlab { "notes" } else { "comments" })
    }

    pub(super) fn edit_request(&self, comment: &Json) -> (Method, String) {
        let id = comment["id"].as_u64().unwrap_or_default();
        match self.forge {
            Forge::Github | Forge::Gitea => (Method::PATCH, format!("{}/issues/comments/{id}", self.repo_url())),
            Forge::Gitlab | Forge::Bitbucket => (Method::PUT, format!("{}/{id}", self.comments_url())),
        }
    }

    pub fn dialect(&self) -> Dialect {
        let site = self.api_url.rsplit_once("/api/v").map_or_else(
            || self.api_url.trim_end_matches("/2.0").replacen("://api.", "://", 1),
            |(site, _)| site.to_owned(),
        );
        let (commit_page, file_page, line_anchor) = match self.forge {
            Forge::Github => ("commit", "blob", "#L"),
            Forge::Gitlab => ("-/commit", "-/blob", "#L"),
            Forge::Gitea => ("commit", "src/commit", "#L"),
            Forge::Bitbucket => ("commits", "src", "#lines-"),
        };

        let links = |commit: &String| Links {
            commit: commit.clone(),
            commit_url: format!("{site}/{}/{commit_page}/{}", url_path(&self.repo), url_segment(commit)),
            files_url: format!(
                "{site}/{}/{file_page}/{}/{}",
                url_path(&self.repo),
                url_segment(commit),
                url_path(&self.folder)
            ),
            line_anchor,
        };
        // A GitLab project's number has no page.
        Dialect { links: self.commit.as_ref().filter(|_| self.repo.contains('/')).map(links), ..self.forge.dialect() }
    }
}
