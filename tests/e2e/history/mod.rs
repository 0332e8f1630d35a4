//! Git history and dependencies, as a scripted model sees them.

mod actions;
mod agreement;
mod as_git_tells;
mod dependencies;
mod diffs;
mod earlier_names;
mod explaining;
mod filters;
mod gate;
mod generated;
mod paging;
mod policy;
mod questions;
mod reports;
mod repositories;
mod uses;
mod why;

use serde_json::Value;

use crate::support::model::{FakeModel, calls, says};
use crate::support::project::{Project, Run};

/// What the model got for one call, and the Answer that its last words became.
struct Exchange {
    text: String,
    is_error: bool,
    answer: Value,
}

/// The model makes one call and then says `reply`, again if it is asked to mend it.
fn exchange(project: &Project, flags: &[&str], tool: &str, input: Value, reply: &str) -> Exchange {
    let model = FakeModel::script([calls(tool, input), says(reply), says(reply)]);
    let mut command = project.command(&["ask", "--json"]);
    let answer =
        Run::of(command.args(flags).arg("How did it come to this?").envs(model.env())).json();
    assert_eq!(answer["stop"], "complete", "{answer}");
    let result = model.request(1).results().remove(0);
    Exchange { text: result.text, is_error: result.is_error, answer }
}

/// The result of a `git_history` call that succeeds.
#[track_caller]
fn history(project: &Project, input: Value) -> String {
    let exchange = exchange(project, &[], "git_history", input, "Done.");
    assert!(!exchange.is_error, "{}", exchange.text);
    exchange.text
}

/// Asserts that a `git_history` call fails, and names `cause`.
#[track_caller]
fn assert_refused(project: &Project, input: Value, cause: &str) {
    let exchange = exchange(project, &[], "git_history", input, "Done.");
    assert!(exchange.is_error && exchange.text.contains(cause), "{}", exchange.text);
}

/// Commits everything, and returns the id as the tool spells it.
fn commit(project: &Project, message: &str) -> String {
    project.commit(message)[..10].to_owned()
}

/// Asserts that `text` holds each of `parts`, in this order.
#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let found = rest.split_once(part);
        rest = found.unwrap_or_else(|| panic!("wanted {part:?} next in:\n{text}")).1;
    }
}

fn statuses<'a>(answer: &'a Value, key: &str) -> Vec<&'a str> {
    answer[key].as_array().unwrap().iter().map(|it| it["status"].as_str().unwrap()).collect()
}
