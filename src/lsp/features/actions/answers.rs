//! Actions on answers: jump, save, reply, and decide on proposals.

use tower_lsp_server::ls_types::Command;

use super::action::{action, in_full, shortened};
use crate::answer::{Answer, Pending, ProposalStatus, ProposalSummary};
use crate::lsp::commands::{Asking, Ids, OnAnswer, OnProposals, Opening};
use crate::lsp::state::recent_answers::RecentAnswers;
use crate::service::display::LiveAnswer;

/// Menus are flat, and shared with the language's own server.
const MAX_JUMPS: usize = 20;
const MAX_OPTIONS: usize = 10;
const MAX_PROPOSALS: usize = 5;

pub fn on_answer(live: &LiveAnswer, can_be_opened: bool) -> Vec<Command> {
    let Answer { thread, index, citations, pending, .. } = &live.answer;
    let (answer, show) = (Some(*index), true);
    let on_answer = || OnAnswer { thread: thread.clone(), answer, show };

    let mut actions = Vec::new();
    if can_be_opened {
        actions.push(action("Show the answer", "askbase.thread", on_answer()));
    }
    if pending.is_none() {
        actions.push(action("Save as note", "askbase.saveNote", on_answer()));
    }
    for at in (0..citations.len()).filter(|&at| live.opens(at)).take(MAX_JUMPS) {
        let title = format!("Go to {}", in_full(&citations[at].label()));
        let (thread, citation) = (Some(thread.clone()), Some(at));
        let opening = Opening { thread, answer, citation, show, ..Default::default() };
        actions.push(action(&title, "askbase.open", opening));
    }
    actions
}

/// What waits for the user. It is offered anywhere, since Eglot cannot act in an answer's page.
pub fn waiting(answers: &RecentAnswers) -> Vec<Command> {
    let mut actions = match paused(answers) {
        Some((answer, Pending::Question { options, .. })) => {
            let pick = |it: &String| reply(answer, &format!("Reply “{}”", shortened(it)), it);
            options.iter().take(MAX_OPTIONS).map(pick).collect()
        }
        Some((answer, Pending::Web { query })) => vec![
            reply(answer, &format!("Allow the web search for “{}”", in_full(query)), "yes"),
            reply(answer, "Refuse the web search", "no"),
        ],
        None => Vec::new(),
    };

    let pending: Vec<_> = pending_proposals(answers).collect();
    for (position, &(answer, proposal)) in pending.iter().enumerate() {
        // Changes to one file are told apart by their questions, which may be the same too.
        let rivals = |among: &[(_, &ProposalSummary)]| {
            among.iter().filter(|(_, other)| other.path == proposal.path).count()
        };
        let origin = match (rivals(&pending), rivals(&pending[position..])) {
            (1, _) => String::new(),
            (_, number) => format!(" ({number}: “{}”)", shortened(&answer.question)),
        };
        for (verb, command) in
            [("Review", "askbase.review"), ("Apply", "askbase.apply"), ("Reject", "askbase.reject")]
        {
            let title = format!("{verb} the change to {}{origin}", in_full(&proposal.path));
            actions.push(action(&title, command, decision(answer, proposal, None)));
        }
    }
    actions
}

/// The other things that the text after `ask:` can be.
pub fn with_text(answers: &RecentAnswers, text: &str) -> Vec<Command> {
    let mut actions = Vec::new();
    let newest = answers.iter().next().map(|live| &live.answer);
    if let Some(answer) = newest.filter(|answer| answer.question != text) {
        let title = match &answer.pending {
            Some(Pending::Question { question, .. }) => {
                format!("Send this as the reply to “{}”", shortened(question))
            }
            Some(Pending::Web { .. }) => "Send this as the reply about the web search".into(),
            None => format!("Ask this as a follow-up to “{}”", shortened(&answer.question)),
        };
        actions.push(reply(answer, &title, text));
    }

    if let Some((answer, proposal)) = pending_proposals(answers).next() {
        let title = format!("Reject the change to {} with this comment", in_full(&proposal.path));
        actions.push(action(
            &title,
            "askbase.reject",
            decision(answer, proposal, Some(text.into())),
        ));
    }
    actions
}

/// The newest answer that ends its thread and waits for a reply.
fn paused(answers: &RecentAnswers) -> Option<(&Answer, &Pending)> {
    answers.iter().find_map(|LiveAnswer { answer, .. }| {
        let is_last = answers.find(&answer.thread, None)?.answer.index == answer.index;
        Some((answer, answer.pending.as_ref().filter(|_| is_last)?))
    })
}

fn pending_proposals(answers: &RecentAnswers) -> impl Iterator<Item = (&Answer, &ProposalSummary)> {
    let answers = answers.iter().map(|live| &live.answer);
    let all = answers.flat_map(|answer| answer.proposals.iter().map(move |it| (answer, it)));
    all.filter(|(_, proposal)| proposal.status == ProposalStatus::Pending).take(MAX_PROPOSALS)
}

fn reply(answer: &Answer, title: &str, text: &str) -> Command {
    action(title, "askbase.ask", Asking::follow_up(answer, text.into()))
}

fn decision(answer: &Answer, proposal: &ProposalSummary, comment: Option<String>) -> OnProposals {
    let proposal = Some(Ids::One(proposal.id.clone()));
    OnProposals { thread: answer.thread.clone(), proposal, comment, run: None, show: true }
}
