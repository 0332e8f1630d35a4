use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Outcome, Page, Tool};
use crate::notes;
use crate::search::{Budget, Found, Hit};
use crate::workspace::View;

/// Half a briefing: the model has one already, and can ask again.
const MAX_LINES: usize = 200;
const MAX_TERMS_NAMED: usize = 20;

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
        let mut page = Page::new(context.max_chars);
        let budget = Budget { limit: None, lines: Some(MAX_LINES.min(page.room_in_lines())) };
        let found = context.index.find(&context.view, &self.query, budget, &context.cancel)?;
        if found.hits.is_empty() {
            page.line("No passage matches.");
        }
        page.line(searched(&found, &context.view)?);
        for hit in &found.hits {
            if page.passage(&hit.document, hit.start_line, hit.end_line, &title(hit, context))
                < hit.end_line
            {
                page.line("[The rest did not fit.]");
                break;
            }
        }
        Ok(page.into())
    }
}

/// What a ranked search looked for and where, in one line.
pub fn searched(found: &Found, view: &View) -> Result<String> {
    let listing = view.listing()?;
    let list = |terms: &[String]| terms[..terms.len().min(MAX_TERMS_NAMED)].join(", ");
    let mut line = format!("Searched {} files for: {}.", listing.files.len(), list(&found.terms));
    if !found.absent_terms.is_empty() {
        line += &format!(" No file holds: {}.", list(&found.absent_terms));
    }
    if found.weak {
        line += &format!(" Skipped: {}.", listing.skipped);
    }
    Ok(line)
}

/// The definition that a hit is in, and a warning if it is in a stale note.
pub fn title(hit: &Hit, context: &Context) -> String {
    let is_note = notes::Folder::new(context.view.roots(), &context.settings.notes_dir)
        .holds(&hit.document.path);
    let stale = is_note
        .then(|| notes::staleness(&context.view, &hit.document))
        .flatten()
        .map(|stale| format!("[{stale}]"));
    hit.name.iter().chain(&stale).cloned().collect::<Vec<_>>().join(" ")
}
