//! Finds the change with which a file stopped holding something, and where that went.

use std::rc::Rc;

use git2::Oid;

use super::{CommitId, Loss, Past};
use crate::git::HistoryError;
use crate::git::ancestry::Descent;
use crate::git::pair::{DiffSide, FilePair};

/// When the texts that are kept pass this size, they are dropped.
const MAX_KEPT_BYTES: usize = 64 << 20;

impl Past<'_> {
    /// The change that removed a file that `from` has.
    pub fn loss_of_file(&self, from: CommitId, path: &str) -> Option<Loss> {
        self.or_gap(self.loss(from, path, &|_| Ok(true)))?
    }

    /// The change that removed a text from a file. It is for a text that the view's file lacks.
    pub fn loss_of_text(
        &self,
        from: CommitId,
        path: &str,
        holds: &dyn Fn(&str) -> bool,
    ) -> Option<Loss> {
        self.or_gap(self.loss(from, path, &|file| Ok(holds(&self.text(file)?))))?
    }

    /// The files that gained a text in a change.
    pub fn arrivals(&self, loss: Loss, holds: &dyn Fn(&str) -> bool) -> Vec<String> {
        let has_it = |file: &DiffSide| self.text(file).is_ok_and(|text| holds(&text));
        let gained = |FilePair { old, new }: &FilePair| {
            let new = new.as_ref().filter(|new| has_it(new))?;
            let had_it = old.as_ref().is_some_and(|old| old.path == new.path && has_it(old));
            self.repo.admit(new).ok().filter(|_| !had_it)
        };
        self.changes(loss).iter().filter_map(gained).collect()
    }

    /// The path that a change gave a file, if git takes it for a rename.
    pub fn renamed(&self, loss: Loss, path: &str) -> Option<String> {
        let (path, changes) = (self.inner_path(path)?, self.changes(loss));
        let pair =
            changes.iter().find(|pair| pair.old.as_ref().is_some_and(|old| old.path == path))?;
        self.repo.admit(pair.new.as_ref().filter(|new| new.path != path)?).ok()
    }

    fn loss(
        &self,
        from: CommitId,
        path: &str,
        holds: &dyn Fn(&DiffSide) -> Result<bool, HistoryError>,
    ) -> Result<Option<Loss>, HistoryError> {
        let holds_at = |commit| self.side(commit, path)?.map_or(Ok(false), |file| holds(&file));
        if holds_at(self.tip)? {
            // A file that is only left out of this checkout has lost nothing.
            let path = self.inner_path(path);
            let is_changed = self.uncommitted().iter().any(|it| Some(it.path()) == path.as_deref());
            return Ok(is_changed.then_some(Loss { before: self.tip(), commit: None }));
        }

        let (mut before, mut after) = (from.0, self.tip);
        loop {
            let line = self.line_of_descent(before, after)?;
            let (mut low, mut high) = (0, line.len() - 1);
            while low + 1 < high {
                let middle = low.midpoint(high);
                if holds_at(line[middle])? { low = middle } else { high = middle }
            }
            (before, after) = (line[low], line[high]);

            // What a merge removes was most likely removed on its other side.
            let (_, parents) = self.repo.time_and_parents(after)?;
            let other = parents.iter().copied().find(|parent| *parent != before);
            let fork = other.and_then(|other| self.repo.git.merge_base(before, other).ok());
            match fork.zip(other) {
                Some((fork, other)) if holds_at(fork)? && !holds_at(other)? => {
                    (before, after) = (fork, other)
                }
                _ => {
                    return Ok(Some(Loss {
                        before: CommitId(before),
                        commit: Some(CommitId(after)),
                    }));
                }
            }
        }
    }

    /// Commits from `old` to `new`, each a parent of the next.
    fn line_of_descent(&self, old: Oid, new: Oid) -> Result<Rc<[Oid]>, HistoryError> {
        if let Some(line) = self.known.borrow().lines.get(&(old, new)) {
            return Ok(line.clone());
        }

        let line = Descent::new(&self.repo, old, i64::MIN).line_to(new)?;
        let line: Rc<[Oid]> = line.ok_or(HistoryError::Shallow)?.into();
        self.known.borrow_mut().lines.insert((old, new), line.clone());
        Ok(line)
    }

    fn changes(&self, loss: Loss) -> Rc<[FilePair]> {
        let read = || {
            let between =
                |commit: CommitId| self.repo.changes_between_ids(Some(loss.before.0), commit.0, "");
            let mut pairs = loss
                .commit
                .map_or_else(|| self.uncommitted().to_vec(), |it| between(it).unwrap_or_default());
            let _ = self.repo.pair_renames(&mut pairs);
            pairs.into()
        };
        self.known.borrow_mut().changes.entry(loss).or_insert_with(read).clone()
    }

    /// A version's text with `\n` for each line end, to match by. One that is no text is empty.
    pub(super) fn text(&self, file: &DiffSide) -> Result<Rc<str>, HistoryError> {
        if file.commit.is_none() {
            return Ok(self.repo.read(file).map_or("".into(), |document| document.text().into()));
        }
        let known = &mut *self.known.borrow_mut();
        if let Some(text) = known.texts.get(&file.id) {
            return Ok(text.clone());
        }

        let text: Rc<str> = match self.repo.text(file.id) {
            Ok(text) if text.contains('\r') => text.replace("\r\n", "\n").into(),
            Err(why) if why == HistoryError::TooLarge || file.is_submodule => "".into(),
            text => text?,
        };
        known.text_bytes += text.len();
        if known.text_bytes > MAX_KEPT_BYTES {
            (known.texts, known.text_bytes) = Default::default();
        }
        known.texts.insert(file.id, text.clone());
        Ok(text)
    }
}
