use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;

use super::write_note::{note_text, receipt, whole_file};
use super::{Context, Tool, ToolOutput, explain_failure};
use crate::documents::NotesFolder;
use crate::proposal::with_lf;
use crate::workspace::FileError;

/// Enough places for the model to pick the one that it meant.
const MAX_LISTED_PLACES: usize = 8;

#[derive(Deserialize, JsonSchema)]
pub struct EditFile {
    path: String,
    old: String,
    new: String,
}

impl Tool for EditFile {
    const NAME: &str = "edit_file";
    const DESCRIPTION: &str =
        "Propose replacing old, which must occur once, with new. Empty old: the whole file.";

    fn run(self, context: &Context) -> Result<ToolOutput> {
        let view = &context.view;
        let (old, new) = (with_lf(self.old.trim_start_matches('\u{feff}')), with_lf(&self.new));

        let mut remarks = Vec::new();
        let staged = context.staging.propose(&self.path, |path, current| {
            let text = match current {
                None if old.is_empty() => new,
                None => return Err(explain_failure(view, FileError::Missing(path.to_owned()))),
                Some(current) if old.is_empty() => whole_file(context, path, current, new)?,
                Some(current) => replace_once(path, current, &old, &new)?,
            };
            match NotesFolder::new(view.roots(), &context.settings.notes_dir).holds(path) {
                true => note_text(context, path, &text, current, &mut remarks),
                false => Ok(text),
            }
        })?;
        Ok(receipt(context, &staged, &remarks))
    }
}

fn replace_once(path: &str, text: &str, old: &str, new: &str) -> Result<String> {
    // Occurrences may overlap, as "aa" does in "aaa".
    let next = |at: &usize| {
        let from = text.ceil_char_boundary(at + 1);
        Some(from + text[from..].find(old)?)
    };
    let places: Vec<_> =
        std::iter::successors(text.find(old), next).take(MAX_LISTED_PLACES).collect();
    match places[..] {
        [at] => Ok([&text[..at], new, &text[at + old.len()..]].concat()),
        [] => bail!("`old` is not in {path}.{}", advice_on_miss(text, old)),
        _ => {
            let lines: Vec<_> = places.iter().map(|&at| line_at(text, at).to_string()).collect();
            bail!(
                "`old` occurs more than once in {path} (lines {}). Add the lines around it.",
                lines.join(", ")
            )
        }
    }
}

fn advice_on_miss(text: &str, old: &str) -> String {
    if let Some(at) = find_apart_from_white_space(text, old) {
        let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
        let mut lines = text[start..].lines().take(old.lines().count());
        let blanks = if lines.any(|line| line.contains('\t')) { "tabs" } else { "spaces" };
        return format!(
            " Only white space differs from the text at line {}, where the file uses {blanks}. \
             Give `old` and `new` the file's own indentation and line breaks.",
            line_at(text, at)
        );
    }

    let first_line = old.lines().map(str::trim).find(|line| !line.is_empty());
    let near = first_line.and_then(|line| text.find(line));
    let hint = near.map(|at| format!(" Its first line is at line {}.", line_at(text, at)));
    hint.unwrap_or_default() + " Read the lines and copy them exactly, without line numbers."
}

fn find_apart_from_white_space(text: &str, wanted: &str) -> Option<usize> {
    let squeeze = |text: &str| text.replace(char::is_whitespace, "");
    let (squeezed, wanted) = (squeeze(text), squeeze(wanted));
    let found = squeezed.find(&wanted).filter(|_| !wanted.is_empty())?;

    let mut visible = text.char_indices().filter(|(_, c)| !c.is_whitespace());
    visible.nth(squeezed[..found].chars().count()).map(|(at, _)| at)
}

fn line_at(text: &str, at: usize) -> usize {
    text[..at].matches('\n').count() + 1
}
