//! Chooses the evidence for a question by its kind. The briefing and the local answer share this choice.

use anyhow::Result;

use super::evidence::{Evidence, Reader, Subject};
use super::focus::Asked;
use super::version::NamedVersions;
use super::{
    callers, changes, counterpart, cursor, diagram, failure, history, matches, overview, places,
    selection, version,
};
use crate::answer::{Event, Events, Question};
use crate::search::without_saving_order;
use crate::sourced::from_no_file;
use crate::tools::Context;

/// `context.max_bytes` is the room for the evidence.
pub fn gather(
    question: &Question,
    reader: Reader,
    context: &Context,
    events: &Events,
) -> Result<Evidence> {
    let named = NamedVersions::of(question, context);
    let question = Question { text: named.rest.clone(), ..question.clone() };
    if let Some(range) = named.range(context).filter(|_| changes::asks_for_difference(&question)) {
        let mut evidence =
            Evidence { gaps: named.gaps.iter().map(from_no_file).collect(), ..Evidence::default() };
        changes::add_diff(&mut evidence, Some(&range), &context.with(&context.versions.today));
        return Ok(evidence);
    }

    let versions = named.after(context);
    let share = Context { max_bytes: context.max_bytes / versions.len(), ..context.clone() };
    let in_version = |version| {
        gather_in_version(&question, reader, &share.with(version), events)
            .map(Evidence::with_sources_of_search)
    };
    let mut parts = versions.iter().map(in_version).collect::<Result<Vec<_>>>()?;

    let mut evidence = match parts.len() {
        1 => parts.remove(0),
        _ => Evidence::side_by_side(versions.iter().map(version::title).zip(parts)),
    };
    evidence.gaps.extend(named.gaps.iter().map(from_no_file));
    Ok(evidence)
}

fn gather_in_version(
    question: &Question,
    reader: Reader,
    context: &Context,
    events: &Events,
) -> Result<Evidence> {
    let mut evidence = Evidence::default();
    let named = match context.view.revision() {
        Some(_) => counterpart::add(&mut evidence, question, context),
        None => cursor::add(&mut evidence, question, context),
    };
    let cursor = question.cursor.as_ref().filter(|_| named.is_some()).map(|it| &it.path);
    evidence.pointed_at = question.selection.as_ref().map(|it| &it.path).or(cursor).cloned();
    let question = named.as_ref().unwrap_or(question);
    let text = without_saving_order(diagram::subject_of(&question.text));
    let selected_words = selection::add(&mut evidence, question, context)?;

    let history = history::add(&mut evidence, question, reader, context)?;
    if history == Asked::Only {
        return Ok(evidence);
    }

    // Beside a selection or a pointer, "this branch" and "this code" are about that code.
    let is_about_code = question.selection.is_some() || named.is_some() || history != Asked::No;
    if !is_about_code && add_whole_project(&mut evidence, &text, reader, context)? == Asked::Only {
        return Ok(evidence);
    }

    refresh_index(context, events)?;
    failure::add(&mut evidence, &text, context)?;
    let prose = places::add(&mut evidence, &text, reader, context)?;
    if callers::add(&mut evidence, question, context)? == Asked::Only {
        return Ok(evidence);
    }

    // The question was about places that are not here; its other words would find only noise.
    let is_lost = evidence.sections.is_empty() && !evidence.gaps.is_empty();
    if is_lost && Asked::beside(&prose, &[]) == Asked::Only {
        return Ok(evidence);
    }

    matches::add(&mut evidence, &prose, &selected_words, reader, context)?;
    if evidence.is_guess && reader == Reader::PlainModel {
        overview::add(&mut evidence, reader, Asked::Partly, context)?;
    }
    Ok(evidence)
}

pub fn refresh_index(context: &Context, events: &Events) -> Result<()> {
    let progress = |done, total| events(Event::Indexing { done, total });
    context.index.refresh(&context.view, &progress, &context.cancel)
}

/// Adds the user's changes or else an overview, if the question asks for either.
fn add_whole_project(
    evidence: &mut Evidence,
    question: &str,
    reader: Reader,
    context: &Context,
) -> Result<Asked> {
    let asked = changes::add(evidence, question, context);
    if asked == Asked::Only || !evidence.sections.is_empty() {
        return Ok(asked);
    }

    let asked = overview::is_asked_for(question, &context.view);
    if asked != Asked::No {
        overview::add(evidence, reader, asked, context)?;
        evidence.subject = Subject::Overview;
    }
    Ok(asked)
}
