//! Decides which copy of a text, if any, is the one that was cited.

use super::anchor::Anchor;
use super::hashed_file::{HashedFile, Neighbours};
use super::replacement::replacement;
use super::runs::LineRange;

/// Text of fewer tokens than this, such as `return None`, also turns up by coincidence.
const DISTINCTIVE_TOKENS: u32 = 16;
/// This many more matching neighbours outweigh the odd one that another place has.
const CLEAR_LEAD: u32 = 3;

pub enum ChosenCopy {
    Found(LineRange),
    Ambiguous,
    Absent,
}

pub fn choose(file: &HashedFile, anchor: &Anchor, was: LineRange) -> ChosenCopy {
    if let Some(lines) = undisturbed(file, anchor, was) {
        return ChosenCopy::Found(lines);
    }

    let weigh = |lines| TextCopy { lines, shared: anchor.shared_neighbours(file, lines) };
    let copies: Vec<_> = file.copies(anchor.exact, anchor.tokens).into_iter().map(weigh).collect();
    let Some(best) = copies.iter().max_by_key(|copy| (copy.score(), copy.lines == was)) else {
        return ChosenCopy::Absent;
    };

    if anchor.copies > 1 {
        if let Some(copy) = same_in_order(anchor, &copies, best) {
            return ChosenCopy::Found(copy.lines);
        }
        if could_be_a_twin(anchor, best) {
            let is_lost = was_removed(file, anchor, was, &copies);
            return if is_lost { ChosenCopy::Absent } else { ChosenCopy::Ambiguous };
        }
    }
    if is_coincidence(file, anchor, was, best) {
        return ChosenCopy::Absent;
    }

    let stands_out = copies.iter().all(|other| other.lines == best.lines || best.beats(other));
    if best.lines == was || stands_out {
        ChosenCopy::Found(best.lines)
    } else {
        ChosenCopy::Ambiguous
    }
}

/// Where a file has the lines that one change took from `left` and gave to it.
pub fn arrival(
    left: Option<&HashedFile>,
    file: &HashedFile,
    anchor: &Anchor,
    was: LineRange,
) -> Option<LineRange> {
    let file = file.under(anchor.masks);
    let [lines] = file.copies(anchor.exact, anchor.tokens)[..] else { return None };
    let shared = anchor.shared_neighbours(file, lines).count_ones();

    // A line that was edited where it stood has changed, whichever file has its old text.
    let edited = left.and_then(|left| replacement(left.under(anchor.masks), anchor, was));
    // Definitions all begin alike, so the one beside a definition that left can look like its edit.
    let edited = edited.filter(|it| anchor.exact.length == 1 || it.starts_in_place);
    let was_edited = edited.is_some_and(|it| it.starts_alike && it.neighbours >= shared);
    let is_distinctive = anchor.tokens.length >= DISTINCTIVE_TOKENS || anchor.exact.length > 1;
    (anchor.copies == 1 && !was_edited && (is_distinctive || shared > 0)).then_some(lines)
}

/// One place that holds the cited text.
struct TextCopy {
    lines: LineRange,
    /// One bit for each of the anchor's neighbours that it has.
    shared: u16,
}

impl TextCopy {
    fn score(&self) -> u32 {
        self.shared.count_ones()
    }

    fn beats(&self, other: &Self) -> bool {
        let has_all_and_more = |among: u16| {
            let (own, others) = (self.shared & among, other.shared & among);
            own != others && others & !own == 0
        };
        let is_ahead = has_all_and_more(u16::MAX) || has_all_and_more(Neighbours::CLOSEST);
        self.score() >= other.score() + if is_ahead { 1 } else { CLEAR_LEAD }
    }
}

/// The usual case, which needs no tokens: the very same lines among the very same neighbours.
fn undisturbed(file: &HashedFile, anchor: &Anchor, was: LineRange) -> Option<LineRange> {
    let known = anchor.neighbours.known();
    let a_twin_had_every_neighbour = known.count_ones() <= anchor.rival;
    if a_twin_had_every_neighbour {
        return None;
    }

    let has_every_neighbour = |lines: &LineRange| anchor.shared_neighbours(file, *lines) == known;
    let is_in_place =
        file.exact().hash_of(was) == anchor.exact && was.end - was.start + 1 == anchor.exact.length;
    if is_in_place && has_every_neighbour(&was) {
        return Some(was);
    }

    let mut fitting = file.exact().find(anchor.exact).into_iter().filter(has_every_neighbour);
    fitting.next().filter(|_| fitting.next().is_none())
}

/// As many copies as before are the same ones in the same order, unless their neighbours say no.
fn same_in_order<'a>(
    anchor: &Anchor,
    copies: &'a [TextCopy],
    best: &TextCopy,
) -> Option<&'a TextCopy> {
    let copy = copies.get(anchor.index as usize)?;
    let count_is_unchanged = copies.len() == anchor.copies as usize;
    let has_a_neighbour = copy.score() > 0 || anchor.neighbours.known() == 0;
    (count_is_unchanged && has_a_neighbour && copy.score() == best.score()).then_some(copy)
}

/// Whether a copy is no more like the cited place than another copy always was.
fn could_be_a_twin(anchor: &Anchor, copy: &TextCopy) -> bool {
    let has_a_unique_neighbour = copy.shared & anchor.unique & Neighbours::CLOSEST != 0;
    copy.score() <= anchor.rival && !has_a_unique_neighbour
}

/// Whether a copy has vanished, and the likeliest place of the cited one holds none.
fn was_removed(file: &HashedFile, anchor: &Anchor, was: LineRange, copies: &[TextCopy]) -> bool {
    let holds_a_copy = |place: LineRange| {
        copies.iter().any(|copy| place.start <= copy.lines.start && copy.lines.end <= place.end)
    };
    copies.len() < anchor.copies as usize
        && replacement(file, anchor, was).is_none_or(|found| !holds_a_copy(found.lines))
}

/// Whether a short text was written anew here, while the cited one was changed or removed.
fn is_coincidence(file: &HashedFile, anchor: &Anchor, was: LineRange, copy: &TextCopy) -> bool {
    let known = anchor.neighbours.known();
    let is_short = anchor.tokens.length < DISTINCTIVE_TOKENS;
    if !(is_short || anchor.exact.length == 1) || copy.shared == known {
        return false;
    }

    let left_its_block = is_short && known & Neighbours::PARENT != 0 && copy.score() == 0;
    let changed_in_place = || {
        replacement(file, anchor, was).is_some_and(|changed| {
            let is_elsewhere = changed.lines.start != copy.lines.start;
            is_elsewhere && changed.starts_alike && changed.neighbours > copy.score()
        })
    };
    left_its_block || changed_in_place()
}
