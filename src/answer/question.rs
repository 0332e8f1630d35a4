//! What a front end asks, and from where.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::span::Span;

/// What a front end asks.
#[derive(Clone, Debug, Default)]
pub struct Question {
    pub text: String,
    /// The part of the text that the user typed, if the rest is known to be another program's.
    pub typed: Option<String>,
    /// The thread to follow up, or whose paused run this replies to.
    pub thread: Option<String>,
    /// The index of the answer that this replies to. If the thread has gone on since, the reply is
    /// refused, so that a "yes" never approves a search that the user was not shown.
    pub reply_to: Option<usize>,
    /// The service fills this in for a follow-up.
    pub earlier: Option<Earlier>,
    pub selection: Option<Span>,
    /// The selection is in `revision`'s file, and not in today's.
    pub is_selection_old: bool,
    pub cursor: Option<Cursor>,
    /// The branch, tag or commit to read.
    pub revision: Option<String>,
    /// The change that it is about, as `--diff` names one. With this, the text may be empty.
    pub diff: Option<String>,
    /// What an action hands the model in place of all other evidence.
    pub task: Option<Task>,
    pub intent: Intent,
    /// Where the file's own language server says the selected symbol is defined.
    pub definitions: Vec<Span>,
    /// Where that server says it is used.
    pub references: Vec<Span>,
    /// Approves this question's web searches in advance.
    pub approve_web: bool,
}

impl Question {
    /// What is asked of a change that comes with no words.
    pub fn implied_text(&self) -> Option<&'static str> {
        let is_wordless = self.diff.is_some() && self.text.trim().is_empty();
        is_wordless.then_some("Explain this change, and what could it break?")
    }
}

/// What the last answer with a citation was about, before a follow-up.
#[derive(Clone, Debug)]
pub struct Earlier {
    pub question: String,
    pub first_cited: Span,
}

/// Work that an action sets. The user is shown only the question's own text.
#[derive(Clone, Debug)]
pub struct Task {
    /// Fixed words, which hold nothing from a file.
    pub instructions: &'static str,
    pub places: Vec<TaskPlace>,
}

#[derive(Clone, Debug)]
pub struct TaskPlace {
    /// What these lines are to the task.
    pub title: String,
    pub span: Span,
    pub revision: Option<String>,
}

/// Where the user is in their editor, in a file that the policy shows.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Cursor {
    pub path: String,
    pub line: u32,
    /// The qualified name of the definition that holds the line.
    pub definition: Option<String>,
}

/// What a question about a selection is after. It decides what the briefing leads with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    #[default]
    Explain,
    Usage,
    History,
}
