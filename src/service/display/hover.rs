//! The Markdown of each kind of hover.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::live_answer::{Detail, Links, LiveAnswer};
use crate::answer::{Answer, Citation, Span};
use crate::citation::parse::mentions;
use crate::markdown::rewrite::{self, code_block, literal, place};
use crate::markdown::sanitize::sanitize;
use crate::text::one_line;
use crate::workspace::ends_with_path;

const MAX_CLAIM_CHARS: usize = 400;
const MAX_TITLE_CHARS: usize = 160;
const SEPARATOR: &str = "\n\n---\n\n";

/// What a note says of lines that it cites.
pub struct NoteClaim {
    /// Today's place of the cited lines.
    pub span: Span,
    /// The place that the sentence names.
    pub written: Span,
    pub is_stale: bool,
    pub sentence: String,
    pub title: String,
    /// The note's own line that holds the sentence.
    pub source: Span,
    pub source_file: PathBuf,
}

/// What is said of one line, with nothing said twice.
pub struct Said {
    detail: Detail,
    links: Links,
    parts: Vec<String>,
    /// The [`gist`] of each sentence so far.
    gists: Vec<String>,
}

impl Said {
    pub fn new(detail: Detail, links: Links) -> Self {
        Self { detail, links, parts: Vec::new(), gists: Vec::new() }
    }

    pub fn markdown(self) -> Option<String> {
        (!self.parts.is_empty()).then(|| self.parts.join(SEPARATOR))
    }

    pub fn add_note(&mut self, claim: &NoteClaim) {
        let link = self.links.map(|link| link(&claim.source_file, claim.source.start_line));
        let source = place(&claim.source.to_string(), link.as_deref());
        let stale = if claim.is_stale { "; these lines have changed since" } else { "" };

        let todays_label = |_: &str, named: Span| {
            let is_it = ends_with_path(&claim.written.path, &named.path)
                && named.start_line == claim.written.start_line;
            (is_it && claim.span != claim.written).then(|| claim.span.to_string())
        };
        let source = format!("Note **{}** ({source}{stale})", title(&claim.title));
        self.add_sentence(&relabelled(&claim.sentence, todays_label), source);
    }

    /// An answer under its question. Below a note it is only its first paragraph.
    pub fn add_answer(&mut self, live: &LiveAnswer) {
        let (question, footer) = (title(&live.answer.question), literal(&live.footer()));
        if self.parts.is_empty() {
            let text = live.markdown(self.detail, self.links);
            return self.parts.push(format!("**{question}**\n\n{text}\n\n*{footer}*"));
        }
        let opening = live.answer.text.trim_start().split("\n\n").next().unwrap_or_default();
        self.add_sentence(&with_todays_lines(live, opening), format!("Answer to *{question}*"));
    }

    /// What an answer says of the lines that one of its citations names.
    pub fn add_claim(&mut self, live: &LiveAnswer, position: usize) {
        let citation = &live.answer.citations[position];
        let stale =
            citation.standing().stale_word().map_or("", |_| " (these lines have changed since)");
        let source = format!("Cited for *{}*{stale}", title(&live.answer.question));
        self.add_sentence(&with_todays_lines(live, &citation.claim), source);
    }

    fn add_sentence(&mut self, sentence: &str, source: String) {
        let gist = gist(sentence);
        if !gist.is_empty() && self.gists.iter().any(|said| gist.starts_with(said)) {
            return;
        }
        self.gists.extend(Some(gist).filter(|gist| !gist.is_empty()));

        let without_folders = |spelled: &str, _| {
            let name = spelled.rsplit('/').next().filter(|_| self.detail == Detail::Short);
            name.map(String::from)
        };
        let sentence = one_line(&relabelled(sentence, without_folders), MAX_CLAIM_CHARS);
        let part = format!("{}\n\n{source}", rewrite::write(&sanitize(&sentence, &[])));
        self.parts.push(part.trim_start().to_owned());
        self.parts.dedup();
    }
}

/// A sentence's letters without its citations, which a note and its answer spell differently.
fn gist(sentence: &str) -> String {
    relabelled(sentence, |_, _| Some(String::new())).replace(|c: char| !c.is_alphanumeric(), "")
}

fn with_todays_lines(live: &LiveAnswer, sentence: &str) -> String {
    let Answer { text, citations, .. } = &live.answer;
    relabelled(sentence, |spelled, _| {
        let is_spelled = |at: &Range<usize>| text.get(at.clone()) == Some(spelled);
        citations.iter().find(|it| it.mentions.iter().any(is_spelled)).map(Citation::label)
    })
}

/// Lines of the file at `path`, under their `path:line`.
pub fn code(label: &str, link: Option<&str>, path: &str, lines: &str) -> String {
    format!("{}\n\n{}", place(label, link), code_block(language(path), lines))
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

/// A sentence with a new label for each place that `label` has one for, by its spelling and span.
fn relabelled(sentence: &str, label: impl Fn(&str, Span) -> Option<String>) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for mention in mentions(sentence) {
        let label = label(&sentence[mention.range.clone()], mention.span());
        if let Some((before, label)) = sentence.get(copied..mention.range.start).zip(label) {
            result.extend([before, &label]);
            copied = mention.range.end;
        }
    }
    result + &sentence[copied..]
}

fn title(text: &str) -> String {
    literal(&one_line(text.trim_start().lines().next().unwrap_or_default(), MAX_TITLE_CHARS))
}
