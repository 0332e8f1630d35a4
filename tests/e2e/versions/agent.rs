//! What a model reads of a revision, and how its citations are checked.

use serde_json::json;

use super::*;
use crate::support::model::{calls, says};

const QUESTION: &str = "Could zebras yodel?";

#[test]
fn each_reading_tool_takes_a_revision() {
    let (project, old) = shop();
    for (tool, arguments) in [
        ("search", json!({"pattern": "spin", "revision": "v1.6.3"})),
        ("find_code", json!({"queries": ["retry forever spin"], "revision": "v1.6.3"})),
        ("read_file", json!({"path": "src/legacy.py", "revision": "v1.6.3"})),
        ("read_file", json!({"path": format!("src/legacy.py@{old}")})),
        ("read_file", json!({"symbol": "retry_forever", "revision": "HEAD~1"})),
    ] {
        let steps = [calls(tool, arguments), says("It spun: legacy.py:2.")];
        let (answer, model) = ask(&project, &[QUESTION], steps);
        let heading = format!("## src/legacy.py@{old}");
        assert_holds(&model.request(1).results()[0].text, &[&heading, "spin(url)"]);
        assert_eq!(answer["text"], format!("It spun: src/legacy.py@{old}:2."));
    }
}

#[test]
fn a_run_at_a_revision_reads_it_everywhere_and_proposes_nothing() {
    let (project, old) = shop();
    let step = calls("list_files", json!({"directory": "src"}))
        .and_calls("git_history", json!({"action": "log"}))
        .and_calls("git_history", json!({"action": "blame", "path": "src/legacy.py"}))
        .and_calls("git_history", json!({"action": "show"}))
        .and_calls("read_file", json!({"path": "src/client.py", "revision": "today"}))
        .and_calls("edit_file", json!({"path": "src/client.py", "old": "3", "new": "4"}));
    let (answer, model) =
        ask(&project, &["--rev", "v1.6.3", "--yes", QUESTION], [step, says("No.")]);

    assert_holds(&model.request(0).first_text(), &[&format!("about `v1.6.3` (commit {old})")]);
    let [files, log, blame, show, today, edit] = &model.request(1).results()[..] else { panic!() };
    assert_holds(&files.text, &["legacy.py"]);
    for history in [log, blame, show] {
        assert!(
            history.text.contains("Release v1.6.3") && !history.text.contains("Back off"),
            "{}",
            history.text
        );
    }
    assert_holds(&today.text, &["## src/client.py:1-4", "back_off"]);
    assert!(edit.is_error && answer["proposals"] == json!([]), "{answer:#}");
    assert_eq!(project.read("src/client.py"), NEW_CLIENT);
}

#[test]
fn a_short_citation_means_the_version_whose_lines_were_shown() {
    let (project, old) = shop();
    let read = |line, revision| json!({"path": "src/client.py", "start_line": line, "end_line": line, "revision": revision});
    let reply = "client.py:1. client.py:1 (`RETRY_LIMIT = 3`). client.py:4. client.py@v1.6.3:1.";
    let step = calls("read_file", read(1, "")).and_calls("read_file", read(1, "v1.6.3"));
    let step = step.and_calls("read_file", read(4, "v1.6.3"));
    let (answer, _) = ask(&project, &[QUESTION], [step, says(reply)]);

    let then = |line| format!("src/client.py@{old}:{line} verified");
    assert_eq!(cited(&answer), ["src/client.py@today:1 verified".into(), then(1), then(4)]);
}

#[test]
fn a_citation_in_a_run_at_a_revision_is_never_checked_against_today_s_file() {
    let (project, old) = shop();
    let reply = "client.py:1 (`RETRY_LIMIT = 3`), but client.py:4 (`return back_off(url)`).";
    let steps = [calls("read_file", json!({"path": "src/client.py"})), says(reply), says(reply)];
    let (answer, _) = ask(&project, &["--rev", "v1.6.3", QUESTION], steps);

    let citations = cited(&answer);
    assert_eq!(citations[0], format!("src/client.py@{old}:1 verified"));
    assert!(citations[1].ends_with(":4 unverified"), "{citations:?}");
    assert!(text(&answer["text"]).starts_with("About `v1.6.3`"), "{answer:#}");
}

#[test]
fn a_short_citation_that_fits_two_revisions_is_not_guessed() {
    let (project, _) = shop();
    let read = |revision| json!({"path": "src/client.py", "revision": revision});
    let step = calls("read_file", read("v1.6.3")).and_calls("read_file", read("HEAD"));
    let (answer, _) =
        ask(&project, &[QUESTION], [step, says("client.py:1."), says("client.py:1.")]);
    assert_holds(text(&answer["citations"][0]["reason"]), &["several versions"]);
}

#[test]
fn the_briefing_has_the_revision_s_own_instructions_and_callers() {
    let (project, old) = shop();
    project.git(&["checkout", "-q", "-b", "old", "v1.6.3"]);
    project.write("AGENTS.md", "Never spin on Sundays.\n");
    project.commit("Advise");
    project.git(&["checkout", "-q", "main"]);

    let (_, model) = ask(&project, &["--rev", "old", "Who calls retry_forever?"], [says("No.")]);
    let briefing = model.request(0).first_text();
    assert_holds(&briefing, &["Never spin on Sundays.", "return retry_forever(url)"]);
    assert!(!briefing.contains(&old) && !briefing.contains("back_off"), "{briefing}");
}
