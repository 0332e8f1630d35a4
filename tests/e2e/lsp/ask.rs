use serde_json::{Value, json};

use super::editor::{Editor, path_of};
use super::*;
use crate::support::client::range;
use crate::support::model::{Gate, calls};

#[test]
fn a_run_streams_its_events_in_order_and_returns_the_answer() {
    let (project, _model) =
        scripted([calls("read_file", json!({"path": "src/config.py"})), cites_the_timeout()]);
    let mut editor = Editor::start(&project, profiles::panel());
    let answer =
        editor.command("askbase.ask", json!({"question": QUESTION, "run": "mine"})).unwrap();

    let events = editor.inbox.iter().filter(|message| message["params"]["run"] == "mine");
    let mut types: Vec<_> =
        events.map(|it| it["params"]["event"]["type"].as_str().unwrap()).collect();
    types.retain(|kind| *kind != "indexing");
    types.dedup();
    assert_eq!(types, ["asked", "started", "call", "result", "text", "answer"]);
    assert_eq!(editor.event("answer")["answer"], answer);

    let (cited, uri) = (&answer["citations"][0], editor.uri("src/config.py"));
    assert_eq!([&cited["status"], &cited["state"], &cited["uri"]], ["verified", "current", &uri]);
    assert_holds(&answer["markdown"], &format!("[src/config.py:4]({uri}#L4)"));
    assert_holds(&answer["plain"], "in src/config.py:4 (`REQUEST");
    assert_holds(&answer["html"], r#"data-citation="0""#);
    assert_holds(&answer["summary"], "1 verified");
}

#[test]
fn progress_is_reported_and_its_cancel_button_stops_the_run() {
    let (project, model) = scripted([says("It is").stalled()]);
    let mut editor = Editor::start(&project, profiles::vscode());
    let id = editor.send_command("askbase.ask", json!({"question": QUESTION}));
    let begin = editor.next("$/progress");
    assert_eq!(begin["value"]["kind"], "begin");
    model.request(0);
    editor.notify("window/workDoneProgress/cancel", json!({"token": begin["token"]}));
    assert_eq!(editor.response(id).unwrap()["stop"], "cancelled");
    editor.take(|message| message["params"]["value"]["kind"] == "end");
}

#[test]
fn a_cancelled_request_still_ends_its_run_cleanly_and_the_thread_goes_on() {
    let (project, model) = scripted([says("It is").stalled(), cites_the_timeout()]);
    let mut editor = Editor::start(&project, profiles::bare());
    let id = editor.send_command("askbase.ask", json!({"question": QUESTION, "run": "r"}));
    model.request(0);
    editor.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(editor.response(id).unwrap_err().code, -32800);
    model.wait_for_hangups(1);

    let thread = editor.event("answer")["answer"]["thread"].take();
    let stored = editor.command("askbase.thread", json!({"thread": thread})).unwrap();
    assert_eq!(stored["answers"][0]["stop"], "cancelled");
    let next =
        editor.command("askbase.ask", json!({"question": QUESTION, "thread": thread})).unwrap();
    assert_eq!((&next["stop"], &next["index"]), (&json!("complete"), &json!(1)));
}

#[test]
fn cancel_stops_only_the_named_run_and_hover_waits_for_none() {
    let gate = Gate::default();
    let held = gate.clone();
    let model = FakeModel::respond(move |_| cites_the_timeout().after(&held));
    let project = project().with_env(model.env());
    let mut editor = Editor::start(&project, profiles::bare());
    let ask = |run: usize| json!({"question": QUESTION, "run": run.to_string()});
    let ids: Vec<_> = (0..8).map(|run| editor.send_command("askbase.ask", ask(run))).collect();
    model.request(7);
    editor.edit("src/client.py");
    assert_eq!(editor.hover("src/client.py", "fetch"), Value::Null);
    assert!(editor.command("askbase.ask", ask(3)).unwrap_err().message.contains("has not ended"));

    assert_eq!(editor.command("askbase.cancel", json!({"run": "3"})).unwrap()["cancelled"], 1);
    assert_eq!(editor.response(ids[3]).unwrap()["stop"], "cancelled");
    gate.open();
    for id in ids.iter().filter(|&&id| id != ids[3]) {
        assert_eq!(editor.response(*id).unwrap()["stop"], "complete");
    }
}

#[test]
fn too_many_runs_are_refused() {
    let model = FakeModel::respond(|_| says("It is").stalled());
    let project = project().with_env(model.env());
    let mut editor = Editor::start(&project, profiles::bare());
    let mut ask =
        || editor.command("askbase.ask", json!({"question": QUESTION, "background": true}));
    assert!((0..32).all(|_| ask().is_ok()));
    assert!(ask().unwrap_err().message.contains("32 questions are running"));
}

#[test]
fn a_bare_string_is_a_background_question_whose_answer_any_editor_shows() {
    let (project, _model) = scripted([cites_the_timeout(), cites_the_timeout()]);
    let mut editor = Editor::start(&project, profiles::helix());
    editor.command("askbase.ask", json!(QUESTION)).unwrap();
    let page = editor.shown();
    assert!(editor.text(&page).contains("half a minute, in src/config.py:4"));
    assert!(std::fs::metadata(&page).unwrap().permissions().readonly());
    drop(editor);
    assert!(!std::fs::exists(page).unwrap());

    let mut editor = Editor::start(&project, profiles::bare());
    editor.command("askbase.ask", json!(QUESTION)).unwrap();
    assert_holds(&editor.next("window/showMessage")["message"], "half a minute");
    assert!(editor.inbox.is_empty(), "only what the client offers is used: {:?}", editor.inbox);
}

#[test]
fn unsaved_and_untitled_buffers_reach_the_model() {
    let (project, model) = scripted([says("One."), says("It is in Untitled-1:2.")]);
    let mut editor = Editor::start(&project, profiles::panel());
    editor.edit("src/config.py");
    editor.replace("src/config.py", "= 30", "= 4711");
    editor.ask(QUESTION);
    assert!(model.request(0).text().contains("= 4711"));

    editor.open("untitled:Untitled-1", "first\nscratch_marker = 1\n");
    let question = json!({"question": "Explain this.", "uri": "untitled:Untitled-1", "range": range((1, 0), (1, 5))});
    let answer = editor.command("askbase.ask", question).unwrap();
    assert!(model.request(1).text().contains("scratch_marker"));
    assert_eq!(answer["citations"][0]["uri"], "untitled:Untitled-1", "{answer:#}");
}

#[test]
fn what_the_client_attaches_is_held_to_the_file_policy() {
    let (project, model) = scripted([says("Once.")]);
    project.write("far/away.txt", "an attached_marker\n");
    project.write(".env", "KEY=secret_marker\n");
    let mut editor = Editor::start(&project, profiles::panel());
    let line = range((0, 0), (0, 2));
    let at = |path| json!({"uri": editor.uri(path), "range": line});
    let link = json!({"targetUri": editor.uri("far/away.txt"), "targetRange": line, "targetSelectionRange": line});
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let mut question = at("src/client.py");
    question["question"] = "Where is this used?".into();
    question["intent"] = "usage".into();
    question["excerpt"] = format!("error: excerpt_marker {token}").into();
    (question["definitions"], question["references"]) = (json!([link]), json!([at(".env")]));
    let mut secret = at(".env");
    secret["question"] = "Explain this.".into();

    editor.command("askbase.ask", question).unwrap();
    assert!(editor.command("askbase.ask", secret).unwrap_err().message.contains(".env"));
    let sent = model.received_text();
    assert!(sent.contains("attached_marker") && sent.contains("excerpt_marker"), "{sent}");
    assert!(!sent.contains("secret_marker") && !sent.contains(&token));
}

#[test]
fn nothing_that_a_model_writes_becomes_a_link_an_image_or_html() {
    let hostile = "![x](https://evil.test/?k) [run](command:x) <script>x</script> \u{1b}[2J [a](file:///etc/passwd) src/nowhere.py:9";
    let model = FakeModel::respond(move |_| says(hostile));
    let project = project().with_env(model.env());
    let mut editor = Editor::start(&project, profiles::panel());
    editor.edit("src/client.py");
    let answer = editor.ask_about("src/client.py", "fetch", QUESTION);
    let streamed = editor.command("askbase.render", json!({"text": hostile})).unwrap();
    let hover = editor.hover("src/client.py", "fetch");
    assert_holds(&hover, "src/nowhere.py:9 (unverified)");
    for shown in [&answer["markdown"], &answer["plain"], &answer["html"], &streamed["html"], &hover]
    {
        let shown = shown.as_str().unwrap().replace("\\<", "");
        assert!(
            ["](", "<script", "<img", "href", "\u{1b}"].iter().all(|it| !shown.contains(it)),
            "{shown}"
        );
    }
    let refusal =
        editor.command("askbase.open", json!({"thread": answer["thread"], "citation": 0}));
    assert!(refusal.unwrap_err().message.contains("could not be verified"));
}

#[test]
fn threads_outlive_the_server_and_show_todays_lines() {
    let (project, _model) = scripted([cites_the_timeout()]);
    let thread = Editor::start(&project, profiles::panel()).ask(QUESTION)["thread"].take();
    project.write("src/config.py", format!("# one\n# two\n{CONFIG}"));

    let mut editor = Editor::start(&project, profiles::panel());
    assert_eq!(editor.command("askbase.threads", Value::Null).unwrap()["threads"][0]["id"], thread);
    editor.command("askbase.thread", json!({"thread": thread, "show": true})).unwrap();
    let answer = editor.next("askbase/show")["answers"][0].take();
    assert_eq!(answer["citations"][0]["state"], "moved");
    assert_holds(&answer["plain"], "src/config.py:6");
    let place = editor.command("askbase.open", json!({"thread": thread, "citation": 0})).unwrap();
    assert_eq!(
        (&place["range"], &place["text"]),
        (&range((5, 0), (5, 28)), &json!("REQUEST_TIMEOUT_SECONDS = 30"))
    );

    editor.edit("src/config.py");
    assert_holds(&editor.hover("src/config.py", "REQUEST"), "half a minute");
    editor.command("askbase.deleteThread", json!({"thread": thread})).unwrap();
    assert_eq!(editor.hover("src/config.py", "REQUEST"), Value::Null);
    assert!(editor.command("askbase.thread", json!({"thread": thread})).is_err());
}

#[test]
fn a_citation_from_history_opens_a_read_only_copy() {
    let project = project();
    let old = project.commit("Add a timeout")[..10].to_owned();
    project.write("src/config.py", "nothing = 0\n");
    project.commit("Drop it");
    let show =
        calls("git_history", json!({"action": "show", "path": "src/config.py", "revision": old}));
    let model = FakeModel::script([show, says(format!("It was src/config.py@{old}:4."))]);
    let project = project.with_env(model.env());
    let mut editor = Editor::start(&project, profiles::panel());
    let thread = editor.ask("What was the timeout?")["thread"].take();
    let place = editor
        .command("askbase.open", json!({"thread": thread, "citation": 0, "show": true}))
        .unwrap();
    let copy = editor.shown();
    assert_eq!((path_of(&place["uri"]), editor.text(&copy)), (copy.clone(), CONFIG));
    assert!(
        place["read_only"] == true && std::fs::metadata(copy).unwrap().permissions().readonly()
    );
}

#[test]
fn warming_returns_at_once_and_builds_the_index() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::panel());
    assert_eq!(editor.command("askbase.warm", Value::Null), Ok(Value::Null));
    editor.take(|message| message["params"]["value"]["kind"] == "end");
    assert!(editor.inbox.iter().all(|message| message["method"] != "askbase/event"));
    let found =
        editor.command("askbase.find", json!({"question": "request timeout", "limit": 1})).unwrap();
    assert_eq!(found, project.run(&["find", "--json", "--limit", "1", "request timeout"]).json());
}
