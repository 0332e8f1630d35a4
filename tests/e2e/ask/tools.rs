//! What `read_file` and `list_files` show, and what a bad call is told.

use serde_json::json;

use super::*;
use crate::support::model::calls_raw;

fn long_module() -> String {
    (0..250).map(|n| format!("def step_{n}():\n    return {n}\n\n")).collect()
}

#[test]
fn a_long_file_comes_in_pages_and_the_first_has_its_outline() {
    let project =
        Project::new(&[("long.py", &long_module()), ("min.js", &"var a=1;".repeat(20_000))]);
    let reads = [
        json!({"path": "long.py"}),
        json!({"path": "long.py", "start_line": 748, "end_line": null}),
        json!({"path": "min.js"}),
    ];
    let (results, _) = results_of(&project, &reads.map(|it| ("read_file", it)));
    assert_holds(
        &results[0].text,
        &["long.py:1-701 (of 750 lines)", "start_line=702", "function step_249 748-749"],
    );
    assert_eq!(
        results[1].text,
        "## long.py:748-750 (of 750 lines)\n748\tdef step_249():\n749\t    return 249\n750"
    );
    assert_holds(&results[2].text, &["158500 more bytes"]);
}

#[test]
fn a_symbol_is_read_with_the_short_functions_that_it_calls() {
    let project = shop();
    project.write("tests/test_client.py", "def fetch():\n    pass\n");
    let (results, _) = results_of(
        &project,
        &[
            ("read_file", json!({"symbol": "fetch"})),
            ("read_file", json!({"path": "src/config.py", "symbol": "fetch"})),
        ],
    );
    assert_holds(
        &results[0].text,
        &[
            "## src/client.py:3-4 function fetch",
            "## src/config.py:6-7 load\n6\tdef load():",
            "1 more",
            "tests/test_client.py:1",
        ],
    );
    assert_holds(&results[1].text, &["does not define fetch", "function load 6-7"]);
}

#[test]
fn a_listing_is_folded_to_fit() {
    let project = shop();
    (0..1500).for_each(|n| project.write(&format!("data/set_{}/row_{n}.csv", n % 3), ""));
    let (results, _) = results_of(
        &project,
        &[
            ("list_files", json!({"directory": null})),
            ("list_files", json!({"directory": "./src/"})),
        ],
    );
    assert_holds(
        &results[0].text,
        &["1502 files", "./: data/(1500) src/(2)", "src/: client.py config.py", "more]"],
    );
    assert!(results[0].text.len() < 7000);
    assert!(results[1].text.ends_with("\nsrc/: client.py config.py"), "{}", results[1].text);
}

#[test]
fn a_failed_call_says_what_to_try() {
    let project = shop();
    project.write("logo.png", b"\x89PNG\0\0");
    project.write("latin.txt", b"caf\xe9\n");
    std::fs::File::create(project.root.join("huge.log")).unwrap().set_len(65 << 20).unwrap();
    let cases = [
        ("read_file", json!({"path": "config.py"}), "Did you mean src/config.py?"),
        ("read_file", json!({"path": "src/confg.py"}), "Did you mean src/config.py?"),
        ("read_file", json!({"path": "src"}), "Use list_files"),
        ("read_file", json!({"path": "src/config.py", "start_line": 90}), "has 7 lines"),
        (
            "read_file",
            json!({"path": "src/config.py", "start_line": 3, "end_line": 2}),
            "before start_line",
        ),
        ("read_file", json!({"path": "src/config.py", "start_line": -1}), "start_line?: integer"),
        ("read_file", json!({"file": "src/config.py"}), "no argument \"file\""),
        ("read_file", json!({}), "Give a path"),
        ("read_file", json!({"path": "logo.png"}), "binary"),
        ("read_file", json!({"path": "huge.log"}), "64 MB"),
        ("list_files", json!({"directory": "lib"}), "no folder lib"),
        ("search", json!({}), "missing field `pattern`"),
        ("run_shell", json!({}), "The tools are: "),
    ];
    let mut wanted: Vec<_> =
        cases.iter().map(|(tool, arguments, _)| (*tool, arguments.clone())).collect();
    wanted.push(("read_file", json!({"path": "latin.txt", "regex": false})));
    let (results, _) = results_of(&project, &wanted);
    for (result, (.., advice)) in results.iter().zip(&cases) {
        assert!(
            result.is_error && result.text.contains(advice),
            "wanted {advice:?} in {:?}",
            result.text
        );
    }
    assert_holds(&results[cases.len()].text, &["not valid UTF-8", "1\tcaf\u{fffd}"]);
}

#[test]
fn arguments_that_are_not_json_are_an_error_result_and_traced_as_sent() {
    let (project, model) = scripted(shop(), [calls_raw("read_file", "{\"path\": "), says("Oops.")]);
    assert_eq!(project.ask(QUESTION)["trace"][0]["input"], "{\"path\": ");
    assert_holds(&model.request(1).results()[0].text, &["not a JSON object"]);
}

#[test]
fn a_callee_is_listed_only_if_something_ties_it_to_the_caller() {
    let project = Project::new(&[
        ("geo/ring.py", "class Ring:\n    def append(self): pass\n"),
        ("jobs/task.py", "class Task:\n    def run(self): pass\n"),
        (
            "app/worker.py",
            "from jobs import Task\nclass Worker:\n    def run(self): pass\n    def work(self):\n        done.append(task.run())\n",
        ),
    ]);
    let (results, _) = results_of(&project, &[("read_file", json!({"symbol": "work"}))]);
    assert_holds(&results[0].text, &["## jobs/task.py:2 Task.run"]);
    assert!(!results[0].text.contains("ring.py"), "{}", results[0].text);
}

#[test]
fn a_dependency_is_read_by_symbol_or_by_its_own_path() {
    let project = shop();
    project.write(".gitignore", "node_modules\n");
    project.write("package.json", "{}");
    project.write("src/own.js", "function config_load() {}\n");
    project.write("node_modules/pad/package.json", r#"{"name": "pad", "version": "1.0.0"}"#);
    project.write("node_modules/pad/lib/left.js", "function left() {\n  return config_load()\n}\n");
    let reads = [
        json!({"package": "pad", "symbol": "left"}),
        json!({"package": "pad", "path": "lib/left.js"}),
        json!({"package": "pad", "symbol": "right"}),
        json!({"package": "gone", "symbol": "left"}),
    ];
    let (results, _) = results_of(&project, &reads.map(|it| ("read_file", it)));
    assert_holds(&results[0].text, &["## node_modules/pad/lib/left.js:1-3 function left"]);
    assert!(!results[0].text.contains("own.js"), "{}", results[0].text);
    assert_holds(&results[1].text, &["## node_modules/pad/lib/left.js:1-3"]);
    assert_holds(&results[2].text, &["no definition of right"]);
    assert_holds(&results[3].text, &["no dependency named `gone`"]);
}
