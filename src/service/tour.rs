//! A note in the shape of an answer, so that it can be shown and walked as one.
//!
//! Invariant: a note may come from anyone, so what it cites is read under the plain file policy.

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::Service;
use super::display::{LiveAnswer, LiveNote, NoteSummary, TrackedLines};
use crate::answer::{Answer, AnswerKind, Citation, State};
use crate::citation::claim;
use crate::citation::follow::RenameCache;
use crate::citation::parse::mentions;
use crate::documents::{self, CheckedCitation, CheckedDocument};
use crate::text::{counted, one_line, pattern};
use crate::workspace::secrets;

const MAX_TITLE_CHARS: usize = 160;

impl Service {
    /// Every note, by its path.
    pub fn notes(&self, cancel: &CancellationToken) -> Result<Vec<NoteSummary>> {
        let report = self.check_documents(&self.note_paths()?, &RenameCache::default(), cancel)?;
        Ok(report.documents.values().map(summary).collect())
    }

    /// A note by its name or path, with one citation for each step, at today's lines.
    pub fn note(&self, name: &str, cancel: &CancellationToken) -> Result<LiveAnswer> {
        let view = self.workspace.view();
        let document = view.read(&self.notes_folder().place(&view, name)?)?;
        let checked = documents::check_text(&view, &document.path, document.text(), cancel)?;

        let track = |step: &CheckedCitation| {
            let file = view.locate(&step.span.path).ok().filter(|_| step.revision.is_none())?.disk;
            let (span, written) = (step.span.clone(), step.written.clone());
            Some(TrackedLines { file, span, state: Some(step.state), written, anchor: None })
        };
        let note = LiveNote { summary: summary(&checked), file: view.locate(&checked.path)?.disk };
        let answer = Answer { question: note.summary.title.clone(), ..as_answer(&checked) };
        let cited = steps(&checked).map(track).collect();
        Ok(LiveAnswer { answer, cited, asked: None, note: Some(note) })
    }
}

fn steps(note: &CheckedDocument) -> impl Iterator<Item = &CheckedCitation> {
    note.citations.iter().filter(|citation| citation.has_lines)
}

fn summary(note: &CheckedDocument) -> NoteSummary {
    let count = |state| note.citations.iter().filter(|it| it.state == state).count();
    let [moved, changed, gone] = [State::Moved, State::Changed, State::Gone].map(count);
    let gone = gone + note.names.len();

    let troubles = [(changed, "changed"), (gone, "gone"), (moved, "moved")];
    let troubles = troubles.iter().filter(|(count, _)| *count > 0);
    let troubles: Vec<_> = troubles.map(|(count, word)| format!("{count} {word}")).collect();
    let mut state = counted(steps(note).count(), "step");
    state.extend((!troubles.is_empty()).then(|| format!(" · {}", troubles.join(", "))));

    let title = one_line(&secrets::mask(&note.title), MAX_TITLE_CHARS);
    NoteSummary { path: note.path.clone(), title, state, moved, stale: changed + gone }
}

/// The note's text below its title, with each step spelled as today's `path:line`.
fn as_answer(note: &CheckedDocument) -> Answer {
    pattern!(HEAD, r"\A(?:---\r?\n(?s:.*?)\n---\r?\n)?\s*(?:# .*\n?)?");
    let head = HEAD.find(&note.text).map_or(0, |head| head.end());
    let first_step = steps(note).next().map_or(head, |step| step.range.start);

    let (mut text, mut citations) = (String::new(), Vec::new());
    let mut copied = if first_step < head { 0 } else { head };
    for step in steps(note) {
        let mut citation = citation(step);
        let (before, after) = words_around(&note.text[step.range.clone()]);
        text.extend([&note.text[copied..step.range.start], &before]);
        let mention = text.len()..text.len() + citation.label().len();
        text.extend([citation.label().as_str(), after]);

        citation.mentions.push(mention);
        citations.push(citation);
        copied = step.range.end;
    }
    text += &note.text[copied..];

    for citation in &mut citations {
        citation.claim = claim(&text, citation.mentions[0].clone());
    }
    let whole_files = note.citations.iter().filter(|citation| !citation.has_lines);
    let mut warnings: Vec<_> = whole_files.filter_map(|it| it.message.clone()).collect();
    warnings.extend(note.names.iter().map(|name| name.message.clone()));
    Answer { kind: AnswerKind::Model, text, citations, warnings, ..Answer::default() }
}

fn citation(step: &CheckedCitation) -> Citation {
    #[expect(clippy::disallowed_methods, reason = "the check of the note has looked for its lines")]
    let mut citation = Citation::checked(step.span.clone(), step.revision.clone(), None);
    citation.state = Some(step.state);
    citation
}

/// What stays of a citation's spelling on each side of its place: the author's own words in a link.
fn words_around(spelled: &str) -> (String, &str) {
    pattern!(LINK, r"(?s)\A\[(.*?)\]([(:])");
    let Some(link) = LINK.captures(spelled) else { return Default::default() };
    let label = link.get(1).map_or("", |label| label.as_str());

    match mentions(label).first() {
        // Links that use a definition then lead to its place.
        _ if &link[2] == ":" => (format!("[{label}]: "), ""),
        Some(place) => (label[..place.range.start].to_owned(), &label[place.range.end..]),
        None => (format!("{label} ("), ")"),
    }
}
