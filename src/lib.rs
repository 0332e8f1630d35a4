//! askbase answers questions about a workspace, with citations that are checked against its files.
//!
//! `docs/architecture.md` maps the modules. The library serves the binary and its tests; it is not
//! a stable API.

mod address;
mod agent;
pub mod answer;
pub mod citation;
pub mod cli;
mod clones;
pub mod config;
mod documents;
mod framing;
pub mod git;
mod language;
mod lsp;
mod markdown;
mod mcp;
pub mod model;
mod permalink;
mod process;
mod proposal;
mod redaction;
pub mod search;
pub mod service;
pub mod sourced;
pub mod store;
mod text;
mod tools;
pub mod workspace;
