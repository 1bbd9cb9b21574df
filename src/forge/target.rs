//! Which pull request to comment on: from flags, and otherwise from the CI's variables.

use clap::{Args, ValueEnum};

use crate::error::{Error, Result};
use crate::project::git;

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub enum Forge {
    Github,
    Gitlab,
    #[value(alias = "forgejo")]
    Gitea,
    Bitbucket,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Pull request (by default from the CI's variables; the token is CFNRISK_TOKEN)")]
pub struct TargetArgs {
    /// The forge; gitea also serves Forgejo
    #[arg(long)]
    forge: Option<Forge>,
    /// The API's base, such as https://git.example.com/api/v1
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,
    /// The repository, as OWNER/NAME
    #[arg(long)]
    repo: Option<String>,
    /// The pull request's number
    #[arg(long, value_name = "NUMBER")]
    pr: Option<u64>,
    /// The commit that was reviewed, for links [default: HEAD]
    #[arg(long, value_name = "HASH")]
    commit: Option<String>,
    /// The account that the token comments as, where the forge will not say, such as my-app[bot]
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
}

pub struct Target {
    pub forge: Forge,
    pub(super) api_url: String,
    pub(super) repo: String,
    pub(super) pr: u64,
    pub(super) token: Option<String>,
    pub(super) author: Option<String>,
    pub(super) commit: Option<String>,
    /// The working directory inside the repository.
    pub(super) folder: String,
}

fn variable(names: &[&str]) -> Option<String> {
    names
        .iter()
        .filter_map(|name| std::env::var(name).ok())
        .map(|value| value.trim().to_owned())
        .find(|value| !value.is_empty())
}

impl TargetArgs {
    pub fn forge(&self) -> Option<Forge> {
        // Gitea and Forgejo set GitHub's variables too.
        let signs = [
            (Forge::Gitea, &["GITEA_ACTIONS", "FORGEJO_ACTIONS"][..]),
            (Forge::Github, &["GITHUB_ACTIONS"]),
            (Forge::Gitlab, &["GITLAB_CI"]),
            (Forge::Bitbucket, &["BITBUCKET_BUILD_NUMBER"]),
        ];
        self.forge.or_else(|| signs.into_iter().find(|(_, names)| variable(names).is_some()).map(|(forge, _)| forge))
    }

    pub fn target(&self) -> Result<Target> {
        let missing = |what: &'static str, flag: &'static str| {
            move || Error::new(format!("the {what} is not known; pass {flag}, or run this in a pull request's CI job"))
        };
        let forge = self.forge().ok_or_else(missing("forge", "--forge"))?;
        let (api_url, repo, pr, token) = match forge {
            Forge::Github => (
                variable(&["GITHUB_API_URL"]).or(Some("https://api.github.com".into())),
                variable(&["GITHUB_REPOSITORY"]),
                actions_number(),
                variable(&["GITHUB_TOKEN", "GH_TOKEN"]),
            ),
            Forge::Gitea => {
                // Elsewhere those variables would send a Gitea token to GitHub, or the other way round.
                let own = |names: &[&str]| variable(&["GITEA_ACTIONS", "FORGEJO_ACTIONS"]).and(variable(names));
                (
                    own(&["GITHUB_API_URL"]),
                    own(&["GITHUB_REPOSITORY"]),
                    actions_number(),
                    variable(&["GITEA_TOKEN", "FORGEJO_TOKEN"]).or(own(&["GITHUB_TOKEN"])),
                )
            }
            Forge::Gitlab => (
                variable(&["CI_API_V4_URL"]).or(Some("https://gitlab.com/api/v4".into())),
                variable(&["CI_MERGE_REQUEST_PROJECT_PATH", "CI_MERGE_REQUEST_PROJECT_ID"]),
                variable(&["CI_MERGE_REQUEST_IID"]),
                variable(&["GITLAB_TOKEN"]),
            ),
            Forge::Bitbucket => (
                Some("https://api.bitbucket.org/2.0".into()),
                variable(&["BITBUCKET_WORKSPACE"])
                    .zip(variable(&["BITBUCKET_REPO_SLUG"]))
                    .map(|(workspace, slug)| format!("{workspace}/{slug}")),
                variable(&["BITBUCKET_PR_ID"]),
                variable(&["BITBUCKET_TOKEN"]),
            ),
        };
        Ok(Target {
            forge,
            api_url: self
                .api_url
                .clone()
                .or(api_url)
                .ok_or_else(missing("API's address", "--api-url"))?
                .trim_end_matches('/')
                .to_owned(),
            repo: self.repo.clone().or(repo).ok_or_else(missing("repository", "--repo"))?,
            pr: self.pr.or(pr.and_then(|number| number.parse().ok())).ok_or_else(missing("pull request", "--pr"))?,
            token: variable(&["CFNRISK_TOKEN"]).or(token),
            author: self.author.clone(),
            commit: self
                .commit
                .clone()
                .or_else(|| git(&["rev-parse", "HEAD"]).ok())
                .or_else(|| variable(&["GITHUB_SHA", "CI_COMMIT_SHA", "BITBUCKET_COMMIT"])),
            folder: git(&["rev-parse", "--show-prefix"]).unwrap_or_default(),
        })
    }
}

fn actions_number() -> Option<String> {
    let from_event = || {
        let event: serde_json::Value =
            serde_json::from_slice(&std::fs::read(variable(&["GITHUB_EVENT_PATH"])?).ok()?).ok()?;
        Some(event["pull_request"]["number"].as_u64()?.to_string())
    };
    from_event().or_else(|| Some(variable(&["GITHUB_REF"])?.strip_prefix("refs/pull/")?.split('/').next()?.to_owned()))
}
