//! Whatever a server does wrong, the turn is retried, or the run ends with the server's own words.

use serde_json::json;

use super::{
    ANSWER, QUESTION, ask, assert_answered, assert_stopped, on_every_protocol, project,
    reads_config,
};
use crate::support::model::{FakeModel, KEY, Protocol, calls_raw, fails, raw, refuses, says};

#[test]
fn a_rejected_key_is_final_and_is_never_quoted() {
    on_every_protocol(|protocol| {
        let message = format!("Incorrect API key: {KEY}, or sk-scr***6789.");
        let model = FakeModel::script([fails(401, &message)]).speaking(protocol);
        let run =
            project(&model).with_env([("ASKBASE_LOG", "trace")]).run(&["ask", "--json", QUESTION]);
        assert_stopped(&run.json(), "error", &["401", "Incorrect API key", "ASKBASE_API_KEY"]);
        assert!(!format!("{run:?}").contains("sk-scr"), "{run:#?}");
        assert_eq!((run.code, model.requests().len()), (1, 1));
    });
}

#[test]
fn an_unknown_model_is_final() {
    on_every_protocol(|protocol| {
        let (answer, model) = ask(protocol, [fails(404, "no such model here")]);
        let remedy = if protocol == Protocol::Ollama { "ollama pull scripted" } else { "name" };
        assert_stopped(&answer, "error", &["no such model here", remedy]);
        assert_eq!(model.requests().len(), 1);
    });
}

#[test]
fn a_busy_server_is_tried_three_times() {
    on_every_protocol(|protocol| {
        let (answer, _) =
            ask(protocol, [fails(429, "slow down"), fails(529, "full"), says(ANSWER)]);
        assert_answered(&answer);
        let (answer, model) = ask(protocol, vec![fails(500, "the gears are stuck"); 4]);
        assert_stopped(&answer, "error", &["500", "the gears are stuck"]);
        assert_eq!((model.requests().len(), &answer["usage"]["requests"]), (3, &json!(3)));
    });
}

#[test]
fn a_retry_that_cannot_help_is_not_made() {
    let no_money = json!({"error": {"code": "insufficient_quota", "message": "Quota spent."}});
    let limited = || raw(429, "application/json", r#"{"error": "Daily limit."}"#);
    for (step, words) in [
        (raw(429, "application/json", no_money.to_string()), ["Quota spent", "Add credit"]),
        (limited().header("retry-after", "3600"), ["Daily limit", "3600 s"]),
        (
            limited().header("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT"),
            ["Daily limit", "Try again in"],
        ),
        (fails(503, "Gone.").header("x-should-retry", "false"), ["503", "Gone"]),
    ] {
        let (answer, model) = ask(Protocol::Responses, [step, says(ANSWER)]);
        assert_stopped(&answer, "error", &words);
        assert_eq!(model.requests().len(), 1);
    }
}

#[test]
fn a_proxys_page_is_quoted_as_a_line_of_text() {
    let page = format!(
        "<html><style>p {{}}</style>\n<h1>Sign in\x1b[2J</h1>{}</html>",
        "<p>first</p>".repeat(9000)
    );
    on_every_protocol(|protocol| {
        for status in [200, 403, 502] {
            let step = raw(status, "text/html", page.clone()).header("retry-after", "0");
            let (answer, _) = ask(protocol, vec![step; 3]);
            assert_stopped(&answer, "error", &["Sign in"]);
            let text = answer["text"].as_str().unwrap();
            assert!(text.len() < 1000 && !text.contains(['<', '\x1b']), "{text}");
        }
    });
}

#[test]
fn an_error_under_status_200_is_shown_as_itself() {
    on_every_protocol(|protocol| {
        let in_stream = says("It is ").then_fails("gateway_error", "Upstream said no");
        let in_body =
            raw(200, "application/json", "{\n\"error\": {\"message\": \"Upstream said no\"}\n}");
        for step in [in_stream, in_body] {
            assert_stopped(
                &ask(protocol, [reads_config(), step]).0,
                "error",
                &["Upstream said no"],
            );
        }
    });
}

#[test]
fn text_from_a_retried_turn_is_printed_once() {
    on_every_protocol(|protocol| {
        let start = || says("It is 30 s, ");
        let overloaded = start().then_fails("overloaded_error", "Overloaded");
        let second = if protocol == Protocol::Ollama { start().unfinished() } else { overloaded };
        let model = FakeModel::script([start().torn(), second, says(ANSWER)]).speaking(protocol);
        let run = project(&model).run(&["ask", QUESTION]);
        assert_eq!((run.code, run.stdout.matches("It is 30 s").count()), (0, 1), "{run:#?}");
    });
}

#[test]
fn a_stream_that_keeps_tearing_runs_no_tool() {
    on_every_protocol(|protocol| {
        let (answer, _) = ask(protocol, vec![reads_config().unfinished(); 3]);
        assert_stopped(&answer, "error", &["broke off"]);
        assert_eq!(answer["trace"], json!([]));
    });
}

#[test]
fn a_stream_that_goes_silent_is_dropped_and_asked_again() {
    on_every_protocol(|protocol| {
        let model = FakeModel::script([says("It is ").stalled(), says(ANSWER)]).speaking(protocol);
        assert_answered(&project(&model).with_env([("ASKBASE_TIME_LIMIT_S", "18")]).ask(QUESTION));
        model.wait_for_hangups(1);
    });
}

#[test]
fn an_endless_stream_is_cut_off() {
    on_every_protocol(|protocol| {
        let (answer, model) = ask(protocol, [says("Now I will read the file. ").endless()]);
        assert_eq!(answer["stop"], "cut_off", "{answer:#}");
        let text = answer["text"].as_str().unwrap();
        assert!(text.contains("repeating") && text.matches("Now I will").count() == 1, "{text}");
        model.wait_for_hangups(1);
    });
}

#[test]
fn malformed_arguments_go_back_as_an_error_and_are_not_replayed() {
    on_every_protocol(|protocol| {
        let (answer, model) =
            ask(protocol, [calls_raw("read_file", "{\"path\": \"oops"), says(ANSWER)]);
        assert_answered(&answer);
        assert!(model.request(1).results()[0].is_error);
        let assistant = model.request(1).messages().iter().rev().nth(1).unwrap().to_string();
        assert!(assistant.contains("read_file") && !assistant.contains("oops"), "{assistant}");
    });
}

#[test]
fn a_tool_call_printed_as_text_is_run_and_never_shown() {
    on_every_protocol(|protocol| {
        let printed =
            r#"<tool_call>{"name": "read_file", "arguments": {"path": "config.py"}}</tool_call>"#;
        let garbled = || says("<tool_call>{\"name\": read_file");
        let (answer, _) = ask(protocol, [garbled(), says(printed), says(ANSWER)]);
        assert_answered(&answer);
        assert_eq!(answer["trace"][0]["tool"], "read_file");
        assert_stopped(&ask(protocol, [garbled(), garbled()]).0, "error", &["garbled tool call"]);
    });
}

#[test]
fn no_tool_runs_from_a_reply_that_was_cut_off_or_refused() {
    on_every_protocol(|protocol| {
        let (answer, _) = ask(protocol, [reads_config().cut_off()]);
        assert_eq!((&answer["stop"], &answer["trace"]), (&json!("cut_off"), &json!([])));
        if protocol != Protocol::Ollama {
            let (answer, _) =
                ask(protocol, [refuses("Not this one.").and_calls("list_files", json!({}))]);
            assert_stopped(&answer, "refused", &["Not this one"]);
            assert_eq!(answer["trace"], json!([]));
        }
    });
}
