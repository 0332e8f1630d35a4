//! Finds every `path:line` in prose, in its usual dress. It does not look at any file.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::prose::{leading_code, outside_fences};
use crate::answer::Span;

/// A place that a text names. Nothing about it has been checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The bytes that spell it, without backticks or a link's brackets.
    pub range: Range<usize>,
    pub path: String,
    pub revision: Option<String>,
    pub start_line: u32,
    pub end_line: u32,
    /// The code that the text quotes right after it.
    pub quote: Option<String>,
}

impl Mention {
    pub fn span(&self) -> Span {
        Span::new(&self.path, self.start_line, self.end_line)
    }
}

/// Bounds the look back for a path and ahead for a quote, which keeps parsing linear.
const MAX_REACH_BYTES: usize = 1000;

#[rustfmt::skip]
const HOST_ENDINGS: &[&str] = &[
    "com", "org", "net", "io", "dev", "edu", "gov", "ai", "app", "co", "cloud", "info", "uk", "de", "cn",
    "local", "localhost", "localdomain", "internal", "lan", "corp", "test", "example", "invalid", "svc", "host",
];

const LINES: &str = r"L?([0-9]+)(?:(?:[-–—]|\.\.)L?([0-9]+))?";
static SUFFIX: LazyLock<Regex> = LazyLock::new(|| regex(&format!("(?::|#L){LINES}(?::[0-9]+)?")));
static FURTHER_LINES: LazyLock<Regex> = LazyLock::new(|| regex(&format!("^,{LINES}")));
static REVISION: LazyLock<Regex> = LazyLock::new(|| regex("@([0-9a-f]{7,64}|HEAD[~^0-9]*)$"));

/// The mentions outside fenced code, in order. URLs, `host:port` and times are not mentions.
pub fn mentions(text: &str) -> Vec<Mention> {
    mentions_among(text, &[])
}

/// As [`mentions`], but these paths are recognised however odd they are: with spaces, say.
pub fn mentions_among(text: &str, known: &[&str]) -> Vec<Mention> {
    let mut found = Vec::new();
    for part in outside_fences(text) {
        let text = &text[..part.end];
        let (mut floor, mut from) = (part.start, part.start);
        while let Some(suffix) = SUFFIX.captures_at(text, from) {
            let at = suffix.get_match().range();
            from = at.end;
            let Some(mut mention) = mention_at(text, floor, &suffix, known) else { continue };
            // In `a.py:3,9` the second number is a mention too.
            while let Some(more) = FURTHER_LINES.captures(&text[from..]) {
                let (start_line, end_line) = lines(&more);
                let range = from + 1..from + more.get_match().end();
                from = range.end;
                found.push(mention.clone());
                mention = Mention { range, start_line, end_line, ..mention };
            }
            let ahead = &text[from..text.floor_char_boundary(from + MAX_REACH_BYTES)];
            let in_backticks = text[..mention.range.start].ends_with('`');
            if let Some((quote, length)) = quote_after(ahead, in_backticks) {
                mention.quote = Some(quote.to_owned());
                from += length;
            }
            floor = from;
            found.push(mention);
        }
    }
    found
}

fn mention_at(text: &str, floor: usize, suffix: &Captures<'_>, known: &[&str]) -> Option<Mention> {
    let at = suffix.get_match().range();
    let mut after = text[at.end..].chars();
    let runs_on = match after.next() {
        Some('.') => after.next().is_some_and(|c| c.is_ascii_digit()),
        next => next.is_some_and(|c| c.is_ascii_alphanumeric() || c == '_'),
    };
    if runs_on {
        return None;
    }
    let floor = floor.max(text.ceil_char_boundary(at.start.saturating_sub(MAX_REACH_BYTES)));
    let before = &text[floor..at.start];
    let revision = REVISION.captures(before).map(|found| found[1].to_owned());
    let before = &before[..before.len() - revision.as_ref().map_or(0, |id| id.len() + 1)];
    let path = known_path(before, known).or_else(|| likely_path(before))?;
    let (start_line, end_line) = lines(suffix);
    let range = floor + before.len() - path.len()..at.end;
    Some(Mention { range, path: path.to_owned(), revision, start_line, end_line, quote: None })
}

/// A number too large to be a line stays a mention, so that it can be flagged.
fn lines(found: &Captures<'_>) -> (u32, u32) {
    let number = |group| found.get(group).map(|digits| digits.as_str().parse().unwrap_or(u32::MAX));
    let start = number(1).unwrap_or_default();
    (start, number(2).unwrap_or(start))
}

fn known_path<'a>(before: &str, known: &[&'a str]) -> Option<&'a str> {
    let stands_alone = |path: &&&str| {
        let continues = |c: char| c.is_ascii() && is_path_char(c);
        before.strip_suffix(**path).is_some_and(|rest| !rest.ends_with(continues))
    };
    known.iter().filter(stands_alone).max_by_key(|path| path.len()).copied()
}

/// The word that `before` ends with, if it looks like a file's path.
fn likely_path(before: &str) -> Option<&str> {
    let mut depth = 0_u32;
    let mut start = before.len();
    for (at, c) in before.char_indices().rev() {
        match c {
            ']' | ')' => depth += 1,
            '[' | '(' if depth > 0 => depth -= 1,
            _ if is_path_char(c) => {}
            _ => break,
        }
        start = at;
    }
    let (rest, path) = before.split_at(start);
    if depth > 0 || path.starts_with("//") {
        return None;
    }
    let word = rest.rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_index = word
        .strip_suffix('[')
        .is_some_and(|name| name.ends_with(|c: char| c.is_ascii_alphanumeric()));
    let in_url = word.rsplit(['(', '[']).next().is_some_and(|word| word.contains("://"));
    let drive = rest.strip_suffix(':').filter(|_| path.starts_with(['/', '\\']));
    let drive = drive.and_then(|rest| rest.strip_suffix(|c: char| c.is_ascii_alphabetic()));
    let drive = drive.filter(|rest| !rest.ends_with(char::is_alphanumeric));
    let path = drive.map_or(path, |rest| &before[rest.len()..]);
    (!is_index && !in_url && names_a_file(path)).then_some(path)
}

fn is_path_char(c: char) -> bool {
    c.is_alphanumeric()
        || matches!(c, '/' | '\\' | '.' | '_' | '-' | '+' | '@' | '$' | '~' | '%' | '!')
}

fn names_a_file(path: &str) -> bool {
    let (folder, name) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
    match name.rsplit_once('.') {
        Some((_, ending)) => {
            let is_host =
                folder.is_empty() && (HOST_ENDINGS.contains(&ending) || name.contains('@'));
            ending.starts_with(|c: char| c.is_ascii_alphabetic()) && ending.is_ascii() && !is_host
        }
        // With no ending it is a script or a Makefile, unless it is a date or an image's tag.
        None if folder.is_empty() => {
            name.starts_with(char::is_uppercase) && name.len() > 4 && name.ends_with("file")
        }
        None => {
            name.starts_with(char::is_alphabetic)
                && !folder.get(1..).is_some_and(|rest| rest.contains('.'))
        }
    }
}

/// The quote that `ahead` starts with, and where it ends.
fn quote_after(ahead: &str, in_backticks: bool) -> Option<(&str, usize)> {
    let rest = if in_backticks { ahead.strip_prefix('`')? } else { ahead };
    let rest = rest.strip_prefix(super::UNVERIFIED_MARK).unwrap_or(rest);
    let rest = rest.trim_start_matches(['*', ']', ' ']);
    let opened = rest.trim_start_matches(['(', '（', ':', ',', '-', '–', '—', ' ']);
    let gap = &rest[..rest.len() - opened.len()];
    let (quote, length) = match opened.strip_prefix('"') {
        Some(quoted) if gap.contains('(') => {
            quoted.find("\")").map(|end| (&quoted[..end], end + 2))?
        }
        _ => leading_code(opened).filter(|_| opened.len() < ahead.len())?,
    };
    // After a comma, code is the next item of a list unless it closes the brackets.
    let is_listed = gap.contains(',') && !opened[length..].starts_with(')');
    let is_mention = SUFFIX.find(quote).is_some_and(|suffix| {
        suffix.end() == quote.len()
            && likely_path(&quote[..suffix.start()]) == Some(&quote[..suffix.start()])
    });
    (!quote.is_empty() && !is_listed && !is_mention)
        .then_some((quote, ahead.len() - opened.len() + length))
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

#[cfg(test)]
mod tests;
