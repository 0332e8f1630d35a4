//! Where a symbol is used or tested: from the file's own language server, or else by its name.

use anyhow::Result;

use super::evidence::{Body, Evidence};
use super::excerpts::around;
use super::inquiry::Inquiry;
use super::words;
use crate::answer::{Intent, Span};
use crate::search::{DefinitionInFile, Index, role};
use crate::sourced::{from_no_file, sourced};
use crate::text::pattern;
use crate::tools::Context;
use crate::tools::pieces::Piece;
use crate::tools::uses::UsesOfSymbol;

const MAX_REFERENCES: usize = 50;
const MAX_DEFINITIONS_SHOWN: usize = 2;
const MAX_DEFINITIONS_LISTED: usize = 25;
const MAX_DEFINITION_LINES: u32 = 40;

pub fn offer(inquiry: &Inquiry) -> Result<Evidence> {
    let Inquiry { question, context, .. } = inquiry;
    let mut evidence = Evidence::default();
    if !question.references.is_empty() && context.view.revision().is_none() {
        add_references(&mut evidence, &question.references, context);
        return Ok(evidence);
    }
    let selected = inquiry.pointed.as_ref().filter(|_| question.intent == Intent::Usage);
    let selected = selected.map(|it| (it.code.title.clone(), true)).filter(|it| !it.0.is_empty());
    let Some((symbol, is_surely_name)) = in_words(inquiry).or(selected) else {
        return Ok(evidence);
    };

    let (symbol, defined) = definitions(symbol, context)?;
    if defined.is_empty() && !is_surely_name {
        return Ok(evidence);
    }
    add_definitions(&mut evidence, &symbol, &defined, &context.index);
    let found = UsesOfSymbol::find(&symbol, &defined, context)?;
    let name = from_no_file(&found.name);

    pattern!(TESTS, r"(?i-u)\btest(?:s|ed)\b");
    let mut groups = inquiry.cue(&TESTS).map(|_| found.tests());
    if groups.take_if(|groups| groups.is_empty()).is_some() {
        evidence.gaps.push(sourced!("No test names {}. One may reach it through its uses.", &name));
    }
    let (groups, left_out) = groups.map_or_else(|| found.groups(), |groups| (groups, None));

    if groups.is_empty() && !defined.is_empty() {
        evidence
            .gaps
            .push(sourced!("Outside its definition, no code that was read holds {}.", name));
    }
    let remarks =
        left_out.map(|it| format!("Left out: {it}.")).into_iter().chain(found.skipped.caveat());
    evidence.gaps.extend(remarks.map(from_no_file));
    for (title, lines) in groups {
        evidence.add(from_no_file(title), Body::Lines(lines));
    }
    let headline = "the definition, and the lines that hold its name";
    Ok(Evidence { headline: Some(headline).filter(|_| !defined.is_empty()), ..evidence })
}

fn add_references(evidence: &mut Evidence, references: &[Span], context: &Context) {
    let mut spans: Vec<_> =
        references.iter().filter(|it| context.view.locate(&it.path).is_ok()).collect();
    spans.sort_by_key(|span| (role(&span.path), &span.path, span.start_line));

    let line = |Span { path, start_line, .. }: &Span| {
        let document =
            context.view.read_unstaged(path).ok().filter(|it| *start_line <= it.line_count())?;
        let outline = context.index.outline(&document);
        let title = outline.enclosing(*start_line).map_or("", |it| &it.qualified);
        Some(Piece::new(&document, *start_line, *start_line, title))
    };
    let mut lines: Vec<_> =
        spans.iter().filter_map(|it| line(it)).take(MAX_REFERENCES * 4).collect();
    // If not all fit, each definition gets one line, so that none can fill the list.
    if spans.len() > MAX_REFERENCES {
        lines.dedup_by_key(|it| (it.document.path.clone(), it.title.clone()));
        lines.truncate(MAX_REFERENCES);
    }

    let count = match lines.len() < spans.len() {
        true => sourced!("{} of {} lines, source first", lines.len(), spans.len()),
        false => sourced!("all {}", lines.len()),
    };
    evidence.add(
        sourced!("References, from the file's language server ({})", count),
        Body::Lines(lines),
    );
}

/// A last `?` or `!` is part of a name in Ruby and Elixir, and otherwise ends the sentence.
fn definitions(mut symbol: String, context: &Context) -> Result<(String, Vec<DefinitionInFile>)> {
    loop {
        let defined = context.index.definitions(&context.view, &symbol, &context.cancel)?;
        if !defined.is_empty() || !symbol.ends_with(['?', '!']) {
            return Ok((symbol, defined));
        }
        symbol.pop();
    }
}

fn add_definitions(
    evidence: &mut Evidence,
    symbol: &str,
    defined: &[DefinitionInFile],
    index: &Index,
) {
    if defined.len() <= MAX_DEFINITIONS_SHOWN {
        let pieces = defined.iter().flat_map(|(document, it)| {
            around(document, it.name_line, it.name_line, MAX_DEFINITION_LINES, index)
        });
        return evidence
            .add_passages(sourced!("Definition of {}", from_no_file(symbol)), pieces.collect());
    }

    let listed = defined.iter().take(MAX_DEFINITIONS_LISTED);
    let lines = listed
        .map(|(document, it)| Piece::new(document, it.name_line, it.name_line, &it.qualified));
    evidence.add(
        sourced!("{} definitions of {}", defined.len(), from_no_file(symbol)),
        Body::Lines(lines.collect()),
    );
}

/// The symbol whose uses a question asks for, and whether that can be no everyday word.
fn in_words(inquiry: &Inquiry) -> Option<(String, bool)> {
    pattern!(FORMS, {
        let name = r"(?:the )?`?\.?([A-Za-z_$][A-Za-z0-9_$]*(?:(?:\.|::|#)[A-Za-z0-9_$]+)*[!?]?)(?:\(\)?|/[0-9])?`?(?: [a-z]+)??";
        let before = r"(?:who|what|which [a-z]+) (?:still |else )?(?:calls?|uses?|reads?|depends? on|covers?|tests?|exercises?)|(?:callers|uses|usages|call sites|tests) (?:of|for)|(?:calls|references) to|(?:if|can|safe to) (?:i |we )?(?:safely )?(?:change|rename|remove|delete)d?(?: the [a-z]+ (?:[a-z]+ )?of)?";
        format!(
            r"(?i-u)\b(?:{before}) {name}\s*(?:[?,]|\.\s|\.?$|\b(?:and|in|from|with|on|at)\b)|\b(?:is|are) {name} (?:still |ever )?(?:used|called|referenced|tested)\b"
        )
    });

    let found = FORMS.captures(&inquiry.typed)?;
    let name = found.get(1).or(found.get(2))?.as_str();
    let is_pronoun = ["this", "it", "that", "these", "they", "them"]
        .contains(&name.trim_end_matches(['?', '!']));
    let is_all = inquiry.asks_only(&[&found[0], "break breaks list"]);

    // As in "what is the file called?" and "how a session is created and used".
    let is_code = words::names(&inquiry.typed).iter().any(|&(it, _)| name.starts_with(it));
    let is_bare = is_all && found[0].split(' ').count() <= 4;
    let is_everyday = found.get(2).is_some() && !is_code && !is_bare;
    (!is_pronoun && !is_everyday).then(|| (name.to_owned(), is_code || is_all))
}
