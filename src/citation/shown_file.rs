//! What the model was shown of one version of a file, and which of its lines a mention may mean.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::code_lines::{CodeLines, Placement};
use super::heading::names_its_definition;
use super::ledger::{Ledger, Seen, same_commit};
use super::mention::Mention;
use crate::git;
use crate::search::outline::{Outline, outline};
use crate::workspace::{Document, View};

const STAGED: &str = "those lines are only proposed, and in no file yet";

pub struct ShownFile<'a> {
    /// The commit's id, as it was shown.
    pub revision: Option<String>,
    path: String,
    view: &'a View,
    /// The lines that were shown and are still so.
    valid: Vec<&'a Seen>,
    /// The same, ready to be compared.
    shown: CodeLines,
    /// What was shown of a text that the file does not have.
    outdated: Vec<&'a Seen>,
    /// Prepared only for a citation that is about to be moved, flagged or filled in.
    whole: OnceCell<Option<WholeFile>>,
}

struct WholeFile {
    document: Arc<Document>,
    lines: CodeLines,
    outline: Outline,
}

impl<'a> ShownFile<'a> {
    /// The error says why no citation of this version can be verified.
    pub fn new(
        path: &str,
        commit: Option<&str>,
        ledger: &'a Ledger,
        view: &'a View,
    ) -> Result<Self, String> {
        let is_of_version = |seen: &&Seen| match (seen.revision.as_deref(), commit) {
            (Some(shown), Some(named)) => same_commit(shown, named),
            (shown, named) => shown == named,
        };
        let all: Vec<_> = ledger.seen(path).iter().filter(is_of_version).collect();
        let revision = all.first().ok_or("that version of the file was not read")?.revision.clone();

        let today = match commit.is_none().then(|| view.today().read_unstaged(path)).transpose() {
            Ok(today) => today,
            Err(_) if all.iter().all(|seen| seen.staged) => return Err(STAGED.into()),
            Err(error) => return Err(error.to_string()),
        };
        let holds = |seen: &&Seen| today.as_ref().is_none_or(|today| seen.holds_in(today));
        let (valid, outdated): (Vec<_>, Vec<_>) = all.into_iter().partition(holds);

        let (path, shown) = (path.to_owned(), code_of(valid.iter().copied()));
        Ok(Self { revision, path, view, valid, shown, outdated, whole: OnceCell::new() })
    }

    /// The lines that a mention means, or why that cannot be said.
    pub fn place(&self, mention: &Mention) -> Result<(u32, u32), String> {
        let (first, last) = mention.lines();
        let placement = self.shown.place(mention);
        let was_shown = self.shown.has(first, last);
        match placement {
            Placement::Holds => Ok((first, last)),
            _ if was_shown && self.names_its_definition(mention) => Ok((first, last)),
            Placement::Elsewhere(start, end) if first <= start && end <= last => Ok((start, end)),
            // The model may be right about lines that it did not read.
            Placement::Elsewhere(start, end) if !self.is_true(mention) => Ok((start, end)),
            _ => match self.between_shown_ends(mention) {
                Some(narrowed) => self.place(&narrowed),
                None => Err(self.fault(mention, placement).into()),
            },
        }
    }

    /// Lines that were shown. One that was cut ends in `…`.
    pub fn lines(&self, first: u32, last: u32) -> String {
        let cuts = cuts_of(self.valid.iter().copied());
        let line = |(&number, cuts): (&u32, &Vec<&str>)| {
            let shown = cuts.iter().max_by_key(|cut| cut.len()).copied().unwrap_or_default();
            match self.whole().map(|whole| whole.document.line(number)) {
                Some(whole) if whole.trim() != shown.trim() && !shown.is_empty() => {
                    format!("{shown}…")
                }
                // A list of matches leaves out the indentation.
                Some(whole) if whole.trim() == shown.trim() => whole.to_owned(),
                _ => shown.to_owned(),
            }
        };
        cuts.range(first..=last).map(line).collect::<Vec<_>>().join("\n")
    }

    /// A range that lies inside the file, without the lines at its ends that were not shown.
    fn between_shown_ends(&self, mention: &Mention) -> Option<Mention> {
        let (first, last) = mention.lines();
        let (start_line, end_line) = self.shown.ends_within(first, last)?;
        let is_narrowed = (start_line, end_line) != (first, last)
            && !self.outdated.iter().any(|seen| seen.overlaps(first, last))
            && last <= self.whole()?.document.line_count();
        is_narrowed.then(|| Mention { start_line, end_line, is_movable: false, ..mention.clone() })
    }

    /// Whether a line was ever shown, even if the file has changed since.
    pub fn was_shown(&self, line: u32) -> bool {
        self.valid.iter().chain(&self.outdated).any(|seen| seen.overlaps(line, line))
    }

    fn fault(&self, mention: &Mention, placement: Placement) -> &'static str {
        let covers = |seen: &&&Seen| seen.overlaps(mention.start_line, mention.end_line);
        match (self.outdated.iter().rfind(covers), placement) {
            (Some(seen), _) if seen.staged => STAGED,
            (Some(_), _) => "the file has changed since those lines were read",
            _ if !self.shown.has(mention.start_line, mention.end_line) => {
                "those lines were not read"
            }
            (_, Placement::Missing) => "the quote is not in the lines that were read",
            _ => "the quote is not in those lines, but elsewhere in the file",
        }
    }

    fn is_true(&self, mention: &Mention) -> bool {
        self.whole().is_some_and(|whole| whole.lines.place(mention) == Placement::Holds)
    }

    fn names_its_definition(&self, mention: &Mention) -> bool {
        self.whole().is_some_and(|whole| names_its_definition(mention, &self.shown, &whole.outline))
    }

    fn whole(&self) -> Option<&WholeFile> {
        let read = || {
            let document = match &self.revision {
                Some(revision) => git::read_at(self.view, &self.path, revision).ok()?,
                None => self.view.today().read_unstaged(&self.path).ok()?,
            };
            Some(WholeFile {
                lines: CodeLines::of(&document),
                outline: outline(&document),
                document,
            })
        };
        self.whole.get_or_init(read).as_ref()
    }
}

pub fn code_of<'a>(seen: impl IntoIterator<Item = &'a Seen>) -> CodeLines {
    let lines = cuts_of(seen);
    CodeLines::new(
        lines.iter().flat_map(|(&number, cuts)| cuts.iter().map(move |&cut| (number, cut))),
    )
}

/// A long line can have been shown in several cuts. One that is part of another adds nothing.
fn cuts_of<'a>(seen: impl IntoIterator<Item = &'a Seen>) -> BTreeMap<u32, Vec<&'a str>> {
    let mut lines = BTreeMap::<u32, Vec<&str>>::new();
    for (number, text) in seen.into_iter().flat_map(Seen::numbered) {
        let cuts = lines.entry(number).or_default();
        if !cuts.iter().any(|cut| cut.contains(text)) {
            cuts.retain(|cut| !text.contains(cut));
            cuts.push(text);
        }
    }
    lines
}
