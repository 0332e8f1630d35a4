//! Turns a file into hashed tokens that reformatting keeps and any other edit changes.
//!
//! White space counts inside strings, between words, and where indentation carries meaning.
//! Between other tokens it does not; nor does the comma that a formatter adds to a wrapped list.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::syntax::{self, Syntax};
use crate::language::lexicon::{Lexicon, Quotes};
use crate::workspace::Document;

/// Pairs that mean something else with a space between them. So does any sign before `=`.
const FUSED: [&[u8]; 11] =
    [b"++", b"--", b"**", b"//", b"&&", b"||", b"<<", b"::", b"..", b"->", b"=>"];

/// The same spelling is another token in a string or a comment.
#[derive(Clone, Copy)]
enum TokenKind {
    Code,
    Quote,
    Literal,
    Comment,
    Depth,
}

/// Each token's line and hash.
pub fn tokens(document: &Document, syntax: Syntax) -> Vec<(u32, u64)> {
    let mut lexer = Lexer::default();
    for text in document.lines(1, u32::MAX) {
        lexer.line += 1;
        match syntax {
            Syntax::Code(lexicon) => lexer.code_line(text, lexicon),
            Syntax::Prose => lexer.prose_line(text),
            Syntax::Lines => lexer.plain_line(text),
            Syntax::Verbatim if text.is_empty() => {}
            Syntax::Verbatim => lexer.push(TokenKind::Literal, text),
        }
    }
    lexer.tokens
}

/// A line that has any tokens.
pub struct TokenLine {
    pub number: u32,
    /// How many blocks it is in, where indentation carries meaning.
    pub depth: Option<usize>,
    pub tokens: Vec<u64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Comments {
    #[default]
    Kept,
    Dropped,
}

/// Tokens by which to tell whether a commit changed what some lines do. Commas are left out, as
/// the one after a list's last item comes and goes with the next item.
pub fn token_lines(document: &Document, lines: Range<u32>, comments: Comments) -> Vec<TokenLine> {
    let lexicon = syntax::lexicon_of(&document.path);
    let mut lexer = Lexer { comments, ..Lexer::default() };
    let mut token_lines = Vec::new();
    for (number, text) in lines.clone().zip(document.lines(lines.start, lines.end - 1)) {
        match lexicon {
            Some(lexicon) => lexer.code_line(text, lexicon),
            None => lexer.words(TokenKind::Literal, text),
        }

        let mut tokens: Vec<_> = lexer.tokens.drain(..).map(|(_, token)| token).collect();
        let depth = lexer.indents.len().checked_sub(1);
        let depth = depth.filter(|&depth| tokens.first() == Some(&depth_token(depth)));
        tokens.drain(..usize::from(depth.is_some()));
        tokens.retain(|token| *token != hash(TokenKind::Code, b","));
        token_lines.extend((!tokens.is_empty()).then_some(TokenLine { number, depth, tokens }));
    }
    token_lines
}

#[derive(Default)]
struct Lexer {
    comments: Comments,
    tokens: Vec<(u32, u64)>,
    line: u32,
    inside: Inside,
    indents: Vec<usize>,
    brackets: Vec<Bracket>,
    /// The last byte of code, before any space or comment.
    previous: u8,
    /// The line before ended with a backslash.
    continued: bool,
}

/// What is still open from an earlier line.
#[derive(Clone, Copy, Default)]
enum Inside {
    #[default]
    Nothing,
    Literal(&'static Quotes),
    /// A block comment or a docstring, with what closes it.
    Comment(&'static str),
}

struct Bracket {
    /// One item and a comma make a tuple here, as in `(1,)` and `x[1,]`.
    may_be_tuple: bool,
    commas: u32,
}

impl Lexer {
    fn push(&mut self, kind: TokenKind, text: &str) {
        self.tokens.push((self.line, hash(kind, text.as_bytes())));
    }

    fn words(&mut self, kind: TokenKind, text: &str) {
        if self.comments == Comments::Kept || !matches!(kind, TokenKind::Comment) {
            text.split_ascii_whitespace().for_each(|word| self.push(kind, word));
        }
    }

    /// What opens or closes a comment.
    fn comment_mark(&mut self, mark: &str) {
        if self.comments == Comments::Kept {
            self.push(TokenKind::Quote, mark);
        }
    }

    /// Counts blocks rather than columns, so that two spaces, four and a tab are alike.
    fn depth(&mut self, text: &str) {
        let width = text.len() - text.trim_ascii_start().len();
        while self.indents.pop_if(|outer| *outer >= width).is_some() {}
        self.tokens.push((self.line, depth_token(self.indents.len())));
        self.indents.push(width);
    }

    fn plain_line(&mut self, text: &str) {
        if !text.trim_ascii().is_empty() {
            self.depth(text);
            self.push(TokenKind::Literal, text.trim_ascii());
        }
    }

    fn prose_line(&mut self, text: &str) {
        let in_fence = !matches!(self.inside, Inside::Nothing);
        let is_fence =
            ["```", "~~~"].iter().any(|fence| text.trim_ascii_start().starts_with(fence));
        if is_fence {
            self.inside = if in_fence { Inside::Nothing } else { Inside::Comment("") };
        }

        if in_fence || is_fence || text.starts_with([' ', '\t']) {
            self.plain_line(text);
        } else if !text.is_empty() {
            self.indents = vec![0];
            self.words(TokenKind::Comment, text);
        }
    }

    fn code_line(&mut self, text: &str, lexicon: &'static Lexicon) {
        let content = text.trim_ascii();
        let mut rest = text;
        let continued = std::mem::take(&mut self.continued);
        let is_comment = || lexicon.line_comments.iter().any(|marker| content.starts_with(marker));

        match self.inside {
            Inside::Literal(quotes) => rest = self.literal(rest, quotes),
            // The stars down the side of a block comment come and go with its line breaks.
            Inside::Comment(close) => {
                rest = self.comment(content.strip_prefix("* ").unwrap_or(content), close)
            }
            Inside::Nothing if content.is_empty() => return,
            Inside::Nothing
                if lexicon.directives && content.starts_with('#') && !content.contains("/*") =>
            {
                return self.words(TokenKind::Literal, content);
            }
            Inside::Nothing
                if lexicon.indented && self.brackets.is_empty() && !continued && !is_comment() =>
            {
                self.depth(text);
                if let Some(docstring) = content.strip_prefix("\"\"\"") {
                    self.comment_mark("doc");
                    rest = self.comment(docstring, "\"\"\"");
                }
            }
            Inside::Nothing => {}
        }

        let mut spaced = true;
        while !rest.trim_ascii_start().is_empty() {
            let token = rest.trim_ascii_start();
            rest = self.token(token, spaced || token.len() < rest.len(), lexicon);
            spaced = false;
        }

        // A line break after `return` ends the statement in several languages.
        if content == "return" && !lexicon.indented {
            self.push(TokenKind::Code, ";");
        }
    }

    /// Reads one token and returns the rest of the line.
    fn token<'t>(&mut self, text: &'t str, spaced: bool, lexicon: &'static Lexicon) -> &'t str {
        let bytes = text.as_bytes();
        let is_apart = || spaced && !text.starts_with("#{");
        if matches!(bytes[0], b'/' | b'#' | b'-') && (!lexicon.comments_stand_apart || is_apart()) {
            if let Some(marker) =
                lexicon.line_comments.iter().find(|marker| text.starts_with(**marker))
            {
                self.words(TokenKind::Comment, &text[marker.len()..]);
                return "";
            }
            if lexicon.block_comments && text.starts_with("/*") {
                self.comment_mark("/*");
                return self.comment(&text[2..], "*/");
            }
        }

        let previous = std::mem::replace(&mut self.previous, bytes[0]);
        if let Some(quotes) = opening_quotes(text, previous, lexicon) {
            self.previous = b'"';
            self.push(TokenKind::Quote, quotes.kind);
            return self.literal(&text[quotes.open.len()..], quotes);
        }

        let length = match bytes {
            [b'\\'] => {
                self.continued = true;
                return "";
            }
            [first, ..] if is_word(*first) => {
                bytes.iter().position(|byte| !is_word(*byte)).unwrap_or(bytes.len())
            }
            [first, b'=', ..] if b"=!<>+-*/%&|^:".contains(first) => 2,
            [_, _, ..] if FUSED.contains(&&bytes[..2]) => 2,
            _ => 1,
        };

        self.bracket(bytes[0], previous, spaced);
        self.push(TokenKind::Code, &text[..length]);
        &text[length..]
    }

    fn bracket(&mut self, byte: u8, previous: u8, spaced: bool) {
        match byte {
            b'(' | b'[' | b'{' => {
                let follows_name = !spaced && (is_word(previous) || b")]>".contains(&previous));
                let may_be_tuple = match byte {
                    b'(' => !follows_name && previous != b'!',
                    _ => byte == b'[' && follows_name,
                };
                self.brackets.push(Bracket { may_be_tuple, commas: 0 });
            }
            b',' => self.brackets.last_mut().into_iter().for_each(|open| open.commas += 1),
            b')' | b']' | b'}'
                if self
                    .brackets
                    .pop()
                    .is_some_and(|open| !open.may_be_tuple || open.commas > 1) =>
            {
                self.tokens
                    .pop_if(|(_, last)| previous == b',' && *last == hash(TokenKind::Code, b","));
            }
            _ => {}
        }
    }

    fn literal<'t>(&mut self, text: &'t str, quotes: &'static Quotes) -> &'t str {
        let Some(end) = closing(text, quotes) else {
            self.push(TokenKind::Literal, text);
            self.inside = if quotes.multiline { Inside::Literal(quotes) } else { Inside::Nothing };
            return "";
        };
        self.inside = Inside::Nothing;
        self.push(TokenKind::Literal, &text[..end]);
        self.push(TokenKind::Quote, quotes.kind);
        &text[end + quotes.close.len()..]
    }

    fn comment<'t>(&mut self, text: &'t str, close: &'static str) -> &'t str {
        let Some((inner, rest)) = text.split_once(close) else {
            self.words(TokenKind::Comment, text);
            self.inside = Inside::Comment(close);
            return "";
        };
        self.inside = Inside::Nothing;
        self.words(TokenKind::Comment, inner);
        self.comment_mark(close);
        rest
    }
}

fn opening_quotes(text: &str, previous: u8, lexicon: &'static Lexicon) -> Option<&'static Quotes> {
    const REGEX: Quotes =
        Quotes { open: "/", close: "/", escapes: true, multiline: false, kind: "/" };
    let bytes = text.as_bytes();
    match bytes[0] {
        b'/' if lexicon.regex_literals && b"(,=:[!&|?;".contains(&previous) => Some(&REGEX),
        b'\''
            if lexicon.lifetimes
                && bytes.get(1) != Some(&b'\\')
                && text.chars().nth(2) != Some('\'') =>
        {
            None
        }
        first => lexicon
            .strings
            .iter()
            .find(|quotes| quotes.open.as_bytes()[0] == first && text.starts_with(quotes.open)),
    }
}

fn closing(text: &str, quotes: &Quotes) -> Option<usize> {
    let mut escaped = false;
    (0..text.len()).find(|at| {
        let rest = &text.as_bytes()[*at..];
        let closes = !escaped
            && rest[0] == quotes.close.as_bytes()[0]
            && rest.starts_with(quotes.close.as_bytes());
        escaped = quotes.escapes && !escaped && rest[0] == b'\\';
        closes
    })
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

fn depth_token(depth: usize) -> u64 {
    hash(TokenKind::Depth, &(depth as u64).to_le_bytes())
}

fn hash(kind: TokenKind, bytes: &[u8]) -> u64 {
    xxh3_64_with_seed(bytes, kind as u64)
}
