//! The definitions of the names that a question spells as code.

use std::sync::Arc;

use anyhow::Result;

use super::evidence::Evidence;
use crate::search::outline::{Definition, Kind};
use crate::search::{Ranking, Role, role_of_document};
use crate::text::pattern;
use crate::tools::pieces::{self, Piece};
use crate::tools::{Context, find_code, related};
use crate::workspace::Document;

const MAX_NAMES: usize = 6;
/// A name with more definitions is left to the leads.
const MAX_DEFINITIONS: usize = 3;
const MAX_BYTES: usize = 11_000;
/// A longer class is shown as its start and the members that match the question.
const MAX_CLASS_LINES: u32 = 120;
const CLASS_START_LINES: u32 = 15;
const MAX_MEMBERS: usize = 4;
const MAX_SHORT_LINES: u32 = 15;

pub fn add(
    evidence: &mut Evidence,
    question: &str,
    ranking: &Ranking,
    context: &Context,
) -> Result<()> {
    let (mut code, mut related) = (Vec::new(), Vec::new());
    for (document, definition) in definitions(question, context)? {
        let pieces = lines_of(&document, &definition, ranking, context);
        related.extend(pieces.iter().flat_map(|it| related::constants(it, &context.index)));
        related.extend(related::called(&pieces[0], context).helpers);
        code.extend(pieces);
    }

    let wanted = code.into_iter().chain(related).filter(|piece| !evidence.holds(piece));
    let code = pieces::fitting(wanted, MAX_BYTES.min(context.max_bytes * 2 / 3));
    evidence.add_passages("Definitions that the question names", code);
    Ok(())
}

/// Adds the short definitions that some selected code uses.
pub fn add_short(evidence: &mut Evidence, selected: &str, context: &Context) -> Result<()> {
    let definitions = definitions(selected, context)?;
    let pieces = definitions.iter().map(|(document, it)| Piece::of(document, it));
    let short = pieces.filter(|piece| piece.line_count() <= MAX_SHORT_LINES);
    evidence.add_passages("Definitions that the selection uses (matched by name)", short.collect());
    Ok(())
}

fn definitions(text: &str, context: &Context) -> Result<Vec<(Arc<Document>, Definition)>> {
    let mut all = Vec::new();
    for (name, is_surely_code) in names(text) {
        let mut defined = context.index.definitions(&context.view, name, &context.cancel)?;
        defined.retain(|(document, it)| {
            // "Docker" or "Stripe" is seldom meant as the constant of that name.
            let is_type = matches!(it.kind, Kind::Class | Kind::Struct | Kind::Interface);
            (is_surely_code || is_type) && role_of_document(document) == Role::Source
        });
        if defined.len() <= MAX_DEFINITIONS {
            all.extend(defined);
        }
    }
    Ok(all)
}

/// The words that may be names, each with whether its spelling leaves no doubt.
pub fn names(question: &str) -> Vec<(&str, bool)> {
    pattern!(WORD, r"(?-u)[A-Za-z_$][\w$]*(?:(?:\.|::|#)[A-Za-z_$][\w$]*)*");

    let mut names = Vec::new();
    for found in WORD.find_iter(question) {
        let (name, before, after) =
            (found.as_str(), &question[..found.start()], &question[found.end()..]);
        let has_hump = name[1..].contains(char::is_uppercase) && name.contains(char::is_lowercase);
        let is_surely_code = has_hump
            || name.contains(['_', '.', ':', '#'])
            || before.ends_with('`')
            || ["(", " function", " method"].iter().any(|sign| after.starts_with(sign));
        let previous = before.trim_end_matches([' ', '"', '(']).chars().next_back();
        let starts_sentence = previous.is_none_or(|it| ".?!:-*\n".contains(it));

        let is_name = is_surely_code || name.starts_with(char::is_uppercase) && !starts_sentence;
        if is_name && name.len() > 1 && names.iter().all(|&(other, _)| other != name) {
            names.push((name, is_surely_code));
        }
    }

    names.sort_by_key(|&(_, is_surely_code)| !is_surely_code);
    names.truncate(MAX_NAMES);
    names
}

fn lines_of(
    document: &Arc<Document>,
    definition: &Definition,
    ranking: &Ranking,
    context: &Context,
) -> Vec<Piece> {
    let whole = Piece::of(document, definition);
    let is_short = whole.line_count() <= MAX_CLASS_LINES;
    if is_short || definition.is_function() && whole.printed_bytes() <= MAX_BYTES {
        return vec![whole];
    }

    let inside = ranking.hits.iter().filter(|hit| whole.holds(&hit.document.path, hit.start_line));
    let members = inside.take(MAX_MEMBERS).map(|hit| find_code::passage(hit, context));
    let title = format!("{} ({}-{})", whole.title, whole.first, whole.last);
    let start =
        Piece::new(document, definition.name_line, definition.name_line + CLASS_START_LINES, title);
    [start].into_iter().chain(members).collect()
}
