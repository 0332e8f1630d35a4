//! Finds whatever a reader would take for a place in a file, and the code quoted for it.
//!
//! It reads no file, and its time is linear in the text: each look around a number is bounded.

mod advice;
mod file_names;
mod gaps;
mod numbers;
mod paths;
mod places;
mod quotes;
mod shorthand;
mod tables;

use super::lookalikes::Folded;
use super::markup::Markup;
pub use super::mention::Mention;
use crate::workspace::complete_path;
use paths::{MAX_REACH_BYTES, PathReader};
pub(super) use shorthand::ShownNumbers;

/// The mentions outside fenced code, in order. URLs, `host:port`, image tags and times are none.
pub fn mentions(text: &str) -> Vec<Mention> {
    mentions_among(text, &[])
}

/// As [`mentions`], but these paths are recognised however odd they are: with spaces, say.
pub fn mentions_among(text: &str, known: &[&str]) -> Vec<Mention> {
    mentions_where(text, known, |_| false)
}

/// As [`mentions_among`], and `is_file` settles each name that need not be a file's, as in
/// `deploy/run:3` and `bitnami/redis:7`.
pub fn mentions_where(text: &str, known: &[&str], is_file: impl Fn(&str) -> bool) -> Vec<Mention> {
    find(text, known, is_file, |_, _| Vec::new())
}

/// As [`mentions_where`], with the forms that only an answer has.
pub(super) fn mentions_in_answer(
    text: &str,
    known: &[&str],
    is_file: impl Fn(&str) -> bool,
    shown: &impl ShownNumbers,
) -> Vec<Mention> {
    let mut found =
        find(text, known, &is_file, |text, markup| shorthand::light(text, markup, shown));
    found.extend(shorthand::excerpts(&Markup::new(text), |it| mentions_where(it, known, &is_file)));
    found.sort_by_key(|mention| mention.range.start);
    found
}

/// `others` finds further mentions in the folded text, which then get their quotes too.
fn find(
    text: &str,
    known: &[&str],
    is_file: impl Fn(&str) -> bool,
    others: impl Fn(&str, &Markup) -> Vec<Mention>,
) -> Vec<Mention> {
    let folded = Folded::new(text);
    if !folded.text.contains(|c: char| c.is_ascii_digit()) {
        return Vec::new();
    }
    let is_file =
        |path: &str| !complete_path(path, known.iter().copied()).is_empty() || is_file(path);
    let markup = Markup::new(&folded.text);
    let paths = PathReader::new(text, &folded, &markup, known, &is_file);

    let mut found = places::in_prose(&folded.text, &markup, &paths);
    found.extend(tables::in_columns(&folded.text, &markup, &paths));
    found.extend(others(&folded.text, &markup));
    found.sort_by_key(|mention| mention.range.start);
    found.dedup_by(|later, earlier| later.range.start < earlier.range.end);

    let mut found = quotes::attach(&folded.text, &markup, found);
    for mention in &mut found {
        mention.range = folded.original(&mention.range);
        mention.numbers = folded.original(&mention.numbers);
    }
    found
}

impl Mention {
    /// Gives a mention that was found in another way, such as a whole link, the quotes beside it.
    pub fn with_quotes_in(self, text: &str) -> Self {
        const STAND_IN: &str = " file.txt:1";

        let from = text.ceil_char_boundary(self.range.start.saturating_sub(MAX_REACH_BYTES));
        let before =
            text[from..self.range.start].rsplit('\n').next().unwrap_or_default().trim_start();
        let after =
            &text[self.range.end..text.floor_char_boundary(self.range.end + MAX_REACH_BYTES)];
        if !gaps::may_hold_a_quote(before, after) {
            return self;
        }

        // A block that the reach cuts short is quoted up to its last whole line.
        let is_cut = self.range.end + after.len() < text.len();
        let after = after.rsplit_once('\n').filter(|_| is_cut).map_or(after, |(whole, _)| whole);
        let is_stand_in = |it: &Self| it.numbers.end == before.len() + STAND_IN.len();
        match mentions(&[before, STAND_IN, after].concat()).into_iter().find(is_stand_in) {
            Some(Self { quotes, explicit_quotes, is_movable, .. }) => {
                Self { quotes, explicit_quotes, is_movable, ..self }
            }
            None => self,
        }
    }
}

#[cfg(test)]
mod tests;
