//! `askbase ask`, from the file policy to the stored thread.

mod absence;
mod briefing;
mod citations;
mod enough;
mod export;
mod finishing;
mod guards;
mod hostile;
mod leads;
mod limits;
mod local;
mod namesakes;
mod pauses;
mod policy;
mod quotes;
mod refusals;
mod repositories;
mod second_try;
mod shorthand;
mod thread_list;
mod threads;
mod tools;
mod tricky;
mod unfinished;
mod window;

use serde_json::Value;

use crate::support::model::{FakeModel, SentResult, Step, calls, says};
use crate::support::project::Project;

const CONFIG: &str = "import os\n\nREQUEST_TIMEOUT_SECONDS = 30\nRETRIES = 3\n\ndef load():\n    return os.environ\n";
/// It matches nothing, so a test's model has seen little but what it reads.
const QUESTION: &str = "Could zebras yodel?";

fn shop() -> Project {
    Project::new(&[
        ("src/config.py", CONFIG),
        ("src/client.py", "from config import load\n\ndef fetch():\n    return load()\n"),
    ])
}

fn scripted(project: Project, steps: impl IntoIterator<Item = Step>) -> (Project, FakeModel) {
    let model = FakeModel::script(steps);
    (project.with_env(model.env()), model)
}

/// The first message that a model gets for a question.
fn briefing(project: Project, question: &str) -> String {
    let (project, model) = scripted(project, [says("No.")]);
    project.run_with_input(&["ask", "-"], question);
    model.request(0).first_text()
}

/// The results of one reply that makes these calls, and all the text that the model was sent.
fn results_of(project: &Project, wanted: &[(&str, Value)]) -> (Vec<SentResult>, String) {
    let (tool, arguments) = &wanted[0];
    let step =
        wanted[1..].iter().fold(calls(tool, arguments.clone()), |step, (tool, arguments)| {
            step.and_calls(tool, arguments.clone())
        });
    let model = FakeModel::script([step, says("Done.")]);
    let run = crate::support::project::Run::of(
        project.command(&["ask", "--json", QUESTION]).envs(model.env()),
    );
    assert_eq!(run.json()["stop"], "complete", "{run:#?}");
    (model.request(1).results(), model.received_text())
}

/// Each citation as `path:start-end status`.
fn cited(answer: &Value) -> Vec<String> {
    let describe = |it: &Value| {
        format!(
            "{}:{}-{} {}",
            text(&it["path"]),
            it["start_line"],
            it["end_line"],
            text(&it["status"])
        )
    };
    answer["citations"].as_array().unwrap().iter().map(describe).collect()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "wanted {part:?} in:\n{text}");
    }
}
