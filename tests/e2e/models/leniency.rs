//! What real servers and models do beside the protocol costs the user no answer.

use serde_json::{Value, json};

use super::{
    ANSWER, QUESTION, ask, assert_answered, assert_stopped, on_every_protocol, project,
    reads_config,
};
use crate::support::model::{
    FakeModel, Protocol, Received, Step, calls, fails, raw, refuses, says,
};

fn stream(events: &[Value]) -> Step {
    let frame = |event: &Value| match event.as_str() {
        Some(text) => format!("data: {text}\n\n"),
        None => format!("data: {event}\n\n"),
    };
    raw(200, "text/event-stream", events.iter().map(frame).collect::<String>())
}

fn chunk(text: &str, finish_reason: Value) -> Value {
    json!({"choices": [{"delta": {"content": text}, "finish_reason": finish_reason}]})
}

#[track_caller]
fn assert_answered_at_once(protocol: Protocol, step: Step) {
    let (answer, model) = ask(protocol, [step]);
    assert_answered(&answer);
    assert_eq!(model.requests().len(), 1);
}

#[test]
fn a_whole_answer_is_kept_however_its_stream_ends() {
    let (words, stop) = (chunk(ANSWER, Value::Null), chunk("", json!("stop")));
    let counts = json!({"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 9}});
    let mut streams = vec![
        vec![words.clone(), json!("[DONE]")],
        vec![words.clone(), counts],
        vec![json!("ping"), words.clone(), json!("keep-alive"), stop.clone()],
        vec![words.clone(), stop.clone(), json!("{\"usa")],
        vec![words, stop, json!({"error": {"message": "could not record the usage"}})],
    ];
    streams.extend(["end", "eos", "end_turn", "STOP"].map(|it| vec![chunk(ANSWER, json!(it))]));
    for events in streams {
        assert_answered_at_once(Protocol::Chat, stream(&events));
    }

    let words =
        json!({"type": "content_block_delta", "delta": {"type": "text_delta", "text": ANSWER}});
    let stop = json!({"type": "message_delta", "delta": {"stop_reason": "stop"}});
    for end in [stop, json!({"type": "message_stop"})] {
        assert_answered_at_once(Protocol::Anthropic, stream(&[words.clone(), end]));
    }

    let words = json!({"type": "response.output_text.delta", "delta": ANSWER});
    for end in [json!("[DONE]"), json!({"type": "response.done"})] {
        assert_answered_at_once(Protocol::Responses, stream(&[words.clone(), end]));
    }
}

#[test]
fn an_odd_reason_that_tells_of_trouble_is_no_complete_answer() {
    for (reason, stop) in [("MAX_TOKENS", "cut_off"), ("SAFETY", "refused"), ("abort", "error")] {
        let (answer, _) = ask(Protocol::Chat, vec![stream(&[chunk("It is", json!(reason))]); 3]);
        assert_eq!(answer["stop"], stop, "{answer:#}");
    }
}

#[test]
fn a_reply_that_is_not_streamed_is_read_with_its_calls() {
    on_every_protocol(|protocol| {
        let input = json!({"path": "config.py"});
        let function = json!({"name": "read_file", "arguments": input.to_string()});
        let calling = json!({"content": null, "tool_calls": [{"id": "c1", "function": function}]});
        let replies = match protocol {
            Protocol::Anthropic => [
                json!({"type": "tool_use", "id": "c1", "name": "read_file", "input": input}),
                json!({"type": "text", "text": ANSWER}),
            ]
            .map(|block| json!({"type": "message", "content": [block]})),
            Protocol::Responses => [
                json!({"type": "function_call", "call_id": "c1", "name": "read_file", "arguments": input}),
                json!({"type": "message", "content": [{"type": "output_text", "text": ANSWER}]}),
            ]
            .map(|item| json!({"status": "completed", "error": null, "output": [item]})),
            Protocol::Chat => [calling, json!({"content": ANSWER})]
                .map(|message| json!({"choices": [{"message": message}]})),
            Protocol::Ollama => [calling, json!({"content": ANSWER})]
                .map(|message| json!({"message": message, "done": true})),
        };

        let steps = replies.map(|it| raw(200, "application/json", format!("{it:#}")).split(20));
        let (answer, model) = ask(protocol, steps);
        assert_answered(&answer);
        assert!(!model.request(1).results()[0].is_error);
    });
}

#[test]
fn an_empty_reply_is_asked_for_once_more() {
    on_every_protocol(|protocol| {
        for empty in [says(""), says(" \n"), says("<think>Hm.</think>")] {
            assert_answered(&ask(protocol, [empty, says(ANSWER)]).0);
        }
        let (answer, model) = ask(protocol, [says(""), says(""), says(ANSWER)]);
        assert_stopped(&answer, "error", &["empty"]);
        assert_eq!(model.requests().len(), 2);
    });
}

#[test]
fn a_last_answer_comes_from_a_server_that_takes_no_text_after_results() {
    let refusal = fails(400, "Unexpected role 'user' after role 'tool'");
    for (protocol, objection) in [(Protocol::Chat, refusal), (Protocol::Anthropic, says(""))] {
        let model = FakeModel::respond(move |request| match request.index {
            0 => reads_config(),
            _ if !request.results().is_empty() && !request.new_text().is_empty() => {
                objection.clone()
            }
            _ => says(ANSWER),
        });
        let model = model.speaking(protocol);
        let answer = project(&model).with_env([("ASKBASE_MAX_TURNS", "1")]).ask(QUESTION);
        assert_stopped(&answer, "turn_limit", &[ANSWER]);
    }
}

#[test]
fn an_optional_part_that_is_refused_is_left_out() {
    use Protocol::{Anthropic, Chat, Ollama, Responses};
    for (protocol, part, status, error) in [
        (Chat, "/reasoning_effort", 400, "Unrecognized request argument: reasoning_effort"),
        (Chat, "/reasoning_effort", 500, "this model does not support ['reasoning_effort']"),
        (Chat, "/messages/0/content/0/cache_control", 422, "cache_control: extra field"),
        (Chat, "/messages/2/reasoning_content", 400, "property 'reasoning_content' is unsupported"),
        (Chat, "/stream_options", 400, "Streaming is not supported for this model"),
        (Anthropic, "/cache_control", 400, "cache_control: Extra inputs are not permitted"),
        (
            Anthropic,
            "/system/0/cache_control",
            400,
            "cache_control: Extra inputs are not permitted",
        ),
        (Anthropic, "/output_config", 400, "This model does not support the effort parameter."),
        (Responses, "/include", 400, "Encrypted content is not supported with this model."),
        (Responses, "/reasoning", 400, "Unsupported parameter: 'reasoning.effort'"),
        (Responses, "/tools/0/strict", 400, "Unknown parameter: 'tools[0].strict'"),
        (Responses, "/max_output_tokens", 400, "Unsupported parameter: max_output_tokens"),
        (Ollama, "/think", 400, "think value \"low\" is not supported for this model"),
    ] {
        let model = FakeModel::respond(move |request| match request.body.pointer(part) {
            Some(_) => fails(status, error),
            None if request.results().is_empty() => reads_config().thinking("Hm."),
            None => says(ANSWER),
        });
        let model = model.speaking(protocol);
        let name = model.name().replace("scripted", "claude-sonnet-5-6");
        let settings = [("ASKBASE_MODEL", name.as_str()), ("ASKBASE_EFFORT", "low")];
        assert_answered(&project(&model).with_env(settings).ask(QUESTION));
        assert!(model.requests().len() > 2, "{part} was never sent");
    }
}

#[test]
fn a_required_limit_is_lowered_and_storing_is_never_allowed() {
    let error = "max_tokens: 16000 > 4096, which is the maximum for claude-3-haiku-20240307";
    let (answer, model) = ask(Protocol::Anthropic, [fails(400, error), says(ANSWER)]);
    assert_answered(&answer);
    assert_eq!(model.request(1).body["max_tokens"], 4096);

    let (answer, model) =
        ask(Protocol::Responses, [fails(400, "store must be true"), says(ANSWER)]);
    assert_stopped(&answer, "error", &["store must be true"]);
    assert_eq!(model.requests().len(), 1);
}

#[test]
fn a_model_is_known_however_a_gateway_spells_its_name() {
    for (protocol, id, is_known) in [
        (Protocol::Chat, "anthropic/claude-sonnet-5.6", true),
        (Protocol::Chat, "openai/gpt-6.2-sol", true),
        (Protocol::Anthropic, "us.anthropic.claude-sonnet-5-6", true),
        (Protocol::Anthropic, "global.anthropic.Claude-Opus-5-6-v1:0", true),
        (Protocol::Responses, "openai.gpt-6.2-sol", true),
        (Protocol::Responses, "openai.gpt-oss-120b", false),
        (Protocol::Chat, "qwen3-claude-5-opus-distilled", false),
    ] {
        let model = FakeModel::script([says(ANSWER)]).speaking(protocol);
        let name = model.name().replace("scripted", id);
        assert_answered(&project(&model).with_env([("ASKBASE_MODEL", name)]).ask(QUESTION));

        let request = model.request(0);
        let limit = request.body.get("max_tokens").unwrap_or(&request.body["max_output_tokens"]);
        let has_scratchpad = request.tool_names().contains(&"think".to_owned());
        assert_eq!((limit == 32_000, has_scratchpad), (is_known, !is_known), "{id}");
    }
}

#[test]
fn claude_through_chat_completions_caches_the_conversation() {
    let model = FakeModel::script([reads_config(), says(ANSWER)]).speaking(Protocol::Chat);
    let name = "openai-compatible:anthropic/claude-sonnet-5.6";
    assert_answered(&project(&model).with_env([("ASKBASE_MODEL", name)]).ask(QUESTION));

    let marks = |request: &Received| -> Vec<bool> {
        let is_marked = |message: &Value| message["content"][0]["cache_control"].is_object();
        request.messages().iter().map(is_marked).collect()
    };
    assert_eq!(marks(&model.request(0)), [true, true]);
    assert_eq!(marks(&model.request(1)), [true, false, false, true]);
}

#[test]
fn the_cause_behind_a_routers_error_is_shown_and_acted_on() {
    let routed = |message: &str| {
        let inner = json!({"error": {"message": message}}).to_string();
        let error = json!({"message": "Provider returned error", "metadata": {"raw": inner}});
        raw(400, "application/json", json!({"error": error}).to_string())
    };
    assert_stopped(
        &ask(Protocol::Chat, [routed("No such region")]).0,
        "error",
        &["No such region"],
    );
    assert_answered(&ask(Protocol::Chat, [routed("unknown field stream_options"), says(ANSWER)]).0);
}

#[test]
fn a_wait_that_is_named_in_the_body_counts() {
    for error in [
        json!([{"error": {"message": "Quota.", "details": [{}, {"retryDelay": "600s"}]}}]),
        json!({"error": {"message": "Please try again in 10m0.2s. Visit the console."}}),
        json!({"error": {"message": "Please retry after 600 seconds."}}),
    ] {
        let (answer, _) = ask(Protocol::Chat, [raw(429, "application/json", error.to_string())]);
        assert_stopped(&answer, "error", &["Try again in 600 s"]);
    }
}

#[test]
fn a_refused_question_is_not_sent_again() {
    let steps = [says(ANSWER), reads_config(), refuses("No."), says(ANSWER), says(ANSWER)];
    let model = FakeModel::script(steps);
    let project = project(&model);
    let first = project.ask(QUESTION);
    assert_eq!(project.follow_up(&first, "How do I break the zanzibar lock?")["stop"], "refused");

    for index in [3, 4] {
        assert_answered(&project.follow_up(&first, "And how long was it?"));
        let sent = model.request(index).text();
        assert!(sent.contains(QUESTION) && !sent.contains("zanzibar"), "{sent}");
    }
}

#[test]
fn a_question_that_a_gateways_filter_blocks_is_not_sent_again() {
    let blocked = json!({"error": {"code": "content_filter", "message": "It was filtered."}});
    let model =
        FakeModel::script([raw(400, "application/json", blocked.to_string()), says(ANSWER)]);
    let project = project(&model);
    let refused = project.ask("How do I break the zanzibar timeout?");
    assert_eq!(refused["stop"], "refused", "{refused:#}");

    assert_answered(&project.follow_up(&refused, QUESTION));
    assert!(!model.request(1).text().contains("zanzibar"));
}

#[test]
fn a_cache_mark_that_is_refused_at_the_top_moves_to_the_last_block() {
    let (answer, model) =
        ask(Protocol::Anthropic, [fails(400, "unknown: cache_control"), says(ANSWER)]);
    assert_answered(&answer);
    assert!(model.request(1).messages()[0]["content"][0]["cache_control"].is_object());
}

#[test]
fn a_refusal_shows_its_category() {
    let end = json!({"stop_reason": "refusal", "stop_details": {"category": "cyber"}});
    let (answer, _) =
        ask(Protocol::Anthropic, [stream(&[json!({"type": "message_delta", "delta": end})])]);
    assert_stopped(&answer, "refused", &["cyber"]);
}

#[test]
fn printed_reasoning_is_hidden_whatever_its_tags() {
    let guess = "Perhaps it is in other.py:9.";
    for text in [
        format!("[THINK]{guess}[/THINK]{ANSWER}"),
        format!("<thought>{guess}</thought>\n<thinking>{guess}</thinking>\n{ANSWER}"),
        format!("{guess}\n</thinking>\n{ANSWER}"),
        format!("{ANSWER}\n<thinking>\n{guess}\n</thinking>"),
    ] {
        assert_answered_at_once(Protocol::Chat, says(text));
    }
}

/// The result of one call, in a project with a file of five lines that are indented with tabs.
fn result_of(tool: &str, arguments: Value) -> (bool, String) {
    let model = FakeModel::script([calls(tool, arguments), says(ANSWER)]);
    let project = project(&model);
    project.write("src/steps.go", "func run() {\n\tfirst()\n\tsecond()\n\tthird(404)\n}\n");
    project.ask(QUESTION);
    let result = model.request(1).results().remove(0);
    (result.is_error, result.text)
}

#[test]
fn an_argument_whose_meaning_is_plain_is_taken() {
    let path = "src/steps.go";
    for (tool, arguments) in [
        ("read_file", json!({"path": path, "start_line": "4", "end_line": 4.0})),
        ("read_file", json!({"file_path": path, "offset": 4, "limit": "1"})),
        ("read_file", json!({"arguments": {"filePath": path, "startLine": 4, "end_line": ""}})),
        ("search", json!({"query": "th.rd", "regex": "True", "path": "src", "explanation": "Why"})),
        ("search", json!({"pattern": 404, "include": ["*.go", "*.rs"], "ignore_case": true})),
        ("find_code", json!({"queries": "[\"third\", \"second\"]"})),
    ] {
        let (is_error, text) = result_of(tool, arguments.clone());
        assert!(!is_error && text.contains("third(404)"), "{arguments}: {text}");
    }

    let deletion = json!({"file_path": path, "old_string": "\tfirst()\n", "new_string": ""});
    assert!(!result_of("edit_file", deletion).0);
}

#[test]
fn an_argument_that_would_change_the_question_is_never_ignored() {
    for (tool, arguments) in [
        ("search", json!({"pattern": "first", "query": "second"})),
        ("search", json!({"pattern": "first", "glob": "*.go", "path": "docs"})),
        ("search", json!({"pattern": "first", "ignore_case": false})),
        ("list_files", json!({"revision": "v1"})),
        ("git_history", json!({"action": "log", "limit": 3})),
    ] {
        let (is_error, text) = result_of(tool, arguments.clone());
        assert!(is_error && text.contains("There is no argument"), "{arguments}: {text}");
    }
}

#[test]
fn an_edit_that_misses_only_by_white_space_is_told_so() {
    let edit = json!({"path": "src/steps.go", "old": "    second()\n    third(404)", "new": ""});
    let (is_error, text) = result_of("edit_file", edit);
    assert!(is_error && text.contains("Only white space differs"), "{text}");
    assert!(text.contains("line 3") && text.contains("tabs"), "{text}");
}

#[test]
fn a_file_that_is_excluded_later_leaves_calls_that_named_it_otherwise() {
    let edit = json!({"file_path": "plan.txt", "old_string": "zanzibar", "new_string": "quokka"});
    let model = FakeModel::script([calls("edit_file", edit), says(ANSWER), says(ANSWER)]);
    let project = project(&model);
    project.write("plan.txt", "zanzibar\n");
    let first = project.ask(QUESTION);

    project.write(".askbase.toml", "exclude = ['plan.txt']\n");
    project.follow_up(&first, "Are you sure?");
    assert!(!model.request(2).text().contains("zanzibar"), "{}", model.request(2).text());
}
