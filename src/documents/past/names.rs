//! Finds the names that the code defined when they were mentioned, and has lost since.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use super::lessons::{Lesson, MAX_MOVES, Removal, removal_of_file};
use crate::documents::folder::is_prose;
use crate::documents::names::{Name, Seeker, definition_of, may_define, new_name};
use crate::documents::resolve::Resolved;
use crate::documents::wording;
use crate::git::{CommitId, Past, Read};
use crate::search::outline::{Outline, outline};
use crate::workspace::{Decoded, Document, FileEntry, View};

/// Drops the names that are anywhere in the view's code.
pub fn keep_absent_names(
    view: &View,
    documents: &mut [Resolved],
    cancel: &CancellationToken,
) -> Result<()> {
    let names = distinct(documents.iter().flat_map(|it| &it.names).map(|(_, name)| name));
    if names.is_empty() {
        return Ok(());
    }

    let seeker = Seeker::new(&names);
    let in_file = |buffer: &mut Vec<u8>, file: &FileEntry| {
        let is_read = !is_prose(&file.path) && !cancel.is_cancelled();
        let decoded = is_read.then(|| Decoded::new(view.raw(file, buffer).ok()?)).flatten();
        let mut found = decoded.map(|it| seeker.in_file(&file.path, &it.text)).unwrap_or_default();
        found.extend(seeker.naming(&file.path));
        found
    };
    let present: HashSet<_> = view
        .listing()?
        .files
        .par_iter()
        .map_init(Vec::new, in_file)
        .flatten_iter()
        .map(|it| &names[it])
        .collect();
    ensure!(!cancel.is_cancelled(), "cancelled");

    documents.iter_mut().for_each(|it| it.names.retain(|(_, name)| !present.contains(name)));
    Ok(())
}

pub(super) fn learn(past: &Past, documents: &mut [&mut Resolved]) {
    let mut mentions = Vec::new();
    for (index, Resolved { document, names, past, .. }) in
        documents.iter().map(|it| &**it).enumerate()
    {
        for (range, name) in names {
            let Some(date) = past.date_of(range.start, &name.text) else { continue };
            if !(date.is_reworded && wording::says_it_was_removed(&document.text, range)) {
                mentions.push((index, range.start, date.commit, name.clone()));
            }
        }
    }

    let names = distinct(mentions.iter().map(|(.., name)| name));
    let numbers: HashMap<_, _> = names.iter().zip(0..).collect();
    let asked = distinct(
        mentions
            .iter()
            .map(|(.., commit, name)| (*commit, numbers[name]))
            .collect::<Vec<_>>()
            .iter(),
    );
    let seeker = Seeker::new(&names);

    let mut tracer = Tracer { past, outlines: HashMap::new() };
    let holders = past.holders(&asked, &|path: &str, read: Read| seeker.in_source(path, read));
    let removals: HashMap<_, _> = asked
        .iter()
        .zip(holders)
        .map(|(&(commit, name), paths)| {
            ((commit, name), tracer.removal(commit, &names[name], &paths))
        })
        .collect();
    for (index, start, commit, name) in mentions {
        if let Some(removal) = &removals[&(commit, numbers[&name])] {
            documents[index]
                .past
                .lessons
                .entry(start)
                .or_insert_with(|| Lesson::Removed(removal.clone()));
        }
    }
}

struct Tracer<'a> {
    past: &'a Past<'a>,
    outlines: HashMap<(String, u64), Rc<Outline>>,
}

impl Tracer<'_> {
    /// None unless one of the files that held a name in a commit defined it.
    fn removal(&mut self, mut from: CommitId, name: &Name, holders: &[String]) -> Option<Removal> {
        let (past, seeker) = (self.past, Seeker::new(std::slice::from_ref(name)));
        if let Some(file) = holders.iter().find(|path| seeker.naming(path).is_some()) {
            return removal_of_file(past, from, &name.text, file);
        }

        let mut path =
            holders.iter().find(|path| self.definition(Some(from), path, name).is_some())?.clone();
        for _ in 0..MAX_MOVES {
            let holds = |text: &str| {
                text.contains(seeker.longest_word()) && seeker.places(&path, text).next().is_some()
            };
            let loss = past.loss_of_text(from, &path, &holds)?;
            let arrivals = past.arrivals(loss, &holds);
            let moved_to = arrivals
                .into_iter()
                .find(|path| self.definition(loss.commit, path, name).is_some());
            if let Some((commit, moved_to)) = loss.commit.zip(moved_to) {
                (from, path) = (commit, moved_to);
                continue;
            }

            let mut renamed_to = || {
                let (old, lines) = self.definition(Some(loss.before), &path, name)?;
                let new =
                    past.file(loss.commit, past.renamed(loss, &path).as_ref().unwrap_or(&path))?;
                new_name(name, lines, &old, &new)
            };
            let (renamed_to, commit) = (renamed_to(), loss.commit.and_then(|it| past.commit(it)));
            return Some(Removal {
                subject: name.text.clone(),
                path,
                loss: Some(loss),
                commit,
                renamed_to,
            });
        }
        None
    }

    fn definition(
        &mut self,
        commit: Option<CommitId>,
        path: &str,
        name: &Name,
    ) -> Option<(Arc<Document>, Range<u32>)> {
        let file = may_define(path).then(|| self.past.file(commit, path))??;
        let outline = self
            .outlines
            .entry((path.to_owned(), file.version()))
            .or_insert_with(|| outline(&file).into());
        definition_of(name, &file, outline).map(|lines| (file, lines))
    }
}

fn distinct<'a, T: Clone + Eq + std::hash::Hash + 'a>(all: impl Iterator<Item = &'a T>) -> Vec<T> {
    let mut seen = HashSet::new();
    all.filter(|it| seen.insert(*it)).cloned().collect()
}
