//! Actions on answers: jump, save, reply, and decide on proposals.

use serde_json::json;

use super::{Action, short};
use crate::answer::Pending;
use crate::service::display::{Board, Shown, ShownProposal};
use crate::text::one_line;

/// Menus are flat, and shared with the language's own server.
const MAX_JUMPS: usize = 20;
const MAX_OPTIONS: usize = 10;
const MAX_PROPOSALS: usize = 5;

pub fn on_answer(shown: &Shown, can_be_opened: bool) -> Vec<Action> {
    let (thread, index) = (&shown.answer.thread, shown.index);
    let argument = json!({"thread": thread, "answer": index, "show": true});
    let mut actions = Vec::new();
    if can_be_opened {
        actions.push(Action::new("Show the answer", "askbase.thread", argument.clone()));
    }
    let citations = shown.answer.citations.iter().enumerate();
    for (position, citation) in
        citations.filter(|(position, _)| shown.opens(*position)).take(MAX_JUMPS)
    {
        let mut argument = argument.clone();
        argument["citation"] = position.into();
        actions.push(Action::new(
            format!("Go to {}", whole(&citation.label())),
            "askbase.open",
            argument,
        ));
    }
    if shown.answer.pending.is_none() {
        actions.push(Action::new("Save as note", "askbase.saveNote", argument));
    }
    actions
}

/// What waits for the user. It is offered anywhere, since Eglot cannot act in an answer's page.
pub fn waiting(board: &Board) -> Vec<Action> {
    let mut actions = Vec::new();
    if let Some(shown) = paused(board) {
        match &shown.answer.pending {
            Some(Pending::Question { options, .. }) => {
                let options = options.iter().take(MAX_OPTIONS);
                actions.extend(
                    options
                        .map(|option| reply(shown, format!("Reply “{}”", short(option)), option)),
                );
            }
            Some(Pending::Web { query }) => {
                actions.push(reply(
                    shown,
                    format!("Allow the web search for “{}”", whole(query)),
                    "yes",
                ));
                actions.push(reply(shown, "Refuse the web search".into(), "no"));
            }
            None => {}
        }
    }
    for (thread, proposal) in pending(board) {
        let (path, argument) =
            (whole(&proposal.path), json!({"thread": thread, "proposal": proposal.id}));
        let mut review =
            Action::new(format!("Review the change to {path}"), "askbase.review", argument.clone());
        review.argument["show"] = true.into();
        actions.push(review);
        actions.push(Action::new(
            format!("Apply the change to {path}"),
            "askbase.apply",
            argument.clone(),
        ));
        actions.push(Action::new(
            format!("Reject the change to {path}"),
            "askbase.reject",
            argument,
        ));
    }
    actions
}

/// The other things that the text after `ask:` can be.
pub fn with_text(board: &Board, text: &str) -> Vec<Action> {
    let mut actions = Vec::new();
    if let Some(last) = board.answers().next().filter(|last| last.answer.question != text) {
        let title = match &last.answer.pending {
            Some(Pending::Question { question, .. }) => {
                format!("Send this as the reply to “{}”", short(question))
            }
            Some(Pending::Web { .. }) => "Send this as the reply about the web search".into(),
            None => format!("Ask this as a follow-up to “{}”", short(&last.answer.question)),
        };
        actions.push(reply(last, title, text));
    }
    if let Some((thread, proposal)) = pending(board).next() {
        let title = format!("Reject the change to {} with this comment", whole(&proposal.path));
        let argument = json!({"thread": thread, "proposal": proposal.id, "comment": text});
        actions.push(Action::new(title, "askbase.reject", argument));
    }
    actions
}

/// The newest thread whose last answer waits for a reply.
fn paused(board: &Board) -> Option<&Shown> {
    let is_last = |shown: &Shown| {
        board.find(&shown.answer.thread, None).is_some_and(|last| last.index == shown.index)
    };
    board.answers().find(|shown| shown.answer.pending.is_some() && is_last(shown))
}

fn pending(board: &Board) -> impl Iterator<Item = (&String, &ShownProposal)> {
    let all = board
        .answers()
        .flat_map(|shown| shown.proposals.iter().map(|it| (&shown.answer.thread, it)));
    all.filter(|(_, proposal)| proposal.status == "pending").take(MAX_PROPOSALS)
}

fn reply(shown: &Shown, title: String, text: &str) -> Action {
    let reply_to = shown.answer.pending.as_ref().map(|_| shown.index);
    Action::new(
        title,
        "askbase.ask",
        json!({"thread": shown.answer.thread, "reply_to": reply_to, "question": text}),
    )
}

/// What the user agrees to is never cut short.
fn whole(text: &str) -> String {
    one_line(text, usize::MAX)
}
