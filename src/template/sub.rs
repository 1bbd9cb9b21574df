//! The pieces of an `Fn::Sub` string.

pub enum SubPart<'a> {
    Literal(&'a str),
    Variable(&'a str),
}

/// Each piece is a slice of `text`, so that its place in a file can be told.
pub fn sub_parts(text: &str) -> Vec<SubPart<'_>> {
    let mut parts = Vec::new();
    let mut rest = text;
    while let Some((before, inside)) = rest.split_once("${") {
        // `${!Name}` stands for the text `${Name}`.
        if let Some(escaped) = inside.strip_prefix('!') {
            parts.push(SubPart::Literal(&rest[..before.len() + "${".len()]));
            rest = escaped;
        } else if let Some((name, after)) = inside.split_once('}') {
            parts.extend([SubPart::Literal(before), SubPart::Variable(name.trim())]);
            rest = after;
        } else {
            break;
        }
    }
    parts.push(SubPart::Literal(rest));
    parts
}
