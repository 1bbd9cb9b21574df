//! Which values must not be shown.

use smol_str::SmolStr;

use super::Value;

pub const MASK: &str = "****";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    #[default]
    Open,
    /// Environment variables and user data, which `--show-values` shows.
    Private,
    /// Never shown.
    Secret,
}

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
const HARMLESS_KEYS: [&str; 11] =
    ["kms", "s3", "code", "object", "public", "partition", "hash", "sort", "range", "primary", "tag"];
const PRIVATE_NAMES: [&str; 6] =
    ["userdata", "environment", "environmentvariables", "variables", "runtimeenvironmentvariables", "headervalue"];
/// In `{Name: DB_PASSWORD, Value: ...}` the name says what the value is.
const LABELS: [&str; 6] = ["Name", "Key", "ParameterKey", "OptionName", "HeaderName", "name"];
const LABELLED: [&str; 4] = ["Value", "ParameterValue", "HeaderValue", "value"];

/// What the name of a property, a parameter or a variable says of its value.
pub fn of_name(name: &str) -> Secrecy {
    thread_local! {
        // Templates repeat a few hundred names, and this is asked of every key.
        static SEEN: std::cell::RefCell<foldhash::HashMap<SmolStr, Secrecy>> = Default::default();
    }
    SEEN.with_borrow_mut(|seen| {
        seen.get(name).copied().unwrap_or_else(|| *seen.entry(name.into()).or_insert(judge(name)))
    })
}

pub fn names_secret_parameter(name: &str) -> bool {
    of_name(name) == Secrecy::Secret || is_unlocking_key(name)
}

/// Whether the name of a variable or a parameter, such as `STRIPE_KEY`, ends in a key that may unlock something.
/// It is not asked of properties, where a key nearly always names an object or an attribute.
fn is_unlocking_key(name: &str) -> bool {
    let name = crate::text::alphanumeric(name).to_ascii_lowercase();
    name.strip_suffix("key")
        .is_some_and(|start| !start.is_empty() && !HARMLESS_KEYS.iter().any(|kind| start.contains(kind)))
}

fn judge(name: &str) -> Secrecy {
    if name.contains(['_', '-']) && is_unlocking_key(name) {
        return Secrecy::Secret;
    }
    let name = crate::text::alphanumeric(name).to_ascii_lowercase();
    let is_short_for_password = name.ends_with("pass") && !name.ends_with("bypass");
    if (is_short_for_password || SECRET_WORDS.iter().any(|word| name.contains(word)))
        && !HARMLESS_ENDINGS.iter().any(|end| name.ends_with(end))
    {
        Secrecy::Secret
    } else if PRIVATE_NAMES.contains(&name.as_str()) {
        Secrecy::Private
    } else {
        Secrecy::Open
    }
}

/// The secrecy of a map's entry. `sibling` looks up the text of another entry.
pub fn of_entry<'a>(key: &str, sibling: impl Fn(&str) -> Option<&'a str>) -> Secrecy {
    let names_a_secret = |label: &&str| sibling(label).is_some_and(|name| of_name(name) == Secrecy::Secret);
    if LABELLED.contains(&key) && LABELS.iter().any(names_a_secret) { Secrecy::Secret } else { of_name(key) }
}

/// A map whose entries are marked by what their names say.
pub fn marked_map(mut entries: Vec<(SmolStr, Value)>) -> Value {
    for index in 0..entries.len() {
        let sibling = |label: &str| entries.iter().find(|(key, _)| key == label)?.1.written();
        let secrecy = of_entry(&entries[index].0, sibling);
        if secrecy > Secrecy::Open {
            entries[index].1 = std::mem::take(&mut entries[index].1).concealed(secrecy);
        }
    }
    Value::map(entries)
}

/// Whether a list's item is a flag such as `--password`, so that the next one is its value.
pub fn is_secret_flag(item: Option<&str>) -> bool {
    item.is_some_and(|flag| flag.starts_with('-') && of_name(flag) == Secrecy::Secret)
}

pub fn marked_list(mut items: Vec<Value>) -> Value {
    for index in 1..items.len() {
        if is_secret_flag(items[index - 1].written()) {
            items[index] = std::mem::take(&mut items[index]).concealed(Secrecy::Secret);
        }
    }
    Value::list(items)
}

/// Whether text spells a credential out: `user:pass@host`, `password=...`, or a private key.
pub fn is_spelled_out(text: &str) -> bool {
    let in_url = |rest: &str| {
        rest.split(['/', ' ']).next().and_then(|host| host.split_once('@')).is_some_and(|(user, _)| user.contains(':'))
    };
    let names_one = |before: &str| {
        let word = before.trim_end_matches(['"', '\'', '\\', ' ']).rsplit(['"', '\'', ' ', ';', '&', '?', '\n']).next();
        word.is_some_and(|word| word.len() > 2 && judge(word) == Secrecy::Secret)
    };
    text.split("://").skip(1).any(in_url)
        || text.contains("PRIVATE KEY-----")
        || text
            .split(" --")
            .skip(1)
            .any(|flag| flag.split_once(' ').is_some_and(|(name, _)| judge(name) == Secrecy::Secret))
        || ["=", "\":", ": "].iter().any(|sign| text.rsplit(sign).skip(1).any(names_one))
}
