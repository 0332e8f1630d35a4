//! The commit that last changed each line.

use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use anyhow::{Context, Result};
use git2::Oid;

use super::hunks::{self, Hunk, Ties};
use super::ignored_commits::forerunner;
use super::pair::DiffSide;
use super::walk::PathChange;
use super::{Commit, Gap, HistoryError, Repo, Revisions};

pub struct Blame {
    /// One for each line that was asked about.
    pub origins: Vec<LineOrigin>,
    pub gaps: Vec<Gap>,
}

#[derive(Clone, PartialEq)]
pub enum LineOrigin {
    Commit(Rc<Commit>),
    /// The walk stopped at this commit, which already had the line.
    NoLaterThan(Rc<Commit>),
    /// The line is only on disk, or in an unsaved buffer.
    Uncommitted,
}

/// Where the history of the target's lines begins.
pub(super) struct LinesStart {
    pub revisions: Revisions,
    /// The file's path at the tip, which differs after a rename that is not committed.
    pub path: String,
    /// From the file at the tip to the text whose lines were asked about.
    pub hunks: Vec<Hunk>,
}

/// A line that is still to be explained.
#[derive(Clone, Copy)]
struct BlamedLine {
    /// Its number in the version being visited.
    number: u32,
    /// Its place in the result.
    index: usize,
}

impl Repo<'_> {
    /// `lines` number the target at `revision`, or with none, as it is today.
    pub fn blame(&self, revision: Option<Commit>, lines: Range<u32>) -> Result<Blame> {
        let start = self.start_of_lines(revision.map(|tip| Revisions { tip, only: None }))?;
        let mut origins = vec![LineOrigin::Uncommitted; lines.len()];
        let mut lines =
            lines.enumerate().map(|(index, number)| BlamedLine { number, index }).collect();
        let Some(committed) = take_unchanged(&mut lines, &start.hunks) else {
            return Ok(Blame { origins, gaps: Vec::new() });
        };

        let stops = self.walk(&start.revisions, &start.path, committed, |step, lines| {
            let holds_any = |range: &Range<u32>| lines.iter().any(|it| range.contains(&it.number));
            let diffs = self.hunks_by_parent(&step, Ties::ByIndentation, holds_any)?;
            let mut lines = lines.to_vec();
            let mut carried = vec![None; diffs.len()];
            // A parent with the same text under another name takes every line before the others.
            let same = diffs.iter().position(Vec::is_empty);
            for parent in same.map_or(0..diffs.len(), |same| same..same + 1) {
                carried[parent] = take_unchanged(&mut lines, &diffs[parent]);
            }

            if self.ignored_commits().contains(&step.version.commit.id()) {
                self.pass_over(&step, &diffs, &mut lines, &mut carried)?;
            }

            if !lines.is_empty() {
                let origin = LineOrigin::Commit(self.describe(&step.version.commit).into());
                lines.iter().for_each(|line| origins[line.index] = origin.clone());
            }
            Ok(ControlFlow::Continue(carried))
        })?;

        for (gap, lines) in &stops {
            let origin = LineOrigin::NoLaterThan(gap.commit.clone().into());
            lines.iter().for_each(|line| origins[line.index] = origin.clone());
        }
        Ok(Blame { origins, gaps: stops.into_iter().map(|(gap, _)| gap).collect() })
    }

    /// Hands on to a parent those of the lines that an ignored commit only rewrote.
    fn pass_over(
        &self,
        step: &PathChange<'_, '_>,
        diffs: &[Vec<Hunk>],
        lines: &mut Vec<BlamedLine>,
        carried: &mut [Option<Vec<BlamedLine>>],
    ) -> Result<(), HistoryError> {
        for ((parent, hunks), carried) in step.parents.iter().zip(diffs).zip(carried) {
            let Some((old, new)) = parent.blob().zip(step.version.blob()) else { continue };
            let (old, new) = (self.text(old)?, self.text(new)?);
            let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());

            lines.retain(|line| {
                let was = hunks::trace(hunks, line.number).err().and_then(|hunk| {
                    forerunner(new.get(line.number as usize - 1)?, line.number, hunk, &old)
                });
                was.map(|number| {
                    carried.get_or_insert_default().push(BlamedLine { number, ..*line })
                })
                .is_none()
            });
        }
        Ok(())
    }

    /// What a step's commit changed, against each parent. Where there was no file, that is all of it.
    pub(super) fn hunks_by_parent(
        &self,
        step: &PathChange<'_, '_>,
        ties: Ties,
        holds_wanted: impl Fn(&Range<u32>) -> bool,
    ) -> Result<Vec<Vec<Hunk>>, HistoryError> {
        let text = |blob: Option<_>| blob.map_or(Ok("".into()), |id| self.text(id));
        let new = text(step.version.blob())?;
        step.parents
            .iter()
            .map(|parent| hunks::between_near(&text(parent.blob())?, &new, ties, &holds_wanted))
            .collect()
    }

    /// Today's target in the last commit, where it may have another name.
    pub(super) fn committed_target(&self, tip: Oid) -> Result<Option<DiffSide>, HistoryError> {
        let changes = || self.uncommitted_changes(Some(tip), &mut Vec::new()).ok();
        let renamed = || self.renamed_to(&self.target, changes()?).ok()?;
        Ok(self.file_in(tip, &self.target)?.or_else(renamed))
    }

    pub(super) fn start_of_lines(&self, revisions: Option<Revisions>) -> Result<LinesStart> {
        if let Some(revisions) = revisions {
            return Ok(LinesStart { revisions, path: self.target.clone(), hunks: Vec::new() });
        }

        let revisions = self.revisions(None)?;
        let tip = revisions.tip.oid;
        let file = self.committed_target(tip)?;

        let unread = || format!("cannot read {}@{}", self.path, revisions.tip.id);
        let committed =
            file.as_ref().map(|it| self.text(it.id)).transpose().with_context(unread)?;
        // Unmasked, or a token that was replaced would pass for the old one.
        let today = self.view.original(&self.path)?.map(|it| it.text).unwrap_or_default();
        if committed.as_ref().is_some_and(|it| self.is_stand_in(&self.target, it, &today)) {
            return Err(HistoryError::Filtered).with_context(unread);
        }
        // Git may convert line ends on checkout, and an editor may add the last one.
        let even = |text: &str| text.lines().flat_map(|line| [line, "\n"]).collect::<String>();
        let (committed, today) = (even(&committed.unwrap_or_default()), even(&today));

        let path = file.map_or(self.target.clone(), |file| file.path);
        Ok(LinesStart {
            revisions,
            path,
            hunks: hunks::between(&committed, &today, Ties::ByIndentation)?,
        })
    }
}

/// Removes the lines that `hunks` left alone, and returns them, if any, with their old numbers.
fn take_unchanged(lines: &mut Vec<BlamedLine>, hunks: &[Hunk]) -> Option<Vec<BlamedLine>> {
    let mut unchanged = Vec::new();
    lines.retain(|line| {
        let old = hunks::trace(hunks, line.number);
        unchanged.extend(old.map(|number| BlamedLine { number, ..*line }));
        old.is_err()
    });
    (!unchanged.is_empty()).then_some(unchanged)
}
