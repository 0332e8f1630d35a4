//! A name whose uses are sought, and its spellings.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

use crate::search::{DefinitionInFile, in_any_style};
use crate::text::word_starts;

/// A name, and the definitions of it that are meant.
pub struct Sought {
    pub name: String,
    pub definitions: Vec<DefinitionInFile>,
    /// For a setting: `rate_limit` as `RateLimit` and `APP_RATE_LIMIT` too, and in strings.
    pub(super) spellings: Option<Regex>,
}

impl Sought {
    pub fn new(name: &str, definitions: Vec<DefinitionInFile>) -> Self {
        Self { name: name.to_owned(), definitions, spellings: None }
    }

    /// Takes in the other spellings of a name of several words.
    pub fn in_any_spelling(self) -> Self {
        let compile = |words| {
            let pattern = format!(r"(?-u)(?:\b|_)({words})\b");
            RegexBuilder::new(&pattern).case_insensitive(true).build().ok()
        };
        Self { spellings: in_any_style(&self.name).and_then(compile), ..self }
    }

    pub fn is_in_any_spelling(&self) -> bool {
        self.spellings.is_some()
    }

    pub(super) fn pattern(&self) -> String {
        let word = || format!(r"\b{{start-half}}{}\b{{end-half}}", regex::escape(&self.name));
        self.spellings.as_ref().map_or_else(word, |it| format!("(?i:{})", it.as_str()))
    }

    /// The bytes of each spelling in a line.
    pub(super) fn places(&self, line: &str) -> Vec<Range<usize>> {
        match &self.spellings {
            Some(any) => {
                any.captures_iter(line).filter_map(|it| Some(it.get(1)?.range())).collect()
            }
            None => word_starts(line, &self.name).map(|at| at..at + self.name.len()).collect(),
        }
    }
}
