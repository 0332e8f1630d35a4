//! Finds cited lines again after edits, reformatting and renames, from an anchor alone.
//!
//! Invariant: `current` and `moved` are said only of the same text, and never as a guess between
//! two places that fit equally well.

mod anchor;
mod batch;
mod choose;
mod hashed_file;
mod rename_cache;
mod renames;
mod replacement;
mod runs;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod whereabouts;

pub use anchor::{Anchor, anchor};
pub use batch::{Renames, anchor_all, follow_all};
pub use choose::arrival;
pub use hashed_file::HashedFile;
pub use rename_cache::RenameCache;
pub use runs::LineRange;
pub use tokens::{Comments, TokenLine, token_lines};
pub use whereabouts::{Followed, Tracked, Whereabouts, find_unchanged, follow};
