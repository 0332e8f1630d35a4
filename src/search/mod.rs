//! Finding things in the workspace: exact matches, definitions, and passages ranked for a question.
//!
//! Invariant: every result is taken from a file's decoded and masked text as the view has it. The
//! [`Index`] only chooses which files to read.

mod completion;
mod definitions;
mod exact;
mod in_dependencies;
mod index;
pub mod outline;
mod rank;
mod requirement;
mod role;
mod shortlist;
mod spelling;
mod terms;
mod unread;
mod uses;

use anyhow::{Result, ensure};
use tokio_util::sync::CancellationToken;

pub use completion::{Completion, CompletionKind};
pub use definitions::DefinitionInFile;
pub use exact::{Coverage, FileMatches, Pattern, Query, Search};
pub use in_dependencies::Imported;
pub use index::Index;
pub use index::declared::declared_name;
pub use rank::{Budget, Hit, Ranking, without_saving_order};
pub use role::{LOCK_FILE_ENDINGS, Role, is_test_module, role, role_of_document};
pub use shortlist::Shortlist;
pub use spelling::in_any_style;
pub use terms::{is_word_byte, last_name, words};
pub use uses::{OWN_RECEIVERS, Sought, Use, Uses, is_distinctive, receiver};

fn check(cancel: &CancellationToken) -> Result<()> {
    ensure!(!cancel.is_cancelled(), "the search was cancelled");
    Ok(())
}
