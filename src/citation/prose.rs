//! The little that citations need to know of Markdown and sentences.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// A claim is shown in a hover, beside the code.
const MAX_CLAIM_SIDE_BYTES: usize = 400;

/// The parts of a text that lie outside fenced code.
pub fn outside_fences(text: &str) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut start = 0;
    // Most texts are source files with no fence, and not worth parsing as Markdown.
    let markdown = if text.contains("```") || text.contains("~~~") { text } else { "" };
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        if matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))) {
            parts.push(start..range.start);
            start = range.end;
        }
    }
    parts.push(start..text.len());
    parts
}

/// The content of the code span that `text` starts with, and the span's whole length.
pub fn leading_code(text: &str) -> Option<(&str, usize)> {
    let rest = text.trim_start_matches('`');
    let fence = &text[..text.len() - rest.len()];
    let end = rest.find(fence).filter(|_| !fence.is_empty())?;
    (!rest[..end].contains("\n\n")).then(|| (rest[..end].trim(), end + 2 * fence.len()))
}

/// The sentence around some bytes of a text, without its list marker.
pub fn claim(text: &str, range: Range<usize>) -> String {
    let from = text.ceil_char_boundary(range.start.saturating_sub(MAX_CLAIM_SIDE_BYTES));
    let from = text[from..range.start].rfind('\n').map_or(from, |at| from + at + 1);
    let to = text.floor_char_boundary(range.end + MAX_CLAIM_SIDE_BYTES);
    let to = text[range.end..to].find('\n').map_or(to, |at| range.end + at);
    let (mut start, mut end, mut in_code) = (from, to, false);
    for (offset, c) in text[from..to].char_indices() {
        let after = from + offset + c.len_utf8();
        in_code ^= c == '`';
        let stops = c == '。' || (matches!(c, '.' | '!' | '?') && text[after..].starts_with(' '));
        if !stops || in_code {
            continue;
        }
        if after >= range.end {
            end = after;
            break;
        }
        // A citation that opens a sentence backs the one before it.
        if text[after..range.start.max(after)].chars().any(char::is_alphanumeric) {
            start = after;
        }
    }
    let sentence = text[start..end].trim();
    ["- ", "* ", "> "]
        .iter()
        .find_map(|marker| sentence.strip_prefix(marker))
        .unwrap_or(sentence)
        .to_owned()
}
