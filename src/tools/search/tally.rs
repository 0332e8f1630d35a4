//! Counts every match, and keeps only the files that are worth showing.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::search::{FileMatches, Pattern, Role, Shortlist, declared_name, role_of_document};
use crate::sourced::{Sourced, from_path, sourced};

/// Those that are shown, and some more that are only named.
const MAX_KEPT: usize = 50;
/// A definition is looked for among this many of a file's matches.
const MAX_LINES_JUDGED: usize = 200;
const MAX_FOLDERS: usize = 6;

pub struct MatchTally<'a> {
    pub pattern: &'a Pattern,
    pub lines: usize,
    pub files: usize,
    /// How many of the lines are in files of [`Role::Derived`].
    pub derived_lines: usize,
    /// In each, the lines that define come first.
    best: Shortlist<(Role, Fit)>,
    /// The files that the glob names outright. Beside them, others that it fits are asides.
    named: Vec<&'a str>,
    by_folder: BTreeMap<String, usize>,
}

/// How a line bears on the pattern.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    DefinesIt,
    DefinesLongerName,
    WholeWord,
    InsideWord,
}

impl<'a> MatchTally<'a> {
    pub fn new(pattern: &'a Pattern, named: Vec<&'a str>) -> Self {
        Self {
            pattern,
            named,
            lines: 0,
            files: 0,
            derived_lines: 0,
            best: Shortlist::new(MAX_KEPT),
            by_folder: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, mut matches: FileMatches) -> ControlFlow<()> {
        let FileMatches { document, lines } = &mut matches;
        (self.lines, self.files) = (self.lines + lines.len(), self.files + 1);
        let folder = &document.path[..document.path.rfind('/').map_or(0, |slash| slash + 1)];
        *self.by_folder.entry(folder.to_owned()).or_default() += lines.len();

        let role = role_of_document(document);
        self.derived_lines += if role == Role::Derived { lines.len() } else { 0 };

        let judged = lines.len().min(MAX_LINES_JUDGED);
        lines[..judged].sort_by_cached_key(|line| self.fit(line.text(document)));
        let role = match self.named.contains(&document.path.as_str()) {
            true => Role::Source,
            false if self.named.is_empty() => role,
            false => role.max(Role::Test),
        };
        let order = (role, self.fit(lines[0].text(document)));
        self.best.offer(order, matches);
        ControlFlow::Continue(())
    }

    pub fn best_files(&self) -> Vec<(Role, &FileMatches)> {
        self.best.files().iter().map(|((role, _), matches)| (*role, matches)).collect()
    }

    /// The lines in each folder, at the greatest depth that keeps the list short.
    pub fn folders(&self) -> Sourced {
        let at_depth = |depth: usize| {
            let mut totals = BTreeMap::<_, usize>::new();
            for (folder, lines) in &self.by_folder {
                let end = folder
                    .match_indices('/')
                    .nth(depth)
                    .map_or(folder.len(), |(slash, _)| slash + 1);
                *totals.entry(&folder[..end]).or_default() += lines;
            }
            totals
        };

        let totals = (1..12).map(at_depth).take_while(|totals| totals.len() <= MAX_FOLDERS).last();
        let mut totals: Vec<_> = totals.unwrap_or_else(|| at_depth(0)).into_iter().collect();
        totals.sort_by_key(|&(_, lines)| std::cmp::Reverse(lines));
        let rest: usize = totals.iter().skip(MAX_FOLDERS).map(|(_, lines)| lines).sum();
        totals.truncate(MAX_FOLDERS);

        let entry = |&(folder, lines): &(&str, usize)| match folder {
            "" => sourced!("./ {}", lines),
            _ => from_path(folder, format!("{folder} {lines}")),
        };
        let others = (rest > 0).then(|| sourced!("others {}", rest));
        Sourced::join(totals.iter().map(entry).chain(others), ", ")
    }

    fn fit(&self, line: &str) -> Fit {
        let Some(found) = self.pattern.find(line) else { return Fit::InsideWord };
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let splits = |at: usize| line[..at].ends_with(is_word) && line[at..].starts_with(is_word);
        let text = &line[found.clone()];
        match declared_name(line) {
            Some(name) if text.contains(name) => Fit::DefinesIt,
            Some(name) if name.contains(text) => Fit::DefinesLongerName,
            _ if splits(found.start) || splits(found.end) => Fit::InsideWord,
            _ => Fit::WholeWord,
        }
    }
}
