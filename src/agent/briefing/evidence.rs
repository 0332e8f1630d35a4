//! Chooses the evidence for a question. The briefing and the local answer print the same choice.

use anyhow::Result;

use super::wording::Asked;
use super::{Piece, callers, changes, named, overview, selection};
use crate::answer::{Event, Events, Intent, Question};
use crate::search::Budget;
use crate::tools::{Context, Page, find_code, git_history};

/// Poor matches are only a lead, so they get little room.
const WEAK_PASSAGES: usize = 3;

#[derive(Default)]
pub struct Evidence {
    pub subject: Subject,
    /// The most telling first.
    pub sections: Vec<Section>,
    /// What the question points at and could not be found, one line each.
    pub gaps: Vec<String>,
    /// What the ranked search looked for and where, if there was one.
    pub searched: Option<String>,
    /// The question's words that are in no file, as a sentence.
    pub absent: Option<String>,
    /// The question points at nothing, and its words match nothing well.
    pub is_guess: bool,
    pub has_map: bool,
}

/// What the evidence leads with.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    Matches,
    Places,
    Uses,
    Overview,
    Changes,
    History,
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
        let selected_words = selection::add(&mut evidence, question, context)?;
        if let Some(span) =
            question.selection.as_ref().filter(|_| question.intent == Intent::History)
        {
            evidence.subject = Subject::History;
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
        let half = Budget {
            limit: budget.limit.map(|count| count / 2),
            lines: budget.lines.map(|count| count / 2),
        };
        // Beside a selection, "this branch" and "this code" are about the selection.
        if question.selection.is_none() {
            if changes::add(&mut evidence, &question.text, max_text_bytes, context) == Asked::Only {
                return Ok(evidence);
            }
            let asked = overview::is_asked_for(&question.text, &context.view);
            if asked != Asked::No && evidence.sections.is_empty() {
                let budget = if asked == Asked::Only { budget } else { half };
                overview::add(&mut evidence, context, budget)?;
                evidence.subject = Subject::Overview;
                if asked == Asked::Only {
                    return Ok(evidence);
                }
            }
        }
        refresh_index(context, events)?;
        let prose = named::add(&mut evidence, &question.text, budget.limit, context)?;
        if callers::add(&mut evidence, question, context)? == Asked::Only {
            return Ok(evidence);
        }
        // The question was about places that are not here; its other words would find only noise.
        let is_lost = evidence.sections.is_empty() && !evidence.gaps.is_empty();
        if is_lost && Asked::beside(&prose, &[]) == Asked::Only {
            return Ok(evidence);
        }
        let budget = if evidence.sections.is_empty() { budget } else { half };
        evidence.add_matches(&format!("{prose} {selected_words}"), budget, context)?;
        if evidence.is_guess {
            overview::add(&mut evidence, context, half)?;
        }
        Ok(evidence)
    }

    fn add_matches(&mut self, words: &str, budget: Budget, context: &Context) -> Result<()> {
        let found = context.index.find(&context.view, words, budget, &context.cancel)?;
        self.searched = Some(find_code::searched(&found, &context.view)?);
        // Most of a trace's words are the runtime's, so their absence means nothing.
        self.absent = find_code::absent(&found).filter(|_| self.subject == Subject::Matches);
        self.is_guess = found.weak && self.sections.is_empty();
        let mut pieces = find_code::pieces(&found, context);
        if found.weak {
            pieces.truncate(WEAK_PASSAGES);
            self.add_passages("Closest passages, which match poorly", pieces);
        } else if budget.limit.is_some() {
            self.add_passages("Best matches", pieces);
        } else {
            self.add_passages("Best matches", find_code::widen(pieces, &context.index));
        }
        Ok(())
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
