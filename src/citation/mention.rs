//! A place that a text names, before anything about it has been checked.

use std::ops::Range;

use crate::answer::Span;

/// Follows each citation or commit id that could not be verified.
pub const UNVERIFIED_MARK: &str = " (unverified)";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The bytes that spell it. Any markup in them is balanced, so `path:line` can replace them.
    pub range: Range<usize>,
    /// The bytes of its line numbers alone, such as `3-5` or `L3-L5`.
    pub numbers: Range<usize>,
    /// Empty if the text gives none, and so means the file that it cited last.
    pub path: String,
    /// As written: an id, a tag, a branch or an expression such as `HEAD~2`.
    pub revision: Option<String>,
    pub start_line: u32,
    pub end_line: u32,
    /// The code that the text gives for these lines. A mere name is no quote.
    pub quotes: Vec<String>,
    /// Those of them that stand as in ``a.py:1 (`code`)``.
    pub(super) explicit_quotes: Vec<String>,
    /// The lines of its file that it is listed with. A list's quotes may be in any of them.
    pub(super) listed_with: Vec<(u32, u32)>,
    /// Its one quote is surely meant as the text of its lines, so it may be moved to the quote.
    pub(super) is_movable: bool,
    /// It is an empty code fence, which asks for its lines.
    pub(super) is_excerpt: bool,
}

impl Mention {
    /// A mention of today's file, with no quote.
    pub fn new(range: Range<usize>, span: Span) -> Self {
        Self {
            numbers: range.clone(),
            range,
            path: span.path,
            revision: None,
            start_line: span.start_line,
            end_line: span.end_line,
            quotes: Vec::new(),
            explicit_quotes: Vec::new(),
            listed_with: Vec::new(),
            is_movable: false,
            is_excerpt: false,
        }
    }

    pub fn span(&self) -> Span {
        Span::new(&self.path, self.start_line, self.end_line)
    }

    pub(super) fn is_light(&self) -> bool {
        self.path.is_empty()
    }

    pub(super) fn lines(&self) -> (u32, u32) {
        (self.start_line, self.end_line)
    }
}
