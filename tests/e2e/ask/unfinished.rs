//! Text that the user has seen is kept, and a running thread is left to its run.

use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::json;

use super::*;
use crate::support::model::Gate;
use crate::support::project::Run;

const SEEN: &str = "It is 30 in src/config.py:3, unlike src/nowhere.py:9. And so";

fn reads() -> Step {
    calls("read_file", json!({"path": "src/config.py"}))
}

fn last_answer(project: &Project, thread: &str) -> Value {
    let shown = project.run(&["threads", "show", "--json", thread]).json();
    shown["answers"].as_array().unwrap().last().unwrap().clone()
}

/// An answer as `threads show` gives it while its files are unchanged.
fn as_shown(mut answer: Value) -> Value {
    for citation in answer["citations"].as_array_mut().unwrap() {
        citation["state"] = json!("current");
    }
    answer
}

/// Asks in another process, and returns it with its thread once it has streamed `wanted`.
fn streaming(project: &Project, wanted: &str) -> (Child, String) {
    let mut command = project.command(&["ask", "--json", QUESTION]);
    // Under `nohup`, a child would inherit that hang-ups are ignored.
    // SAFETY: `signal` is async-signal-safe, and the closure allocates nothing.
    #[cfg(unix)]
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut command, || {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    for _ in 0..1000 {
        let listed = project.run(&["threads", "list", "--json"]).json();
        if let Some(thread) = listed["threads"][0]["id"].as_str()
            && text(&last_answer(project, thread)["text"]).contains(wanted)
        {
            return (child, thread.to_owned());
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    panic!("{wanted:?} was never streamed: {:?}", child.wait_with_output());
}

#[track_caller]
fn assert_partial(answer: &Value, stop: &str) {
    assert_eq!((text(&answer["stop"]), &answer["partial"]), (stop, &json!(true)), "{answer}");
    assert_eq!(cited(answer), ["src/config.py:3-3 verified", "src/nowhere.py:9-9 unverified"]);
    assert_holds(text(&answer["text"]), &["(unverified). And so", "The text above is partial."]);
}

#[test]
fn a_paragraph_before_a_question_back_is_checked_shown_above_it_and_stored() {
    let asks =
        says("One is in src/config.py:3").and_calls("ask_user", json!({"question": "Which?"}));
    let (project, _model) = scripted(shop(), [reads(), asks]);
    let answer = project.ask(QUESTION);

    assert_eq!(answer["text"], "One is in src/config.py:3\n\nWhich?");
    assert_eq!(cited(&answer), ["src/config.py:3-3 verified"]);
    assert_eq!((&answer["partial"], &answer["warnings"]), (&Value::Null, &Value::Null));
    assert_eq!(last_answer(&project, text(&answer["thread"])), as_shown(answer));
}

#[cfg(unix)]
#[test]
fn streamed_text_outlives_a_stop_a_hang_up_and_a_kill_and_the_model_is_told_of_it() {
    for signal in ["INT", "HUP", "KILL"] {
        let (project, model) = scripted(shop(), [reads(), says(SEEN).stalled(), says("Done.")]);
        let (mut child, thread) = streaming(&project, "And so");
        let kill = format!("kill -{signal} {}", child.id());
        Run::of(project.program("sh").args(["-c", &kill]));
        child.wait().unwrap();

        assert_eq!(
            project.run(&["threads", "list", "--json"]).json()["threads"][0]["running"],
            false
        );
        assert_partial(&last_answer(&project, &thread), "cancelled");
        assert_eq!(project.follow_up(&json!({"thread": thread}), "Go on.")["text"], "Done.");
        assert_holds(&model.request(2).text(), &[SEEN]);

        let shown = project.run(&["threads", "show", "--json", &thread]).json();
        assert_partial(&shown["answers"][0], "cancelled");
        assert_eq!(std::fs::read_dir(project.home.join("data/askbase/runs")).unwrap().count(), 0);
    }
}

#[test]
fn text_outlives_the_time_limit_and_a_failure_in_a_later_turn() {
    let (project, _model) = scripted(shop(), [reads(), says(SEEN).stalled()]);
    assert_partial(&project.with_env([("ASKBASE_TIME_LIMIT_S", "3")]).ask(QUESTION), "time_limit");

    let narrates = says(SEEN).and_calls("list_files", json!({}));
    let (project, _model) =
        scripted(shop(), [reads(), narrates, crate::support::model::fails(400, "no")]);
    assert_partial(&project.ask(QUESTION), "error");
}

#[test]
fn text_that_is_cut_in_a_citation_or_in_code_claims_nothing_false() {
    let cases = [
        ("So: src/config.py:1", "So: src/config.py:…\n\nThis run"),
        ("So: src/config.py line 1", "So: src/config.py line …\n\nThis run"),
        ("So:\n````py\nload(", "So:\n````py\nload(\n````\n\nThis run"),
    ];
    for (streamed, kept) in cases {
        let (project, _model) = scripted(shop(), [reads(), says(streamed).stalled()]);
        let (mut child, thread) = streaming(&project, &kept[..12]);
        child.kill().unwrap();
        child.wait().unwrap();

        let answer = last_answer(&project, &thread);
        assert_holds(text(&answer["text"]), &[kept]);
        assert!(cited(&answer).is_empty());
    }
}

#[test]
fn a_running_thread_is_shown_as_running_and_refuses_a_second_question() {
    let gate = Gate::default();
    let whole = "It is 30 in src/config.py:3. That is all.";
    let (project, _model) = scripted(shop(), [reads(), says(whole).paused_until(&gate)]);
    let (child, thread) = streaming(&project, "That is all.");

    assert_eq!(last_answer(&project, &thread)["stop"], "running");
    assert_holds(&project.run(&["threads", "list"]).stdout, &["(running)"]);
    project.run(&["ask", "--thread", &thread, "And?"]).assert_refused("still answering");

    gate.open();
    let answer = Run::from(child.wait_with_output().unwrap()).json();
    assert_eq!((text(&answer["text"]), &answer["warnings"]), (whole, &Value::Null));
    let shown = project.run(&["threads", "show", "--json", &thread]).json();
    assert_eq!(shown["answers"], json!([as_shown(answer)]));
}

#[test]
fn of_questions_that_race_on_a_thread_each_is_stored_whole_or_refused() {
    let model = FakeModel::respond(|_| says("Here it is.").paced(Duration::from_millis(10)));
    let project = shop().with_env(model.env());
    let first = project.ask(QUESTION);
    let thread = text(&first["thread"]);

    let start = |_| {
        let mut command = project.command(&["ask", "--json", "--thread", thread, "And then?"]);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let children: Vec<_> = (0..6).map(start).collect();
    let runs = children.into_iter().map(|child| Run::from(child.wait_with_output().unwrap()));
    let (answered, refused): (Vec<_>, Vec<_>) = runs.partition(|run| run.code == 0);
    refused.iter().for_each(|run| run.assert_refused("still answering"));

    let shown = project.run(&["threads", "show", "--json", thread]).json();
    let stored = shown["answers"].as_array().unwrap();
    assert!(!answered.is_empty() && stored.len() == answered.len() + 1);
    assert!(stored.iter().all(|answer| answer["text"] == "Here it is."));
}
