//! Masked values: what is sent, and that searching, anchors and edits go on working around them.

use serde_json::{Value, json};

use crate::support::model::{FakeModel, Step, calls, says};
use crate::support::project::Project;

const APP: &str = "HOST = \"db\"\nDB_PASSWORD = \"walrus42\"\nPORT = 5432\n\
    STYLE = \"task-admin-dashboard-header-title\"\n";
/// As the first release anchored `APP`. It saw the password, and masked a part of the last line.
const OLD_NOTE: &str = r#"See [app.py:2](../app.py#L2 "askbase:1.1.6.1.0.0.4d0krj29uq0ke8tm6137376u3k0000000000tdd00000") and [app.py:4](../app.py#L4 "askbase:1.1.6.1.0.0.lhs7bovd20av9h9t07d0d0sdtd373k00000000000000")."#;

fn scripted(files: &[(&str, &str)], steps: impl IntoIterator<Item = Step>) -> (Project, FakeModel) {
    let model = FakeModel::script(steps.into_iter().chain([says("Done.")]));
    (Project::new(files).with_env(model.env()), model)
}

fn edits(path: &str, old: &str, new: &str) -> Step {
    calls("edit_file", json!({"path": path, "old": old, "new": new}))
}

fn with_note(note: &str) -> Project {
    Project::new(&[("app.py", APP), ("notes/a.md", note)])
        .with_env([("ASKBASE_NOTES_DIR", "notes")])
}

fn states(project: &Project) -> Vec<String> {
    let report = project.run(&["notes", "check", "--json"]).json();
    let state = |it: &Value| format!("{} {}", it["state"].as_str().unwrap(), it["start_line"]);
    report["citations"].as_array().unwrap().iter().map(state).collect()
}

#[test]
fn no_route_sends_a_password() {
    let files =
        [("app.py", APP), ("secrets/db.txt", "walrus42\n"), ("secrets/store.ts", "let a;\n")];
    let reads = calls("read_file", json!({"path": "app.py"}))
        .and_calls("read_file", json!({"path": "secrets/db.txt"}))
        .and_calls("read_file", json!({"path": "secrets/store.ts"}))
        .and_calls("git_history", json!({"action": "show", "revision": "HEAD"}))
        .and_calls("git_history", json!({"action": "blame", "path": "app.py"}));
    let (project, model) = scripted(&files, [reads]);
    project.commit("Log in with password=walrus42");
    project.ask("Why is postgres://app:walrus42@db/app refused?");

    let sent = model.received_text();
    assert!(!sent.contains("walrus"), "{sent}");
    for shown in ["DB_PASSWORD = ", "password=████████", "app:████████@db", "let a;", "task-admin"]
    {
        assert!(sent.contains(shown), "wanted {shown} in {sent}");
    }
}

#[test]
fn a_search_that_finds_nothing_names_the_masks_whatever_the_guess() {
    let project = Project::new(&[("app.py", APP), ("b.txt", "plain\n")]);
    let remark = |args: &[&str]| project.run(&[&["search"], args].concat()).stderr;
    let expected = "askbase: no matches: searched 2 files; skipped masked values, as in app.py\n";
    assert_eq!([remark(&["walrus42"]), remark(&["walrus43"])], [expected; 2]);

    project.run(&["find", "port"]);
    assert_eq!([remark(&["walrus42"]), remark(&["walrus43"])], [expected; 2]);
    assert!(remark(&["-g", "*.txt", "walrus42"]).ends_with("skipped nothing\n"));
}

#[test]
fn anchors_made_under_the_first_masks_hold() {
    let project = with_note(OLD_NOTE);
    assert_eq!(states(&project), ["current 2", "current 4"]);

    project.write("app.py", format!("import os\n{APP}"));
    assert_eq!(states(&project), ["moved 3", "moved 5"]);

    std::fs::rename(project.root.join("app.py"), project.root.join("settings.py")).unwrap();
    assert_eq!(states(&project), ["moved 3", "moved 5"]);
    project.run(&["notes", "check", "--fix"]);
    assert_eq!(states(&project), ["current 3", "current 5"]);
}

#[test]
fn a_new_anchor_tells_nothing_of_a_password() {
    let notes = ["walrus42", "quokka17"].map(|password| {
        let project = with_note("See app.py:2.\n");
        project.write("app.py", APP.replace("walrus42", password));
        project.run(&["notes", "check", "--fix"]);
        project.read("notes/a.md")
    });
    assert!(notes[0].contains("../app.py") && notes[0] == notes[1], "{notes:?}");
}

#[test]
fn the_model_may_write_a_password_and_the_user_sees_it() {
    let steps =
        [edits("t.py", "", "password = \"quokka17\"\n"), edits("t.py", "quokka17", "quokka18")];
    let (project, _model) = scripted(&[], steps);
    let answer = project.run(&["ask", "--json", "--yes", "Add a test"]).json();
    assert!(answer["proposals"][0]["diff"].as_str().unwrap().contains("+password = \"quokka18\""));
    assert_eq!(project.read("t.py"), "password = \"quokka18\"\n");
}

#[test]
fn masks_are_known_by_their_place() {
    let text = "bar = \"██████████\"\nconnect(port=1, password=\"walrus42\")\n";
    let steps = [
        edits("a.py", "\"████████\")", "os.environ[\"P\"])"),
        edits("a.py", "password=", "label="),
        edits("b.py", "", "password = \"████████\"\n"),
        edits("a.py", "\"██████████\"", "\"████████░░\""),
        edits("a.py", "port=1", "port=2"),
    ];
    let (project, model) = scripted(&[("a.py", text)], steps);
    project.run(&["ask", "--yes", "Change it"]);

    for request in 1..=3 {
        assert!(model.request(request).results().last().unwrap().text.contains("masked secret"));
    }
    assert_eq!(
        project.read("a.py"),
        "bar = \"████████░░\"\nconnect(port=2, password=\"walrus42\")\n"
    );
}

/// Only the outer masks hide these values, and they take back the inner mask on the last line.
const OUTER: &str = "sky = Weather(\"Zq8xKw3Vt7Rb2Nc9Hj5Ld4Fy\", retries=1)\nsenha = \"walrus42\"\n\
    KEYS = [\n    \"m3Xc8QzT1vB7kWd5Ry9HsJ2n\", \"Gk7Pw2ZxV9cN4bQ8tLy3Rj6D\",  # old\n]\n\
    token = \"9bb43956bfa57684ced7441024b94f07\"\nexistingSecret = \"redis-auth-v2\"\n";

#[test]
fn values_that_only_their_look_or_a_foreign_name_marks_are_not_sent() {
    let (project, model) =
        scripted(&[("a.py", OUTER)], [calls("read_file", json!({"path": "a.py"}))]);
    project.run(&["ask", "What is the weather?"]);

    let read = model.request(1).results().last().unwrap().text.clone();
    assert_eq!(read.matches("\"████████\"").count(), 5, "{read}");
    assert!(read.contains("redis-auth-v2"), "{read}");
    assert_eq!(project.run(&["search", "Zq8xKw3"]).stdout, "");
}

#[test]
fn anchors_do_not_see_the_outer_masks() {
    // As the second release anchored lines 1, 2, 6 and 7.
    let project = with_note(
        r#"[app.py:1](../app.py#L1 "askbase:2.1.13.1.0.0.0loug48lmrd5aovpu09191ng000000000000o4t8c8p5"),
[app.py:2](../app.py#L2 "askbase:2.1.6.1.0.0.k69j08u6tetp9hm2e1o4o4f1910000000000t8c8mi00"),
[app.py:6](../app.py#L6 "askbase:2.1.6.1.0.0.fvr812dusvpkmcic274r4rfnmic8t8000000p5000000"),
[app.py:7](../app.py#L7 "askbase:2.1.6.1.0.0.mf7mtij9f882t1mp0fp5p5rq4rmic891000000000000")"#,
    );
    project.write("app.py", OUTER);
    assert_eq!(states(&project), ["current 1", "current 2", "current 6", "current 7"]);
}

#[test]
fn a_line_is_edited_around_masks_that_have_no_name() {
    let steps = [
        edits("a.py", "senha =", "land = Soil(\"████████\")\nsenha ="),
        edits("a.py", "retries=1", "retries=2"),
        edits("a.py", "# old", "# both still work"),
    ];
    let (project, model) = scripted(&[("a.py", OUTER)], steps);
    project.run(&["ask", "--yes", "Change it"]);

    assert!(model.request(1).results().last().unwrap().text.contains("masked secret"));
    let edited = OUTER.replace("retries=1", "retries=2").replace("# old", "# both still work");
    assert_eq!(project.read("a.py"), edited);
}
