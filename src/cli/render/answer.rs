//! An answer's text, its sources and its footer.

use std::path::Path;

use console::{Style, Term, style};
use tokio_util::sync::CancellationToken;

use super::words::{hanging, linked, styled, unbreakable, wrap};
use super::{code, markdown, sources};
use crate::answer::{Answer, AnswerKind};
use crate::cli::common::numbered;
use crate::cli::print::doubt;
use crate::markdown::sanitize::{Cite, sanitize};
use crate::service::display::LiveAnswer;
use crate::service::{Service, file_url};
use crate::text::{one_line, printable};

/// Longer lines are hard to follow.
const MAX_WIDTH: usize = 100;
const MAX_REMARK_CHARS: usize = 500;

/// The answer, and then its footer with the sources below it.
pub fn answer(service: &Service, answer: Answer) -> [String; 2] {
    live_answer(service, &service.live_answer(answer, &CancellationToken::new()))
}

/// The same for one that is at today's lines already, or that was made of a note.
pub fn live_answer(service: &Service, live: &LiveAnswer) -> [String; 2] {
    let (answer, width) = (&live.answer, width_of(&Term::stdout()));
    let cites = live.panel_cites(supports_hyperlinks::supports_hyperlinks().then_some(line_url));

    let (mut body, remarks) = (text(answer, &cites, width), remarks(live, width));
    if !remarks.is_empty() {
        body.push(String::new());
        body.extend(remarks);
    }

    let thread = live.note.is_none().then(|| format!("· thread {} ", answer.thread));
    let summary = format!("── {} {}", live.footer(), thread.unwrap_or_default());
    let mut footer = vec![format!("{summary:─<width$}")];
    // A local answer is a list of places already.
    if answer.kind == AnswerKind::Model {
        footer.extend(sources::lines(answer, &service.sources(live), &cites, width));
    }
    let footer: Vec<_> = footer.iter().map(|line| style(line).dim().to_string()).collect();
    [body.join("\n"), footer.join("\n")]
}

/// Text that is still coming, for standard error. Its code is not coloured yet.
pub fn streamed(text: &str) -> Vec<String> {
    let mut plain = |_: &str, code: &str| indented(code::highlighted("", code));
    markdown::lines(&sanitize(text, &[]), width_of(&Term::stderr()), &|_| String::new(), &mut plain)
}

fn width_of(terminal: &Term) -> usize {
    usize::from(terminal.size().1).min(MAX_WIDTH)
}

fn text(answer: &Answer, cites: &[Cite], width: usize) -> Vec<String> {
    let mut passages = answer.code_blocks.iter().peekable();
    let mut code_block = |language: &str, code: &str| {
        let lines = code::highlighted(language, code);
        let passage = passages.next_if(|passage| {
            let own = passage.lines(&answer.text).collect::<Vec<_>>().join("\n");
            printable(&own).split_whitespace().eq(code.split_whitespace())
        });
        match passage {
            Some(passage) => numbered(lines, passage.start_line),
            None => indented(lines),
        }
    };

    let cite = |cite: &Cite| citation(answer, cite);
    markdown::lines(&sanitize(&answer.text, cites), width, &cite, &mut code_block)
}

fn indented(code: Vec<String>) -> Vec<String> {
    hanging("  ", code)
}

fn citation(answer: &Answer, cite: &Cite) -> String {
    let look = match answer.kind {
        _ if !answer.citations[cite.index].is_sound() => Style::new().red().bold(),
        AnswerKind::Model => Style::new().dim(),
        AnswerKind::Local => Style::new().bold(),
    };

    let stale = cite.stale_word.map(|word| format!(" ({word})")).unwrap_or_default();
    let label = unbreakable(&printable(&format!("{}{stale}", cite.label)));
    linked(&look.apply_to(label).to_string(), cite.link.as_deref())
}

/// What is wrong with citations, and all else that the reader should know.
fn remarks(LiveAnswer { answer, note, .. }: &LiveAnswer, width: usize) -> Vec<String> {
    // A note's footer counts its stale steps.
    let unsound = answer.citations.iter().filter(|it| !it.is_sound() && note.is_none());
    let doubts = unsound.filter_map(doubt).map(|text| (text, Style::new().red()));
    let warnings = answer.warnings.iter().map(|it| (format!("Warning: {it}"), Style::new().bold()));
    let links =
        answer.links.iter().map(|it| (format!("Web: {} {}", it.title, it.url), Style::new()));

    let lines = |(text, look): (String, Style)| {
        wrap(&styled(&one_line(&text, MAX_REMARK_CHARS), &look), width)
    };
    doubts.chain(warnings).chain(links).flat_map(lines).collect()
}

fn line_url(file: &Path, line: u32) -> String {
    format!("{}#{line}", file_url(file))
}
