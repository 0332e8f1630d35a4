//! The secrets that a thread holds in the clear, because they were not recognised in its day.
//!
//! A secret is recognised where it stands beside its name, as in a file. It is then masked all
//! through the thread, since a model may have quoted the value alone.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::thread::{UnredactedThread, unnumbered};
use crate::citation::Seen;
use crate::sourced::Sourced;
use crate::workspace::View;
use crate::workspace::secrets::{self, MASK};

/// A shorter value, or one of letters alone such as `postgres`, may be an ordinary word elsewhere.
const MIN_UNIQUE_BYTES: usize = 6;
const MIN_UNIQUE_LETTERS: usize = 10;

/// Texts and what replaces them, longest first.
pub struct NewMasks(Vec<(String, String)>);

impl NewMasks {
    pub fn of(thread: &UnredactedThread, printed: &[Sourced], view: &View) -> Self {
        let mut found = Replacements::default();
        thread.seen().for_each(|seen| found.search_seen(seen, view));
        thread.proposals.iter().flat_map(|it| &it.before).for_each(|file| found.search(file));

        // Rows that the ledger has were searched above, in their own file's context.
        let seen: HashSet<&str> =
            thread.seen().flat_map(|it| &it.lines).map(|it| it.trim()).collect();
        for text in printed.iter().map(|text| &**text).chain(thread.prose()) {
            let lines = text.lines().map(|line| match unnumbered(line) {
                row if row != line && seen.contains(row) => "",
                // A heading such as `## password.py:3` would read as a name and its value.
                _ if line.starts_with("## ") => "",
                text => text,
            });
            found.search(&lines.collect::<Vec<_>>().join("\n"));
        }

        let mut replacements = Vec::from_iter(found.0);
        replacements.sort_by_key(|(text, _)| Reverse(text.len()));
        Self(replacements)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
    }
}

#[derive(Default)]
struct Replacements(BTreeMap<String, String>);

impl Replacements {
    fn search_seen(&mut self, seen: &Seen, view: &View) {
        // A version is the hash of masked text, so an equal one has nothing more to mask.
        let today = view.read_unstaged(&seen.path).ok();
        if today.as_ref().is_some_and(|today| today.version() == seen.version) {
            return;
        }
        self.search(&seen.lines.join("\n"));

        // What marks a value as secret may lie outside the lines that were shown.
        let Some(today) = today else { return };
        for (number, line) in seen.numbered().filter(|(_, line)| !line.contains(MASK)) {
            let value = today.line(number).split_once(MASK).and_then(|(before, after)| {
                line.trim().strip_prefix(before.trim_start())?.strip_suffix(after.trim_end())
            });
            value.into_iter().for_each(|value| self.add(line, value));
        }
    }

    fn search(&mut self, text: &str) {
        for range in secrets::masked_ranges(text) {
            let line_start = text[..range.start].rfind('\n').map_or(0, |at| at + 1);
            for (line, value) in text[line_start..].lines().zip(text[range].lines()) {
                self.add(line, value);
            }
        }
    }

    fn add(&mut self, line: &str, value: &str) {
        let (line, value) = (line.trim(), value.trim());
        if value.is_empty() || value.contains(MASK) {
            return;
        }

        let is_word = value.chars().all(char::is_alphabetic);
        let is_unique = value.len() >= if is_word { MIN_UNIQUE_LETTERS } else { MIN_UNIQUE_BYTES };
        let mut spellings = Vec::from(["`", "\"", "'"].map(|mark| format!("{mark}{value}{mark}")));
        spellings.extend((line != value).then(|| line.to_owned()));
        spellings.extend(is_unique.then(|| value.to_owned()));
        for spelling in spellings {
            let masked = spelling.replace(value, MASK);
            self.0.insert(spelling, masked);
        }
    }
}
