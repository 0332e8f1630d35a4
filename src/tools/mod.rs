//! What the agent can do: one file a tool, and one line here.
//!
//! Invariant: a tool changes nothing outside its run. It returns a page of text with the lines that
//! it showed, or asks the loop to pause, plan, delegate or search the web.

mod ask_user;
mod delegate;
pub mod edit_file;
pub mod find_code;
pub mod git_history;
mod list_files;
mod page;
mod read_file;
mod schema;
pub mod search;
pub mod search_web;
mod suggest;
mod think;
mod tree;
mod update_plan;
pub mod write_note;

use std::sync::Arc;

use anyhow::Result;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use tokio_util::sync::CancellationToken;

pub use page::Page;
pub use suggest::explain_failure;
pub use tree::tree;

use crate::answer::Pending;
use crate::citation::Ledger;
use crate::config::Settings;
use crate::model::ToolSpec;
use crate::proposal::Staging;
use crate::search::Index;
use crate::workspace::View;

/// Every tool, in the order that the model sees them.
pub const ALL: &[Entry] = &[
    Entry::of::<find_code::FindCode>(Role::Read),
    Entry::of::<search::Search>(Role::Read),
    Entry::of::<read_file::ReadFile>(Role::Read),
    Entry::of::<list_files::ListFiles>(Role::Read),
    Entry::of::<git_history::GitHistory>(Role::Read),
    Entry::of::<write_note::WriteNote>(Role::Write),
    Entry::of::<edit_file::EditFile>(Role::Write),
    Entry::of::<ask_user::AskUser>(Role::Talk),
    Entry::of::<update_plan::UpdatePlan>(Role::Organise),
    Entry::of::<delegate::Delegate>(Role::Organise),
    Entry::of::<think::Think>(Role::Think),
    Entry::of::<search_web::SearchWeb>(Role::Web),
];

/// A tool is the struct of its arguments, whose doc comments the model reads.
pub trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &'static str;
    const DESCRIPTION: &'static str;

    /// An error is the call's result, so it should say what to try.
    fn run(self, context: &Context) -> Result<Outcome>;
}

/// What a call works with.
#[derive(Clone)]
pub struct Context {
    pub view: Arc<View>,
    pub index: Arc<Index>,
    pub settings: Arc<Settings>,
    /// What the model had been shown when it made the call.
    pub ledger: Arc<Ledger>,
    pub staging: Arc<Staging>,
    /// Fires when the run is cancelled or the call is out of time.
    pub cancel: CancellationToken,
    /// The most that the result may hold.
    pub max_bytes: usize,
}

#[derive(Debug)]
pub enum Outcome {
    Page(Page),
    /// The user's reply will be the result.
    Pause(Pending),
    Plan(Vec<String>),
    Delegate(String),
    /// A query that the user has yet to approve.
    Web(String),
}

impl From<Page> for Outcome {
    fn from(page: Page) -> Self {
        Self::Page(page)
    }
}

/// What a tool is for, which decides who is offered it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Read,
    /// Stages a change, so its place among a reply's calls matters.
    Write,
    Talk,
    Organise,
    Think,
    Web,
}

/// A tool with its type erased.
#[derive(Clone, Copy)]
pub struct Entry {
    pub name: &'static str,
    pub role: Role,
    pub spec: fn() -> ToolSpec,
    /// Takes the arguments as the model sent them.
    pub run: fn(&str, &Context) -> Result<Outcome>,
}

impl Entry {
    const fn of<T: Tool>(role: Role) -> Self {
        let run = |arguments: &str, context: &Context| schema::parse::<T>(arguments)?.run(context);
        Self { name: T::NAME, role, spec: schema::spec::<T>, run }
    }
}
