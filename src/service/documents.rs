//! Checking the places that notes and other documents name, and mending them.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use super::Service;
use crate::answer::Span;
pub use crate::citation::follow::RenameCache;
use crate::documents::{self, DocumentKind, History, Unchecked};
pub use crate::documents::{
    CheckReport, CheckedCitation, CheckedDocument, DocumentPast, LostName, is_document, is_markdown,
};
use crate::git;
use crate::proposal::{Edit, Prepared, Target};
use crate::search::outline::outline;
use crate::text::one_line;
use crate::workspace::{Decoded, FileError, Hidden, MAX_FILE_BYTES, View};

/// The path that stands for standard input, in arguments and in reports.
pub const STANDARD_INPUT: &str = "-";
const MAX_SHOWN_LINE_CHARS: usize = 120;

/// Which documents get anchors when they are mended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchoring {
    InNotes,
    Everywhere,
}

impl Service {
    /// Checks the documents at these workspace paths. An open buffer counts in place of its file.
    /// One that does not exist comes back with no citations, and a hidden one is left out.
    pub fn check_documents(
        &self,
        paths: &[String],
        renames: &RenameCache,
        cancel: &CancellationToken,
    ) -> Result<CheckReport> {
        let view = self.workspace.view();
        let (documents, skipped) = self.read_documents(&view, paths, Anchoring::InNotes);
        report(&view, documents, skipped, renames, History::Read, cancel)
    }

    /// The same without waiting for history: only what `pasts` hold of it counts.
    pub fn check_documents_again(
        &self,
        paths: &[String],
        pasts: &HashMap<String, Arc<DocumentPast>>,
        renames: &RenameCache,
        cancel: &CancellationToken,
    ) -> Result<CheckReport> {
        let view = self.workspace.view();
        let (mut documents, skipped) = self.read_documents(&view, paths, Anchoring::InNotes);
        documents
            .iter_mut()
            .for_each(|it| it.past = pasts.get(&it.path).cloned().unwrap_or_default());
        report(&view, documents, skipped, renames, History::Known, cancel)
    }

    /// Checks every note. A folder that the user has named must exist.
    pub fn check_notes(
        &self,
        since: Option<&str>,
        cancel: &CancellationToken,
    ) -> Result<CheckReport> {
        let origin = self.settings.explain().iter().find(|origin| origin.key == "notes_dir");
        if let Some(origin) = origin.filter(|origin| origin.source != "default") {
            ensure!(
                self.notes_folder().exists(&self.workspace.view()),
                "the notes folder {} does not exist, or is hidden (named by {})",
                origin.value,
                origin.source
            );
        }
        let view = self.workspace.view();
        let (notes, skipped) = self.read_documents(&view, &self.note_paths()?, Anchoring::InNotes);
        let history = since.map_or(History::Read, History::Since);
        report(&view, notes, skipped, &RenameCache::default(), history, cancel)
    }

    /// Checks what a command line names: files, folders, and `input` for [`STANDARD_INPUT`].
    /// A relative path starts at the current folder, or else at the root.
    pub fn check_paths(
        &self,
        named: &[PathBuf],
        mut input: impl Read,
        anchoring: Anchoring,
        since: Option<&str>,
        cancel: &CancellationToken,
    ) -> Result<CheckReport> {
        let view = self.workspace.view();
        let (mut paths, mut foreign) = (Vec::new(), Vec::new());
        for path in named {
            if path.as_os_str() == STANDARD_INPUT {
                if !foreign.iter().any(|it: &Unchecked| it.name == STANDARD_INPUT) {
                    foreign.push(read_foreign(&view, STANDARD_INPUT, &mut input)?);
                }
                continue;
            }

            let name = path.to_string_lossy();
            let from_root = view.disk_path(&name).filter(|_| !path.exists());
            let path = from_root.as_ref().unwrap_or(path);
            let cannot_check = || format!("cannot check {name}");
            let is_folder = fs::metadata(path).with_context(cannot_check)?.is_dir();
            match view.locate(&std::path::absolute(path)?.to_string_lossy()) {
                Ok(place) if is_folder => paths.extend(documents_in(&view, &place.path)?),
                Ok(place) if !place.read_only => paths.push(place.path),
                // The user has named it, so it may be read although the workspace leaves it out.
                Ok(_) | Err(FileError::Hidden(_, Hidden::Outside | Hidden::Ignored))
                    if !is_folder =>
                {
                    let file = File::open(path).with_context(cannot_check)?;
                    foreign.push(read_foreign(&view, &name, file)?);
                }
                hidden => _ = hidden?,
            }
        }

        paths.sort_unstable();
        paths.dedup();
        let (mut documents, skipped) = self.read_documents(&view, &paths, anchoring);
        documents.extend(foreign);
        let history = since.map_or(History::Read, History::Since);
        report(&view, documents, skipped, &RenameCache::default(), history, cancel)
    }

    /// What stands at the start of each span, and in which definition.
    pub fn describe_lines<'a>(
        &self,
        spans: impl Iterator<Item = (&'a Span, Option<&'a str>)>,
    ) -> Vec<Option<String>> {
        let (view, mut outlines) = (self.workspace.view(), HashMap::new());
        let describe = |(span, revision): (&'a Span, Option<&'a str>)| {
            let file = match revision {
                Some(revision) => git::read_at(&view, &span.path, revision).ok()?,
                None => view.read_unstaged(&span.path).ok()?,
            };
            let outline = outlines.entry((&span.path, revision)).or_insert_with(|| outline(&file));
            let place = outline
                .enclosing(span.start_line)
                .map_or("outside any definition".to_owned(), |it| {
                    format!("in {} {} {}-{}", it.kind, it.qualified, it.start_line, it.end_line)
                });
            Some(match one_line(file.line(span.start_line), MAX_SHOWN_LINE_CHARS) {
                line if line.is_empty() => format!("is a blank line, {place}"),
                line => format!("is `{line}`, {place}"),
            })
        };
        spans.map(describe).collect()
    }

    /// Writes the mends of a report. It returns the outcome for each document that had any.
    pub fn mend<'a>(&self, report: &'a CheckReport) -> Vec<(&'a str, Result<()>)> {
        let mend = |(path, document): (&'a String, &CheckedDocument)| {
            let edits = Some(document.mends()).filter(|edits| !edits.is_empty())?;
            Some((path.as_str(), self.edit_note(document, edits).and_then(|it| it.write())))
        };
        report.documents.par_iter().filter_map(mend).collect()
    }

    /// Edits to a checked document, unless it has changed since.
    pub fn edit_note(&self, document: &CheckedDocument, edits: Vec<Edit>) -> Result<Prepared> {
        let target = Target::open(&self.workspace.view(), &document.path)?;
        let is_unchanged = target.text() == Some(&*document.text);
        ensure!(is_unchanged, "{} changed while it was checked: try again", document.path);
        Ok(target.with(edits))
    }

    /// The documents, and one line for each that could not be read.
    fn read_documents(
        &self,
        view: &View,
        paths: &[String],
        anchoring: Anchoring,
    ) -> (Vec<Unchecked>, Vec<String>) {
        let folder = self.notes_folder();
        let read = |path: &String| {
            let text = view.original(path)?.map(|it| it.text).unwrap_or_default();
            let is_note = folder.holds(path);
            let metadata = view.disk_path(path).and_then(|disk| fs::metadata(disk).ok());
            Ok(Unchecked {
                // A link would be noise in plain text.
                wants_anchors: is_note || (anchoring == Anchoring::Everywhere && is_markdown(path)),
                written_at: metadata.and_then(|it| it.modified().ok()),
                ..Unchecked::new(path, &text, folder.kind_of(path))
            })
        };

        let (mut documents, mut skipped) = (Vec::new(), Vec::new());
        for outcome in paths.par_iter().map(read).collect::<Vec<Result<_, FileError>>>() {
            match outcome {
                Ok(document) => documents.push(document),
                Err(FileError::Hidden(..)) => {}
                Err(error) => skipped.push(error.to_string()),
            }
        }
        (documents, skipped)
    }
}

fn report(
    view: &View,
    documents: Vec<Unchecked>,
    skipped: Vec<String>,
    renames: &RenameCache,
    history: History,
    cancel: &CancellationToken,
) -> Result<CheckReport> {
    let checked = documents::check(view, documents, renames, history, cancel)?.into_iter();
    Ok(CheckReport { documents: checked.map(|it| (it.path.clone(), it)).collect(), skipped })
}

fn documents_in(view: &View, folder: &str) -> Result<Vec<String>> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let is_visible = documents::visible_folder(view, &prefix).is_some();
    ensure!(is_visible, "cannot check {folder}: it is not a folder of the workspace");

    let found = documents::documents_below(view, &prefix)?;
    let name = if folder.is_empty() { "the workspace" } else { folder };
    ensure!(
        !found.is_empty(),
        "cannot check {name}: it holds no document (Markdown, reStructuredText or RDoc)"
    );
    Ok(found)
}

/// A text that is none of the workspace's files. Its paths start at the root or the current folder.
fn read_foreign(view: &View, name: &str, from: impl Read) -> Result<Unchecked> {
    let label = if name == STANDARD_INPUT { "standard input" } else { name };
    let mut bytes = Vec::new();
    let read = from.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    read.with_context(|| format!("cannot read {label}"))?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, FileError::TooLarge(label.to_owned()));
    let decoded = Decoded::new(&bytes).ok_or_else(|| FileError::Binary(label.to_owned()))?;

    let here = std::path::absolute(STANDARD_INPUT).ok().and_then(|path| view.path_of(&path));
    let path = here.filter(|path| Path::new(path).is_relative()).unwrap_or_default();
    Ok(Unchecked {
        name: name.to_owned(),
        ..Unchecked::new(&path, &decoded.text, DocumentKind::Foreign)
    })
}
