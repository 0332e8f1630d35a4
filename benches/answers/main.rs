//! How well the configured model answers labelled questions. Every question spends real tokens.
//!
//! `flask.jsonl` has ten model-labelled questions, as a smoke test and an example of the format:
//!
//! ```sh
//! pip download --no-deps --no-binary flask --dest target/packages flask==3.1.2
//! tar -xzf target/packages/flask-3.1.2.tar.gz -C target/packages
//! mv target/packages/flask-3.1.2 target/packages/pypi-flask-3.1.2
//! cargo bench --bench answers -- benches/answers/flask.jsonl --baseline
//! ```
//!
//! A file has one question a line, as `Row` in `questions.rs` describes it. The report counts the
//! runs that were complete, the answers with a checked citation that shares a line with a label, and
//! the citations that were verified or repaired after the model's turn to mend them. Its tokens are
//! input and output, with cached input counted in full.
//!
//! Labels are seldom complete, so a right answer can miss: compare models on the same questions.

// The report goes to standard output.
#![allow(clippy::print_stdout, clippy::print_stderr)]

mod questions;
mod score;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use askbase::config::{Settings, Sources};
use clap::Parser;

use self::score::{Mode, Summary};

/// Asks labelled questions through the model that askbase's settings name. Each one costs tokens.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench answers --")]
struct Args {
    /// A file with one JSON question a line
    questions: Option<PathBuf>,
    /// Also ask each question with no briefing, and only list, search and read
    #[arg(long)]
    baseline: bool,
    /// Ask only the questions whose id holds this text
    #[arg(long, default_value = "", value_name = "TEXT")]
    only: String,
    /// Ask at most this many, spread evenly over the file
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Where the packages that questions name are unpacked
    #[arg(long, default_value = "target/packages", value_name = "DIR")]
    packages: PathBuf,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let Some(file) = &args.questions else {
        println!("skipped: name a file of questions; see benches/answers/main.rs");
        return Ok(());
    };
    let model =
        Settings::load(Sources::default())?.model.context("name a model in ASKBASE_MODEL")?;
    let questions = questions::load(file, &args.packages, &args.only, args.limit)?;
    // The benchmark's threads stay out of the user's own list.
    let data = tempfile::tempdir()?;
    let askbase = || {
        let binary = std::env::var_os("ASKBASE_BIN");
        let mut command = Command::new(binary.unwrap_or(env!("CARGO_BIN_EXE_askbase").into()));
        command.env("XDG_DATA_HOME", data.path());
        command
    };
    let modes: &[Mode] = if args.baseline { &[Mode::Full, Mode::Baseline] } else { &[Mode::Full] };
    let mut scores = vec![Vec::new(); modes.len()];
    // The modes take turns, so that a provider's slow minute falls on both.
    for question in &questions {
        for (&mode, scores) in modes.iter().zip(&mut scores) {
            let score = score::ask(askbase(), question, mode)?;
            eprintln!("{} {mode}: {score}", question.id);
            scores.push(score);
        }
    }
    println!("{model}\n\n{}", Summary::HEADING);
    for (&mode, scores) in modes.iter().zip(&scores) {
        println!("{}", Summary { mode, scores });
    }
    Ok(())
}
