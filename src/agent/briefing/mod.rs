//! The first message of a question: the evidence that a local search can find, then the question.

mod callers;
mod changes;
mod evidence;
mod frames;
mod named;
mod overview;
mod selection;
mod wording;

use std::sync::Arc;

use anyhow::Result;

pub use evidence::{Body, Evidence, Section, Subject, refresh_index};

use crate::answer::{Events, Question};
use crate::citation::{Ledger, Shown};
use crate::search::Budget;
use crate::tools::find_code::{self, Piece};
use crate::tools::{Context, Page, tree};

const PASSAGE_LINES: usize = 400;
/// A follow-up leans on what the thread already holds.
const FOLLOW_UP_LINES: usize = 150;
const MAX_MAP_BYTES: usize = 1200;
const MAX_CHANGES_NAMED: usize = 30;

pub struct Opening {
    pub question: Question,
    pub max_bytes: usize,
    /// All that the thread has shown.
    pub ledger: Arc<Ledger>,
    /// What the model can still see, and need not be sent again.
    pub in_window: Arc<Ledger>,
    pub news: Vec<String>,
}

pub fn write(opening: Opening, context: &Context, events: &Events) -> Result<(String, Shown)> {
    let Opening { question, max_bytes, ledger, in_window, mut news } = opening;
    news.extend(changes_line(&ledger.changed_files(&context.view)));
    let mut page = Page::new(max_bytes);
    if context.settings.briefing {
        let is_follow_up = in_window.paths().next().is_some();
        let lines =
            if is_follow_up { FOLLOW_UP_LINES } else { PASSAGE_LINES }.min(page.room_in_lines());
        let budget = Budget { limit: None, lines: Some(lines) };
        let evidence = Evidence::gather(&question, budget, max_bytes * 3 / 4, context, events)?;
        if !is_follow_up && !evidence.has_map {
            let paths: Vec<_> =
                context.view.listing()?.files.iter().map(|file| file.path.as_str()).collect();
            page.line(format!(
                "# Workspace: {} files\n{}\n",
                paths.len(),
                tree(&paths, "", MAX_MAP_BYTES.min(max_bytes / 10))
            ));
        }
        for remark in evidence.searched.iter().chain(&evidence.gaps) {
            page.line(remark);
        }
        // Short follow-ups match nothing well, and are about what came before.
        let sections = if is_follow_up && evidence.is_guess { &[][..] } else { &evidence.sections };
        for (position, section) in sections.iter().enumerate() {
            let share =
                if position + 1 == sections.len() { page.room() } else { page.room() * 3 / 5 };
            page.append(print(section, share, &in_window));
        }
    }
    let (mut text, shown) = page.into_parts();
    if !news.is_empty() {
        text += &format!("\n# Since your last turn\n{}\n", news.join("\n"));
    }
    let about = question
        .selection
        .map(|span| format!(" (about the selection, {span})"))
        .unwrap_or_default();
    Ok((format!("{text}\n# Question{about}\n{}", question.text).trim_start().to_owned(), shown))
}

pub fn changes_line(paths: &[String]) -> Option<String> {
    let more = if paths.len() > MAX_CHANGES_NAMED { ", and more" } else { "" };
    let named = paths[..paths.len().min(MAX_CHANGES_NAMED)].join(", ");
    (!paths.is_empty()).then(|| format!("These files have changed since you read them, so read again before citing: {named}{more}."))
}

fn print(section: &Section, max_bytes: usize, in_window: &Ledger) -> Page {
    let mut page = Page::of(max_bytes, &format!("\n# {}", section.title));
    match &section.body {
        Body::Passages(pieces) => {
            let (above, new): (Vec<_>, Vec<_>) = pieces
                .iter()
                .cloned()
                .partition(|it| in_window.showed(&it.document, it.first, it.last));
            for Piece { document, first, last, .. } in above {
                page.line(format!("## {}:{first}-{last} is above, unchanged.", document.path));
            }
            find_code::print(&mut page, &new);
        }
        Body::Lines(pieces) => {
            for file in pieces.chunk_by(|a, b| a.document.path == b.document.path) {
                page.line(format!("## {}", file[0].document.path));
                let prefix = |piece: &Piece| {
                    if piece.title.is_empty() {
                        String::new()
                    } else {
                        format!("in {}: ", piece.title)
                    }
                };
                if !file
                    .iter()
                    .all(|piece| page.brief(&piece.document, piece.first, &prefix(piece)))
                {
                    page.line("[The rest did not fit.]");
                    break;
                }
            }
        }
        Body::Text(text) => page.append(text.clone()),
    }
    page
}
