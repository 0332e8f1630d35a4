//! Rewrites a text so that each citation reads `path:line`, with a mark if it is unverified, and
//! with its lines below it if it is an excerpt.

use std::ops::Range;

use super::markup::Markup;
use super::mention::{Mention, UNVERIFIED_MARK};
use crate::answer::{Citation, CodeBlock};
use crate::text::pattern;

/// A mention, and what checking it showed.
pub struct Judged {
    pub mention: Mention,
    pub citation: Citation,
    pub excerpt: Option<String>,
}

/// How the new text spells a mention.
pub struct Spelt {
    pub label: Range<usize>,
    /// The model gave no path.
    pub is_light: bool,
    pub block: Option<CodeBlock>,
}

pub fn respell(source: &str, judged: &[Judged]) -> (String, Vec<Spelt>) {
    let markup = Markup::new(source);
    let mut writer = Writer { source, copied: 0, text: String::new() };
    let mut spellings = Vec::new();

    for (index, Judged { mention, citation, excerpt }) in judged.iter().enumerate() {
        let mark = if citation.is_checked() { "" } else { UNVERIFIED_MARK };
        if mention.is_excerpt {
            spellings.push(writer.excerpt(mention, citation, mark, excerpt.as_deref()));
            continue;
        }

        let is_light = source[mention.range.clone()].starts_with(':');
        spellings.push(Spelt { label: writer.label(mention, citation), is_light, block: None });

        let next = judged.get(index + 1).map_or(source.len(), |next| next.mention.range.start);
        let holds_mention = |inside: &Range<usize>| {
            inside.start <= mention.range.start && mention.range.end <= inside.end
        };
        match markup.span_at(mention.range.start).filter(|span| holds_mention(&span.inside(source)))
        {
            // The mark is prose, so it goes after the backticks.
            Some(span) if span.range.end <= next => {
                writer.copy_to(span.range.end);
                writer.mark(mark);
            }
            Some(span) => {
                writer.split_span(&source[span.range.start..span.inside(source).start], mark, next);
            }
            None => writer.mark(mark),
        }
    }

    writer.copy_to(source.len());
    (writer.text, spellings)
}

struct Writer<'a> {
    source: &'a str,
    /// How much of the source has been copied or replaced.
    copied: usize,
    text: String,
}

impl Writer<'_> {
    fn label(&mut self, mention: &Mention, citation: &Citation) -> Range<usize> {
        // `a.py:1,3` and `**see a.py**:3` leave no room before a whole label.
        let written = &self.source[mention.range.clone()];
        let is_in_tight_list = &self.source[self.copied..mention.range.start] == ",";
        self.copy_to(mention.range.start);
        let opens_word =
            self.text.ends_with([' ', '`', '(', '（', '|']) || self.text.ends_with("(**");
        if is_in_tight_list || (written.starts_with([':', '#']) && !opens_word) {
            self.text.push(' ');
        }

        let backtick = if written.contains('`') { "`" } else { "" };
        let (label, start) = (citation.label(), self.text.len() + backtick.len());
        self.text.extend([backtick, &label, backtick]);
        self.copied = mention.range.end;
        start..start + label.len()
    }

    /// Puts a label in an empty fence's place, and any code below it.
    fn excerpt(
        &mut self,
        mention: &Mention,
        citation: &Citation,
        mark: &str,
        code: Option<&str>,
    ) -> Spelt {
        self.copy_to(mention.range.start);
        self.copied = mention.range.end;
        let margin = CodeBlock::margin_at(self.source, mention.range.start);
        if mention.range.is_empty() {
            self.text.extend(["\n", &margin]);
        }

        let start = self.text.len();
        self.text.push_str(&citation.label());
        let label = start..self.text.len();
        self.text.push_str(mark);

        let block = code.map(|code| {
            self.text.extend(["\n", &margin]);
            CodeBlock::append(&mut self.text, &citation.span, code)
        });
        Spelt { label, is_light: false, block }
    }

    /// Makes `` `a.py:1, 3` `` two code spans, so that each can have its own mark and link.
    fn split_span(&mut self, backticks: &str, mark: &str, next: usize) {
        pattern!(LIST_SIGN, r"^(?:[,;] ?|,? (?:and|or|&) )$");
        let sign = &self.source[self.copied..next];
        if !LIST_SIGN.is_match(sign) {
            return self.mark(mark);
        }
        self.text.extend([backticks, mark, sign.trim_end(), " ", backticks]);
        self.copied = next;
    }

    fn mark(&mut self, mark: &str) {
        if !self.source[self.copied..].starts_with(mark) {
            self.text.push_str(mark);
        }
    }

    fn copy_to(&mut self, end: usize) {
        self.text.push_str(&self.source[self.copied..end]);
        self.copied = end;
    }
}
