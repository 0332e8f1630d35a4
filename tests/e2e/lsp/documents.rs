//! Citations in any Markdown file, and files that change outside the editor.

use std::fs;

use serde_json::{Value, json};

use super::editor::Editor;
use super::*;

const README: &str = "README.md";
const FILE: &str = "src/config.py";
const GUIDE: &str = "# Guide\n\nIt gives up after src/config.py:3 (`RETRIES = 3`).\n";

fn codes(editor: &mut Editor) -> Vec<Value> {
    let published = editor.next("textDocument/publishDiagnostics");
    assert_eq!(published["uri"], editor.uri(README));
    published["diagnostics"].as_array().unwrap().iter().map(|it| it["code"].clone()).collect()
}

#[test]
fn a_readme_is_checked_again_whenever_a_cited_file_changes_on_disk() {
    let project = project();
    project.write(FILE, CONFIG.replace("= 3\n", "= 5\n"));
    let mut editor = Editor::start(&project, profiles::helix());
    editor.edit_as(README, GUIDE);
    assert_eq!(codes(&mut editor), ["changed"]);
    assert_eq!(editor.titles(README, "src/config", 2), [""; 0]);

    project.write(FILE, CONFIG);
    assert_eq!(codes(&mut editor), [""; 0]);
    assert!(!editor.titles(README, "src/config", 1).concat().contains("Track"));
    fs::remove_file(project.root.join(FILE)).unwrap();
    assert_eq!(codes(&mut editor), ["gone"]);
    project.write(FILE, CONFIG);
    assert_eq!(codes(&mut editor), [""; 0]);
}

#[test]
fn a_moved_citation_in_a_readme_is_mended_with_no_anchor() {
    let project = project();
    project.write(FILE, format!("\n{CONFIG}"));
    let mut editor = Editor::start(&project, profiles::vscode());
    editor.edit_as(README, GUIDE);
    assert_eq!(codes(&mut editor), ["moved"]);

    editor.pick(README, "src/config", "Update the citations");
    editor.accept_edit();
    assert_eq!(editor.text(README), GUIDE.replace(":3", ":4"));
    assert_eq!(codes(&mut editor), [""; 0]);
}

#[test]
fn a_path_with_no_lines_is_flagged_once_its_file_is_deleted() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::vscode());
    editor.edit_as(README, "See `src/client.py` and src/config.py:99.\n");
    assert_eq!(codes(&mut editor), ["gone"]);

    fs::remove_file(project.root.join("src/client.py")).unwrap();
    assert_eq!(codes(&mut editor), ["gone", "gone"]);
}

#[test]
fn only_markdown_is_checked_and_only_notes_show_on_cited_code() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::vscode());
    editor.edit(FILE);
    editor.edit_as("trace.txt", "at src/config.py:99\n");
    editor.edit_as(README, &format!("{GUIDE}\nSee `src/absent.py`.\n"));
    assert_eq!(codes(&mut editor), ["gone"]);
    assert_eq!(editor.hover(FILE, "RETRIES"), Value::Null);
    assert!(editor.inbox.iter().all(|it| it["method"] != "textDocument/publishDiagnostics"));
}

#[test]
fn a_claim_names_todays_lines_after_lines_are_typed_above() {
    let (project, _model) = scripted([cites_the_timeout()]);
    project.write("notes/retries.md", GUIDE);
    let mut editor = Editor::start(&project, profiles::vscode());
    editor.edit(FILE);
    editor.ask(QUESTION);
    editor.hover_until(FILE, "RETRIES", "src/config.py:3");

    editor.replace(FILE, "", "# one\n# two\n");
    assert_holds(&editor.hover(FILE, "REQUEST"), "in src/config.py:6 (");
    assert_holds(&editor.hover(FILE, "RETRIES"), "after src/config.py:5 (");
}

#[test]
fn an_answer_follows_a_file_that_another_program_changes() {
    let (project, _model) = scripted([cites_the_timeout()]);
    let mut editor = Editor::start(&project, profiles::panel());
    editor.edit("src/client.py");
    let thread = editor.ask_about("src/client.py", "return", QUESTION)["thread"].take();

    project.write(FILE, format!("\n{}", CONFIG.replace("30", "60")));
    assert_eq!(editor.next("askbase/changed")["thread"], thread);
    assert_holds(&editor.hover("src/client.py", "return"), "#L5) (changed)");
    let stored = editor.command("askbase.thread", json!({"thread": thread})).unwrap();
    assert_holds(&stored["answers"][0]["citations"][0]["claim"], "src/config.py:5");
}

/// The next diagnostics, each as its line and its code.
fn lines_and_codes(editor: &mut Editor) -> Vec<String> {
    let published = editor.next("textDocument/publishDiagnostics");
    let all = published["diagnostics"].as_array().unwrap().iter();
    all.map(|it| format!("{} {}", it["range"]["start"]["line"], it["code"].as_str().unwrap()))
        .collect()
}

#[test]
fn lost_names_and_bare_lines_are_diagnostics_that_keep_up_with_typing() {
    let project = project();
    project.write("src/old.py", "def sync_all():\n    pass\n");
    project
        .write("guide.rst", "Call ``sync_all()`` first.\n\nThe timeout is at src/config.py:4.\n");
    project.commit("Start");
    project.git(&["rm", "-q", "src/old.py"]);
    project.commit("Drop it");

    let mut editor = Editor::start(&project, profiles::vscode());
    editor.edit(FILE);
    editor.edit("guide.rst");
    assert_eq!(lines_and_codes(&mut editor), ["0 gone"]);

    // A check that had to wait for history would first publish an empty list.
    editor.replace("guide.rst", "", "Title\n\n");
    assert_eq!(lines_and_codes(&mut editor), ["2 gone"]);
    editor.replace(FILE, "", "# one\n");
    assert_eq!(lines_and_codes(&mut editor), ["4 moved", "2 gone"]);
}
