//! Where a symbol is used: from the file's own language server, or else by matching its name.

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::evidence::{Body, Evidence};
use super::excerpts::around;
use super::inquiry::Inquiry;
use super::words;
use crate::answer::{Intent, Span};
use crate::search::{
    DefinitionInFile, FileMatches, Index, Role, Search, Shortlist, declared_name, is_test_module,
    role,
};
use crate::sourced::{from_no_file, sourced};
use crate::text::{counted, pattern, word_starts};
use crate::tools::Context;
use crate::tools::pieces::Piece;
use crate::workspace::Document;

const MAX_USES: usize = 50;
const MAX_DEFINITIONS_SHOWN: usize = 2;
const MAX_DEFINITIONS_LISTED: usize = 25;
const MAX_DEFINITION_LINES: u32 = 40;
const COMMENT_OPENINGS: [&str; 4] = ["//", "/*", "* ", "# "];

/// The lines that hold a name.
#[derive(Default)]
struct Uses {
    /// The best files, each with its lines.
    files: Vec<(Arc<Document>, Vec<u32>)>,
    total: usize,
    in_source: usize,
    /// These are not among the others.
    in_comments: usize,
    /// A sentence on the files that were not searched, if any.
    caveat: Option<String>,
}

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
    let name = symbol.rsplit(['.', ':', '#']).next().unwrap_or(&symbol);
    let total = add_text_matches(&mut evidence, name, &defined, context)?;
    if defined.is_empty() {
        return Ok(evidence);
    }

    if total == 0 {
        evidence.gaps.push(sourced!(
            "Outside its definition and comments, no line holds {}.",
            from_no_file(name)
        ));
    }
    Ok(Evidence { headline: Some("the definition, and the lines that hold its name"), ..evidence })
}

fn add_references(evidence: &mut Evidence, references: &[Span], context: &Context) {
    let mut spans: Vec<_> = references.iter().collect();
    spans.sort_by_key(|span| (role(&span.path), &span.path, span.start_line));
    let mut files: Vec<_> = spans.chunk_by(|a, b| a.path == b.path).collect();
    files.retain(|file| context.view.locate(&file[0].path).is_ok());

    let total = files.iter().map(|file| file.len()).sum();
    let read = |file: &&[&Span]| {
        let document = context.view.read_unstaged(&file[0].path).ok()?;
        Some((document, file.iter().map(|span| span.start_line).collect()))
    };
    let files = files.iter().take(MAX_USES).filter_map(read).collect();
    let uses = Uses { files, total, in_source: total, ..Uses::default() };
    list(evidence, "References, from the file's language server", uses, &context.index);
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

/// Returns how many lines matched.
fn add_text_matches(
    evidence: &mut Evidence,
    name: &str,
    defined: &[DefinitionInFile],
    context: &Context,
) -> Result<usize> {
    let mut uses = text_matches(name, defined, |_| true, context)?;
    let (total, mut pattern) = (uses.total, name.to_owned());
    if uses.in_comments > 0 {
        let comments = counted(uses.in_comments, "comment line");
        evidence.gaps.push(sourced!("Left out: {} with that name.", from_no_file(comments)));
    }
    evidence.gaps.extend(uses.caveat.iter().map(from_no_file));

    // When not all of the source fits, a function's calls matter more than strings and namesakes.
    if uses.in_source > MAX_USES && defined.iter().any(|(_, it)| it.is_function()) {
        let calls = text_matches(name, defined, |line| may_call(line, name), context)?;
        if (1..total).contains(&calls.total) {
            let others = counted(total - calls.total, "line");
            evidence.gaps.push(sourced!(
                "Left out: {} with that name in a string, an import or a definition.",
                from_no_file(others)
            ));
            uses = calls;
            pattern.push('(');
        }
    }

    let title = format!("Text matches for {pattern}, which may include other things of that name");
    list(evidence, &title, uses, &context.index);
    Ok(total)
}

/// A call needs no brackets in Ruby or Elixir, so any use outside a string may be one.
fn may_call(line: &str, name: &str) -> bool {
    let is_call = |at: usize| {
        let is_in_string =
            ['"', '\''].iter().any(|&quote| line[..at].matches(quote).count() % 2 == 1);
        line[at + name.len()..].starts_with('(') || !is_in_string
    };
    let is_import = ["import ", "from ", "use "].iter().any(|start| line.starts_with(start));
    word_starts(line, name).any(is_call) && !is_import && declared_name(line) != Some(name)
}

/// The symbol whose uses a question asks for, and whether that can be no everyday word.
fn in_words(inquiry: &Inquiry) -> Option<(String, bool)> {
    pattern!(FORMS, {
        let name = r"(?:the )?`?\.?([A-Za-z_$][A-Za-z0-9_$]*(?:(?:\.|::|#)[A-Za-z0-9_$]+)*[!?]?)(?:\(\)?|/[0-9])?`?(?: [a-z]+)??";
        let before = r"(?:who|what|which [a-z]+) (?:still |else )?(?:calls?|uses?|depends? on)|(?:callers|uses|usages|call sites) of|(?:calls|references) to|(?:if|can|safe to) (?:i |we )?(?:safely )?(?:change|rename|remove|delete)d?(?: the [a-z]+ (?:[a-z]+ )?of)?";
        format!(
            r"(?i-u)\b(?:{before}) {name}\s*(?:[?,]|\.\s|\.?$|\b(?:and|in|from|with|on|at)\b)|\b(?:is|are) {name} (?:still |ever )?(?:used|called|referenced)\b"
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

/// The lines that hold a name, but for its definitions and comments. Source comes
/// first, and in it the files that also name the symbol's owner.
fn text_matches(
    name: &str,
    defined: &[DefinitionInFile],
    is_wanted: impl Fn(&str) -> bool + Sync,
    context: &Context,
) -> Result<Uses> {
    let search = Search::for_name(name)?;
    let owner = defined.first().filter(|_| defined.len() <= MAX_DEFINITIONS_SHOWN);
    let owner = owner.and_then(|(_, it)| it.owner());

    let (mut best, mut uses) = (Shortlist::new(MAX_USES), Uses::default());
    let coverage = context.index.search(&context.view, &search, &context.cancel, |mut found| {
        let FileMatches { document, lines } = &mut found;
        let role = role(&document.path);
        let defines = |number| {
            defined.iter().any(|(other, it)| it.name_line == number && other.path == document.path)
        };
        lines.retain(|line| is_wanted(line.text(document)) && !defines(line.number));

        // In a document the same signs start headings and list items.
        let is_comment = |text: &str| {
            role <= Role::Test
                && COMMENT_OPENINGS.iter().any(|it| text.trim_start().starts_with(it))
        };
        uses.in_comments += lines.extract_if(.., |line| is_comment(line.text(document))).count();
        uses.total += lines.len();
        uses.in_source += if role == Role::Source { lines.len() } else { 0 };

        if !lines.is_empty() {
            let is_stranger =
                owner.is_some_and(|it| word_starts(document.text(), it).next().is_none());
            best.offer((role, is_stranger), found);
        }
        ControlFlow::Continue(())
    })?;

    let numbered = |(_, found): (_, FileMatches)| {
        (found.document, found.lines.iter().map(|line| line.number).collect())
    };
    let files = best.into_files().into_iter().map(numbered).collect();
    Ok(Uses { files, caveat: coverage.skipped.caveat(), ..uses })
}

/// If not all of the source fits, each definition gets one line, so that none can fill the list.
fn list(evidence: &mut Evidence, title: &str, uses: Uses, index: &Index) {
    let Uses { files, total, in_source, caveat, .. } = uses;
    let in_file = |(document, lines): (Arc<Document>, Vec<u32>)| {
        let outline = index.outline(&document);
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
        if in_source > MAX_USES {
            pieces.dedup_by(|later, first| later.title == first.title);
        }
        pieces
    };

    let mut pieces: Vec<_> = files.into_par_iter().flat_map_iter(in_file).collect();
    pieces.sort_by_cached_key(|it| match it.title.split_once('.') {
        Some((outermost, _)) if is_test_module(outermost) => {
            role(&it.document.path).max(Role::Test)
        }
        _ => role(&it.document.path),
    });
    pieces.truncate(MAX_USES);

    let count = match pieces.len() < total {
        true => format!("{} of {total} lines, source first", pieces.len()),
        false if caveat.is_some() => format!("{total} in the files that were searched"),
        false => format!("all {total}"),
    };
    evidence.add(from_no_file(format!("{title} ({count})")), Body::Lines(pieces));
}
