//! The report, and the formats that render it. The formats decide nothing.

mod build;
mod fingerprint;
mod html;
mod markdown;
mod model;
mod picture;
mod sarif;
mod terminal;
mod wording;
mod workflow;

pub use markdown::{Dialect, Links};
pub use model::*;
pub use terminal::Layout;
pub(crate) use wording::json;
