//! Decides which copy of a text, if any, is the one that was cited.

use super::Anchor;
use super::source::{Lines, Source, Surroundings};
use super::trace::trace;

/// Text of fewer tokens than this, such as `return None`, also turns up by coincidence.
const TELLING_TOKENS: u32 = 16;
/// This many more matching neighbours outweigh the odd one that another place has.
const CLEAR_LEAD: u32 = 3;

pub enum Choice {
    Found(Lines),
    Ambiguous,
    Absent,
}

struct Copy {
    lines: Lines,
    /// Which of the anchor's surroundings it has.
    shared: u16,
}

impl Copy {
    fn score(&self) -> u32 {
        self.shared.count_ones()
    }

    fn beats(&self, other: &Self) -> bool {
        let has_more = |bits: u16| {
            let (own, others) = (self.shared & bits, other.shared & bits);
            own != others && others & !own == 0
        };
        let is_ahead = has_more(u16::MAX) || has_more(Surroundings::CLOSEST);
        self.score() >= other.score() + if is_ahead { 1 } else { CLEAR_LEAD }
    }
}

pub fn choose(source: &Source, anchor: &Anchor, was: Lines) -> Choice {
    if let Some(lines) = undisturbed(source, anchor, was) {
        return Choice::Found(lines);
    }
    let weigh = |lines| Copy { lines, shared: anchor.around.shared_with(&source.around(lines)) };
    let copies: Vec<_> =
        source.copies(anchor.exact, anchor.tokens).into_iter().map(weigh).collect();
    let Some(best) = copies.iter().max_by_key(|copy| (copy.score(), copy.lines == was)) else {
        return Choice::Absent;
    };
    if anchor.copies > 1 {
        // As many copies as before are the same ones, in the same order, unless neighbours say no.
        let is_placed = |copy: &Copy| copy.score() > 0 || anchor.around.known() == 0;
        let counted =
            copies.get(anchor.index as usize).filter(|_| copies.len() == anchor.copies as usize);
        if let Some(copy) = counted.filter(|copy| copy.score() == best.score() && is_placed(copy)) {
            return Choice::Found(copy.lines);
        }
        if best.score() <= anchor.rival && best.shared & anchor.own & Surroundings::CLOSEST == 0 {
            // It is no more like the cited place than another copy always was.
            let is_copy = |lines: Lines| {
                copies
                    .iter()
                    .any(|copy| lines.start <= copy.lines.start && copy.lines.end <= lines.end)
            };
            let is_likely_lost =
                || trace(source, anchor, was).is_none_or(|trace| !is_copy(trace.lines));
            let is_lost = copies.len() < anchor.copies as usize && is_likely_lost();
            return if is_lost { Choice::Absent } else { Choice::Ambiguous };
        }
    }
    if is_coincidence(source, anchor, was, best) {
        return Choice::Absent;
    }
    match best.lines == was
        || copies.iter().all(|other| other.lines == best.lines || best.beats(other))
    {
        true => Choice::Found(best.lines),
        false => Choice::Ambiguous,
    }
}

/// The usual case, which needs no tokens: the very same lines among the very same neighbours.
fn undisturbed(source: &Source, anchor: &Anchor, was: Lines) -> Option<Lines> {
    let known = anchor.around.known();
    let fits = |lines: &Lines| anchor.around.shared_with(&source.around(*lines)) == known;
    if known.count_ones() <= anchor.rival {
        return None;
    }
    if source.exact().print(was) == anchor.exact
        && was.end - was.start + 1 == anchor.exact.length
        && fits(&was)
    {
        return Some(was);
    }
    let mut fitting = source.exact().find(anchor.exact).into_iter().filter(fits);
    fitting.next().filter(|_| fitting.next().is_none())
}

/// Whether a short text was written anew here, while the cited one was changed or removed.
fn is_coincidence(source: &Source, anchor: &Anchor, was: Lines, copy: &Copy) -> bool {
    let has_every_neighbour = copy.shared == anchor.around.known();
    if anchor.tokens.length >= TELLING_TOKENS || has_every_neighbour {
        return false;
    }
    let left_its_block = anchor.around.known() & Surroundings::PARENT != 0 && copy.score() == 0;
    let changed_in_place = || {
        let trace = trace(source, anchor, was)
            .filter(|trace| trace.starts_alike && trace.lines.start != copy.lines.start);
        trace.is_some_and(|trace| trace.neighbours > copy.score())
    };
    left_its_block || changed_in_place()
}
