//! Lines of a file that askbase itself has put into an answer's text.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::span::Span;
use crate::markdown::fenced;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CodeBlock {
    /// The bytes of the block, with its fences.
    pub fenced: Range<usize>,
    /// The bytes of the lines alone. In a list or a quote, each but the first starts with a margin.
    pub code: Range<usize>,
    pub start_line: u32,
    /// The position among the answer's citations of the one that stands above it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub citation: Option<usize>,
}

impl CodeBlock {
    /// Adds a block to a text, inside whatever list item or quote the text ends in.
    pub fn append(text: &mut String, span: &Span, code: &str) -> Self {
        let ending = span.path.rsplit_once('.').map_or("", |(_, ending)| ending);
        let language = if ending.chars().all(char::is_alphanumeric) { ending } else { "" };
        let line_break = format!("\n{}", Self::margin_at(text, text.len()));
        let block = fenced(language, code).replace('\n', &line_break);

        let start = text.len();
        text.push_str(&block);
        let first = block.find('\n').unwrap_or_default() + line_break.len();
        let code = start + first..start + block.rfind('\n').unwrap_or_default();
        Self { fenced: start..text.len(), code, start_line: span.start_line, citation: None }
    }

    /// What keeps further lines in the list item or quote that a byte's line is in.
    pub fn margin_at(text: &str, byte: usize) -> String {
        let line = text[..byte].rsplit('\n').next().unwrap_or_default();
        let opening = line.chars().take_while(|c| c.is_ascii_digit() || " \t>-*+.)".contains(*c));
        opening.map(|c| if "\t>".contains(c) { c } else { ' ' }).collect()
    }

    /// Its lines, without the margin.
    pub fn lines<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let code = text.get(self.code.clone());
        let margin = code.map(|_| Self::margin_at(text, self.code.start)).unwrap_or_default();
        let unindented = move |(index, line): (usize, &'a str)| match index {
            0 => line,
            _ => line.strip_prefix(&margin).unwrap_or(line),
        };
        code.unwrap_or_default().split('\n').enumerate().map(unindented)
    }

    pub fn ranges_mut(&mut self) -> [&mut Range<usize>; 2] {
        [&mut self.fenced, &mut self.code]
    }
}
