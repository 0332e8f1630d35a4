//! Finds the quotes that only hang on a citation, so that the sentence is whole without them.

use std::ops::Range;

use super::markup::{Code, CodeKind, Markup};
use super::parse::{Mention, mentions_among};
use super::quoting::Quoting;
use crate::answer::Citation;
use crate::text::pattern;

/// How far a sentence, or a list of citations that share their quotes, is looked through.
const MAX_REACH_BYTES: usize = 600;

/// The quotes after one citation, or after a list of them.
pub struct AppendedQuotes {
    /// The bytes to leave out, with the brackets and spaces that only the quotes need.
    pub range: Range<usize>,
    /// Each quote, after the position of the citation that it was checked for.
    pub quotes: Vec<(usize, String)>,
}

/// The checked quotes of sound citations in ``a.py:3 (`x = 1`)`` and ``(a.py:3 `x = 1`)``.
///
/// Code in any other place may be what its sentence is about, as in `` `x = 1` (a.py:3)`` and
/// ``a.py:3: `x = 1` ``. So may a quote on a line that says nothing else.
pub fn appended_quotes(
    text: &str,
    citations: &[Citation],
    quoting: Quoting,
) -> Vec<AppendedQuotes> {
    let markup = Markup::new(text);
    let mentions = sound_mentions(text, citations, quoting);

    let after_mention = |last: usize| {
        let mention = &mentions[last].1.range;
        let cited = markup.span_at(mention.start).map_or(mention, |span| &span.range);
        let (range, spans) = appendage(text, &markup, cited.end.max(mention.end))?;

        let with_citation = |span: &Code| {
            let code = span.content.trim();
            let earlier = mentions[..=last].iter().rev();
            let mut near = earlier.take_while(|it| it.1.range.end + MAX_REACH_BYTES > mention.end);
            let (position, _) = near.find(|it| it.1.quotes.iter().any(|quote| quote == code))?;
            Some((*position, code.to_owned()))
        };
        let quotes = spans.iter().map(with_citation).collect::<Option<_>>()?;
        has_other_words(text, cited.start..range.end).then_some(AppendedQuotes { range, quotes })
    };
    (0..mentions.len()).filter_map(after_mention).collect()
}

/// The text's mentions, which know their quotes, each after the position of its citation.
fn sound_mentions(text: &str, citations: &[Citation], quoting: Quoting) -> Vec<(usize, Mention)> {
    let sound = citations.iter().enumerate().filter(|(_, citation)| citation.is_sound());
    let mut starts: Vec<_> =
        sound.flat_map(|(at, it)| it.mentions.iter().map(move |range| (range.start, at))).collect();
    starts.sort_unstable();

    let paths: Vec<_> = citations.iter().map(|citation| citation.span.path.as_str()).collect();
    let with_position = |mention: Mention| {
        let (start, position) =
            starts.get(starts.partition_point(|it| it.0 < mention.range.start))?;
        mention.range.contains(start).then(|| (*position, quoting.apply(mention)))
    };
    mentions_among(text, &paths).into_iter().filter_map(with_position).collect()
}

/// The bracketed code after a citation that ends at `end`, and the bytes that go with it.
fn appendage<'a>(text: &str, markup: &'a Markup, end: usize) -> Option<(Range<usize>, &'a [Code])> {
    pattern!(OWN_BRACKET, r"^(\*{0,2}) ?\($");
    pattern!(SHARED_BRACKET, r"^(\*{0,2})(?:[:,]| [-–—])? $");

    let code = &markup.code[markup.code.partition_point(|code| code.range.start < end)..];
    let is_listed =
        |a: &Code, b: &Code| matches!(&text[a.range.end..b.range.start], ", " | "; " | " and ");
    let listed = code.chunk_by(is_listed).next()?;
    // A citation in backticks ends the list: it has quotes of its own.
    let is_quote = |code: &&Code| code.kind == CodeKind::Span && !is_citation(&code.content);
    let spans = &listed[..listed.iter().take_while(is_quote).count()];
    let (first, last) = (spans.first()?.range.start, spans.last()?.range.end);

    let (gap, rest) = (&text[end..first], &text[last..]);
    let (emphasis, last) = match OWN_BRACKET.captures(gap) {
        Some(found) => rest.starts_with(')').then_some((found[1].len(), last + 1))?,
        None if is_in_brackets(text, end) && ends_item(rest) => {
            (SHARED_BRACKET.captures(gap)?[1].len(), last)
        }
        None => return None,
    };
    Some((end + emphasis..last, spans))
}

fn is_citation(code: &str) -> bool {
    pattern!(LABEL, r"^\S+:\d+(?:-\d+)?$");
    LABEL.is_match(code)
}

/// Whether `at` lies in brackets that open with a citation, and so hold no sentence of their own.
fn is_in_brackets(text: &str, at: usize) -> bool {
    pattern!(
        CITATIONS,
        r"\((?:see )?(?:[`*]*\S+:\d+(?:-\d+)?[`*]*(?:[^`\n]{1,4}`[^`\n]+`)?(?:[,;] | and )?)+$"
    );
    CITATIONS.is_match(&text[text.ceil_char_boundary(at.saturating_sub(MAX_REACH_BYTES))..at])
}

/// Whether the brackets close at the start of `rest`, or another citation follows in them.
fn ends_item(rest: &str) -> bool {
    pattern!(END, r"^(?:\)|(?:[,;] | and )[`*]*\S+:\d)");
    END.is_match(rest)
}

fn has_other_words(text: &str, cited: Range<usize>) -> bool {
    let before = text[..cited.start].chars().rev().take(MAX_REACH_BYTES);
    let after = text[cited.end..].chars().take(MAX_REACH_BYTES);
    let on_line = |c: &char| *c != '\n';
    before.take_while(on_line).chain(after.take_while(on_line)).any(char::is_alphabetic)
}
