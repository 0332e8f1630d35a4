//! Writes safe pieces back as Markdown.
//!
//! The text is written anew and not patched, so that no editor's parser can find a link, an image
//! or HTML where ours saw none.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::sanitize::{Cite, SafePiece};
use crate::markdown::{code_span, fenced};
use crate::text::printable;

pub fn write(pieces: &[SafePiece<'_>]) -> String {
    write_marked(pieces).0
}

/// The Markdown, and each [`Cite::index`] with the bytes that show it.
pub fn write_marked(pieces: &[SafePiece<'_>]) -> (String, Vec<(usize, Range<usize>)>) {
    let mut writer = MarkdownWriter { at_line_start: true, ..Default::default() };
    for piece in pieces {
        match piece {
            SafePiece::Event(event) => writer.event(event),
            SafePiece::Cite(cite) => writer.cite(cite),
        }
    }
    writer.out.truncate(writer.out.trim_end().len());
    (writer.out, writer.marks)
}

/// Untrusted text as one line of Markdown that shows exactly that text.
pub fn literal(text: &str) -> String {
    let text = printable(text).replace('\n', " ");
    write(&[SafePiece::Event(Event::Text(text.into()))])
}

/// Untrusted text as a code block that it cannot end.
pub fn code_block(language: &str, code: &str) -> String {
    let code = printable(code);
    fenced(language, code.strip_suffix('\n').unwrap_or(&code))
}

/// A `path:line`, unescaped so that an editor can follow it, and a link if there is a target.
pub fn place(label: &str, link: Option<&str>) -> String {
    let label = printable(label).replace('\n', " ");
    let is_plain = |part: &str| part.chars().all(|c| c.is_alphanumeric() || "/.:-@ ".contains(c));
    let inside_words = label.split('_').all(|part| {
        part.starts_with(char::is_alphanumeric) && part.ends_with(char::is_alphanumeric)
    });
    let bare = inside_words && label.split('_').all(is_plain) && !looks_like_address(&label);
    let label = if bare { label } else { code_span(&label) };
    link.map_or_else(|| label.clone(), |link| format!("[{label}]({link})"))
}

/// Some renderers make a link of a bare address.
fn looks_like_address(word: &str) -> bool {
    word.contains("://") || word.to_ascii_lowercase().contains("www.")
}

#[derive(Default)]
struct MarkdownWriter {
    out: String,
    marks: Vec<(usize, Range<usize>)>,
    /// What each open quote or list item puts before its lines.
    prefixes: Vec<String>,
    /// The next number of each open list; `None` for bullets.
    lists: Vec<Option<u64>>,
    /// Line ends owed before the next text: 2 leaves a blank line.
    breaks: usize,
    /// Nothing but prefixes and markers is on this line yet.
    at_line_start: bool,
    code_block: Option<(String, String)>,
    table_columns: Option<usize>,
}

impl MarkdownWriter {
    fn event(&mut self, event: &Event<'_>) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(*tag),
            Event::Text(text) => match &mut self.code_block {
                Some((_, code)) => code.push_str(text),
                None => text.split_inclusive(' ').for_each(|word| self.word(word)),
            },
            Event::Code(code) => self.inline(&code_span(code)),
            Event::SoftBreak => self.end_line(1),
            Event::HardBreak => {
                self.out.push_str("  ");
                self.end_line(1);
            }
            Event::Rule => self.block("___"),
            _ => {}
        }
    }

    fn start(&mut self, tag: &Tag<'_>) {
        match tag {
            Tag::Paragraph => self.end_line(2),
            Tag::Heading { level, .. } => {
                self.end_line(2);
                self.marker(&format!("{} ", "#".repeat(*level as usize)));
            }
            Tag::BlockQuote(_) => {
                self.end_line(2);
                self.marker("> ");
                self.prefixes.push("> ".into());
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => {
                self.code_block = Some((language.to_string(), String::new()));
            }
            Tag::List(first) => {
                // Only a list that starts at 1 can follow a line of text directly.
                self.end_line(if self.lists.is_empty() || first.is_some_and(|n| n != 1) {
                    2
                } else {
                    1
                });
                self.lists.push(first.map(|n| n % 1_000_000));
            }
            Tag::Item => {
                let number = self.lists.last_mut().and_then(Option::as_mut);
                let marker =
                    number.map_or("- ".into(), |n| format!("{}. ", std::mem::replace(n, *n + 1)));
                self.marker(&marker);
                self.prefixes.push(" ".repeat(marker.len()));
            }
            Tag::Table(columns) => {
                self.end_line(2);
                self.table_columns = Some(columns.len());
            }
            Tag::TableHead | Tag::TableRow => self.raw("|"),
            Tag::TableCell => self.raw(" "),
            Tag::Emphasis => self.raw("*"),
            Tag::Strong => self.raw("**"),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph => self.end_line(2),
            TagEnd::Heading(_) => self.breaks = 2,
            TagEnd::BlockQuote(_) => {
                self.prefixes.pop();
                self.breaks = 2;
            }
            TagEnd::CodeBlock => {
                let (language, code) = self.code_block.take().unwrap_or_default();
                self.block(&code_block(&language, &code));
            }
            TagEnd::List(_) => {
                self.lists.pop();
                self.end_line(if self.lists.is_empty() { 2 } else { 1 });
            }
            TagEnd::Item => {
                // An empty item would underline the text above it, or join it.
                if self.at_line_start && self.breaks == 0 {
                    self.raw("…");
                }
                self.prefixes.pop();
                self.breaks = self.breaks.max(1);
            }
            TagEnd::Table => (self.table_columns, self.breaks) = (None, 2),
            TagEnd::TableHead => {
                self.breaks = 1;
                self.raw(&format!("|{}", "---|".repeat(self.table_columns.unwrap_or(1))));
                self.breaks = 1;
            }
            TagEnd::TableRow => self.breaks = 1,
            TagEnd::TableCell => self.raw(" |"),
            TagEnd::Emphasis => self.raw("*"),
            TagEnd::Strong => self.raw("**"),
            _ => {}
        }
    }

    fn cite(&mut self, cite: &Cite) {
        // With a `!` before it, the link would be an image.
        if self.out.ends_with('!') {
            self.out.push(' ');
        }
        // Line ends that are owed come before the mark.
        self.marker("");
        let start = self.out.len();

        self.inline(&place(&cite.label, cite.link.as_deref()));
        if let Some(word) = cite.stale_word {
            self.raw(&format!(" ({word})"));
        }
        self.marks.push((cite.index, start..self.out.len()));
    }

    /// Writes a word of text and the space after it, escaping only what could be read as syntax.
    fn word(&mut self, word: &str) {
        let starts_line = self.at_line_start || self.breaks > 0;
        let word = if starts_line { word.trim_start() } else { word };
        if looks_like_address(word) {
            self.inline(&code_span(word.trim_end()));
            return self.raw(&word[word.trim_end().len()..]);
        }

        let after_number = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let mut escaped = String::with_capacity(word.len());
        let mut before = self.out.chars().next_back().unwrap_or(' ');
        for (at, c) in word.char_indices() {
            let after = word[at + c.len_utf8()..].chars().next();
            let is_syntax = match c {
                '\\' | '`' | '|' => true,
                '<' | '&' => after != Some(' '),
                '*' => starts_line || before != ' ' || after != Some(' '),
                '_' => !(before.is_alphanumeric() && after.is_some_and(char::is_alphanumeric)),
                // No link or definition of one is possible without these after a `]`.
                '(' | ':' if before == ']' => true,
                '#' | '>' | '-' | '+' | '=' | '~' | ':' => starts_line && at == 0,
                '.' | ')' => starts_line && at > 0 && word[at..].len() == after_number.len(),
                _ => false,
            };
            escaped.extend(is_syntax.then_some('\\').into_iter().chain([c]));
            before = c;
        }
        self.raw(&escaped);
    }

    /// Writes a code span or a citation.
    fn inline(&mut self, markdown: &str) {
        // Two code spans that touch would be read as one.
        if self.breaks == 0 && self.out.ends_with('`') && markdown.starts_with('`') {
            self.out.push(' ');
        }
        // Inside a code span a pipe can still end a table's cell, and so let the rest out.
        self.raw(&match self.table_columns {
            Some(_) => markdown.replace("\\|", "\\ |").replace('|', "\\|"),
            None => markdown.to_owned(),
        });
    }

    fn block(&mut self, lines: &str) {
        self.end_line(2);
        for line in lines.split('\n') {
            self.marker(line);
            self.breaks = 1;
        }
        self.breaks = 2;
    }

    fn end_line(&mut self, breaks: usize) {
        if !self.at_line_start || self.breaks > 0 {
            self.breaks = self.breaks.max(breaks);
        }
    }

    fn raw(&mut self, text: &str) {
        if !text.is_empty() {
            self.marker(text);
            self.at_line_start = false;
        }
    }

    /// Writes the line ends that are owed, then text after which a block can still start.
    fn marker(&mut self, text: &str) {
        for _ in 0..std::mem::take(&mut self.breaks) {
            self.out.push('\n');
            self.out.extend(self.prefixes.iter().map(String::as_str));
        }
        self.out.push_str(text);
        self.at_line_start = true;
    }
}
