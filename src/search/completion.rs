//! The paths and the defined names that begin as a half-typed word does.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::{Index, Query, Role, Search, declared_name, role};
use crate::workspace::View;

const MAX_OF_EACH_KIND: usize = 20;
/// A shorter start fits a name in nearly every file.
const MIN_NAME_BYTES: usize = 2;
/// The user is typing, so the names in this many files must do.
const MAX_FILES_READ: usize = 1000;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Completion {
    pub text: String,
    pub kind: CompletionKind,
    /// For a symbol, the file that defines it.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CompletionKind {
    Path,
    Symbol,
}

/// Each candidate's text, with the role and path of the best file that has it.
type Candidates = BTreeMap<String, (Role, String)>;

impl Index {
    /// Paths, then symbols. Among each, source comes first, and then the shortest.
    pub fn complete(
        &self,
        view: &View,
        word: &str,
        cancel: &CancellationToken,
    ) -> Result<Vec<Completion>> {
        let paths = best(paths(view, word)?, CompletionKind::Path);
        let symbols = best(self.symbols(view, word, cancel)?, CompletionKind::Symbol);
        Ok(paths.chain(symbols).collect())
    }

    /// Completes the last name of `word`, in the files that hold its owner's name too.
    fn symbols(&self, view: &View, word: &str, cancel: &CancellationToken) -> Result<Candidates> {
        let owner = word.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        let (start, mut found) = (word[owner.len()..].to_lowercase(), Candidates::new());
        if start.len() < MIN_NAME_BYTES || owner.contains('/') {
            return Ok(found);
        }

        let pattern = format!(r"(?-u:\b){start}");
        let search = Search::of_names(&Query { pattern, ignore_case: true, ..Query::default() })?;
        let mut files_read = 0;
        self.search(view, &search, cancel, |file| {
            let (path, text) = (&file.document.path, file.document.text());
            if text.contains(owner.trim_end_matches(['.', ':', '#'])) {
                let names =
                    file.lines.iter().filter_map(|it| declared_name(it.text(&file.document)));
                for name in names.filter(|name| name.to_lowercase().starts_with(&start)) {
                    offer(&mut found, format!("{owner}{name}"), path);
                }
            }
            files_read += 1;
            if files_read < MAX_FILES_READ {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        Ok(found)
    }
}

/// A word may begin at any folder of a path. As in a shell, it completes to one more step.
fn paths(view: &View, word: &str) -> Result<Candidates> {
    let word = word.trim_start_matches("./");
    let mut found = Candidates::new();
    for path in view.listing()?.files.iter().map(|file| &file.path) {
        let mut starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
        let fits = |&at: &usize| {
            path.get(at..at + word.len()).is_some_and(|part| part.eq_ignore_ascii_case(word))
        };
        if let Some(typed) = starts.find(fits).map(|at| at + word.len()) {
            let end = path[typed..].find('/').map_or(path.len(), |slash| typed + slash + 1);
            offer(&mut found, path[..end].to_owned(), path);
        }
    }
    Ok(found)
}

fn offer(candidates: &mut Candidates, text: String, path: &str) {
    let role = role(path);
    if candidates.get(&text).is_none_or(|(best, _)| role < *best) {
        candidates.insert(text, (role, path.to_owned()));
    }
}

fn best(candidates: Candidates, kind: CompletionKind) -> impl Iterator<Item = Completion> {
    let mut sorted = Vec::from_iter(candidates);
    sorted.sort_by_key(|(text, (role, _))| (*role, text.len()));

    sorted.into_iter().take(MAX_OF_EACH_KIND).map(move |(text, (_, path))| {
        let detail = if kind == CompletionKind::Symbol { path } else { String::new() };
        Completion { text, kind, detail }
    })
}
