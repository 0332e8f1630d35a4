//! Finds the places that a document names: links into the workspace, each `path:line` in its prose,
//! and paths in backticks.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::link::{Destination, Spelling, split_title};
use super::paths::{has_file_ending, is_path};
use crate::answer::Span;
use crate::citation::UNVERIFIED_MARK;
use crate::citation::parse::{Mention, mentions_among};
use crate::markdown::links::{HOSTED, label_of, skip_to};

/// Follows a citation of installed source, which a fresh clone does not have.
pub const DEPENDENCY_MARK: &str = " (dependency)";

pub struct Reference {
    /// The whole link, or the `path:line` with its backticks.
    pub range: Range<usize>,
    pub spelling: Spelling,
    /// A link's path is a workspace path; any other is as it was typed.
    pub mention: Mention,
    pub anchor: Option<String>,
    /// If not, it names a whole file or folder.
    pub has_lines: bool,
}

impl Reference {
    pub fn is_link(&self) -> bool {
        matches!(self.spelling, Spelling::Link { .. })
    }

    pub fn typed_path(&self) -> &str {
        match &self.spelling {
            Spelling::Link { to, .. } => &to.typed,
            _ => &self.mention.path,
        }
    }

    /// Only lines of today's files have anchors, and a link cannot stand inside code.
    pub fn can_be_anchored(&self) -> bool {
        let can_be_link = matches!(self.spelling, Spelling::Bare { .. } | Spelling::Link { .. });
        can_be_link && self.has_lines && self.mention.revision.is_none()
    }
}

/// What one pass over a document finds.
#[derive(Default)]
pub struct References {
    /// Each heading with its level and its bytes, in order.
    pub headings: Vec<(usize, Range<usize>)>,
    /// In order. Code blocks, HTML and citations marked as unverified hold none.
    pub found: Vec<Reference>,
    /// Those of its prose that are no part of a reference.
    pub code_spans: Vec<Range<usize>>,
}

/// A text to read, and where it stands.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub text: &'a str,
    /// The workspace path from which its relative links start.
    pub path: &'a str,
    /// The prefix of the root that holds that path.
    pub root: &'a str,
    /// In other text, an indented line is not code.
    pub is_markdown: bool,
}

/// `mentions` are the `path:line`s of the whole text. Those that stand in its prose are kept.
pub fn references(document: Located, mentions: Vec<Mention>) -> References {
    let text = document.text;
    let options = HOSTED | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut events = Parser::new_ext(text, options).into_offset_iter();
    let References { mut headings, mut found, mut code_spans } = References::default();
    let mut not_prose = Vec::new();

    for (_, definition) in events.reference_definitions().iter() {
        let range = definition.span.clone();
        let label = range.start + 1..range.start + text[range.clone()].find("]:").unwrap_or(1);
        let title = definition.title.as_deref().unwrap_or("");
        not_prose.push(range.clone());
        found.extend(linked(document, range, label, &definition.dest, title, true));
    }

    while let Some((event, range)) = events.next() {
        match event {
            Event::Code(_) => code_spans.push(range),
            Event::Start(Tag::Heading { level, .. }) => headings.push((level as usize, range)),
            Event::Start(Tag::Link { link_type, dest_url, title, .. }) => {
                let label = label_of(text, &range, skip_to(TagEnd::Link, &mut events));
                not_prose.push(range.clone());
                if link_type == LinkType::Inline {
                    found.extend(linked(document, range, label, &dest_url, &title, false));
                }
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) if !document.is_markdown => {}
            Event::Start(
                tag @ (Tag::Image { .. }
                | Tag::CodeBlock(_)
                | Tag::MetadataBlock(_)
                | Tag::HtmlBlock),
            ) => {
                skip_to(tag.to_end(), &mut events);
                not_prose.push(range);
            }
            Event::InlineHtml(_) => not_prose.push(range),
            _ => {}
        }
    }
    not_prose.sort_by_key(|range| range.start);

    let mut opened_span = None;
    for mention in mentions {
        if enclosing(&not_prose, &mention.numbers).is_none() {
            found.extend(typed(text, mention, &code_spans, &mut opened_span));
        }
    }
    found.extend(code_spans.iter().filter_map(|span| whole_path(text, span.clone())));

    // Of two that overlap, as in "`a.py`, line 3", the one with lines stays.
    found.sort_by_key(|reference| (reference.range.start, !reference.has_lines));
    found.dedup_by(|later, first| later.range.start < first.range.end);
    code_spans.retain(|span| {
        let next = found.get(found.partition_point(|it| it.range.end <= span.start));
        next.is_none_or(|it| span.end <= it.range.start)
    });
    References { headings, found, code_spans }
}

fn linked(
    document: Located,
    range: Range<usize>,
    label: Range<usize>,
    target: &str,
    title: &str,
    is_definition: bool,
) -> Option<Reference> {
    // After a pasted no-break space, Markdown takes the title for a part of the target.
    let pasted = target.strip_suffix('"').and_then(|target| target.split_once("\u{a0}\""));
    let (target, title) = pasted.unwrap_or((target, title));
    let (title, anchor) = split_title(title);
    let to = Destination::parse(target, document.path, document.root)?;

    let in_label = || {
        let spelled =
            mentions_among(&document.text[label.clone()], &[&to.path]).into_iter().next()?;
        Some((spelled.start_line, spelled.end_line))
    };
    let lines = to.lines.or_else(in_label);
    // A link with no file ending may well be a page of a generated site.
    if lines.is_none() && !has_file_ending(&to.path) {
        return None;
    }

    let (start_line, end_line) = lines.unwrap_or((1, 1));
    let mut mention = Mention::new(range.clone(), Span::new(&to.path, start_line, end_line));
    // What stands beside a definition is not about it.
    if lines.is_some() && anchor.is_none() && !is_definition {
        mention = mention.with_quotes_in(document.text);
    }
    let spelling = Spelling::Link { label, to, title, is_definition };
    Some(Reference { range, spelling, mention, anchor, has_lines: lines.is_some() })
}

/// A code span counts only if it opens with a citation: any other is a command or a program's output.
/// `opened_span` is the last span that did.
fn typed(
    text: &str,
    mention: Mention,
    code_spans: &[Range<usize>],
    opened_span: &mut Option<Range<usize>>,
) -> Option<Reference> {
    let own = mention.range.clone();
    let span = enclosing(code_spans, &own).filter(|span| *span != own);
    let is_blank = |part: Range<usize>| text[part].trim_matches(['`', ' ']).is_empty();
    if span.as_ref().is_some_and(|span| is_blank(span.start..own.start)) {
        opened_span.clone_from(&span);
    }

    let after = &text[span.as_ref().map_or(own.end, |span| span.end)..];
    if [UNVERIFIED_MARK, DEPENDENCY_MARK].iter().any(|mark| after.starts_with(mark)) {
        return None;
    }
    let (range, spelling) = match span {
        None => (own, Spelling::Bare { in_code: false }),
        Some(_) if span != *opened_span => return None,
        Some(span) if is_blank(span.start..own.start) && is_blank(own.end..span.end) => {
            (span, Spelling::Bare { in_code: true })
        }
        Some(span) => (own, Spelling::WithinCode { code_end: span.end }),
    };
    Some(Reference { range, spelling, mention, anchor: None, has_lines: true })
}

fn whole_path(text: &str, span: Range<usize>) -> Option<Reference> {
    let path = Some(text[span.clone()].trim_matches(['`', ' '])).filter(|path| is_path(path))?;
    let mention = Mention::new(span.clone(), Span::new(path, 1, 1));
    Some(Reference {
        range: span,
        spelling: Spelling::Path,
        mention,
        anchor: None,
        has_lines: false,
    })
}

/// The one of some sorted ranges that holds `inner`.
fn enclosing(ranges: &[Range<usize>], inner: &Range<usize>) -> Option<Range<usize>> {
    let before = ranges.partition_point(|range| range.start <= inner.start);
    ranges[..before].last().filter(|range| inner.end <= range.end).cloned()
}
