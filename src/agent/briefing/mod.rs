//! The evidence that a local search can find for a question. A model gets it as the briefing in its
//! first message, and with no model it is the answer.
//!
//! Invariant: a question's words may add evidence, and never take any away.

mod callers;
mod changes;
mod diagram;
mod evidence;
mod excerpts;
mod failure;
mod frames;
mod gather;
mod history;
mod inquiry;
mod instructions;
mod matches;
mod message;
mod overview;
mod places;
mod pointer;
mod selection;
mod symbols;
mod task;
mod version;
mod words;

pub use evidence::{Body, Reader, Section};
pub use gather::{gather, refresh_index};
pub use message::{changes_line, write};
pub use version::{NamedVersions, version_title};
