//! Runs tree-sitter within bounds.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{ParseOptions, ParseState, Tree};

use crate::language::Grammar;

/// Larger files are generated, and a tree takes some twenty times the memory of its text.
const MAX_PARSED_BYTES: usize = 2_000_000;

/// A file whose lines average more than this is minified: line ranges say nothing about it.
const MAX_MEAN_LINE_BYTES: usize = 500;

/// Recovering from syntax errors can be quadratic, so size alone does not bound the time.
const MAX_PARSE_TIME: Duration = Duration::from_secs(2);

pub fn is_parseable(text: &str) -> bool {
    let lines = || memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
    text.len() <= MAX_PARSED_BYTES && text.len() / lines() <= MAX_MEAN_LINE_BYTES
}

/// A parser for one file. All that it parses shares one deadline.
pub struct Parser {
    parser: tree_sitter::Parser,
    deadline: Instant,
}

impl Parser {
    pub fn new(grammar: &Grammar) -> Self {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&(grammar.load)()).expect("the grammars fit the linked tree-sitter");
        Self { parser, deadline: Instant::now() + MAX_PARSE_TIME }
    }

    /// The tree of `text`, unless that would pass a limit.
    pub fn parse(&mut self, text: &str) -> Option<Tree> {
        let bytes = text.as_bytes();
        let deadline = self.deadline;
        if !is_parseable(text) || Instant::now() > deadline {
            return None;
        }

        let mut on_progress = |_: &ParseState| match Instant::now() > deadline {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        self.parser.parse_with_options(
            &mut |offset, _| bytes.get(offset..).unwrap_or_default(),
            None,
            Some(ParseOptions::new().progress_callback(&mut on_progress)),
        )
    }
}
