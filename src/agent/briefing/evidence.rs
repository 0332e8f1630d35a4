//! Chooses the evidence for a question. The briefing and the local answer print the same choice.

use std::sync::Arc;

use anyhow::Result;

use super::{callers, named, overview, selection};
use crate::answer::{Event, Events, Intent, Question};
use crate::search::{Budget, Hit};
use crate::tools::{Context, Page, find_code, git_history};
use crate::workspace::Document;

/// Poor matches are only a lead, so they get little room.
const WEAK_PASSAGES: usize = 3;

#[derive(Default)]
pub struct Evidence {
    /// The most telling first.
    pub sections: Vec<Section>,
    /// What the question points at and could not be found, one line each.
    pub gaps: Vec<String>,
    /// What the ranked search looked for and where, if there was one.
    pub searched: Option<String>,
    /// The question points at nothing, and its words match nothing well.
    pub is_guess: bool,
    pub has_map: bool,
}

pub struct Section {
    pub title: String,
    pub body: Body,
}

pub enum Body {
    Passages(Vec<Piece>),
    /// Single lines, each file's together.
    Lines(Vec<Piece>),
    Text(Page),
}

pub struct Piece {
    pub document: Arc<Document>,
    pub first: u32,
    pub last: u32,
    pub title: String,
}

impl Piece {
    pub fn new(document: &Arc<Document>, first: u32, last: u32, title: impl Into<String>) -> Self {
        Self {
            document: document.clone(),
            first: first.max(1),
            last: last.min(document.line_count()),
            title: title.into(),
        }
    }
}

pub fn refresh_index(context: &Context, events: &Events) -> Result<()> {
    context.index.refresh(
        &context.view,
        &|done, total| events(Event::Indexing { done, total }),
        &context.cancel,
    )
}

impl Evidence {
    pub fn gather(
        question: &Question,
        budget: Budget,
        max_text_bytes: usize,
        context: &Context,
        events: &Events,
    ) -> Result<Self> {
        let mut evidence = Self::default();
        let selected_words = selection::add(&mut evidence, question, &context.view)?;
        if let Some(span) =
            question.selection.as_ref().filter(|_| question.intent == Intent::History)
        {
            let mut page = Page::new(max_text_bytes);
            match git_history::explain(context, span, &mut page) {
                Ok(()) => evidence.sections.push(Section {
                    title: "History of the selection".into(),
                    body: Body::Text(page),
                }),
                Err(error) => {
                    evidence.gaps.push(format!("There is no history for the selection: {error:#}"))
                }
            }
            return Ok(evidence);
        }
        refresh_index(context, events)?;
        let prose = named::add(&mut evidence, &question.text, context)?;
        callers::add(&mut evidence, question, context)?;
        if evidence.sections.is_empty() && overview::is_asked_for(&question.text) {
            overview::add(&mut evidence, &context.view, budget)?;
            return Ok(evidence);
        }

        let pointed = !evidence.sections.is_empty();
        let budget = match pointed {
            true => Budget {
                limit: budget.limit.map(|count| count / 2),
                lines: budget.lines.map(|count| count / 2),
            },
            false => budget,
        };
        let found = context.index.find(
            &context.view,
            &format!("{prose} {selected_words}"),
            budget,
            &context.cancel,
        )?;
        evidence.searched = Some(find_code::searched(&found, &context.view)?);
        evidence.is_guess = found.weak && !pointed;
        let piece = |hit: &Hit| {
            Piece::new(&hit.document, hit.start_line, hit.end_line, find_code::title(hit, context))
        };
        let pieces = found
            .hits
            .iter()
            .take(if found.weak { WEAK_PASSAGES } else { usize::MAX })
            .map(piece)
            .collect();
        evidence.add_passages(
            if found.weak { "Closest passages, which match poorly" } else { "Best matches" },
            pieces,
        );
        if evidence.is_guess {
            let budget = Budget { lines: budget.lines.map(|count| count / 2), ..budget };
            overview::add(&mut evidence, &context.view, budget)?;
        }
        Ok(evidence)
    }

    /// Adds those of the pieces, or their parts, that no earlier one holds.
    pub fn add_passages(&mut self, title: &str, pieces: Vec<Piece>) {
        let mut kept: Vec<Piece> = Vec::new();
        for mut piece in pieces {
            let earlier = self.sections.iter().flat_map(|section| match &section.body {
                Body::Passages(pieces) => pieces.as_slice(),
                _ => &[],
            });
            for other in
                earlier.chain(&kept).filter(|other| other.document.path == piece.document.path)
            {
                if (other.first..=other.last).contains(&piece.first) {
                    piece.first = other.last + 1;
                } else if (other.first..=other.last).contains(&piece.last) {
                    piece.last = other.first - 1;
                }
            }
            if piece.first <= piece.last {
                kept.push(piece);
            }
        }
        if !kept.is_empty() {
            self.sections.push(Section { title: title.into(), body: Body::Passages(kept) });
        }
    }

    pub fn add_lines(&mut self, title: String, pieces: Vec<Piece>) {
        if !pieces.is_empty() {
            self.sections.push(Section { title, body: Body::Lines(pieces) });
        }
    }
}
