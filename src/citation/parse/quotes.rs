//! Gives each mention its quotes: the code that only punctuation parts from it, on either side.

use std::ops::Range;

use super::advice::{introduces_new_code, is_asked_for};
use super::gaps::{Tie, ends_with_word, is_list_sign, leads_to_block, starts_with_word, tie};
use super::paths::MAX_REACH_BYTES;
use crate::citation::markup::{Code, CodeKind, Markup};
use crate::citation::mention::Mention;
use crate::citation::snippet::{environment_variable, is_command, is_message, is_name};
use crate::text::pattern;

/// A quote is sought in this many of the places that its citation is listed with.
const MAX_LISTED: usize = 32;

/// A stretch of the text that takes part in quoting.
enum Stretch<'a> {
    /// One mention or a list of them, by index.
    Citations(Range<usize>),
    /// Code that is not itself a citation, and the mentions that lie inside it.
    Snippet(&'a Code, Range<usize>),
}

struct Quote<'a> {
    code: &'a str,
    /// It stands apart from the words of the sentence, so it can only be meant as a quote.
    is_certain: bool,
    /// It is in brackets of its own after the citation.
    is_explicit: bool,
}

/// What looks like a mention inside a quote is only part of that quote, and is dropped.
pub fn attach(text: &str, markup: &Markup, mut mentions: Vec<Mention>) -> Vec<Mention> {
    let stretches = stretches(text, markup, &mentions);
    let mut reader = QuoteReader {
        text,
        markup,
        ranges: stretches.iter().map(|stretch| stretch.range(&mentions)).collect(),
        is_taken: vec![false; stretches.len()],
        stretches: &stretches,
    };

    for (index, stretch) in stretches.iter().enumerate() {
        if let Stretch::Citations(list) = stretch {
            let after = reader.quotes_after(index);
            let before = reader.quote_before(index, !after.is_empty());
            share_out(&mut mentions[list.clone()], before, after);
        }
    }

    let mut is_quoted = vec![false; mentions.len()];
    for (stretch, is_taken) in stretches.iter().zip(reader.is_taken) {
        if let Stretch::Snippet(code, inner) = stretch {
            is_quoted[inner.clone()].fill(is_taken && !is_name(&code.content));
        }
    }
    mentions
        .into_iter()
        .zip(is_quoted)
        .filter(|(_, is_quoted)| !is_quoted)
        .map(|(it, _)| it)
        .collect()
}

fn stretches<'a>(text: &str, markup: &'a Markup, mentions: &[Mention]) -> Vec<Stretch<'a>> {
    let mut stretches = Vec::new();
    let mut next = 0;
    for code in &markup.code {
        let first = mentions.partition_point(|it| it.range.end <= code.range.start);
        let inner = first..mentions.partition_point(|it| it.range.start < code.range.end);
        let opens_with_citation = mentions[inner.clone()].first().is_some_and(|mention| {
            let start = mention.range.start.max(code.range.start);
            text[code.range.start..start].trim_matches(['`', ' ']).is_empty()
        });
        if !opens_with_citation {
            push_citations(&mut stretches, text, mentions, next..first);
            next = inner.end;
            stretches.push(Stretch::Snippet(code, inner));
        }
    }
    push_citations(&mut stretches, text, mentions, next..mentions.len());
    stretches
}

fn push_citations(
    stretches: &mut Vec<Stretch<'_>>,
    text: &str,
    mentions: &[Mention],
    indices: Range<usize>,
) {
    let are_listed = |a: &Mention, b: &Mention| is_list_sign(&text[a.range.end..b.range.start]);
    let mut start = indices.start;
    for list in mentions.get(indices).unwrap_or_default().chunk_by(are_listed) {
        stretches.push(Stretch::Citations(start..start + list.len()));
        start += list.len();
    }
}

impl Stretch<'_> {
    fn range(&self, mentions: &[Mention]) -> Range<usize> {
        match self {
            Self::Citations(list) => {
                mentions[list.start].range.start..mentions[list.end - 1].range.end
            }
            Self::Snippet(code, _) => code.range.clone(),
        }
    }
}

/// As many quotes as citations go one to each. Otherwise a quote is the nearest citation's.
fn share_out(list: &mut [Mention], before: Option<Quote<'_>>, after: Vec<Quote<'_>>) {
    // Citations of several files back the whole sentence, and not the code that it ends with.
    let is_of_one_file = list.iter().all(|mention| mention.path == list[0].path);
    let before = before.filter(|quote| quote.is_certain || is_of_one_file);

    let (is_paired, last) = (after.len() == list.len(), list.len() - 1);
    let after =
        after.into_iter().enumerate().map(|(at, it)| (if is_paired { at } else { last }, it));
    let quotes = before.map(|quote| (0, quote)).into_iter().chain(after);

    for (index, quote) in quotes.filter(|(_, quote)| !is_name(quote.code)) {
        let own = &list[index];
        let near = list.iter().skip(index.saturating_sub(MAX_LISTED / 2)).take(MAX_LISTED);
        let others = near.filter(|it| it.range != own.range && it.path == own.path);
        let listed_with: Vec<_> = others.map(Mention::lines).collect();

        // A quote beside a list of several files may be meant for another of them.
        list[index].is_movable = quote.is_certain
            && list[index].quotes.is_empty()
            && listed_with.is_empty()
            && (is_paired || last == 0);
        list[index].listed_with = listed_with;
        let code = quote.code.trim().to_owned();
        list[index].explicit_quotes.extend(quote.is_explicit.then(|| code.clone()));
        list[index].quotes.push(code);
    }
}

struct QuoteReader<'a> {
    text: &'a str,
    markup: &'a Markup,
    stretches: &'a [Stretch<'a>],
    ranges: Vec<Range<usize>>,
    /// Which snippets are already some citation's.
    is_taken: Vec<bool>,
}

impl<'a> QuoteReader<'a> {
    fn quotes_after(&mut self, citations: usize) -> Vec<Quote<'a>> {
        if let Some(code) = self.unmarked_quote(self.ranges[citations].end) {
            return vec![Quote { code, is_certain: true, is_explicit: false }];
        }

        let mut quotes = Vec::new();
        let stretches = self.stretches;
        for (index, stretch) in stretches.iter().enumerate().skip(citations + 1) {
            let Stretch::Snippet(code, _) = stretch else { break };
            if code.kind != CodeKind::Span {
                self.is_taken[index] = self.is_quoted_block(citations, index, code);
                let quote = Quote { code: &code.content, is_certain: true, is_explicit: false };
                quotes.extend(self.is_taken[index].then_some(quote));
                break;
            }

            let Some(tie) = tie(self.gap_before(index)) else { break };
            let goes_on = starts_with_word(&self.text[code.range.end..]);
            if (tie == Tie::Break && goes_on) || self.is_closer_to_next(citations, index, tie) {
                break;
            }
            self.is_taken[index] = true;
            let is_certain = !goes_on && tie != Tie::Break;
            quotes.push(Quote { code: &code.content, is_certain, is_explicit: false });

            if self.fills_brackets(citations + 1..index + 1) {
                quotes.iter_mut().for_each(|quote| quote.is_explicit = true);
            }
        }
        quotes
    }

    fn quote_before(&mut self, citations: usize, has_quote_after: bool) -> Option<Quote<'a>> {
        let index = citations.checked_sub(1).filter(|&index| !self.is_taken[index])?;
        let Stretch::Snippet(code, _) = self.stretches[index] else { return None };
        let gap = self.gap_before(citations);
        let tie = tie(gap).filter(|_| code.kind == CodeKind::Span)?;

        // In "If `x == 2`, a.py:5 returns" the citation starts a clause of its own.
        let goes_on = has_quote_after || starts_with_word(&self.text[self.ranges[citations].end..]);
        let is_other_clause =
            (tie >= Tie::Comma && goes_on) || (tie == Tie::Break && gap.contains(')'));
        let is_setting = has_quote_after && environment_variable(&code.content).is_some();
        let is_advice =
            is_setting || is_command(&code.content) || is_asked_for(self.line_before(index));
        let is_in_sentence = ends_with_word(&self.text[..code.range.start]);
        if is_other_clause || is_advice || (is_in_sentence && is_message(&code.content)) {
            return None;
        }

        self.is_taken[index] = true;
        let is_certain = tie < Tie::Comma && !is_in_sentence;
        Some(Quote { code: &code.content, is_certain, is_explicit: false })
    }

    /// Whether some snippets are all that the brackets right after a citation hold.
    fn fills_brackets(&self, snippets: Range<usize>) -> bool {
        pattern!(OPENS, r"^[`*]*(?: \(unverified\))? ?\($");
        let closes = |index: usize| self.text[self.ranges[index].end..].starts_with(')');
        OPENS.is_match(self.gap_before(snippets.start))
            && closes(snippets.end - 1)
            && snippets.skip(1).all(|index| !self.gap_before(index).contains(')'))
    }

    /// A quote with no backticks of its own: `` `a.py:3: x = 1` `` or `a.py:3 ("x = 1")`.
    fn unmarked_quote(&self, citation_end: usize) -> Option<&'a str> {
        pattern!(REST_OF_SPAN, r"^(?::\s*|\s+[-—]\s+|\s+)(\S.*)$");
        pattern!(MESSAGE, r"^(?i:error|warning|note|in|undefined|at|and|to)\b[^=]*$");
        pattern!(IN_QUOTATION_MARKS, r#"^[`*]*(?: \(unverified\))? ?\("(.+?)"\)"#);
        let text = self.text;

        let span_end = self.markup.span_at(citation_end).map(|span| span.inside(text).end);
        let rest = span_end.and_then(|end| text.get(citation_end..end)).filter(|it| !it.is_empty());
        let ahead = &text[citation_end..text.floor_char_boundary(citation_end + MAX_REACH_BYTES)];
        let found = match rest {
            Some(rest) if rest.len() <= MAX_REACH_BYTES => REST_OF_SPAN.captures(rest),
            Some(_) => None,
            None => IN_QUOTATION_MARKS.captures(ahead),
        };
        Some(found?.get(1)?.as_str()).filter(|code| rest.is_none() || !MESSAGE.is_match(code))
    }

    /// Whether a block shows the cited lines, and not a command, a patch or code to be added.
    fn is_quoted_block(&self, citations: usize, index: usize, block: &Code) -> bool {
        pattern!(OTHER_LANGUAGE, r"^(?:diff|patch|console|mermaid)");
        let is_other_language = match &block.kind {
            CodeKind::Fenced { language } => OTHER_LANGUAGE.is_match(language),
            _ => false,
        };
        leads_to_block(self.gap_before(index))
            && !is_other_language
            && !is_command(&block.content)
            && !introduces_new_code(self.line_before(citations))
    }

    /// Code between two citations belongs to the one that it is tied to more closely. If the ties
    /// are alike, it goes the same way as the code before the first.
    fn is_closer_to_next(&self, citations: usize, snippet: usize, own: Tie) -> bool {
        let Some(Stretch::Citations(_)) = self.stretches.get(snippet + 1) else { return false };
        let has_code_before = citations.checked_sub(1).is_some_and(|index| {
            matches!(self.stretches[index], Stretch::Snippet(..))
                && !self.is_taken[index]
                && tie(self.gap_before(citations)) == Some(own)
        });
        tie(self.gap_before(snippet + 1))
            .is_some_and(|next| next < own || (next == own && has_code_before))
    }

    fn line_before(&self, index: usize) -> &'a str {
        let end = self.ranges[index].start;
        let start = self.text.ceil_char_boundary(end.saturating_sub(MAX_REACH_BYTES));
        self.text[start..end].rsplit('\n').next().unwrap_or_default()
    }

    fn gap_before(&self, index: usize) -> &'a str {
        self.text.get(self.ranges[index - 1].end..self.ranges[index].start).unwrap_or_default()
    }
}
