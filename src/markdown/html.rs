//! Writes safe pieces as HTML, for a client's own panel.

use pulldown_cmark::{Event, Tag};
use regex::Captures;

use super::sanitize::{Cite, SafePiece};
use crate::text::{pattern, printable};

/// Each word that is among `commits` becomes an anchor.
pub fn write(pieces: &[SafePiece<'_>], commits: &[&str]) -> String {
    let events = pieces.iter().map(|piece| match piece {
        SafePiece::Cite(cite) => Event::InlineHtml(citation(cite).into()),
        SafePiece::Event(Event::Text(text)) if !commits.is_empty() => {
            Event::InlineHtml(with_commits(text, commits).into())
        }
        SafePiece::Event(Event::Code(code)) if !commits.is_empty() => {
            Event::InlineHtml(format!("<code>{}</code>", with_commits(code, commits)).into())
        }
        // Alignment would become a `style` attribute, which a strict content policy forbids.
        SafePiece::Event(Event::Start(Tag::Table(_))) => Event::Start(Tag::Table(Vec::new())),
        SafePiece::Event(event) => event.clone(),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// Untrusted text, for an element or a quoted attribute.
pub fn escape(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;")];
    entities.iter().fold(printable(text), |text, (raw, entity)| text.replace(raw, entity))
}

fn with_commits(text: &str, commits: &[&str]) -> String {
    pattern!(ID, r"(?-u)\b[0-9a-f]{7,40}\b");
    let anchor = |found: &Captures<'_>| match &found[0] {
        id if commits.contains(&id) => {
            format!(r##"<a class="commit" data-commit="{id}" href="#">{id}</a>"##)
        }
        word => word.to_owned(),
    };
    ID.replace_all(&escape(text), anchor).into_owned()
}

fn citation(cite: &Cite) -> String {
    let stale = cite.stale_word.map(|word| format!(" ({word})")).unwrap_or_default();
    let (classes, title, label) = (&cite.classes, escape(&cite.title), escape(&cite.label));
    match cite.opens {
        true => format!(
            r##"<a class="citation {classes}" data-citation="{}" href="#" title="{title}">{label}{stale}</a>"##,
            cite.index
        ),
        false => format!(
            r#"<span class="citation {classes}" data-citation="{}" title="{title}">{label}{stale}</span>"#,
            cite.index
        ),
    }
}
