//! A file before and after a change.

use git2::Oid;

/// One side of a changed file.
#[derive(Clone, Debug)]
pub struct DiffSide {
    /// From the top of the work tree.
    pub path: String,
    /// A blob, or a submodule's commit. For a file on disk, git may not have that object.
    pub id: Oid,
    pub is_submodule: bool,
    pub is_link: bool,
    /// None for today's file.
    pub commit: Option<Oid>,
}

/// A file before and after. It was added if it has no old side, and deleted if no new one.
#[derive(Clone, Debug)]
pub struct FilePair {
    pub old: Option<DiffSide>,
    pub new: Option<DiffSide>,
}

impl DiffSide {
    /// A file on disk or in a buffer, for which git has no id.
    pub fn today(path: &str) -> Self {
        let (path, id) = (path.to_owned(), Oid::ZERO_SHA1);
        Self { path, id, is_submodule: false, is_link: false, commit: None }
    }
}

impl FilePair {
    /// Its latest path.
    pub fn path(&self) -> &str {
        self.new.as_ref().or(self.old.as_ref()).map_or("", |file| &file.path)
    }

    pub fn files(&self) -> impl Iterator<Item = &DiffSide> {
        self.old.iter().chain(&self.new)
    }
}
