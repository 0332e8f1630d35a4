//! Checks documents against today's files.

use std::collections::HashMap;

use anyhow::Result;
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use super::findings::{checked_document, unreadable_anchor};
use super::references::Reference;
use super::report::CheckedDocument;
use super::resolve::{DocumentKind, Meaning, Resolved, Unchecked, resolve};
use super::unanchored::Judge;
use crate::answer::{Span, State};
use crate::citation::follow::{RenameCache, Renames, Tracked, Whereabouts, follow_all};
use crate::workspace::{Document, View};

/// A path with no anchor may never have existed, so it is not sought through all of history.
const RECENT_COMMITS: usize = 100;

/// One result for each document, in order.
pub fn check(
    view: &View,
    documents: Vec<Unchecked>,
    cache: &RenameCache,
    cancel: &CancellationToken,
) -> Result<Vec<CheckedDocument>> {
    check_with(view, documents, cache, Renames::Seek(cache), cancel)
}

/// Checks a text as if it were the note at `path`.
pub fn check_text(
    view: &View,
    path: &str,
    text: &str,
    cancel: &CancellationToken,
) -> Result<CheckedDocument> {
    Ok(check(view, vec![note(path, text)], &RenameCache::default(), cancel)?.remove(0))
}

/// What a model must know before it trusts a note: which of its citations no longer hold.
pub fn staleness(view: &View, document: &Document) -> Option<String> {
    let notes = vec![note(&document.path, document.text())];
    let (cache, cancel) = (RenameCache::default(), CancellationToken::new());
    let note = check_with(view, notes, &cache, Renames::Skip, &cancel).ok()?.pop()?;

    let messages: Vec<_> = note.citations.iter().filter_map(|it| it.message.as_deref()).collect();
    let verdict = match note.faults().is_empty() {
        true => "This note's line numbers are old",
        false => "This note is stale",
    };
    (!messages.is_empty()).then(|| format!("{verdict}: {}", messages.join("; ")))
}

fn note(path: &str, text: &str) -> Unchecked {
    Unchecked {
        name: path.to_owned(),
        path: path.to_owned(),
        text: text.into(),
        kind: DocumentKind::Note,
        wants_anchors: true,
        written_at: None,
    }
}

fn check_with(
    view: &View,
    documents: Vec<Unchecked>,
    cache: &RenameCache,
    renames: Renames,
    cancel: &CancellationToken,
) -> Result<Vec<CheckedDocument>> {
    let documents: Vec<_> = documents.into_par_iter().map(|it| resolve(view, cache, it)).collect();
    let references: Vec<_> = documents
        .iter()
        .flat_map(|Resolved { document, references, .. }| {
            references.iter().map(move |(reference, meaning)| (document, reference, meaning))
        })
        .collect();

    // First those with no anchor, since a new anchor is made for the place that they turn out to mean.
    let missing = references.iter().filter_map(|(_, reference, meaning)| match meaning {
        Meaning::Missing(path) | Meaning::Doubtful(path) => {
            (reference.anchor.is_none() && !path.ends_with('/')).then_some(path.as_str())
        }
        _ => None,
    });
    let departures = match renames {
        Renames::Seek(_) => cache.departures(view, missing, RECENT_COMMITS, cancel),
        Renames::Skip => HashMap::new(),
    };
    let judge = Judge::new(view, cache, departures);
    let judged = references.par_iter().map(|(document, reference, meaning)| {
        reference.anchor.is_none().then(|| judge.judge(reference, meaning, document.kind))?
    });
    let mut found: Vec<_> = judged.collect();

    let to_follow = references.iter().zip(&found).enumerate();
    let (indexes, tracked): (Vec<_>, Vec<_>) = to_follow
        .filter_map(|(index, ((document, reference, meaning), judged))| {
            Some((index, track(document, reference, meaning, judged.as_ref())?))
        })
        .unzip();
    let followed = follow_all(view, &tracked, renames, cancel)?;
    for ((index, tracked), followed) in indexes.into_iter().zip(tracked).zip(followed) {
        found[index] = Some(match found[index].take() {
            Some(judged) => Whereabouts { anchor: followed.anchor, ..judged },
            None if tracked.anchor.is_none() => unreadable_anchor(followed),
            None => match references[index] {
                (.., Meaning::Missing(path)) if followed.state == State::Gone => {
                    Whereabouts::gone(&followed.span, judge.why_missing(path))
                }
                _ => followed,
            },
        });
    }

    let mut found = found.into_iter();
    let with_own = |it: Resolved| (found.by_ref().take(it.references.len()).collect(), it);
    let documents: Vec<_> = documents.into_iter().map(with_own).collect();
    Ok(documents.into_par_iter().map(|(found, it)| checked_document(it, found)).collect())
}

/// The lines to follow by their anchor, or to make an anchor for.
fn track(
    document: &Unchecked,
    reference: &Reference,
    meaning: &Meaning,
    judged: Option<&Whereabouts>,
) -> Option<Tracked> {
    let Some(anchor) = &reference.anchor else {
        let is_placed = !matches!(meaning, Meaning::Several(_)) || judged?.state == State::Current;
        let wants_anchor = document.wants_anchors && reference.can_be_anchored() && is_placed;
        let judged = judged.filter(|it| wants_anchor && it.state != State::Gone)?;
        return Some(Tracked::new(judged.span.clone(), None));
    };

    let span = Span { path: meaning.path()?.to_owned(), ..reference.mention.span() };
    Some(Tracked { written_at: document.written_at, ..Tracked::new(span, Some(anchor)) })
}
