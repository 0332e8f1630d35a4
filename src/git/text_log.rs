//! The commits whose message or changed text holds a query.

use anyhow::Result;
use git2::Oid;
use memchr::memmem::Finder;
use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use super::commit::encoding;
use super::hunks::Ties;
use super::pair::{DiffSide, FilePair};
use super::walk::PathChange;
use super::{HistoryError, Log, LogEntry, LogPage, Repo, Revisions};

/// How many of one commit's files are shown.
const MAX_DIFFS_IN_ENTRY: usize = 3;

impl Repo<'_> {
    /// Those whose message holds `query`, in any case, with any changes to that text.
    pub fn log_of_message(&self, revisions: &Revisions, query: &str, page: LogPage) -> Result<Log> {
        let mut search = TextSearch::new(self, query)?;
        self.filtered_log(revisions, page, |change| {
            if !search.is_in_message(change) {
                return Ok(None);
            }
            Ok(Some(search.entry(change).ok().flatten().unwrap_or_else(|| self.entry(change))))
        })
    }

    /// The others that changed how often `query` occurs in a visible file, as `git log -S` finds them.
    pub fn log_of_text(&self, revisions: &Revisions, query: &str, page: LogPage) -> Result<Log> {
        let mut search = TextSearch::new(self, query)?;
        let mut log = self.filtered_log(revisions, page, |change| {
            if search.is_in_message(change) { Ok(None) } else { search.entry(change) }
        })?;

        // Passing over commits is far quicker than searching them, so the next page gets further.
        let ran_out_of_time = log.gaps.iter().any(|gap| gap.why == HistoryError::Deadline);
        if ran_out_of_time && log.considered.len() > page.skip {
            log.next_step = Some(log.considered.len());
        }
        Ok(log)
    }
}

/// Looks for a query in masked text only, or queries could guess a secret piece by piece.
struct TextSearch<'a> {
    repo: &'a Repo<'a>,
    query: &'a str,
    in_any_case: Regex,
    finder: Finder<'a>,
    /// How often each blob holds the query.
    counts: FxHashMap<Oid, usize>,
}

impl<'a> TextSearch<'a> {
    fn new(repo: &'a Repo<'a>, query: &'a str) -> Result<Self> {
        let in_any_case =
            RegexBuilder::new(&regex::escape(query)).case_insensitive(true).build()?;
        let (finder, counts) = (Finder::new(query), FxHashMap::default());
        Ok(Self { repo, query, in_any_case, finder, counts })
    }

    fn is_in_message(&self, change: &PathChange<'_, '_>) -> bool {
        let commit = &change.version.commit;
        self.in_any_case.is_match(&encoding(commit).decode(commit.message_bytes()).0)
            && self.in_any_case.is_match(&self.repo.describe(commit).message)
    }

    /// None unless the commit added or removed the text.
    fn entry(&mut self, change: &PathChange<'_, '_>) -> Result<Option<LogEntry>, HistoryError> {
        let (repo, PathChange { version, parents }) = (self.repo, change);
        let mut pairs = match (parents, version.file()) {
            ([_, _, ..], _) => return Ok(None),
            ([parent], Some(new)) => vec![FilePair { old: parent.file(), new: Some(new) }],
            _ => {
                let parent = parents.first().map(|it| &it.commit);
                repo.changes_between(parent, &version.commit, &version.path)?
            }
        };

        // Renames are paired only among the files that matter, and may then not matter.
        self.keep_changed(&mut pairs)?;
        repo.pair_renames(&mut pairs)?;
        self.keep_changed(&mut pairs)?;
        for pair in std::mem::take(&mut pairs) {
            if repo.shows(&pair)? {
                pairs.push(pair);
            }
        }
        if pairs.is_empty() {
            return Ok(None);
        }

        let shown = pairs.iter().take(MAX_DIFFS_IN_ENTRY);
        let diffs = shown.flat_map(|pair| repo.diff_of(pair, Ties::ByIndentation)).collect();
        let mut entry = LogEntry { diffs, ..repo.entry(change) };
        entry.diffs.iter_mut().for_each(|diff| diff.keep_lines_with(self.query));
        if pairs.len() > entry.diffs.len() {
            entry.note = Some(format!("in {} files", pairs.len()));
        }
        Ok(Some(entry))
    }

    fn keep_changed(&mut self, pairs: &mut Vec<FilePair>) -> Result<(), HistoryError> {
        for pair in std::mem::take(pairs) {
            if self.count(pair.old.as_ref())? != self.count(pair.new.as_ref())? {
                pairs.push(pair);
            }
        }
        Ok(())
    }

    fn count(&mut self, file: Option<&DiffSide>) -> Result<usize, HistoryError> {
        let Some(file) = file.filter(|it| !it.is_submodule) else { return Ok(0) };
        if let Some(count) = self.counts.get(&file.id) {
            return Ok(*count);
        }

        self.repo.check_time()?;
        let count = match self.repo.text(file.id) {
            // Masking is slow and adds no match, so most files can be ruled out before it.
            Ok(text) if self.finder.find(text.as_bytes()).is_none() => 0,
            Ok(_) => self.repo.occurrences(file, &self.finder)?,
            Err(HistoryError::TooLarge) => 0,
            Err(why) => return Err(why),
        };
        self.counts.insert(file.id, count);
        Ok(count)
    }
}
