//! Helps a user who is writing a question: where their cursor is, and how a word may go on.

use std::path::Path;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::Service;
use crate::answer::Cursor;
use crate::search::Completion;

/// No path or name that people type is longer.
const MAX_WORD_BYTES: usize = 300;

#[derive(Serialize, JsonSchema)]
pub struct Completions {
    /// The end of the text, which an item takes the place of.
    pub word: String,
    pub items: Vec<Completion>,
}

impl Service {
    /// None if the policy hides the file. Unlike a selection, an open file grants nothing.
    pub fn cursor_at(&self, file: &Path, line: u32) -> Option<Cursor> {
        let document = self.workspace.view().read(file.to_str()?).ok()?;
        let line = line.clamp(1, document.line_count().max(1));
        let definition =
            self.index.outline(&document).enclosing(line).map(|it| it.qualified.clone());
        Some(Cursor { path: document.path.clone(), line, definition })
    }

    /// The paths and symbols that the last word of a half-written question may become.
    pub fn complete(&self, text: &str, cancel: &CancellationToken) -> Result<Completions> {
        let word = word_being_typed(text);

        // `@` asks for a path, as it does in other tools.
        let items = match word.len() {
            1..=MAX_WORD_BYTES => {
                self.index.complete(&self.workspace.view(), word.trim_start_matches('@'), cancel)?
            }
            _ => Vec::new(),
        };
        Ok(Completions { word: word.to_owned(), items })
    }
}

pub(super) fn word_being_typed(text: &str) -> &str {
    text.rsplit(|c: char| c.is_whitespace() || "`'\"(,".contains(c)).next().unwrap_or_default()
}
