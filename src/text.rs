//! Plain text: cutting it to size, finding words and patterns, and making it fit to show.

use std::fmt;
use std::ops::Range;

use crate::markdown::harmless::break_links;

/// Declares `static NAME` as a regular expression, which is compiled when it is first used.
macro_rules! pattern {
    ($name:ident, $source:expr) => {
        static $name: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(&String::from($source)).expect("the pattern is valid")
        });
    };
}
pub(crate) use pattern;

/// The start of a text. It displays with `…` if there was more.
pub struct Clipped<'a> {
    pub kept: &'a str,
    is_cut: bool,
}

pub fn clip(text: &str, max_bytes: usize) -> Clipped<'_> {
    let kept = &text[..text.floor_char_boundary(max_bytes)];
    Clipped { kept, is_cut: kept.len() < text.len() }
}

impl fmt::Display for Clipped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.kept, if self.is_cut { "…" } else { "" })
    }
}

/// Whether a character could drive a terminal or reorder a line. Tabs and line feeds cannot.
pub fn is_unprintable(c: char) -> bool {
    let is_bidi = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    is_bidi || (c.is_control() && !matches!(c, '\n' | '\t'))
}

pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, "")
}

/// One line of at most `max_chars`, for a message or a menu. It holds no Markdown link.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let line = break_links(&printable(text).split_whitespace().collect::<Vec<_>>().join(" "));
    match line.chars().nth(max_chars) {
        Some(_) => line.chars().take(max_chars.saturating_sub(1)).chain(['…']).collect(),
        None => line,
    }
}

/// The offsets at which `word` stands in `text` as a whole name.
pub fn word_starts<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let starts = text.match_indices(word).map(|(at, _)| at);
    starts.filter(move |&at| {
        !text[..at].ends_with(is_word) && !text[at + word.len()..].starts_with(is_word)
    })
}

/// Sorts ranges of bytes or lines, and merges those that touch.
pub fn merged<T: Copy + Ord>(mut ranges: Vec<Range<T>>) -> Vec<Range<T>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let meets = next.start <= kept.end;
        if meets {
            kept.end = kept.end.max(next.end);
        }
        meets
    });
    ranges
}

/// "1 file" or "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The most that each text may take of `room`, when shorter ones leave their part to the others.
pub fn fair_share(mut sizes: Vec<usize>, mut room: usize) -> usize {
    sizes.sort_unstable();
    for (index, size) in sizes.iter().enumerate() {
        let share = room / (sizes.len() - index);
        if *size > share {
            return share;
        }
        room -= size;
    }
    usize::MAX
}
