//! Citations: finding them in text, checking them against what the model was shown, and following
//! them through edits.
//!
//! Invariant: a citation is `verified` or `repaired` only if [`verify`] found its lines in the ledger.

mod check;
pub mod follow;
mod ledger;
pub mod parse;
mod prose;
mod verify;

pub use check::{Checked, MAX_CITATIONS, UNVERIFIED_MARK, check};
pub use ledger::{Ledger, Seen, Shown};
pub use prose::claim;
pub use verify::{cite, verify};
