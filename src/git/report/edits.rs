//! Matches the parts of files before and after a change, through moves and renames.

use std::collections::BTreeMap;
use std::iter::once;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::parts::{self, Part};
use crate::git::FileDiff;
use crate::git::hunks::{self, Hunk, Ties};
use crate::git::story::likeness;
use crate::search::outline::{Definition, Kind, has_code_outline};
use crate::search::{DefinitionInFile, is_test_module};
use crate::text::pattern;
use crate::workspace::Document;

/// How alike a definition that vanished must be to one that appeared, to be the same one.
const MIN_LIKENESS_OF_NAMESAKE: f32 = 0.4;
const MIN_LIKENESS: f32 = 0.7;
/// Shorter definitions are alike by chance.
const MIN_RENAMED_TOKENS: usize = 15;
/// Past this many pairings, no renamed definition is looked for.
const MAX_PAIRINGS: usize = 10_000;
/// A longer new type is told member by member, as only some of it will fit.
const MAX_JOINED_LINES: usize = 60;
/// A new signature is few tokens, and is what breaks other code.
const WEIGHT_OF_SIGNATURE: usize = 150;

/// What a change did to one definition, or to the rest of a file.
pub struct Edit {
    pub kind: EditKind,
    /// As it is after the change, unless it was removed. None for the rest of the file.
    pub definition: Option<Definition>,
    /// What it was, if it had another name or file.
    pub before: Option<DefinitionInFile>,
    pub diff: FileDiff,
    /// How much of the behaviour it changes, in tokens. Old code that changes counts for most.
    pub weight: usize,
    /// No other code names it: it is inside a function, or goes with its removed owner.
    pub is_inner: bool,
    /// The file is not code, so this is all of its change.
    pub is_whole_file: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EditKind {
    Added,
    Removed,
    Renamed,
    Signature,
    Changed,
    Comments,
    Moved,
    Layout,
}

impl EditKind {
    pub fn is_behaviour(self) -> bool {
        !matches!(self, Self::Comments | Self::Moved | Self::Layout)
    }
}

impl Edit {
    /// The version that [`Self::definition`] is in.
    pub fn document(&self) -> &Arc<Document> {
        let FileDiff { old, new, .. } = &self.diff;
        new.as_ref().or(old.as_ref()).expect("an edit has a side")
    }

    pub fn is_in_test_module(&self) -> bool {
        let outermost = self.definition.as_ref().and_then(|it| it.qualified.split('.').next());
        outermost.is_some_and(is_test_module)
    }

    fn lines(&self) -> Range<u32> {
        self.definition.as_ref().map_or(0..0, |it| it.name_line..it.end_line + 1)
    }
}

/// A part, with the index of its file.
type Placed = (usize, Part);

/// The edits of each file.
pub fn of(diffs: &[FileDiff]) -> Vec<Vec<Edit>> {
    let (mut edits, mut gone, mut new) = (Vec::new(), Vec::new(), Vec::new());
    let in_files: Vec<_> = diffs.par_iter().map(in_file).collect();
    for (at, (matched, only_before, only_after)) in in_files.into_iter().enumerate() {
        edits.push(matched);
        gone.extend(only_before.into_iter().map(|part| (at, part)));
        new.extend(only_after.into_iter().map(|part| (at, part)));
    }

    for ((_, old), (at, new)) in moved_or_renamed(&mut gone, &mut new) {
        edits[at].push(between(Some(&old), Some(&new)));
    }
    for (at, part) in &gone {
        let owner = part.key().and_then(|(qualified, _)| Some(qualified.rsplit_once('.')?.0));
        let is_owner = |(file, it): &Placed| file == at && it.key() == owner.map(|it| (it, false));
        let edit = between(Some(part), None);
        let is_inner = edit.is_inner || owner.is_some() && gone.iter().any(is_owner);
        edits[*at].push(Edit { is_inner, ..edit });
    }
    new.iter().for_each(|(at, part)| edits[*at].push(between(None, Some(part))));

    for file in &mut edits {
        file.retain(|it| it.definition.is_some() || !it.diff.hunks.is_empty());
        file.sort_by_key(|it| (it.kind == EditKind::Removed, it.lines().start));
        join_new_members(file);
    }
    edits
}

/// A new type reads best whole, so it takes over the lines of its members, if all of them are new.
fn join_new_members(edits: &mut [Edit]) {
    let mut rest = edits;
    while let [owner, later @ ..] = rest {
        let is_inside =
            |it: &&Edit| it.kind != EditKind::Removed && owner.lines().contains(&it.lines().start);
        let count = later.iter().take_while(is_inside).count();
        let is_new = |it: &Edit| it.kind == EditKind::Added;
        let is_whole = is_new(owner)
            && owner.lines().len() <= MAX_JOINED_LINES
            && later[..count].iter().all(is_new);

        let (members, after) = later.split_at_mut(if is_whole { count } else { 0 });
        if let Some(it) = owner.definition.as_ref().filter(|_| !members.is_empty()) {
            owner.diff.hunks = vec![Hunk { old: 1..1, new: it.start_line..it.end_line + 1 }];
            owner.weight += members.iter().map(|it| it.weight).sum::<usize>();
            members.iter_mut().for_each(|it| it.diff.hunks.clear());
        }
        rest = after;
    }
}

/// The edits to what both sides of a file have, then the parts of only the old and the new side.
fn in_file(diff: &FileDiff) -> (Vec<Edit>, Vec<Part>, Vec<Part>) {
    if !diff.old.iter().chain(&diff.new).all(|it| has_code_outline(it)) {
        let kind = match (&diff.old, &diff.new) {
            (None, _) => EditKind::Added,
            (_, None) => EditKind::Removed,
            _ => EditKind::Changed,
        };
        let (added, removed) = diff.counts();
        let (diff, weight) = (diff.clone(), added + removed);
        let whole = Edit {
            kind,
            definition: None,
            before: None,
            diff,
            weight,
            is_inner: false,
            is_whole_file: true,
        };
        return (vec![whole], Vec::new(), Vec::new());
    }

    let [mut gone, mut new] = parts::of_sides(diff);
    let key = |it: &Part| it.key().map(|(name, is_impl)| (name.to_owned(), is_impl));
    // Of several overloads, each is first matched with the one that is most like it.
    let mut pairs = take_pairs(&mut gone, &mut new, |it| Some((key(it), it.tokens.clone())));
    pairs.extend(take_pairs(&mut gone, &mut new, |it| Some((key(it), it.signature()))));
    pairs.extend(take_pairs(&mut gone, &mut new, |it| Some(key(it))));

    let mut edits = Vec::new();
    for (old, new) in &pairs {
        let edit = between(Some(old), Some(new));
        // Git shows a definition that only changed its place as removed and added.
        let has_moved = || diff.hunks.iter().any(|it| it.new.contains(&edit.lines().start));
        if !edit.diff.hunks.is_empty() || has_moved() {
            edits.extend(removed_fields(old, new).chain([edit]));
        }
    }
    (edits, gone, new)
}

fn moved_or_renamed(gone: &mut Vec<Placed>, new: &mut Vec<Placed>) -> Vec<(Placed, Placed)> {
    let mut pairs =
        take_pairs(gone, new, |(_, it)| Some((it.name()?.to_owned(), it.tokens.clone())));

    let seeks_renames = gone.len() * new.len() <= MAX_PAIRINGS;
    for was in std::mem::take(gone) {
        let score = |(_, now): &Placed| {
            let (old, new) = (was.1.definition.as_ref()?, now.definition.as_ref()?);
            let may_be_renamed =
                seeks_renames && old.kind == new.kind && now.tokens.len() >= MIN_RENAMED_TOKENS;
            let least = if old.name == new.name { MIN_LIKENESS_OF_NAMESAKE } else { MIN_LIKENESS };
            (old.name == new.name || may_be_renamed)
                .then(|| likeness(&was.1.tokens, &now.tokens, 2) - least)
                .filter(|margin| *margin >= 0.0)
        };
        let scored = new.iter().enumerate().filter_map(|(at, it)| Some((at, score(it)?)));
        match scored.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((at, _)) => pairs.push((was, new.remove(at))),
            None => gone.push(was),
        }
    }
    pairs
}

/// Takes out the pairs that have the same key, in order.
fn take_pairs<T, Key: Ord>(
    old: &mut Vec<T>,
    new: &mut Vec<T>,
    key: impl Fn(&T) -> Option<Key>,
) -> Vec<(T, T)> {
    let mut waiting = BTreeMap::<_, Vec<_>>::new();
    for (at, it) in std::mem::take(old).into_iter().enumerate().rev() {
        waiting.entry(key(&it)).or_default().push((at, it));
    }

    let mut pairs = Vec::new();
    for it in std::mem::take(new) {
        match key(&it).and_then(|key| waiting.get_mut(&Some(key))?.pop()) {
            Some((_, was)) => pairs.push((was, it)),
            None => new.push(it),
        }
    }
    let left: BTreeMap<_, _> = waiting.into_values().flatten().collect();
    old.extend(left.into_values());
    pairs
}

fn between(old: Option<&Part>, new: Option<&Part>) -> Edit {
    let hunks = hunks_between(old, new);
    let kind = match (old, new) {
        (None, _) => EditKind::Added,
        (_, None) => EditKind::Removed,
        (Some(old), Some(new)) if old.name() != new.name() => EditKind::Renamed,
        (Some(old), Some(new)) if old.tokens != new.tokens => {
            if old.signature() == new.signature() { EditKind::Changed } else { EditKind::Signature }
        }
        (Some(old), Some(new)) if hunks.is_empty() || old.key() != new.key() => EditKind::Moved,
        (Some(old), Some(new)) if old.with_comments != new.with_comments => EditKind::Comments,
        _ => EditKind::Layout,
    };

    let latest = new.or(old).expect("an edit has a side");
    let is_elsewhere =
        |old: &&Part| old.key() != latest.key() || old.document.path != latest.document.path;
    let before =
        old.filter(is_elsewhere).and_then(|it| Some((it.document.clone(), it.definition.clone()?)));
    let [was, now] = [old, new].map(|it| it.map_or(&[][..], |it| &it.tokens));
    let changed = ((was.len() + now.len()) as f32 * (1.0 - likeness(was, now, 2))).ceil() as usize;
    let [old, new] = [old, new].map(|it| it.map(|it| it.document.clone()));
    let diff = FileDiff { old, new, hunks };

    let weight = match kind {
        _ if !kind.is_behaviour() => 0,
        // The rest of a file is mostly imports.
        _ if latest.definition.is_none() || kind == EditKind::Removed => changed.div_ceil(4),
        EditKind::Added => changed,
        EditKind::Signature | EditKind::Renamed => changed * 3 + WEIGHT_OF_SIGNATURE,
        _ => changed * 3,
    };
    Edit {
        kind,
        definition: latest.definition.clone(),
        before,
        diff,
        weight,
        is_inner: latest.is_local,
        is_whole_file: false,
    }
}

/// The diff of two parts' own lines, by their numbers in the files.
fn hunks_between(old: Option<&Part>, new: Option<&Part>) -> Vec<Hunk> {
    let text = |part: Option<&Part>| -> String {
        part.iter()
            .flat_map(|it| it.lines.iter().flat_map(|at| [it.document.line(*at), "\n"]))
            .collect()
    };
    let (mut before, mut after) = (text(old), text(new));
    if before == after {
        return Vec::new();
    }

    // One long field's name makes a formatter realign all the others.
    pattern!(PADDING, r"[ \t]+");
    if new.and_then(|it| it.definition.as_ref()).is_some_and(|it| it.kind == Kind::Struct) {
        let [was, now] = [&before, &after].map(|it| PADDING.replace_all(it, " ").into_owned());
        if was != now {
            (before, after) = (was, now);
        }
    }

    let mut hunks = Vec::new();
    for hunk in hunks::between(&before, &after, Ties::ByIndentation).unwrap_or_default() {
        let [old, new] = [runs(old, hunk.old), runs(new, hunk.new)];
        let nth = |runs: &[Range<u32>], at: usize| {
            let end = runs[runs.len() - 1].end;
            runs.get(at).cloned().unwrap_or(end..end)
        };
        hunks.extend(
            (0..old.len().max(new.len())).map(|at| Hunk { old: nth(&old, at), new: nth(&new, at) }),
        );
    }
    hunks
}

/// Some of a part's lines, counted from 1, as the runs of the file's lines that no other part breaks.
fn runs(part: Option<&Part>, own: Range<u32>) -> Vec<Range<u32>> {
    let Some(Part { lines, document, .. }) = part else { return once(1..1).collect() };
    let (start, end) = (own.start as usize - 1, own.end as usize - 1);
    if start == end {
        let place = lines[..start].last().map(|it| it + 1).or(lines.first().copied()).unwrap_or(1);
        return once(place..place).collect();
    }

    let follows = |a: &u32, b: &u32| (a + 1..*b).all(|it| document.line(it).trim().is_empty());
    lines[start..end].chunk_by(follows).map(|run| run[0]..run[run.len() - 1] + 1).collect()
}

/// The fields that a type has lost. Their lines are in the type's own edit.
fn removed_fields(old: &Part, new: &Part) -> impl Iterator<Item = Edit> {
    let kept = new.field_names();
    let lost =
        old.field_names().into_iter().filter(move |(name, _)| kept.iter().all(|it| it.0 != *name));
    lost.filter_map(|(name, line)| {
        let field = Definition {
            name: name.to_owned(),
            qualified: format!("{}.{name}", old.key()?.0),
            kind: Kind::Field,
            start_line: line,
            name_line: line,
            end_line: line,
            parent: None,
        };
        let diff = FileDiff { old: Some(old.document.clone()), new: None, hunks: Vec::new() };
        let (kind, definition) = (EditKind::Removed, Some(field));
        Some(Edit {
            kind,
            definition,
            before: None,
            diff,
            weight: 1,
            is_inner: old.is_local,
            is_whole_file: false,
        })
    })
}
