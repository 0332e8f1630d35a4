//! Each kind of repository works, or says why not.

use serde_json::json;
use url::Url;

use super::*;

/// Three commits to `a.py`, each adding a line.
fn origin() -> (Project, [String; 3]) {
    let project = Project::new(&[("lib/b.py", "b = 1\n")]);
    let commits = ["one\n", "one\ntwo\n", "one\ntwo\nthree\n"].map(|text| {
        project.write("a.py", text);
        commit(&project, "Grow")
    });
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    (project, commits)
}

fn clone(origin: &Project, option: &str) -> Project {
    let project = Project::new(&[]);
    project.git(&["clone", option, Url::from_file_path(&origin.root).unwrap().as_str(), "."]);
    project
}

fn blame() -> Value {
    json!({"action": "blame", "path": "a.py"})
}

#[test]
fn without_a_repository_or_a_commit_it_says_so() {
    let project = Project::new(&[("a.py", "one\n")]);
    assert_refused(&project, blame(), "a.py is not in a git repository");
    project.git(&["init"]);
    assert_refused(&project, json!({"action": "log"}), "no commit yet");
    assert_in_order(&history(&project, json!({"action": "diff"})), &["no commit yet", "+1\tone"]);
}

#[test]
fn a_shallow_clone_does_not_blame_its_boundary() {
    let (origin, [_, second, third]) = origin();
    let project = clone(&origin, "--depth=2");
    let older = format!("{second} or older\n1\tone\n2\ttwo\n{third}");
    assert_in_order(&history(&project, blame()), &["shallow clone", &older]);
    let log = history(&project, json!({"action": "log", "path": "a.py"}));
    assert_in_order(&log, &[&third, "Stopped at", &second, "git fetch --unshallow"]);
    let shown = history(&project, json!({"action": "show", "revision": second}));
    assert_in_order(&shown, &["Grow", "cannot be shown", "shallow"]);
}

#[test]
fn a_partial_clone_has_a_log_and_says_where_blame_stopped() {
    let (origin, [first, second, third]) = origin();
    let project = clone(&origin, "--filter=blob:none");
    let log = history(&project, json!({"action": "log", "path": "a.py"}));
    assert_in_order(&log, &[&third, &second, &first]);
    assert_in_order(&history(&project, blame()), &["partial clone", &format!("{third} or older")]);
    assert_in_order(
        &history(&project, json!({"action": "show"})),
        &["a.py (not in this partial clone)"],
    );
}

#[test]
fn a_linked_work_tree_has_its_own_head() {
    let (origin, [_, second, third]) = origin();
    let project = Project::new(&[]);
    origin.git(&["worktree", "add", "-b", "topic", project.root.to_str().unwrap(), &second]);
    project.write("a.py", "one\ntwo\nother\n");
    let text = history(&project, blame());
    assert!(text.contains(&second) && !text.contains(&third), "{text}");
    assert_in_order(&history(&project, json!({"action": "diff"})), &[&second, "+3\tother"]);
}

#[test]
fn a_submodule_has_its_own_history_even_if_its_path_is_ignored() {
    let (library, [first, second, third]) = origin();
    let project = Project::new(&[("main.py", "x = 1\n")]);
    commit(&project, "Start");
    project.git(&["submodule", "add", library.root.to_str().unwrap(), "vendor/lib"]);
    commit(&project, "Add the library");
    for ignored in ["", "vendor/\n"] {
        project.write(".gitignore", ignored);
        assert_eq!(project.run(&["search", "three"]).stdout, "vendor/lib/a.py:3:three\n");
        let log = history(&project, json!({"action": "log", "path": "vendor/lib/a.py"}));
        assert_in_order(&log, &[&third, &second, &first]);
    }
    project.git(&["-C", "vendor/lib", "checkout", &second]);
    let diff = history(&project, json!({"action": "diff"}));
    assert_in_order(&diff, &[&format!("M lib (submodule {third}..{second})")]);
}

#[test]
fn files_that_a_sparse_checkout_leaves_out_are_not_deleted() {
    let (project, _) = origin();
    project.git(&["sparse-checkout", "set", "none"]);
    assert_in_order(&history(&project, json!({"action": "diff"})), &["No visible file changed."]);

    project.git(&["sparse-checkout", "disable"]);
    project.write("lib/b.py", "b = 2\n");
    commit(&project, "Change");
    project.git(&["sparse-checkout", "set", "none"]);
    let diff = history(&project, json!({"action": "diff", "revision": "HEAD~1"}));
    assert_in_order(&diff, &["1 file +1 -1.", "+1\tb = 2"]);
}

#[test]
fn an_index_that_libgit2_cannot_read_leaves_the_committed_changes() {
    let (project, _) = origin();
    project.git(&["update-index", "--split-index"]);
    let diff = history(&project, json!({"action": "diff", "revision": "HEAD~1"}));
    assert_in_order(&diff, &["Uncommitted work is left out", "+3\tthree"]);
}

#[test]
fn an_unknown_format_is_named_and_search_still_works() {
    let (project, _) = origin();
    project.git(&["config", "core.repositoryFormatVersion", "1"]);
    project.git(&["config", "extensions.fromTheFuture", "true"]);
    assert_refused(&project, blame(), "extensions.fromthefuture");
    assert_eq!(project.run(&["search", "three"]).stdout, "a.py:3:three\n");
}

#[test]
fn sha256_repositories_are_read() {
    let project = Project::new(&[("a.py", "one\n")]);
    project.git(&["init", "--object-format=sha256"]);
    let first = commit(&project, "First");
    project.write("a.py", "one\ntwo\n");
    assert_in_order(&history(&project, blame()), &[&first, "Not committed"]);
    assert_in_order(&history(&project, json!({"action": "diff"})), &["./: M a.py +1", "+2\ttwo"]);
}

#[cfg(unix)]
#[test]
fn another_user_s_repository_gets_git_s_remedy() {
    let (project, _) = origin();
    // Only root can give a folder away. For anyone else, one of root's folders stands in.
    if std::os::unix::fs::chown(&project.root, Some(4242), None).is_err() {
        project.git(&["config", "core.worktree", "/usr"]);
    }

    let remedy = format!("git config --global --add safe.directory {}", project.root.display());
    assert_refused(&project, blame(), &remedy);
    let doctor = project.run(&["doctor"]);
    assert!(doctor.code == 1 && doctor.stdout.contains(&remedy), "{doctor:#?}");
}
