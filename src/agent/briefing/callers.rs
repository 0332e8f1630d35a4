//! Where a symbol is used: from the file's own language server, or else by matching its name.

use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use regex::Regex;

use super::selection::around;
use super::{Evidence, Piece};
use crate::answer::{Intent, Question};
use crate::search::outline::outline;
use crate::search::{Query, Search, role};
use crate::tools::Context;
use crate::workspace::Document;

const MAX_USES: usize = 50;
const MAX_DEFINITIONS_SHOWN: usize = 2;
const MAX_DEFINITION_LINES: u32 = 40;

type Uses = Vec<(Arc<Document>, Vec<u32>)>;

pub fn add(evidence: &mut Evidence, question: &Question, context: &Context) -> Result<()> {
    if !question.references.is_empty() {
        let mut spans: Vec<_> = question.references.iter().collect();
        spans.sort_by_key(|span| (role(&span.path), &span.path, span.start_line));
        let files = spans
            .chunk_by(|a, b| a.path == b.path)
            .filter(|file| context.view.locate(&file[0].path).is_ok());
        let files: Vec<_> = files.collect();
        let total = files.iter().map(|file| file.len()).sum();
        let read = |file: &&[&crate::answer::Span]| {
            Some((
                context.view.read_unstaged(&file[0].path).ok()?,
                file.iter().map(|span| span.start_line).collect(),
            ))
        };
        let uses = files.iter().take(MAX_USES).filter_map(read).collect();
        list(evidence, "References, from the file's language server", uses, total);
    } else if let Some(symbol) = symbol(question, context) {
        let defined = context.index.definitions(&context.view, &symbol)?;
        if defined.len() <= MAX_DEFINITIONS_SHOWN {
            let pieces = defined.iter().flat_map(|(document, it)| {
                around(document, it.name_line, it.name_line, MAX_DEFINITION_LINES)
            });
            evidence.add_passages(&format!("Definition of {symbol}"), pieces.collect());
        }
        let name = symbol.rsplit(['.', ':', '#']).next().unwrap_or(&symbol);
        let (uses, total) = text_matches(name, context)?;
        list(
            evidence,
            &format!("Text matches for {name}, which may include other things of that name"),
            uses,
            total,
        );
    }
    Ok(())
}

/// The symbol whose uses a question asks for.
fn symbol(question: &Question, context: &Context) -> Option<String> {
    static FORMS: LazyLock<Regex> = LazyLock::new(|| {
        let name =
            r"(?:the )?`?\.?([A-Za-z_$][A-Za-z0-9_$]*(?:(?:\.|::|#)[A-Za-z0-9_$]+)*)(?:\(\)?)?`?";
        let forms = format!(
            r"(?i-u)(?:(?:who|what|which [a-z]+) (?:calls?|uses?)|(?:callers|uses|usages|call sites) of|references to) {name}(?: [a-z]+)?\s*(?:[?.,]|and|$)|where (?:is|are) {name}(?: [a-z]+)? (?:used|called|referenced)"
        );
        Regex::new(&forms).expect("the forms are valid")
    });
    let asked = FORMS.captures(&question.text).and_then(|found| found.get(1).or(found.get(2)));
    let asked = asked
        .map(|name| name.as_str().to_owned())
        .filter(|name| !["this", "it", "that"].contains(&name.as_str()));
    asked.or_else(|| {
        let span = question.selection.as_ref().filter(|_| question.intent == Intent::Usage)?;
        let outline = outline(&*context.view.read_unstaged(&span.path).ok()?);
        let selected = outline
            .definitions
            .iter()
            .find(|it| (span.start_line..=span.end_line).contains(&it.name_line));
        Some(selected.or_else(|| outline.enclosing(span.start_line))?.qualified.clone())
    })
}

/// The files that hold a word, source first, and the number of such lines.
fn text_matches(name: &str, context: &Context) -> Result<(Uses, usize)> {
    let search = Search::new(&Query {
        pattern: name.into(),
        literal: true,
        word: true,
        ..Query::default()
    })?;
    let (mut uses, mut total) = (Uses::new(), 0);
    context.index.search(&context.view, &search, &context.cancel, |found| {
        total += found.lines.len();
        let at = uses.partition_point(|(other, _)| role(&other.path) <= role(&found.document.path));
        uses.insert(at, (found.document, found.lines.iter().map(|line| line.number).collect()));
        uses.truncate(MAX_USES);
        ControlFlow::Continue(())
    })?;
    Ok((uses, total))
}

/// One line for each definition that holds a use, so that one busy function cannot fill the list.
fn list(evidence: &mut Evidence, title: &str, uses: Uses, total: usize) {
    let in_file = |(document, lines): (Arc<Document>, Vec<u32>)| {
        let outline = outline(&document);
        let piece = |line| {
            Piece::new(
                &document,
                line,
                line,
                outline.enclosing(line).map_or("", |it| &it.qualified),
            )
        };
        let mut pieces: Vec<_> = lines
            .into_iter()
            .filter(|&line| line <= document.line_count())
            .take(MAX_USES * 4)
            .map(piece)
            .collect();
        if total > MAX_USES {
            pieces.dedup_by(|later, first| later.title == first.title);
        }
        pieces
    };
    let pieces: Vec<_> = uses.into_iter().flat_map(in_file).take(MAX_USES).collect();
    let count = match pieces.len() < total {
        true => format!("{} of {total} lines, source first", pieces.len()),
        false => format!("all {total}"),
    };
    evidence.add_lines(format!("{title} ({count})"), pieces);
}
