//! `ask --diff`, and the questions that name a change.

use serde_json::json;

use super::reports::shop;
use super::*;

fn text(answer: &Value) -> &str {
    answer["text"].as_str().unwrap()
}

#[test]
fn with_no_model_the_evidence_is_the_answer_and_cites_the_range_s_end() {
    let (project, id) = shop();
    project.git(&["checkout", "-q", "HEAD~1"]);
    let answer = project.run(&["ask", "--json", "--diff", &id[..7]]).json();

    assert_eq!(answer["question"], "Explain this change, and what could it break?");
    assert_eq!(answer["revision"]["commit"], id);
    assert_in_order(
        text(&answer),
        &[
            "Try again",
            "> The proxy drops some requests.",
            &format!("net.py@{id}:4-5 in `fetch_page`: signature changed"),
            "```diff\n- def fetch_page(url):\n+ def fetch_page(url, tries):",
            "**Uses that the change did not touch**",
            &format!("app.py@{id}:7 (`return fetch_page(url)`) in `show`"),
            "No test names `wait_for`",
        ],
    );
    assert!(statuses(&answer, "citations").iter().all(|it| *it == "verified"), "{answer:#}");
    assert_eq!(statuses(&answer, "commits"), ["verified"; 2]);

    let next = project.follow_up(&answer, "Who calls fetch_page?");
    assert_eq!(next["revision"]["commit"], id);
}

#[test]
fn a_model_can_cite_the_evidence_and_its_tools_read_the_range_s_end() {
    let (project, id) = shop();
    project.git(&["checkout", "-q", "HEAD~1"]);
    let reply = format!("Since {id}, net.py:4 (`url, tries`) breaks app.py:7 (`fetch_page(url)`).");
    let flags = ["--diff", &format!("HEAD..{id}")];
    let Exchange { text, answer, .. } =
        exchange(&project, &flags, "read_file", json!({"path": "order.py"}), &reply);

    assert_in_order(&text, &["def settle"]);
    assert_eq!(statuses(&answer, "citations"), ["verified"; 2]);
    assert_eq!(statuses(&answer, "commits"), ["verified"]);
}

#[test]
fn a_commit_or_a_range_in_a_question_adds_the_same_evidence() {
    let (project, id) = shop();
    project.git(&["branch", "pr-303"]);
    project.git(&["branch", "old", "HEAD~1"]);
    for question in [
        &format!("Review commit {}", &id[..7]),
        &format!("Does `{id}` make retrying slower?"),
        "what changed in old..pr-303",
        "Is the proxy handled in old...pr-303?",
        "What changed in the last commit?",
    ] {
        let parts = ["`fetch_page`: signature changed", "2 untouched uses"];
        assert_in_order(text(&project.ask(question)), &parts);
    }
    assert!(!text(&project.ask("Where do we loop over 0..limit?")).contains("changes"));
}

#[test]
fn uncommitted_work_is_explained_in_today_s_files() {
    let (project, _) = shop();
    project.write("order.py", "def settle(items, key):\n    return items\n");
    let answer = project.run(&["ask", "--json", "--diff", "HEAD"]).json();
    assert!(answer["revision"].is_null());
    assert_in_order(text(&answer), &["order.py:1-2 in `settle`: signature changed"]);
}

#[test]
fn a_range_with_nothing_to_explain_is_refused_in_one_line_with_the_remedy() {
    let (project, _) = shop();
    project.git(&["checkout", "-q", "--orphan", "pages"]);
    commit(&project, "Another start");
    project.git(&["checkout", "-q", "main"]);

    for (range, remedy) in [
        ("nope", "`git branch -a`"),
        ("abc1234", "no revision `abc1234`"),
        ("main..nope", "no revision `nope`"),
        ("main..main", "holds no commit"),
        ("main..main~1", "name the older end first"),
        ("HEAD", "no file changed"),
        ("main...pages", "share no history"),
        ("main..pages", "share no history"),
        ("pages", "share no history"),
    ] {
        project.run(&["ask", "--diff", range]).assert_refused(remedy);
    }
    Project::new(&[("a.py", "")]).run(&["ask", "--diff", "HEAD"]).assert_refused("not in a git");
}

#[test]
fn a_file_that_is_hidden_later_leaves_the_stored_explanation() {
    let (project, id) = shop();
    let answer = project.run(&["ask", "--json", "--diff", &id]).json();
    project.write(".ignore", "net.py\n");

    let shown = project.run(&["threads", "show", answer["thread"].as_str().unwrap()]).stdout;
    assert!(
        shown.contains("urls[0]") && !shown.contains("wait_for") && !shown.contains("tries"),
        "{shown}"
    );
}

#[test]
fn the_words_of_the_request_are_not_searched_for() {
    let (project, id) = shop();
    project.write("breaker.py", "def explain_change():\n    return 'what could break'\n");
    commit(&project, "Add a namesake");
    let answer = project.run(&["ask", "--json", "--diff", &format!("{id}~1..HEAD")]).json();
    assert!(!text(&answer).contains("Leads") && !text(&answer).contains("Best matches"));
}

#[test]
fn a_realigned_struct_shows_only_its_new_field() {
    let project = Project::new(&[("a.go", "package a\n\ntype Pool struct {\n\tSize int\n}\n")]);
    commit(&project, "Start");
    project.write("a.go", "package a\n\ntype Pool struct {\n\tSize    int\n\tMaxIdle int\n}\n");
    let answer = project.run(&["ask", "--json", "--diff", "HEAD"]).json();
    assert_in_order(text(&answer), &["```diff\n+ MaxIdle int\n```"]);
}

#[test]
fn a_lost_field_is_not_taken_for_another_struct_s() {
    let code = "struct Sample {\n    at: u64,\n    bytes_sent: u64,\n}\n\nstruct Link {\n    bytes_sent: u32,\n}\n\n\
        fn add(to: &mut Link, sample: Sample) {\n    to.bytes_sent += 1;\n    show(sample.bytes_sent);\n}\n";
    let project = Project::new(&[("a.rs", code)]);
    commit(&project, "Start");
    project.write("a.rs", code.replace("    bytes_sent: u64,\n", ""));

    let answer = project.run(&["ask", "--json", "--diff", "HEAD"]).json();
    let parts = ["(removed): 1 untouched use.", "a.rs:11 (`show(", "a.rs:10 (`to.", "by name only"];
    assert_in_order(text(&answer), &parts);
}

#[test]
fn what_is_inside_a_function_that_grew_long_is_not_new() {
    let code = |parameters, steps| {
        let steps = "    step()\n".repeat(steps);
        format!(
            "def save_row({parameters}):\n    pass\n\ndef run():\n    def inner():\n        save_row(1)\n{steps}"
        )
    };
    let project = Project::new(&[("a.py", &code("row", 70))]);
    commit(&project, "Start");
    project.write("a.py", code("row, table", 90));

    let answer = project.run(&["ask", "--json", "--diff", "HEAD"]).json();
    assert_in_order(text(&answer), &["1 untouched use.", "a.py:6 (`save_row(1)`)"]);
    assert!(!text(&answer).contains("added"), "{answer:#}");
}
