//! The small unit that a matching line is a part of, and says little without: an enum, a map's
//! entry, a CSS rule, a YAML item, a short section of a page.

use std::ops::RangeInclusive;

use crate::search::outline::{Definition, Kind, Outline};
use crate::workspace::Document;

const MAX_DEFINITION_LINES: u32 = 20;
const MAX_BLOCK_LINES: u32 = 12;
const MAX_COMMENT_LINES: u32 = 3;

/// A short definition that starts at the line, or else the short piece of data or prose that holds it.
pub fn around(document: &Document, outline: &Outline, line: u32) -> Option<RangeInclusive<u32>> {
    let is_short = |it: &Definition| (2..=MAX_DEFINITION_LINES).contains(&length(it));
    let starts_here = |it: &&Definition| {
        (it.start_line..=it.name_line).contains(&line)
            && it.line_count() > 1
            && it.kind != Kind::Impl
    };
    let mut started = outline.definitions.iter().filter(starts_here);
    if let Some(definition) = started.find(|it| length(it) <= MAX_DEFINITION_LINES) {
        return Some(whole(definition, line));
    }

    match outline.enclosing(line) {
        Some(it) if it.kind == Kind::Enum => is_short(it).then(|| whole(it, line)),
        // The match's own heading names the section.
        Some(it) if it.kind == Kind::Heading => {
            is_short(it).then(|| line.min(it.name_line + 1)..=it.end_line)
        }
        // The branch of a function is no unit: what decides it stands elsewhere.
        Some(it) if it.is_function() => None,
        _ => block_opened_by(document, line).or_else(|| block_holding(document, line)),
    }
}

/// A definition with the end of its comment, and with `line`.
pub fn whole(definition: &Definition, line: u32) -> RangeInclusive<u32> {
    let Definition { start_line, name_line, end_line, .. } = *definition;
    start_line.max(name_line.saturating_sub(MAX_COMMENT_LINES)).min(line)..=end_line
}

/// Without its comment.
pub fn length(definition: &Definition) -> u32 {
    definition.end_line - definition.name_line + 1
}

/// Indentation tells a block in any language, with an outline or without.
fn block_opened_by(document: &Document, head: u32) -> Option<RangeInclusive<u32>> {
    let depth = indentation(document, head)?;
    let is_outside = |&line: &u32| {
        line > document.line_count() || indentation(document, line).is_some_and(|it| it <= depth)
    };
    let after = (head + 1..=head + MAX_BLOCK_LINES).find(is_outside)?;
    let last = (head + 1..after).rfind(|&line| indentation(document, line).is_some())?;

    let is_closed = document.line(after).trim_start().starts_with([')', ']', '}']);
    Some(head..=if is_closed { after } else { last })
}

fn block_holding(document: &Document, line: u32) -> Option<RangeInclusive<u32>> {
    let depth = indentation(document, line)?;
    let mut above = (line.saturating_sub(MAX_BLOCK_LINES).max(1)..line).rev();
    let head = above.find(|&it| indentation(document, it).is_some_and(|it| it < depth))?;
    block_opened_by(document, head)
}

/// None for a blank line.
fn indentation(document: &Document, line: u32) -> Option<usize> {
    document.line(line).find(|c: char| !c.is_whitespace())
}
