//! The changed definitions, file by file, with the hunks of as many as fit.

use std::cmp::Reverse;
use std::ptr;

use rustc_hash::FxHashMap;

use super::rows::Row;
use crate::git::{ChangeReport, ChangedFile, Edit, EditKind, FileDiff};
use crate::search::Role;
use crate::sourced::{Sourced, from_file, from_no_file, sourced};
use crate::text::{counted, fair_share};
use crate::tools::git_history::patch::{Patch, PatchStyle};

/// Less of an edit than this says too little.
const MIN_SHARE_BYTES: usize = 900;
/// A change of a line or two is cheap to show, and is often the point.
const SMALL_EDIT_BYTES: usize = 300;
/// About what it takes to name an edit, and its file.
const NAME_BYTES: usize = 45;
const FILE_BYTES: usize = 70;
const REMARK_BYTES: usize = 250;

/// The style and the bytes of each edit that is shown with its hunks.
type Shares = FxHashMap<*const Edit, (PatchStyle, usize)>;

/// With `favours_source`, the hunks of any other kind of file take little room beside those of source.
pub fn rows(report: &ChangeReport, room: usize, favours_source: bool) -> Vec<Row> {
    let room = room.saturating_sub(REMARK_BYTES);
    let files: Vec<_> = report.files.iter().filter(|it| listed(it).next().is_some()).collect();
    let all_names: usize =
        files.iter().map(|it| FILE_BYTES + listed(it).count() * NAME_BYTES).sum();
    let mut room_for_names = all_names.min(room / 4);
    let shares = share_out(&files, room - room_for_names, favours_source);

    let (mut rows, mut unnamed, mut unshown) = (Vec::new(), 0, 0);
    for file in files {
        let mut has_heading = false;
        for edit in listed(file) {
            let share = shares.get(&ptr::from_ref(edit));
            let heading = (!has_heading).then(|| Row::File(sides(file)));
            let added: Vec<_> = heading.into_iter().chain([row(edit, share)]).collect();
            if share.is_none() && edit.definition.is_none() {
                // The list of files has named it.
                unnamed += 1;
                continue;
            } else if share.is_none() {
                let bytes = added.iter().map(Row::bytes).sum();
                let Some(left) = room_for_names.checked_sub(bytes) else {
                    unnamed += 1;
                    continue;
                };
                room_for_names = left;
                unshown += usize::from(edit.kind != EditKind::Removed);
            }
            has_heading = true;
            rows.extend(added);
        }
    }

    let is_cut = |row: &Row| match row {
        Row::Edit { patch: Some((patch, max_bytes)), .. } => *max_bytes < patch.size(),
        _ => false,
    };
    let left_out = left_out(report, unnamed, unshown, rows.iter().any(is_cut));
    rows.splice(..0, (favours_source && !rows.is_empty()).then_some(Row::Title("What changed")));
    rows.extend(left_out);
    rows
}

/// What only moved or was reformatted is counted, and a removed type stands for its members.
fn listed(file: &ChangedFile) -> impl Iterator<Item = &Edit> {
    file.edits().iter().filter(|it| match it.kind {
        EditKind::Moved | EditKind::Layout => false,
        EditKind::Removed => {
            !it.is_inner && (it.definition.is_some() || file.change.letter() != 'D')
        }
        // A new type shows its members.
        _ => !it.diff.hunks.is_empty(),
    })
}

/// Each kind of file takes what it needs before the next gets any.
fn share_out(files: &[&ChangedFile], mut room: usize, favours_source: bool) -> Shares {
    let role = |file: &ChangedFile, it: &Edit| match it.is_in_test_module() {
        true => file.role.max(Role::Test),
        false => file.role,
    };
    let mut edits: Vec<_> = (files.iter().filter(|file| file.change.letter() != 'D'))
        .flat_map(|file| listed(file).map(|it| ((role(file, it), !it.kind.is_behaviour()), it)))
        .filter(|(_, it)| !it.diff.hunks.is_empty())
        .collect();
    edits.sort_by_key(|(tier, it)| (*tier, Reverse(it.weight)));

    let (mut shares, whole_room) = (Shares::default(), room);
    for tier in edits.chunk_by(|a, b| a.0 == b.0) {
        let is_first = shares.is_empty();
        let own_room = if is_first || !favours_source { room } else { room.min(whole_room / 6) };
        let edits: Vec<_> = tier.iter().map(|(_, it)| *it).collect();

        let fits = |style, room| edits.iter().map(|it| cost(it, style)).sum::<usize>() <= room;
        let style = match () {
            () if is_first && favours_source && fits(PatchStyle::WIDE, own_room / 2) => {
                PatchStyle::WIDE
            }
            () if fits(PatchStyle::FULL, own_room) => PatchStyle::FULL,
            () => PatchStyle::TIGHT,
        };
        for (edit, bytes) in choose(edits, style, own_room) {
            room -= bytes;
            shares.insert(edit, (style, bytes - NAME_BYTES - FILE_BYTES / 2));
        }
    }
    shares
}

fn cost(edit: &Edit, style: PatchStyle) -> usize {
    patch(edit, style).size() + NAME_BYTES + FILE_BYTES / 2
}

fn patch(edit: &Edit, style: PatchStyle) -> Patch {
    let definition = edit.definition.as_ref();
    // Beside the lines between definitions lie those definitions, which may have changed too.
    let is_whole = definition.map_or(edit.is_whole_file, |it| it.is_function());
    let style = if is_whole { style } else { style.without_context() };
    let within = definition.map_or(1..u32::MAX, |it| it.start_line..it.end_line + 1);
    Patch { diff: edit.diff.clone(), style, within }
}

/// Some small changes to old code, then the largest edits, which come first, with their shares.
fn choose(mut edits: Vec<&Edit>, style: PatchStyle, room: usize) -> Vec<(&Edit, usize)> {
    let mut spent = 0;
    let mut is_small = |it: &mut &Edit| {
        let bytes = cost(it, style);
        let is_old_code = it.definition.is_some() && it.diff.old.is_some() && it.diff.new.is_some();
        let is_taken =
            is_old_code && bytes <= SMALL_EDIT_BYTES + NAME_BYTES && spent + bytes <= room / 3;
        spent += if is_taken { bytes } else { 0 };
        is_taken
    };
    let mut chosen: Vec<_> = edits.extract_if(.., &mut is_small).collect();

    let costs: Vec<_> = edits.iter().map(|it| cost(it, style)).collect();
    let share_of = |count: usize| fair_share(costs[..count].to_vec(), room - spent);
    let count =
        Vec::from_iter(1..=edits.len()).partition_point(|it| share_of(*it) >= MIN_SHARE_BYTES);
    let share = share_of(count);

    chosen.extend(&edits[..count]);
    chosen.into_iter().map(|it| (it, cost(it, style).min(share))).collect()
}

/// The file's own two versions. An edit that came from another file has another old one.
fn sides(file: &ChangedFile) -> FileDiff {
    let diffs = || file.edits().iter().map(|it| &it.diff);
    let old_path = file.change.renamed_from.as_ref().unwrap_or(&file.change.path);
    let old = diffs().find_map(|it| it.old.clone().filter(|it| it.path == *old_path));
    let hunks = diffs().flat_map(|it| &it.hunks).find(|it| !it.old.is_empty()).cloned();
    FileDiff { old, new: diffs().find_map(|it| it.new.clone()), hunks: Vec::from_iter(hunks) }
}

fn row(edit: &Edit, share: Option<&(PatchStyle, usize)>) -> Row {
    let document = edit.document().clone();
    let definition = edit.definition.as_ref();
    let place = definition.map(|it| (it.short_name(&document.path), it.name_line..it.end_line + 1));

    let mut what = what(edit);
    if share.is_none() {
        what.push(from_no_file(super::file_list::signed(edit.diff.counts())));
    }
    let patch = share.map(|&(style, max_bytes)| (patch(edit, style), max_bytes));
    Row::Edit { document, place, what, patch }
}

/// As in "signature changed, moved from a.py".
pub fn what(edit: &Edit) -> Sourced {
    let mut what = Sourced::from(match edit.kind {
        EditKind::Added => "added",
        EditKind::Removed => "removed",
        EditKind::Renamed => "renamed",
        EditKind::Signature => "signature changed",
        EditKind::Changed => "changed",
        EditKind::Comments => "comments changed",
        EditKind::Moved | EditKind::Layout => "moved",
    });
    if let Some((file, was)) = &edit.before {
        let name = was.short_name(&file.path);
        let is_elsewhere = file.path != edit.document().path;
        let home = if is_elsewhere { format!(" in {}", file.label()) } else { String::new() };
        what.push(from_file(file, format!(", was {name}{home}")));
    }
    if edit.definition.is_none() && !edit.is_whole_file {
        what.push(" outside any definition");
    }
    what
}

fn left_out(report: &ChangeReport, unnamed: usize, unshown: usize, is_cut: bool) -> Option<Row> {
    let edits = |kinds: EditKind| {
        let all = report.files.iter().flat_map(ChangedFile::edits);
        all.filter(|it| it.kind == kinds).count()
    };
    let files = |is_it: fn(&&ChangedFile) -> bool| report.files.iter().filter(is_it).count();
    let counts = [
        (edits(EditKind::Moved), "definition", "only moved"),
        (edits(EditKind::Layout), "place", "only reformatted"),
        (files(|it| it.role == Role::Derived), "lock file or generated file", ""),
        (files(|it| it.change.letter() == 'D'), "deleted file", ""),
        (unshown, "change", "named above, whose lines did not fit"),
        (unnamed, "more change", "that did not fit"),
        (files(|it| it.is_passed_over()), "file", "too many or too large to examine"),
    ];

    let parts = counts.iter().filter(|(count, ..)| *count > 0);
    let mut parts: Vec<_> =
        parts.map(|(count, noun, why)| format!("{} {why}", counted(*count, noun))).collect();
    parts.extend(is_cut.then(|| "the rest of what is cut above".to_owned()));
    let parts = Sourced::join(parts.iter().map(|it| from_no_file(it.trim_end())), "; ");
    (!parts.is_empty()).then(|| Row::LeftOut(sourced!("Not shown: {}.", parts)))
}
