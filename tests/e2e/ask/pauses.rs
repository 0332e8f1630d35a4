//! Runs that wait for the user, and go on in another process.

use serde_json::json;

use super::*;

fn asks(question: &str) -> Value {
    json!({"question": question, "options": ["client: outgoing", "server: incoming"]})
}

#[test]
fn a_question_back_pauses_and_the_reply_is_its_result() {
    let step = calls("ask_user", asks("Which side?"))
        .and_calls("read_file", json!({"path": "src/config.py"}))
        .and_calls("ask_user", json!({"question": "Why?"}));
    let (project, model) = scripted(shop(), [step, says("See src/config.py:3.")]);
    let run = project.run(&["ask", "--json", QUESTION]);
    let first = run.json();
    assert_eq!(
        (run.code, text(&first["stop"]), text(&first["text"])),
        (1, "needs_input", "Which side?\n\n1. client: outgoing\n2. server: incoming")
    );

    let second = project.run(&["ask", "--thread", text(&first["thread"]), "load"]);
    assert_holds(&second.stdout, &["Why?", "To reply: askbase ask --thread"]);
    let last = project.follow_up(&first, "Curious.");
    let results = model.request(1).results();
    assert_eq!((results[0].text.as_str(), results[2].text.as_str()), ("load", "Curious."));
    assert_eq!(
        (text(&last["stop"]), cited(&last)),
        ("complete", vec!["src/config.py:3-3 verified".into()])
    );
}

#[test]
fn a_pause_does_not_renew_the_limits() {
    let (project, model) =
        scripted(shop(), [calls("ask_user", asks("Which side?")), says("Out of turns.")]);
    let project = project.with_env([("ASKBASE_MAX_TURNS", "1")]);
    assert_eq!(project.follow_up(&project.ask(QUESTION), "client")["stop"], "turn_limit");
    assert!(!model.request(1).may_call());
}
