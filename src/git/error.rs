//! Why history could not be read any further.

use std::fmt;

use super::Commit;
use crate::workspace::MISSING_OBJECTS;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HistoryError {
    #[error("cancelled")]
    Cancelled,
    #[error("the time limit was reached")]
    Deadline,
    #[error(
        "this is a shallow clone, and its history ends there (`git fetch --unshallow` gets the rest)"
    )]
    Shallow,
    #[error("{MISSING_OBJECTS}")]
    Missing,
    #[error("it is a binary file")]
    Binary,
    #[error("it is over the limit of 8 MB for a file in history")]
    TooLarge,
    #[error("git stores it through a filter, such as LFS, which askbase does not run")]
    Filtered,
    #[error("the file policy hides that version of the file, as {0}")]
    Hidden(String),
    #[error("{0}")]
    Unreadable(String),
}

impl HistoryError {
    /// A word or two, to stand beside each file in a list.
    pub fn in_brief(&self) -> &'static str {
        match self {
            Self::Cancelled | Self::Deadline => "not read in time",
            Self::Shallow | Self::Missing => "not in this partial clone",
            Self::Binary => "binary",
            Self::TooLarge => "over 8 MB",
            Self::Filtered => "stored through a filter",
            Self::Hidden(_) => "hidden",
            Self::Unreadable(_) => "unreadable",
        }
    }
}

impl From<git2::Error> for HistoryError {
    fn from(error: git2::Error) -> Self {
        match error.code() {
            git2::ErrorCode::NotFound => Self::Missing,
            _ => Self::Unreadable(error.message().to_owned()),
        }
    }
}

/// A place where a walk stopped short. This commit and older ones were not examined.
#[derive(Clone, Debug)]
pub struct Gap {
    pub commit: Commit,
    pub why: HistoryError,
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stopped at {} ({}): {}.", self.commit.id, self.commit.date, self.why)
    }
}
