//! Citations: finding them in text, checking them against what the model was shown, and following
//! them through edits.
//!
//! Invariant: a citation is `verified` or `repaired` only if [`verify`] found its lines in the ledger.

mod appended;
mod check;
mod checked;
mod code_lines;
mod code_tokens;
mod commits;
pub mod follow;
mod heading;
mod ledger;
mod links;
mod lookalikes;
mod markup;
mod mention;
mod namesakes;
pub mod parse;
mod quoting;
mod respell;
mod sentence;
mod shown_file;
mod snippet;
mod token_index;
mod verify;

pub use appended::appended_quotes;
pub use check::check;
pub use checked::{Checked, MAX_CITATIONS};
pub use code_lines::{CodeLines, Placement};
pub use heading::names_its_definition;
pub use ledger::{Ledger, Seen, Shown};
pub use mention::UNVERIFIED_MARK;
pub use quoting::Quoting;
pub use sentence::claim;
pub use verify::{cite, verify};

#[cfg(test)]
mod tests;
