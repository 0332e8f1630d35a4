//! Compares each mention with the code as it was in the commit that put it into its document.

mod lessons;
mod names;
mod places;
mod written;

use lessons::{Date, without_starts};
pub use lessons::{DocumentPast, Lesson, Removal};
pub use names::keep_absent_names;
pub use places::apply;
use tokio_util::sync::CancellationToken;
use written::Subjects;

use super::resolve::Resolved;
use crate::citation::follow::RenameCache;
use crate::git::{Birth, Past};
use crate::workspace::View;

/// Dates the names of some documents, and their places: all, or those that history can say more of.
pub fn date(view: &View, past: &Past, documents: &mut [&mut Resolved], every_place: bool) {
    let places = documents
        .iter()
        .flat_map(|it| &it.places)
        .filter(|it| every_place || places::needs_history(it));
    let places: Vec<_> = places.map(|it| &it.reference).collect();
    let names = documents.iter().flat_map(|it| &it.names).map(|(_, name)| name.text.as_str());
    let subjects = Subjects {
        view,
        wanted: places.iter().map(|it| it.mention.path.as_str()).chain(names).collect(),
        with_lines: places.iter().any(|it| it.has_lines),
    };
    if subjects.wanted.is_empty() {
        return;
    }

    let written: Vec<_> =
        documents.iter().map(|it| subjects.in_text(&it.document.path, &it.document.text)).collect();
    let mentions: Vec<_> = written.iter().map(|it| without_starts(it)).collect();
    let asked: Vec<_> =
        documents.iter().zip(&mentions).map(|(it, own)| (&*it.document.path, &own[..])).collect();
    let mut births = past.births(&subjects, &asked).into_iter();

    for (document, written) in documents.iter_mut().zip(written) {
        for ((start, now), birth) in written.iter().zip(births.by_ref()) {
            let Some(Birth { commit, is_exact, mention }) = birth else { continue };
            let date = Date {
                is_reworded: mention.sentence != now.sentence,
                subject: mention.subject,
                commit,
                is_exact,
            };
            document.past.dates.entry(*start).or_default().push(date);
        }
        document.past.written = written;
    }
}

/// Finds what has become of the things that dated mentions meant.
pub fn learn(
    view: &View,
    past: &Past,
    cache: &RenameCache,
    documents: &mut [&mut Resolved],
    cancel: &CancellationToken,
) {
    places::learn(view, past, cache, documents, cancel);
    names::learn(past, documents);
}
