//! The evidence that a local search can find for a question. A model gets it as the briefing in its
//! first message, and with no model it is the answer.

mod callers;
mod changes;
mod counterpart;
mod cursor;
mod diagram;
mod evidence;
mod failure;
mod focus;
mod frames;
mod gather;
mod history;
mod instructions;
mod matches;
mod message;
mod overview;
mod pasted;
mod places;
mod selection;
mod symbols;
mod version;

pub use evidence::{Body, Reader, Section, Subject};
pub use gather::{gather, refresh_index};
pub use message::{changes_line, write};
pub use version::NamedVersions;
