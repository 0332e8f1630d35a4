//! Input past each limit in `docs/limits.md` is refused by name. Those of a pattern, a stream and
//! running questions are tested with search, the models and the language server.

use serde_json::json;

use super::*;

#[track_caller]
fn assert_call_fails(project: &Project, tool: &str, arguments: Value, cause: &str) {
    let (results, _) = results_of(project, &[(tool, arguments)]);
    assert!(results[0].is_error, "{}", results[0].text);
    assert_holds(&results[0].text, &[cause]);
}

#[test]
fn a_long_question_and_a_large_settings_file_cannot_start() {
    let project = shop();
    project.run_with_input(&["ask", "-"], "word ".repeat(2_000_000)).assert_refused("100 KB");
    project.write(".askbase.toml", "# padding\n".repeat(110_000));
    project.run(&["ask", QUESTION]).assert_refused("1 MB");
}

#[test]
fn a_file_over_8_mb_is_neither_edited_nor_read_from_history() {
    let project = shop();
    project.write("big.txt", format!("first\n{}", format!("{}\n", "x".repeat(5000)).repeat(1700)));
    project.commit("Add a large file");
    let edit = json!({"path": "big.txt", "old": "first", "new": "second"});
    let show = json!({"action": "show", "path": "big.txt", "start_line": 1});
    let (results, _) = results_of(&project, &[("edit_file", edit), ("git_history", show)]);
    for result in results {
        assert!(result.is_error && result.text.contains("limit of 8 MB"), "{}", result.text);
    }
}

#[test]
fn calls_past_the_32nd_of_a_reply_are_not_run() {
    let search = |number| ("search", json!({"pattern": format!("word{number}")}));
    let (results, _) = results_of(&shop(), &(0..34).map(search).collect::<Vec<_>>());
    let failed: Vec<_> = (0..34).filter(|&at| results[at].is_error).collect();
    assert_eq!(failed, [32, 33]);
    assert_holds(&results[33].text, &["at most 32 calls"]);
}

#[test]
fn citations_past_the_1000th_are_unverified() {
    let cite = |number| format!("Claim {number} is in src/config.py:{}.\n", 1 + number / 1000);
    let flood: String = (0..1001).map(cite).chain((3..99).map(|n| format!("a.py:{n} "))).collect();
    let read = calls("read_file", json!({"path": "src/config.py"}));
    let (project, model) = scripted(shop(), [read, says(&flood), says(&flood)]);
    let answer = project.ask(QUESTION);
    assert_eq!(cited(&answer), ["src/config.py:1-1 verified", "src/config.py:2-2 unverified"]);
    assert_holds(text(&answer["citations"][1]["reason"]), &["limit of 1,000 citations"]);
    assert!(text(&answer["text"]).ends_with("a.py:98 (unverified)"));
    assert_holds(&model.request(2).new_text(), &["limit of 1,000"]);

    let note = json!({"path": "a.md", "text": flood});
    assert_call_fails(&shop(), "write_note", note, "limit of 1,000");
}

#[test]
fn a_file_of_over_a_million_lines_is_cited_without_an_anchor() {
    let project = Project::new(&[("a.csv", &format!("walrus\n{}", "\n".repeat(1_000_000)))]);
    let answer = project.ask("Where is the walrus?");
    assert_eq!(cited(&answer), ["a.csv:1-1 verified"]);
    assert!(answer["citations"][0]["anchor"].is_null());
}

/// Reading a pipe that nobody writes to stands for a disk that has hung.
#[cfg(unix)]
#[test]
fn a_call_that_hangs_fails_at_its_time_limit_and_the_run_goes_on() {
    let project = shop();
    let id = project.commit("Start");
    let object = project.root.join(".git/objects").join(&id[..2]).join(&id[2..]);
    std::fs::remove_file(&object).unwrap();
    assert!(project.program("mkfifo").arg(object).status().unwrap().success());
    assert_call_fails(&project, "git_history", json!({"action": "log"}), "within 20 s");
}
