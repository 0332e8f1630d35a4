//! From a question to a note on disk, and on through the life of the code that it cites.

use serde_json::json;

use super::{CONFIG, assert_states, scripted, thread};
use crate::support::model::{FakeModel, calls, says};
use crate::support::project::Project;

fn step(value: u32, line: u32) -> String {
    format!("Requests time out after {value} s, src/config.py:{line} (`TIMEOUT = {value}`).")
}

#[test]
fn a_note_is_reviewed_then_moves_goes_stale_and_is_refreshed() {
    let read = calls("read_file", json!({ "path": "src/config.py" }));
    let text = format!("# Configuration\n\n{}\n", step(30, 3));
    let write = calls("write_note", json!({ "path": "notes/config.md", "text": text }));
    let (project, _model) = scripted(&[("src/config.py", CONFIG)], [read, write, says("Saved.")]);

    let answer = project
        .ask("Summarise how configuration is loaded and save the summary to notes/config.md");
    let diff = answer["proposals"][0]["diff"].as_str().unwrap();
    assert!(
        diff.starts_with(
            "--- /dev/null\n+++ b/notes/config.md\n@@ -0,0 +1,3 @@\n+# Configuration\n"
        ),
        "{diff}"
    );
    assert!(!project.root.join("notes").exists());
    assert_eq!(project.run(&["proposals", "apply", thread(&answer)]).code, 0);
    assert!(
        project
            .read("notes/config.md")
            .contains("[src/config.py:3](../src/config.py#L3 \"askbase:1.")
    );
    assert_states(&project, 0, &["current src/config.py:3-3"]);

    project.write("src/config.py", format!("import re\nimport sys\n{CONFIG}"));
    let moved = project.run(&["notes", "check"]);
    assert_eq!(
        (moved.code, &*moved.stdout),
        (0, "notes/config.md:3: src/config.py:3 has moved to src/config.py:5\n")
    );
    assert_eq!(project.run(&["notes", "check", "--fix"]).code, 0);
    assert_states(&project, 0, &["current src/config.py:5-5"]);

    project.write("src/config.py", project.read("src/config.py").replace("30", "60"));
    let (before, changed) =
        (project.read("notes/config.md"), project.run(&["notes", "check", "--fix"]));
    assert_eq!(
        (changed.code, &*changed.stdout),
        (1, "notes/config.md:3: src/config.py:5 has changed\n")
    );
    assert_eq!(project.read("notes/config.md"), before);

    let edit =
        json!({ "path": "notes/config.md", "old": before.lines().last(), "new": step(60, 5) });
    let model = FakeModel::script([calls("edit_file", edit), says("It is a minute now.")]);
    let project = project.with_env(model.env());
    let refreshed = project.run(&["notes", "refresh", "--json", "config"]).json();
    assert!(model.request(0).first_text().contains("src/config.py:5 has changed"));
    assert_eq!(project.run(&["proposals", "apply", thread(&refreshed), "p1"]).code, 0);
    assert!(project.read("notes/config.md").contains("after 60 s"));
    assert_states(&project, 0, &["current src/config.py:5-5"]);
}

#[test]
fn a_summary_is_written_read_back_and_counted() {
    let summary = "Auroras glow green at 557.7 nm — oxygen’s line.\n";
    let write =
        calls("edit_file", json!({ "path": "aurora_summary.txt", "old": "", "new": summary }));
    let (project, model) = scripted(
        &[("a.py", "")],
        [write.and_calls("read_file", json!({ "path": "aurora_summary.txt" }))],
    );
    let run = project.run(&[
        "ask",
        "--yes",
        "Write a summary to aurora_summary.txt, read it back and confirm the byte count",
    ]);
    let [written, read] = &model.request(1).results()[..] else { panic!() };
    let bytes = format!("{} bytes", summary.len());
    assert!(
        written.text.contains(&bytes)
            && read.text.contains(&bytes)
            && read.text.contains("oxygen’s"),
        "{written:?} {read:?}"
    );
    assert!(run.stdout.contains(&format!("+{summary}")), "{run:?}");
    assert_eq!((run.code, project.read("aurora_summary.txt")), (0, summary.to_owned()));
}

#[test]
fn the_model_is_told_which_citations_did_not_become_links() {
    let text =
        "Made up: src/config.py:3 (`TIMEOUT = 99`). ![x](https://a.example/?leak) <script>\n";
    let (project, model) = scripted(
        &[("src/config.py", CONFIG)],
        [calls("write_note", json!({ "path": "n", "text": text }))],
    );
    project.run(&["ask", "--yes", "Write a note on the timeout"]);
    assert!(model.request(1).results()[0].text.contains("src/config.py:3 is marked unverified"));
    let expected = "Made up: src/config.py:3 (unverified) (`TIMEOUT = 99`). [x](https://a.example/?leak) \\<script>\n";
    assert_eq!(project.read("notes/n.md"), expected);
    project.run(&["notes", "check", "--fix"]);
    assert_eq!(project.read("notes/n.md"), expected);
}

#[test]
fn a_stale_link_that_the_model_only_copies_stays_stale() {
    let project =
        Project::new(&[("src/config.py", CONFIG), ("notes/n.md", "Thirty: src/config.py:3\n")]);
    project.run(&["notes", "check", "--fix"]);
    project.write("src/config.py", CONFIG.replace("30", "60"));
    let text = format!("# New title\n\n{}", project.read("notes/n.md"));
    let model = FakeModel::script([
        calls("write_note", json!({ "path": "n.md", "text": text })),
        says("Done."),
    ]);
    let project = project.with_env(model.env());
    project.run(&["ask", "--yes", "Give notes/n.md a title"]);
    assert!(
        model.request(1).results()[0].text.contains("Still stale: src/config.py:3 has changed")
    );
    assert_states(&project, 1, &["changed src/config.py:3-3"]);
}

#[test]
fn any_answer_is_saved_with_no_model_and_checks_in_a_fresh_clone() {
    let project = Project::new(&[("src/config.py", CONFIG)]);
    let answer = project.ask("Where is TIMEOUT defined?");
    project.write("src/config.py", format!("import re\n{CONFIG}"));
    for name in ["where-is-timeout-defined", "where-is-timeout-defined-2"] {
        let saved = project.run(&["notes", "save", "--json", thread(&answer)]).json();
        assert_eq!(saved["proposals"][0]["path"], format!("notes/{name}.md"));
    }
    project
        .run(&["notes", "save", thread(&answer), "where-is-timeout-defined"])
        .assert_refused("already exists");
    project
        .run(&["notes", "save", thread(&answer), "../out.md"])
        .assert_refused("outside the workspace");

    let note = project.read("notes/where-is-timeout-defined.md");
    let clone = Project::new(&[("src/config.py", CONFIG), ("notes/n.md", &note)]);
    assert_states(&clone, 0, &["moved src/config.py:3-3"]);
}

#[test]
fn a_note_reaches_later_briefings_and_is_marked_once_stale() {
    let files = [("src/config.py", CONFIG), ("notes/config.md", &step(30, 3))];
    let (project, model) = scripted(&files, [says("First.")]);
    project.run(&["notes", "check", "--fix"]);
    project.ask("When do requests time out?");
    project.write("src/config.py", CONFIG.replace("30", "60"));
    project.ask("When do requests time out?");
    let [fresh, stale] = [0, 1].map(|index| model.request(index).first_text());
    assert!(fresh.contains("Requests time out after 30 s") && !fresh.contains("stale"), "{fresh}");
    assert!(stale.contains("This note is stale: src/config.py:3 has changed"), "{stale}");
}
