//! The key, variable or flag that sets a value which the shown code reads: `IDLE_TIMEOUT` or
//! `idle-timeout` for its `idleTimeout`.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use anyhow::Result;

use crate::search::{
    FileMatches, Query, Ranking, Role, Search, Shortlist, in_any_style, role, words,
};
use crate::text::word_starts;
use crate::tools::pieces::Piece;
use crate::tools::{Context, Page};
use crate::workspace::Document;

/// Names are taken from this many of the best passages.
const MAX_PASSAGES: usize = 4;
const MAX_NAMES: usize = 2;
const MAX_FILES_A_NAME: usize = 3;
/// A name in more files than this is a thing that the code passes around, and no setting.
const MAX_HOLDERS: usize = 12;

pub fn print(page: &mut Page, code: &[Piece], ranking: &Ranking, context: &Context) -> Result<()> {
    for (name, holder, pattern) in setting_names(code, ranking) {
        let mut rows = Page::new(page.room());
        for (_, FileMatches { document, lines }) in respelled(name, pattern, context)? {
            if !page.lines_shown(&document).contains(&lines[0].number) {
                rows.brief(&document, lines[0].number, &format!("{}:", document.label()));
            }
        }

        if !rows.text().is_empty() {
            page.about(holder, format!("{name}, as spelled elsewhere:"));
            page.append(rows);
        }
    }
    Ok(())
}

/// The names in the code that are made of the queries' words and are never called, each with its
/// file and a regex for its other spellings.
fn setting_names<'a>(code: &'a [Piece], ranking: &Ranking) -> Vec<(&'a str, &'a Document, String)> {
    let mut names: Vec<(&str, &Document, String)> = Vec::new();
    for piece in code.iter().take(MAX_PASSAGES) {
        let text = piece.text();
        for name in words(text) {
            let Some(pattern) = in_any_style(name) else { continue };
            let is_called =
                word_starts(text, name).any(|at| text[at + name.len()..].starts_with('('));
            let is_type = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
            let is_known = names.iter().any(|(.., other)| other.eq_ignore_ascii_case(&pattern));
            if !is_called && !is_type && !is_known && ranking.query.words_in(name) > 1 {
                names.push((name, &piece.document, pattern));
            }
        }
    }

    names.sort_by_cached_key(|(name, ..)| Reverse(ranking.query.cover_of(name).to_bits()));
    names.truncate(MAX_NAMES);
    names
}

/// The settings files that hold a name, then the source files that spell it another way.
fn respelled(name: &str, pattern: String, context: &Context) -> Result<Vec<(bool, FileMatches)>> {
    let search = Search::new(&Query { pattern, ignore_case: true, ..Query::default() })?;
    if !context.index.is_quick(&context.view, &search)? {
        return Ok(Vec::new());
    }

    let (mut best, mut holders) = (Shortlist::new(MAX_FILES_A_NAME), 0);
    context.index.search(&context.view, &search, &context.cancel, |mut found| {
        let role = role(&found.document.path);
        holders += usize::from(role <= Role::Config);

        let FileMatches { document, lines } = &mut found;
        lines.retain(|line| {
            role == Role::Config || is_respelled(name, line.text(document), &search)
        });
        if role <= Role::Config && !lines.is_empty() {
            best.offer(role != Role::Config, found);
        }
        if holders > MAX_HOLDERS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;

    Ok(if holders > MAX_HOLDERS { Vec::new() } else { best.into_files() })
}

/// Whether the spelling in a line differs from `name` in more than its first letter.
fn is_respelled(name: &str, line: &str, search: &Search) -> bool {
    search.pattern.find(line).is_some_and(|found| line[found].get(1..) != name.get(1..))
}
