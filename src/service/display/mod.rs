//! What an editor shows: answers as safe Markdown and HTML, and what lies under the cursor.
//!
//! Invariant: text from a model or a file passes through here before it is shown, and leaves with
//! no image, HTML, link or terminal escape of its own. Nothing here knows LSP or reads a file.

mod board;
pub mod hover;
mod html;
mod markdown;
mod sanitize;
mod shown;

pub use board::{Board, LineEdit, Mark};
pub use markdown::{fenced, literal, place};
pub use shown::{Links, Shown, ShownProposal, streamed_html};

#[cfg(test)]
mod tests;
