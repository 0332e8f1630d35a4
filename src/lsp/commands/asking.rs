//! Turns what the editor sends with a question into the workspace's paths and lines.

use anyhow::{Context, Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use tower_lsp_server::ls_types::{Position, ProgressToken, Range, Uri};

use super::preset::Preset;
use crate::answer::{Answer, Cursor, Intent, Question};
use crate::lsp::error::BadArguments;
use crate::lsp::schema::standard;
use crate::lsp::server::Server;
use crate::lsp::state::documents::file_of;
use crate::lsp::versions::{self, Past};
use crate::service::Service;
use crate::service::display::TrackedLines;
use crate::service::editor::{FileLines, SelectedIn, Selection, quoted};

/// A common name has thousands of references, and a briefing has room for a few dozen.
const MAX_LOCATIONS: usize = 500;

/// The argument of `askbase.ask`.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
pub struct Asking {
    /// It may be left out beside a `preset` or a `diff`.
    pub question: Option<String>,
    pub preset: Option<Preset>,
    pub thread: Option<String>,
    /// The index of the answer that this replies to.
    pub reply_to: Option<usize>,
    #[schemars(with = "Option<String>")]
    pub uri: Option<Uri>,
    #[schemars(with = "Option<standard::Range>")]
    pub range: Option<Range>,
    pub step: Option<NoteStep>,
    /// The branch, tag or commit to read in place of today's files.
    pub revision: Option<String>,
    /// The change to ask about: a commit, a range, `HEAD` for uncommitted work, or "" for this branch.
    pub diff: Option<String>,
    pub active: Option<ActivePosition>,
    pub excerpt: Option<String>,
    pub intent: Option<Intent>,
    #[schemars(with = "Option<Vec<standard::Location>>")]
    pub definitions: Option<Vec<Location>>,
    #[schemars(with = "Option<Vec<standard::Location>>")]
    pub references: Option<Vec<Location>>,
    pub run: Option<String>,
    #[serde(default)]
    pub background: bool,
    /// The request's own token, which is no part of the argument.
    #[schemars(skip)]
    pub progress: Option<ProgressToken>,
}

/// The step of a note that a question is about.
#[derive(Deserialize, Serialize, JsonSchema)]
pub struct NoteStep {
    note: String,
    citation: usize,
}

/// The editor's active file, and the cursor in it.
#[derive(Deserialize, Serialize, JsonSchema)]
pub struct ActivePosition {
    #[schemars(with = "String")]
    uri: Uri,
    #[schemars(with = "standard::Position")]
    position: Position,
}

impl ActivePosition {
    pub fn cursor(&self, service: &Service) -> Option<Cursor> {
        service.cursor_at(&file_of(&self.uri)?, self.position.line.saturating_add(1))
    }
}

/// A `Location` or a `LocationLink`.
#[derive(Deserialize, Serialize)]
pub struct Location {
    #[serde(alias = "targetUri")]
    uri: Uri,
    #[serde(alias = "targetRange")]
    range: Range,
}

/// A question, and the lines on which hover will show its answer.
pub type PreparedQuestion = (Question, Option<TrackedLines>);

impl Asking {
    /// The next question in an answer's thread, or the reply that it waits for.
    pub fn follow_up(answer: &Answer, question: String) -> Self {
        let reply_to = answer.pending.as_ref().map(|_| answer.index);
        let (question, thread) = (Some(question), Some(answer.thread.clone()));
        Self { question, thread, reply_to, ..Default::default() }
    }

    /// Call it before any later edit is taken in, since the range refers to the text as it is now.
    pub fn selection(&self, server: &Server) -> Option<Selection> {
        let (uri, range) = self.uri.as_ref().zip(self.range)?;
        let (past, state) = (versions::at(server, uri), server.state.lock());
        let (file, lines, pointer) = match state.documents.get(uri) {
            Some(open) => (open.file.clone(), open.text.file_lines(range), open.pointer(range)),
            None => {
                let (file, lines) = unopened_lines(uri, range)?;
                (file, lines, (range.start == range.end).then(Default::default))
            }
        };

        let source = match past {
            Some(Past::File(old)) => SelectedIn::Version(old),
            _ => SelectedIn::File(file),
        };
        Some(Selection { source, lines, pointer: pointer.filter(|_| self.intent().is_some()) })
    }

    fn intent(&self) -> Option<Intent> {
        self.intent.or(self.preset.and_then(Preset::intent))
    }

    pub fn prepare(
        self,
        selection: Option<Selection>,
        service: &Service,
    ) -> Result<PreparedQuestion> {
        let step = self.step.as_ref().map(|step| step.look_up(service)).transpose()?;
        let (sentence, of_step) = step.unzip();
        let selected = selection.or(of_step.flatten()).map(|it| service.select(it)).transpose()?;

        let name = selected.as_ref().and_then(|it| it.name.as_deref());
        let text = self.question.clone().or(self.preset.map(|it| it.question(name)));
        let Some(text) = text.or(self.diff.as_ref().map(|_| String::new())) else {
            bail!(BadArguments("askbase.ask needs a `question`, a `preset` or a `diff`".into()));
        };
        let excerpt = self.excerpt.clone().filter(|excerpt| !excerpt.trim().is_empty());
        let parts: Vec<_> = [text].into_iter().chain(excerpt.map(quoted)).chain(sentence).collect();

        let spans = |locations: Option<Vec<Location>>| {
            let locations = locations.into_iter().flatten().take(MAX_LOCATIONS);
            service.visible_spans(locations.filter_map(|it| unopened_lines(&it.uri, it.range)))
        };
        let question = Question {
            text: parts.join("\n\n"),
            intent: self.intent().unwrap_or_default(),
            diff: self.diff,
            thread: self.thread,
            reply_to: self.reply_to,
            selection: selected.as_ref().map(|it| it.span.clone()),
            is_selection_old: selected.as_ref().is_some_and(|it| it.revision.is_some()),
            revision: selected.as_ref().and_then(|it| it.revision.clone()).or(self.revision),
            cursor: self.active.filter(|_| selected.is_none()).and_then(|it| it.cursor(service)),
            definitions: spans(self.definitions),
            references: spans(self.references),
            ..Default::default()
        };
        Ok((question, selected.and_then(|it| it.tracked)))
    }
}

impl NoteStep {
    /// The step's own sentence, and its lines unless they are gone.
    fn look_up(&self, service: &Service) -> Result<(String, Option<Selection>)> {
        let Self { note, citation } = self;
        let live = service.note(note, &CancellationToken::new())?;
        let (steps, number) = (&live.answer.citations, citation.saturating_add(1));
        let step = steps.get(*citation).with_context(|| format!("{note} has no step {number}"))?;

        let sentence = format!("Step {number} of {} of {note}: {}", steps.len(), step.claim);
        let selection = live.file(*citation).map(|file| Selection {
            source: SelectedIn::File(file.to_owned()),
            lines: (step.span.start_line, step.span.end_line),
            pointer: None,
        });
        Ok((sentence, selection))
    }
}

/// The 1-based lines of a range in a document whose text is not at hand.
fn unopened_lines(uri: &Uri, range: Range) -> Option<FileLines> {
    let (start, end) = (range.start.min(range.end), range.start.max(range.end));
    let first = start.line.saturating_add(1);
    let last = end.line.saturating_add(u32::from(end.character > 0));
    Some((file_of(uri)?, (first, last.max(first))))
}
