//! A real question to a real Ollama, through each protocol.
//!
//! A small model's words prove nothing, so only invariants are asserted.
//!
//! `LIVE_MODEL=qwen3:8b cargo test --test e2e live_ollama -- --ignored --nocapture` runs it.
//! `LIVE_URL` names another server than `http://localhost:11434`.

use serde_json::Value;

use super::FILES;
use crate::support::model::Protocol;
use crate::support::project::Project;

#[test]
#[ignore = "needs a running Ollama, and takes minutes"]
#[allow(clippy::print_stderr)]
fn live_ollama_answers_through_every_protocol() {
    let id = std::env::var("LIVE_MODEL").expect("set LIVE_MODEL to a model that Ollama has");
    let server = std::env::var("LIVE_URL").unwrap_or("http://localhost:11434".to_owned());
    for protocol in Protocol::ALL {
        let (provider, path) = protocol.provider_and_path();
        let project = Project::new(&FILES).with_env([
            ("ASKBASE_MODEL", format!("{provider}:{id}")),
            ("ASKBASE_BASE_URL", format!("{server}{path}")),
            ("ASKBASE_MAX_TURNS", "3".to_owned()),
        ]);
        let answer = project.ask("Read config.py. How long is the request timeout by default?");
        eprintln!("{provider}: {answer}");
        assert_sound(&answer);
    }
}

/// Asserts that the model replied, and that no invented citation passed the check.
#[track_caller]
pub fn assert_sound(answer: &Value) {
    let has_failed =
        ["error", "time_limit", "cancelled"].contains(&answer["stop"].as_str().unwrap());
    assert!(!has_failed && answer["usage"]["output_tokens"] != 0, "{answer:#}");
    for citation in answer["citations"].as_array().unwrap() {
        let is_real = citation["path"] == "config.py" && citation["end_line"].as_u64() <= Some(2);
        assert!(is_real || citation["status"] == "unverified", "{citation}");
    }
}
