//! One code action, and its JSON.

use std::borrow::Cow;

use serde::Serialize;
use tower_lsp_server::ls_types::{Range, Uri};

use crate::answer::Intent;

pub struct Action<'a> {
    title: String,
    command: &'static str,
    argument: Argument<'a>,
    is_quick_fix: bool,
}

/// What each family of commands takes. `docs/protocol.md` describes the fields.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Argument<'a> {
    Ask {
        question: Cow<'a, str>,
        uri: &'a Uri,
        range: Range,
        intent: Intent,
        #[serde(skip_serializing_if = "Option::is_none")]
        excerpt: Option<&'a str>,
    },
    Reply {
        thread: &'a str,
        reply_to: Option<usize>,
        question: &'a str,
    },
    Answer {
        thread: &'a str,
        answer: usize,
        citation: Option<usize>,
        show: bool,
    },
    Proposal {
        thread: &'a str,
        proposal: &'a str,
        comment: Option<&'a str>,
        show: bool,
    },
    Note {
        uri: &'a Uri,
        confirm_line: Option<u32>,
    },
    Nothing {},
}

impl<'a> Action<'a> {
    pub fn new(title: &str, command: &'static str, argument: Argument<'a>) -> Self {
        Self { title: ["askbase: ", title].concat(), command, argument, is_quick_fix: false }
    }

    pub fn into_quick_fix(self) -> Self {
        Self { is_quick_fix: true, ..self }
    }

    /// LSP's `CodeAction` or, for an editor that takes none, its `Command`.
    pub fn spell(&self, as_literal: bool) -> impl Serialize {
        let arguments = [InBackground { argument: &self.argument, background: true }];
        let command = Command { title: &self.title, command: self.command, arguments };
        let kind = self.is_quick_fix.then_some("quickfix");
        match as_literal {
            true => Spelled::Literal { title: &self.title, kind, command },
            false => Spelled::Command(command),
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Spelled<'a> {
    Literal {
        title: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        kind: Option<&'static str>,
        command: Command<'a>,
    },
    Command(Command<'a>),
}

#[derive(Serialize)]
struct Command<'a> {
    title: &'a str,
    command: &'static str,
    arguments: [InBackground<'a>; 1],
}

#[derive(Serialize)]
struct InBackground<'a> {
    #[serde(flatten)]
    argument: &'a Argument<'a>,
    background: bool,
}
