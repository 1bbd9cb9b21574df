//! How a report is to be laid out.

/// How to lay the report out in a terminal.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Layout {
    /// The most columns that a line may take.
    pub width: usize,
    /// Whether to use ANSI colors.
    pub color: bool,
    /// Whether to unfold routine changes, notes and every acknowledgement.
    pub all: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            width: 80,
            color: false,
            all: false,
        }
    }
}

/// What a forge's Markdown can do.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Dialect {
    /// The most bytes that a comment may have.
    pub limit: usize,
    /// Whether `<details>` and Mermaid are rendered.
    pub is_rich: bool,
    /// Where the reviewed commit can be read.
    pub links: Option<Links>,
}

impl Default for Dialect {
    fn default() -> Self {
        Self {
            limit: 65_000,
            is_rich: true,
            links: None,
        }
    }
}

/// The addresses of a commit on its forge.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Links {
    /// The commit's hash.
    pub commit: String,
    /// Its page.
    pub commit_url: String,
    /// The address of the working directory at that commit, with a final slash.
    pub files_url: String,
    /// What stands between a file's address and a line number.
    pub line_anchor: &'static str,
}
