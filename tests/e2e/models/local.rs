//! Small local models: a window that is never overrun in silence, and no need for tools.

use serde_json::{Value, json};

use super::{ANSWER, QUESTION, assert_answered, project, reads_config};
use crate::support::model::{FakeModel, Protocol, calls, fails, says};
use crate::support::project::Project;

fn ollama(model: FakeModel, window: u32, capabilities: Value) -> FakeModel {
    let shown =
        json!({"capabilities": capabilities, "model_info": {"llama.context_length": window}});
    model.speaking(Protocol::Ollama).describing("/api/show", shown)
}

/// A project in which much matches the question, and one read could fill a small window.
fn large_project(model: &FakeModel) -> Project {
    let project = project(model);
    let function = |n| {
        format!(
            "def request_{n}(timeout=None):\n    return send(timeout or default_timeout({n}))\n\n"
        )
    };
    project.write("client.py", (0..400).map(function).collect::<String>());
    project
}

#[test]
fn ollama_is_given_one_steady_window_and_may_not_truncate() {
    for (trained, window) in [(8192, 8192), (262_144, 32_768)] {
        let steps = [reads_config(), calls("list_files", json!({})), says(ANSWER)];
        let model = ollama(FakeModel::script(steps), trained, json!(["tools"]));
        assert_answered(&project(&model).ask(QUESTION));
        for request in model.requests() {
            assert_eq!(request.body["options"]["num_ctx"], window);
            assert_eq!([&request.body["truncate"], &request.body["shift"]], [false, false]);
        }
        assert_eq!(model.lookups(), ["/api/show"]);
    }
}

#[test]
fn a_long_read_fits_a_small_window_with_the_question() {
    for window in [4096, 8000] {
        let model = FakeModel::respond(|request| match request.index {
            0 => calls("read_file", json!({"path": "client.py"})),
            _ => says("It is not set."),
        });
        let model = ollama(model, window, json!(["tools"]));
        assert_eq!(large_project(&model).ask(QUESTION)["stop"], "complete");
        for request in model.requests() {
            assert!(request.raw.len() / 4 < window as usize, "{} bytes", request.raw.len());
            assert!(request.text().contains(QUESTION));
        }
    }
}

#[test]
fn a_model_without_tools_answers_from_the_briefing_in_one_request() {
    let model = ollama(FakeModel::script([says(ANSWER)]), 8192, json!(["completion"]));
    assert_answered(&project(&model).with_env([("ASKBASE_EFFORT", "high")]).ask(QUESTION));
    let body = &model.request(0).body;
    assert!(body.get("tools").is_none() && body.get("think").is_none(), "{body}");
}

#[test]
fn a_server_that_refuses_tools_is_asked_without_them() {
    let model = FakeModel::respond(|request| match request.tool_names().is_empty() {
        true => says(ANSWER),
        false => fails(500, "tools param requires --jinja flag"),
    });
    let model = model.speaking(Protocol::Chat);
    assert_answered(&project(&model).ask(QUESTION));
    assert_eq!(model.requests().len(), 2);
}

#[test]
fn a_window_learnt_from_an_overflow_is_then_respected() {
    let model = FakeModel::respond(|request| match request.raw.len() / 4 {
        ..6000 => says("It is not set."),
        _ => fails(400, "request exceeds the available context size (6000 tokens)"),
    });
    let model = model.speaking(Protocol::Chat);
    let answer = large_project(&model).ask(QUESTION);
    assert_eq!(answer["stop"], "complete", "{answer:#}");
}
