//! What depends on the changed definitions: the uses that the change left alone, and the tests.

use std::cmp::Reverse;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use tokio_util::sync::CancellationToken;

use super::{ChangeReport, Edit, EditKind};
use crate::search::outline::{Definition, Kind, Syntax};
use crate::search::{Index, Role, Sought, Use, Uses};
use crate::workspace::{Skipped, View};

/// They share one search.
const MAX_NAMES: usize = 120;

/// Code calls these by the name of their class.
const CONSTRUCTORS: [&str; 3] = ["__init__", "constructor", "initialize"];

pub struct Reach<'a> {
    /// Those that may break their users come first, then the largest changes.
    pub definitions: Vec<Reached<'a>>,
    /// How many more changed definitions there are, whose names were not searched for.
    pub unsought: usize,
    pub skipped: Skipped,
}

pub struct Reached<'a> {
    pub edit: &'a Edit,
    /// What was searched for: the definition's earlier name, or a constructor's class.
    pub name: String,
    pub is_source: bool,
    /// Those on lines that the change did not write.
    pub untouched: Uses,
    pub touched: Vec<Use>,
}

impl ChangeReport {
    /// `view` is that of the range's end.
    pub fn reach(
        &self,
        view: &View,
        index: &Index,
        cancel: &CancellationToken,
    ) -> Result<Reach<'_>> {
        let mut wanted = Vec::new();
        for file in &self.files {
            for edit in file.edits().iter().filter(|it| !it.is_inner) {
                let is_source = file.role == Role::Source && !edit.is_in_test_module();
                let matters = edit.may_break_users() || is_source && edit.kind.is_behaviour();
                wanted.extend(sought(edit).filter(|_| matters).map(|it| ((edit, is_source), it)));
            }
        }
        wanted.sort_by_key(|((edit, is_source), _)| {
            (
                !is_source,
                !edit.may_break_users(),
                edit.kind == EditKind::Added,
                Reverse(edit.weight),
            )
        });
        // One definition may stand in several files, one for each system.
        let mut known = FxHashSet::default();
        wanted.retain(|((edit, _), it)| {
            let folder = edit.document().path.rsplit_once('/').map(|(folder, _)| folder);
            known.insert((it.definitions[0].1.qualified.clone(), folder, edit.kind as u8))
        });
        let unsought = wanted.split_off(wanted.len().min(MAX_NAMES)).len();

        let (edits, sought): (Vec<_>, Vec<_>) = wanted.into_iter().unzip();
        let (uses, skipped) = index.uses(view, &sought, cancel)?;

        let files: FxHashMap<_, _> = self.files.iter().map(|it| (&it.change.path, it)).collect();
        let is_touched = |Use { document, mention, .. }: &mut Use| {
            files
                .get(&document.path)
                .is_some_and(|it| it.touches(&(mention.line..mention.last_line + 1)))
        };
        let reached = edits.into_iter().zip(sought).zip(uses).map(
            |(((edit, is_source), it), mut untouched)| {
                let touched = untouched.lines.extract_if(.., is_touched).collect();
                Reached { edit, name: it.name, is_source, untouched, touched }
            },
        );
        Ok(Reach { definitions: reached.collect(), unsought, skipped })
    }
}

impl Edit {
    /// Whether code that names it may have to change too.
    pub fn may_break_users(&self) -> bool {
        matches!(self.kind, EditKind::Removed | EditKind::Renamed | EditKind::Signature)
            || self.before.is_some()
    }

    /// It has another home, but is still called as it was.
    pub fn has_only_moved(&self) -> bool {
        self.before.is_some() && !matches!(self.kind, EditKind::Renamed | EditKind::Signature)
    }
}

impl Reached<'_> {
    /// Whether a use that the change left alone may no longer work. Of what merely moved, that is
    /// only one which names its old home.
    pub fn is_at_stake(&self, it: &Use) -> bool {
        let edit = self.edit;
        match &edit.before {
            Some((file, was)) if edit.has_only_moved() => {
                let stem = file.path.rsplit('/').next().and_then(|it| it.split('.').next());
                let line = it.document.line(it.mention.line);
                let names_home = was.owner().or(stem).is_some_and(|home| line.contains(home));
                let is_qualified = it.mention.syntax == Syntax::Import
                    || line.contains(&format!(".{}", self.name));
                it.fits && names_home && is_qualified && file.path != it.document.path
            }
            _ => {
                it.fits && (edit.kind != EditKind::Signature || it.mention.syntax != Syntax::Import)
            }
        }
    }

    /// Every line of a test that holds the name.
    pub fn in_tests(&self) -> impl Iterator<Item = &Use> {
        self.touched.iter().chain(&self.untouched.lines).filter(|it| it.role == Role::Test)
    }
}

fn sought(edit: &Edit) -> Option<Sought> {
    let now = edit.definition.clone().filter(|it| it.kind != Kind::Impl)?;
    let mut definitions: Vec<_> =
        edit.before.clone().into_iter().chain([(edit.document().clone(), now)]).collect();

    for (_, it) in &mut definitions {
        if let Some((class, _)) =
            it.qualified.rsplit_once('.').filter(|_| CONSTRUCTORS.contains(&&*it.name))
        {
            let (name, qualified) = (it.owner()?.to_owned(), class.to_owned());
            *it = Definition { name, qualified, kind: Kind::Class, ..it.clone() };
        }
    }
    // The language itself calls such a method, and no code names it.
    let name = Some(definitions[0].1.name.clone()).filter(|it| !it.ends_with("__"))?;
    Some(Sought::new(&name, definitions))
}
