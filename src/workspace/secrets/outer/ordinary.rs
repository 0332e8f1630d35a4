//! Takes back the inner masks that lie on ordinary text.

use std::ops::Range;

use super::looks::{is_chosen, is_random};
use crate::workspace::secrets::lines;
use crate::workspace::secrets::names::words;
use crate::workspace::secrets::values::looks_random;

/// The words that follow an option's name in a sentence about it.
#[rustfmt::skip]
const SENTENCE_WORDS: &[&str] = &[
    "when", "unless", "with", "without", "only", "from", "instead", "option", "options", "flag", "flags",
    "argument", "parameter", "switch", "will", "must", "should", "does", "takes", "sets", "that", "which", "then",
    "also", "here", "before", "after", "together", "explicitly", "because", "again", "were", "requires",
];
/// With one of these before it, `secret` is an object of a cluster, and is given that object's name.
const SECRET_OBJECTS: &[&str] = &["existing", "pull", "tls", "external"];

pub fn is_ordinary(text: &str, masked: Range<usize>) -> bool {
    let value = &text[masked.clone()];
    let lead = lines::before(text, masked.start).trim_end_matches([' ', '"', '\'', ':', '=']);
    let name = lead.rsplit([' ', '"', '\'', '`', '\t']).next().unwrap_or(lead);
    let is_in_sentence = name.starts_with("--") && text[..masked.start].ends_with(' ') && {
        let word = value.trim_end_matches(['.', ':', ')']);
        let is_comment = ["#", "//", "*", "/*"].iter().any(|it| lead.trim_start().starts_with(it));
        let rest = lines::after(text, masked.end);
        let goes_on = rest
            .split(' ')
            .skip(1)
            .take(2)
            .filter(|it| it.bytes().all(|it| it.is_ascii_lowercase()) && !it.is_empty())
            .count()
            == 2;
        SENTENCE_WORDS.contains(&word)
            || is_comment && goes_on && word.bytes().all(|it| it.is_ascii_lowercase())
    };

    let is_mount = name == "--secret"
        && ["id=", "type=", "src=", "source="].iter().any(|it| value.starts_with(it));
    let name: Vec<_> = words(name).collect();
    let is_object = name.last().is_some_and(|last| last == "secret")
        && name.iter().any(|word| SECRET_OBJECTS.contains(&word.as_str()))
        && value
            .bytes()
            .all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || b"-.".contains(&it))
        && (value.contains('-') || !is_chosen(value))
        && !looks_random(value)
        && !is_random(value);
    // In a device tree, `label: node@1000 {` opens a block.
    let is_node = text[masked.end..].starts_with(" {\n") && !looks_random(value);
    is_in_sentence || is_mount || is_object || is_node
}
