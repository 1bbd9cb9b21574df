//! Keeps a template's text from acting as Markdown, HTML, a mention or a command.

use crate::text::printable;

/// A code span that nothing in it can end, and that cannot end a table's cell or pass for our marker.
pub fn code(words: &str) -> String {
    format!("`{}`", printable(words).replace('`', "'").replace('|', "¦").replace("<!--", "<!-\u{200b}-").trim())
}

/// Text on one line in which nothing is markup, a link, a mention or a command. Our own backticks become code spans.
pub fn text(words: &str) -> String {
    let mut out = String::with_capacity(words.len() + 8);
    for (position, piece) in printable(words).split('`').enumerate() {
        if position % 2 == 1 && !piece.trim().is_empty() {
            // Two spans that touch would open a longer one.
            out.push_str(if out.ends_with('`') { " " } else { "" });
            out.push_str(&code(piece));
            continue;
        }
        for c in piece.chars() {
            match c {
                // Forges look for mentions and references after they undo escapes.
                '@' | '#' | '!' | '%' | '$' | '~' | '&' => out.extend(['\\', c, '\u{200b}']),
                '/' if out.is_empty() || out.ends_with(':') => out.extend(['\u{200b}', c]),
                '.' if out.bytes().rev().take(3).all(|byte| byte.eq_ignore_ascii_case(&b'w')) => {
                    out.extend(['\u{200b}', c])
                }
                '<' => out.push_str("&lt;"),
                '\\' | '*' | '_' | '[' | ']' | '>' | '|' => out.extend(['\\', c]),
                _ => out.push(c),
            }
        }
    }
    out
}
