//! Judges references that have no anchor. Their lines must exist, and hold what they quote.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::finding::{Basis, Finding};
use super::folder::DocumentKind;
use super::meaning::Meaning;
use super::references::Reference;
use super::stray_quote;
use crate::answer::{Span, State};
use crate::citation::follow::{RenameCache, Whereabouts};
use crate::citation::parse::Mention;
use crate::citation::{CodeLines, Placement, names_its_definition};
use crate::git::{self, Departure};
use crate::search::outline::{Outline, outline};
use crate::workspace::{Document, View};

/// How many of the files that a partial path fits are named.
const MAX_NAMED_FILES: usize = 3;

pub struct Judge<'a> {
    view: &'a View,
    cache: &'a RenameCache,
    /// What git knows of the missing paths.
    departures: HashMap<&'a str, Departure>,
    files: Mutex<HashMap<PathAndRevision, Arc<ReadOnce>>>,
}

type PathAndRevision = (String, Option<String>);

/// A file, or why it cannot be read.
type ReadOnce = OnceLock<Result<CitedFile, String>>;

/// A file that is read once for all of its citations.
struct CitedFile {
    document: Arc<Document>,
    code: OnceLock<CodeLines>,
    outline: OnceLock<Outline>,
}

impl CitedFile {
    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| outline(&self.document))
    }

    fn place(&self, mention: &Mention) -> Placement {
        let code = self.code.get_or_init(|| CodeLines::of(&self.document));
        place(mention, code, || self.outline())
    }
}

/// Where a file has what a mention quotes.
pub fn place<O: Borrow<Outline>>(
    mention: &Mention,
    code: &CodeLines,
    outline: impl FnOnce() -> O,
) -> Placement {
    match code.place(mention) {
        placement @ (Placement::Holds | Placement::Missing) => placement,
        _ if names_its_definition(mention, code, outline().borrow()) => Placement::Holds,
        placement => placement,
    }
}

pub fn has_lines(document: &Document, mention: &Mention) -> bool {
    (1..=mention.end_line).contains(&mention.start_line)
        && mention.end_line <= document.line_count()
}

impl<'a> Judge<'a> {
    pub fn new(
        view: &'a View,
        cache: &'a RenameCache,
        departures: HashMap<&'a str, Departure>,
    ) -> Self {
        Self { view, cache, departures, files: Mutex::default() }
    }

    /// None if there is nothing to report: neither a fault nor a confirmation. A result that is
    /// `gone` at another path is a whole file that git saw renamed.
    pub fn judge(
        &self,
        reference: &Reference,
        meaning: &Meaning,
        kind: DocumentKind,
    ) -> Option<Finding> {
        let mention = &reference.mention;
        Some(match meaning {
            Meaning::File(path) | Meaning::Relocated(path) => self.in_file(mention, path),
            Meaning::Missing(path) if mention.revision.is_some() => self.in_file(mention, path),
            Meaning::Either(paths) => self.nearest(mention, paths),
            Meaning::Several(paths) => self.among(mention, paths, kind)?,
            Meaning::Excused(_) => return None,
            Meaning::Doubtful(path) if !self.departures.contains_key(path.as_str()) => return None,
            Meaning::Missing(path) | Meaning::Doubtful(path) => self.missing(reference, path),
            Meaning::NotHere(path, why) => {
                let span = Span::new(path, mention.start_line, mention.end_line);
                let at =
                    Whereabouts { state: State::Current, ..Whereabouts::gone(&span, why.clone()) };
                Finding { at, basis: Basis::Length, is_certain: false }
            }
        })
    }

    fn in_file(&self, mention: &Mention, path: &str) -> Finding {
        let span = Span::new(path, mention.start_line, mention.end_line);
        let found = |state, reason: Option<&str>| {
            let at = Whereabouts {
                state,
                span: span.clone(),
                reason: reason.map(str::to_owned),
                anchor: None,
            };
            Finding::new(at, basis_of(mention))
        };

        let key = (path.to_owned(), mention.revision.clone());
        let cell = self.files.lock().entry(key).or_default().clone();
        let file = match cell.get_or_init(|| self.read(path, mention.revision.as_deref())) {
            Ok(file) => file,
            Err(reason) => return found(State::Gone, Some(reason)),
        };

        let lines_exist = has_lines(&file.document, mention);
        let placement = match mention.quotes.is_empty() {
            true if lines_exist => Placement::Holds,
            true => Placement::Missing,
            false => file.place(mention),
        };
        match placement {
            Placement::Holds => found(State::Current, None),
            Placement::Elsewhere(first, last) => {
                stray_quote::weigh(mention, &file.document, || file.outline(), first, last)
            }
            _ if span.start_line > span.end_line => {
                found(State::Gone, Some("the range runs backwards"))
            }
            _ if !lines_exist => found(
                State::Gone,
                Some(&format!("the file has {} lines", file.document.line_count())),
            ),
            Placement::Ambiguous => {
                found(State::Changed, Some("the quote is not there, and fits several other places"))
            }
            Placement::Missing => found(State::Changed, Some("those lines do not hold the quote")),
        }
    }

    /// The likeliest file of which a mention is true. Of any other it is not certain what is meant.
    fn nearest(&self, mention: &Mention, paths: &[String]) -> Finding {
        let mut all: Vec<_> = paths.iter().map(|path| self.in_file(mention, path)).collect();
        let fitting = all.iter().filter(|it| !it.is_stale()).count();
        let found =
            all.swap_remove(all.iter().position(|it| it.at.state == State::Current).unwrap_or(0));
        let is_proved = found.at.state == State::Current && found.basis != Basis::Length;
        Finding { is_certain: found.is_certain && (fitting == 1 || is_proved), ..found }
    }

    fn read(&self, path: &str, revision: Option<&str>) -> Result<CitedFile, String> {
        let document = match revision {
            Some(revision) => git::read_at(self.view, path, revision),
            None => self.view.read_unstaged(path).map_err(anyhow::Error::from),
        };
        let document = document.map_err(|error| format!("{error:#}"))?;
        Ok(CitedFile { document, code: OnceLock::new(), outline: OnceLock::new() })
    }

    /// Only a quote can single out one of the files that a partial path fits.
    fn among(&self, mention: &Mention, paths: &[String], kind: DocumentKind) -> Option<Finding> {
        let in_each = paths.iter().map(|path| self.in_file(mention, path));
        let mut holding: Vec<_> =
            in_each.filter(|found| found.at.state == State::Current).take(2).collect();
        if holding.len() == 1 && !mention.quotes.is_empty() {
            return holding.pop();
        }
        // The reader of a longer document knows which file is meant. A note or an answer must say.
        if !holding.is_empty() && kind == DocumentKind::Other {
            return None;
        }

        let more = if paths.len() > MAX_NAMED_FILES { " and more" } else { "" };
        let named = paths[..paths.len().min(MAX_NAMED_FILES)].join(" and ");
        let verdict = if holding.is_empty() { ", and it is true of none" } else { "" };
        let reason = Some(format!("the path fits {named}{more}{verdict}"));
        let at = Whereabouts { state: State::Changed, span: mention.span(), reason, anchor: None };
        Some(Finding::new(at, basis_of(mention)))
    }

    fn missing(&self, reference: &Reference, path: &str) -> Finding {
        let mention = &reference.mention;
        let span = Span::new(path, mention.start_line, mention.end_line);
        let basis = if reference.has_lines { basis_of(mention) } else { Basis::Today };
        let gone = |span, reason| Finding::new(Whereabouts::gone(span, reason), basis);
        let Some(renamed) = self.departures.get(path).and_then(|it| it.renamed_to.as_ref()) else {
            return gone(&span, self.why_missing(path));
        };

        let reason = format!("{path} was renamed to {renamed}");
        if !reference.has_lines {
            // A link is meant to work. Only history shows that a mere path is meant as today's.
            return Finding {
                is_certain: reference.is_link(),
                ..gone(&Span::new(renamed, 1, 1), reason)
            };
        }
        // Without a quote, nothing shows that the lines kept their numbers.
        let there = (!mention.quotes.is_empty()).then(|| self.in_file(mention, renamed));
        match there.filter(|found| !found.is_stale()) {
            Some(found) => Finding { at: Whereabouts { state: State::Moved, ..found.at }, ..found },
            None => gone(&span, reason),
        }
    }

    /// Why a path cannot be read, with the likeliest right one.
    pub fn why_missing(&self, path: &str) -> String {
        let likeliest = || self.cache.file_names(self.view).likeliest(path);
        let reason = match self.view.locate(path) {
            Ok(_) => format!("{path} does not exist"),
            Err(error) => error.to_string(),
        };
        match likeliest() {
            Some(other) => format!("{reason}; did you mean {other}?"),
            None => reason,
        }
    }
}

fn basis_of(mention: &Mention) -> Basis {
    if mention.quotes.is_empty() { Basis::Length } else { Basis::Today }
}
