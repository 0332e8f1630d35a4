//! Writes the text that askbase itself answers with, citations included.

use std::cmp::Reverse;

use crate::answer::{Answer, CitedCommit, CodeBlock, Span, Status};
use crate::citation::{Checked, cite};
use crate::markdown::{code_span, fenced};
use crate::sourced::{Block, Sourced, from_file, from_no_file, sourced};
use crate::text::clip;
use crate::tools::Page;
use crate::tools::pieces::Piece;
use crate::workspace::{Document, View};

const MAX_FOUND: usize = 8;
/// A minified line would bury the rest of the answer.
const MAX_LINE_BYTES: usize = 300;

pub fn paragraph(answer: &mut Checked, text: impl Into<Sourced>) {
    if !answer.text.is_empty() {
        answer.text.push_str("\n\n");
    }
    add(answer, text);
}

pub fn add(answer: &mut Checked, text: impl Into<Sourced>) {
    let (text, offset) = (text.into(), answer.text.len());
    answer.blocks.extend(text.blocks().iter().map(|block| block.shifted(offset)));
    answer.text.push_str(&text);
}

/// Adds a page that was printed for a model, as a block of code.
pub fn page(answer: &mut Checked, page: &Page) {
    let (text, block) = (page.text().trimmed(), fenced("", page.text().trim()));
    let fence = from_no_file(block.lines().next().unwrap_or_default());
    paragraph(answer, sourced!("{}\n{}\n{}", &fence, text, &fence));
}

/// Adds a paragraph before all the others.
pub fn put_first(answer: &mut Checked, text: &str) {
    let paragraph = format!("{text}\n\n");
    answer.text.insert_str(0, &paragraph);

    let mentions = answer.citations.iter_mut().flat_map(|citation| &mut citation.mentions);
    let blocks = answer.code_blocks.iter_mut().flat_map(CodeBlock::ranges_mut);
    let sources = answer.blocks.iter_mut().map(|block| &mut block.bytes);
    for range in mentions.chain(blocks).chain(sources) {
        *range = range.start + paragraph.len()..range.end + paragraph.len();
    }
}

/// Returns what it has added.
pub fn reason_for_stopping(answer: &mut Checked, why: &str, is_partial: bool) -> String {
    let partial = if is_partial { "\n\nThe text above is partial." } else { "" };
    let reason = format!("{}{partial}", why.trim_end());
    paragraph(answer, from_no_file(&reason));
    reason
}

pub fn put_into(answer: &mut Answer, checked: Checked) {
    (answer.text, answer.citations) = (checked.text, checked.citations);
    (answer.commits, answer.code_blocks) = (checked.commits, checked.code_blocks);
    answer.blocks = checked.blocks;
}

/// Adds a citation with its lines below it.
pub fn passage(answer: &mut Checked, document: &Document, first: u32, last: u32, title: &str) {
    paragraph(answer, "");
    place(answer, document, (first, last), "", title);
    answer.text += &format!("{}\n", Page::remarks(document));

    let lines = document.lines(first, last).map(|line| clip(line, MAX_LINE_BYTES).to_string());
    let code = lines.collect::<Vec<_>>().join("\n");
    let block = CodeBlock::append(&mut answer.text, &Span::new(&document.path, first, last), &code);
    answer.blocks.push(Block::new(
        block.code.clone(),
        &document.path,
        document.revision.as_deref(),
    ));
    answer.code_blocks.push(CodeBlock { citation: Some(answer.citations.len() - 1), ..block });
}

/// Adds a citation as a paragraph of its own. One line is quoted.
pub fn heading(answer: &mut Checked, Piece { document, first, last, title }: &Piece) {
    let line = if first == last { document.line(*first).trim() } else { "" };
    paragraph(answer, "");
    place(answer, document, (*first, *last), &clip(line, MAX_LINE_BYTES).to_string(), title);
}

/// Adds a list item: a citation, and the first of its lines that says anything.
pub fn item(answer: &mut Checked, document: &Document, first: u32, last: u32, title: &str) {
    let line = document.lines(first, last).find(|line| line.contains(char::is_alphanumeric));
    let line = clip(line.unwrap_or_default().trim(), MAX_LINE_BYTES).to_string();
    answer.text.push_str("\n- ");
    place(answer, document, (first, last), &line, title);
}

/// Adds a list item that names a place without its code.
pub fn lead(answer: &mut Checked, document: &Document, first: u32, last: u32, title: &str) {
    answer.text.push_str("\n- ");
    place(answer, document, (first, last), "", title);
}

/// Lists places that a run had seen when it stopped short, preferring ranges to single lines.
pub fn found_so_far(answer: &mut Checked, found: &[(Span, Option<String>)], view: &View) {
    let is_in_view = |(span, revision): &&(Span, Option<String>)| {
        view.read_unstaged(&span.path).is_ok_and(|document| document.revision == *revision)
    };
    let found: Vec<_> = found.iter().filter(is_in_view).map(|(span, _)| span).collect();

    let mut spans: Vec<&Span> = Vec::new();
    // The briefing's best passages come first, and the agent's own last reads at the end.
    let (start, end) = found.split_at(found.len().min(MAX_FOUND / 2));
    let mut later: Vec<_> = end.iter().rev().take(MAX_FOUND * 2).collect();
    later.sort_by_key(|span| Reverse(span.end_line > span.start_line));
    for &span in start.iter().chain(later) {
        if spans.len() < MAX_FOUND && !spans.contains(&span) {
            spans.push(span);
        }
    }

    if !spans.is_empty() {
        paragraph(answer, "Found so far, which may or may not be the answer:");
    }
    for span in spans {
        let Ok(document) = view.read_unstaged(&span.path) else { continue };
        if span.end_line <= document.line_count() {
            item(answer, &document, span.start_line, span.end_line, "");
        }
    }
}

/// Writes a citation, and then any quote and title: ``a.py:3 (`quote`) in `title` ``.
fn place(
    answer: &mut Checked,
    document: &Document,
    (first, last): (u32, u32),
    quote: &str,
    title: &str,
) {
    let mut citation = cite(document, first, last);
    let start = answer.text.len();
    answer.text.push_str(&citation.label());
    citation.mentions.push(start..answer.text.len());
    citation.claim = if title.is_empty() { quote } else { title }.to_owned();
    answer.citations.push(citation);

    if !quote.is_empty() {
        add(answer, sourced!(" ({})", from_file(document, code_span(quote))));
    }
    if !title.is_empty() {
        add(answer, sourced!(" in {}", from_file(document, code_span(title))));
    }
}

/// Records, once, a commit that was read from git.
pub fn name_commit(answer: &mut Checked, id: &str) {
    if answer.commits.iter().all(|known| known.id != id) {
        answer.commits.push(CitedCommit { id: id.to_owned(), status: Status::Verified });
    }
}
