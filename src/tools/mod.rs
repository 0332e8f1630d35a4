//! What the agent can do: one file a tool, and one line in `catalog.rs`.
//!
//! Invariant: a tool changes nothing outside its run. It returns a page of text with the lines that
//! it showed, or asks the loop to pause, plan, delegate or search the web.

mod ask_user;
mod callees;
mod catalog;
mod delegate;
pub mod edit_file;
pub mod find_code;
pub mod git_history;
pub mod leads;
mod list_files;
mod packages;
mod page;
pub mod pieces;
mod read_file;
pub mod related;
mod schema;
pub mod search;
pub mod search_web;
pub mod suggest;
mod think;
mod tool;
mod tree;
mod update_plan;
pub mod uses;
mod versions;
pub mod write_note;

pub use catalog::{ALL, AnyTool, Purpose};
pub use page::Page;
pub use schema::path_argument;
pub use suggest::explain_failure;
pub use tool::{Context, Tool, ToolOutput};
pub use tree::tree;
pub use versions::{TODAY, Version, Versions};
