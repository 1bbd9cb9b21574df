//! The format of `data/overlay`. `docs/database.md` says what each field means.
//!
//! The build reads every row with these same types, so they import nothing from the crate.

mod condition;
mod rows;

pub use condition::*;
pub use rows::*;
