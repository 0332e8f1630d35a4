//! What "Refresh this note" asks: each stale step, with the code that it cited and the code now there.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::Service;
use crate::answer::{Question, Span, State, Task, TaskPlace};
use crate::documents::{self, CheckedCitation, CheckedDocument};
use crate::git::{LogPage, Repo, view_at};
use crate::text::pattern;
use crate::workspace::{Document, View};

/// The rest of a badly stale note is left to a second refresh.
const MAX_STEPS: usize = 20;
/// The cited code is sought in the last commit, and in so many that changed the note.
const MAX_COMMITS: usize = 5;
const MAX_SENTENCE_LINES: u32 = 10;

const FOR_STALE_STEPS: &str = "Change only its stale steps, which are above with their old and new \
    code. Use one edit_file call for each, all in one reply. Correct what is no longer true, and put \
    plain path:line of today's code in place of the whole stale link, even if the words still hold. \
    Search for code that is gone, and drop its step if nothing has taken its place. Then say in a \
    line each what changed.";
const FOR_WHOLE_NOTE: &str = "Nothing that it cites has changed. Read it and the code, and use \
    edit_file on only what is no longer true. Cite new places as plain path:line.";

impl Service {
    pub fn refresh_question(&self, name: &str, cancel: &CancellationToken) -> Result<Question> {
        let view = Arc::new(self.workspace.view());
        let document = view.read(&self.notes_folder().place(&view, name)?)?;
        let note = documents::check_text(&view, &document.path, document.text(), cancel)?;
        let stale: Vec<_> =
            note.citations.iter().filter(|it| it.is_stale()).take(MAX_STEPS).collect();
        let mut old = as_cited(&view, &note, &stale, cancel);

        let mut places = Vec::new();
        for (step, number) in stale.iter().zip(1..) {
            let mut add = |what: &str, span: Span, revision: Option<String>| {
                places.push(TaskPlace {
                    title: format!("Stale step {number}: {what}"),
                    span,
                    revision,
                });
            };
            let is_gone = step.state == State::Gone;
            add(step.message.as_deref().unwrap_or_default(), paragraph(&document, step.line), None);
            if let Some((span, commit)) = old.remove(&step.range.start) {
                add("the old code", span, Some(commit));
            }
            if !is_gone {
                add("today's code", step.span.clone(), step.revision.clone());
            }
        }

        places.extend(note.names.iter().take(MAX_STEPS).map(|name| TaskPlace {
            title: format!("Stale step: {}", name.message),
            span: paragraph(&document, name.line),
            revision: None,
        }));

        let instructions = if places.is_empty() { FOR_WHOLE_NOTE } else { FOR_STALE_STEPS };
        let (text, task) =
            (format!("Refresh the note {}.", note.path), Task { instructions, places });
        Ok(Question { text, task: Some(task), ..Question::default() })
    }
}

/// The lines that stale steps cited and a commit that still has them, by each step's first byte.
/// A step is left out if its code was never committed.
fn as_cited(
    today: &Arc<View>,
    note: &CheckedDocument,
    stale: &[&CheckedCitation],
    cancel: &CancellationToken,
) -> HashMap<usize, (Span, String)> {
    let commits = Repo::open(today, Some(&note.path), cancel.clone()).and_then(|repo| {
        let revisions = repo.revisions(None)?;
        let log = repo.log(&revisions, LogPage::first(MAX_COMMITS))?;
        let of_note = log.entries.into_iter().map(|entry| entry.commit.id);
        Ok([revisions.tip.id].into_iter().chain(of_note).collect::<Vec<_>>())
    });

    let mut found = HashMap::new();
    for commit in commits.unwrap_or_default() {
        if stale.iter().all(|step| found.contains_key(&step.range.start)) {
            break;
        }
        let then = view_at(today, &commit, None, cancel)
            .and_then(|then| documents::check_text(&then, &note.path, &note.text, cancel));
        let citations = then.into_iter().flat_map(|checked| checked.citations);
        for cited in citations.filter(|it| it.has_lines && !it.is_stale()) {
            found.entry(cited.range.start).or_insert((cited.span, commit.clone()));
        }
    }
    found
}

/// The paragraph or list item that holds a line.
fn paragraph(note: &Document, line: u32) -> Span {
    pattern!(BLOCK_START, r"^\s*(?:[-*+] |\d+[.)] |[#|]|$)");
    let goes_on = |line: &u32| {
        (2..=note.line_count()).contains(line)
            && !BLOCK_START.is_match(note.line(*line))
            && !note.line(line - 1).trim().is_empty()
    };
    let above = (line.saturating_sub(MAX_SENTENCE_LINES)..=line).rev().take_while(goes_on).count();
    let below = (line + 1..line + MAX_SENTENCE_LINES).take_while(goes_on).count();
    Span::new(&note.path, line - above as u32, line + below as u32)
}
