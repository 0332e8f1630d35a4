//! A short path is resolved only when that is certain.

use serde_json::json;

use super::citations::checked;
use super::*;

fn pages() -> Project {
    let lines = |name: &str| (1..=200).map(|n| format!("{name} {n}\n")).collect::<String>();
    Project::new(&[("admin/page.txt", &lines("admin")), ("billing/page.txt", &lines("billing"))])
}

#[test]
fn the_fuller_path_that_the_answer_last_gave_decides() {
    let reads = [("admin/page.txt", 1, 200), ("billing/page.txt", 100, 120)];
    let reply =
        "billing/page.txt:105, then page.txt:100-150. In `admin/page.txt`, see page.txt:110.";
    let expected = [
        "billing/page.txt:105-105 verified",
        "billing/page.txt:100-120 repaired",
        "admin/page.txt:110-110 verified",
    ];
    assert_eq!(cited(&checked(pages(), &reads, reply)), expected);

    let expected = ["admin/page.txt:5-5 verified", "page.txt:100-150 unverified"];
    assert_eq!(cited(&checked(pages(), &reads, "See page.txt:5 and page.txt:100-150.")), expected);
}

#[test]
fn an_edit_does_not_hand_a_citation_to_a_namesake() {
    let read = calls("read_file", json!({"path": "admin/page.txt"}))
        .and_calls("read_file", json!({"path": "billing/page.txt"}));
    let reply = says("See page.txt:12.");
    let (project, _model) = scripted(pages(), [read, says("Read."), reply.clone(), reply]);
    let first = project.ask(QUESTION);
    project.write("billing/page.txt", "changed\n");
    assert_eq!(cited(&project.follow_up(&first, QUESTION)), ["page.txt:12-12 unverified"]);
}

#[test]
fn a_file_that_was_not_read_is_no_rival() {
    let project = Project::new(&[("main.go", "a\nb\n"), ("cmd/serve/main.go", "c\nd\n")]);
    let answer = checked(project, &[("cmd/serve/main.go", 1, 2)], "See main.go:2.");
    assert_eq!(cited(&answer), ["cmd/serve/main.go:2-2 verified"]);
}
