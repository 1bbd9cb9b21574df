//! What the name of a property, a parameter or a variable says of its value.

use std::cell::RefCell;

use foldhash::HashMap;

use super::Secrecy;
use crate::words::text::alphanumeric;

const SECRET_WORDS: [&str; 14] = [
    "password",
    "passwd",
    "pwd",
    "passphrase",
    "secret",
    "token",
    "privatekey",
    "apikey",
    "accesskey",
    "sharedkey",
    "authorization",
    "credential",
    "licensekey",
    "connectionstring",
];

/// Endings of names that point at a secret or configure it, but do not hold it.
const HARMLESS_ENDINGS: [&str; 21] = [
    "arn",
    "arns",
    "id",
    "ids",
    "name",
    "names",
    "type",
    "types",
    "policy",
    "length",
    "validity",
    "units",
    "enabled",
    "required",
    "servicetoken",
    "httptokens",
    "managemasteruserpassword",
    "generatesecret",
    "scopes",
    "revocation",
    "generatesecretstring",
];

/// Kinds of key that unlock nothing.
const HARMLESS_KEYS: [&str; 11] = [
    "kms",
    "s3",
    "code",
    "object",
    "public",
    "partition",
    "hash",
    "sort",
    "range",
    "primary",
    "tag",
];

const PRIVATE_NAMES: [&str; 6] = [
    "userdata",
    "environment",
    "environmentvariables",
    "variables",
    "runtimeenvironmentvariables",
    "headervalue",
];

/// What one name says, by who chose it.
#[derive(Clone, Copy)]
struct Judgment {
    as_property: Secrecy,
    as_variable: Secrecy,
}

thread_local! {
    // Templates repeat a few hundred names, and every key is asked about.
    static JUDGED: RefCell<HashMap<Box<str>, Judgment>> = RefCell::default();
}

impl Judgment {
    fn of(name: &str) -> Self {
        const MOST_REMEMBERED: usize = 10_000;

        JUDGED.with_borrow_mut(|judged| {
            if let Some(known) = judged.get(name) {
                return *known;
            }
            let judgment = Self::new(name);
            if judged.len() < MOST_REMEMBERED {
                judged.insert(name.into(), judgment);
            }
            judgment
        })
    }

    fn new(name: &str) -> Self {
        let as_property = judge(name);
        let as_variable = match as_property {
            Secrecy::Open if is_unlocking_key(name) => Secrecy::Deduced,
            secrecy => secrecy,
        };
        Self {
            as_property,
            as_variable,
        }
    }
}

/// For a name that AWS may have chosen, where a `Key` nearly always names an object or a column.
pub fn of_name(name: &str) -> Secrecy {
    Judgment::of(name).as_property
}

/// For a name that the user chose: that of a variable, or of a custom resource's property.
pub fn of_variable_name(name: &str) -> Secrecy {
    Judgment::of(name).as_variable
}

pub fn of_parameter_name(name: &str) -> Secrecy {
    if of_variable_name(name).is_secret() {
        Secrecy::Declared
    } else {
        Secrecy::Open
    }
}

pub(super) fn judge(name: &str) -> Secrecy {
    // AWS writes no name as `STRIPE_KEY`.
    if name.contains(['_', '-']) && is_unlocking_key(name) {
        return Secrecy::Declared;
    }
    // The claims of a web identity, under an issuer such as `token.actions.githubusercontent.com`.
    if name.ends_with(":sub") || name.ends_with(":aud") {
        return Secrecy::Open;
    }
    if name.eq_ignore_ascii_case("sts:ExternalId") {
        return Secrecy::Deduced;
    }
    let name = plain(name);
    let is_short_for_password = name.ends_with("pass") && !name.ends_with("bypass");
    let has_secret_word = SECRET_WORDS.iter().any(|word| name.contains(word));
    let is_harmless = HARMLESS_ENDINGS.iter().any(|end| name.ends_with(end));
    if (is_short_for_password || has_secret_word) && !is_harmless {
        Secrecy::Declared
    } else if PRIVATE_NAMES.contains(&name.as_str()) {
        Secrecy::Private
    } else {
        Secrecy::Open
    }
}

fn is_unlocking_key(name: &str) -> bool {
    match plain(name).strip_suffix("key") {
        None | Some("") => false,
        Some(kind) => !HARMLESS_KEYS.iter().any(|harmless| kind.contains(harmless)),
    }
}

fn plain(name: &str) -> String {
    alphanumeric(name).to_ascii_lowercase()
}
