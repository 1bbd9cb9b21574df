//! The names of other stacks' things that a value mentions.

use crate::value::{Hole, PropertyPath, Value};

pub struct Mention {
    pub way: Way,
    /// With `*` for each hole.
    pub name: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Way {
    Import,
    StackOutput,
    Ssm,
    Literal,
}

impl Way {
    pub fn of(self, name: impl Into<String>) -> Mention {
        Mention {
            way: self,
            name: name.into(),
        }
    }

    pub fn via(self, path: &PropertyPath) -> String {
        match self {
            Self::StackOutput => format!("{path}, by Fn::GetStackOutput"),
            Self::Ssm => format!("{path}, by an SSM parameter"),
            Self::Import | Self::Literal => path.to_string(),
        }
    }
}

pub fn pattern(name: &Value) -> String {
    name.parts()
        .iter()
        .map(|part| part.known().unwrap_or("*"))
        .collect()
}

pub fn lookups_in(_: &PropertyPath, value: &Value) -> Vec<Mention> {
    if let Some([name]) = value.arguments_of("Fn::ImportValue") {
        return vec![Way::Import.of(pattern(name))];
    }
    if let Some([call]) = value.arguments_of("Fn::GetStackOutput") {
        let [stack, output] = ["StackName", "OutputName"].map(|key| pattern(call.get(key)));
        return vec![Way::StackOutput.of(format!("{stack}/{output}"))];
    }
    if value.is(&Hole::SsmValue) {
        return value
            .children()
            .map(|name| Way::Ssm.of(pattern(name)))
            .collect();
    }
    let dynamic = value
        .written()
        .unwrap_or_default()
        .split("{{resolve:ssm:")
        .skip(1);
    let names = dynamic.filter_map(|rest| rest.split([':', '}']).next());
    names.map(|name| Way::Ssm.of(name)).collect()
}

/// The whole text, the items of a list in it, and the parts of an ARN or an endpoint.
pub fn literals_in(path: &PropertyPath, value: &Value) -> Vec<Mention> {
    let is_prose = path
        .keys()
        .any(|key| key.ends_with("Tags") || key.ends_with("Description"));
    let Some(text) = value.known().filter(|_| !is_prose) else {
        return Vec::new();
    };
    let words = text
        .split([',', ' ', '"', '\'', '=', '\n'])
        .filter(|word| !word.is_empty());
    let mut names: Vec<_> = words.flat_map(names_in_word).collect();
    // A plain word inside a longer text is too likely to be chance.
    names.retain(|name| {
        *name == text || text.starts_with("arn:") || !name.chars().all(char::is_alphabetic)
    });
    names
        .into_iter()
        .map(|name| Way::Literal.of(name))
        .collect()
}

fn names_in_word(word: &str) -> Vec<&str> {
    let mut names = vec![word];
    if word.starts_with("arn:") {
        // What follows the partition, the service, the region and the account.
        names.extend(word.split([':', '/']).skip(5));
    } else if word.contains(".amazonaws.com") {
        let address = word.rsplit("//").next().unwrap_or_default();
        let host = address.split([':', '/']).next().unwrap_or_default();
        names.push(host);
        if host.matches('.').count() > 2 {
            names.extend(host.split('.').next());
        }
    }
    names
}
