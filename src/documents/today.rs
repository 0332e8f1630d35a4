//! Finds the places of many documents in today's files, with no regard to when they were written.

use std::collections::HashMap;

use anyhow::Result;
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use super::finding::{Basis, Finding};
use super::meaning::Meaning;
use super::resolve::{Place, Resolved};
use super::unanchored::Judge;
use super::unchecked::Unchecked;
use crate::answer::{Span, State};
use crate::citation::follow::{RenameCache, Renames, Tracked, Whereabouts, follow_all};
use crate::workspace::View;

/// A path with no anchor may never have existed, so it is not sought through all of history.
const RECENT_COMMITS: usize = 100;

/// Finds each place as far as today's files and its anchor tell.
pub fn judge(
    view: &View,
    cache: &RenameCache,
    renames: Renames,
    documents: &mut [Resolved],
    cancel: &CancellationToken,
) -> Result<()> {
    let places =
        documents.iter().flat_map(|it| &it.places).filter(|it| it.reference.anchor.is_none());
    let missing: Vec<_> = places
        .filter_map(|it| match &it.meaning {
            Meaning::Missing(path) | Meaning::Doubtful(path) if !path.ends_with('/') => {
                Some(path.clone())
            }
            _ => None,
        })
        .collect();
    let departures = match renames {
        Renames::Seek(_) => {
            cache.departures(view, missing.iter().map(String::as_str), RECENT_COMMITS, cancel)
        }
        Renames::Skip => HashMap::new(),
    };
    let judge = Judge::new(view, cache, departures);

    let all = documents
        .iter_mut()
        .flat_map(|Resolved { document, places, .. }| places.iter_mut().map(|it| (&*document, it)));
    let (mut anchored, mut unanchored): (Vec<_>, Vec<_>) = all.partition(|(_, it)| {
        it.reference.anchor.is_some() && !matches!(it.meaning, Meaning::NotHere(..))
    });
    unanchored.par_iter_mut().for_each(|(document, it)| {
        it.found = judge.judge(&it.reference, &it.meaning, document.kind)
    });

    let track = |(document, Place { reference, meaning, .. }): &(&Unchecked, &mut Place)| {
        let span = Span {
            path: meaning.path().unwrap_or_default().to_owned(),
            ..reference.mention.span()
        };
        Tracked {
            written_at: document.written_at,
            ..Tracked::new(span, reference.anchor.as_deref())
        }
    };
    let tracked: Vec<_> = anchored.iter().map(track).collect();
    let followed = follow_all(view, &tracked, renames, cancel)?;
    for (((_, place), tracked), followed) in anchored.iter_mut().zip(tracked).zip(followed) {
        let found = match &place.meaning {
            _ if tracked.anchor.is_none() => unreadable_anchor(followed),
            Meaning::Missing(path) if followed.state == State::Gone => {
                Whereabouts::gone(&followed.span, judge.why_missing(path))
            }
            _ => followed,
        };
        place.found = Some(Finding::new(found, Basis::Text));
    }
    Ok(())
}

/// Anchors the lines that a place has turned out to mean, if its document is to have anchors.
pub fn make_anchors(
    view: &View,
    documents: &mut [Resolved],
    cancel: &CancellationToken,
) -> Result<()> {
    let mut wanting = Vec::new();
    for Resolved { document, places, .. } in documents {
        for Place { reference, meaning, found, .. } in places {
            let Some(Finding { at, is_certain: true, .. }) = found else { continue };
            let is_placed = at.state != State::Gone
                && (at.state != State::Changed || !matches!(meaning, Meaning::Several(_)));
            let wants_one = match reference.anchor {
                Some(_) => at.state == State::Moved && at.anchor.is_none(),
                None => document.wants_anchors && reference.can_be_anchored() && is_placed,
            };
            wanting.extend(wants_one.then_some(at));
        }
    }

    let tracked: Vec<_> = wanting.iter().map(|at| Tracked::new(at.span.clone(), None)).collect();
    let anchored = follow_all(view, &tracked, Renames::Skip, cancel)?;
    wanting.into_iter().zip(anchored).for_each(|(at, anchored)| at.anchor = anchored.anchor);
    Ok(())
}

/// Anchoring such a link afresh could hide a change, so it is left for a person.
fn unreadable_anchor(found: Whereabouts) -> Whereabouts {
    let reason =
        "its anchor is damaged or from a newer askbase; upgrade, or delete the link's title";
    Whereabouts { state: State::Changed, reason: Some(reason.to_owned()), anchor: None, ..found }
}
