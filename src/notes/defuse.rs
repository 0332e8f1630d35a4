//! Takes out of a model's Markdown whatever could load, run, or pass for a checked citation.
//!
//! What is left is text, links to the web, and links to whole files that exist. Whatever the note
//! already held is its author's, and stays.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Result, bail};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::check::root_of;
use super::link::{Destination, beside};
use super::references::{HOSTED, label_of, skip_to};
use crate::answer::Span;
use crate::citation::parse::mentions;
use crate::proposal::{Edit, apply};
use crate::workspace::View;

/// Taking one piece of markup away can uncover another. Honest text needs two or three rounds.
const MAX_ROUNDS: usize = 12;
/// A table cell can split a code span, so renderers with and without tables see different markup.
const DIALECTS: [Options; 2] = [HOSTED, Options::empty()];

pub fn defuse(view: &View, note: &str, text: &str, previous: &str) -> Result<String> {
    let own = |markup: Markup| (&previous[markup.range], markup.target);
    let kept: HashSet<_> =
        DIALECTS.into_iter().flat_map(|dialect| markup(previous, dialect)).map(own).collect();
    let mut text = text.to_owned();
    for _ in 0..MAX_ROUNDS {
        let edits_in = |dialect| {
            let new = markup(&text, dialect).into_iter();
            let new =
                new.filter(|it| !kept.contains(&(&text[it.range.clone()], it.target.clone())));
            let mut edits: Vec<_> = new.filter_map(|it| disarm(view, note, &text, it)).collect();
            edits.sort_by_key(|edit| edit.range.start);
            edits.dedup_by(|inner, outer| inner.range.start < outer.range.end);
            (!edits.is_empty()).then_some(edits)
        };
        match DIALECTS.into_iter().find_map(edits_in) {
            Some(edits) => text = apply(&text, &edits),
            None => return Ok(text),
        }
    }
    bail!("the text nests links, images or HTML too deeply: write plain Markdown")
}

struct Markup {
    range: Range<usize>,
    target: String,
    kind: Kind,
}

enum Kind {
    Html,
    Image,
    Definition,
    Link { label: Range<usize> },
}

fn markup(text: &str, dialect: Options) -> Vec<Markup> {
    let events = Parser::new_ext(text, dialect).into_offset_iter();
    let piece = |range, target: &str, kind| Markup { range, target: target.to_owned(), kind };
    let definitions = events.reference_definitions().iter();
    let mut found: Vec<_> =
        definitions.map(|(_, it)| piece(it.span.clone(), &it.dest, Kind::Definition)).collect();
    let events: Vec<_> = events.collect();
    for (index, (event, range)) in events.iter().enumerate() {
        found.push(match event {
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                piece(range.clone(), "", Kind::Html)
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                piece(range.clone(), dest_url, Kind::Image)
            }
            Event::Start(Tag::Link {
                link_type: LinkType::Inline | LinkType::Autolink,
                dest_url,
                ..
            }) => {
                let content_end = skip_to(TagEnd::Link, &mut events[index + 1..].iter().cloned());
                piece(
                    range.clone(),
                    dest_url,
                    Kind::Link { label: label_of(text, range, content_end) },
                )
            }
            _ => continue,
        });
    }
    found
}

fn disarm(view: &View, note: &str, text: &str, markup: Markup) -> Option<Edit> {
    let Markup { range, target, kind } = markup;
    let source = &text[range.clone()];
    let is_file =
        |path: &str| view.locate(path).is_ok_and(|place| !place.read_only && place.disk.exists());
    let destination = Destination::parse(&target, note, root_of(view, note));
    let is_harmless = match &destination {
        Some(to) => to.lines.is_none() && is_file(&to.path),
        None => ["https://", "http://", "#"].iter().any(|start| target.starts_with(start)),
    };
    let text = match kind {
        Kind::Html => source.split_inclusive('\n').map(escape_tag).collect(),
        Kind::Image => source[1..].to_owned(),
        Kind::Definition if is_harmless && mentions(source.split("]:").next()?).is_empty() => {
            return None;
        }
        Kind::Definition => source.replacen('[', "\\[", 1),
        // A label that spells a place is checked as a citation, wherever its link leads.
        Kind::Link { label } if !mentions(&text[label.clone()]).is_empty() => {
            text[label].to_owned()
        }
        Kind::Link { .. } if is_harmless => return None,
        Kind::Link { label } => match destination {
            Some(Destination { path, lines: Some((start, end)), .. }) => {
                // Models often write a target from the root rather than from the note.
                let from_root = path
                    .strip_prefix(&format!("{}/", beside(note, ".")))
                    .filter(|_| !is_file(&path));
                format!("{} at {}", &text[label], Span::new(from_root.unwrap_or(&path), start, end))
            }
            _ => text[label].to_owned(),
        },
    };
    Some(Edit { range, text })
}

/// Escapes a tag that opens a line. The next round finds those further along.
fn escape_tag(line: &str) -> String {
    match line.trim_start_matches([' ', '\t', '>']).starts_with('<') {
        true => line.replacen('<', "\\<", 1),
        false => line.to_owned(),
    }
}
