//! The one gate between history and whatever is shown of it.
//!
//! A version of a file passes if today's policy shows its path, its commit's own rules do too, and it
//! was not moved to a hidden path later. The view of a revision applies the same rules and moves.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use git2::Oid;
use memchr::memmem::Finder;

use super::pair::{DiffSide, FilePair};
use super::repo::MAX_BLOB_BYTES;
use super::{Commit, HistoryError, Repo};
use crate::workspace::{CommitTree, Document, FileError, Hidden, View, abbreviated, is_same_entry};

impl Repo<'_> {
    /// The workspace path of a version that may be shown.
    pub(super) fn admit(&self, file: &DiffSide) -> Result<String, HistoryError> {
        let name = self.name_of(file)?;
        match self.was_moved_to_hidden(file)? {
            true => Err(hidden(Hidden::Moved)),
            false => Ok(name),
        }
    }

    /// A version's text. That of today's file is the user's, without what this run has proposed.
    pub(super) fn read(&self, file: &DiffSide) -> Result<Arc<Document>, HistoryError> {
        let name = self.admit(file)?;
        if let Some(commit) = file.commit {
            return Ok(self.masked(&name, file.id)?.at_revision(abbreviated(commit)).into());
        }
        match self.view.read_unstaged(&name) {
            Ok(document) if document.text().len() <= MAX_BLOB_BYTES => Ok(document),
            Ok(_) | Err(FileError::TooLarge(_)) => Err(HistoryError::TooLarge),
            Err(FileError::Binary(_)) => Err(HistoryError::Binary),
            Err(error) => Err(HistoryError::Unreadable(error.to_string())),
        }
    }

    /// The target file as it was in a commit.
    pub fn file_at(&self, commit: &Commit) -> Result<Arc<Document>> {
        let file = self.file_in(commit.oid, &self.target)?;
        let file = file.with_context(|| format!("{} is not a file at {}", self.path, commit.id))?;
        self.read(&file).map_err(|why| anyhow!("cannot read {}@{}: {why}", self.path, commit.id))
    }

    /// Whether both sides of a changed file pass.
    pub(super) fn shows(&self, pair: &FilePair) -> Result<bool, HistoryError> {
        match pair.files().try_for_each(|file| self.admit(file).map(drop)) {
            Err(HistoryError::Hidden(_)) => Ok(false),
            passed => passed.map(|()| true),
        }
    }

    /// How often a version's masked text holds something. The count may only choose what is then read.
    pub(super) fn occurrences(
        &self,
        file: &DiffSide,
        sought: &Finder,
    ) -> Result<usize, HistoryError> {
        Ok(sought.find_iter(self.masked(&file.path, file.id)?.text().as_bytes()).count())
    }

    /// A version's workspace path, if the rules let it be named. A later move hides only its text.
    pub(super) fn name_of(&self, file: &DiffSide) -> Result<String, HistoryError> {
        let link = || hidden("it is a link, or lies behind one");
        let disk = self.top.join(&file.path);
        let rules = self.rules_of(file)?;
        match rules.as_deref().unwrap_or(self.view).locate(&disk.to_string_lossy()) {
            // Behind a link, the policy has judged some other file.
            Ok(place) if file.is_link || !is_same_entry(&disk, &place.disk) => Err(link()),
            Ok(place) if place.read_only => Err(hidden(Hidden::Ignored)),
            Ok(place) => Ok(place.path),
            Err(FileError::Hidden(_, why)) => Err(hidden(why)),
            Err(why) => Err(hidden(why)),
        }
    }

    /// The workspace path of one of today's files, if the policy shows it.
    pub(super) fn name_today(&self, path: &str) -> Option<String> {
        self.name_of(&DiffSide::today(path)).ok()
    }

    /// Whether a rule of today or of `commit` hides a path, even one outside the root.
    pub(super) fn rules_hide(&self, commit: Option<Oid>, path: &str) -> bool {
        let judge = || {
            let rules = self.rules_of(&DiffSide { commit, ..DiffSide::today(path) });
            let disk = self.top.join(path);
            rules.map_or(true, |it| it.as_deref().unwrap_or(self.view.today()).rules_hide(&disk))
        };
        *self.verdicts.borrow_mut().entry((commit, path.to_owned())).or_insert_with(judge)
    }

    /// Today's policy with the rules that a version's commit has for it. None for today's file.
    fn rules_of(&self, file: &DiffSide) -> Result<Option<Rc<View>>, HistoryError> {
        let Some(commit) = file.commit else { return Ok(None) };
        let path = Path::new(&file.path);
        let folder = self.top.join(path.parent().filter(|_| !file.is_submodule).unwrap_or(path));

        let known = &mut *self.rules.borrow_mut();
        if let Some(view) = known.by_folder.get(&(commit, folder.clone())) {
            return Ok(Some(view.clone()));
        }
        let rules = CommitTree::rules_down_to(&self.git, commit, &self.top, &folder)?;
        let view = known.by_content.entry(rules.fingerprint());
        let view = view.or_insert_with(|| self.view.today().under_rules(rules).into()).clone();
        known.by_folder.insert((commit, folder), view.clone());
        Ok(Some(view))
    }

    fn masked(&self, name: &str, blob: Oid) -> Result<Document, HistoryError> {
        Document::decode(name, self.blob(blob)?.content()).map_err(|_| HistoryError::Binary)
    }
}

fn hidden(why: impl ToString) -> HistoryError {
    HistoryError::Hidden(why.to_string())
}
