//! Text that holds a credential, whatever it is called.

use super::names::judge;

/// How the tokens of GitHub, GitLab, Slack, Stripe and npm start.
const TOKEN_STARTS: [&str; 12] = [
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "npm_",
];

/// Whoever has the URL of such a hook can post to it.
const HOOKS: [&str; 7] = [
    "hooks.slack.com/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    ".webhook.office.com/",
    "outlook.office.com/webhook/",
    "events.pagerduty.com/integration/",
    "api.telegram.org/bot",
];

/// A user name in a URL that is at least this long is a token.
const SHORTEST_TOKEN: usize = 20;

pub fn spells_out_credential(text: &str) -> bool {
    // Nearly every value is a name or an ARN, and is settled by these two quick tests.
    let may_name_one = text
        .bytes()
        .any(|byte| matches!(byte, b'@' | b'=' | b'"' | b' '));
    let may_be_one = text.len() >= SHORTEST_TOKEN && !text.starts_with("arn:");
    may_name_one && (names_credential(text) || url_rests(text).any(has_password_with_slash))
        || may_be_one && (is_token(text) || url_rests(text).any(holds_token))
}

/// `user:password@host`, `password=...`, `--password ...` or a private key.
///
/// Stored fingerprints leave out exactly this text, so a new form goes into the function above.
pub fn names_credential(text: &str) -> bool {
    url_rests(text).any(has_password)
        || text.contains("PRIVATE KEY-----")
        || text.split(" --").skip(1).any(is_secret_flag)
        || ["=", "\":", ": "]
            .into_iter()
            .any(|sign| assigns_secret(text, sign))
}

/// What follows each `://`.
fn url_rests(text: &str) -> impl Iterator<Item = &str> {
    text.split("://").skip(1)
}

fn has_password(url_rest: &str) -> bool {
    let authority = url_rest.split(['/', ' ']).next().unwrap_or_default();
    authority
        .split_once('@')
        .is_some_and(|(user, _)| user.contains(':'))
}

/// Generated passwords hold slashes, and people paste them without escaping.
fn has_password_with_slash(url_rest: &str) -> bool {
    let url = url_rest.split_whitespace().next().unwrap_or_default();
    url.split_once(':')
        .is_some_and(|(user, rest)| !user.contains('/') && rest.contains('@'))
}

/// `TOKEN@host`, or the address of a hook.
fn holds_token(url_rest: &str) -> bool {
    let authority = url_rest.split(['/', ' ']).next().unwrap_or_default();
    let user = authority.split_once('@').map_or("", |(user, _)| user);
    user.len() >= SHORTEST_TOKEN
        || is_token(user)
        || HOOKS.iter().any(|hook| url_rest.contains(hook))
}

fn is_token(text: &str) -> bool {
    TOKEN_STARTS.iter().any(|start| text.starts_with(start))
}

fn is_secret_flag(flag: &str) -> bool {
    flag.split_once(' ')
        .is_some_and(|(name, _)| judge(name).is_secret())
}

fn assigns_secret(text: &str, sign: &str) -> bool {
    let mut before_each_sign = text.rsplit(sign).skip(1);
    before_each_sign.any(ends_in_secret_name)
}

fn ends_in_secret_name(text: &str) -> bool {
    let text = text.trim_end_matches(['"', '\'', '\\', ' ']);
    let word = text.rsplit(['"', '\'', ' ', ';', '&', '?', '\n']).next();
    word.is_some_and(|word| word.len() > 2 && judge(word).is_secret())
}
