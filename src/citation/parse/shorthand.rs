//! The two forms that count only in an answer: a line with no path, `(:20)`, and an excerpt, which
//! is an empty code fence whose language is a place.

use std::ops::Range;

use super::numbers::{WrittenLines, is_usual_port, list_at};
use crate::answer::Span;
use crate::citation::markup::{Code, CodeKind, Markup};
use crate::citation::mention::Mention;
use crate::text::pattern;

/// How far back the bracket around a line, or a word about ports, is looked for.
const MAX_REACH_BYTES: usize = 200;

/// What the lines that the model was shown say of a number.
pub trait ShownNumbers {
    fn has_port(&self, number: u32) -> bool;
    fn has_line(&self, number: u32) -> bool;
}

/// The lines with no path. Each is given an empty one, since it depends on the citation before it.
pub fn light(text: &str, markup: &Markup, shown: &impl ShownNumbers) -> Vec<Mention> {
    pattern!(OPENING, r":[1-9]");
    let mut found: Vec<Mention> = Vec::new();
    for sign in OPENING.find_iter(text).map(|it| it.start()) {
        if markup.is_fenced(sign) || found.last().is_some_and(|it| sign < it.range.end) {
            continue;
        }
        let list = list_at(text, sign + 1, false);
        let Some(last) = list.last() else { continue };

        let before = &text[text.ceil_char_boundary(sign.saturating_sub(MAX_REACH_BYTES))..sign];
        let span = markup.span_at(sign).map(|span| span.inside(text));
        let is_place = match &span {
            Some(inside) => inside.start == sign && ends_item(text, &list, inside),
            None => is_set_apart(before, &text[last.end..]),
        };
        if is_place && !reads_as_port(before, &text[sign + 1..], &list[0], shown) {
            found.extend(mentions_of(sign, &list));
        }
    }
    found
}

/// `places` reads a fence's language.
pub fn excerpts(markup: &Markup, places: impl Fn(&str) -> Vec<Mention>) -> Vec<Mention> {
    let mut found = Vec::new();
    for Code { range, content, kind } in &markup.code {
        let CodeKind::Fenced { language } = kind else { continue };
        if !content.trim().is_empty() {
            continue;
        }

        let mut mentions = places(language);
        if let Some(sign) = language.find(':').filter(|_| mentions.is_empty()) {
            let has_no_path = sign == 0 || language[..sign].ends_with(' ');
            mentions.extend(mentions_of(sign, &list_at(language, sign + 1, false)));
            mentions.retain(|_| has_no_path);
        }

        // The first of a list takes the fence's place, and the others follow it.
        let starts = [range.start].into_iter().chain(std::iter::repeat(range.end));
        found.extend(mentions.iter().zip(starts).map(|(it, start)| Mention {
            revision: it.revision.clone(),
            is_excerpt: true,
            ..Mention::new(start..range.end, it.span())
        }));
    }
    found
}

fn mentions_of(sign: usize, list: &[WrittenLines]) -> impl Iterator<Item = Mention> {
    list.iter().enumerate().map(move |(index, lines)| {
        let range = if index == 0 { sign } else { lines.start }..lines.end;
        let mention = Mention::new(range, Span::new("", lines.first, lines.last));
        Mention { numbers: lines.numbers.clone(), ..mention }
    })
}

/// Whether a code span ends with an item of the list, and so holds nothing else.
fn ends_item(text: &str, list: &[WrittenLines], inside: &Range<usize>) -> bool {
    list.iter().any(|it| text.get(it.end..inside.end).is_some_and(|rest| rest.trim().is_empty()))
}

/// In brackets that are no call's, or alone in a table's cell. Elsewhere `:30` may be a minute.
fn is_set_apart(before: &str, after: &str) -> bool {
    pattern!(IN_BRACKETS, r"(?:^|[^A-Za-z0-9_])\((?:[^()\n]*[^()\n\w]|[^()\n]*\w )?$");
    pattern!(TIME_WORD, r"(?i)\b(?:past|every|minutes?|hour(?:ly)?)\b[^()]*$");
    let is_cell = before.trim_end().ends_with('|') && after.trim_start().starts_with('|');
    let opens_word = before.ends_with(['(', ' ', '*']);
    is_cell || (opens_word && IN_BRACKETS.is_match(before) && !TIME_WORD.is_match(before))
}

/// `digits` is the text from the first number on.
fn reads_as_port(
    before: &str,
    digits: &str,
    lines: &WrittenLines,
    shown: &impl ShownNumbers,
) -> bool {
    pattern!(PORT_WORD, r"(?i)\b(?:ports?|(?:listen|serv|run)\w* on|b(?:inds?|ound) to) [(`*]*$");
    let WrittenLines { first, last, .. } = *lines;
    let is_of_no_file = is_usual_port(digits) && !shown.has_line(first) && before.ends_with('`');
    first == last && (PORT_WORD.is_match(before) || is_of_no_file || shown.has_port(first))
}
