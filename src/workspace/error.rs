//! Why a file cannot be read, in words that tell a model or a user what to try.

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{0} does not exist")]
    Missing(String),
    #[error("{0} is not here: {1}")]
    NotHere(String, Absence),
    #[error("{0} is a folder, not a file")]
    Folder(String),
    #[error("{0} is not available: {1}")]
    Hidden(String, Hidden),
    #[error("{0} is behind a link or in a submodule, and neither is followed in a revision")]
    NotFollowed(String),
    #[error("{0} is a binary file")]
    Binary(String),
    #[error("{0} is over the limit of 64 MB a file")]
    TooLarge(String),
    #[error("cannot read {0}: {1}")]
    Unreadable(String, io::Error),
}

impl FileError {
    pub(super) fn io(path: &str, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing(path.into()),
            _ => Self::Unreadable(path.into(), error),
        }
    }
}

/// Why a checkout lacks a file that git knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Absence {
    #[error("it is in a submodule that is not checked out (`git submodule update --init` gets it)")]
    Submodule,
    #[error("the sparse checkout leaves it out (`git sparse-checkout add` gets it)")]
    Sparse,
    #[error("the checkout holds only its Git LFS pointer (`git lfs pull` gets it)")]
    Pointer,
}

/// The rule of the file policy that hides a path.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Hidden {
    #[error("it is outside the workspace")]
    Outside,
    #[error("git's own files are never read, nor those of another version control system")]
    VersionStore,
    #[error("files that hold secrets are never read")]
    Secret,
    #[error(
        "it is ignored by .gitignore or .ignore, or is among installed packages (the user's `include` setting can show it)"
    )]
    Ignored,
    #[error("the `exclude` setting hides it")]
    Excluded,
    #[error("it was later moved to a hidden path")]
    Moved,
    #[error("a settings file that might exclude it is broken ({0})")]
    BrokenSettings(String),
}
