//! The files that a thread may read only because the user selected in them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// The paths of ignored files, and of buffers with no file, in which the user selected and asked.
/// A file that was visible then is not among them, so it can still be hidden later.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selections(BTreeSet<String>);

impl Selections {
    pub fn of(paths: impl IntoIterator<Item = String>) -> Self {
        Self(paths.into_iter().collect())
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
