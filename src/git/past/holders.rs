//! Searches many commits for what the view's files no longer hold, reading each version once.

use std::collections::{BTreeMap, BTreeSet};

use git2::Oid;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{CommitId, Past};
use crate::git::HistoryError;
use crate::git::pair::{DiffSide, FilePair};
use crate::git::repo::MAX_BLOB_BYTES;
use crate::workspace::{Blobs, Decoded};

/// A thing that is in more files than this is defined in one of the first, or is nobody's own.
const MAX_HOLDERS: usize = 30;

/// Reads a file's text, if a search needs more than its path.
pub type Read<'a> = &'a dyn Fn() -> Option<String>;

impl Past<'_> {
    /// For each commit and thing, the files that held it there and have changed since.
    /// `search` tells which things a file holds, by their numbers.
    pub fn holders(
        &self,
        asked: &[(CommitId, usize)],
        search: &(dyn Fn(&str, Read) -> Vec<usize> + Sync),
    ) -> Vec<Vec<String>> {
        let mut by_commit = BTreeMap::<_, Vec<usize>>::new();
        for (index, (commit, _)) in asked.iter().enumerate() {
            let time = self.repo.time_and_parents(commit.0).map_or(0, |(time, _)| time);
            by_commit.entry((time, commit.0)).or_default().push(index);
        }
        let commits: Vec<_> = by_commit.keys().rev().map(|(_, commit)| *commit).collect();
        let steps = self.or_gap(self.steps_back(&commits)).unwrap_or_default();
        let held = self.search_all(steps.iter().flatten().flat_map(|pair| &pair.old), search);

        let mut files = FxHashMap::<usize, BTreeMap<&str, &DiffSide>>::default();
        let mut found = vec![Vec::new(); asked.len()];
        for (step, ((_, commit), indexes)) in steps.iter().zip(by_commit.into_iter().rev()) {
            for FilePair { old, new } in step {
                let things =
                    |file: &DiffSide| held.get(&(file.path.clone(), file.id)).into_iter().flatten();
                for (thing, new) in new.iter().flat_map(|new| things(new).map(move |it| (it, new)))
                {
                    files.entry(*thing).or_default().remove(&*new.path);
                }
                for (thing, old) in old.iter().flat_map(|old| things(old).map(move |it| (it, old)))
                {
                    files.entry(*thing).or_default().insert(&old.path, old);
                }
            }

            let admit = |file: &&DiffSide| {
                self.repo.admit(&DiffSide { commit: Some(commit), ..(*file).clone() }).ok()
            };
            for index in indexes {
                let holding = files.get(&asked[index].1).into_iter().flat_map(BTreeMap::values);
                found[index] = holding.filter_map(admit).take(MAX_HOLDERS).collect();
            }
        }
        found
    }

    /// How each commit differs from the one before it in the list, and the first from the view's files.
    fn steps_back(&self, commits: &[Oid]) -> Result<Vec<Vec<FilePair>>, HistoryError> {
        let later = [&self.tip].into_iter().chain(commits);
        let step = |(old, new): (&Oid, &Oid)| {
            self.repo.changes_between_ids(Some(*old), *new, &self.repo.root_folder)
        };
        let mut steps = commits.iter().zip(later).map(step).collect::<Result<Vec<_>, _>>()?;
        if let Some(first) = steps.first_mut() {
            first.splice(..0, self.uncommitted().iter().cloned());
        }
        Ok(steps)
    }

    fn search_all<'a>(
        &self,
        files: impl Iterator<Item = &'a DiffSide>,
        search: &(dyn Fn(&str, Read) -> Vec<usize> + Sync),
    ) -> FxHashMap<(String, Oid), Vec<usize>> {
        // A file's versions stay together, as git stores one as a change to another.
        let files =
            files.filter(|file| !file.is_submodule).map(|file| (file.path.as_str(), file.id));
        let files = Vec::from_iter(BTreeSet::from_iter(files));

        let (blobs, cancel) = (Blobs::of(&self.repo.git), &self.cancel);
        let in_file = |(path, id): (&str, Oid)| {
            let read = || {
                let mut bytes = Vec::new();
                blobs
                    .size(id)
                    .ok()
                    .filter(|size| *size <= MAX_BLOB_BYTES as u64 && !cancel.is_cancelled())?;
                blobs.read(id, &mut bytes).ok()?;
                Some(Decoded::new(&bytes)?.text.into_owned())
            };
            let things = search(path, &read);
            (!things.is_empty()).then(|| ((path.to_owned(), id), things))
        };
        let held = files.into_par_iter().filter_map(in_file).collect();
        if blobs.has_missed_one() {
            self.note_gap(HistoryError::Missing);
        }
        held
    }
}
