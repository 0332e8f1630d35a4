//! Finds the commit that put each mention into its document, in one walk for all documents.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::ControlFlow;
use std::rc::Rc;

use git2::Oid;
use rustc_hash::FxHashMap;

use super::{CommitId, Past};
use crate::git::HistoryError;
use crate::git::pair::{DiffSide, FilePair};
use crate::git::walk::Walk;

/// A version is needed as the old side of one commit, and soon after as the new side of another.
const MAX_PARSED_VERSIONS: usize = 256;

/// Tells which mentions of two versions of a document are the same ones.
pub trait Lineage {
    /// Two that are equal are the same mention, even in different documents.
    type Mention: Clone + Eq + Hash;

    fn is_document(&self, path: &str) -> bool;
    fn mentions(&self, path: &str, text: &str) -> Vec<Self::Mention>;
    /// For each new mention, the index of the old one that it continues.
    fn trace(&self, new: &[Self::Mention], old: &[Self::Mention]) -> Vec<Option<usize>>;
}

#[derive(Clone)]
pub struct Birth<M> {
    pub commit: CommitId,
    /// If not, history ends at this commit, and the mention may be older.
    pub is_exact: bool,
    /// As it was first written.
    pub mention: M,
}

/// One version of a document, and those of its mentions that are still to be dated.
struct Version<M> {
    mentions: Rc<[M]>,
    /// The index of each in `mentions`, and its place in the result.
    undated: Vec<(usize, usize)>,
}

/// By path from the top of the repository.
type Versions<M> = BTreeMap<String, Version<M>>;

/// The mentions by path and blob. An uncommitted version has no blob.
type Parsed<M> = FxHashMap<(String, Option<Oid>), Rc<[M]>>;

impl Past<'_> {
    /// A birth for each mention of each document, in one list. An uncommitted one has none.
    pub fn births<L: Lineage>(
        &self,
        lineage: &L,
        documents: &[(&str, &[L::Mention])],
    ) -> Vec<Option<Birth<L::Mention>>> {
        let (mut versions, mut count) = (Versions::new(), 0);
        for (path, mentions) in documents.iter().filter(|(_, mentions)| !mentions.is_empty()) {
            let undated = (0..mentions.len()).zip(count..).collect();
            let version = Version { mentions: (*mentions).into(), undated };
            versions.extend(self.inner_path(path).map(|path| (path, version)));
            count += mentions.len();
        }

        let (onward, parsed) = Default::default();
        let mut dating = Dating { past: self, lineage, onward, parsed, births: vec![None; count] };
        let mut walk = Walk::new(&self.repo, None);
        // Where history cannot be read, what is left stays undated.
        self.or_gap(dating.start(versions));
        self.or_gap(dating.hand_on(&mut walk));
        let stops = walk.run(|walk, version, carried| {
            let visited = dating.visit(&version.commit, joined(carried));
            dating.hand_on(walk).and(visited).map(ControlFlow::Continue)
        });
        for (gap, _) in stops.unwrap_or_default() {
            self.note_gap(gap.why);
        }
        dating.births
    }
}

struct Dating<'a, L: Lineage> {
    past: &'a Past<'a>,
    lineage: &'a L,
    /// What one step leaves to earlier commits.
    onward: Vec<(git2::Commit<'a>, Versions<L::Mention>)>,
    parsed: Parsed<L::Mention>,
    births: Vec<Option<Birth<L::Mention>>>,
}

impl<'a, L: Lineage> Dating<'a, L> {
    /// From the texts as the view has them to the tip.
    fn start(&mut self, mut versions: Versions<L::Mention>) -> Result<(), HistoryError> {
        let repo = &self.past.repo;
        let tip = repo.git.find_commit(self.past.tip)?;
        let committed = repo.changes_where(None, &tip, &|path| leads_to(&versions, path))?;
        for file in committed.into_iter().filter_map(|pair| pair.new) {
            if let Some(version) = versions.get_mut(&file.path) {
                self.carry(version, &file, &tip)?;
            }
        }

        versions.retain(|_, version| !version.undated.is_empty());
        match versions.is_empty() {
            true => Ok(()),
            false => {
                self.carry_from_elsewhere(&mut versions, self.past.uncommitted().to_vec(), &tip)
            }
        }
    }

    fn visit(
        &mut self,
        commit: &git2::Commit<'a>,
        mut versions: Versions<L::Mention>,
    ) -> Result<(), HistoryError> {
        let (repo, id) = (&self.past.repo, commit.id());
        repo.check_time()?;
        let is_exact = !repo.shallow.contains(&id);
        if !is_exact {
            self.past.note_gap(HistoryError::Shallow);
        }
        let parents = commit.parent_ids().filter(|_| is_exact).map(|id| repo.git.find_commit(id));
        let parents = parents.collect::<Result<Vec<_>, _>>()?;

        // As in git, a parent that has the same version explains all of it.
        let mut olds = Vec::new();
        for parent in &parents {
            let changes =
                repo.changes_where(Some(parent), commit, &|it| leads_to(&versions, it))?;
            let changed =
                changes.iter().filter_map(|it| versions.remove_entry(it.path())).collect();
            self.push(parent, std::mem::replace(&mut versions, changed));
            olds.extend(changes.into_iter().filter_map(|pair| Some((pair.old?, parent))));
        }
        for (old, parent) in olds {
            if let Some(version) = versions.get_mut(&old.path) {
                self.carry(version, &old, parent)?;
            }
        }

        for parent in &parents {
            versions.retain(|_, version| !version.undated.is_empty());
            if !versions.is_empty() {
                let changes = repo.changes_between(Some(parent), commit, "")?;
                self.carry_from_elsewhere(&mut versions, changes, parent)?;
            }
        }
        for Version { mentions, undated } in versions.into_values() {
            for (index, place) in undated {
                let mention = mentions[index].clone();
                self.births[place] = Some(Birth { commit: CommitId(id), is_exact, mention });
            }
        }
        Ok(())
    }

    /// Hands a parent the mentions that one of its files already had.
    fn carry(
        &mut self,
        version: &mut Version<L::Mention>,
        old: &DiffSide,
        parent: &git2::Commit<'a>,
    ) -> Result<(), HistoryError> {
        let mentions = self.mentions_in(old)?;
        let earlier = self.lineage.trace(&version.mentions, &mentions);
        let mut undated = Vec::new();
        version.undated.retain(|&(index, place)| {
            undated.extend(earlier[index].map(|index| (index, place)));
            earlier[index].is_none()
        });
        if !undated.is_empty() {
            self.push(parent, [(old.path.clone(), Version { mentions, undated })].into());
        }
        Ok(())
    }

    /// The same for a document that had another name, and for text that came from another document.
    fn carry_from_elsewhere(
        &mut self,
        versions: &mut Versions<L::Mention>,
        mut changes: Vec<FilePair>,
        parent: &git2::Commit<'a>,
    ) -> Result<(), HistoryError> {
        changes.retain(|pair| {
            self.lineage.is_document(pair.path()) || versions.contains_key(pair.path())
        });
        self.past.repo.pair_renames(&mut changes)?;
        for pair in &changes {
            let renamed = pair.old.as_ref().filter(|old| old.path != pair.path());
            if let (Some(old), Some(version)) = (renamed, versions.get_mut(pair.path())) {
                self.carry(version, old, parent)?;
            }
        }

        // Only what has left a document can have moved. A copy is written anew.
        let mut left = FxHashMap::default();
        for pair in
            changes.iter().filter(|pair| versions.len() > 1 || !versions.contains_key(pair.path()))
        {
            let Some(old) = &pair.old else { continue };
            let mentions = self.mentions_in(old)?;
            let kept = match &pair.new {
                Some(new) if !mentions.is_empty() => {
                    self.lineage.trace(&mentions, &self.mentions_in(new)?)
                }
                _ => vec![None; mentions.len()],
            };
            for index in (0..mentions.len()).filter(|index| kept[*index].is_none()) {
                left.insert(mentions[index].clone(), (&old.path, mentions.clone(), index));
            }
        }
        for version in versions.values_mut() {
            version.undated.retain(|&(index, place)| {
                let Some((path, mentions, index)) = left.get(&version.mentions[index]) else {
                    return true;
                };
                let old = Version { mentions: mentions.clone(), undated: vec![(*index, place)] };
                self.push(parent, [((*path).clone(), old)].into());
                false
            });
        }
        Ok(())
    }

    fn mentions_in(&mut self, file: &DiffSide) -> Result<Rc<[L::Mention]>, HistoryError> {
        let key = (file.path.clone(), file.commit.map(|_| file.id));
        if let Some(mentions) = self.parsed.get(&key) {
            return Ok(mentions.clone());
        }

        let path = self.past.outer_path(&file.path);
        let mentions: Rc<[_]> = self.lineage.mentions(&path, &self.past.text(file)?).into();
        if self.parsed.len() >= MAX_PARSED_VERSIONS {
            self.parsed.clear();
        }
        self.parsed.insert(key, mentions.clone());
        Ok(mentions)
    }

    fn push(&mut self, commit: &git2::Commit<'a>, versions: Versions<L::Mention>) {
        if !versions.is_empty() {
            self.onward.push((commit.clone(), versions));
        }
    }

    fn hand_on(&mut self, walk: &mut Walk<'a, Versions<L::Mention>>) -> Result<(), HistoryError> {
        for (commit, versions) in self.onward.drain(..) {
            walk.push(self.past.repo.path_version(commit, &"".into(), None)?, vec![versions]);
        }
        Ok(())
    }
}

/// All that was carried to one commit.
fn joined<M>(carried: &mut Vec<Versions<M>>) -> Versions<M> {
    // Most commits change no document, and then nothing is moved one by one.
    carried.sort_by_key(Versions::len);
    let mut all = carried.pop().unwrap_or_default();
    for (path, Version { mentions, undated }) in carried.drain(..).flatten() {
        all.entry(path)
            .or_insert(Version { mentions, undated: Vec::new() })
            .undated
            .extend(undated);
    }
    all
}

/// Whether a path is one of the documents, or may be a folder above one.
fn leads_to<M>(versions: &Versions<M>, path: &str) -> bool {
    versions.range(path.to_owned()..).next().is_some_and(|(next, _)| next.starts_with(path))
}
