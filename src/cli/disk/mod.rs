//! The files that a command reads, and the rules for those that it writes.

mod inputs;
mod write;

pub use inputs::{INPUTS, check_may_replace, read_file_or_stdin};
pub use write::{write, write_copy};
