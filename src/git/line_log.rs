//! The commits that changed a range of lines, as `git log -L` finds them.

use std::ops::{ControlFlow, Range};

use anyhow::Result;

use super::hunks::{self, Hunk, Ties};
use super::pair::FilePair;
use super::walk::PathChange;
use super::{Log, LogEntry, LogPage, Repo, Revisions};
use crate::text::merged;

impl Repo<'_> {
    /// `lines` number the target at the tip, or with no `revisions`, as it is today.
    pub fn log_of_lines(
        &self,
        revisions: Option<&Revisions>,
        lines: Range<u32>,
        page: LogPage,
    ) -> Result<Log> {
        let start = self.start_of_lines(revisions.cloned())?;
        let is_uncommitted = start.hunks.iter().any(|it| hunks::touch(&it.new, &lines));
        let mut log = Log { is_uncommitted, ..Log::default() };
        let Some(ranges) = carry(&start.hunks, &[lines]) else { return Ok(log) };

        // Uncommitted work may have moved the file away, and put a new one in its place.
        if !start.hunks.is_empty()
            && let Some(committed) = self.file_in(start.revisions.tip.oid, &start.path)?
            && self.was_moved_to_hidden(&committed)?
        {
            return Ok(log);
        }

        let gaps = self.walk(&start.revisions, &start.path, ranges, |step, ranges| {
            let commit = &step.version.commit;
            if self.replaces_hidden_file(&step)? {
                let flow = log.consider(self, commit, page, || Ok(Some(self.entry(&step))))?;
                return Ok(flow.map_continue(|()| Vec::new()));
            }

            let ranges = merged(ranges.to_vec());
            let touches =
                |lines: &Range<u32>| ranges.iter().any(|range| hunks::touch(lines, range));
            let diffs = self.hunks_by_parent(&step, Ties::Lowest, touches)?;
            let mut carried = vec![None; step.parents.len()];

            // If a parent already had these lines, only that parent is followed.
            let had_them = |hunks: &Vec<Hunk>| !hunks.iter().any(|hunk| touches(&hunk.new));
            if let Some(same) = diffs.iter().position(had_them) {
                carried[same] = carry(&diffs[same], &ranges);
                return Ok(ControlFlow::Continue(carried));
            }
            let flow = log
                .consider(self, commit, page, || Ok(Some(self.entry_with_lines(&step, &ranges))))?;
            Ok(flow.map_continue(|()| diffs.iter().map(|hunks| carry(hunks, &ranges)).collect()))
        })?;
        Ok(Log { gaps: gaps.into_iter().map(|(gap, _)| gap).collect(), ..log })
    }

    fn entry_with_lines(&self, step: &PathChange<'_, '_>, ranges: &[Range<u32>]) -> LogEntry {
        let pair = FilePair {
            old: step.parents.first().and_then(|it| it.file()),
            new: step.version.file(),
        };
        let mut diffs = Vec::from_iter(self.diff_of(&pair, Ties::Lowest));
        diffs.iter_mut().for_each(|diff| diff.keep_within(ranges));
        LogEntry { diffs, ..self.entry(step) }
    }
}

/// The old lines that `ranges` came from, widened to whole hunks. None if they are all new.
fn carry(hunks: &[Hunk], ranges: &[Range<u32>]) -> Option<Vec<Range<u32>>> {
    let old = ranges.iter().map(|range| {
        let start = hunks::trace(hunks, range.start).unwrap_or_else(|hunk| hunk.old.start);
        start..hunks::trace(hunks, range.end - 1).map_or_else(|hunk| hunk.old.end, |line| line + 1)
    });
    Some(old.filter(|range| !range.is_empty()).collect::<Vec<_>>()).filter(|it| !it.is_empty())
}
