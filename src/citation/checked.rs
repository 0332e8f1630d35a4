//! A text after its citations and commit ids have been checked.

use crate::answer::{Citation, CitedCommit, CodeBlock};

/// A model that runs away can write 50,000, and each is stored, anchored and shown.
pub const MAX_CITATIONS: usize = 1000;

#[derive(Debug, Default)]
pub struct Checked {
    pub text: String,
    /// In order of first mention.
    pub citations: Vec<Citation>,
    pub commits: Vec<CitedCommit>,
    pub code_blocks: Vec<CodeBlock>,
    /// For the model: one line for each of the first things that could not be verified.
    pub faults: Vec<String>,
}
