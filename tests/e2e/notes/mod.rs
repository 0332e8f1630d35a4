//! Proposals and notes, through the real binary.

mod check;
mod decisions;
mod documents;
mod edits;
mod formats;
mod journeys;
mod names;
mod places;
mod renames;
#[cfg(unix)]
mod terminal;

use serde_json::Value;

use crate::support::model::{FakeModel, Step, says};
use crate::support::project::Project;

const CONFIG: &str = "import os\n\nTIMEOUT = 30\n\n\ndef load(path):\n    with open(path) as file:\n        return parse(file)\n";

/// A project whose model takes these steps and then says that it is done.
fn scripted(files: &[(&str, &str)], steps: impl IntoIterator<Item = Step>) -> (Project, FakeModel) {
    let model = FakeModel::script(steps.into_iter().chain([says("Done.")]));
    (Project::new(files).with_env(model.env()), model)
}

fn thread(answer: &Value) -> &str {
    answer["thread"].as_str().unwrap()
}

/// The exit code of `notes check`, and each citation as `state path:start-end`.
fn states(project: &Project) -> (i32, Vec<String>) {
    let run = project.run(&["notes", "check", "--json"]);
    (run.code, run.json()["citations"].as_array().unwrap().iter().map(place).collect())
}

/// What `check .` finds: each citation as `state path:start-end`, with a `?` if it was not compared,
/// and then each lost name.
fn check(project: &Project, options: &[&str]) -> Vec<String> {
    let report = project.run(&[&["check", "--json", "."], options].concat()).json();
    let citation = |row: &Value| place(row) + if row["compared"] == true { "" } else { "?" };
    let names = report["names"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["name"].as_str().unwrap().to_owned());
    report["citations"].as_array().unwrap().iter().map(citation).chain(names).collect()
}

fn place(row: &Value) -> String {
    let [state, path] = ["state", "path"].map(|key| row[key].as_str().unwrap());
    format!("{state} {path}:{}-{}", row["start_line"], row["end_line"])
}

#[track_caller]
fn assert_states(project: &Project, code: i32, expected: &[&str]) {
    assert_eq!(states(project), (code, expected.iter().map(|state| state.to_string()).collect()));
}
