//! Replacements in a text.

use std::ops::Range;

/// Puts `text` in place of the bytes in `range`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

/// The edits must be in order and must not overlap.
pub fn apply(text: &str, edits: &[Edit]) -> String {
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        result.push_str(&text[copied..edit.range.start]);
        result.push_str(&edit.text);
        copied = edit.range.end;
    }
    result + &text[copied..]
}

/// The same lines, each ending in a bare LF.
pub fn with_lf(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        match line.strip_suffix('\n') {
            Some(content) => result.extend([content.trim_end_matches('\r'), "\n"]),
            None => result.push_str(line),
        }
    }
    result
}
