//! `askbase ask`: finds the question in the arguments, on standard input or at a prompt.

use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::common::{self, Common, Rev};
use super::dialogue::{Consent, Dialogue};
use super::prompt;
use super::shown_search::ThreadChoice;
use crate::answer::{Answer, Question, Stop};
use crate::service::{MAX_QUESTION_BYTES, Service};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    rev: Rev,
    /// Explain a change: a commit's id, A..B, A...B, a branch, or HEAD for uncommitted work
    #[arg(long, value_name = "RANGE", conflicts_with = "name")]
    diff: Option<String>,
    /// The model, as anthropic:ID, openai:ID, ollama:ID or openai-compatible:ID
    #[arg(long)]
    model: Option<String>,
    /// Follow up in this work tree's latest thread
    #[arg(short = 'c', long = "continue", conflicts_with = "thread")]
    continue_latest: bool,
    /// Follow up in this thread, or reply to its paused run
    #[arg(long, value_name = "ID")]
    thread: Option<String>,
    #[command(flatten)]
    consent: Consent,
    /// The question. With none, and no --diff, a prompt opens. A `-` stands for standard input
    #[arg(value_name = "QUESTION")]
    words: Vec<String>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Args { common, rev, diff, model, continue_latest, thread, consent, mut words } = args;
    let service = common.service_with(json!({ "model": model }))?;
    let thread = match continue_latest {
        true => {
            let none = "this work tree has no thread to continue: ask without -c";
            Some((service.latest_thread()?.context(none)?, ThreadChoice::Implied))
        }
        false => thread.map(|id| (id, ThreadChoice::Named)),
    };
    let mut dialogue = Dialogue {
        service,
        json: common.json,
        consent,
        revision: rev.name,
        typed: None,
        diff,
        thread,
    };

    // In a script, the pipe may be a loop's input, or may never end.
    let is_watched = io::stdout().is_terminal();
    let has_unnamed_pipe = is_input_piped() && !words.iter().any(|word| word == "-");
    if has_unnamed_pipe && is_watched {
        words.push("-".into());
    }

    if words.is_empty() && dialogue.diff.is_none() {
        ensure!(
            is_watched && common::is_interactive(),
            "there is no question: give one, or - to read it from standard input"
        );
        return common::block_on(prompt::run(dialogue))?.map(|()| ExitCode::SUCCESS);
    }

    let text = question_text(&dialogue.service, &words)?;
    let typed = words.iter().filter(|word| *word != "-").cloned().collect::<Vec<_>>().join(" ");
    if words.len() > 1 && words.contains(&"-".into()) {
        dialogue.typed = Some(dialogue.service.with_workspace_paths(&typed));
    }
    let answer = common::block_on(dialogue.send(text))??;
    if has_unnamed_pipe && !is_watched {
        common::warn("standard input was not read: add - to send it, or </dev/null to hide this");
    }
    Ok(exit_code(&answer))
}

/// Asks a question that another subcommand has made.
pub(super) fn go_on(
    service: &Arc<Service>,
    question: Question,
    common: Common,
) -> Result<ExitCode> {
    let (service, consent) = (service.clone(), Consent::default());
    let mut dialogue = Dialogue {
        service,
        json: common.json,
        consent,
        revision: None,
        typed: None,
        diff: None,
        thread: None,
    };
    Ok(exit_code(&common::block_on(dialogue.ask(question))??))
}

fn exit_code(answer: &Answer) -> ExitCode {
    common::exit_code(answer.stop == Stop::Complete && !answer.nothing_found)
}

/// Whether standard input is a pipe or a file, and so neither a terminal nor `/dev/null`.
fn is_input_piped() -> bool {
    cfg_select! {
        unix => {
            use std::os::{fd::AsFd, unix::fs::FileTypeExt};
            let input = io::stdin().as_fd().try_clone_to_owned().map(std::fs::File::from);
            let metadata = input.and_then(|file| file.metadata());
            metadata.is_ok_and(|it| it.is_file() || it.file_type().is_fifo())
        }
        _ => { winapi_util::file::typ(winapi_util::HandleRef::stdin()).is_ok_and(|it| it.is_disk() || it.is_pipe()) }
    }
}

fn question_text(service: &Service, words: &[String]) -> Result<String> {
    // Piped text stays as it is: a compiler's paths may start anywhere.
    let typed = |words: &[String]| service.with_workspace_paths(&words.join(" "));
    let Some(dash) = words.iter().position(|word| word == "-") else { return Ok(typed(words)) };

    // UTF-16 takes twice the bytes; past that, the text is over the limit whatever it holds.
    let mut bytes = Vec::new();
    io::stdin()
        .take(2 * MAX_QUESTION_BYTES as u64 + 4)
        .read_to_end(&mut bytes)
        .context("cannot read the question")?;
    let (piped, ..) = encoding_rs::UTF_8.decode(&bytes);

    let (before, after) = (typed(&words[..dash]), typed(&words[dash + 1..]));
    Ok(format!("{before}\n{piped}\n{after}").trim_matches('\n').to_owned())
}
