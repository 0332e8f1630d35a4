//! Finds each line number that has a file beside it, and makes a mention of the two.

use std::collections::VecDeque;
use std::ops::Range;

use super::file_names::Cue;
use super::numbers::{WrittenLines, is_usual_port, list_at};
use super::paths::{MAX_REACH_BYTES, PathReader, WrittenPath};
use crate::answer::Span;
use crate::citation::markup::Markup;
use crate::citation::mention::Mention;
use crate::text::pattern;

/// What Markdown and prose put around a word.
const MARKS: [char; 9] = ['`', '*', '_', '"', '\'', '(', ')', '[', ']'];
/// How far a path may stand from the word "line".
const MAX_JOINT_BYTES: usize = 40;

// What opens a line number, up to the number's first digit.
pattern!(
    OPENING,
    r"(?x) (?: : (?:\x20|[*`]{1,2})? | \# | (?-u:\b) L | 第 \x20?
             | (?: (?-u:\b) (?i-u: lines? | ln\.? | zeilen? | lignes? | linhas? ) | líneas? | строк[аеи] )
               :? \s (?:no\.\x20|\#)? [*`]{0,2}
           ) L? [0-9]"
);
// What joins a path to the word "line" after it. A line break may, if no new block starts there.
pattern!(
    JOINT,
    r#"(?:'s)?[-—,:(\[`*_"'\x20]*(?:\r?\n\x20*\(?)?(?:(?:at|on|in|around|near|see|from)\s[`*_]*)?$"#
);
// What joins line numbers to the path after them.
pattern!(OF, r#"^[`*_)]{0,3}(?:\s(?:of|in|from|de|von)\s(?:the\s)?(?:file\s)?[`*"']*|\]\()"#);
pattern!(LINK_BEFORE, r"\[(?<label>[^\[\]]*)\]\((?<target>[^()\s]*)\)$");
pattern!(LINK_TARGET, r"^\]\([^()\s]{0,1000}\)");
pattern!(OWN_NUMBER, r"^[:#]L?[0-9]");

/// A path and the lines that are written with it.
struct WrittenPlace {
    path: WrittenPath,
    /// Where the sign or word before the first number starts.
    opening: usize,
    /// Never empty.
    list: Vec<WrittenLines>,
}

pub fn in_prose(text: &str, markup: &Markup, paths: &PathReader<'_>) -> Vec<Mention> {
    let mut found: Vec<Mention> = Vec::new();
    let mut from = 0;
    while let Some(opening) = OPENING.find_at(text, from) {
        from = opening.end();
        if markup.is_fenced(opening.start()) {
            continue;
        }

        let floor = found.last().map_or(0, |mention| mention.range.end);
        let digit = opening.end() - 1;
        let number = text[..digit].strip_suffix('L').map_or(digit, str::len);
        let place = match opening.as_str().starts_with([':', '#']) {
            true => after_sign(text, floor, opening.start()..number, paths),
            false => after_word(text, floor, opening.start()..number, paths),
        };
        if let Some(place) = place {
            found.extend(mentions_of(text, floor, place));
            from = found.last().map_or(from, |mention| mention.range.end.max(from));
        }
    }
    found
}

/// `a.py:3`, `a.py#L3`, `**a.py**:3`.
fn after_sign(
    text: &str,
    floor: usize,
    sign: Range<usize>,
    paths: &PathReader<'_>,
) -> Option<WrittenPlace> {
    let is_bare_number = !text[sign.end..].starts_with('L');
    let is_weak_sign = is_bare_number && [": ", "#"].contains(&&text[sign.clone()]);
    let is_weak = is_weak_sign || text[..sign.start].ends_with([')', ']', '"', '\'']);
    let path = path_before(text, floor..sign.start, cue(text, sign.end, is_weak), paths)?;
    let list = list_at(text, sign.end, false);

    // "a.py: 120 lines" gives a size, and `a.md#1-intro` a heading.
    pattern!(GOES_ON, r"^(?:\x20?\p{Alphabetic}|[-/]\w)");
    let rest = &text[list.last()?.numbers.end..];
    let is_other_number = is_weak_sign
        && GOES_ON.is_match(rest)
        && (text[sign.clone()].ends_with(' ') || !rest.starts_with(' '));
    (!is_other_number).then_some(WrittenPlace { path, opening: sign.start, list })
}

fn cue(text: &str, number: usize, is_weak: bool) -> Cue {
    match is_weak {
        true => Cue::Weak,
        false if is_usual_port(&text[number..]) => Cue::LineOrPort,
        false => Cue::Line,
    }
}

/// `a.py line 3`, `a.py (L3)`, `lines 3 to 9 of a.py`.
fn after_word(
    text: &str,
    floor: usize,
    word: Range<usize>,
    paths: &PathReader<'_>,
) -> Option<WrittenPlace> {
    let mut list = list_at(text, word.end, true);
    let last = list.last_mut()?;
    if text[word.clone()].starts_with('第') {
        // The same word numbers chapters and pages; the one after the number says what it counts.
        let rest = text[last.numbers.end..].trim_start_matches(' ').strip_prefix('行')?;
        last.end = text.len() - rest.len();
    }

    let path = path_after(text, last.end, paths).or_else(|| {
        let from = text.ceil_char_boundary(word.start.saturating_sub(MAX_JOINT_BYTES)).max(floor);
        let joint = JOINT.find(text.get(from..word.start)?)?;
        let end = text[from..from + joint.start()].trim_end_matches(['の', '的', '中']).len();
        path_before(text, floor..from + end, Cue::Weak, paths)
    })?;
    Some(WrittenPlace { path, opening: word.start, list })
}

/// The path that a range ends with, but for the markup that closes there. A link counts as a whole.
pub fn path_before(
    text: &str,
    within: Range<usize>,
    cue: Cue,
    paths: &PathReader<'_>,
) -> Option<WrittenPath> {
    let floor =
        text.ceil_char_boundary(within.end.saturating_sub(MAX_REACH_BYTES)).max(within.start);
    let before = text.get(floor..within.end)?;
    let path_in = |part: Range<usize>| {
        let length = before[part.clone()].trim_end_matches(MARKS).len();
        paths.ending(floor + part.start..floor + part.start + length, cue)
    };

    let unmarked = before.trim_end_matches(['*', '_']);
    match unmarked.ends_with(')').then(|| LINK_BEFORE.captures(unmarked)).flatten() {
        Some(link) => {
            let path =
                ["label", "target"].into_iter().find_map(|it| path_in(link.name(it)?.range()))?;
            Some(WrittenPath {
                range: floor + link.get_match().start()..floor + unmarked.len(),
                ..path
            })
        }
        None => path_in(0..before.len()),
    }
}

fn path_after(text: &str, numbers_end: usize, paths: &PathReader<'_>) -> Option<WrittenPath> {
    let start = numbers_end + OF.find(&text[numbers_end..])?.end();
    let mut path = paths.starting(start, Cue::Weak)?;
    if OWN_NUMBER.is_match(&text[path.range.end..]) {
        return None;
    }

    let target = LINK_TARGET.find(&text[path.range.end..]);
    if let Some(target) = target.filter(|_| text[..path.range.start].ends_with('[')) {
        path.range = path.range.start - 1..path.range.end + target.end();
    }
    Some(path)
}

/// One mention for each item of a place's list. The item next to the path is spelt with it.
fn mentions_of(text: &str, mut floor: usize, place: WrittenPlace) -> Vec<Mention> {
    let WrittenPlace { path, opening, list } = place;
    let is_path_first = path.range.start < opening;
    let next_to_path = if is_path_first { 0 } else { list.len() - 1 };

    let mut mentions = Vec::new();
    for (index, lines) in list.iter().enumerate() {
        let own = if index == 0 { opening } else { lines.start }..lines.end;
        let with_path = (index == next_to_path).then(|| match is_path_first {
            true => balanced(text, floor, path.range.start..own.end, path.range.end..own.end),
            false => balanced(text, floor, own.start..path.range.end, own.start..path.range.start),
        });
        let range = with_path.flatten().or_else(|| balanced(text, floor, own.clone(), own));

        let mention = mention_of(&path, lines, range.unwrap_or(lines.numbers.clone()));
        floor = mention.range.end;
        mentions.push(mention);
    }
    mentions
}

pub fn mention_of(path: &WrittenPath, lines: &WrittenLines, range: Range<usize>) -> Mention {
    Mention {
        numbers: lines.numbers.clone(),
        revision: path.revision.clone(),
        ..Mention::new(range, Span::new(&path.path, lines.first, lines.last))
    }
}

/// Widens a range over the partner of each mark in its part `marked`, as from ``a.py`:3`` to
/// `` `a.py`:3 ``. None if a partner is not right beside the range.
fn balanced(
    text: &str,
    floor: usize,
    mut range: Range<usize>,
    marked: Range<usize>,
) -> Option<Range<usize>> {
    let marked = text[marked].replace("'s ", " ");
    let mut marks: VecDeque<_> = marked.chars().filter(|c| MARKS.contains(c)).collect();
    let partner = |mark: &char| match mark {
        '(' => ')',
        ')' => '(',
        '[' => ']',
        ']' => '[',
        _ => *mark,
    };

    while marks.front().is_some_and(|mark| text[floor..range.start].ends_with(partner(mark))) {
        marks.pop_front();
        range.start -= 1;
    }
    while marks.back().is_some_and(|mark| text[range.end..].starts_with(partner(mark))) {
        marks.pop_back();
        range.end += 1;
    }
    marks.is_empty().then_some(range)
}
