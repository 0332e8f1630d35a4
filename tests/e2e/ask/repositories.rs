//! A thread belongs to its repository, wherever that is and however it is opened.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::*;
use crate::support::project::Run;

fn run_in(project: &Project, folder: &Path, args: &[&str]) -> Run {
    Run::of(project.command(args).current_dir(folder))
}

fn listed_in(project: &Project, folder: &Path) -> Vec<String> {
    let threads = run_in(project, folder, &["threads", "list", "--json"]).json();
    threads["threads"].as_array().unwrap().iter().map(|it| text(&it["id"]).to_owned()).collect()
}

fn edits() -> Step {
    calls("edit_file", json!({"path": "src/config.py", "old": "= 30", "new": "= 60"}))
}

fn reads() -> Step {
    calls("read_file", json!({"path": "src/config.py"}))
}

#[test]
fn a_thread_moves_with_its_folder_and_a_successor_at_the_old_path_gets_none() {
    for has_git in [true, false] {
        let steps = [reads(), edits(), says("See src/config.py:3."), says("And src/config.py:4.")];
        let (mut project, _model) = scripted(shop(), steps);
        if has_git {
            project.commit("first");
        }
        let first = project.ask(QUESTION);
        let thread = text(&first["thread"]);

        let old = project.root.clone();
        project.root = old.with_file_name("renamed");
        fs::rename(&old, &project.root).unwrap();
        fs::create_dir(&old).unwrap();
        assert!(listed_in(&project, &old).is_empty());

        assert_eq!(listed_in(&project, &project.root), [thread]);
        assert_eq!(cited(&project.follow_up(&first, "And?")), ["src/config.py:4-4 verified"]);
        assert_eq!(project.run(&["proposals", "apply", thread]).code, 0);
        assert_holds(&project.read("src/config.py"), &["SECONDS = 60"]);
    }
}

#[cfg_attr(windows, ignore = "it needs cp")]
#[test]
fn a_repository_that_is_restored_in_place_keeps_its_threads() {
    let project = shop();
    project.commit("first");
    let first = project.ask("load");

    Run::of(project.program("cp").args(["-a", ".", "../backup"]));
    fs::remove_dir_all(&project.root).unwrap();
    fs::rename(project.root.with_file_name("backup"), &project.root).unwrap();
    assert_eq!(listed_in(&project, &project.root), [text(&first["thread"])]);
}

#[test]
fn a_new_project_inherits_nothing_from_a_deleted_one() {
    for has_git in [true, false] {
        let project = shop();
        for _ in 0..3 {
            fs::remove_dir_all(&project.root).unwrap();
            project.write("a.py", CONFIG);
            if has_git {
                project.commit("first");
            }
            assert!(listed_in(&project, &project.root).is_empty());
            project.ask("load");
        }
    }
}

#[test]
fn a_project_keeps_its_threads_when_it_gains_git_but_not_when_another_repository_moves_in() {
    let project = shop();
    let first = project.ask("load");
    project.commit("first");
    assert_eq!(listed_in(&project, &project.root), [text(&first["thread"])]);

    fs::remove_dir_all(project.root.join(".git")).unwrap();
    project.commit("another");
    assert!(listed_in(&project, &project.root).is_empty());
}

#[cfg_attr(windows, ignore = "it needs cp and find")]
#[test]
fn work_trees_share_threads_but_not_proposals_and_clones_share_nothing() {
    let steps = [reads(), edits(), says("See src/config.py:3."), says("And src/config.py:4.")];
    let (project, _model) = scripted(shop(), steps);
    project.commit("first");
    let git_files = || Run::of(project.program("find").arg(".git")).stdout;
    let before = git_files();
    let first = project.ask(QUESTION);
    let thread = text(&first["thread"]);
    assert_eq!(git_files(), before);

    project.git(&["worktree", "add", "../second"]);
    let second = project.root.with_file_name("second");
    assert_eq!(listed_in(&project, &second), [thread]);
    assert_eq!(run_in(&project, &second, &["proposals", "apply", thread]).code, 2);
    assert_eq!(fs::read_to_string(second.join("src/config.py")).unwrap(), CONFIG);
    let next = run_in(&project, &second, &["ask", "--json", "--thread", thread, "And?"]).json();
    assert_eq!(cited(&next), ["src/config.py:4-4 verified"]);

    project.git(&["clone", ".", "../clone"]);
    Run::of(project.program("cp").args(["-a", ".", "../copy"]));
    for other in ["clone", "copy"].map(|name| project.root.with_file_name(name)) {
        assert!(listed_in(&project, &other).is_empty());
        run_in(&project, &other, &["ask", "--thread", thread, "And?"])
            .assert_refused(&format!("belongs to {}", second.display()));
    }
    assert_eq!(project.run(&["proposals", "apply", thread]).code, 0);
}

#[test]
fn a_sub_folder_has_the_threads_under_its_own_paths() {
    let steps = [reads(), edits(), says("See src/config.py:3."), says("And config.py:4.")];
    let (project, model) = scripted(shop(), steps);
    project.commit("first");
    let first = project.ask(QUESTION);
    let thread = text(&first["thread"]);

    let next = project.run(&["ask", "--json", "--root", "src", "--thread", thread, "And?"]).json();
    assert_eq!(cited(&next), ["config.py:4-4 verified"]);
    assert_holds(&model.request(3).new_text(), &["folders have changed"]);
    assert!(!model.request(3).new_text().contains("no longer available"));

    let shown = project.run(&["threads", "show", "--json", thread]).json();
    assert_eq!(cited(&shown["answers"][1]), ["src/config.py:4-4 verified"]);
    assert_eq!(project.run(&["proposals", "apply", "--root", "src", thread]).code, 0);
    assert_holds(&project.read("src/config.py"), &["SECONDS = 60"]);
}

#[test]
fn an_id_is_shown_and_deleted_from_anywhere_even_once_its_project_is_gone() {
    let project = shop();
    let first = project.ask("load");
    let thread = text(&first["thread"]);
    fs::remove_dir_all(&project.root).unwrap();

    for folder in [&project.home, project.root.parent().unwrap()] {
        let shown = run_in(&project, folder, &["threads", "show", "--json", thread]).json();
        assert_eq!(shown["answers"], json!([first]));
    }
    assert_eq!(run_in(&project, &project.home, &["threads", "delete", thread]).code, 0);
    run_in(&project, &project.home, &["threads", "show", thread]).assert_refused("no thread");
}

#[test]
fn a_thread_of_version_1_waits_for_its_roots_and_no_others_adopt_it() {
    let project = shop();
    let database = project.home.join("data/askbase/threads.db");
    fs::create_dir_all(database.parent().unwrap()).unwrap();
    fs::write(database, include_bytes!("../../fixtures/threads-v1.db")).unwrap();

    assert!(listed_in(&project, &project.root).is_empty());
    let shown = project.run(&["threads", "show", "--json", "er59b3t6g"]).json();
    assert_eq!(shown["answers"][1]["pending"]["question"], "Which setting?");
    project.run(&["proposals", "apply", "er59b3t6g"]).assert_refused("no thread");
}
