//! The format of `data/overlay`. `docs/database.md` says what each field means.
//!
//! The build reads every row with these same types, so they import nothing from the crate. It packs
//! them as bytes, which are read several times as fast as any text.

mod condition;
mod rows;

pub use condition::*;
pub use rows::*;
