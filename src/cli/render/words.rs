//! Styled words, and how they fill lines.
//!
//! Invariant: each word opens and closes its own style, so a line can end after any of them.

use console::{Style, measure_text_width};
use textwrap::core::Word;
use textwrap::{Options, WordSeparator, WordSplitter};

use crate::text::pattern;

/// Stands for a space inside a word, until the lines are filled.
const GLUE: &str = "\u{a0}";
/// Parts two words of a script that writes no space between them, until the lines are filled.
const SEAM: &str = "\u{200b}";

pub fn styled(text: &str, style: &Style) -> String {
    // A Chinese or Japanese character is a word, with the punctuation that follows it.
    pattern!(WORD, {
        let ideographic = r"\p{Han}\p{Hiragana}\p{Katakana}";
        format!(r"[{ideographic}][\p{{P}}ー&&[^\x00-\x7f\p{{Ps}}]]*|[^{ideographic}]+")
    });
    let word = |word: &str| {
        let parts = WORD.find_iter(word).map(|part| style.apply_to(part.as_str()).to_string());
        parts.collect::<Vec<_>>().join(SEAM)
    };
    text.split([' ', '\t', '\n']).map(word).collect::<Vec<_>>().join(" ")
}

/// Makes one word of a text, such as a path with a space in it.
pub fn unbreakable(text: &str) -> String {
    text.replace([' ', '\t', '\n'], GLUE)
}

/// Text that opens `url` when it is clicked (OSC 8).
pub fn linked(text: &str, url: Option<&str>) -> String {
    match url {
        Some(url) => format!("\x1b]8;;{url}\x1b\\{text}\x1b]8;;\x1b\\"),
        None => text.to_owned(),
    }
}

/// Lines end only between words. A word that is wider than `width` has a line to itself.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let options = Options::new(width)
        .word_separator(WordSeparator::Custom(words))
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::wrap(text, options)
        .iter()
        .map(|line| line.replace(GLUE, " ").replace(SEAM, ""))
        .collect()
}

fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    Box::new(line.split_inclusive(SEAM).flat_map(|part| WordSeparator::AsciiSpace.find_words(part)))
}

/// Puts a marker before the first line, and as much space before the others.
pub fn hanging(marker: &str, lines: Vec<String>) -> Vec<String> {
    let space = " ".repeat(measure_text_width(marker));
    let indent = |(index, line)| format!("{}{line}", if index == 0 { marker } else { &space });
    lines.into_iter().enumerate().map(indent).collect()
}

/// How many of a terminal's rows a line fills.
pub fn rows_taken(line: &str, columns: u16) -> usize {
    measure_text_width(line).div_ceil(usize::from(columns).max(1)).max(1)
}
