//! Several folders on the command line, as in an editor.

use serde_json::json;

use super::*;
use crate::support::model::{FakeModel, calls, says};

fn three_folders() -> Project {
    Project::new(&[
        ("one/app/config.py", "TIMEOUT = 1\n"),
        ("two/app/config.py", "TIMEOUT = 2\n"),
        ("two/app/inner/config.py", "TIMEOUT = 3\n"),
    ])
}

#[test]
fn namesakes_nested_and_repeated_roots_list_each_file_once() {
    let roots = ["one/app", "two/app", "two/app/inner", "./one/app/"].map(|it| ["--root", it]);
    let project = three_folders();
    let doctor = project.run(&[&["doctor"], roots.as_flattened()].concat());
    assert_eq!(doctor.stdout.matches("workspace  1 file in ").count(), 3, "{doctor:#?}");

    let run = project.run(&[&["search", "TIMEOUT"], roots.as_flattened()].concat());
    assert_eq!(
        run.stdout,
        "app-2/config.py:1:TIMEOUT = 2\napp/config.py:1:TIMEOUT = 1\ninner/config.py:1:TIMEOUT = 3\n"
    );
}

#[test]
fn a_proposal_reaches_its_own_folder_in_any_order_of_the_roots() {
    let model = FakeModel::script([
        calls("read_file", json!({"path": "app-2/config.py"})),
        calls("edit_file", json!({"path": "app-2/config.py", "old": "2", "new": "20"})),
        says("Raised."),
    ]);
    let project = three_folders().with_env(model.env());
    let run = project.run(&["ask", "--root", "one/app", "--root", "two/app", "Raise it"]);

    let hint = run.stdout.lines().find_map(|line| line.split_once("To write it: askbase "));
    let mut words: Vec<_> = hint.unwrap_or_else(|| panic!("{run:#?}")).1.split(' ').collect();
    let roots: Vec<_> = (1..words.len()).filter(|at| words[at - 1] == "--root").collect();
    words.swap(roots[0], roots[1]);
    assert_eq!(project.run(&words).code, 0);
    assert_eq!(project.read("one/app/config.py"), "TIMEOUT = 1\n");
    assert_eq!(project.read("two/app/config.py"), "TIMEOUT = 20\n");
}

#[test]
fn no_root_is_dropped_in_silence() {
    let run = three_folders().run(&["threads", "--root", "one", "list", "--root=two"]);
    run.assert_refused("every --root");
}

#[test]
fn a_value_that_looks_like_the_option_is_no_root() {
    let project = Project::new(&[("a.py", "a = 1\n")]);
    let thread = project.ask("What does --root=one do?")["thread"].clone();
    for words in ["--root", "--root=one"] {
        let run = project.run(&["threads", "list", "--json", "--search", words]);
        assert_eq!(run.json()["threads"][0]["id"], thread, "{run:#?}");
    }
}
