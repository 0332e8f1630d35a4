//! `askbase doctor`: what is in force, what is wrong, and what to do about it.

use super::{FILES, on_every_protocol, project};
use crate::support::model::{FakeModel, KEY, calls, fails, says};
use crate::support::project::{Project, Run};

#[track_caller]
fn assert_reports(run: &Run, code: i32, lines: &[&[&str]]) {
    assert_eq!(run.code, code, "{run:#?}");
    for words in lines {
        let is_it = |line: &str| words.iter().all(|word| line.contains(word));
        assert!(run.stdout.lines().any(is_it), "wanted a line with {words:?} in\n{}", run.stdout);
    }
}

#[test]
fn doctor_shows_settings_with_their_sources_and_what_is_skipped() {
    let project = Project::new(&FILES).with_env([("ASKBASE_MAX_TURNS", "7")]);
    project.write(".env", "A=b\n");
    project.write(".askbase.toml", "notes_dir = 'docs'\nmodel = 'ollama:x'\n");
    let lines: &[&[&str]] = &[
        &["max_turns", "7", "ASKBASE_MAX_TURNS"],
        &["notes_dir", "docs", ".askbase.toml"],
        &["token_budget", "200000", "default"],
        &["warning", "\"model\""],
        &["model", "ASKBASE_MODEL"],
        &["secret", ".env"],
        &["index"],
    ];
    assert_reports(&project.run(&["doctor"]), 0, lines);
}

#[test]
fn doctor_tries_the_model_without_sending_it_any_file() {
    on_every_protocol(|protocol| {
        let model = FakeModel::script([calls("ping", serde_json::json!({}))]).speaking(protocol);
        let run = project(&model).run(&["doctor"]);
        assert_reports(
            &run,
            0,
            &[&["ok", "scripted", "answered"], &["ok", "tool"], &["window", "tokens"]],
        );
        assert!(!run.stdout.contains(KEY) && !model.received_text().contains("config.py"));
    });
}

#[test]
fn doctor_says_what_to_do_about_a_model() {
    let model = FakeModel::script([fails(401, "Bad key"), says("Pong."), says("Po").stalled()]);
    let project = project(&model);
    assert_reports(&project.run(&["doctor"]), 1, &[&["problem", "Bad key", "ASKBASE_API_KEY"]]);
    assert_reports(&project.run(&["doctor"]), 0, &[&["warning", "did not call"]]);
    let project = project.with_env([("ASKBASE_TIME_LIMIT_S", "1")]);
    assert_reports(&project.run(&["doctor"]), 1, &[&["problem", "within 1 s"]]);
    let run = project.run(&["doctor", "--json", "--model", "claude"]);
    assert_eq!((run.code, &run.json()["ok"]), (1, &false.into()));
    assert!(run.stdout.contains("anthropic:ID"), "{run:#?}");
}
