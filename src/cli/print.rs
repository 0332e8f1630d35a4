//! An Answer as text for a pipe or a file: its Markdown as it is, with whole paths.

use super::common::numbered;
use super::roots;
use crate::answer::{Answer, Citation, CodeBlock, State, Status};
use crate::text::{one_line, printable};

const MAX_LINE_CHARS: usize = 500;

pub fn answer(answer: &Answer) -> String {
    let mut text = with_line_numbers(answer) + "\n";

    let doubts = answer.citations.iter().filter_map(doubt);
    let links = answer.links.iter().map(|link| format!("Web: {} {}", link.title, link.url));
    for remark in doubts.chain(answer.warnings.iter().cloned()).chain(links) {
        text += &format!("\n{}", one_line(&remark, MAX_LINE_CHARS));
    }

    format!("{text}\n{}\n{}", one_line(&answer.summary(), MAX_LINE_CHARS), how_to_go_on(answer))
}

pub fn how_to_go_on(answer: &Answer) -> String {
    let verb = if answer.pending.is_some() { "reply" } else { "follow up" };
    format!("To {verb}: askbase ask --thread {}{} \"…\"", answer.thread, roots::options())
}

/// Why a citation cannot simply be trusted, if it cannot.
pub fn doubt(citation: &Citation) -> Option<String> {
    let (label, reason) = (citation.label(), citation.reason().unwrap_or_default());
    Some(match (citation.status(), citation.state) {
        (Status::Unverified, _) => format!("Unverified: {label}: {reason}"),
        (_, Some(State::Changed)) => format!("Changed since this answer: {label}"),
        (_, Some(State::Gone)) => format!("Gone since this answer: {label}"),
        (Status::Repaired, _) => format!("Repaired: {label}: {reason}"),
        (Status::Verified, _) => return None,
    })
}

/// The text, with askbase's own code blocks as numbered lines.
fn with_line_numbers(answer: &Answer) -> String {
    let part = |bytes| printable(answer.text.get(bytes).unwrap_or_default());

    let (mut text, mut copied) = (String::new(), 0);
    for block in &answer.code_blocks {
        text += &part(copied..block.fenced.start);
        let line_break = format!("\n{}", CodeBlock::margin_at(&text, text.len()));
        text +=
            &numbered(block.lines(&answer.text).map(printable), block.start_line).join(&line_break);
        copied = block.fenced.end;
    }
    text + &part(copied..answer.text.len())
}
