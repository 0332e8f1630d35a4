//! The loop and its guards.

use serde_json::json;

use super::*;
use crate::support::model::{fails, refuses};

fn read_config() -> Step {
    calls("read_file", json!({"path": "src/config.py"}))
}

#[test]
fn calls_are_answered_in_one_message_in_order_and_traced() {
    let step = calls("search", json!({"pattern": "timeout"}))
        .and_calls("read_file", json!({"path": "absent.txt"}))
        .and_calls("list_files", json!({}));
    let (project, model) = scripted(
        shop(),
        [step.usage(1000, 0, 20), says("See src/config.py:3.").usage(1500, 900, 30)],
    );
    let answer = project.ask(QUESTION);
    let results = model.request(1).results();
    assert_eq!(results.iter().map(|it| it.is_error).collect::<Vec<_>>(), [false, true, false]);
    assert_holds(&results[0].text, &["REQUEST_TIMEOUT_SECONDS"]);
    assert_eq!(
        answer["usage"],
        json!({"requests": 2, "input_tokens": 2500, "cached_tokens": 900, "output_tokens": 50})
    );
    let trace: Vec<_> = answer["trace"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["tool"], it["input"], it["is_error"]]))
        .collect();
    let expected = json!([["search", {"pattern": "timeout"}, false], ["read_file", {"path": "absent.txt"}, true], ["list_files", {}, false]]);
    assert_eq!(json!(trace), expected);
    assert_eq!(
        (text(&answer["kind"]), cited(&answer)),
        ("model", vec!["src/config.py:3-3 verified".into()])
    );
}

#[test]
fn the_prompt_and_every_schema_fit_in_six_thousand_bytes() {
    let model = FakeModel::script([says("No.")]).speaking(crate::support::model::Protocol::Chat);
    shop()
        .with_env(model.env())
        .with_env([("ASKBASE_WEB", "true"), ("ASKBASE_CONTEXT_TOKENS", "100000")])
        .ask(QUESTION);
    let request = model.request(0);
    assert_eq!(request.tool_names().len(), 12, "{:?}", request.tool_names());
    let bytes = request.system().len() + request.body["tools"].to_string().len();
    assert!(bytes <= 6000, "{bytes}");
}

/// Asks a model that makes `call(turn)` for as long as it may, and returns the number of requests.
#[track_caller]
fn check_limit(limit: (&str, &str), call: fn(usize) -> Step, stop: &str) -> usize {
    let turns = std::sync::atomic::AtomicUsize::new(0);
    let model = FakeModel::respond(move |request| match request.may_call() {
        true => call(turns.fetch_add(1, std::sync::atomic::Ordering::Relaxed)),
        false => says("So far: src/config.py:3."),
    });
    let run = shop().with_env(model.env()).with_env([limit]).run(&["ask", "--json", QUESTION]);
    let answer = run.json();
    assert_eq!((run.code, text(&answer["stop"])), (1, stop));
    assert_holds(text(&answer["text"]), &["So far: src/config.py:3.", "Stopped", "continue"]);
    assert_eq!(cited(&answer), ["src/config.py:3-3 verified"]);
    model.requests().len()
}

fn read_more(turn: usize) -> Step {
    calls("read_file", json!({"path": "src/config.py", "end_line": turn + 3}))
}

#[test]
fn each_limit_ends_with_a_last_answer_without_tools() {
    assert_eq!(check_limit(("ASKBASE_MAX_TURNS", "2"), read_more, "turn_limit"), 3);
    // Cached input counts one tenth: 200 a turn.
    assert_eq!(
        check_limit(
            ("ASKBASE_TOKEN_BUDGET", "500"),
            |turn| read_more(turn).usage(1090, 1000, 10),
            "token_budget"
        ),
        4
    );
    assert_eq!(check_limit(("ASKBASE_MAX_TURNS", "15"), |_| read_config(), "repeated_call"), 4);
    assert_eq!(
        check_limit(("ASKBASE_MAX_TURNS", "15"), |turn| read_more(turn % 2), "repeated_call"),
        6
    );
}

#[test]
fn a_silent_model_meets_the_time_limit_and_the_evidence_is_kept() {
    let (project, _model) = scripted(shop(), [says("Let me").stalled()]);
    let answer =
        project.with_env([("ASKBASE_TIME_LIMIT_S", "3")]).ask("What is the request timeout?");
    assert_eq!(answer["stop"], "time_limit");
    assert_holds(text(&answer["text"]), &["time limit of 3 s", "src/config.py:"]);
}

#[test]
fn no_tool_runs_from_a_reply_that_was_cut_off_or_refused() {
    let cases = [
        (vec![read_config().cut_off(), read_config().cut_off()], "cut_off", "cut off"),
        (vec![says("It is half").cut_off()], "cut_off", "It is half"),
        (vec![refuses("not this")], "refused", "not this"),
        (vec![says("")], "error", "empty answer"),
        (vec![fails(401, "bad key")], "error", "bad key"),
    ];
    for (steps, stop, said) in cases {
        let (project, _model) = scripted(shop(), steps);
        let run = project.run(&["ask", "--json", QUESTION]);
        let answer = run.json();
        assert_eq!((run.code, text(&answer["stop"]), &answer["trace"]), (1, stop, &json!([])));
        assert_holds(text(&answer["text"]), &[said]);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_the_run_in_a_reply_or_a_call_and_the_thread_goes_on() {
    // The second request stalls: it is the agent's own, or a sub-agent's inside a call.
    for first in [read_config(), read_config().and_calls("delegate", json!({"task": "Dig."}))] {
        let (project, model) =
            scripted(shop(), [first, says("Hm").stalled(), says("See src/config.py:3.")]);
        let mut command = project.command(&["ask", "--json", QUESTION]);
        let child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
        model.request(1);
        project.program("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        let answer = crate::support::project::Run::from(child.wait_with_output().unwrap()).json();
        assert_eq!((text(&answer["stop"]), model.requests().len()), ("cancelled", 2));
        // The model refuses a history in which a call has no result.
        assert_eq!(project.follow_up(&answer, "Go on.")["stop"], "complete");
    }
}

#[test]
fn a_plan_is_echoed_and_only_a_model_without_reasoning_may_think() {
    let (results, _) =
        results_of(&shop(), &[("update_plan", json!({"steps": ["[x] look", "answer"]}))]);
    assert_holds(&results[0].text, &["[x] look\nanswer"]);
    let offers_think = |name: &str| {
        let (project, model) = scripted(shop(), [says("No.")]);
        project.run(&["ask", "--model", name, QUESTION]);
        model.request(0).tool_names().contains(&"think".to_owned())
    };
    assert!(
        offers_think("anthropic:claude-haiku-4-5") && !offers_think("anthropic:claude-sonnet-5-6")
    );
}

#[test]
fn sub_agents_run_side_by_side_and_hand_up_only_what_they_cite() {
    let both_started = std::sync::Barrier::new(2);
    let model = FakeModel::respond(move |request| {
        let (is_sub, task) = (request.system().contains("for another agent"), request.first_text());
        match (is_sub, request.results().is_empty()) {
            (true, true) => {
                both_started.wait();
                calls(
                    "read_file",
                    json!({"path": if task.contains("Alpha") { "src/config.py" } else { "src/client.py" }}),
                )
            }
            (true, false) => {
                says(if task.contains("Alpha") { "src/config.py:3" } else { "src/client.py:4" })
            }
            _ if request.messages().len() == 1 => calls("delegate", json!({"task": "Alpha"}))
                .and_calls("delegate", json!({"task": "Beta"})),
            _ => says("src/config.py:3, src/client.py:4, src/config.py:7"),
        }
    });
    let answer = shop().with_env(model.env()).ask(QUESTION);
    assert_eq!(
        cited(&answer),
        [
            "src/config.py:3-3 verified",
            "src/client.py:4-4 verified",
            "src/config.py:7-7 unverified"
        ]
    );
    assert_eq!(answer["usage"]["requests"], 7);
    let offered = model.request(1).tool_names();
    assert!(
        offered
            .iter()
            .all(|tool| !["delegate", "edit_file", "write_note", "ask_user"]
                .contains(&tool.as_str())),
        "{offered:?}"
    );
}
