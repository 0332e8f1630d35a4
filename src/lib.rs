//! askbase answers questions about a workspace, with citations that are checked against its files.
//!
//! `docs/architecture.md` maps the modules. The library serves the binary and its tests; it is not
//! a stable API.

mod address;
pub mod agent;
pub mod answer;
pub mod citation;
pub mod cli;
pub mod clones;
pub mod config;
pub mod documents;
mod framing;
pub mod git;
pub mod language;
pub mod lsp;
mod markdown;
pub mod mcp;
pub mod model;
mod permalink;
mod process;
pub mod proposal;
pub mod redaction;
pub mod search;
pub mod service;
pub mod sourced;
pub mod store;
mod text;
pub mod tools;
pub mod workspace;
