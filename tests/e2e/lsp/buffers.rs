//! An unedited buffer is the file on disk.

use serde_json::{Value, json};

use super::editor::Editor;
use super::*;

const FILE: &str = "src/config.py";

/// A committed project whose cited file is open with this text, as an editor has read it.
fn opened(project: &Project, text: &str) -> Editor {
    project.commit("Start");
    let mut editor = Editor::start(project, profiles::panel());
    editor.edit_as(FILE, text);
    assert_eq!(found_in(&mut editor, "RETRIES"), [FILE]);
    editor
}

fn found_in(editor: &mut Editor, word: &str) -> Vec<Value> {
    let found = editor.command("askbase.find", json!({"question": word})).unwrap();
    let passages = found["passages"].as_array().unwrap().iter();
    let holding = passages.filter(|it| it["text"].as_str().unwrap().contains(word));
    holding.map(|it| it["path"].clone()).collect()
}

#[test]
fn it_goes_with_its_file_from_diagnostics_hover_search_and_suggestions() {
    let (project, _model) = scripted([cites_the_timeout()]);
    project.write("notes/a.md", "# A\n\nSee src/config.py:4.\n");
    project.run(&["notes", "check", "--fix"]);
    let mut editor = opened(&project, CONFIG);
    editor.edit("notes/a.md");
    editor.edit("src/client.py");
    editor.ask_about("src/client.py", "return", QUESTION);

    project.git(&["mv", FILE, "src/limits.py"]);
    editor.take(|it| it["params"]["diagnostics"][0]["code"] == "moved");
    editor.hover_until("src/client.py", "return", "src/limits.py#L4).");
    assert_eq!(found_in(&mut editor, "RETRIES"), ["src/limits.py"]);
    let offered = editor.command("askbase.complete", json!({"text": "@src/"})).unwrap();
    assert!(!offered.to_string().contains("config.py"), "{offered}");

    editor.pick("notes/a.md", "src/config.py:4", "Update the citations");
    editor.accept_edit();
    assert!(editor.text("notes/a.md").contains("../src/limits.py#L4"));
}

#[test]
fn it_follows_the_disk_however_the_file_was_saved() {
    let utf16: Vec<u8> =
        format!("\u{feff}{CONFIG}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let crlf = format!("\u{feff}{}", CONFIG.replace('\n', "\r\n"));
    for on_disk in [CONFIG.as_bytes(), CONFIG.trim_end().as_bytes(), crlf.as_bytes(), &utf16] {
        let project = project();
        project.write(FILE, on_disk);
        let mut editor = opened(&project, CONFIG);

        project.write(FILE, "ATTEMPTS = 5\n");
        assert_eq!(found_in(&mut editor, "ATTEMPTS"), [FILE]);
        project.git(&["rm", "-qf", FILE]);
        assert!(found_in(&mut editor, "RETRIES").is_empty());
    }
}

#[test]
fn edited_and_never_saved_buffers_stay_until_they_are_saved() {
    let project = project();
    let mut editor = opened(&project, CONFIG);
    editor.replace(FILE, "= 3", "= 4");
    editor.edit_as("src/new.py", "BACKOFF = 2\n");
    project.git(&["rm", "-qf", FILE]);
    assert_eq!(found_in(&mut editor, "RETRIES"), [FILE]);
    assert_eq!(found_in(&mut editor, "BACKOFF"), ["src/new.py"]);

    editor.save("src/new.py");
    assert_eq!(found_in(&mut editor, "BACKOFF"), ["src/new.py"]);
    std::fs::remove_file(project.root.join("src/new.py")).unwrap();
    assert!(found_in(&mut editor, "BACKOFF").is_empty());
}
