//! Finds the code whose history a question asks for.

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::Result;

use crate::agent::briefing::inquiry::Inquiry;
use crate::agent::briefing::places;
use crate::agent::briefing::words::{self, HISTORY_WORDS};
use crate::git::{Extent, Topic};
use crate::search::outline::Kind;
use crate::search::{DefinitionInFile, Query, Role, Search, role_of_document};
use crate::text::pattern;
use crate::tools::Context;
use crate::workspace::Document;

/// The lines, or else the definitions, the lines with a quoted text, the files or the selection.
/// Also whether their history is surely what is wanted.
pub fn of(inquiry: &Inquiry, is_chosen: bool, is_asked_first: bool) -> Result<(Vec<Topic>, bool)> {
    let Inquiry { question, context, frames, .. } = inquiry;
    let selected = inquiry.pointed.iter().filter(|_| question.selection.is_some());
    let selected = selected.map(|it| lines(it.code.document.clone(), it.code.first, it.code.last));
    if is_chosen {
        return Ok((selected.collect(), true));
    }

    let mut found = Vec::new();
    for frame in frames {
        let document = places::file(frame, &context.view)?.ok();
        let document = document.filter(|it| (1..=it.line_count()).contains(&frame.first));
        found.extend(document.map(|it| lines(it, frame.first, frame.last)));
    }
    if !frames.is_empty() {
        return Ok((found, is_asked_first || inquiry.asks_only(&[HISTORY_WORDS])));
    }

    let files = places::named_files(&inquiry.prose, &context.view)?;
    let is_file = |word: &str| {
        files.iter().any(|it| word.contains(it.path.rsplit('/').next().unwrap_or_default()))
    };
    let (paths, prose): (Vec<_>, Vec<_>) = inquiry.prose.split(' ').partition(|word| is_file(word));
    let prose = prose.join(" ");

    let text = quoted_text(&prose);
    let mut names: Vec<_> =
        words::names(&prose).into_iter().filter(|it| it.1).map(|it| it.0).collect();
    let is_guessed = names.is_empty() && question.selection.is_none() && text.is_none();
    if is_guessed {
        names = match words::own(&prose, &[HISTORY_WORDS])[..] {
            [only] => vec![only],
            _ => words::names(&prose).into_iter().map(|it| it.0).collect(),
        };
    }
    for name in &names {
        let mut defined = definitions(name, &prose, context)?;
        defined.retain(|(it, _)| files.is_empty() || files.iter().any(|file| file.path == it.path));
        found.extend(principal(defined));
    }
    let is_exact = !is_guessed || found.is_empty();
    let is_sure = is_exact && is_asked_first
        || inquiry.asks_only(&[&[HISTORY_WORDS][..], &names, &paths].concat());

    if let Some(text) = text.filter(|_| found.is_empty()) {
        found = lines_holding(text, context)?;
    }
    if found.is_empty() {
        found.extend(files.into_iter().map(|document| Topic { document, extent: Extent::File }));
    }
    Ok((if found.is_empty() { selected.collect() } else { found }, is_sure))
}

fn lines(document: Arc<Document>, first: u32, last: u32) -> Topic {
    let extent = Extent::Lines(first..last.min(document.line_count()) + 1);
    Topic { document, extent }
}

/// A command-line option, or text in quotes.
fn quoted_text(prose: &str) -> Option<&str> {
    pattern!(TEXT, r#"(?:^| )(--[a-z][a-z0-9-]+)|`([^`]+)`|"([^"]+)""#);
    Some(TEXT.captures(prose)?.iter().skip(1).flatten().next()?.as_str())
}

/// The lines of source that hold a text, if they are few. Those that have it as a string hide the rest.
fn lines_holding(text: &str, context: &Context) -> Result<Vec<Topic>> {
    const MAX_LINES: usize = 8;

    let query = Query { pattern: text.into(), literal: true, ..Query::default() };
    let mut places = Vec::new();
    context.index.search(&context.view, &Search::new(&query)?, &context.cancel, |found| {
        if role_of_document(&found.document) == Role::Source {
            places.extend(found.lines.iter().map(|line| (found.document.clone(), line.number)));
        }
        ControlFlow::Continue(())
    })?;

    let is_string = |(document, line): &(Arc<Document>, u32)| {
        ['"', '\''].iter().any(|it| document.line(*line).contains(&format!("{it}{text}{it}")))
    };
    if places.iter().any(is_string) {
        places.retain(is_string);
    }
    if places.len() > MAX_LINES {
        places.clear();
    }
    places.sort_by(|a, b| (&a.0.path, a.1).cmp(&(&b.0.path, b.1)));
    Ok(places.into_iter().map(|(document, line)| lines(document, line, line)).collect())
}

/// A `?` or `!` after a name is part of it in Ruby and Elixir.
fn definitions(name: &str, question: &str, context: &Context) -> Result<Vec<DefinitionInFile>> {
    let mut spellings = ["", "?", "!"].map(|sign| format!("{name}{sign}"));
    let sentence = question.trim_end().strip_suffix('?').unwrap_or(question);
    spellings.sort_by_key(|it| (!sentence.contains(it), it == name));
    for name in &spellings {
        let defined = context.index.definitions(&context.view, name, &context.cancel)?;
        if !defined.is_empty() {
            return Ok(defined);
        }
    }
    Ok(Vec::new())
}

/// Source hides its namesakes in tests and documents, anything hides a field, and a body hides a
/// mere signature.
fn principal(mut defined: Vec<DefinitionInFile>) -> Vec<Topic> {
    let rank = |(document, it): &DefinitionInFile| {
        let end = document.line(it.end_line).trim_end();
        let is_signature = it.is_function()
            && (end.ends_with("...") || end.ends_with(';') && !end.ends_with("};"));
        (role_of_document(document), it.kind == Kind::Field, is_signature)
    };
    let best = defined.iter().map(rank).min();
    defined.retain(|it| Some(rank(it)) == best);

    let topic = |(document, it)| Topic { document, extent: Extent::Definition(it) };
    defined.into_iter().map(topic).collect()
}
