//! Reviewing proposals on the terminal, straight after an answer or later.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use console::style;
use serde_json::json;

use super::common::{self, Common, say, say_json};
use crate::answer::{Answer, Question};
use crate::proposal::Proposal;
use crate::service::Service;
use crate::service::review::Review;
use crate::text::{is_unprintable, printable};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    common: Common,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List a thread's proposals and what became of them
    List {
        /// The thread's id
        thread: String,
    },
    /// Print the diffs, as they would apply now
    Show(Chosen),
    /// Write proposals to disk, all or none
    Apply(Chosen),
    /// Decline proposals
    Reject {
        #[command(flatten)]
        chosen: Chosen,
        /// Say why, and have the agent try again
        #[arg(long, value_name = "TEXT")]
        comment: Option<String>,
    },
}

#[derive(clap::Args)]
struct Chosen {
    /// The thread's id
    thread: String,
    /// Proposals, such as p1 [default: all that await review]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
}

impl Chosen {
    fn ids(&self, service: &Service) -> Result<Vec<String>> {
        if !self.ids.is_empty() {
            return Ok(self.ids.clone());
        }
        let pending: Vec<_> =
            service.proposals(&self.thread)?.into_iter().filter(Proposal::is_pending).collect();
        ensure!(!pending.is_empty(), "no proposal of thread {} awaits review", self.thread);
        Ok(pending.into_iter().map(|proposal| proposal.id).collect())
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (service, json) = (args.common.service()?, args.common.json);
    match args.action {
        Action::List { thread } => list(&service.proposals(&thread)?, json)?,
        Action::Show(chosen) => {
            let reviews =
                chosen.ids(&service)?.into_iter().map(|id| service.review(&chosen.thread, &id));
            let reviews = reviews.collect::<Result<Vec<_>>>()?;
            let row = |it: &Review| json!({ "id": it.id, "path": it.path, "diff": it.diff, "conflict": it.conflict });
            match json {
                true => {
                    say_json(&json!({ "proposals": reviews.iter().map(row).collect::<Vec<_>>() }))?
                }
                false => reviews.iter().try_for_each(show)?,
            }
        }
        Action::Apply(chosen) => {
            list(&service.apply(&chosen.thread, &chosen.ids(&service)?)?, json)?
        }
        Action::Reject { chosen, comment } => {
            let ids = chosen.ids(&service)?;
            let mut again = None;
            for id in &ids {
                again = service.reject(&chosen.thread, id, comment.as_deref())?;
            }
            if let Some(question) = again {
                return super::ask::go_on(&service, question, args.common);
            }
            let mut declined = service.proposals(&chosen.thread)?;
            declined.retain(|proposal| ids.contains(&proposal.id));
            list(&declined, json)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Shows an answer's proposals and takes the user's decision on each. The result is the next
/// question, if one was declined with a comment.
pub fn offer(
    service: &Service,
    answer: &Answer,
    yes: bool,
    json: bool,
) -> Result<Option<Question>> {
    let thread = &answer.thread;
    let ids: Vec<_> = answer.proposals.iter().map(|proposal| proposal.id.clone()).collect();
    if ids.is_empty() {
        return Ok(None);
    }
    if json {
        return if yes { service.apply(thread, &ids).map(|_| None) } else { Ok(None) };
    }
    let can_ask = !yes && common::is_interactive() && console::Term::stdout().is_term();
    if !can_ask {
        let reviews =
            ids.iter().map(|id| service.review(thread, id)).collect::<Result<Vec<_>>>()?;
        // Applying comes first, so that a closed pipe cannot pass for a successful write.
        let applied = if yes { service.apply(thread, &ids)? } else { Vec::new() };
        reviews.iter().try_for_each(show)?;
        return if yes { list(&applied, false) } else { say_later(thread) }.map(|()| None);
    }
    let (mut next, mut takes_all) = (None, false);
    for (index, id) in ids.iter().enumerate() {
        let review = service.review(thread, id)?;
        show(&review)?;
        let choice = match takes_all {
            _ if review.conflict.is_some() => continue,
            true => Choice::Yes,
            false => choose(&review, index + 1 < ids.len())?,
        };
        takes_all |= choice == Choice::All;
        match choice {
            Choice::Yes | Choice::All => match service.apply(thread, std::slice::from_ref(id)) {
                Ok(applied) => list(&applied, false)?,
                Err(refusal) => common::warn(&format!("{refusal:#}")),
            },
            Choice::No(comment) => next = service.reject(thread, id, comment.as_deref())?.or(next),
            Choice::Later => say_later(thread)?,
        }
    }
    Ok(next)
}

#[derive(PartialEq)]
enum Choice {
    Yes,
    All,
    No(Option<String>),
    Later,
}

/// Enter alone, which may have been typed while the answer streamed, decides nothing.
fn choose(review: &Review, has_more: bool) -> Result<Choice> {
    let all = if has_more { "[a]ll, " } else { "" };
    let label =
        format!("Write {}? [y]es, {all}[n]o, [c]omment, [l]ater: ", printable(&review.path));
    loop {
        return Ok(match common::prompt(&label)?.map(|typed| typed.to_lowercase()).as_deref() {
            Some("y" | "yes") => Choice::Yes,
            Some("a" | "all") => Choice::All,
            Some("n" | "no") => Choice::No(None),
            Some("c" | "comment") => Choice::No(common::prompt("What should change? ")?),
            Some("l" | "later") | None => Choice::Later,
            Some(_) => continue,
        });
    }
}

fn show(review: &Review) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    writeln!(out)?;
    for (index, line) in review.diff.split_terminator('\n').enumerate() {
        let shown = style(visible(line));
        let shown = match line.as_bytes().first() {
            _ if index < 2 => shown.bold(),
            Some(b'+') => shown.green(),
            Some(b'-') => shown.red(),
            Some(b'@') => shown.cyan(),
            _ => shown,
        };
        writeln!(out, "{shown}")?;
    }
    out.flush()?;
    review.conflict.iter().for_each(|conflict| common::warn(conflict));
    Ok(())
}

/// A review must show all that would be written, so what a terminal would hide or obey is spelled out.
fn visible(line: &str) -> String {
    let spell = |c: char| match is_unprintable(c) {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    line.chars().map(spell).collect()
}

pub(super) fn list(proposals: &[Proposal], json: bool) -> Result<()> {
    if json {
        let row =
            |it: &Proposal| json!({ "id": it.id, "path": it.path, "status": it.decision.name() });
        return say_json(&json!({ "proposals": proposals.iter().map(row).collect::<Vec<_>>() }));
    }
    proposals.iter().try_for_each(|it| {
        say(format!("{}  {:8}  {}", style(&it.id).cyan(), it.decision.name(), printable(&it.path)))
    })
}

fn say_later(thread: &str) -> Result<()> {
    say(format!("Not written yet. To write it: askbase proposals apply {thread}"))
}
