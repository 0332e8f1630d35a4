//! Finds where a symbol is defined: an exact search for its name, then outlines of the likely files.

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use super::outline::{Definition, Kind, has_outline, is_parseable, without_call};
use super::terms::words;
use super::{FileMatches, Index, Role, Search, Shortlist, role};
use crate::language::holds_keys;
use crate::workspace::{Document, Skipped, View};

/// The source files that are parsed for one symbol.
const MAX_FILES: usize = 64;
/// Files in which no line looks like the definition are parsed only to make up this number.
const MIN_FILES: usize = 12;
/// The YAML, TOML and JSON files that are parsed for one symbol.
const MAX_KEY_FILES: usize = 12;

/// The files that are given for a name which may be defined where there is no outline.
const MAX_UNOUTLINED_FILES: usize = 4;

/// A definition, with the file that holds it.
pub type DefinitionInFile = (Arc<Document>, Definition);

impl Index {
    /// The definitions of `symbol`, bare or qualified: source first, then tests, then the rest.
    /// A key in a settings file counts only if no code defines the name, or if `symbol` is a path
    /// of keys such as `server.port`.
    pub fn definitions(
        &self,
        view: &View,
        symbol: &str,
        cancel: &CancellationToken,
    ) -> Result<Vec<DefinitionInFile>> {
        let names: Vec<_> = words(without_call(symbol)).collect();
        let Some((&name, owners)) = names.split_last() else { return Ok(Vec::new()) };

        let (mut code, mut settings) = (Shortlist::new(MAX_FILES), Shortlist::new(MAX_KEY_FILES));
        self.search(view, &Search::for_name(name)?, cancel, |found| {
            let Document { path, .. } = &*found.document;
            let text = found.document.text();
            if !is_parseable(text) {
                return ControlFlow::Continue(());
            }
            if !holds_keys(path) {
                let declares = found.declares(name);
                let names_owner =
                    owners.last().is_none_or(|it| text.contains(it) || path.contains(it));
                code.offer((!declares, !names_owner, role(path)), found);
            } else if owners.iter().all(|owner| text.contains(owner)) {
                settings.offer((!has_key(&found, name), role(path)), found);
            }
            ControlFlow::Continue(())
        })?;

        let likely = code.files().partition_point(|((unlikely, ..), _)| !unlikely);
        let parsed = likely.max(MIN_FILES).min(code.files().len());
        let mut found = self.defined_in(view, &code.files()[..parsed], symbol);
        let is_code = |(_, it): &DefinitionInFile| !matches!(it.kind, Kind::Key | Kind::Heading);
        if symbol.contains('.') || !found.iter().any(is_code) {
            found.extend(self.defined_in(view, settings.files(), symbol));
        } else {
            found.retain(|(_, it)| it.kind != Kind::Key);
        }

        found.sort_by_key(|(document, it)| (it.kind == Kind::Key, role(&document.path)));
        Ok(found)
    }

    /// Where [`Self::definitions`] is blind: the source files with no outline that hold a name, and
    /// the files that were not searched.
    pub fn unoutlined_holders(
        &self,
        view: &View,
        name: &str,
        cancel: &CancellationToken,
    ) -> Result<(Vec<FileMatches>, Skipped)> {
        let mut best = Shortlist::new(MAX_UNOUTLINED_FILES);
        let coverage = self.search(view, &Search::for_name(name)?, cancel, |found| {
            let (role, declares) = (role(&found.document.path), found.declares(name));
            if (role == Role::Source || declares) && !has_outline(&found.document) {
                best.offer((!declares, role), found);
            }
            ControlFlow::Continue(())
        })?;
        Ok((best.into_files().into_iter().map(|(_, found)| found).collect(), coverage.skipped))
    }

    pub(super) fn defined_in<Order: Sync>(
        &self,
        view: &View,
        files: &[(Order, FileMatches)],
        symbol: &str,
    ) -> Vec<DefinitionInFile> {
        let in_file = |(_, found): &(_, FileMatches)| {
            // The view's copy, which is the one that citations are checked against.
            let Ok(document) = view.read(&found.document.path) else { return Vec::new() };
            let outline = self.outline(&document);
            outline.named(symbol).into_iter().map(|it| (document.clone(), it.clone())).collect()
        };
        files.par_iter().flat_map_iter(in_file).collect()
    }
}

/// Whether `name` is followed somewhere by what follows a key, as in `name:` or `[name]`.
fn has_key(found: &FileMatches, name: &str) -> bool {
    found.lines.iter().any(|line| {
        let mut rests = line.text(&found.document).split(name).skip(1);
        rests.any(|rest| rest.trim_start_matches(['"', '\'', ' ']).starts_with([':', '=', ']']))
    })
}
