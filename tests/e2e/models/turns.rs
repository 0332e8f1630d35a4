//! One turn, through the library: what is sent, what is shown, and what comes back.

use std::sync::Arc;

use askbase::answer::Usage;
use askbase::config::{Secret, Settings};
use askbase::model::{
    self, Delta, Ending, Failure, Message, Model, Reply, Request, ToolCall, ToolResult, ToolSpec,
    Turn,
};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::support::model::{FakeModel, KEY, Protocol, Step, calls, calls_raw, fails, raw, says};

/// A conversation with a scripted model.
struct Talk {
    fake: FakeModel,
    model: Arc<dyn Model>,
    messages: Vec<Message>,
    may_call: bool,
    /// All the text that the last turn showed, with `|` where it was withdrawn.
    shown: String,
    /// What the last turn used.
    usage: Usage,
}

impl Talk {
    fn new(protocol: Protocol, steps: impl IntoIterator<Item = Step>) -> Self {
        Self::with(FakeModel::script(steps).speaking(protocol))
    }

    fn with(fake: FakeModel) -> Self {
        let mut settings = Settings::default();
        (settings.model, settings.base_url) = (Some(fake.name()), Some(fake.base_url()));
        settings.api_key = Some(Secret::new(KEY));
        let model = model::connect(&settings).unwrap().unwrap();
        let messages = vec![Message::user("Where?")];
        Self {
            fake,
            model,
            messages,
            may_call: true,
            shown: String::new(),
            usage: Usage::default(),
        }
    }

    /// Takes a turn, and answers it so that another can follow.
    async fn turn(&mut self) -> Result<Reply, Failure> {
        let schema = json!({
            "type": "object", "required": ["pattern"], "additionalProperties": false,
            "properties": {"pattern": {"type": "string"}, "regex": {"type": "boolean"}},
        });
        let tools = [ToolSpec { name: "search".into(), description: "Finds text.".into(), schema }];
        let Self { messages, may_call, .. } = self;
        let request = Request { system: "Be brief.", tools: &tools, messages, may_call: *may_call };
        let (shown, usage) = (Mutex::new(String::new()), Mutex::new(Usage::default()));
        let show = |delta: Delta<'_>| match delta {
            Delta::Text(text) => shown.lock().push_str(text),
            Delta::Withdraw { .. } => shown.lock().push('|'),
            Delta::Spent(more) => *usage.lock() += more,
        };
        let reply = self.model.turn(request, &show).await;
        (self.shown, self.usage) = (shown.into_inner(), usage.into_inner());
        let turn = reply.clone()?.turn;
        assert_eq!(self.shown.rsplit('|').next().unwrap(), turn.text, "what is left on show");
        let text = if turn.calls.is_empty() { "Go on." } else { "" }.into();
        let results = turn.calls.iter().map(result_of).collect();
        self.messages.extend([Message::Assistant(turn), Message::User { results, text }]);
        reply
    }
}

fn result_of(call: &ToolCall) -> ToolResult {
    ToolResult {
        call_id: call.id.clone(),
        name: call.name.clone(),
        text: "a.rs:1".into(),
        is_error: false,
    }
}

fn search() -> Step {
    calls("search", json!({"pattern": "é"}))
}

#[tokio::test]
async fn reasoning_goes_back_to_its_author_and_to_no_one_else() {
    for author in Protocol::ALL {
        let steps = [search().thinking("private").split(3), says("Voilà ça.").split(1)];
        let mut talk = Talk::new(author, steps);
        assert_eq!(talk.turn().await.unwrap().turn.calls[0].arguments, r#"{"pattern":"é"}"#);
        assert_eq!(talk.turn().await.unwrap().turn.text, "Voilà ça.");
        assert!(talk.fake.request(1).raw.contains("private"), "{author:?}");
        for other in Protocol::ALL.into_iter().filter(|&other| other != author) {
            let mut next =
                Talk { messages: talk.messages.clone(), ..Talk::new(other, [says("Yes.")]) };
            next.turn().await.unwrap();
            let sent = next.fake.received_text();
            assert!(sent.contains("Voilà ça.") && sent.contains("a.rs:1"), "{sent}");
            assert!(!sent.contains("private") && !sent.contains("signed"), "{sent}");
        }
    }
}

#[tokio::test]
async fn another_servers_odd_and_reused_call_ids_are_renamed() {
    let mut talk = Talk::new(Protocol::Anthropic, [says("Yes.")]);
    for id in ["functions.search:0", "call_0", "call_0"] {
        let call = ToolCall { id: id.into(), name: "search".into(), arguments: "{broken".into() };
        let results = Message::User { results: vec![result_of(&call)], text: "".into() };
        let turn = Turn { calls: vec![call], ..Turn::default() };
        talk.messages.extend([Message::Assistant(turn), results]);
    }
    talk.turn().await.unwrap();
    assert!(!talk.fake.received_text().contains("functions.search"));
}

#[tokio::test]
async fn text_from_a_failed_attempt_is_withdrawn() {
    for protocol in Protocol::ALL {
        let mut talk = Talk::new(protocol, [says("It is").unfinished(), says("It is here.")]);
        talk.turn().await.unwrap();
        assert_eq!((talk.shown.as_str(), talk.usage.requests), ("It is|It is here.", 2));
    }
}

#[tokio::test]
async fn printed_calls_become_calls() {
    let call = r#"{"name": "search", "arguments": {"pattern": "1", "regex": true}}"#;
    let tagged = "<tool_call>\n<function=search>\n<parameter=pattern>\n1\n</parameter>\n\
                  <parameter=regex>\ntrue\n</parameter>\n</function>\n</tool_call>";
    for text in [
        format!("<tool_call>\n{call}\n</tool_call>"),
        format!("<think>Hm.</think>\n\n<tool_call>[{call}]"),
        format!("[TOOL_CALLS] [{call}]"),
        format!("<|python_tag|>{}", call.replace("arguments", "parameters")),
        format!("```json\n{call}\n```"),
        call.to_owned(),
        format!("[{{\"type\": \"function\", \"function\": {call}}}]"),
        tagged.to_owned(),
    ] {
        let mut talk = Talk::new(Protocol::Chat, [says(&text), says("Done.")]);
        let reply = talk.turn().await.unwrap();
        assert_eq!(reply.turn.calls[0].arguments, r#"{"pattern":"1","regex":true}"#, "{text}");
        assert_eq!(talk.shown, "");
        talk.turn().await.unwrap();
    }
}

#[tokio::test]
async fn a_call_with_a_mangled_marker_is_run_or_asked_for_again() {
    let printed = |value| {
        says(format!(r#"tool_call[{{"name": "search", "arguments": {{"regex": {value}}}}}]"#))
    };
    let mut talk = Talk::new(Protocol::Chat, [printed("None"), printed("false")]);
    let turn = talk.turn().await.unwrap().turn;
    assert_eq!((turn.text.as_str(), turn.calls[0].arguments.as_str()), ("", r#"{"regex":false}"#));
}

#[tokio::test]
async fn a_printed_call_that_is_cut_off_is_neither_run_nor_shown() {
    let step = says("I will look.\n<tool_call>{\"name\": \"search\", \"argu").cut_off();
    let turn = Talk::new(Protocol::Chat, [step]).turn().await.unwrap().turn;
    assert_eq!(turn, Turn { text: "I will look.".into(), ..Turn::default() });
}

#[tokio::test]
async fn an_answer_about_tool_calls_stays_an_answer() {
    let call = r#"<tool_call>{"name": "search", "arguments": {}}</tool_call>"#;
    for text in [
        format!("The template prints:\n```\n{call}\n</think>\n```"),
        format!("It looks for `{call}`."),
        "Like so:\n```json\n{\"name\": \"search\", \"arguments\": {}}\n```".to_owned(),
        "The parser waits for <tool_call> and </think> tags.".to_owned(),
        r#"{"name": "askbase", "arguments": []}"#.to_owned(),
    ] {
        let reply = Talk::new(Protocol::Chat, [says(&text)]).turn().await.unwrap();
        assert_eq!((reply.ending, reply.turn.text), (Ending::Answer, text));
    }
}

#[tokio::test]
async fn printed_reasoning_is_not_the_answer() {
    for (text, shown) in [
        ("<think>Let me see.</think>\n\nHere it is.", "Here it is."),
        ("Hm so\n</think>\nHere.", "Hm |Here."),
    ] {
        let mut talk = Talk::new(Protocol::Ollama, [says(text)]);
        talk.turn().await.unwrap();
        assert_eq!(talk.shown, shown);
    }
}

#[tokio::test]
async fn a_last_answer_forbids_calls_and_never_returns_one() {
    for protocol in Protocol::ALL {
        let mut talk = Talk::new(protocol, [search(), search(), says("Here.")]);
        talk.turn().await.unwrap();
        talk.may_call = false;
        let reply = talk.turn().await.unwrap();
        assert_eq!((reply.ending, reply.turn.calls), (Ending::Answer, vec![]));
        let request = talk.fake.request(1);
        assert!(!request.may_call());
        assert_eq!(request.tool_names().is_empty(), protocol == Protocol::Ollama);
        // Chat servers may ignore `tool_choice`, so they are asked once more without tools.
        assert_eq!(reply.turn.text, if protocol == Protocol::Chat { "Here." } else { "" });
    }
}

#[tokio::test]
async fn a_call_cut_off_gets_more_room_once() {
    let cut = || calls_raw("search", "{\"patt").cut_off();
    let mut talk = Talk::new(Protocol::Anthropic, [cut(), cut(), search()]);
    let reply = talk.turn().await.unwrap();
    assert!(matches!(reply.ending, Ending::CutOff(_)) && reply.turn.calls.is_empty());
    let limits = Vec::from_iter(talk.fake.requests().iter().map(|r| r.body["max_tokens"].clone()));
    assert_eq!(limits, [16_000, 32_000]);
}

#[tokio::test]
async fn reasoning_that_the_server_disowns_is_not_sent_again() {
    let stale = fails(400, "this thinking block is bound to a different conversation");
    let steps = [search().thinking("old"), stale, search().thinking("new"), says("Here.")];
    let mut talk = Talk::new(Protocol::Anthropic, steps);
    for _ in 0..3 {
        talk.turn().await.unwrap();
    }
    let last = talk.fake.request(3).text();
    assert!(last.contains("new\n") && !last.contains("old\n"), "{last}");
}

#[tokio::test]
async fn fields_that_a_server_refuses_are_left_out_from_then_on() {
    let renamed = "'max_tokens' is not supported. Use 'max_completion_tokens' instead.";
    let steps =
        [fails(400, "unknown field stream_options"), fails(400, renamed), search(), says("Ok.")];
    let mut talk = Talk::new(Protocol::Chat, steps);
    talk.turn().await.unwrap();
    talk.turn().await.unwrap();
    assert_eq!(talk.usage.requests, 1);
    let last = talk.fake.request(3);
    let fields = Vec::from_iter(last.body.as_object().unwrap().keys());
    assert_eq!(fields, ["model", "stream", "tools", "messages", "max_completion_tokens"]);
}

#[tokio::test]
async fn openai_gets_strict_schemas_and_stores_nothing() {
    let mut talk = Talk::new(Protocol::Responses, [says("Ok.")]);
    talk.turn().await.unwrap();
    let body = &talk.fake.request(0).body;
    let schema = &body["tools"][0]["parameters"];
    assert_eq!(schema["required"], json!(["pattern", "regex"]));
    assert_eq!(schema["properties"]["regex"]["type"], json!(["boolean", "null"]));
    assert_eq!((&body["store"], &body["tools"][0]["strict"]), (&json!(false), &json!(true)));
}

#[tokio::test]
async fn unreported_usage_is_estimated() {
    let chunk = json!({"choices": [{"delta": {"content": "Hello!"}, "finish_reason": "stop"}]});
    let step = raw(200, "text/event-stream", format!("data: {chunk}"));
    let mut talk = Talk::new(Protocol::Chat, [step]);
    talk.turn().await.unwrap();
    let usage = talk.usage;
    assert!(usage.input_tokens > 50 && usage.output_tokens == 2, "{usage:?}");
}

#[tokio::test]
async fn each_kind_of_local_server_is_asked_for_its_window() {
    let listing = |model: Value| ("/v1/models", json!({"data": [model]}));
    let owned_by = |owner| listing(json!({"id": "scripted", "owned_by": owner}));
    let loaded = json!([{"id": "scripted", "loaded_context_length": 6000}]);
    let cases = [
        (vec![listing(json!({"id": "scripted", "max_model_len": 9000}))], 9000),
        (
            vec![
                owned_by("llamacpp"),
                ("/props", json!({"default_generation_settings": {"n_ctx": 7000}})),
            ],
            7000,
        ),
        (vec![owned_by("organization_owner"), ("/api/v0/models", json!({"data": loaded}))], 6000),
        (vec![owned_by("anyone"), ("/api/version", json!({"version": "0.24.0"}))], 4096),
        (vec![owned_by("anyone")], 32_768),
        (vec![("/v1/models", json!(["odd"]))], 32_768),
        (vec![], 32_768),
    ];
    for (descriptions, window) in cases {
        let fake = FakeModel::script([]).speaking(Protocol::Chat);
        let fake =
            descriptions.into_iter().fold(fake, |fake, (path, reply)| fake.describing(path, reply));
        assert_eq!(Talk::with(fake).model.profile().await.context_tokens, window);
    }
}

#[tokio::test]
async fn a_server_that_would_cut_the_prompt_is_not_sent_it() {
    let listing = json!({"data": [{"id": "scripted", "owned_by": "library"}]});
    let fake = FakeModel::script([]).speaking(Protocol::Chat).describing("/v1/models", listing);
    let fake = fake.describing("/api/version", json!({"version": "0.24.0"}));
    let mut talk = Talk {
        messages: vec![Message::user(askbase::sourced::from_no_file("word ".repeat(5000)))],
        ..Talk::with(fake)
    };
    assert!(matches!(talk.turn().await, Err(Failure::Overflow { window: Some(4096), .. })));
    assert!(talk.fake.requests().is_empty());
}
