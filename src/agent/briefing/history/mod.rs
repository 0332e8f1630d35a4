//! The commits behind a definition, some lines or a file, for a question about when, who or why.

mod topics;
mod wording;

use std::time::Duration;

use anyhow::Result;

use super::evidence::{Body, Certainty, Evidence, Reader};
use super::excerpts::around;
use super::inquiry::Inquiry;
use crate::answer::Intent;
use crate::git::{Angle, Extent, Repo, Topic};
use crate::sourced::from_no_file;
use crate::tools::pieces::{Piece, short_name};

const MAX_TOPICS: usize = 2;
const MAX_NAMESAKES_LISTED: usize = 10;
const MAX_DEFINITION_LINES: u32 = 80;

/// For each topic. A model can ask for more, and a user has only this answer.
const MILLIS_FOR_MODEL: usize = 5000;
const MILLIS_FOR_USER: usize = 15_000;

pub fn offer(inquiry: &Inquiry) -> Result<Evidence> {
    let Inquiry { question, context, .. } = inquiry;
    let is_chosen = question.intent == Intent::History && question.selection.is_some();
    let worded = wording::angle(inquiry);
    let Some((angle, is_at_start)) = worded.or(is_chosen.then_some((Angle::Reasons, true))) else {
        return Ok(Evidence::default());
    };

    let (mut topics, is_sure) = topics::of(inquiry, is_chosen, is_at_start)?;
    let mut evidence = Evidence { certainty: Certainty::sure_if(is_sure), ..Evidence::default() };
    let is_for_user = inquiry.reader == Reader::User;
    if topics.is_empty() && inquiry.frames.is_empty() && is_at_start && is_for_user {
        let remedy = "For commits, name a definition, a `path:line` or a file that exists today.";
        return Ok(Evidence { gaps: vec![remedy.into()], ..Evidence::default() });
    }

    let others = topics.split_off(topics.len().min(if is_sure { MAX_TOPICS } else { 1 }));
    let millis =
        evidence.certainty.share(if is_for_user { MILLIS_FOR_USER } else { MILLIS_FOR_MODEL });
    for topic in &topics {
        let place @ Piece { first, last, .. } = piece(topic);
        if is_sure && !is_for_user && !matches!(topic.extent, Extent::File) {
            let last = last.min(first + MAX_DEFINITION_LINES);
            let code = around(&topic.document, first, last, MAX_DEFINITION_LINES, &context.index);
            evidence.add_passages("The code that the question names", code);
        }

        match Repo::open(&context.view, Some(&topic.document.path), context.cancel.clone())
            .and_then(|repo| repo.story(topic, angle, Duration::from_millis(millis as u64)))
        {
            Ok(story) => {
                evidence.headline = Some("the history of this code, from git");
                evidence.add("History", Body::Story(place, story));
            }
            Err(error) => {
                evidence.gaps.push(from_no_file(format!("There is no history to show: {error:#}.")))
            }
        }
    }

    let others =
        others.iter().take(MAX_NAMESAKES_LISTED).filter(|_| is_sure).map(|it| vec![piece(it)]);
    evidence.add("Not told: ask by `Owner.name` or `path:line`", Body::Leads(others.collect()));
    Ok(evidence)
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
