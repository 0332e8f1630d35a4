//! Finds what has taken the place of cited lines whose text is no longer in the file.
//!
//! This only aims a warning, so unlike [`super::choose`] it settles for the likeliest place.

use std::cmp::Reverse;
use std::ops::Range;

use super::Anchor;
use super::source::{Lines, Source, Surroundings};

/// How many rows a changed span may have gained, beyond twice its length.
const GROWTH: usize = 10;
/// How far one more matching mark may pull the second edge of a one-line span.
const LINES_PER_MARK: u32 = 3;
/// Marks are short, so one alone counts only this near to the cited lines.
const NEARBY_LINES: u32 = 20;

pub struct Trace {
    pub lines: Lines,
    /// How many of the anchor's surroundings it has.
    pub neighbours: u32,
    /// Its first line is the cited one, or begins like it.
    pub starts_alike: bool,
}

/// None if the lines were removed, or nothing like them or their surroundings is left.
pub fn trace(source: &Source, anchor: &Anchor, was: Lines) -> Option<Trace> {
    let length = anchor.exact.length;
    let shared = |rows: Range<usize>| anchor.around.shared_with(&source.around_rows(rows));
    let is = |mark, wanted| u32::from(mark == wanted && wanted != 0);
    let start_likeness =
        |row| is(source.mark(row), anchor.first) + is(source.stem(row), anchor.stem);
    let end_likeness =
        |row: usize| row.checked_sub(1).map_or(0, |last| is(source.mark(last), anchor.last));

    // A place lies between two edges, and an edge lies just before a row.
    let edges = 0..source.row_count() + 1;
    let weigh = |edge: usize| {
        let shared = shared(edge..edge);
        let as_start = (shared & Surroundings::LEADING).count_ones() + start_likeness(edge);
        (as_start, (shared & !Surroundings::LEADING).count_ones() + end_likeness(edge))
    };
    let (starts, ends): (Vec<_>, Vec<_>) = edges.clone().map(weigh).unzip();

    // One edge is sought everywhere, and the other near the line where it is then expected.
    let distance = |edge: usize, line: u32| source.line(edge).abs_diff(line);
    let anywhere = |scores: &[u32], line: u32| {
        let top = scores.iter().max();
        edges
            .clone()
            .filter(|edge| scores.get(*edge) == top)
            .min_by_key(|edge| distance(*edge, line))
            .unwrap_or(0)
    };
    let near = |edges: Range<usize>, scores: &[u32], line: u32| {
        let rank = |edge: &usize| {
            let stretch = distance(*edge, line) / (1 + length / 2);
            (
                i64::from(LINES_PER_MARK * scores[*edge]) - i64::from(stretch),
                Reverse(distance(*edge, line)),
            )
        };
        edges.max_by_key(rank).unwrap_or(0)
    };
    let reach = (length as usize).saturating_mul(2).saturating_add(GROWTH);

    let start = anywhere(&starts, was.start);
    let after = start..start.saturating_add(reach).min(edges.end);
    let from_start = start..near(after, &ends, source.line(start).saturating_add(length));
    let end = anywhere(&ends, was.end.saturating_add(1));
    let before = end.saturating_sub(reach)..end + 1;
    let from_end = near(before, &starts, source.line(end).saturating_sub(length))..end;
    let score = |rows: &Range<usize>| starts[rows.start] + ends[rows.end];
    let rows =
        [from_end, from_start].into_iter().max_by_key(score).filter(|rows| !rows.is_empty())?;

    let lines = Lines::new(source.line(rows.start), source.line(rows.end - 1));
    let (neighbours, starts_alike) = (shared(rows.clone()), start_likeness(rows.start) > 0);
    let closest = anchor.around.known() & (Surroundings::JUST_BEFORE | Surroundings::JUST_AFTER);
    let is_enclosed = closest != 0 && neighbours & closest == closest;
    let is_supported = score(&rows) > 2 || lines.start.abs_diff(was.start) <= NEARBY_LINES;
    let resembles =
        starts_alike || (end_likeness(rows.end) > 0 && neighbours & Surroundings::JUST_AFTER != 0);
    let trace = Trace { lines, neighbours: neighbours.count_ones(), starts_alike };
    (is_supported && (resembles || is_enclosed)).then_some(trace)
}
