//! Where stacks come from: a project's files, AWS, and saved reviews.

pub mod aws;
mod fetched;
pub mod project;
pub mod saved;

pub use fetched::Fetched;
