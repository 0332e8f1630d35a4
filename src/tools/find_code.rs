mod pieces;
mod widen;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

pub use pieces::{Piece, print};
pub use widen::widen;

use super::{Context, Outcome, Page, Tool};
use crate::notes;
use crate::search::{Budget, Found, Hit};
use crate::workspace::View;

/// Half a briefing: the model has one already, and can ask again.
const MAX_LINES: usize = 200;
const MAX_TERMS_NAMED: usize = 20;
/// A word in so few files is named with their number, which shows whether the passages cover it.
const RARE_FILES: usize = 9;

#[derive(Deserialize, JsonSchema)]
pub struct FindCode {
    /// Words that the code would use
    query: String,
}

impl Tool for FindCode {
    const NAME: &str = "find_code";
    const DESCRIPTION: &str =
        "The passages that best match some words, ranked. For when you do not know the name.";

    fn run(self, context: &Context) -> Result<Outcome> {
        ensure!(!self.query.trim().is_empty(), "The query is empty.");
        let mut page = Page::new(context.max_bytes);
        let budget = Budget { limit: None, lines: Some(MAX_LINES.min(page.room_in_lines())) };
        let found = context.index.find(&context.view, &self.query, budget, &context.cancel)?;
        if found.hits.is_empty() {
            page.line("No passage matches.");
        }
        page.line(searched(&found, &context.view)?);
        print(&mut page, &widen(pieces(&found, context), &context.index));
        Ok(page.into())
    }
}

/// What a ranked search looked for and where, in one line.
pub fn searched(found: &Found, view: &View) -> Result<String> {
    let listing = view.listing()?;
    let named = |(term, &holders): (&String, &usize)| match holders {
        1..=RARE_FILES => format!("{term} (in {holders})"),
        _ => term.clone(),
    };
    let terms = found.terms.iter().zip(&found.holders).take(MAX_TERMS_NAMED).map(named);
    let terms = terms.collect::<Vec<_>>().join(", ");
    let mut line = format!("Searched {} files for: {terms}.", listing.files.len());
    line.extend(absent(found).map(|absent| format!(" {absent}")));
    if found.weak {
        line += &format!(" Skipped: {}.", listing.skipped);
    }
    Ok(line)
}

pub fn absent(found: &Found) -> Option<String> {
    let named = &found.absent_terms[..found.absent_terms.len().min(MAX_TERMS_NAMED)];
    (!named.is_empty()).then(|| format!("No file holds: {}.", named.join(", ")))
}

/// The hits, best first.
pub fn pieces(found: &Found, context: &Context) -> Vec<Piece> {
    let piece = |it: &Hit| Piece::new(&it.document, it.start_line, it.end_line, title(it, context));
    found.hits.iter().map(piece).collect()
}

/// The definition that a hit is in, and a warning if it is in a stale note.
fn title(hit: &Hit, context: &Context) -> String {
    let is_note = notes::Folder::new(context.view.roots(), &context.settings.notes_dir)
        .holds(&hit.document.path);
    let stale = is_note
        .then(|| notes::staleness(&context.view, &hit.document))
        .flatten()
        .map(|stale| format!("[{stale}]"));
    hit.name.iter().chain(&stale).cloned().collect::<Vec<_>>().join(" ")
}
