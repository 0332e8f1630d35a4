//! Takes each kind of evidence that is offered, and puts the surest first.

use anyhow::Result;

use super::evidence::{Body, Certainty, Evidence, Reader};
use super::inquiry::Inquiry;
use super::{callers, changes, history, matches, overview, places, selection, symbols, task};
use crate::answer::{Event, Events, Intent, Question};
use crate::tools::Context;

/// A kind of evidence knows nothing of the others. It offers none if it has no bearing.
type Kind = fn(&Inquiry) -> Result<Evidence>;

/// Of two that are equally sure, the earlier comes first.
const KINDS: &[Kind] = &[
    selection::offer,
    history::offer,
    changes::offer,
    overview::offer,
    places::offer,
    callers::offer,
    symbols::offer,
];
const KINDS_IN_NAMED_VERSION: &[Kind] =
    &[selection::offer, places::offer, callers::offer, symbols::offer];

/// `context.max_bytes` is the room for the evidence.
pub fn gather(
    question: &Question,
    reader: Reader,
    context: &Context,
    events: &Events,
) -> Result<Evidence> {
    let inquiry = Inquiry::new(question, reader, context);
    // An editor's action says what it wants, so nothing is lost by giving only that.
    if let Some(task) = &question.task {
        return Ok(task::offer(task, context));
    }
    if question.intent == Intent::History && question.selection.is_some() {
        return history::offer(&inquiry);
    }

    let mut offers = offers_of(KINDS, &inquiry, events)?;
    if !changes::answers_alone(&inquiry) {
        for then in inquiry.in_named_versions() {
            let offered = offers_of(KINDS_IN_NAMED_VERSION, &then, events)?;
            offers.push(with_matches(offered, &then)?.labelled(&then.context, reader));
        }
    }

    let mut evidence = with_matches(offers, &inquiry)?;
    evidence.gaps.extend(inquiry.versions.gaps.iter().cloned());
    if reader == Reader::PlainModel && evidence.is_nothing() {
        evidence.take(overview::of_project(true, &inquiry)?);
    }
    Ok(evidence)
}

pub fn refresh_index(context: &Context, events: &Events) -> Result<()> {
    let progress = |done, total| events(Event::Indexing { done, total });
    context.index.refresh(&context.view, &progress, &context.cancel)
}

fn offers_of(kinds: &[Kind], inquiry: &Inquiry, events: &Events) -> Result<Vec<Evidence>> {
    refresh_index(&inquiry.context, events)?;
    let mut offers = kinds.iter().map(|offer| offer(inquiry)).collect::<Result<Vec<_>>>()?;
    offers.retain(|it| it.certainty == Certainty::Sure || !it.sections.is_empty());
    Ok(offers)
}

/// The matches of the question's words follow what is sure, and come before any guess.
fn with_matches(mut offers: Vec<Evidence>, inquiry: &Inquiry) -> Result<Evidence> {
    let mut all = Evidence::default();
    offers.extract_if(.., |it| it.certainty == Certainty::Sure).for_each(|it| all.take(it));

    // "What could this change break?" has no word that is worth a search.
    let has_change = all.sections.iter().any(|it| matches!(it.body, Body::Change(_)));
    if !(has_change && changes::answers_alone(inquiry)) {
        offers.insert(0, matches::offer(inquiry, &all, !offers.is_empty())?);
    }
    offers.sort_by_key(|it| it.certainty);
    offers.into_iter().for_each(|it| all.take(it));

    // Titles and remarks repeat what was searched for, which may be names from the file pointed at.
    if let Some(pointed) = &inquiry.pointed {
        all.reword(|text| text.also_from(&pointed.code.document.path, None));
    }
    Ok(all)
}
