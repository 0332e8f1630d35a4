//! Makes edits that were written against masked text safe for the real text.
//!
//! Invariant: an edit never drops, moves or uncovers a secret, and never writes a mask in its place.

use std::collections::HashSet;
use std::ops::Range;

use super::edit::{Edit, apply};
use crate::workspace::secrets::{MASK, inner_mask, mask, masked_ranges};

/// Masked wherever any secret would be, which tells a mask from the same characters in a drawing.
const STAND_IN: &str = "x7Kq2Zt9Lm4Vb8Rw3Hn6Jd5F";

/// The edits, with each mask that they keep turned back into its secret. None if they cannot be made
/// safely. They replace whole lines of `real`, in order.
pub fn keep_secrets(real: &str, edits: Vec<Edit>) -> Option<Vec<Edit>> {
    let all_secrets = masked_ranges(real);
    let masked = mask(real);
    let pairs = masked.lines().zip(real.lines());
    let masked_lines: HashSet<_> =
        pairs.filter(|(shown, real)| shown != real).map(|(shown, _)| shown.trim()).collect();

    // Where each secret lies once the edits are made.
    let mut kept = Vec::new();
    let mut secrets = all_secrets.as_slice();
    let (mut old_end, mut new_end) = (0, 0);
    let mut restored = Vec::new();
    for Edit { range, text } in edits {
        let [before, inside] = [range.start, range.end].map(|end| take_before(&mut secrets, end));
        kept.extend(before.iter().map(|secret| moved(secret, old_end, new_end)));
        new_end += range.start - old_end;

        let (text, places) = restore(real, range.start, inside, &text)?;
        let is_copy = |line: &str| {
            let is_new = !real[range.clone()].contains(line.trim());
            masked_lines.contains(line.trim())
                || has_mask_as_value(line, is_new && !all_secrets.is_empty())
        };
        if text.lines().any(is_copy) {
            return None;
        }
        kept.extend(places.iter().map(|place| moved(place, 0, new_end)));
        (old_end, new_end) = (range.end, new_end + text.len());
        restored.push(Edit { range, text });
    }
    kept.extend(secrets.iter().map(|secret| moved(secret, old_end, new_end)));

    let still_masked: HashSet<_> = masked_ranges(&apply(real, &restored)).into_iter().collect();
    kept.iter().all(|place| still_masked.contains(place)).then_some(restored)
}

/// `text` with the secrets of the lines that it replaces, which begin at `start`, and their places in
/// it. Each secret needs a mask that follows the same word of its line as it did, in the same order.
fn restore(
    real: &str,
    mut start: usize,
    secrets: &[Range<usize>],
    text: &str,
) -> Option<(String, Vec<Range<usize>>)> {
    let (mut restored, mut places) = (String::new(), Vec::new());
    let mut rest = text;
    for secret in secrets {
        let word = last_word(&real[start..secret.start]);
        start = secret.end;
        let (at, _) = rest.match_indices(MASK).find(|(at, _)| last_word(&rest[..*at]) == word)?;
        let (before, after) = (&rest[..at], &rest[at + MASK.len()..]);
        restored += before;
        places.push(restored.len()..restored.len() + secret.len());
        restored += &real[secret.clone()];
        rest = after;
    }
    Some((restored + rest, places))
}

fn last_word(text: &str) -> &str {
    let is_outside = |c: char| !c.is_alphanumeric() && c != '_';
    let line = text.rsplit('\n').next().unwrap_or(text);
    line.trim_end_matches(is_outside).rsplit(is_outside).next().unwrap_or("")
}

/// Whether a line has a mask where a secret would be, as when a masked line is copied elsewhere.
/// With no name it is taken for one only if it is a whole string, and the file has masks to copy.
fn has_mask_as_value(line: &str, has_secrets: bool) -> bool {
    line.contains(MASK) && {
        let filled = line.replace(MASK, STAND_IN);
        let is_string =
            ['"', '\''].iter().any(|quote| line.contains(&format!("{quote}{MASK}{quote}")));
        has_secrets && is_string
            || inner_mask(&filled).matches(STAND_IN).count() < line.matches(MASK).count()
    }
}

fn take_before<'a>(secrets: &mut &'a [Range<usize>], end: usize) -> &'a [Range<usize>] {
    let (taken, rest) = secrets.split_at(secrets.partition_point(|secret| secret.start < end));
    *secrets = rest;
    taken
}

/// A range of a text whose byte `from` has come to be byte `to`.
fn moved(range: &Range<usize>, from: usize, to: usize) -> Range<usize> {
    range.start - from + to..range.end - from + to
}
