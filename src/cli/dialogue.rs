//! A question, its answer, and whatever the answer asks of the user.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use anyhow::{Result, ensure};
use tokio_util::sync::CancellationToken;

use super::common::{self, say};
use super::interrupt::OnCtrlC;
use super::live::LiveDisplay;
use super::shown_search::{self, ThreadChoice};
use super::{pager, print, render, review};
use crate::answer::{Answer, Pending, ProposalStatus, Question, Stop};
use crate::service::{Busy, Service};

#[derive(clap::Args, Default)]
pub struct Consent {
    /// Accept the proposed edits without asking, if the run completes
    #[arg(long)]
    yes: bool,
    /// Approve web searches without asking
    #[arg(long)]
    yes_web: bool,
}

pub struct Dialogue {
    pub service: Arc<Service>,
    pub json: bool,
    pub consent: Consent,
    /// What `--rev` names, for every question.
    pub revision: Option<String>,
    /// What `--diff` names, for the first question. Its thread then stays at that change.
    pub diff: Option<String>,
    /// The user's own words in the next question, if the rest of it was piped in.
    pub typed: Option<String>,
    /// The thread that the next question follows up.
    pub thread: Option<(String, ThreadChoice)>,
}

impl Dialogue {
    /// Asks what the user typed, and returns the last answer shown.
    pub async fn send(&mut self, text: String) -> Result<Answer> {
        let Some((thread, choice)) = self.thread.clone() else {
            return self.ask(Question { text, ..Question::default() }).await;
        };
        let mut last = self.service.thread(&thread)?.pop().unwrap_or_default();
        ensure!(last.stop != Stop::Running, Busy(thread));
        if !shown_search::is_another(&last, choice) {
            return self.ask(reply_to(&last, text)).await;
        }

        common::warn(
            "the reply was not sent: the thread waits on a search that you may not have seen",
        );
        match self.present(&mut last)? {
            Some(reply) => self.ask(reply).await,
            None => Ok(last),
        }
    }

    /// Asks, and asks again for as long as the user has a reply or a comment.
    pub async fn ask(&mut self, mut question: Question) -> Result<Answer> {
        loop {
            question.approve_web = self.consent.yes_web;
            question.typed = self.typed.take();
            question.revision.clone_from(&self.revision);
            question.diff = self.diff.take();
            let mut answer = self.run(question).await?;
            self.thread = Some((answer.thread.clone(), ThreadChoice::Implied));

            match self.present(&mut answer)? {
                Some(next) => question = next,
                None => return Ok(answer),
            }
        }
    }

    async fn run(&self, question: Question) -> Result<Answer> {
        let cancel = CancellationToken::new();
        let _ctrl_c = OnCtrlC::Cancel(cancel.clone()).install();
        let (_live, events) = LiveDisplay::start();
        self.service.ask(question, events, cancel).await
    }

    /// Prints an answer and what it asks of the user. The result is their next question, if any.
    fn present(&self, answer: &mut Answer) -> Result<Option<Question>> {
        // Writing comes first, so that a closed pipe cannot pass for a successful write.
        let written = if self.consent.yes { self.service.apply_unasked(answer) } else { Ok(()) };

        let next = self.print(answer).and_then(|()| {
            shown_search::remember(answer);
            if self.json {
                return Ok(None);
            }
            match prompt_for_reply(answer)? {
                Some(text) => Ok(Some(reply_to(answer, text))),
                None => review::offer(&self.service, answer, self.consent.yes),
            }
        });
        written.and(next)
    }

    fn print(&self, answer: &Answer) -> Result<()> {
        if self.json {
            return common::say_json(answer);
        } else if !io::stdout().is_terminal() {
            return say(print::answer(answer));
        }

        // What the user must decide on comes last, and a pager may be left before its end.
        let needs_decision = answer.pending.is_some()
            || answer.proposals.iter().any(|it| it.status == ProposalStatus::Pending);
        let [text, footer] = render::answer(&self.service, answer.clone());
        if needs_decision { say(text) } else { pager::show(&text) }?;

        say(footer)?;
        if answer.pending.is_some() && !common::is_interactive() {
            say(print::how_to_go_on(answer))?;
        }
        Ok(())
    }
}

/// If the answer is paused, the service refuses this once the thread has gone on.
fn reply_to(answer: &Answer, text: String) -> Question {
    let reply_to = answer.pending.as_ref().map(|_| answer.index);
    Question { text, thread: Some(answer.thread.clone()), reply_to, ..Question::default() }
}

/// The user's reply to a paused run, if one is there to give it.
fn prompt_for_reply(answer: &Answer) -> Result<Option<String>> {
    let typed = match answer.pending.as_ref().filter(|_| common::is_interactive()) {
        None => None,
        Some(Pending::Web { .. }) => common::prompt("Search? [y/N] ")?
            .map(|typed| if typed.is_empty() { "no".into() } else { typed }),
        Some(Pending::Question { options, .. }) => {
            let label =
                if options.is_empty() { "Reply: " } else { "Reply, or an option's number: " };
            let option =
                |typed: &str| options.get(typed.parse::<usize>().ok()?.checked_sub(1)?).cloned();
            common::prompt(label)?.map(|typed| option(&typed).unwrap_or(typed))
        }
    };
    Ok(typed.filter(|text| !text.is_empty()))
}
