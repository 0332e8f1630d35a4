//! The language server, through the real binary.

mod actions;
mod ask;
mod buffers;
mod cursor;
mod daily;
mod documents;
mod editor;
mod editor_model;
mod edits;
mod hidden;
mod hover;
mod life_cycle;
mod notes;
mod odd_input;
mod panel;
mod profiles;
mod prompt;
mod reading;
mod restart;
mod settings;
mod threads;
mod tours;
mod versions;

use crate::support::model::{FakeModel, Step, says};
use crate::support::project::Project;

const CONFIG: &str = "import os\n\nRETRIES = 3\nREQUEST_TIMEOUT_SECONDS = 30\n";
const CLIENT: &str =
    "from config import *\n\ndef fetch(url):\n    return get(url, REQUEST_TIMEOUT_SECONDS)\n";
const QUESTION: &str = "What is the default request timeout?";

fn project() -> Project {
    Project::new(&[("src/config.py", CONFIG), ("src/client.py", CLIENT)])
}

fn scripted(steps: impl IntoIterator<Item = Step>) -> (Project, FakeModel) {
    let model = FakeModel::script(steps);
    (project().with_env(model.env()), model)
}

/// The reply to [`QUESTION`], whose briefing shows the cited line.
fn cites_the_timeout() -> Step {
    says("It is half a minute, in src/config.py:4 (`REQUEST_TIMEOUT_SECONDS = 30`).")
}

/// Asserts that a JSON string holds some text.
#[track_caller]
fn assert_holds(value: &serde_json::Value, part: &str) {
    assert!(value.as_str().is_some_and(|text| text.contains(part)), "wanted {part:?} in {value:#}");
}
