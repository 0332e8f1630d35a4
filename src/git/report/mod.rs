//! What a commit, a range or a branch changed, definition by definition, and what depends on that.

mod edits;
mod parts;
mod reach;

use std::cmp::Reverse;
use std::ops::Range;
use std::time::Duration;

use anyhow::Result;

pub use self::edits::{Edit, EditKind};
pub use self::reach::{Reach, Reached};
use super::{Change, Changes, Commit, Comparison, FileDiff, Gap, LogPage, Repo};
use crate::search::{Role, role, role_of_document};
use crate::text::counted;

const MAX_COMMITS: usize = 15;
const COMMITS_TIME_LIMIT: Duration = Duration::from_secs(1);

/// Counting lines reads every changed file. Past this time, the rest are listed with no counts.
const READING_TIME_LIMIT: Duration = Duration::from_secs(4);

/// Both sides of each file that is examined are parsed. Source comes first.
const MAX_EXAMINED_FILES: usize = 300;
const MAX_EXAMINED_BYTES: usize = 6 << 20;

pub struct ChangeReport {
    pub comparison: Comparison,
    /// Newest first.
    pub commits: Vec<Commit>,
    pub has_older_commits: bool,
    pub gaps: Vec<Gap>,
    /// In reading order: source before tests, and the largest changes of behaviour first.
    pub files: Vec<ChangedFile>,
    /// How many more files changed, that the policy hides.
    pub hidden: usize,
    pub warnings: Vec<String>,
}

pub struct ChangedFile {
    pub change: Change,
    pub role: Role,
    /// Lines added and removed, or why they were not compared.
    pub counts: Result<(usize, usize), String>,
    /// In the order of their lines. None if the file was not examined.
    pub edits: Option<Vec<Edit>>,
    /// The new lines that git's diff marks.
    written: Vec<Range<u32>>,
}

impl Repo<'_> {
    /// The changes within the target.
    pub fn report(&self, comparison: Comparison) -> Result<ChangeReport> {
        let Changes { files, hidden, warnings } = self.changes(&comparison)?;
        let files = self.examine_files(files);
        let (commits, gaps) = Default::default();
        let mut report = ChangeReport {
            comparison,
            commits,
            has_older_commits: false,
            gaps,
            files,
            hidden,
            warnings,
        };

        if let Err(why) = self.add_commits(&mut report) {
            report.warnings.push(format!("The commits between them are not listed: {why}."));
        }
        if let undone @ 1.. = self.commits_undone(&report.comparison) {
            report.warnings.push(format!(
                "The start has {} that the end lacks, whose changes show here as undone. \
                 With three dots, as in A...B, they are left out.",
                counted(undone, "commit")
            ));
        }
        Ok(report)
    }

    fn add_commits(&self, report: &mut ChangeReport) -> Result<()> {
        let Comparison { base, tip, .. } = &report.comparison;
        let Some(base) = base else {
            report.commits.extend(tip.clone());
            return Ok(());
        };

        let tip = tip.clone().map_or_else(|| self.resolve("HEAD"), Ok)?;
        self.set_time_limit(COMMITS_TIME_LIMIT);
        let log = self.log(&self.between(base, tip)?, LogPage::first(MAX_COMMITS))?;
        report.commits = log.entries.into_iter().map(|entry| entry.commit).collect();
        (report.has_older_commits, report.gaps) = (log.next_step.is_some(), log.gaps);
        Ok(())
    }

    fn examine_files(&self, mut changes: Vec<Change>) -> Vec<ChangedFile> {
        self.set_time_limit(READING_TIME_LIMIT);
        changes.sort_by_key(|change| role(&change.path));

        let (mut files, mut examined, mut room) = (Vec::new(), Vec::new(), MAX_EXAMINED_BYTES);
        for change in changes {
            let diff = match change.submodule() {
                Some(what) => Err(what),
                None => self.diff(&change).map_err(|why| why.in_brief().to_owned()),
            };
            let latest = diff.iter().find_map(|it| it.new.as_ref().or(it.old.as_ref()));
            let role = latest.map_or_else(|| role(&change.path), |it| role_of_document(it));
            let counts = diff.as_ref().map(FileDiff::counts).map_err(String::clone);
            let written = diff.iter().flat_map(|it| &it.hunks).map(|it| it.new.clone()).collect();

            let is_wanted = role != Role::Derived && examined.len() < MAX_EXAMINED_FILES;
            if let Some(diff) = diff.ok().filter(|it| is_wanted && !it.hunks.is_empty()) {
                let bytes: usize = diff.old.iter().chain(&diff.new).map(|it| it.text().len()).sum();
                if bytes <= room {
                    room -= bytes;
                    examined.push((files.len(), diff));
                }
            }
            files.push(ChangedFile { change, role, counts, edits: None, written });
        }

        let (places, diffs): (Vec<_>, Vec<_>) = examined.into_iter().unzip();
        for (at, edits) in places.into_iter().zip(edits::of(&diffs)) {
            files[at].edits = Some(edits);
        }
        files.sort_by_cached_key(|file| {
            (file.role, Reverse(file.edits().iter().map(|edit| edit.weight).sum::<usize>()))
        });
        files
    }
}

impl ChangedFile {
    pub fn edits(&self) -> &[Edit] {
        self.edits.as_deref().unwrap_or_default()
    }

    /// Whether it has changed lines that were not looked into, though no program wrote them.
    pub fn is_passed_over(&self) -> bool {
        self.edits.is_none()
            && self.role != Role::Derived
            && self.counts.as_ref().is_ok_and(|it| *it != (0, 0))
    }

    /// Whether the change wrote any of these new lines. To move or reformat a line is not to write it.
    fn touches(&self, lines: &Range<u32>) -> bool {
        let is_in = |written: &Range<u32>| super::touch(written, lines);
        let Some(edits) = &self.edits else { return self.written.iter().any(is_in) };
        let written = edits.iter().filter(|it| it.kind.is_behaviour());
        written.flat_map(|it| &it.diff.hunks).any(|hunk| is_in(&hunk.new))
    }
}
