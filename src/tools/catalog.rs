//! The list of the tools.
//!
//! A tool's `Purpose` decides when it runs among a reply's calls, and whether sub-agents and models
//! with a small window are offered it. `tests/e2e/ask/guards.rs` counts the tools.

use anyhow::Result;

use super::tool::{Context, Tool, ToolOutput};
use super::{
    ask_user, delegate, edit_file, find_code, git_history, list_files, read_file, schema, search,
    search_web, think, update_plan, write_note,
};
use crate::model::ToolSpec;

/// Every tool, in the order that the model sees them.
pub const ALL: &[AnyTool] = &[
    AnyTool::of::<find_code::FindCode>(Purpose::Rank),
    AnyTool::of::<search::SearchTool>(Purpose::Match),
    AnyTool::of::<read_file::ReadFile>(Purpose::Read),
    AnyTool::of::<list_files::ListFiles>(Purpose::Read),
    AnyTool::of::<git_history::GitHistory>(Purpose::History),
    AnyTool::of::<write_note::WriteNote>(Purpose::Write),
    AnyTool::of::<edit_file::EditFile>(Purpose::Write),
    AnyTool::of::<ask_user::AskUser>(Purpose::Talk),
    AnyTool::of::<update_plan::UpdatePlan>(Purpose::Organise),
    AnyTool::of::<delegate::Delegate>(Purpose::Organise),
    AnyTool::of::<think::Think>(Purpose::Think),
    AnyTool::of::<search_web::SearchWeb>(Purpose::Web),
];

/// What a tool is for, which decides who is offered it.
///
/// The calls of a reply run in this order, since a line is printed only in the first result that has
/// it: a file that is read stays in one piece, and a search adds what is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Read,
    Rank,
    Match,
    History,
    /// Stages a change, so its place among a reply's calls matters.
    Write,
    Talk,
    Organise,
    Think,
    Web,
}

impl Purpose {
    pub fn shows_files(self) -> bool {
        matches!(self, Self::Read | Self::Rank | Self::Match)
    }
}

/// A tool with its type erased.
#[derive(Clone, Copy)]
pub struct AnyTool {
    pub name: &'static str,
    pub purpose: Purpose,
    pub spec: fn() -> ToolSpec,
    /// Takes the arguments as the model sent them.
    pub run: fn(&str, &Context) -> Result<ToolOutput>,
}

impl AnyTool {
    const fn of<T: Tool>(purpose: Purpose) -> Self {
        let run = |arguments: &str, context: &Context| schema::parse::<T>(arguments)?.run(context);
        Self { name: T::NAME, purpose, spec: schema::spec::<T>, run }
    }
}
