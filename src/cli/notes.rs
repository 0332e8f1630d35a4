//! Showing, checking, saving and refreshing notes.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::Result;
use console::style;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::check::{self, CheckOptions};
use super::common::{self, Common};
use super::{pager, render, review};
use crate::answer::Answer;
use crate::service::Service;
use crate::service::display::{Detail, literal};
use crate::service::notes::Saved;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    common: Common,
    #[command(subcommand)]
    action: NotesCommand,
}

#[derive(clap::Subcommand)]
enum NotesCommand {
    /// Report citations that have moved, and fail on those that have changed or are gone
    Check(CheckOptions),
    /// Print a note with today's lines, and its stale steps marked
    Show {
        /// The note's name or path
        note: String,
    },
    /// Save a thread's last answer as a note, with no model call
    Save {
        /// The thread's id
        thread: String,
        /// The note's name or path [default: from the question]
        name: Option<String>,
        /// Save the thread's Nth answer, from 1
        #[arg(long, value_name = "N")]
        answer: Option<std::num::NonZeroUsize>,
        /// Save every question and answer of the thread
        #[arg(long, conflicts_with = "answer")]
        whole_thread: bool,
    },
    /// Have the agent propose new text for a note's stale steps
    Refresh {
        /// The note's name or path
        note: String,
    },
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (service, json) = (args.common.service()?, args.common.json);
    let from_root = |name: String| {
        service
            .split_at_current_folder(&name)
            .map_or(name.clone(), |(folder, rest)| format!("./{folder}{rest}"))
    };

    match args.action {
        NotesCommand::Check(options) => {
            let report =
                service.check_notes(options.since.as_deref(), &CancellationToken::new())?;
            if report.documents.is_empty() && !json {
                common::warn(&format!("there are no notes in {}/", service.settings().notes_dir));
            }
            check::present(&service, &report, "note", &options, json)
        }
        NotesCommand::Show { note } => {
            show(&service, &from_root(note), json)?;
            Ok(ExitCode::SUCCESS)
        }
        NotesCommand::Save { thread, name, answer, whole_thread } => {
            let saved = match whole_thread {
                true => Saved::WholeThread,
                false => Saved::Answer(answer.map(|n| n.get() - 1)),
            };
            let proposal = service.save_as_note(&thread, saved, name.map(from_root).as_deref())?;
            review::list(&service.apply(&thread, &[proposal.id])?, json)?;
            Ok(ExitCode::SUCCESS)
        }
        NotesCommand::Refresh { note } => {
            let question = service.refresh_question(&from_root(note), &CancellationToken::new())?;
            super::ask::go_on(&service, question, args.common)
        }
    }
}

fn show(service: &Service, name: &str, json: bool) -> Result<()> {
    let live = service.note(name, &CancellationToken::new())?;
    let Answer { question: title, text, citations, .. } = &live.answer;
    if json {
        return common::say_json(&json!({"title": title, "text": text, "citations": citations}));
    }
    if !io::stdout().is_terminal() {
        let text = live.markdown(Detail::Path, None);
        return common::say(format!("# {}\n\n{text}\n\n{}", literal(title), live.footer()));
    }

    let [text, footer] = render::live_answer(service, &live);
    pager::show(&format!("{}\n\n{text}\n{footer}", style(title).bold()))
}
