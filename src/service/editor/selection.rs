//! What a question from an editor is about: selected lines, or what the cursor points at.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::versions::OldFile;
use crate::answer::{Selections, Span};
use crate::citation::follow::anchor;
use crate::search::outline::Definition;
use crate::service::Service;
use crate::service::display::TrackedLines;
use crate::workspace::Document;

pub struct Selection {
    pub source: SelectedIn,
    pub lines: (u32, u32),
    /// Set if no more than a word is selected, and the question is about what that stands for.
    pub pointer: Option<Pointer>,
}

pub enum SelectedIn {
    File(PathBuf),
    Version(OldFile),
}

/// The word at the cursor, which may be empty, and what is before it on its line.
#[derive(Default)]
pub struct Pointer {
    pub before: String,
    pub word: String,
}

pub struct Selected {
    pub span: Span,
    pub revision: Option<String>,
    /// The name that the cursor points at.
    pub name: Option<String>,
    /// For lines of today's files that the policy shows.
    pub tracked: Option<TrackedLines>,
}

impl Service {
    /// A selection that the policy hides is passed on as it is, and asking about it fails.
    pub fn select(&self, Selection { source, lines, pointer }: Selection) -> Result<Selected> {
        let (path, revision, file, document) = match source {
            SelectedIn::File(file) => {
                let view = self.workspace.view();
                let path = view.path_of(&file);
                let path = path.with_context(|| format!("{} is not open", file.display()))?;
                let view = self.workspace.view_with(&Selections::of([path.clone()]));
                (path.clone(), None, Some(file), view.read(&path).ok())
            }
            SelectedIn::Version(old) => {
                let document = self.read_old(&old)?;
                (old.path, Some(old.revision), None, Some(document))
            }
        };

        let pointed = pointer.zip(document.as_ref());
        let pointed =
            pointed.map(|(pointer, document)| self.pointed_at(document, lines.0, pointer));
        let ((first, last), name) = pointed.unwrap_or((lines, None));

        let span = Span::new(path, first, last);
        let tracked = file.zip(document).map(|(file, document)| TrackedLines {
            file,
            span: span.clone(),
            state: None,
            written: span.clone(),
            anchor: Some(anchor(&document, first, last)),
        });
        Ok(Selected { span, revision, name, tracked })
    }

    /// On a definition's head, or on a line with no word, the cursor means the whole definition.
    fn pointed_at(
        &self,
        document: &Arc<Document>,
        line: u32,
        Pointer { before, word }: Pointer,
    ) -> ((u32, u32), Option<String>) {
        let outline = self.index.outline(document);
        let is_head = |it: &&Definition| (it.start_line..=it.name_line).contains(&line);
        let heads = || outline.definitions.iter().filter(is_head);
        let head = heads().find(|it| it.name == word).or_else(|| heads().next());

        let has_word =
            line <= document.line_count() && document.line(line).contains(char::is_alphanumeric);
        let around = outline.enclosing(line);
        let lines = head.or(around.filter(|_| !has_word));
        let lines = lines.map_or((line, line), |it| (it.name_line.min(line), it.end_line));

        // What else stands before a definition's name is a keyword or a comment.
        let is_own_name = |head: &Definition| {
            let mut earlier = before.split(|c: char| !c.is_alphanumeric() && c != '_');
            let follows_name = line == head.name_line && earlier.any(|it| it == head.name);
            follows_name || before.trim_start().starts_with('@') || !outline.named(&word).is_empty()
        };
        let name = match !word.is_empty() && head.is_none_or(is_own_name) {
            true => Some(word.clone()),
            false => head.or(around).map(|it| it.name.clone()),
        };
        (lines, name)
    }
}
