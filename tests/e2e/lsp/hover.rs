use serde_json::{Value, json};

use super::editor::Editor;
use super::*;
use crate::support::client::range;
use crate::support::model::Gate;

#[test]
fn hover_shows_the_answer_where_it_was_asked_and_the_claim_where_it_cites() {
    let (project, model) = scripted([cites_the_timeout()]);
    let mut editor = Editor::start(&project, profiles::vscode());
    editor.edit("src/client.py");
    editor.edit("src/config.py");
    editor.ask_about("src/client.py", "return", QUESTION);

    let hover = editor.hover("src/client.py", "get(");
    assert_holds(&hover, &format!("[src/config.py:4]({}#L4)", editor.uri("src/config.py")));
    assert_holds(&editor.hover("src/config.py", "REQUEST"), "It is half a minute");
    assert_eq!(editor.hover("src/client.py", "fetch"), Value::Null);
    assert_eq!(editor.hover("src/config.py", "RETRIES"), Value::Null);
    assert_eq!(model.requests().len(), 1);
}

#[test]
fn a_plain_text_client_gets_no_links() {
    let (project, _model) = scripted([cites_the_timeout()]);
    let mut editor = Editor::start(&project, profiles::eglot());
    editor.edit("src/client.py");
    editor.ask_about("src/client.py", "return", QUESTION);
    let hover = editor.at("textDocument/hover", "src/client.py", "return")["contents"].take();
    assert_eq!(hover["kind"], "plaintext");
    assert_holds(&hover["value"], "in src/config.py:4.");
}

#[test]
fn ranges_and_citations_follow_typing_at_once_and_go_stale_after_a_pause() {
    let (project, _model) = scripted([cites_the_timeout()]);
    let mut editor = Editor::start(&project, profiles::panel());
    editor.edit("src/client.py");
    editor.edit("src/config.py");
    let thread = editor.ask_about("src/client.py", "return", QUESTION)["thread"].take();

    editor.replace("src/client.py", "", "# 😀\n\n");
    editor.replace("src/config.py", "import os\n\n", "");
    assert_holds(&editor.hover("src/client.py", "return"), "src/config.py:2");
    assert_eq!(editor.hover("src/client.py", "from"), Value::Null);
    assert_holds(&editor.hover("src/config.py", "REQUEST"), "half a minute");
    assert_eq!(editor.next("askbase/changed")["thread"], thread);

    editor.replace("src/config.py", "= 30", "= 60");
    editor.hover_until("src/client.py", "return", "#L2) (changed)");
    editor.replace("src/config.py", "= 60", "= 30");
    editor.hover_until("src/client.py", "return", "#L2).");
}

#[test]
fn typing_during_a_run_and_a_reload_are_followed_too() {
    let gate = Gate::default();
    let (project, model) = scripted([cites_the_timeout().after(&gate)]);
    let mut editor = Editor::start(&project, profiles::vscode());
    editor.edit("src/client.py");
    editor.edit("src/config.py");
    editor.pick("src/client.py", "return", "Explain");
    model.request(0);
    editor.replace("src/client.py", "", "\n\n\n");
    editor.replace("src/config.py", "", "\n");
    gate.open();
    editor.hover_until("src/client.py", "return", "src/config.py:5");

    let document = json!({"uri": editor.uri("src/config.py"), "version": 9});
    let changes = json!([{"text": format!("\n\n\n{CONFIG}")}]);
    editor.notify(
        "textDocument/didChange",
        json!({"textDocument": document, "contentChanges": changes}),
    );
    editor.hover_until("src/client.py", "return", "src/config.py:7");
}

#[test]
fn a_cited_file_that_changed_on_disk_is_followed_at_the_next_save() {
    let (project, _model) = scripted([cites_the_timeout()]);
    let mut editor = Editor::start(&project, profiles::helix());
    editor.edit("src/client.py");
    editor.ask_about("src/client.py", "return", QUESTION);
    project.write("src/config.py", format!("\n{CONFIG}"));
    editor.save("src/client.py");
    editor.hover_until("src/client.py", "return", "src/config.py:5");
}

#[test]
fn a_path_and_line_in_any_file_hovers_jumps_and_links_in_each_encoding() {
    for (encoding, column) in [("utf-8", 11), ("utf-16", 8), ("utf-32", 7)] {
        let project = project();
        let mut editor = Editor::start(&project, profiles::counting_in(encoding));
        editor
            .edit_as("src/todo.txt", "😀é see src/config.py:4, client.py:3 and src/absent.py:1\n");
        let spelled = range((0, column), (0, column + 15));

        let hover = editor.at("textDocument/hover", "src/todo.txt", "src/config");
        assert_holds(&hover["contents"]["value"], "```python\nREQUEST_TIMEOUT_SECONDS = 30\n```");
        assert_eq!(hover["range"], spelled);
        let place = editor.at("textDocument/definition", "src/todo.txt", "client.py");
        assert_eq!(
            place,
            json!({"uri": editor.uri("src/client.py"), "range": range((2, 0), (2, 15))})
        );
        for elsewhere in ["see", " src/config", "src/absent"] {
            assert_eq!(
                editor.at("textDocument/definition", "src/todo.txt", elsewhere),
                Value::Null
            );
        }
        let document = json!({"textDocument": {"uri": editor.uri("src/todo.txt")}});
        let links = editor.request("textDocument/documentLink", document).unwrap();
        assert_eq!(
            links[0],
            json!({"range": spelled, "target": editor.uri("src/config.py") + "#L4"})
        );
        assert_eq!(links.as_array().unwrap().len(), 2);
    }
}

#[test]
fn hover_on_a_path_and_line_never_shows_outdated_code() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::vscode());
    editor.edit_as("todo.txt", "see src/config.py:3\n");
    // The server catches up in such a pause.
    let pause = |editor: &mut Editor| {
        editor.hover("todo.txt", "src/config");
        std::thread::sleep(std::time::Duration::from_millis(400));
    };
    let shows = |editor: &mut Editor, code: &str| {
        assert_holds(&editor.hover("todo.txt", "src/config"), code);
        pause(editor);
        assert_holds(&editor.hover("todo.txt", "src/config"), code);
    };
    shows(&mut editor, "RETRIES = 3");
    project.write("src/config.py", CONFIG.replace("= 3\n", "= 4\n"));
    shows(&mut editor, "RETRIES = 4");
    editor.edit_as("src/config.py", &CONFIG.replace("= 3\n", "= 5\n"));
    shows(&mut editor, "RETRIES = 5");
    editor.replace("src/config.py", "= 5", "= 6");
    shows(&mut editor, "RETRIES = 6");
    let closed = json!({"textDocument": {"uri": editor.uri("src/config.py")}});
    editor.notify("textDocument/didClose", closed);
    shows(&mut editor, "RETRIES = 4");
    editor.replace("todo.txt", ":3", ":1");
    shows(&mut editor, "import os");
    std::fs::remove_file(project.root.join("src/config.py")).unwrap();
    assert_eq!(editor.hover("todo.txt", "src/config"), Value::Null);
}

#[test]
fn hover_shows_nothing_that_the_file_policy_hides() {
    let project = project();
    let token = format!("ghp_{}", "a1B2".repeat(9));
    for (path, text) in [
        (".gitignore", "private/\n"),
        ("private/a.txt", "x\n"),
        (".env", "KEY=x\n"),
        ("../out.txt", "x\n"),
    ] {
        project.write(path, text);
    }
    project.write("keys.py", format!("TOKEN = '{token}'\n"));
    let mut editor = Editor::start(&project, profiles::vscode());
    editor.edit_as("a.md", "private/a.txt:1 ./.env:1 ../out.txt:1 src/config.py:99 keys.py:1\n");
    for hidden in ["private", ".env", "out.txt", "src/config"] {
        assert_eq!(editor.hover("a.md", hidden), Value::Null, "{hidden}");
    }
    let hover = editor.hover("a.md", "keys.py");
    assert_holds(&hover, "TOKEN = ");
    assert!(!hover.to_string().contains(&token));
}

#[test]
fn only_the_latest_answers_are_kept_in_memory() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::bare());
    editor.edit_as("other.txt", "plum\n");
    let thread = editor.ask_about("other.txt", "plum", "Explain this.")["thread"].take();
    assert_holds(&editor.hover("other.txt", "plum"), "Explain this.");
    for _ in 0..64 {
        editor.ask("RETRIES");
    }
    assert_eq!(editor.hover("other.txt", "plum"), Value::Null);
    assert!(editor.command("askbase.open", json!({"thread": thread, "citation": 0})).is_ok());
}

#[test]
fn each_answer_keeps_its_own_selection_whatever_follows_in_its_thread() {
    let about = |word: &str| says(format!("{word}: src/client.py:4."));
    let (project, model) =
        scripted([about("First"), about("Second"), about("Third"), says("Fourth ").stalled()]);
    let mut editor = Editor::start(&project, profiles::panel());
    editor.edit("src/client.py");
    let thread = editor.ask_about("src/client.py", "return", QUESTION)["thread"].take();

    let uri = editor.uri("src/client.py");
    let on_line = |line| {
        let range = range((line, 0), (line, 0));
        json!({"question": "And?", "thread": thread, "uri": uri, "range": range})
    };
    editor.command("askbase.ask", on_line(2)).unwrap();
    editor.command("askbase.ask", json!({"question": "And?", "thread": thread})).unwrap();
    let cancelled = editor.send_command("askbase.ask", on_line(3));
    model.request(3);
    editor.command("askbase.cancel", json!({})).unwrap();
    editor.response(cancelled).unwrap();

    let mut restarted = Editor::start(&project, profiles::panel());
    restarted.edit("src/client.py");
    for editor in [&mut editor, &mut restarted] {
        editor.hover_until("src/client.py", "return", "First");
        assert_holds(&editor.hover("src/client.py", "fetch"), "Second");
    }
}

#[test]
fn a_note_comes_first_and_its_answer_does_not_repeat_it() {
    let long = "It is half a minute, in src/config.py:4.\n\nMuch more follows.";
    let (project, _model) = scripted([says(long), says("It guards src/config.py:4.\n\nMore.")]);
    let mut profile = profiles::panel();
    profile["capabilities"]["general"]["markdown"] = json!({"parser": "marked"});
    let mut editor = Editor::start(&project, profile);
    editor.edit("src/config.py");
    let thread = editor.ask_about("src/config.py", "REQUEST", QUESTION)["thread"].take();
    project.run(&["notes", "save", thread.as_str().unwrap(), "timeout"]);
    editor.save("src/config.py");

    let hover = editor.hover_until("src/config.py", "REQUEST", "notes/timeout.md");
    let hover = hover.as_str().unwrap();
    assert!(hover.starts_with("It is half a minute, in config.py:4.\n\nNote "), "{hover}");
    assert!(hover.matches("half a minute").count() == 1 && !hover.contains("Much"), "{hover}");

    editor.ask_about("src/config.py", "REQUEST", "Why?");
    let hover = editor.hover("src/config.py", "REQUEST");
    assert!(
        hover.as_str().unwrap().ends_with("It guards config.py:4.\n\nAnswer to *Why?*"),
        "{hover}"
    );
}
