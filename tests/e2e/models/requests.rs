//! A run's requests: cheap for the provider to cache, counted rightly, and the same on every protocol.

use std::collections::HashSet;

use serde_json::json;

use super::{
    ANSWER, FILES, QUESTION, ask, assert_answered, on_every_protocol, project, reads_config,
};
use crate::support::model::{FakeModel, Protocol, calls, says};
use crate::support::project::Project;

#[test]
fn each_request_extends_the_one_before() {
    on_every_protocol(|protocol| {
        let both = calls("list_files", json!({})).and_calls("search", json!({"pattern": "30"}));
        let steps = [reads_config().thinking("Hm."), both, says(ANSWER), says(ANSWER)];
        let model = FakeModel::script(steps).speaking(protocol);
        let project = project(&model);
        let answer = project.ask(QUESTION);
        assert_answered(&answer);
        assert_answered(&project.follow_up(&answer, "Are you sure?"));
        let requests = model.requests();
        for [earlier, later] in requests.array_windows() {
            assert!(later.extends(earlier), "{}\n{}", earlier.raw, later.raw);
        }
    });
}

/// On a busy machine a request may start before the last connection is free, so one reuse will do.
#[test]
fn connections_are_reused() {
    on_every_protocol(|protocol| {
        let searches = (0..10).map(|n| calls("search", json!({"pattern": n.to_string()})));
        let requests = ask(protocol, searches.chain([says(ANSWER)])).1.requests();
        let ports: HashSet<_> = requests.iter().map(|request| request.client_port).collect();
        assert!(ports.len() < requests.len(), "{ports:?}");
    });
}

/// The scripted Chat stream ends with no choices and a null count, as some gateways' do.
#[test]
fn usage_is_summed_with_cached_tokens_apart() {
    on_every_protocol(|protocol| {
        let steps = [reads_config().usage(1000, 0, 20), says(ANSWER).usage(1100, 900, 30)];
        let cached = if protocol == Protocol::Ollama { 0 } else { 900 };
        assert_eq!(
            ask(protocol, steps).0["usage"],
            json!({"requests": 2, "input_tokens": 2100, "cached_tokens": cached, "output_tokens": 50})
        );
    });
}

#[test]
fn a_providers_own_model_needs_no_lookup_and_gets_the_effort() {
    for (protocol, name, effort) in [
        (Protocol::Anthropic, "anthropic:claude-sonnet-5-6", "/output_config/effort"),
        (Protocol::Responses, "openai:gpt-6.2-sol", "/reasoning/effort"),
    ] {
        let model = FakeModel::script([says(ANSWER)]).speaking(protocol);
        let settings = [("ASKBASE_MODEL", name), ("ASKBASE_EFFORT", "low")];
        assert_answered(&project(&model).with_env(settings).ask(QUESTION));
        let request = model.request(0);
        assert_eq!(request.body.pointer(effort), Some(&json!("low")));
        assert!(model.lookups().is_empty() && !request.tool_names().contains(&"think".to_owned()));
    }
}

#[test]
fn a_model_that_cannot_be_used_is_refused_before_any_request() {
    for (name, cause) in [
        ("claude-sonnet-5-6", "anthropic:ID"),
        ("gemini:pro", "openai-compatible:ID"),
        ("ollama:", "ollama:ID"),
        ("anthropic:claude-sonnet-5-6", "ANTHROPIC_API_KEY"),
        ("openai:gpt-6-luna", "OPENAI_API_KEY"),
        ("openai-compatible:any", "ASKBASE_BASE_URL"),
    ] {
        Project::new(&FILES).run(&["ask", "--model", name, QUESTION]).assert_refused(cause);
    }
    let model = FakeModel::script([]);
    let run = project(&model).with_env([("ASKBASE_API_KEY", "two\nlines")]).run(&["ask", QUESTION]);
    run.assert_refused("copy it again");
}
