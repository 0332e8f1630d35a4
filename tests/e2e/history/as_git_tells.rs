//! Releases, authors, ignored commits and a branch's base are what git makes of them.

use serde_json::json;

use super::generated::{Shape, repository};
use super::*;

#[test]
fn a_commit_is_named_with_the_first_release_that_held_it() {
    let project = Project::new(&[("a.py", "def first():\n    return 1\n")]);
    let first = commit(&project, "Add first");
    assert_in_order(&history(&project, json!({"action": "show"})), &["No tag names a release."]);

    ["v0.9.0", "nightly"].iter().for_each(|tag| drop(project.git(&["tag", tag])));
    project.write("b.py", "def second():\n    return 2\n");
    let second = commit(&project, "Add second");
    project.git(&["tag", "v0.10.0rc1"]);
    let third = commit(&project, "Release");
    project.git(&["tag", "-am", "Release", "v0.10.0"]);
    let fourth = commit(&project, "Try more");
    project.git(&["tag", "v0.11.0-beta.1"]);
    let fifth = commit(&project, "Go on");
    project.git(&["tag", "backup-2"]);

    let log = history(&project, json!({"action": "log"}));
    let releases = [
        (fifth, "in no release"),
        (fourth, "only in the pre-release v0.11.0-beta.1"),
        (third, "released in v0.10.0"),
        (second.clone(), "released in v0.10.0, after v0.10.0rc1"),
        (first, "released in v0.9.0"),
    ];
    for (line, (id, release)) in log.lines().zip(releases) {
        assert!(line.starts_with(&id) && line.ends_with(&format!("({release})")), "{log}");
    }

    let shown = history(&project, json!({"action": "show", "revision": second}));
    assert_in_order(&shown, &["Add second (released in v0.10.0"]);
    let answer = project.ask("In which version was `second` added?");
    assert_in_order(answer["text"].as_str().unwrap(), &[&second, "released in v0.10.0"]);
}

#[test]
fn releases_agree_with_git_on_generated_histories() {
    for seed in 0..3 {
        let project = Project::new(&[]);
        let shape = Shape { commits: 28, files: 3, lines: 5, merges: 15, renames: 0, skew: 9 };
        repository(&project, shape, seed);
        let by_date = project.git(&["log", "--format=%ct %H"]);
        let mut by_date: Vec<_> = by_date.lines().collect();
        by_date.sort();
        for (number, line) in by_date.iter().enumerate().step_by(4) {
            project.git(&["tag", &format!("v1.{number}"), line.split(' ').nth(1).unwrap()]);
        }

        for line in history(&project, json!({"action": "log"})).lines() {
            let tags = project.git(&["tag", "--sort=v:refname", "--contains", &line[..10]]);
            let first = tags.lines().next().map(|tag| format!("(released in {tag})"));
            assert!(line.ends_with(&first.unwrap_or("(in no release)".into())), "{seed}: {line}");
        }
    }
}

#[test]
fn authors_are_named_as_the_mailmap_has_them() {
    let project = Project::new(&[("a.py", "x = 1\n")]);
    commit(&project, "First");
    project.write(".mailmap", "Zoë Newname <test@example.com>\n");
    for input in [json!({"action": "log"}), json!({"action": "blame", "path": "a.py"})] {
        assert_in_order(&history(&project, input), &["Zoë Newname: First"]);
    }

    project.write("../people", "Other Name <test@example.com>\n");
    project.git(&["config", "mailmap.file", project.root.join("../people").to_str().unwrap()]);
    assert_in_order(&history(&project, json!({"action": "show"})), &["Other Name: First"]);
}

#[test]
fn blame_and_stories_pass_over_the_commits_that_the_project_ignores() {
    let before =
        "def greet(name):\n    title = dict(de='Herr', en='Mr')\n    return '%s!' % name\n";
    let project = Project::new(&[("a.py", before)]);
    let first = commit(&project, "Greet");
    let after = "def greet(name):\n    title = {\"de\": \"Herr\", \"en\": \"Mr\"}\n    return f\"{name}!\"\nQUUX = 42\n";
    project.write("a.py", after);
    let sweep = project.commit("Modernise");
    let blame = || history(&project, json!({"action": "blame", "path": "a.py"}));
    assert_in_order(&blame(), &[&first, "1\t", &sweep[..10], "2\t"]);

    let assert_ignored = || {
        assert_in_order(&blame(), &[&first, "\n1\t", "\n2\t", "\n3\t", &sweep[..10], "\n4\t"]);
        let answer = project.ask("When did greet last change?");
        assert_in_order(answer["text"].as_str().unwrap(), &["not changed since", &first]);
    };
    project.write("revs.txt", format!("# Style\r\n{sweep} # all of it\r\n"));
    project.git(&["config", "blame.ignoreRevsFile", "revs.txt"]);
    assert_ignored();

    project.git(&["config", "--unset", "blame.ignoreRevsFile"]);
    project.write(".git-blame-ignore-revs", format!("\u{feff}{sweep}"));
    assert_ignored();
}

#[test]
fn a_branch_s_base_is_the_nearest_of_its_remotes_default_branches() {
    let project = Project::new(&[("a.py", "x = 1\n")]);
    commit(&project, "Start");
    project.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    project.git(&["checkout", "-qb", "topic"]);
    project.write("theirs.py", "y = 1\n");
    commit(&project, "Work of others");
    project.git(&["update-ref", "refs/remotes/upstream/next", "HEAD"]);
    project.git(&["symbolic-ref", "refs/remotes/upstream/HEAD", "refs/remotes/upstream/next"]);
    for remote in ["origin", "upstream"] {
        project.git(&["remote", "add", remote, "../nowhere"]);
    }
    project.write("mine.py", "z = 1\n");
    commit(&project, "My work");

    let diff = history(&project, json!({"action": "diff"}));
    assert_in_order(&diff, &["(upstream/next)", "My work", "1 file +1."]);
    assert!(!diff.contains("theirs") && !diff.contains("of others"), "{diff}");
}
