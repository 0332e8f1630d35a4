//! Light citations and excerpts.

use serde_json::json;

use super::citations::checked;
use super::*;

const SERVER: &str = "import os\n\nADDRESS = \":9\"\nADMIN_PORT = 7\n\ndef serve(rows):\n    \
    if rows:\n        return rows[:6]\n    return \"```\"\n\nTEN = 10\nELEVEN = 11\n";

fn project() -> Project {
    Project::new(&[("src/server.py", SERVER), ("src/config.py", CONFIG)])
}

fn answer(reply: &str) -> Value {
    checked(project(), &[("src/server.py", 1, 10), ("src/config.py", 1, 4)], reply)
}

#[test]
fn a_line_alone_is_one_of_the_file_last_cited() {
    let answer =
        answer("A (server.py:1), b (:6), c `:3-4`. D (config.py:3), e (see :4, :1), f (:6).");
    let expected = "A (src/server.py:1), b (src/server.py:6), c `src/server.py:3-4`. D (src/config.py:3), \
        e (see src/config.py:4, src/config.py:1), f (src/config.py:6 (unverified)).";
    assert_eq!(answer["text"], expected);
}

#[test]
fn a_port_a_slice_or_a_time_is_no_line() {
    let rest = "It is at `:9` (:7), not on port `:5`, nor `:8080`. Not `rows[:6]`, f(:6), at :3 or (hourly at :5).";
    let answer = answer(&format!("Early (:3). See src/server.py:1. {rest}"));
    assert_eq!(answer["text"], format!("Early (:3). See src/server.py:1. {rest}"));
    assert_eq!(answer["usage"]["requests"], 2);
}

#[test]
fn a_document_has_no_light_citations() {
    let run = project().run_with_input(&["check", "--json", "-"], "See src/server.py:1 (:99).");
    assert_eq!((run.code, run.stdout.contains("99")), (0, false), "{run:#?}");
}

#[test]
fn an_empty_fence_is_filled_with_its_lines() {
    let answer = answer(
        "It checks:\n\n```server.py:7-8\n```\n\n1. Then:\n   ```py :9\n   ```\n2. End (:1).",
    );
    let expected = "It checks:\n\nsrc/server.py:7-8\n```py\n    if rows:\n        return rows[:6]\n```\n\n\
        1. Then:\n   src/server.py:9\n   ````py\n       return \"```\"\n   ````\n2. End (src/server.py:1).";
    assert_eq!(answer["text"], expected);
    let places =
        ["src/server.py:7-8 verified", "src/server.py:9-9 verified", "src/server.py:1-1 verified"];
    assert_eq!(cited(&answer), places);
    assert_eq!(answer["citations"][0]["claim"], "It checks:");
}

#[test]
fn lines_that_were_not_shown_are_never_filled_in() {
    let answer = checked(
        project(),
        &[("src/config.py", 1, 3)],
        "```config.py:3-4\n```\n\n```config.py:6\n```\n\n```server.py:3\n```",
    );
    let expected = "src/config.py:3\n```py\nREQUEST_TIMEOUT_SECONDS = 30\n```\n\n\
        config.py:6 (unverified)\n\nserver.py:3 (unverified)";
    assert_eq!(answer["text"], expected);
}

#[test]
fn an_excerpt_is_numbered_exported_and_saved_after_its_code_has_moved() {
    let read = calls("read_file", json!({"path": "src/config.py"}));
    let reply = says("Both (config.py:3):\n\n- Set here:\n  ```:3-4\n  ```\n- Read (:6).");
    let (project, _model) = scripted(project(), [read, reply]);
    let answer = project.ask(QUESTION);
    let thread = text(&answer["thread"]);
    project.write("src/config.py", "\n".repeat(10) + CONFIG);

    let shown = project.run(&["threads", "show", thread]).stdout;
    assert_holds(
        &shown,
        &["  src/config.py:13-14\n", "13", "14", "RETRIES = 3\n- Read (src/config.py:16)."],
    );
    assert!(!shown.contains("```"), "{shown}");
    let exported = project.run(&["threads", "export", thread]).stdout;
    assert_holds(&exported, &["`src/config.py:13-14`", "  RETRIES = 3\n", "`src/config.py:16`"]);

    project.run(&["notes", "save", thread, "both"]);
    let note = ["[src/config.py:13-14](", "\n  RETRIES = 3\n", "[src/config.py:16]("];
    assert_holds(&project.read("notes/both.md"), &note);
    assert_eq!(project.run(&["notes", "check"]).code, 0);
}
