//! What a panel meets every day: two runs at once, a closed folder, and code that looks like markup.

use serde_json::{Value, json};

use super::editor::Editor;
use super::*;
use crate::support::client::{range, uri};
use crate::support::model::calls;

#[test]
fn one_of_two_runs_is_stopped_by_its_thread_and_says_why_apart_from_its_text() {
    let (project, model) = scripted([says("One, ").stalled(), says("Two, ").stalled()]);
    let mut editor = Editor::start(&project, profiles::panel());
    let mut begin = |run: &str| {
        let asked = json!({"question": QUESTION, "run": run, "background": true});
        editor.command("askbase.ask", asked).unwrap();
        editor.take(|it| it["params"]["run"] == run && it["params"]["event"]["type"] == "text");
        editor.event("started")
    };
    let (_, second) = (begin("first"), begin("second"));
    assert_eq!((&second["index"], model.requests().len()), (&json!(0), 2));

    let stop =
        |editor: &mut Editor| editor.command("askbase.cancel", json!({"thread": second["thread"]}));
    assert_eq!(stop(&mut editor).unwrap()["cancelled"], 1);
    let answer = editor.event("answer")["answer"].take();
    assert_eq!(stop(&mut editor).unwrap()["cancelled"], 0);
    assert_eq!(editor.command("askbase.status", json!({})).unwrap()["runs"], json!(["first"]));

    assert_holds(&answer["stop_reason"], "Cancelled.");
    assert_holds(&answer["html"], "<p>Two,</p>\n");
    assert_holds(&answer["html"], "<div class=\"remark\"><p>Cancelled.</p>");
    let brief = answer["brief"]["text"].as_str().unwrap();
    let remarks = &brief[answer["brief"]["remarks_start"].as_u64().unwrap() as usize..];
    assert!(remarks.trim_start().starts_with("Cancelled."), "{brief}");
}

#[test]
fn a_rejection_with_a_comment_is_refused_whole_while_a_follow_up_runs() {
    let edit = calls("edit_file", json!({"path": "src/config.py", "old": "= 30", "new": "= 60"}));
    let (project, model) = scripted([edit, cites_the_timeout(), says("So ").stalled()]);
    let mut editor = Editor::start(&project, profiles::panel());
    let thread = editor.ask(QUESTION)["thread"].take();
    editor.send_command("askbase.ask", json!({"question": "And?", "thread": thread}));
    model.request(2);

    let refusal = editor.command("askbase.reject", json!({"thread": thread, "comment": "Less."}));
    assert!(refusal.unwrap_err().message.contains("still answering"));
    let review = editor.command("askbase.review", json!({"thread": thread, "proposal": "p1"}));
    assert_eq!(review.unwrap()["status"], "pending");
}

#[test]
fn a_citation_into_a_folder_that_is_not_open_says_so() {
    let reads = calls("read_file", json!({"path": "lib/pool.py"}));
    let (project, _model) = scripted([reads, says("See lib/pool.py:1.")]);
    project.write("../lib/pool.py", "SIZE = 4\n");
    let mut editor = Editor::start(&project, profiles::panel());
    let lib = json!([{"uri": uri(&project.root.with_file_name("lib")), "name": "lib"}]);
    let change = |editor: &mut Editor, event: Value| {
        editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
    };

    change(&mut editor, json!({"added": lib, "removed": []}));
    let thread = json!({"thread": editor.ask(QUESTION)["thread"]});
    change(&mut editor, json!({"added": [], "removed": lib}));
    let answer = editor.command("askbase.thread", thread).unwrap()["answers"][0].take();
    assert_eq!(answer["citations"][0]["standing"]["words"], "its folder is not open");
    assert_holds(&answer["brief"]["text"], "pool.py:1 (its folder is not open)");
}

#[test]
fn code_that_looks_like_markup_reads_as_it_was_meant() {
    let text = "| Type | Use |\n|---|---|\n| `int | None` | last |\n| `a \\| b` | kept |\n\n\
        Call __init__ with 2*3*4, and **mind** _this_: src/config.py:4.";
    let (project, _model) = scripted([says(text)]);
    let html = Editor::start(&project, profiles::panel()).ask(QUESTION)["html"].take();
    for part in [
        "<code>int | None</code></td><td>last</td>",
        "<code>a | b</code></td><td>kept</td>",
        "Call __init__ with 2*3*4, and <strong>mind</strong> <em>this</em>",
    ] {
        assert_holds(&html, part);
    }
}

#[test]
fn a_local_answer_leaves_the_choice_of_a_model_to_the_panel() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::panel());
    editor.edit("src/client.py");
    let answer = editor.ask_about("src/client.py", "return", QUESTION);

    assert_holds(&answer["text"], "ASKBASE_MODEL");
    assert!(!format!("{}{}", answer["html"], answer["brief"]).contains("ASKBASE_MODEL"));
    let lines = range((3, 0), (4, 0));
    assert_eq!(answer["asked"], json!({"uri": editor.uri("src/client.py"), "range": lines}));
}
