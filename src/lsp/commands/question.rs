//! Turns what the editor sends with a question into the workspace's paths and lines.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tower_lsp_server::ls_types::{Range, Uri};

use crate::answer::{Intent, Question, Span};
use crate::citation::follow::anchor;
use crate::lsp::documents::{Documents, file_of};
use crate::service::Service;
use crate::service::display::{Mark, fenced};
use crate::workspace::{Document, View};

/// A common name has thousands of references, and a briefing has room for a few dozen.
const MAX_LOCATIONS: usize = 500;

#[derive(Default, Deserialize)]
pub struct Asking {
    pub question: String,
    pub thread: Option<String>,
    /// The index of the answer that this replies to.
    pub reply_to: Option<usize>,
    pub uri: Option<Uri>,
    pub range: Option<Range>,
    pub excerpt: Option<String>,
    pub intent: Option<Intent>,
    pub definitions: Option<Vec<Location>>,
    pub references: Option<Vec<Location>>,
    pub run: Option<String>,
    #[serde(default)]
    pub background: bool,
}

/// A `Location` or a `LocationLink`.
#[derive(Deserialize)]
pub struct Location {
    #[serde(alias = "targetUri")]
    uri: Uri,
    #[serde(alias = "targetRange")]
    range: Range,
}

/// Lines of a file, as the editor had them when it asked.
pub struct Selection {
    file: PathBuf,
    lines: (u32, u32),
}

impl Asking {
    pub fn selection(&self, documents: &Documents) -> Option<Selection> {
        let (uri, range) = self.uri.as_ref().zip(self.range)?;
        Some(match documents.get(uri) {
            Some(open) => Selection { file: open.file.clone(), lines: open.text.file_lines(range) },
            None => Selection { file: file_of(uri)?, lines: lines(range) },
        })
    }

    /// The question, and the mark on which hover shows its answer.
    pub fn resolve(
        self,
        selection: Option<Selection>,
        service: &Service,
    ) -> Result<(Question, Option<Mark>)> {
        // A "yes" must not approve a search other than the one that the user was shown.
        if let Some((thread, index)) = self.thread.as_ref().zip(self.reply_to) {
            let is_last = service.thread(thread)?.len().checked_sub(1) == Some(index);
            ensure!(is_last, "this thread has gone on since, so the reply was not sent");
        }
        let view = &service.workspace().view();
        let mut text = self.question;
        if let Some(excerpt) = self.excerpt.filter(|excerpt| !excerpt.trim().is_empty()) {
            text = format!("{text}\n\n{}", fenced("", Document::new("", excerpt).text()));
        }
        let (selection, mark) =
            selection.map(|selection| selection.resolve(view)).transpose()?.unzip();
        let spans = |locations: Option<Vec<Location>>| {
            let visible =
                locations.into_iter().flatten().take(MAX_LOCATIONS).filter_map(|location| {
                    let place = view.locate(file_of(&location.uri)?.to_str()?).ok()?;
                    let (start_line, end_line) = lines(location.range);
                    Some(Span::new(place.path, start_line, end_line))
                });
            visible.collect()
        };
        let question = Question {
            text,
            thread: self.thread,
            selection,
            intent: self.intent.unwrap_or_default(),
            definitions: spans(self.definitions),
            references: spans(self.references),
            ..Default::default()
        };
        Ok((question, mark.flatten()))
    }
}

impl Selection {
    /// A selection that the policy hides gets no mark, and the service says why it is not read.
    fn resolve(self, view: &View) -> Result<(Span, Option<Mark>)> {
        let Self { file, lines: (start_line, end_line) } = self;
        let path =
            view.path_of(&file).with_context(|| format!("{} is not open", file.display()))?;
        view.grant(&path);
        let anchor = view.read(&path).ok().map(|document| anchor(&document, start_line, end_line));
        let mark = anchor.map(|anchor| Mark { file, start_line, end_line, anchor });
        Ok((Span::new(path, start_line, end_line), mark))
    }
}

/// The 1-based lines of a range in a document whose text is not at hand.
fn lines(range: Range) -> (u32, u32) {
    let (start, end) = (range.start.min(range.end), range.start.max(range.end));
    let first = start.line.saturating_add(1);
    (first, end.line.saturating_add(u32::from(end.character > 0)).max(first))
}
