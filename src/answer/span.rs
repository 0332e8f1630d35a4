//! Lines of a file, in today's files or in a revision.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::markdown::code_span;

/// A commit whose files are read in place of today's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Revision {
    /// What the user calls it, such as a tag.
    pub name: String,
    /// Abbreviated.
    pub commit: String,
}

impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.starts_with(&self.commit) || self.commit.starts_with(&self.name) {
            true => write!(f, "commit {}", self.commit),
            false => write!(f, "{} (commit {})", code_span(&self.name), self.commit),
        }
    }
}

/// Lines of a file, 1-based and inclusive.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Span {
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
}

impl Span {
    pub fn new(path: impl Into<String>, start_line: u32, end_line: u32) -> Self {
        Self { path: path.into(), start_line, end_line }
    }

    /// The span as `path:line`, `path:start-end` or, in history, `path@revision:line`.
    pub fn label(&self, revision: Option<&str>) -> String {
        format!("{}:{}", at_revision(&self.path, revision), self.lines())
    }

    /// `3` or `3-9`.
    pub fn lines(&self) -> String {
        match self.start_line == self.end_line {
            true => self.start_line.to_string(),
            false => format!("{}-{}", self.start_line, self.end_line),
        }
    }
}

/// `path`, or `path@revision`.
pub fn at_revision(path: &str, revision: Option<&str>) -> String {
    revision.map_or_else(|| path.to_owned(), |revision| format!("{path}@{revision}"))
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label(None))
    }
}

/// A ranked piece of a file.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Passage {
    #[serde(flatten)]
    pub span: Span,
    /// The commit, for a file that is not today's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    pub text: String,
}
