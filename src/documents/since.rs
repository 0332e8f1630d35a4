//! Narrows a check to what has broken since a merge base.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::finding::Finding;
use super::names::Seeker;
use super::past::{self, DocumentPast, Lesson};
use super::resolve::{Place, Resolved, resolve};
use super::today::judge;
use super::unchecked::Unchecked;
use crate::answer::State;
use crate::citation::follow::{RenameCache, Renames};
use crate::git::{self, Past, Read, Recent};
use crate::workspace::View;

/// Drops the mentions that no change can have touched, so that nothing is spent on them.
pub fn narrow(past: &Past, recent: &Recent, documents: &mut [&mut Resolved]) {
    let new_lines: Vec<_> =
        documents.iter().map(|it| new_lines(past, recent, &it.document)).collect();

    let names = HashSet::<_>::from_iter(
        documents.iter().flat_map(|it| &it.names).map(|(_, name)| name.clone()),
    );
    let names = Vec::from_iter(names);
    let seeker = Seeker::new(&names);
    let asked: Vec<_> = (0..names.len()).map(|name| (recent.base, name)).collect();
    let holders = past.holders(&asked, &|path: &str, read: Read| seeker.in_source(path, read));

    // Most are still in a file that held them, and then all of the code need not be searched.
    let held_now = |path: &String| {
        let file = past.file(None, path)?;
        Some(seeker.in_source(path, &|| Some(file.text().to_owned())))
    };
    let paths: HashSet<_> = holders.iter().flatten().collect();
    let kept: HashSet<_> = paths.into_iter().filter_map(held_now).flatten().collect();
    let is_touched = |name: &usize| !holders[*name].is_empty() && !kept.contains(name);
    let touched: HashSet<_> = (0..names.len()).filter(is_touched).map(|it| &names[it]).collect();

    for (document, new_lines) in documents.iter_mut().zip(new_lines) {
        let is_new = |it: &Range<usize>| {
            new_lines.iter().any(|line| line.start < it.end && it.start < line.end)
        };
        document.names.retain(|(range, name)| touched.contains(name) || is_new(range));
        document.places.retain(|Place { reference, meaning, .. }| {
            // No edit of a file can break a mention of only its path.
            let is_bare =
                !reference.has_lines && !reference.is_link() && reference.mention.quotes.is_empty();
            let names = if is_bare { &recent.removed_names } else { &recent.changed_names };
            let mut paths = meaning.path().into_iter().chain([&*reference.mention.path]);
            is_new(&reference.range) || paths.any(|path| names.contains(name_of(path)))
        });
    }
}

/// The bytes of each of a document's lines that the merge base lacks.
fn new_lines(past: &Past, recent: &Recent, document: &Unchecked) -> Vec<Range<usize>> {
    if !recent.changed_names.contains(name_of(&document.path)) {
        return Vec::new();
    }
    let old = past.file(Some(recent.base), &document.path);
    let old: HashSet<_> = old.iter().flat_map(|it| it.text().lines()).collect();

    let bytes = |line: &str| {
        let start = line.as_ptr().addr() - document.text.as_ptr().addr();
        start..start + line.len()
    };
    document.text.lines().filter(|line| !old.contains(line)).map(bytes).collect()
}

fn name_of(path: &str) -> &str {
    path.trim_end_matches('/').rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Drops what holds, and what was no better at the merge base.
pub fn keep_newly_broken(
    view: &View,
    past: &Past,
    recent: &Recent,
    documents: &mut [&mut Resolved],
    cancel: &CancellationToken,
) -> Result<()> {
    for Resolved { places, past, .. } in documents.iter_mut().map(|it| &mut **it) {
        places.retain(|it| severity(it) > 0);
        past.lessons.retain(|_, it| !matches!(it, Lesson::Removed(it) if it.loss.is_some_and(|it| !recent.holds(it.commit))));
    }
    let is_old = |past: &DocumentPast, place: &Place| {
        let dates = past.dates.get(&place.reference.range.start);
        dates.into_iter().flatten().any(|date| !recent.holds(Some(date.commit)))
    };
    let mut doubtful: Vec<_> = documents
        .iter_mut()
        .filter(|it| it.places.iter().any(|place| is_old(&it.past, place)))
        .collect();
    let (Some(first), Some(base)) = (doubtful.first(), past.commit(recent.base)) else {
        return Ok(());
    };

    // Today's text, beside the code of the base.
    let then = git::view_at(&Arc::new(view.today().fresh()), &base.whole_id(), None, cancel)?;
    let (past, cache) = (Past::open(&then, &first.document.path, cancel)?, RenameCache::default());
    let as_it_was = |now: &&mut &mut Resolved| {
        let mut was = resolve(&then, &cache, now.document.clone());
        let starts: HashSet<_> = now
            .places
            .iter()
            .filter(|it| is_old(&now.past, it))
            .map(|it| it.reference.range.start)
            .collect();
        was.places.retain(|it| starts.contains(&it.reference.range.start));
        (was.names, was.past.dates) = (Vec::new(), now.past.dates.clone());
        was
    };
    let mut before: Vec<_> = doubtful.iter().map(as_it_was).collect();
    judge(&then, &cache, Renames::Seek(&cache), &mut before, cancel)?;
    past::learn(&then, &past, &cache, &mut Vec::from_iter(&mut before), cancel);
    past::apply(&then, &mut before, cancel)?;

    for (now, was) in doubtful.iter_mut().zip(before) {
        let earlier = |place: &Place| {
            was.places
                .binary_search_by_key(&place.reference.range.start, |it| it.reference.range.start)
        };
        now.places.retain(|it| {
            earlier(it).map_or(0, |index| severity(&was.places[index])) < severity(it)
        });
    }
    Ok(())
}

fn severity(place: &Place) -> u8 {
    match place.found.as_ref().map(|Finding { at, .. }| at.state) {
        None | Some(State::Current) => 0,
        Some(State::Moved) => 1,
        Some(State::Changed | State::Gone) => 2,
    }
}
