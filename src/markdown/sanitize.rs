//! Reduces untrusted Markdown to the parts that are safe to show.
//!
//! Invariant: no piece is HTML, an image or a link. Only a [`Cite`] can become a link.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeStream};
use regex::Captures;

use crate::text::{pattern, printable};

/// Private-use characters that carry a mention's number through the parser.
const OPEN: char = '\u{f8f0}';
const CLOSE: char = '\u{f8f1}';
/// Signs of Markdown, and the private-use characters that carry them through the parser as text.
const STAND_INS: [(char, char); 3] = [('|', '\u{f8f2}'), ('_', '\u{f8f3}'), ('*', '\u{f8f4}')];
/// Each level indents every line within it, so unbounded nesting would cost quadratic space.
const MAX_NESTING: usize = 12;

/// A citation, as it is to be shown.
#[derive(Clone, Debug, Default)]
pub struct Cite {
    /// Its position among the answer's citations.
    pub index: usize,
    pub label: String,
    /// The bytes of the text that spell it.
    pub mentions: Vec<Range<usize>>,
    /// The bytes of quotes after it that are left out of the text.
    pub left_out: Vec<Range<usize>>,
    /// The code that was left out for it, for a preview.
    pub quote: Option<String>,
    /// Whether it can be opened. One from history can be, and yet has no `link`.
    pub opens: bool,
    /// A URL that is safe inside a Markdown link.
    pub link: Option<String>,
    /// Words to put after it, such as "changed".
    pub stale_word: Option<&'static str>,
    pub classes: String,
    pub title: String,
}

pub enum SafePiece<'a> {
    Event(Event<'static>),
    Cite(&'a Cite),
}

pub fn sanitize<'a>(text: &str, cites: &'a [Cite]) -> Vec<SafePiece<'a>> {
    let source = with_stand_ins(&with_placeholders(text, cites));
    let mut sanitizer = Sanitizer { cites, ..Default::default() };
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    TextMergeStream::new(Parser::new_ext(&source, options)).for_each(|event| sanitizer.take(event));
    sanitizer.pieces
}

fn with_placeholders(text: &str, cites: &[Cite]) -> String {
    let mut replaced = Vec::new();
    for (number, cite) in cites.iter().enumerate() {
        replaced.extend(cite.mentions.iter().map(|at| (at, format!("{OPEN}{number}{CLOSE}"))));
        replaced.extend(cite.left_out.iter().map(|at| (at, String::new())));
    }
    replaced.sort_by_key(|(range, _)| range.start);

    let clean = |text: &str| printable(text).replace([OPEN, CLOSE], "");
    let (mut source, mut done) = (String::new(), 0);
    for (range, placeholder) in replaced {
        if let (Some(before), Some(_)) = (text.get(done..range.start), text.get(range.clone())) {
            source.extend([clean(before), placeholder]);
            done = range.end;
        }
    }
    source + &clean(&text[done..])
}

/// Keeps the signs of code from being read as markup: a pipe in a code span, which would end a
/// table's cell, and those of `__init__` and `2*3*4`.
fn with_stand_ins(text: &str) -> String {
    pattern!(CODE, r"``[^\n]+?``|`[^`\n]+`|(?-u:\b__\w+__\b|\w(?:\*\w+)+)");
    let replaced = CODE.replace_all(text, |code: &Captures| {
        let hide = |part: &str| {
            let hide_sign = |part: String, (sign, stand_in): &(char, char)| {
                part.replace(*sign, &stand_in.to_string())
            };
            STAND_INS.iter().fold(part.to_owned(), hide_sign)
        };
        // The parser takes the backslash off an escaped pipe.
        code[0].split("\\|").map(hide).collect::<Vec<_>>().join("\\|")
    });
    replaced.into_owned()
}

fn without_stand_ins(text: &str) -> String {
    let sign_for = |c| STAND_INS.iter().find(|(_, stand_in)| *stand_in == c).map_or(c, |it| it.0);
    text.chars().map(sign_for).collect()
}

#[derive(Default)]
struct Sanitizer<'a> {
    cites: &'a [Cite],
    pieces: Vec<SafePiece<'a>>,
    /// For each open link or image: its target, and where its pieces start.
    links: Vec<(String, usize)>,
    /// For each open list or quote, whether it is kept.
    nesting: Vec<bool>,
    in_code_block: bool,
    /// What follows the open block's first fence.
    info: String,
}

impl<'a> Sanitizer<'a> {
    fn take(&mut self, event: Event<'_>) {
        match event {
            Event::Text(text) | Event::Html(text) if self.in_code_block => {
                let code = self.split(&text).into_iter().map(|part| match part {
                    Ok(cite) => printable(&cite.label),
                    Err(text) => text,
                });
                self.push(Event::Text(code.collect::<String>().into()));
            }
            Event::Text(text) | Event::InlineHtml(text) | Event::Html(text) => {
                self.inline(&text, |text| Event::Text(text.into()));
            }
            Event::Code(code) => self.inline(&code, |code| Event::Code(code.into())),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                self.links.push((dest_url.to_string(), self.pieces.len()));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.end_link(),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => self.start_code(&info),
            Event::Start(Tag::CodeBlock(_)) => self.start_code(""),
            // What was meant as a tag is often a generic type or a placeholder, so it stays as text.
            Event::Start(Tag::HtmlBlock) => self.push(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => self.push(Event::End(TagEnd::Paragraph)),
            Event::End(TagEnd::CodeBlock) => {
                self.in_code_block = false;
                self.end_code();
            }
            Event::Start(Tag::List(_) | Tag::Item | Tag::BlockQuote(_)) => {
                let is_item = event == Event::Start(Tag::Item);
                let kept = match is_item {
                    true => self.nesting.last() == Some(&true),
                    false => self.nesting.len() < MAX_NESTING,
                };
                self.nesting.push(kept);
                self.push(if kept { event } else { Event::SoftBreak });
            }
            Event::End(TagEnd::List(_) | TagEnd::Item | TagEnd::BlockQuote(_)) => {
                if self.nesting.pop() == Some(true) {
                    self.push(event);
                }
            }
            _ => self.push(event),
        }
    }

    fn push(&mut self, event: Event<'_>) {
        self.pieces.push(SafePiece::Event(event.into_static()));
    }

    fn start_code(&mut self, info: &str) {
        let is_name = |c: &char| c.is_ascii_alphanumeric() || matches!(c, '+' | '#' | '-');
        let language: String = info.chars().take_while(is_name).collect();
        (self.in_code_block, self.info) = (true, printable(&without_stand_ins(info)));
        self.push(Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language.into()))));
    }

    /// An excerpt that is still streaming has only its place, which then stands for it.
    fn end_code(&mut self) {
        let is_empty = |it: &mut SafePiece| matches!(it, SafePiece::Event(Event::Start(_)));
        if self.info.contains(':') && self.pieces.pop_if(is_empty).is_some() {
            self.push(Event::Start(Tag::Paragraph));
            self.push(Event::Code(self.info.replace([OPEN, CLOSE, '\n'], "").into()));
            return self.push(Event::End(TagEnd::Paragraph));
        }
        self.push(Event::End(TagEnd::CodeBlock));
    }

    /// A link leaves only its text, and the citation that its target was, if the text has none.
    fn end_link(&mut self) {
        let Some((target, start)) = self.links.pop() else { return };
        let cited = self.pieces[start..].iter().any(|piece| matches!(piece, SafePiece::Cite(_)));
        let cite = self.split(&target).into_iter().find_map(Result::ok);
        if let Some(cite) = cite.filter(|_| !cited) {
            self.push(Event::Text(" (".into()));
            self.pieces.push(SafePiece::Cite(cite));
            self.push(Event::Text(")".into()));
        }
    }

    fn inline(&mut self, text: &str, event: fn(String) -> Event<'static>) {
        for part in self.split(text) {
            match part {
                Ok(cite) => self.pieces.push(SafePiece::Cite(cite)),
                Err(text) if text.is_empty() => {}
                Err(text) => self.push(event(text.replace('\n', " "))),
            }
        }
    }

    /// The citations in parsed text, and the text around them. Entities may have spelled anything.
    fn split(&self, text: &str) -> Vec<Result<&'a Cite, String>> {
        let text = without_stand_ins(text);
        let mut parts = text.split(OPEN);
        let mut split = vec![Err(printable(parts.next().unwrap_or_default()))];
        for part in parts {
            let (number, rest) = part.split_once(CLOSE).unwrap_or(("", part));
            split.extend(number.parse().ok().and_then(|n: usize| self.cites.get(n)).map(Ok));
            split.push(Err(printable(rest)));
        }
        split
    }
}
