//! Questions that name a version in their own words.

use serde_json::json;

use super::*;
use crate::support::client::{Client, range, uri};
use crate::support::model::{calls, says};

#[test]
fn a_word_that_git_knows_adds_its_version_s_evidence_to_today_s() {
    let (project, old) = shop();
    for branch in ["release/2.x", "test", "fix", "error", "src/client.py", "4.6.x"] {
        project.git(&["branch", branch, "v1.6.3"]);
    }
    project.git(&["update-ref", "refs/remotes/origin/2-1-stable", "v1.6.3"]);
    project.git(&["tag", "nightly", "v1.6.3"]);
    project.git(&["tag", "v3.0.0", "v1.6.3"]);

    for (question, name) in [
        ("How did fetch work in v1.6.3?", Some("v1.6.3")),
        ("How did fetch work in 1.6.3?", Some("v1.6.3")),
        ("In version `1.6.3`, how did fetch work?", Some("v1.6.3")),
        ("How did fetch work in version 1.6.3 of this project?", Some("v1.6.3")),
        ("Did v1.6.3 have a retry limit?", Some("v1.6.3")),
        ("How did fetch work in v3.0?", Some("v3.0.0")),
        ("How does fetch work on the release/2.x branch?", Some("release/2.x")),
        ("How does fetch work on branch test?", Some("test")),
        ("How does fetch work on 2-1-stable?", Some("origin/2-1-stable")),
        ("How does fetch work in 4.6.x?", Some("4.6.x")),
        (&format!("How did fetch work at commit {old}?"), Some(old.as_str())),
        ("How does fetch work in nightly?", Some("nightly")),
        ("How does fetch work on the main branch?", None),
        ("Is fetch called in main, in test or in the fix?", None),
        ("What does fetch do in src/client.py?", None),
        ("Does fetch give up in 1.6 seconds, or at 3.0?", None),
    ] {
        let answer = project.ask(question);
        let (said, cited) = (text(&answer["text"]), cited(&answer).join("\n"));
        assert_eq!(answer["revision"], Value::Null, "{question}");
        assert!(cited.contains("client.py@today"), "{answer:#}");
        assert_eq!(cited.contains(&format!("client.py@{old}")), name.is_some(), "{answer:#}");
        assert_holds(said, &Vec::from_iter(name));
    }
}

#[test]
fn a_model_can_cite_a_named_version_and_propose_an_edit_to_today_s() {
    let (project, old) = shop();
    let edit = calls("edit_file", json!({"path": "src/client.py", "old": "= 9", "new": "= 3"}));
    let reply = "It was client.py@v1.6.3:1, and is client.py:4.";
    let question = "RETRY_LIMIT was fine in v1.6.3. Can you set it back for `fetch`?";
    let (answer, model) = ask(&project, &[question], [edit, says(reply)]);

    assert_holds(&model.request(0).first_text(), &["= 9", "# In `v1.6.3` (commit ", "= 3"]);
    assert_eq!(cited(&answer)[0], format!("src/client.py@{old}:1 verified"));
    assert_eq!(answer["proposals"][0]["path"], "src/client.py");
}

#[test]
fn a_definition_in_a_named_version_is_found_with_no_model_request() {
    let (project, old) = shop();
    let (answer, _) = ask(&project, &["Where is retry_forever defined in v1.6.3?"], []);
    assert_holds(text(&answer["text"]), &["no place in today's files", "is defined in one place"]);
    assert_eq!(cited(&answer), [format!("src/legacy.py@{old}:1 verified")]);
}

#[test]
fn a_comparison_has_evidence_from_both_sides() {
    let (project, old) = shop();
    let new = tag(&project, "v2.0.0");
    project.write("src/client.py", NEW_CLIENT.replace('9', "12"));

    for (question, other, limit) in [
        ("How did the retry limit change between v1.6.3 and v2.0.0?", &new, "= 9"),
        ("How has the retry limit changed since 1.6.3?", &old, "= 3"),
        ("What was the retry limit in v1.6.3, and what is it now?", &old, "= 3"),
        ("Restore the retry limit as it was in v1.6.3", &old, "= 3"),
    ] {
        let answer = project.ask(question);
        assert_holds(text(&answer["text"]), &["= 12", &old, "RETRY_LIMIT = 3", other, limit]);
    }
}

#[test]
fn a_question_that_only_asks_what_changed_gets_the_diff() {
    let (project, old) = shop();
    let new = tag(&project, "v2.0.0");
    for (flags, question, to) in [
        (["--rev", "v1.6.3"], "What changed between v1.6.3 and v2.0.0?", new.as_str()),
        (["--rev", "v2.0.0"], "What is new since v1.6.3?", new.as_str()),
        (["--root", "."], "What has changed since 1.6.3?", "today's files"),
    ] {
        let run = project.run(&[&["ask", question], &flags[..]].concat());
        assert_holds(
            &run.stdout,
            &[&format!("From {old}"), &format!("to {to}"), "Back off", "D legacy.py"],
        );
    }
}

#[test]
fn a_tag_that_is_not_here_is_said_to_be_missing() {
    let (project, _) = shop();
    for (phrase, is_told) in [
        ("in v0.9", true),
        ("in 0.9.1", true),
        ("on the feature/retry branch", true),
        ("on the if/else branch", false),
        ("on 3.11", false),
    ] {
        let answer = project.ask(&format!("What was the retry limit {phrase}?"));
        let says = |part| text(&answer["text"]).contains(part);
        assert_eq!(
            says("This is not the code of") && says("git fetch --tags"),
            is_told,
            "{answer:#}"
        );
        assert_eq!(answer["revision"], Value::Null);
    }
}

#[test]
fn an_editor_s_selection_is_shown_as_it_was_and_opens_read_only() {
    let (project, old) = shop();
    let file = uri(&project.root.join("src/client.py"));
    let mut editor = Client::start(project.command(&["lsp"]), Client::init(&[&project.root]));
    let question = "How did this work in v1.6.3?";

    for argument in [
        json!({"question": question, "uri": file, "range": range((3, 0), (3, 8))}),
        json!({"question": question, "active": {"uri": file, "position": {"line": 3, "character": 0}}}),
    ] {
        let answer = editor.command("askbase.ask", argument).unwrap();
        assert_holds(text(&answer["text"]), &["back_off(url)", "retry_forever(url)"]);

        let wanted = format!("src/client.py@{old}:3 verified");
        let citation = cited(&answer).iter().position(|it| *it == wanted).unwrap();
        let open = json!({"thread": answer["thread"], "citation": citation});
        let place = editor.command("askbase.open", open).unwrap();
        let copy = url::Url::parse(text(&place["uri"])).unwrap().to_file_path().unwrap();
        assert_eq!(place["read_only"], true);
        assert_eq!(std::fs::read_to_string(copy).unwrap(), OLD_CLIENT);
    }
}

#[test]
fn an_editor_can_ask_at_a_revision_and_about_a_selection_in_one() {
    let (project, old) = shop();
    let mut editor = Client::start(project.command(&["lsp"]), Client::init(&[&project.root]));
    let asking = json!({"question": "What spins?", "revision": "v1.6.3"});
    let answer = editor.command("askbase.ask", asking).unwrap();
    assert_eq!(answer["revision"], json!({"name": "v1.6.3", "commit": old}));

    // Today has no such file.
    let open = json!({"thread": answer["thread"], "citation": 0});
    let copy = editor.command("askbase.open", open).unwrap()["uri"].take();
    let asking = json!({"question": "Explain this", "uri": copy, "range": range((1, 0), (1, 8))});
    let answer = editor.command("askbase.ask", asking).unwrap();
    assert_eq!(answer["revision"]["commit"], old);
    assert_eq!(cited(&answer)[0], format!("src/legacy.py@{old}:1 verified"));
}

#[test]
fn piped_text_names_no_version_but_the_words_beside_it_do() {
    let (project, old) = shop();
    for (typed, piped, is_named) in [
        ("Why does fetch fail?", "using the client of v1.6.3", false),
        ("Did fetch fail in v1.6.3?", "it gave up", true),
    ] {
        let run = project.run_with_input(&["ask", typed, "-"], piped);
        assert_eq!(run.stdout.contains(&old), is_named, "{run:#?}");
    }
}
