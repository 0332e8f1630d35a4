//! The pickers' lists, and files from history.

use serde_json::{Value, json};

use super::editor::{Editor, path_of};
use super::*;
use crate::support::client::range;

/// `src/config.py` is at `v1`, and has since been removed. Returns that commit.
fn with_history(project: &Project) -> String {
    project.write(".env", "COLOUR=plum\n");
    project.commit("Start");
    project.git(&["tag", "-a", "-m", "One", "v1"]);
    project.git(&["checkout", "-qb", "tidy"]);
    project.git(&["rm", "-q", "src/config.py"]);
    project.commit("Drop the settings");
    project.git(&["rev-parse", "--short=10", "v1^{commit}"]).trim().to_owned()
}

fn with_versions() -> Value {
    let mut profile = profiles::panel();
    profile["initializationOptions"]["versions"] = true.into();
    profile
}

#[test]
fn what_the_pickers_list_can_be_asked_about() {
    let project = project();
    let commit = with_history(&project);
    project.write("src/client.py", CLIENT.replace("fetch", "download"));
    let mut editor = Editor::start(&project, profiles::panel());

    let listed = editor.command("askbase.revisions", json!({})).unwrap();
    let all = |list: &str, field: &str| -> Vec<_> {
        listed[list].as_array().unwrap().iter().map(|it| it[field].clone()).collect()
    };
    assert!(["v1", "tidy"].iter().all(|name| all("versions", "value").contains(&json!(name))));
    let labels = ["Uncommitted work", "This branch", "Drop the settings", "Start"];
    assert_eq!(all("changes", "label"), labels);

    let answer = editor.command("askbase.ask", json!({"question": "RETRIES", "revision": "v1"}));
    assert_eq!(editor.event("asked")["revision"], "v1");
    assert_eq!(answer.unwrap()["citations"][0]["revision"], commit);
}

#[test]
fn a_change_that_is_asked_about_with_no_words_has_its_question_from_the_start() {
    let project = project();
    with_history(&project);
    project.write("src/client.py", CLIENT.replace("fetch", "download"));
    let mut editor = Editor::start(&project, profiles::panel());

    editor.command("askbase.ask", json!({"diff": "HEAD"})).unwrap();
    assert_eq!(editor.event("asked")["question"], "Explain this change, and what could it break?");
}

#[test]
fn a_folder_with_no_history_says_so() {
    let project = project();
    let _ = std::fs::remove_dir_all(project.root.join(".git"));
    let refusal =
        Editor::start(&project, profiles::panel()).command("askbase.revisions", json!({}));
    assert!(refusal.unwrap_err().message.contains("not in a git repository"));
}

#[test]
fn an_old_version_has_a_uri_that_a_later_server_reads_under_the_policy() {
    let project = project();
    let commit = with_history(&project);
    let mut editor = Editor::start(&project, with_versions());
    editor.edit_as("a.md", "See src/config.py@v1:4.\n");
    let uri = editor.at("textDocument/definition", "a.md", "src/config")["uri"].take();
    assert_eq!(uri, format!("askbase-version://{commit}/src/config.py"));

    let mut later = Editor::start(&project, with_versions());
    let mut read = |uri: String| later.command("askbase.read", json!({"uri": uri}));
    assert_eq!(read(uri.as_str().unwrap().into()).unwrap()["text"], CONFIG);
    for hidden in [".env", "../out.txt", ".git/config"] {
        assert!(read(format!("askbase-version://{commit}/{hidden}")).is_err(), "{hidden}");
    }
    let whole = read(format!("askbase-version://commit/{commit}.diff")).unwrap().to_string();
    assert!(whole.contains("+RETRIES = 3") && !whole.contains("plum"), "{whole}");
}

#[test]
fn a_page_that_was_written_over_is_made_again() {
    let project = project();
    with_history(&project);
    let mut editor = Editor::start(&project, profiles::helix());
    editor.edit_as("a.md", "See src/config.py@v1:4.\n");
    let mut page = || path_of(&editor.at("textDocument/definition", "a.md", "src/config")["uri"]);

    let first = page();
    std::fs::remove_file(&first).unwrap();
    std::fs::write(&first, "RETRIES = 99\n").unwrap();
    assert_eq!(std::fs::read_to_string(page()).unwrap(), CONFIG);
}

#[test]
fn lines_of_an_old_version_are_asked_about_at_that_commit() {
    for profile in [with_versions, profiles::helix] {
        let project = project();
        let commit = with_history(&project);
        let mut editor = Editor::start(&project, profile());
        editor.edit_as("a.md", "See src/config.py@v1:4.\n");
        let uri = editor.at("textDocument/definition", "a.md", "src/config")["uri"].take();
        editor.open(uri.as_str().unwrap(), CONFIG);

        let asked = json!({"preset": "explain", "uri": uri, "range": range((2, 0), (4, 0))});
        let answer = editor.command("askbase.ask", asked).unwrap();
        assert_eq!(answer["revision"]["commit"], commit);
        assert_eq!(
            answer["selection"],
            json!({"path": "src/config.py", "start_line": 3, "end_line": 4})
        );
        assert_holds(&answer["text"], "RETRIES = 3");
    }
}

#[test]
fn a_change_is_explained_with_no_question() {
    let project = project();
    let commit = with_history(&project);
    let mut editor = Editor::start(&project, profiles::panel());

    let answer = editor.command("askbase.ask", json!({"diff": "v1..tidy"})).unwrap();
    assert!(answer["text"].as_str().unwrap().contains("Drop the settings"), "{answer:#}");
    assert_eq!(answer["commits"][0]["id"], commit);
    let refusal = editor.command("askbase.ask", json!({"diff": "nope"})).unwrap_err();
    assert!(refusal.message.contains("no revision `nope`"));
}
