//! Works out which files the rows of versions 1 and 2 showed, since they were stored without sources.
//!
//! A result counts as a whole as coming from each file of which it showed lines, leads or names.
//! These patterns are the layouts of those two versions, so they never change.

use std::collections::BTreeSet;
use std::ops::Range;

use regex::Regex;

use super::{CallState, Step};
use crate::answer::{Answer, AnswerKind, Selections};
use crate::model::{Message, ToolResult};
use crate::sourced::{Block, Sourced};
use crate::text::pattern;

const READING_TOOLS: [&str; 4] = ["find_code", "search", "read_file", "git_history"];
const FILE: &str = r"(?<path>[^\s#\[][^\t]*?)(?:@(?<revision>[0-9a-f]{7,}))?";

/// A path, and any revision.
type Files = BTreeSet<(String, Option<String>)>;

pub fn find_sources_of_step(step: &mut Step) {
    for message in &mut step.messages {
        let Message::User { results, text } = message else { continue };
        results.iter_mut().for_each(mark_result);
        mark_message(text);
    }
    for state in step.paused.iter_mut().flat_map(|paused| &mut paused.calls) {
        if let CallState::Done(result) = state {
            mark_result(result);
        }
    }
}

pub fn find_sources_of_answer(answer: &mut Answer) {
    answer.selections = Selections::of(answer.selection.iter().map(|span| span.path.clone()));
    if answer.kind == AnswerKind::Local {
        answer.blocks = blocks(0..answer.text.len(), in_local_answer(&answer.text));
    }
}

fn mark_result(ToolResult { name, text, .. }: &mut ToolResult) {
    if READING_TOOLS.contains(&name.as_str()) {
        text.add_blocks(blocks(0..text.len(), in_page(text.lines())));
    }
}

/// The user's question and the model's summary are no part of what a message showed.
fn mark_message(text: &mut Sourced) {
    const BEFORE_LOCAL_ANSWER: &str = "It was answered by a local search, with this:\n";
    const AFTER_SUMMARY: &str = "You may still cite the lines that it names.\n\n";
    pattern!(CURSOR, r"(?m)^# Question \(the user's cursor is at (.+?):\d+, in (.+), which may");

    let end_of = |words: &str| text.find(words).map(|at| at + words.len());
    let mut found = Vec::new();
    if let Some(start) = end_of(BEFORE_LOCAL_ANSWER) {
        // A restart may have copied it, so it need not be the message's end.
        found.extend(blocks(start..text.len(), in_local_answer(&text[start..])));
    }
    if let Some(end) = text.rfind("\n# Question") {
        let start = end_of(AFTER_SUMMARY).unwrap_or(0).min(end);
        found.extend(blocks(start..end, in_page(text[start..end].lines())));
    }
    for cursor in CURSOR.captures_iter(text) {
        let name = cursor.get(2).map_or(0..0, |name| name.range());
        found.extend(blocks(name, Files::from([(cursor[1].to_owned(), None)])));
    }
    text.add_blocks(found);
}

fn in_page<'a>(lines: impl Iterator<Item = &'a str>) -> Files {
    pattern!(HEADING, format!(r"^## {FILE}(?::\d| \(|, its |$)"));
    pattern!(OLD_SIDE, format!(r"^## .* \(- lines: {FILE}\)"));
    pattern!(LEADS, format!(r"^{FILE}: (?:[^\t]* )?\d+-\d+$"));
    pattern!(LONE_ROW, format!(r"^{FILE}:\d+\t"));
    pattern!(NAMED_ROW, format!(r"^(?:in [^\t]+?:|\S+) {FILE}:\d+\t"));
    pattern!(OUTLINE, format!(r"^{FILE} does not define "));
    pattern!(STORY, format!(r"^The commits behind {FILE}:\d"));

    let forms = [&HEADING, &OLD_SIDE, &LEADS, &NAMED_ROW, &LONE_ROW, &OUTLINE, &STORY];
    lines.flat_map(|line| forms.iter().filter_map(|form| file_in(line, form))).collect()
}

/// The places that it lists, and the files of any diff. The code under a place names no file.
fn in_local_answer(text: &str) -> Files {
    pattern!(PLACE, format!(r"^(?:- )?{FILE}:\d+(?:-\d+)?(?: \(| in `|$)"));

    let (mut files, mut others) = (Files::new(), Vec::new());
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let Some(file) = file_in(line, &PLACE) else {
            others.push(line);
            continue;
        };
        files.insert(file);
        if let Some(opening) = lines.next_if(|line| line.starts_with("```")) {
            let fence = opening.trim_end_matches(|c| c != '`');
            lines.find(|line| *line == fence);
        }
    }
    files.extend(in_page(others.into_iter()));
    files
}

fn file_in(line: &str, form: &Regex) -> Option<(String, Option<String>)> {
    let found = form.captures(line)?;
    Some((found["path"].to_owned(), found.name("revision").map(|it| it.as_str().to_owned())))
}

fn blocks(bytes: Range<usize>, files: Files) -> Vec<Block> {
    files
        .iter()
        .map(|(path, revision)| Block::new(bytes.clone(), path, revision.as_deref()))
        .collect()
}
