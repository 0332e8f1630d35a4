//! What the subcommands share: finding the workspace, and writing to the terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use serde::Serialize;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::interrupt::OnCtrlC;
use super::roots;
use crate::service::Service;
use crate::text::printable;

/// Of the roots before and after an action such as `list`, clap reads all but keeps only the later.
static ROOTS_READ: AtomicUsize = AtomicUsize::new(0);

#[derive(clap::Args)]
pub struct Common {
    /// A folder of the workspace, or a git URL; may be repeated [default: the enclosing git work
    /// tree, else the current folder]
    #[arg(long = "root", global = true, value_name = "DIR|URL")]
    #[arg(value_parser = PathBufValueParser::new().map(count_root))]
    pub roots: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct Rev {
    /// Read the files of this tag, branch or commit, with no checkout
    #[arg(long = "rev", value_name = "REV")]
    pub name: Option<String>,
}

impl Common {
    pub fn service(&self) -> Result<Arc<Service>> {
        self.service_with(Value::Null)
    }

    /// `flags` holds the settings that the command line gives.
    pub fn service_with(&self, flags: Value) -> Result<Arc<Service>> {
        load(&self.folders()?, flags)
    }

    /// The workspace's folders, with each URL cloned or refreshed.
    pub fn folders(&self) -> Result<Vec<PathBuf>> {
        let are_all_kept = self.roots.len() == ROOTS_READ.load(Ordering::Relaxed);
        ensure!(are_all_kept, "give every --root at the end of the command");

        let cancel = CancellationToken::new();
        let has_url = self.roots.iter().any(|root| !root.exists());
        let _stop_git = has_url.then(|| OnCtrlC::Cancel(cancel.clone()).install());
        roots::folders(&self.roots, &cancel, warn)
    }
}

fn count_root(root: PathBuf) -> PathBuf {
    ROOTS_READ.fetch_add(1, Ordering::Relaxed);
    root
}

/// Opens a service, and prints the warnings of its settings.
pub fn load(folders: &[PathBuf], flags: Value) -> Result<Arc<Service>> {
    let service = Service::load(folders, flags)?;
    service.settings().warnings.iter().for_each(|warning| warn(warning));
    Ok(service)
}

/// Writes a line to standard output. Untrusted text in it must have been made `printable`.
pub fn say(text: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

pub fn say_json(value: &impl Serialize) -> Result<()> {
    say(serde_json::to_string(value)?)
}

/// Writes one line to standard error, whatever the text holds.
pub fn warn(text: &str) {
    let _ = writeln!(io::stderr(), "askbase: {}", printable(text).replace('\n', " "));
}

/// Lines of a file, each after its number. They must have been made `printable`.
pub fn numbered(lines: impl IntoIterator<Item = impl Display>, first: u32) -> Vec<String> {
    let row = |(line, number)| format!("{} {line}", console::style(format!("{number:>5}")).dim());
    lines.into_iter().zip(first..).map(row).collect()
}

/// Whether a person is there to answer a prompt.
pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks on the terminal. None at the end of input.
pub fn prompt(label: &str) -> Result<Option<String>> {
    write!(io::stderr(), "{label}")?;
    let mut line = String::new();
    Ok((io::stdin().read_line(&mut line)? > 0).then(|| line.trim().to_owned()))
}

pub fn exit_code(done: bool) -> ExitCode {
    if done { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Runs async work to its end, without waiting for blocking work that it has given up on.
pub fn block_on<T>(work: impl Future<Output = T>) -> Result<T> {
    let runtime = tokio::runtime::Runtime::new()?;
    let done = runtime.block_on(work);
    runtime.shutdown_background();
    Ok(done)
}
