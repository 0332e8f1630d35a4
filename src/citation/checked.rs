//! A text after its citations and commit ids have been checked.

use crate::answer::{Citation, CitedCommit, CodeBlock};
use crate::sourced::{Block, Sourced, from_no_file};

/// A model that runs away can write 50,000, and each is stored, anchored and shown.
pub const MAX_CITATIONS: usize = 1000;

#[derive(Debug, Default)]
pub struct Checked {
    pub text: String,
    /// In order of first mention.
    pub citations: Vec<Citation>,
    pub commits: Vec<CitedCommit>,
    pub code_blocks: Vec<CodeBlock>,
    /// Where askbase itself wrote something from a file.
    pub blocks: Vec<Block>,
    /// For the model: one line for each of the first things that could not be verified.
    pub faults: Vec<String>,
}

impl Checked {
    pub fn sourced_text(&self) -> Sourced {
        let mut text = from_no_file(&self.text);
        text.add_blocks(self.blocks.iter().cloned());
        text
    }
}
