//! The commits behind a definition, some lines or a file, for a question about when, who or why.

mod topics;
mod wording;

use std::time::Duration;

use anyhow::Result;

use self::topics::Topics;
use super::evidence::{Body, Evidence, Reader, Subject};
use super::focus::Asked;
use super::selection::around;
use crate::answer::{Intent, Question};
use crate::sourced::from_no_file;
use crate::tools::Context;
use crate::tools::git_history::story::{Angle, Extent, Story, Topic};
use crate::tools::pieces::{Piece, short_name};

const MAX_TOPICS: usize = 2;
const MAX_NAMESAKES_LISTED: usize = 10;
const MAX_DEFINITION_LINES: u32 = 80;

/// For each topic. A model can ask for more, and a user has only this answer.
const TIME_FOR_MODEL: Duration = Duration::from_secs(5);
const TIME_FOR_USER: Duration = Duration::from_secs(15);

/// Adds the history of what the question names, if it asks for that.
pub fn add(
    evidence: &mut Evidence,
    question: &Question,
    reader: Reader,
    context: &Context,
) -> Result<Asked> {
    let chosen = question.selection.as_ref().filter(|_| question.intent == Intent::History);
    let Some(angle) = wording::angle(&question.text).or(chosen.map(|_| Angle::Reasons)) else {
        return Ok(Asked::No);
    };
    let Topics { mut found, gaps, asked } = match chosen {
        Some(span) => Topics::of_selection(span, context)?,
        None => Topics::of_question(question, context)?,
    };

    let is_for_user = reader == Reader::User;
    if found.is_empty() && gaps.is_empty() && is_for_user {
        let remedy = "For commits, name a definition, a `path:line` or a file that exists today.";
        evidence.gaps.push(remedy.into());
    } else if found.is_empty() && is_for_user {
        evidence.gaps.extend(gaps.iter().map(from_no_file));
        return Ok(Asked::Only);
    }

    let others = found.split_off(found.len().min(MAX_TOPICS));
    let time = if is_for_user { TIME_FOR_USER } else { TIME_FOR_MODEL };
    let mut stories = Vec::new();
    for topic in &found {
        match Story::of(topic, angle, time, context) {
            Ok(story) => stories.push(Body::Story(piece(topic), story)),
            Err(error) => {
                evidence.gaps.push(from_no_file(format!("There is no history to show: {error:#}.")))
            }
        }
    }
    if stories.is_empty() {
        return Ok(if chosen.is_some() { Asked::Only } else { Asked::No });
    }

    // A person wants the commits, and the code would only bury them.
    match is_for_user {
        true => evidence.sections.clear(),
        false => found.iter().for_each(|topic| add_code(evidence, topic, context)),
    }
    evidence.subject = Subject::History;
    evidence.gaps.extend(gaps.iter().map(from_no_file));
    stories.into_iter().for_each(|story| evidence.add("History", story));

    let others = others.iter().take(MAX_NAMESAKES_LISTED).map(|it| vec![piece(it)]);
    evidence.add("Not told: ask by `Owner.name` or `path:line`", Body::Leads(others.collect()));
    Ok(if is_for_user { Asked::Only } else { asked })
}

fn add_code(evidence: &mut Evidence, topic: &Topic, context: &Context) {
    if !matches!(topic.extent, Extent::File) {
        let Piece { document, first, last, .. } = piece(topic);
        let last = last.min(first + MAX_DEFINITION_LINES);
        let code = around(&document, first, last, MAX_DEFINITION_LINES, &context.index);
        evidence.add_passages("The code that the question names", code);
    }
}

fn piece(Topic { document, extent }: &Topic) -> Piece {
    match extent {
        Extent::File => Piece::new(document, 1, document.line_count(), ""),
        Extent::Definition(it) => {
            Piece::new(document, it.name_line, it.end_line, short_name(document, it))
        }
        Extent::Lines(lines) => Piece::new(document, lines.start, lines.end - 1, ""),
    }
}
