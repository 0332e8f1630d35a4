//! The command line: one file a subcommand, arguments in and text or JSON out.
//!
//! Exit 0: done. 1: nothing found, or stopped short. 2: could not start, said in one line.

mod ask;
mod check;
mod common;
mod dialogue;
mod doctor;
mod find;
mod interrupt;
mod live;
mod mcp;
mod notes;
mod pager;
mod print;
mod prompt;
mod proposals;
mod render;
mod review;
mod roots;
mod search;
mod shown_search;
mod threads;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Ask a codebase a question, and get an answer whose path:line citations are checked.
#[derive(Parser)]
#[command(name = "askbase", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  askbase ask \"Where is the request timeout configured?\"
  askbase ask -c \"And who overrides it?\"
  pytest 2>&1 | askbase ask \"Why does this fail?\"
  ASKBASE_MODEL=ollama:qwen3 askbase ask \"How are sessions signed?\"

With no model named, answers are local and nothing leaves this machine.";

#[derive(Subcommand)]
enum Command {
    /// Answer a question, with checked citations
    Ask(ask::Args),
    /// Print the passages that best match a question, with no model
    Find(find::Args),
    /// Print every line that matches a pattern
    Search(search::Args),
    /// Check the places that Markdown or any text names
    Check(check::Args),
    /// Show, check, save or refresh notes
    Notes(notes::Args),
    /// List, show, apply or decline proposed edits
    Proposals(proposals::Args),
    /// List, show or delete earlier conversations
    Threads(threads::Args),
    /// Show the settings in force, try the model, and say what to do about each problem
    Doctor(doctor::Args),
    /// Run the language server, for an editor
    Lsp {
        /// Accepted because some clients pass it: the server always uses standard input and output
        #[arg(long)]
        stdio: bool,
        /// Print the JSON Schema of the server's own commands and messages, and exit
        #[arg(long)]
        schema: bool,
    },
    /// Run the MCP server, for another coding agent
    Mcp(mcp::Args),
    /// Print the completion script for a shell
    Completions {
        /// The shell that is to load it
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    let is_closed_pipe = |cause: &(dyn std::error::Error + 'static)| {
        cause
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    };
    start_log();
    match run(Cli::parse().command) {
        Ok(code) => code,
        // The reader has all that it wants, as with `| head`.
        Err(error) if error.chain().any(is_closed_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            common::warn(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

/// `ASKBASE_LOG=debug` logs to standard error. Libraries stay silent, since theirs may hold a key.
fn start_log() {
    if let Some(level) =
        std::env::var("ASKBASE_LOG").ok().and_then(|level| level.parse::<tracing::Level>().ok())
    {
        let log = tracing_subscriber::fmt::layer().with_writer(io::stderr);
        tracing_subscriber::registry()
            .with(log)
            .with(Targets::new().with_target("askbase", level))
            .init();
    }
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Ask(args) => ask::run(args),
        Command::Find(args) => find::run(args),
        Command::Search(args) => search::run(args),
        Command::Check(args) => check::run(args),
        Command::Notes(args) => notes::run(args),
        Command::Proposals(args) => proposals::run(args),
        Command::Threads(args) => threads::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Lsp { schema: true, .. } => {
            writeln!(io::stdout(), "{:#}", crate::lsp::schema())?;
            Ok(ExitCode::SUCCESS)
        }
        Command::Lsp { .. } => common::block_on(crate::lsp::serve()),
        Command::Mcp(args) => mcp::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "askbase", &mut script);
            io::stdout().write_all(&script)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}
