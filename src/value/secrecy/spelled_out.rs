//! Text that holds a credential, whatever it is called.

use super::names::judge;

pub fn spells_out_credential(text: &str) -> bool {
    // Nearly every value is a name or an ARN, and is settled here.
    let may_hold_one = text.contains(['@', '=', '"', ' ']);
    may_hold_one && (names_credential(text) || url_rests(text).any(has_password_with_slash))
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
