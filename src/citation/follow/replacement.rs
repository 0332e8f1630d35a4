//! Finds what has taken the place of cited lines whose text is no longer in the file.
//!
//! This only aims a warning, so it settles for the likeliest place. A place lies between two edges,
//! and edge N lies just before row N.

use std::cmp::Reverse;
use std::ops::Range;

use super::anchor::Anchor;
use super::hashed_file::{HashedFile, LineHash, Neighbours};
use super::runs::LineRange;

/// How many rows a changed span may have gained, beyond twice its length.
const GROWTH: usize = 10;
/// How far one more matching hash may pull the second edge of a one-line span.
const LINES_PER_MATCH: u32 = 3;
/// Line hashes are short, so one or two matches count only this near to the cited lines.
const NEARBY_LINES: u32 = 20;
/// With a longer comment, too few of the neighbours before a definition are left to tell by.
const MAX_COMMENT_ROWS: usize = 2;

pub struct Replacement {
    pub lines: LineRange,
    /// How many of the anchor's neighbours it has.
    pub neighbours: u32,
    /// Its first line is the cited one, or begins like it.
    pub starts_alike: bool,
    /// Its first line is the cited one, or follows the line that the cited one followed.
    pub starts_in_place: bool,
}

/// None if the lines were removed, or nothing like them or their neighbours is left.
pub fn replacement(file: &HashedFile, anchor: &Anchor, was: LineRange) -> Option<Replacement> {
    let (rows, score) = likeliest_rows(file, anchor, was)?;
    let lines = LineRange::new(file.line(rows.start), file.line(rows.end - 1));
    let shared = anchor.neighbours.shared_with(&file.neighbours_of_rows(rows.clone()));

    let starts_alike = start_likeness(file, anchor, rows.start) > 0;
    let starts_in_place = likeness(file.row_hash(rows.start), anchor.first) > 0
        || shared & Neighbours::JUST_BEFORE != 0;
    let mut edges = rows.start.saturating_sub(MAX_COMMENT_ROWS)..=rows.end;
    if !starts_in_place && edges.any(|edge| left_with_comment(file, anchor, edge)) {
        return None;
    }

    let ends_alike =
        end_likeness(file, anchor, rows.end) > 0 && shared & Neighbours::JUST_AFTER != 0;
    let adjacent = anchor.neighbours.known() & (Neighbours::JUST_BEFORE | Neighbours::JUST_AFTER);
    let is_enclosed = adjacent != 0 && shared & adjacent == adjacent;
    let is_supported = score > 2 || lines.start.abs_diff(was.start) <= NEARBY_LINES;

    let found =
        Replacement { lines, neighbours: shared.count_ones(), starts_alike, starts_in_place };
    (is_supported && (starts_alike || ends_alike || is_enclosed)).then_some(found)
}

/// Whether the code around the cited lines and their comment now meets at an edge.
fn left_with_comment(file: &HashedFile, anchor: &Anchor, edge: usize) -> bool {
    let shared_at = |edge| anchor.neighbours.shared_with(&file.neighbours_of_rows(edge..edge));
    let after = anchor.neighbours.known() & !Neighbours::LEADING;

    shared_at(edge) & after == after
        && (1..=MAX_COMMENT_ROWS).any(|comment| {
            let before = Neighbours::BEFORE >> comment << comment;
            shared_at(edge + comment) & before == before
        })
}

/// The rows between the best pair of edges, and how many hashes match at those edges.
fn likeliest_rows(
    file: &HashedFile,
    anchor: &Anchor,
    was: LineRange,
) -> Option<(Range<usize>, u32)> {
    let edges = 0..file.row_count() + 1;
    let weigh = |edge: usize| {
        let shared = anchor.neighbours.shared_with(&file.neighbours_of_rows(edge..edge));
        let as_start = (shared & Neighbours::LEADING).count_ones();
        let as_end = (shared & !Neighbours::LEADING).count_ones();
        (as_start + start_likeness(file, anchor, edge), as_end + end_likeness(file, anchor, edge))
    };
    let (starts, ends): (Vec<_>, Vec<_>) = edges.clone().map(weigh).unzip();

    let length = anchor.exact.length;
    let distance = |edge: usize, line: u32| file.line(edge).abs_diff(line);
    let best_anywhere = |scores: &[u32], line: u32| {
        let rank = |edge: &usize| (Reverse(scores[*edge]), distance(*edge, line));
        edges.clone().min_by_key(rank).unwrap_or(0)
    };
    let best_near = |edges: Range<usize>, scores: &[u32], line: u32| {
        let rank = |edge: &usize| {
            let stretch = distance(*edge, line) / (1 + length / 2);
            let gain = i64::from(LINES_PER_MATCH * scores[*edge]) - i64::from(stretch);
            (gain, Reverse(distance(*edge, line)))
        };
        edges.max_by_key(rank).unwrap_or(0)
    };

    // One edge is sought everywhere, and the other near the line where it is then expected.
    let reach = (length as usize).saturating_mul(2).saturating_add(GROWTH);
    let start = best_anywhere(&starts, was.start);
    let after = start..start.saturating_add(reach).min(edges.end);
    let from_start = start..best_near(after, &ends, file.line(start).saturating_add(length));

    let end = best_anywhere(&ends, was.end.saturating_add(1));
    let before = end.saturating_sub(reach)..end + 1;
    let from_end = best_near(before, &starts, file.line(end).saturating_sub(length))..end;

    let scored =
        [from_end, from_start].map(|rows| (rows.clone(), starts[rows.start] + ends[rows.end]));
    scored.into_iter().max_by_key(|(_, score)| *score).filter(|(rows, _)| !rows.is_empty())
}

fn start_likeness(file: &HashedFile, anchor: &Anchor, edge: usize) -> u32 {
    likeness(file.row_hash(edge), anchor.first) + likeness(file.stem(edge), anchor.stem)
}

fn end_likeness(file: &HashedFile, anchor: &Anchor, edge: usize) -> u32 {
    edge.checked_sub(1).map_or(0, |last| likeness(file.row_hash(last), anchor.last))
}

fn likeness(found: LineHash, wanted: LineHash) -> u32 {
    u32::from(found == wanted && wanted != 0)
}
