//! Checks documents against today's files, and against the code that each mention was written for.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use super::folder::{DocumentKind, NotesFolder, format_of};
use super::report::CheckedDocument;
use super::resolve::{Resolved, resolve};
use super::telling::checked_document;
use super::today::{judge, make_anchors};
use super::unchecked::Unchecked;
use super::{past, since};
use crate::citation::follow::{RenameCache, Renames};
use crate::git::{HistoryError, Past, Recent};
use crate::workspace::{Document, View};

/// How a check uses history.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum History<'a> {
    Read,
    /// It is read, and only what has broken since the merge base with this revision is reported.
    Since(&'a str),
    /// Only what each document brings from an earlier check counts.
    Known,
}

/// One result for each document, in order.
pub fn check(
    view: &View,
    documents: Vec<Unchecked>,
    cache: &RenameCache,
    history: History,
    cancel: &CancellationToken,
) -> Result<Vec<CheckedDocument>> {
    check_with(view, documents, cache, Renames::Seek(cache), history, cancel)
}

/// Checks a text as if it were the note at `path`.
pub fn check_text(
    view: &View,
    path: &str,
    text: &str,
    cancel: &CancellationToken,
) -> Result<CheckedDocument> {
    let note = Unchecked::new(path, text, DocumentKind::Note);
    Ok(check(view, vec![note], &RenameCache::default(), History::Read, cancel)?.remove(0))
}

/// The documents and notes of a view in which something has broken since the merge base with a revision.
pub fn outdated(
    view: &View,
    since: &str,
    notes: &NotesFolder,
    cancel: &CancellationToken,
) -> Result<Vec<CheckedDocument>> {
    let files = view.listing()?.files.par_iter().filter(|file| format_of(&file.path).is_some());
    let documents = files
        .flat_map(|file| view.load(file))
        .map(|it| Unchecked::new(&it.path, it.text(), notes.kind_of(&it.path)));

    let mut checked =
        check(view, documents.collect(), &RenameCache::default(), History::Since(since), cancel)?;
    checked.retain(|document| document.findings().next().is_some());
    Ok(checked)
}

/// What a model must know before it trusts a note: which of its citations no longer hold.
pub fn staleness(view: &View, document: &Document) -> Option<String> {
    let notes = vec![Unchecked::new(&document.path, document.text(), DocumentKind::Note)];
    let (cache, cancel) = (RenameCache::default(), CancellationToken::new());
    let note =
        check_with(view, notes, &cache, Renames::Skip, History::Known, &cancel).ok()?.pop()?;

    let messages: Vec<_> = note.findings().map(|(_, message)| message).collect();
    let verdict = match note.faults().is_empty() {
        true => "This note's line numbers are old",
        false => "This note is stale",
    };
    (!messages.is_empty()).then(|| format!("{verdict}: {}", messages.join("; ")))
}

fn check_with(
    view: &View,
    documents: Vec<Unchecked>,
    cache: &RenameCache,
    renames: Renames,
    history: History,
    cancel: &CancellationToken,
) -> Result<Vec<CheckedDocument>> {
    let mut documents: Vec<_> =
        documents.into_par_iter().map(|it| resolve(view, cache, it)).collect();
    let repositories = open_repositories(view, &mut documents, history, cancel)?;
    for it in &repositories {
        it.recent
            .iter()
            .for_each(|recent| since::narrow(&it.past, recent, &mut it.own(&mut documents)));
    }

    judge(view, cache, renames, &mut documents, cancel)?;
    if !repositories.is_empty() {
        past::keep_absent_names(view, &mut documents, cancel)?;
    }
    for it in &repositories {
        let own = &mut it.own(&mut documents);
        past::date(view, &it.past, own, it.recent.is_some());
        past::learn(view, &it.past, cache, own, cancel);
    }
    past::apply(view, &mut documents, cancel)?;

    for it in &repositories {
        let own = &mut it.own(&mut documents);
        let (Some(recent), History::Since(revision)) = (&it.recent, history) else {
            own.iter_mut().for_each(|document| document.past.gap = it.past.gap());
            continue;
        };
        since::keep_newly_broken(view, &it.past, recent, own, cancel)?;
        // Only history shows what is new, and a shallow clone that has the merge base has enough.
        if let Some(why) = it.past.gap().filter(|why| *why != HistoryError::Shallow) {
            bail!("cannot check since {revision}: {why}");
        }
    }
    make_anchors(view, &mut documents, cancel)?;
    ensure!(!cancel.is_cancelled(), "cancelled");
    Ok(documents.into_par_iter().map(checked_document).collect())
}

/// The history of some of the documents.
struct Repository<'v> {
    past: Past<'v>,
    recent: Option<Recent>,
    /// Their indexes, in order.
    documents: Vec<usize>,
}

impl Repository<'_> {
    fn own<'d>(&self, all: &'d mut [Resolved]) -> Vec<&'d mut Resolved> {
        let own = all
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| self.documents.binary_search(index).is_ok());
        own.map(|(_, document)| document).collect()
    }
}

fn open_repositories<'v>(
    view: &'v View,
    documents: &mut [Resolved],
    history: History,
    cancel: &CancellationToken,
) -> Result<Vec<Repository<'v>>> {
    let mut by_top = BTreeMap::<_, Vec<_>>::new();
    for (index, Resolved { document, .. }) in documents.iter().enumerate() {
        let disk = view
            .disk_path(&document.path)
            .filter(|_| history != History::Known && document.kind != DocumentKind::Foreign);
        disk.inspect(|disk| {
            by_top.entry(view.repository_of(disk).map(ToOwned::to_owned)).or_default().push(index)
        });
    }

    let mut repositories = Vec::new();
    for (top, own) in by_top {
        let past = Past::open(view, &documents[own[0]].document.path, cancel);
        let History::Since(revision) = history else {
            repositories.extend(past.map(|past| Repository { past, recent: None, documents: own }));
            continue;
        };

        // A submodule has revisions of its own, and a check of its own.
        let is_nested =
            top.is_some_and(|top| view.root_of(&top).is_some_and(|root| root.path != top));
        match past.and_then(|past| Ok((Some(past.since(revision)?), past))) {
            Ok((recent, past)) => repositories.push(Repository { past, recent, documents: own }),
            Err(_) if is_nested => own.into_iter().for_each(|it| documents[it].places.clear()),
            Err(why) => return Err(why.context(format!("cannot check since {revision}"))),
        }
    }
    Ok(repositories)
}
