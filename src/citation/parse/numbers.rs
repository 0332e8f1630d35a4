//! Reads line numbers: one, a range, or a list of either.

use std::ops::Range;

use crate::citation::lookalikes::is_unspaced_script;
use crate::text::pattern;

/// One line or range of a list.
pub struct WrittenLines {
    /// Where it starts and ends, with any sign or word of its own.
    pub start: usize,
    pub end: usize,
    pub numbers: Range<usize>,
    pub first: u32,
    pub last: u32,
}

/// A list that has no path is read again from each of its items, so its length needs a bound.
const MAX_LIST_ITEMS: usize = 100;

pattern!(NUMBER, r"^L?(?<line>[0-9]+)(?<column>[:C][0-9]+)?");
pattern!(RANGE_SIGN, r"^(?: ?(?:--|[-—―~～〜〰∼到至]) ?|\.\.[.=]?| through | to )(?::|line )?");
pattern!(
    LIST_SIGN,
    r"^[`*]{0,2}(?<sign>,? (?:and|or|&) |[,;] ?)(?<marks>[`*]{0,2})(?<opening>[:#]|lines? )?"
);
// As in `3rd`, `3.5`, `1_000` and `50%`.
pattern!(RUNS_ON, r"^(?:_*[A-Za-z0-9]|\.[0-9]|%)");
// As in `404.html` and `12:30:00`.
pattern!(STARTS_A_NAME, r"^[-./:][A-Za-z0-9]");
pattern!(THOUSANDS, r"^,[0-9]{3}(?:[^0-9]|$)");
pattern!(IN_ANOTHER_FILE, r"^ (?:at|on|in|from|of) \S{1,200}\.[A-Za-z]");

/// After one of these a number is an amount, as after any plural.
#[rustfmt::skip]
const AFTER_AN_AMOUNT: &[&str] = &[
    "by", "per", "if", "when", "otherwise", "each", "more", "max", "second", "sec", "minute", "min", "hour", "h",
    "day", "week", "month", "year", "time", "byte", "kb", "mb", "gb", "kib", "mib", "gib", "px", "percent",
];

/// Words that follow a citation, and end as a plural does.
#[rustfmt::skip]
const NOT_PLURAL: &[&str] = &[
    "as", "is", "was", "has", "does", "this", "its", "plus", "sets", "says", "shows", "holds", "defines", "contains",
    "handles", "implements", "declares", "covers", "explains", "gives", "makes", "uses",
];

/// The list whose first number is at `at`. It is empty if that number is part of something else.
/// `is_worded` says that a word such as "lines" came before it.
pub fn list_at(text: &str, at: usize, is_worded: bool) -> Vec<WrittenLines> {
    let first = lines_at(text, at, is_worded);
    let list = std::iter::successors(first, |last| next_in_list(text, last.end, is_worded));
    list.take(MAX_LIST_ITEMS).collect()
}

/// Whether a text starts with a number that is as likely to be a port as a line.
pub fn is_usual_port(text: &str) -> bool {
    pattern!(PORT, r"^(?:[0-9]{4,5}|22|25|53|80|389|443|465|587|636|993)(?:[^0-9-]|$)");
    PORT.is_match(text)
}

fn lines_at(text: &str, at: usize, is_worded: bool) -> Option<WrittenLines> {
    let first = number_at(text, at)?;
    let (last, end) = match range_end(text, &first, is_worded) {
        // `3:5-9` is a range of columns.
        Some(last) if first.has_column && !last.has_column => (first.line, last.end),
        Some(last) => (last.line, last.end),
        None => (first.line, first.end),
    };
    Some(WrittenLines { start: at, end, numbers: at..end, first: first.line, last })
}

struct Number {
    line: u32,
    has_column: bool,
    end: usize,
}

fn number_at(text: &str, at: usize) -> Option<Number> {
    let found = NUMBER.captures(&text[at..])?;
    let end = at + found.get_match().end();
    // A number too large to be a line is still read, so that it can be flagged.
    let line = found["line"].parse().unwrap_or(u32::MAX);
    let has_column = found.name("column").is_some();
    (!RUNS_ON.is_match(&text[end..])).then_some(Number { line, has_column, end })
}

fn range_end(text: &str, first: &Number, is_worded: bool) -> Option<Number> {
    let sign = RANGE_SIGN.find(&text[first.end..])?.as_str();
    let at = first.end + sign.len();
    let last = number_at(text, at)?;

    let is_marked = sign.ends_with(':') || sign.ends_with("line ") || text[at..].starts_with('L');
    let is_range = match sign {
        _ if is_marked => true,
        // "Change a.py:3 to 9" gives a value.
        " to " => is_worded,
        // A dash that parts words may start a remark, as in "a.py:3 - 30 seconds".
        _ if sign.contains([' ', '—']) => {
            last.line >= first.line && !is_amount(&text[last.end..])
        }
        _ => true,
    };
    is_range.then_some(last)
}

fn next_in_list(text: &str, after: usize, is_worded: bool) -> Option<WrittenLines> {
    let found = LIST_SIGN.captures(&text[after..])?;
    let at = after + found.get_match().end();
    let (sign, opening) = (&found["sign"], found.name("opening").map_or("", |it| it.as_str()));
    let lines = lines_at(text, at, is_worded || opening.starts_with("line"))?;
    let rest = &text[lines.numbers.end..];

    // In "lines 3 and 9 of a.py" the file is the whole list's.
    let is_of_another_file = IN_ANOTHER_FILE.is_match(rest) && !(is_worded && opening.is_empty());
    if is_of_another_file || STARTS_A_NAME.is_match(rest) {
        return None;
    }

    let is_marked = [":", "line ", "lines "].contains(&opening) || text[at..].starts_with('L');
    let is_line = match sign {
        _ if is_marked => true,
        _ if !opening.is_empty() || !found["marks"].is_empty() => false,
        "," => true,
        _ if THOUSANDS.is_match(rest) => false,
        _ if lines.first < lines.last => is_worded || !is_amount(rest),
        ", " => !is_amount(rest),
        // After "and" or a semicolon, a number with words after it starts a new clause.
        _ => next_word(rest).is_empty() || (is_worded && !is_amount(rest)),
    };
    is_line.then_some(WrittenLines { start: at - opening.len(), ..lines })
}

/// Whether the number before `rest` counts something, as in "a.py:3, 30 seconds".
fn is_amount(rest: &str) -> bool {
    let word = next_word(rest).to_lowercase();
    let is_plural = word.ends_with('s') && !NOT_PLURAL.contains(&word.as_str());
    let is_counter = word.starts_with(is_unspaced_script) && !word.starts_with('行');
    is_plural || is_counter || AFTER_AN_AMOUNT.contains(&word.as_str())
}

fn next_word(rest: &str) -> &str {
    let rest = rest.strip_prefix(' ').unwrap_or(rest);
    rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default()
}
