//! Makes a partial answer of the text that a run has streamed, if it stopped early or is still going.

use super::compose;
use super::conversation::Conversation;
use crate::answer::{Answer, AnswerKind, Stop};
use crate::citation::follow::anchor_all;
use crate::citation::{Checked, Ledger, Quoting, check};
use crate::markdown::with_fence_closed;
use crate::model::{Message, Turn};
use crate::sourced::from_no_file;
use crate::store::{Step, UnfinishedRun};
use crate::text::pattern;
use crate::workspace::View;

/// Checks text that may end anywhere.
pub(super) fn check_cut_text(
    text: &str,
    ledger: &Ledger,
    view: &View,
    model: Option<&str>,
) -> Checked {
    // `a.py:1` may be the start of `a.py:120`, and so may the 1 in `line 1` or `a.py:3, 1`.
    pattern!(LAST_LINE_NUMBER, {
        let before = r":|#|\bL|(?i:\blines? )|\d(?:,|,? and| to| ?[-–]) ?";
        format!(r"({before})\d+(-L?\d*)?\z")
    });

    let text = LAST_LINE_NUMBER.replace(text, "${1}…");
    check(&with_fence_closed(text.trim()), ledger, view, Quoting::of(model))
}

/// Tells the model what the user has read, so that a follow-up can go on from there.
pub(super) fn as_message(text: &str) -> Message {
    Message::Assistant(Turn { text: text.trim().to_owned(), ..Turn::default() })
}

/// Gives a stored answer the checked text of its unfinished run. Returns the step that would end
/// the run here.
pub fn fill_in(answer: &mut Answer, run: &UnfinishedRun, steps: Vec<Step>, view: &View) -> Step {
    let (conversation, paused) = Conversation::resume(steps);
    let mut checked =
        check_cut_text(&run.text, &conversation.ledger, view, answer.model.as_deref());
    anchor_all(view, &mut checked.citations);

    // The kind is stored as `Model` together with the first step, which holds the question.
    let is_question_stored = answer.kind == AnswerKind::Model || paused.is_some();
    let messages = match (is_question_stored, checked.text.is_empty()) {
        (false, _) => vec![Message::user(from_no_file(&answer.question))],
        (true, false) => vec![as_message(&run.text)],
        (true, true) => Vec::new(),
    };

    set_text(answer, run, checked);
    Step { messages, paused, ..Step::default() }
}

/// The same for a thread whose project cannot be found.
pub fn fill_in_unchecked(answer: &mut Answer, run: &UnfinishedRun) {
    let text = with_fence_closed(run.text.trim());
    if !text.is_empty() {
        answer.warnings.push("Its project was not found, so nothing in it was checked.".into());
    }
    set_text(answer, run, Checked { text, ..Checked::default() });
}

fn set_text(answer: &mut Answer, run: &UnfinishedRun, mut checked: Checked) {
    let (stop, why) = match run.is_alive {
        true => (Stop::Running, "This question is still being answered."),
        false => (Stop::Cancelled, "This run was interrupted. Follow up to go on."),
    };
    (answer.stop, answer.partial) = (stop, !checked.text.is_empty());
    answer.stop_reason = Some(compose::reason_for_stopping(&mut checked, why, answer.partial));
    compose::put_into(answer, checked);
}
