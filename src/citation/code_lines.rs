//! The lines of a file, or those of them that were shown, and where a mention stands among them.

use std::borrow::Cow;
use std::ops::Range;

use super::code_tokens::{self, Token, is_closing_bracket, token};
use super::mention::Mention;
use super::snippet::environment_variable;
use super::token_index::TokenIndex;
use crate::text::pattern;
use crate::workspace::Document;

/// Stands where text is missing, so that no quote is found across it.
const GAP: Token = 0;

/// A first and a last line.
type Lines = (u32, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// The lines are there, and hold its quotes.
    Holds,
    /// It can only mean these other lines: the one place of its quote, or a part of its range.
    Elsewhere(u32, u32),
    /// Its quote is in other lines, but it is not certain which lines it means.
    Ambiguous,
    /// Its lines are not there, or one of its quotes is nowhere.
    Missing,
}

/// Made once for a file, after which judging a mention takes next to no time.
pub struct CodeLines {
    index: TokenIndex,
    /// The line of each token.
    token_lines: Vec<u32>,
    /// Each stretch of consecutive lines.
    runs: Vec<Lines>,
}

impl CodeLines {
    pub fn of(document: &Document) -> Self {
        Self::new((1..).zip(document.lines(1, document.line_count())))
    }

    /// The lines come in order. A long line may come several times, in different cuts.
    pub(super) fn new<'a>(lines: impl IntoIterator<Item = (u32, &'a str)>) -> Self {
        let (mut tokens, mut runs) = (Vec::<(Token, u32)>::new(), Vec::<Lines>::new());
        for (number, line) in lines {
            match runs.last_mut() {
                Some((_, last)) if *last + 1 == number => *last = number,
                Some((_, last)) if *last == number => tokens.push((GAP, number)),
                _ => {
                    tokens.push((GAP, number));
                    runs.push((number, number));
                }
            }
            code_tokens::split(line, |text| {
                if is_closing_bracket(text) {
                    tokens.pop_if(|(last, _)| *last == token(","));
                }
                tokens.push((token(text), number));
            });
        }

        let (tokens, token_lines) = tokens.into_iter().unzip();
        Self { index: TokenIndex::new(tokens), token_lines, runs }
    }

    pub fn place(&self, mention: &Mention) -> Placement {
        let (first, last) = mention.lines();
        let is_cited = |quote: &String| {
            let mut listed = [(first, last)].into_iter().chain(mention.listed_with.iter().copied());
            listed.any(|lines| {
                self.find_in(quote, lines).is_some() || self.reads_variable(quote, lines)
            })
        };
        let has_ends = first <= last && self.has(first, first) && self.has(last, last);
        if !has_ends || !mention.quotes.iter().all(is_cited) {
            return self.place_by_quote(mention);
        }
        if self.has(first, last) {
            return Placement::Holds;
        }

        // Of a range with gaps, the stretch that holds the quote is left, or else the longest.
        let quoted = mention.quotes.iter().find_map(|quote| self.find_in(quote, (first, last)));
        let holds_quote =
            |&(start, end): &Lines| quoted.is_some_and(|it| start <= it.1 && it.0 <= end);
        let parts = self.runs.iter().map(|&(start, end)| (start.max(first), end.min(last)));
        let parts = parts.filter(|(start, end)| start <= end);
        let best = parts.rev().max_by_key(|part| (holds_quote(part), part.1 - part.0));
        best.map_or(Placement::Missing, |(start, end)| Placement::Elsewhere(start, end))
    }

    /// Whether each of these lines is there.
    pub(super) fn has(&self, first: u32, last: u32) -> bool {
        let run = self.runs.get(self.runs.partition_point(|&(_, end)| end < first));
        run.is_some_and(|&(start, end)| start <= first && first <= last && last <= end)
    }

    /// The first and the last of these lines that are there.
    pub(super) fn ends_within(&self, first: u32, last: u32) -> Option<Lines> {
        let mut runs = self.runs.iter().filter(|&&(start, end)| start <= last && first <= end);
        let earliest = runs.next().filter(|_| first <= last)?;
        Some((earliest.0.max(first), runs.next_back().unwrap_or(earliest).1.min(last)))
    }

    /// The first two places of a quote, which are enough to tell whether it has just one.
    fn places_of(&self, quote: &str) -> Vec<Lines> {
        let find = |tokens: &[Token]| {
            let mut places =
                self.index.find(tokens, 0..usize::MAX).map(|found| self.lines_of(found));
            let first = places.next();
            first.into_iter().chain(places.find(|place| Some(*place) != first)).collect::<Vec<_>>()
        };

        // Parts with code left out between them could be picked from all over the file.
        match (find(&code_tokens::of_quote(quote)), &parts_of(quote)[..]) {
            (places, [only]) if places.is_empty() => find(only),
            (places, _) => places,
        }
    }

    fn place_by_quote(&self, mention: &Mention) -> Placement {
        let places: Vec<_> = mention.quotes.iter().map(|quote| self.places_of(quote)).collect();
        match &places[..] {
            [only] if mention.is_movable && only.len() == 1 => {
                Placement::Elsewhere(only[0].0, only[0].1)
            }
            _ if places.is_empty() || places.iter().any(Vec::is_empty) => Placement::Missing,
            _ => Placement::Ambiguous,
        }
    }

    /// Where some lines hold a quote, which may skip whole lines or drop a key's quotation marks.
    pub(super) fn find_in(&self, quote: &str, lines: Lines) -> Option<Lines> {
        pattern!(BARE_KEY, r"(?m)(^\s*|[{,]\s*)([\w.-]+)(:| ?=>)([^:\n])");
        let within = self.tokens_in(lines)?;
        let find = |quote: &str| {
            self.find_parts(quote, within.clone())
                .or_else(|| self.find_lines(quote, within.clone()))
        };
        find(quote).or_else(|| match BARE_KEY.replace_all(quote, r#"$1"$2"$3$4"#) {
            Cow::Owned(with_marks) => find(&with_marks),
            Cow::Borrowed(_) => None,
        })
    }

    /// A quote of several lines, each of which is a whole line here, in the same order.
    fn find_lines(&self, quote: &str, mut rest: Range<usize>) -> Option<Lines> {
        let fills_line = |found: &Range<usize>| {
            let line = self.token_lines[found.start];
            let Some(whole) = self.tokens_in((line, line)) else { return false };
            let after = self.index.tokens().get(found.end..whole.end);
            let is_separator = |it: &Token| [token(","), token(";")].contains(it);
            found.start == whole.start && after.is_some_and(|it| it.iter().all(is_separator))
        };

        let mut first_line = None;
        let lines = quote.lines().filter(|line| !parts_of(line).is_empty());
        for tokens in lines.map(code_tokens::of_quote).filter(|_| quote.contains('\n')) {
            let found = self.index.find(&tokens, rest.clone()).find(fills_line)?;
            rest.start = found.end;
            first_line.get_or_insert(self.lines_of(found));
        }
        first_line
    }

    /// A whole quote may reach beyond the tokens, as a statement does that is cited by its first
    /// line. One with code left out must lie within them.
    fn find_parts(&self, quote: &str, within: Range<usize>) -> Option<Lines> {
        let whole = code_tokens::of_quote(quote);
        let starts = (within.start + 1).saturating_sub(whole.len())..within.end;
        if let Some(found) = self.index.find(&whole, starts).next() {
            return Some(self.lines_of(found));
        }

        let mut rest = within;
        let mut first_part = None;
        for part in parts_of(quote) {
            let found = self.index.find(&part, rest.clone()).next()?;
            rest.start = found.end;
            first_part.get_or_insert(self.lines_of(found));
        }
        first_part
    }

    /// Whether a quote such as `DEBUG=true` tells how to set a variable that these lines read.
    fn reads_variable(&self, quote: &str, lines: Lines) -> bool {
        environment_variable(quote).is_some_and(|name| {
            let readings = [
                format!("(\"{name}\""),
                format!("[\"{name}\"]"),
                format!("env.{name}"),
                format!("${{{name}"),
                format!("${name}"),
            ];
            readings.iter().any(|reading| self.find_in(reading, lines).is_some())
        })
    }

    fn tokens_in(&self, (first, last): Lines) -> Option<Range<usize>> {
        let start = self.token_lines.partition_point(|&line| line < first);
        let end = self.token_lines.partition_point(|&line| line <= last);
        (start < end).then_some(start..end)
    }

    fn lines_of(&self, tokens: Range<usize>) -> Lines {
        (self.token_lines[tokens.start], self.token_lines[tokens.end - 1])
    }
}

/// The tokens of each part of a quote in which `...` stands for code that was left out.
fn parts_of(quote: &str) -> Vec<Vec<Token>> {
    pattern!(ELLIPSIS, r"(?m)^\s*(?:#|//)\s*(?:\.\.\.|…).*$|\.\.\.|…");
    // What closes a shortened call may be many lines below the cited one.
    let only_closes = |part: &&str| part.chars().all(|c| c.is_whitespace() || ")]};,:".contains(c));

    // A bar is escaped inside a Markdown table.
    let quote = quote.replace("\\|", "|");
    ELLIPSIS.split(&quote).filter(|part| !only_closes(part)).map(code_tokens::of_quote).collect()
}
