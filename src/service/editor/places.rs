//! Between an editor's files and the workspace's places: what a `path:line` names.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use crate::answer::Span;
use crate::citation::parse::{Mention, mentions};
use crate::markdown::rewrite::code_block;
use crate::service::Service;
use crate::service::display::LiveAnswer;
use crate::text::clip;
use crate::workspace::{Document, FileError, View};

const MAX_PREVIEW_LINES: u32 = 30;
/// A minified bundle is a single line.
const MAX_PREVIEW_LINE_BYTES: usize = 300;

/// A file, and the first and last of some lines in it.
pub type FileLines = (PathBuf, (u32, u32));

/// A `path:line` in a text, which need not exist.
pub struct NamedPlace {
    /// The bytes that spell it.
    pub range: Range<usize>,
    pub span: Span,
    pub revision: Option<String>,
}

/// Lines that exist and that the file policy shows.
pub struct Excerpt {
    pub span: Span,
    pub revision: Option<String>,
    /// `None` for a version from history.
    pub file: Option<PathBuf>,
    document: Arc<Document>,
}

pub fn places_named(text: &str) -> impl Iterator<Item = NamedPlace> {
    let place =
        |it: Mention| NamedPlace { span: it.span(), range: it.range, revision: it.revision };
    mentions(text).into_iter().map(place)
}

/// Text that is in no file, as a code block with its secrets masked.
pub fn quoted(text: String) -> String {
    code_block("", Document::new("", text).text())
}

impl Service {
    /// The workspace path of a file, whether or not the policy shows it.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        self.workspace.view().path_of(file)
    }

    /// Those of the lines that the file policy shows.
    pub fn visible_spans(&self, lines: impl Iterator<Item = FileLines>) -> Vec<Span> {
        let view = self.workspace.view();
        let span = |(file, (first, last)): FileLines| {
            Some(Span::new(view.locate(file.to_str()?).ok()?.path, first, last))
        };
        lines.filter_map(span).collect()
    }

    /// The lines at a place that the file `source` names.
    pub fn read_place(&self, source: &Path, place: &NamedPlace) -> Option<Excerpt> {
        let (view, revision) = (self.workspace.view(), place.revision.as_deref());
        let read = |path| Excerpt::read(&view, Span { path, ..place.span }, revision).ok();
        readings(&view, source, &place.span.path).find_map(read)
    }

    /// The file of each place that `source` names, if there is one. No file is read.
    pub fn files_at(&self, source: &Path, places: &[NamedPlace]) -> Vec<Option<PathBuf>> {
        let view = self.workspace.view();
        // Most readings are no file, which is quicker to tell than what the policy says.
        let exists = |path: &String| view.disk_path(path).is_some_and(|file| file.is_file());
        let file = |place: &NamedPlace| {
            let mut paths = readings(&view, source, &place.span.path).filter(exists);
            paths.find_map(|path| Some(view.locate(&path).ok()?.disk))
        };
        places.iter().map(file).collect()
    }

    /// The lines of an answer's citation, by its position.
    pub fn open_citation(&self, live: &LiveAnswer, position: usize) -> Result<Excerpt> {
        let citation = live.answer.citations.get(position);
        let citation =
            citation.with_context(|| format!("that answer has no citation {position}"))?;
        let view = self.workspace.view_with(&live.answer.selections);
        if !live.opens(position) {
            if let Err(hidden @ FileError::Hidden(..)) = view.locate(&citation.span.path) {
                return Err(hidden.into());
            }
            let why =
                if citation.is_checked() { "is no longer there" } else { "could not be verified" };
            bail!("{} {why}, so it does not open", citation.label());
        }

        Excerpt::read(&view, citation.span.clone(), citation.revision.as_deref())
    }
}

impl Excerpt {
    fn read(view: &View, span: Span, revision: Option<&str>) -> Result<Self> {
        let (document, file) = match revision {
            Some(revision) => (crate::git::read_at(view, &span.path, revision)?, None),
            None => (view.read(&span.path)?, Some(view.locate(&span.path)?.disk)),
        };

        let (path, first, line_count) = (&document.path, span.start_line, document.line_count());
        ensure!((1..=line_count).contains(&first), "{path} has no line {first}");
        let span = Span::new(path, first, span.end_line.clamp(first, line_count));
        Ok(Self { span, revision: document.revision.clone(), file, document })
    }

    /// The whole file that holds the lines.
    pub fn file_text(&self) -> &str {
        self.document.text()
    }

    /// The first of the lines, each cut to a width that can be read.
    pub fn preview(&self) -> String {
        let Span { start_line, end_line, .. } = self.span;
        let last = end_line.min(start_line.saturating_add(MAX_PREVIEW_LINES - 1));
        let cut = |line| clip(line, MAX_PREVIEW_LINE_BYTES).to_string();
        let more = (last < end_line).then(|| "…".to_owned());
        self.document.lines(start_line, last).map(cut).chain(more).collect::<Vec<_>>().join("\n")
    }
}

/// A path is read as the workspace's, then from the folder of `source`, then from its root.
fn readings<'a>(view: &'a View, source: &'a Path, path: &'a str) -> impl Iterator<Item = String> {
    let root = view.root_of(source).filter(|root| !root.prefix.is_empty());
    let folders = source.parent().into_iter().chain(root.map(|root| &*root.path));
    let nearby = folders.filter_map(move |folder| folder.join(path).to_str().map(String::from));
    std::iter::once(path.to_owned()).chain(nearby)
}
