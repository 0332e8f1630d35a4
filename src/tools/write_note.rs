use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Page, Tool, ToolOutput};
use crate::citation::parse::Mention;
use crate::citation::{Quoting, verify};
use crate::documents::{self, NotesFolder};
use crate::proposal::{self, Staged, with_lf};
use crate::sourced::from_no_file;
use crate::workspace::FileError;

#[derive(Deserialize, JsonSchema)]
pub struct WriteNote {
    path: String,
    text: String,
}

impl Tool for WriteNote {
    const NAME: &str = "write_note";
    const DESCRIPTION: &str = "Propose a Markdown note. Give each citation its file; no excerpts.";

    fn run(self, context: &Context) -> Result<ToolOutput> {
        let view = &context.view;
        let path =
            NotesFolder::new(view.roots(), &context.settings.notes_dir).place(view, &self.path)?;
        let mut remarks = Vec::new();
        let staged = context.staging.propose(&path, |path, previous| {
            let text = match previous {
                Some(previous) => whole_file(context, path, previous, with_lf(&self.text))?,
                None => self.text,
            };
            let text = note_text(context, path, &text, previous, &mut remarks)?;

            // Links that the model copied from the old note may have moved or gone stale.
            let note = documents::check_text(view, path, &text, &context.cancel)?;
            let stale = note.faults().into_iter();
            remarks.extend(stale.map(|fault| {
                format!("Still stale: {fault}. Read it and cite it afresh as plain path:line.")
            }));
            Ok(proposal::apply(&text, &note.mends()))
        })?;
        Ok(receipt(context, &staged, &remarks))
    }
}

/// The text that takes the place of all of `current`. The model must know what it replaces, and
/// the file's last line keeps its line end, or the lack of one.
pub(super) fn whole_file(
    context: &Context,
    path: &str,
    current: &str,
    new: String,
) -> Result<String> {
    ensure!(
        current.is_empty() || was_read_in_full(context, path),
        "{path} exists: read all of it first, or change a part with edit_file's `old`."
    );

    Ok(match (current.ends_with('\n'), new.strip_suffix('\n')) {
        _ if current.is_empty() || new.is_empty() => new,
        (true, None) => new + "\n",
        // A line end that is the only change is meant.
        (false, Some(unended)) if unended != current => unended.to_owned(),
        _ => new,
    })
}

/// Either version will do: the model made the staged one out of the user's.
fn was_read_in_full(context: &Context, path: &str) -> bool {
    let versions = [context.view.read_unstaged(path), context.view.read(path)];
    versions.iter().any(|version| match version {
        Ok(document) => context.ledger.showed(document, 1, document.line_count()),
        Err(error) => matches!(error, FileError::Missing(_)),
    })
}

/// The note that a model's text makes, with a remark for each citation that did not become a link.
pub(super) fn note_text(
    context: &Context,
    path: &str,
    text: &str,
    previous: Option<&str>,
    remarks: &mut Vec<String>,
) -> Result<String> {
    let Context { view, ledger, .. } = context;
    let known: Vec<_> = ledger.paths().collect();
    let quoting = Quoting::of(context.settings.model.as_deref());
    let judge = |mention: &Mention| verify(&quoting.apply(mention.clone()), ledger, view);
    let composed = documents::compose(view, path, text, previous.unwrap_or(""), &known, judge)?;
    for citation in composed.citations.iter().filter(|citation| !citation.is_checked()) {
        let (label, reason) = (citation.label(), citation.reason().unwrap_or_default());
        remarks.push(format!("{label} is marked unverified and is not a link: {reason}. Read the lines and write it again, or drop it."));
    }
    Ok(composed.text)
}

pub(super) fn receipt(context: &Context, staged: &Staged, remarks: &[String]) -> ToolOutput {
    let Staged { id, path, bytes } = staged;
    let mut page = Page::new(context.max_bytes);
    page.say(from_no_file(format!("Proposed {id}: {path}, {bytes} bytes. Your reads now see this text; it is written only if the user accepts it.")));
    remarks.iter().for_each(|remark| page.say(from_no_file(remark)));
    page.into()
}
