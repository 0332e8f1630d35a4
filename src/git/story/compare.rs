//! Compares two versions of some code by their tokens, so that comments and layout do not count.

use std::ops::Range;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::citation::follow::{Comments, TokenLine, token_lines};
use crate::git::Hunk;
use crate::workspace::Document;

/// A shorter line, such as `return nil`, can be the same as another by chance.
const MIN_MOVED_TOKENS: usize = 5;
/// A line that is less alike than this is no edit of the old one.
const MIN_LINE_LIKENESS: f32 = 0.55;

/// The lines of some code that hold any tokens.
pub struct TokenizedCode(pub Vec<TokenLine>);

/// What a change did to one of the new lines.
#[derive(Clone)]
pub enum LineChange {
    /// It has the tokens that these old lines had.
    Kept(Range<u32>),
    Edited(u32),
    Added,
}

pub struct Correspondence {
    /// For each of the new lines that were asked about.
    pub line_changes: Vec<(u32, LineChange)>,
    /// The changes to tokens, anywhere in the two versions.
    pub hunks: Vec<Hunk>,
}

impl TokenizedCode {
    pub fn of(document: &Document, lines: Range<u32>, comments: Comments) -> Self {
        Self(token_lines(document, lines, comments))
    }

    pub fn tokens(&self) -> Vec<u64> {
        tokens_of(&self.0)
    }

    /// Whether both have the same tokens, in the same blocks.
    pub fn does_the_same_as(&self, other: &Self) -> bool {
        let depths = |it: &Self| it.0.iter().filter_map(|line| line.depth).collect::<Vec<_>>();
        self.tokens() == other.tokens() && depths(self) == depths(other)
    }

    /// Where this version's `lines` were in the old one.
    pub fn since(&self, old: &Self, lines: &Range<u32>) -> Correspondence {
        let (old, new) = (&old.0, &self.0);
        let keys =
            |lines: &'_ [TokenLine]| lines.iter().map(|it| it.tokens.clone()).collect::<Vec<_>>();
        let runs = capture_diff_slices(Algorithm::Patience, &keys(old), &keys(new));
        let runs: Vec<_> = runs.iter().map(similar::DiffOp::as_tag_tuple).collect();
        let changed = runs.iter().filter(|(tag, ..)| *tag != DiffTag::Equal);
        let removed: Vec<_> = changed.flat_map(|(_, from, _)| &old[from.clone()]).collect();

        let (mut line_changes, mut hunks) = (Vec::new(), Vec::new());
        for (_, from, to) in runs {
            let (before, after) = (&old[from.clone()], &new[to.clone()]);
            let is_kept = tokens_of(before) == tokens_of(after);
            if !is_kept {
                hunks.push(Hunk { old: numbers(old, from), new: numbers(new, to) });
            }

            let holders = before.iter().flat_map(|line| line.tokens.iter().map(|_| line.number));
            let (holders, mut position): (Vec<_>, _) = (holders.collect(), 0);
            for line in after {
                let (first, last) = (position, position + line.tokens.len() - 1);
                position = last + 1;
                if lines.contains(&line.number) {
                    let kept = is_kept.then(|| LineChange::Kept(holders[first]..holders[last] + 1));
                    line_changes.push((
                        line.number,
                        kept.unwrap_or_else(|| line_change(line, before, &removed)),
                    ));
                }
            }
        }
        Correspondence { line_changes, hunks }
    }
}

/// For a line that took the place of `replaced`.
fn line_change(line: &TokenLine, replaced: &[TokenLine], removed: &[&TokenLine]) -> LineChange {
    let may_have_moved = line.tokens.len() >= MIN_MOVED_TOKENS;
    if let Some(same) = removed.iter().find(|it| may_have_moved && it.tokens == line.tokens) {
        return LineChange::Kept(same.number..same.number + 1);
    }

    let scored = replaced.iter().map(|old| (likeness(&old.tokens, &line.tokens, 1), old.number));
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|best| best.0 >= MIN_LINE_LIKENESS)
        .map_or(LineChange::Added, |best| LineChange::Edited(best.1))
}

/// From 0 to 1: the share of their runs of `width` tokens that two texts have in common.
pub fn likeness(a: &[u64], b: &[u64], width: usize) -> f32 {
    let mut unmatched = FxHashMap::<&[u64], i32>::default();
    a.windows(width).for_each(|run| *unmatched.entry(run).or_default() += 1);
    b.windows(width).for_each(|run| *unmatched.entry(run).or_default() -= 1);

    let total = a.windows(width).len() + b.windows(width).len();
    let differing: u32 = unmatched.values().map(|count| count.unsigned_abs()).sum();
    (total as f32 - differing as f32) / total.max(1) as f32
}

fn tokens_of(lines: &[TokenLine]) -> Vec<u64> {
    lines.iter().flat_map(|line| line.tokens.iter().copied()).collect()
}

/// The file's numbers for some of these lines. An empty range marks the place between two.
fn numbers(lines: &[TokenLine], indexes: Range<usize>) -> Range<u32> {
    let end = lines[..indexes.end].last().map(|last| last.number + 1);
    let end = end.or(lines.first().map(|first| first.number)).unwrap_or(1);
    lines[indexes].first().map_or(end, |first| first.number)..end
}
