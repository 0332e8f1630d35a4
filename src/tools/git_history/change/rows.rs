//! The rows of a change's layout, and how a model gets them.

use std::ops::Range;
use std::sync::Arc;

use crate::git::{Commit, FileDiff};
use crate::search::Use;
use crate::search::outline::Outline;
use crate::sourced::{Sourced, from_file, from_no_file, sourced};
use crate::tools::git_history::commits;
use crate::tools::git_history::patch::{self, Patch};
use crate::tools::{Page, uses};
use crate::workspace::Document;

/// For a path, a commit's id, and the signs around them.
const HEADING_BYTES: usize = 30;
const HOW_TO_SEE: &str = "Give a file or folder as path to see all of its changes.";

pub enum Row {
    Title(&'static str),
    Say(Sourced),
    /// An entry of a list.
    Item(Sourced),
    /// A sentence, with the commits that it names.
    Naming(Sourced, Vec<String>),
    Commit {
        commit: Commit,
        note: Option<String>,
        message_bytes: usize,
    },
    /// The two versions of the file whose edits follow.
    File(FileDiff),
    Edit {
        document: Arc<Document>,
        /// The definition's name and lines. None for the rest of the file.
        place: Option<(String, Range<u32>)>,
        what: Sourced,
        /// Its hunks, and the most that they may take.
        patch: Option<(Patch, usize)>,
    },
    Use(Use),
    /// A line of a document, and what no longer holds of it.
    Finding(Arc<Document>, u32, Sourced),
    /// What a call with a path would show.
    LeftOut(Sourced),
}

impl Row {
    /// At least what it takes on a page.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Title(title) => title.len() + 4,
            Self::Say(text) | Self::Item(text) | Self::Naming(text, _) => text.len() + 1,
            Self::LeftOut(text) => text.len() + HOW_TO_SEE.len(),
            Self::Commit { commit, message_bytes, .. } => {
                commit.to_string().len() + commit.body().len().min(*message_bytes) + HEADING_BYTES
            }
            Self::File(diff) => patch::heading(diff).len() + 1,
            Self::Edit { place, what, patch, .. } => {
                let hunks = patch.as_ref().map_or(0, |(_, bytes)| *bytes);
                place.as_ref().map_or(0, |it| it.0.len()) + what.len() + hunks + 16
            }
            Self::Finding(document, line, why) => {
                document.path.len()
                    + document.line(*line).len().min(160)
                    + why.len()
                    + HEADING_BYTES
            }
            Self::Use(it) => {
                let line = it.document.line(it.mention.line).trim().len().min(160);
                it.document.path.len() + it.title().len() + line + HEADING_BYTES
            }
        }
    }
}

/// All of some rows, which were chosen to fit already.
pub fn page(rows: &[Row]) -> Page {
    let mut page = Page::new(usize::MAX);
    print(&mut page, rows);
    page
}

pub fn print(page: &mut Page, rows: &[Row]) {
    for row in rows {
        match row {
            Row::Title(title) => page.say(sourced!("\n# {}", *title)),
            Row::Say(text) | Row::Item(text) => page.say(text),
            Row::Naming(text, ids) => {
                page.say(text);
                ids.iter().for_each(|id| page.commit(id));
            }
            Row::Commit { commit, note, message_bytes } => {
                commits::headline(page, commit, note.as_ref().map(from_no_file));
                commits::message(page, commit, *message_bytes);
            }
            Row::LeftOut(text) => page.say(sourced!("[{} {}]", text, HOW_TO_SEE)),
            Row::File(diff) => page.say(patch::heading(diff)),
            Row::Edit { document, place, what, patch } => {
                let place = place
                    .as_ref()
                    .map(|(name, it)| format!("{name} {}-{}: ", it.start, it.end - 1));
                page.say(sourced!("@@ {}{}", from_file(document, place.unwrap_or_default()), what));
                if let Some((patch, max_bytes)) = patch {
                    patch.print(page, *max_bytes, &Outline::default());
                }
            }
            Row::Finding(document, line, why) => {
                page.say(why);
                page.brief(document, *line, &format!("  {}:", document.label()));
            }
            Row::Use(it) => {
                uses::print(page, it, if it.fits { "" } else { "by name only, " });
            }
        }
    }
}
