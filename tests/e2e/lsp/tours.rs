//! A note as a tour: listed, shown as an answer, walked and asked about.

use serde_json::{Value, json};

use super::editor::Editor;
use super::*;
use crate::support::model::calls;

const NOTE: &str = "notes/guide.md";
const GUIDE: &str = "---\nowner: team\n---\n# The guide\n\n1. Retries are in src/config.py:3.\n\
    2. Then [the timeout](../src/config.py#L4) is set.\n3. `src/client.py:3-4` sends it.\n";

/// As a teammate's clone has it: an anchored note, and no thread.
fn with_guide(project: &Project) {
    project.write(NOTE, GUIDE);
    project.run(&["notes", "check", "--fix"]);
    project.commit("Add a guide");
}

fn note(editor: &mut Editor) -> Value {
    editor.command("askbase.note", json!({"path": "guide"})).unwrap()
}

#[test]
fn a_note_reads_as_an_answer_however_it_was_saved() {
    let project = project();
    with_guide(&project);
    let anchored = project.read(NOTE);
    let utf16 = format!("\u{feff}{anchored}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let crlf = format!("\u{feff}{}", anchored.replace('\n', "\r\n"));

    let mut editor = Editor::start(&project, profiles::panel());
    for saved in [anchored.clone().into(), anchored.trim_end().into(), crlf.into_bytes(), utf16] {
        project.write(NOTE, saved);
        let shown = note(&mut editor);
        assert_eq!(
            [&shown["question"], &shown["footer"]],
            ["The guide", "3 steps · notes/guide.md"]
        );
        assert_eq!(
            shown["brief"]["text"],
            "1. Retries are in config.py:3.\n2. Then the timeout (config.py:4) is set.\n\
             3. client.py:3-4 sends it."
        );
    }
}

#[test]
fn the_panel_hears_when_steps_move_or_go_stale_with_no_file_open() {
    let project = project();
    with_guide(&project);
    let mut editor = Editor::start(&project, profiles::panel());
    note(&mut editor);

    project.write("src/config.py", format!("\n{}", CONFIG.replace("30", "60")));
    std::fs::remove_file(project.root.join("src/client.py")).unwrap();
    let state = "3 steps · 1 changed, 1 gone, 1 moved";
    while note(&mut editor)["note"]["state"] != state {
        assert_eq!(editor.next("askbase/changed")["note"], NOTE);
    }
    let listed = editor.command("askbase.notes", json!({})).unwrap();
    let summary =
        json!({"path": NOTE, "title": "The guide", "state": state, "moved": 1, "stale": 2});
    assert_eq!(listed["notes"], json!([summary]));

    let text = note(&mut editor)["brief"]["text"].take();
    for part in ["in config.py:4.", "(config.py:5 (changed))", "client.py:3-4 (gone)"] {
        assert_holds(&text, part);
    }
    let mut open =
        |step: usize| editor.command("askbase.open", json!({"note": NOTE, "citation": step}));
    assert_eq!(open(0).unwrap()["text"], "RETRIES = 3");
    assert!(open(2).unwrap_err().message.contains("no longer there"));

    project.write("src/client.py", CLIENT);
    editor.inbox.clear();
    assert_eq!(editor.next("askbase/changed")["note"], NOTE);
}

#[test]
fn a_question_carries_its_step() {
    let (project, model) = scripted([cites_the_timeout()]);
    with_guide(&project);
    let mut editor = Editor::start(&project, profiles::panel());
    let asked = json!({"question": "Why?", "step": {"note": NOTE, "citation": 1}});
    let answer = editor.command("askbase.ask", asked).unwrap();

    assert_eq!(
        answer["selection"],
        json!({"path": "src/config.py", "start_line": 4, "end_line": 4})
    );
    let sent = model.request(0).text();
    assert!(sent.contains("Step 2 of 3 of notes/guide.md: Then the timeout"), "{sent}");
}

#[test]
fn a_note_uncovers_nothing_that_the_policy_hides() {
    let (project, model) = scripted([says("I cannot tell."), says("I cannot tell.")]);
    project.write(".gitignore", "private/\n");
    project.write("private/a.py", "COLOUR = 'plum'\n");
    let token = format!("ghp_{}", "a1B2".repeat(9));
    project
        .write(NOTE, format!("# {token}\n\nSee [it](../private/a.py#L1), <img src=x> {token}.\n"));

    let mut editor = Editor::start(&project, profiles::panel());
    let listed = editor.command("askbase.notes", json!({})).unwrap();
    let shown = note(&mut editor);
    assert!(!format!("{listed}{shown}").contains(&token));
    assert!(!shown["html"].as_str().unwrap().contains("<img"));

    let step = json!({"note": NOTE, "citation": 0});
    assert!(editor.command("askbase.open", step.clone()).is_err());
    let _ = editor.command("askbase.ask", json!({"question": "What is it?", "step": step}));
    assert!(!model.received_text().contains("plum"));
}

#[test]
fn an_open_note_has_an_action_to_walk_it() {
    let project = project();
    with_guide(&project);
    for profile in [profiles::panel, profiles::helix] {
        let mut editor = Editor::start(&project, profile());
        editor.edit(NOTE);
        // The server learns in the background that it is a note.
        let start = std::time::Instant::now();
        while !editor.titles(NOTE, "# The", 1).iter().any(|it| it.contains("Walk this note")) {
            assert!(start.elapsed().as_secs() < 60, "the note never got its action");
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        editor.pick(NOTE, "# The", "Walk this note");

        if profile() == profiles::panel() {
            assert_eq!(editor.next("askbase/show")["note"]["note"]["path"], NOTE);
        } else {
            let page = editor.shown();
            assert!(editor.text(&page).contains("2. Then the timeout (src/config.py:4) is set."));
        }
    }
}

#[test]
fn a_refresh_sends_just_the_stale_steps_with_their_old_and_new_code() {
    let project = project();
    with_guide(&project);
    let link =
        project.read(NOTE).lines().find_map(|it| it.strip_prefix("2. Then ")).unwrap().to_owned();
    let edit =
        json!({"path": NOTE, "old": link, "new": "a minute is allowed, in src/config.py:4."});
    let model = FakeModel::script([calls("edit_file", edit), says("It is a minute now.")]);
    let project = project.with_env(model.env());
    project.write("src/config.py", CONFIG.replace("30", "60"));
    project.commit("Wait longer");

    let mut editor = Editor::start(&project, profiles::panel());
    let uri = editor.uri(NOTE);
    editor.command("askbase.refreshNote", json!({"uri": uri})).unwrap();
    let answer = editor.event("answer")["answer"].take();
    assert_eq!(answer["question"], "Refresh the note notes/guide.md.");

    let sent = model.request(0).first_text();
    for part in ["Then [the timeout]", "SECONDS = 30", "SECONDS = 60", "only its stale steps"] {
        assert!(sent.contains(part), "no {part:?} in {sent}");
    }
    assert!(!sent.contains("Retries are") && !sent.contains("sends it"), "{sent}");

    editor.apply(json!({"thread": answer["thread"]})).unwrap();
    assert_eq!(note(&mut editor)["note"]["state"], "3 steps");
}

#[test]
fn the_terminal_shows_a_note_with_todays_lines_and_no_anchor() {
    let project = project();
    with_guide(&project);
    project.write("src/config.py", format!("\n{}", CONFIG.replace("30", "60")));

    assert_eq!(
        project.run(&["notes", "show", "guide"]).stdout,
        "# The guide\n\n1. Retries are in src/config.py:4.\n\
         2. Then the timeout (src/config.py:5 (changed)) is set.\n3. src/client.py:3-4 sends it.\n\n\
         3 steps · 1 changed, 1 moved · notes/guide.md\n"
    );
    let json = project.run(&["notes", "show", "guide", "--json"]).json();
    assert_eq!(json["citations"][1]["state"], "changed");
    project.run(&["notes", "show", "absent"]).assert_refused("notes/absent.md");
}
