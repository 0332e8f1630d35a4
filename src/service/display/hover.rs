//! The Markdown of each kind of hover.

use std::path::Path;

use super::shown::mark;
use super::{Links, Shown, fenced, literal, markdown, place, sanitize::sanitize};
use crate::answer::{Citation, Span};
use crate::text::{clip, one_line};
use crate::workspace::Document;

const MAX_CLAIM_CHARS: usize = 400;
const MAX_TITLE_CHARS: usize = 160;
const MAX_CODE_LINES: u32 = 30;
/// A minified bundle is a single line.
const MAX_LINE_BYTES: usize = 300;
pub const SEPARATOR: &str = "\n\n---\n\n";

/// A whole answer, under its question.
pub fn answer(shown: &Shown, links: Links) -> String {
    let (question, summary) = (title(&shown.answer.question), literal(&shown.summary()));
    format!("**{question}**\n\n{}\n\n*{summary}*", shown.markdown(links))
}

/// What an answer says of lines that it cites.
pub fn claim(shown: &Shown, citation: &Citation) -> String {
    let stale = mark(citation).map_or("", |_| " (these lines have changed since)");
    with_claim(format!("Cited for *{}*{stale}", title(&shown.answer.question)), &citation.claim)
}

/// What a note says of the lines that it cites. `at` is the note's own line that says so.
pub fn note(
    heading: &str,
    at: &Span,
    file: &Path,
    claim: &str,
    stale: bool,
    links: Links,
) -> String {
    let link = links.map(|link| link(file, at.start_line));
    let stale = if stale { "; these lines have changed since" } else { "" };
    let at = place(&at.to_string(), link.as_deref());
    with_claim(format!("Note **{}** ({at}{stale})", title(heading)), claim)
}

/// The lines that a `path:line` names.
pub fn code(document: &Document, span: &Span, file: Option<&Path>, links: Links) -> String {
    let link = links.zip(file).map(|(link, file)| link(file, span.start_line));
    let heading = place(&span.label(document.revision.as_deref()), link.as_deref());
    format!("{heading}\n\n{}", fenced(language(&span.path), &preview(document, span)))
}

/// The first lines of a span, each cut to a width that can be read.
pub fn preview(document: &Document, span: &Span) -> String {
    let last = span.end_line.min(span.start_line.saturating_add(MAX_CODE_LINES - 1));
    let cut = |line| clip(line, MAX_LINE_BYTES).to_string();
    let more = (last < span.end_line.min(document.line_count())).then(|| "…".to_owned());
    document.lines(span.start_line, last).map(cut).chain(more).collect::<Vec<_>>().join("\n")
}

/// Editors know most languages by their extension too; these are the common exceptions.
fn language(path: &str) -> &str {
    match Path::new(path).extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
        "py" => "python",
        "rs" => "rust",
        "js" => "javascript",
        "ts" => "typescript",
        "h" => "c",
        other => other,
    }
}

fn with_claim(source: String, claim: &str) -> String {
    let claim = markdown::write(&sanitize(&one_line(claim, MAX_CLAIM_CHARS), &[]));
    if claim.is_empty() { source } else { format!("{claim}\n\n{source}") }
}

fn title(text: &str) -> String {
    literal(&one_line(text.trim_start().lines().next().unwrap_or_default(), MAX_TITLE_CHARS))
}
