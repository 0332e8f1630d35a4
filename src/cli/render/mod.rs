//! Answers as a person reads them on a terminal.
//!
//! Invariant: untrusted text gets here through `sanitize`, `printable` or `one_line`, so every
//! escape sequence in the result is askbase's own.
//!
//! A citation must be one styled, clickable word, in a table too. termimad takes only plain Markdown,
//! and mdcat brings diagram and maths engines, so the layout is our own.

mod answer;
mod code;
mod markdown;
mod sources;
mod table;
mod words;

pub use answer::{answer, live_answer, streamed};
pub use code::highlighted;
pub use words::rows_taken;
