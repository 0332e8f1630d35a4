//! Weighs a quote that stands in one place of its file, but not in the cited lines. With no history
//! to ask, it may as well be a copy of lines that have changed.

use super::finding::{Basis, Finding};
use crate::answer::{Span, State};
use crate::citation::follow::Whereabouts;
use crate::citation::parse::Mention;
use crate::search::outline::Outline;
use crate::text::{pattern, word_starts};
use crate::workspace::Document;

/// The quote is in the lines `first..=last`.
pub fn weigh<'a>(
    mention: &Mention,
    file: &Document,
    outline: impl FnOnce() -> &'a Outline,
    first: u32,
    last: u32,
) -> Finding {
    let found = |state, (first, last), reason, is_certain| {
        let span = Span::new(&file.path, first, last);
        Finding {
            at: Whereabouts { state, span, reason, anchor: None },
            basis: Basis::Today,
            is_certain,
        }
    };
    let quote = first_quoted_line(mention);

    let distance = |line: &u32| {
        mention.start_line.saturating_sub(*line).max(line.saturating_sub(mention.end_line))
    };
    let rival = rivals(quote, file, mention)
        .filter(|line| !(first..=last).contains(line))
        .min_by_key(distance);
    if let Some(rival) = rival.filter(|rival| distance(rival) <= distance(&first)) {
        let reason = format!(
            "line {rival} begins as the quote does but differs, and line {first} has the quote"
        );
        return found(State::Changed, (mention.start_line, mention.end_line), Some(reason), true);
    }

    // Nothing says where in a longer range the quote stood, unless it is in a block of that length.
    let length = mention.end_line.saturating_sub(mention.start_line);
    let lines = if length <= last - first {
        Some((first, last))
    } else {
        let definitions = outline()
            .definitions
            .iter()
            .flat_map(|it| [(it.start_line, it.end_line), (it.name_line, it.end_line)]);
        let mut blocks = definitions.chain([paragraph_around(file, first, last)]);
        blocks.find(|&(start, end)| start <= first && last <= end && end - start == length)
    };
    let is_certain =
        lines.is_some() && rival.is_none() && !is_in_comment(mention, file.line(first));
    let reason = lines.is_none().then(|| {
        format!("its quote is now at line {first}, and nothing shows where its range starts")
    });
    found(State::Moved, lines.unwrap_or((first, last)), reason, is_certain)
}

/// The lines that could be the quoted one with another value, as `RETRIES = 9` is for `RETRIES = 3`.
fn rivals<'a>(
    quote: &'a str,
    file: &'a Document,
    mention: &'a Mention,
) -> impl Iterator<Item = u32> {
    let (stem, sign) =
        quote.find(['=', ':', '(']).map_or(("", ""), |at| (quote[..at].trim(), &quote[at..=at]));
    let text = if stem.is_empty() { "" } else { file.text() };
    let starts = word_starts(text, stem).filter(move |at| {
        !stem.is_empty() && text[at + stem.len()..].trim_start_matches(' ').starts_with(sign)
    });

    // The same call is made in many places, so only the cited lines count for one.
    starts
        .map(|at| file.line_at(at))
        .filter(move |line| sign != "(" || (mention.start_line..=mention.end_line).contains(line))
}

fn first_quoted_line(mention: &Mention) -> &str {
    mention.quotes.first().and_then(|it| it.trim().lines().next()).unwrap_or_default()
}

/// Whether a line has a mention's quote in its comment.
pub fn is_in_comment(mention: &Mention, line: &str) -> bool {
    pattern!(COMMENT, r#"(?:^|\s)(?:#|//|/\*|\*\s|--\s|;|<!--|""")"#);
    let quote = first_quoted_line(mention);
    let first_word = quote.split_whitespace().next().unwrap_or_default();
    line.find(quote)
        .or_else(|| line.find(first_word))
        .is_some_and(|at| COMMENT.is_match(&line[..at]))
}

fn paragraph_around(file: &Document, first: u32, last: u32) -> (u32, u32) {
    let is_filled = |line: &u32| !file.line(*line).trim().is_empty();
    let start = (1..first).rev().take_while(is_filled).last().unwrap_or(first);
    (start, (last + 1..).take_while(is_filled).last().unwrap_or(last))
}
