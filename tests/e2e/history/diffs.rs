//! "What did my branch change?"

use serde_json::json;

use super::*;

/// `topic` is checked out, and `main` has moved on since they parted at the returned commit.
fn forked(files: &[(&str, &str)]) -> (Project, String) {
    let project = Project::new(files);
    let base = commit(&project, "Start");
    project.write("only_on_main.py", "x = 1\n");
    commit(&project, "Move on");
    project.git(&["checkout", "-b", "topic", "HEAD~1"]);
    (project, base)
}

#[test]
fn a_diff_runs_from_the_merge_base_to_today() {
    let function =
        |value| format!("def wait():\n    a = 1\n    b = 2\n    c = 3\n    return {value}\n");
    let (project, base) = forked(&[("src/net.py", &function(5)), ("gone.py", "old = 1\n")]);
    project.write("src/net.py", function(30));
    project.write("Cargo.lock", "locked-line\n");
    project.git(&["rm", "gone.py"]);
    let own = commit(&project, "Wait longer");
    project.write("a_test.py", "untracked = 1\n");
    // The same text with a new time, which git would record by rewriting its index.
    project.write("src/net.py", function(30));
    let index = std::fs::read(project.root.join(".git/index")).unwrap();

    let reply = format!("src/net.py:5 (`return 30`) was src/net.py@{base}:5 (`return 5`).");
    let Exchange { text, answer, .. } =
        exchange(&project, &[], "git_history", json!({"action": "diff"}), &reply);
    let list = "./: A Cargo.lock +1, A a_test.py +1, D gone.py -1\nsrc/: M net.py +1 -1";
    assert_in_order(
        &text,
        &[&base, "merge base with main", &own, list, "@@ wait", "+5\t", "+1\tuntracked"],
    );
    assert!(!text.contains("only_on_main") && !text.contains("locked-line"), "{text}");
    assert_eq!(statuses(&answer, "citations"), ["verified", "verified"]);
    assert_eq!(std::fs::read(project.root.join(".git/index")).unwrap(), index);

    let uncommitted = history(&project, json!({"action": "diff", "revision": "HEAD"}));
    assert_in_order(&uncommitted, &["1 file +1.", "a_test.py"]);
    let unfolded = history(&project, json!({"action": "diff", "path": "Cargo.lock"}));
    assert_in_order(&unfolded, &["+1\tlocked-line"]);
    let deleted = history(&project, json!({"action": "diff", "path": "gone.py"}));
    assert_in_order(&deleted, &[&format!("## gone.py@{base}\n-1\told = 1")]);
}

#[test]
fn from_the_default_branch_a_name_means_that_branch_s_changes() {
    let (project, _) = forked(&[("a.py", "one\n")]);
    project.git(&["mv", "a.py", "b.py"]);
    commit(&project, "Rename");
    project.git(&["checkout", "main"]);
    for revision in ["topic", "main...topic"] {
        let diff = history(&project, json!({"action": "diff", "revision": revision}));
        assert_in_order(&diff, &["1 file.", "R b.py from a.py"]);
    }
    let diff = history(&project, json!({"action": "diff", "revision": "main..topic"}));
    assert_in_order(&diff, &["D only_on_main.py"]);
}

#[test]
fn a_large_diff_names_every_file_and_shares_its_room() {
    let (project, _) = forked(&[]);
    let lines = |count| (1..=count).map(|n| format!("value_{n} = {n}\n")).collect::<String>();
    for n in 0..300 {
        project.write(&format!("tests/test_{n}.py"), lines(20));
    }
    project.write("src/huge.py", lines(5000).replace(" = ", " += "));
    project.write("src/small.py", "the_point = 1\n");
    let diff = history(&project, json!({"action": "diff"}));
    assert!(diff.len() <= 30_000 && (0..300).all(|n| diff.contains(&format!("A test_{n}.py +20"))));
    assert_in_order(&diff, &["302 files +11001", "[cut at line", "the_point", "did not fit"]);

    let rest =
        history(&project, json!({"action": "diff", "path": "src/huge.py", "start_line": 4990}));
    assert_in_order(&rest, &["+4990\t", "+5000\t"]);
}

#[test]
fn a_change_far_too_long_to_show_shows_the_start_of_each_definition() {
    let function = |name: &str, step: u32| {
        let body = (0..1500).map(|n| format!("    total += {n} * {step}\n"));
        format!("def {name}():\n{}", body.collect::<String>())
    };
    let untouched = "def untouched():\n    pass\n";
    let before = [untouched, &function("edited", 1), "def dropped():\n    return\n"].concat();
    let (project, base) = forked(&[("a.py", &before)]);
    project.write("a.py", [untouched, &function("edited", 20_000), &function("added", 3)].concat());
    let diff = history(&project, json!({"action": "diff"}));
    assert!(diff.len() <= 30_000 && !diff.contains("untouched 1-2"), "{diff}");
    assert_in_order(
        &diff,
        &[
            &format!("## a.py (- lines: @{base})\n@@ edited 3-1503: changed\n"),
            "+4\t    total += 0 * 20000",
            "[cut at line",
            "@@ added 1504-3004: added\n+1504\tdef added():",
            "[cut at line",
            "@@ dropped 1504-1505: removed",
            "Give a file or folder as path",
        ],
    );
}

#[test]
fn a_list_too_long_for_the_page_is_folded_by_folder() {
    let (project, _) = forked(&[]);
    for n in 0..400 {
        project.write(&format!("data/part{}/{n:0>80}.txt", n % 2), "x\n");
    }
    let diff = history(&project, json!({"action": "diff"}));
    assert_in_order(&diff, &["400 files", "data/part0/: 200 files +200\ndata/part1/: 200 files"]);
}
