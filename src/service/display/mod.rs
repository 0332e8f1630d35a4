//! What an editor shows: answers and hovers, as safe Markdown and HTML.
//!
//! Invariant: text from a model or a file passes through here before it is shown, and leaves with
//! no image, HTML, link or terminal escape of its own. Nothing here knows LSP or reads a file.

pub(super) mod export;
pub mod hover;
mod live_answer;
mod sources;

pub use crate::agent::call_summary;
pub use crate::markdown::rewrite::{literal, place};
pub use live_answer::{
    Detail, Links, LiveAnswer, LiveNote, NoteSummary, TrackedLines, streamed_html,
};
pub(super) use sources::sources;
pub use sources::{Source, SourcePlace};

#[cfg(test)]
mod tests;
