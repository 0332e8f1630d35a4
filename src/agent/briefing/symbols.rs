//! The definitions of the names that a question spells as code.

use std::sync::Arc;

use anyhow::Result;

use super::evidence::{Evidence, Reader};
use super::inquiry::Inquiry;
use super::words::names;
use crate::search::outline::{Definition, Kind};
use crate::search::{Ranking, Role, role_of_document};
use crate::tools::pieces::{self, Piece};
use crate::tools::{Context, find_code, related};
use crate::workspace::Document;

/// A name with more definitions is left to the leads.
const MAX_DEFINITIONS: usize = 3;
const MAX_BYTES: usize = 11_000;
/// A longer class is shown as its start and the members that match the question.
const MAX_CLASS_LINES: u32 = 120;
const CLASS_START_LINES: u32 = 15;
const MAX_MEMBERS: usize = 4;
const MAX_SHORT_LINES: u32 = 15;

/// The ranking already puts these first for a user.
pub fn offer(inquiry: &Inquiry) -> Result<Evidence> {
    let (mut evidence, context) = (Evidence::default(), &inquiry.context);
    if inquiry.reader == Reader::User {
        return Ok(evidence);
    }

    let (mut code, mut related) = (Vec::new(), Vec::new());
    for (document, definition) in definitions(&inquiry.prose, context)? {
        let pieces = lines_of(&document, &definition, inquiry.ranking()?, context);
        related.extend(pieces.iter().flat_map(|it| related::constants(it, &context.index)));
        related.extend(related::called(&pieces[0], context).helpers);
        code.extend(pieces);
    }

    let wanted = code.into_iter().chain(related);
    let code = pieces::fitting(wanted, MAX_BYTES.min(context.max_bytes * 2 / 3));
    evidence.add_passages("Definitions that the question names", code);

    let definitions = definitions(inquiry.selected(), context)?;
    let pieces = definitions.iter().map(|(document, it)| Piece::of(document, it));
    let short = pieces.filter(|piece| piece.line_count() <= MAX_SHORT_LINES);
    evidence.add_passages("Definitions that the selection uses (matched by name)", short.collect());
    Ok(evidence)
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
