//! `--rev` on `search`, `find` and `ask`, with no model.

use std::fs;

use super::*;

#[test]
fn search_gives_the_lines_that_git_grep_gives() {
    let (project, _) = shop();
    project.write("docs/a b/é.txt", "no url here\r\nlast url");
    project.write("logo.png", b"url\0");
    tag(&project, "v2.0.0");
    project.git(&["gc", "-q"]);
    project.write("src/client.py", "uncommitted url\n");
    project.write("untracked.py", "url\n");

    for revision in ["v1.6.3", "v2.0.0", "HEAD~1", "main"] {
        let theirs = project.git(&["-c", "core.quotepath=false", "grep", "-nI", "url", revision]);
        let ours = project.run(&["search", "--rev", revision, "url"]);
        let theirs = theirs.replace(&format!("{revision}:"), "");
        assert_eq!(
            Vec::from_iter(ours.stdout.lines()),
            Vec::from_iter(theirs.lines()),
            "{ours:#?}"
        );
    }
    assert_eq!(project.read("src/client.py"), "uncommitted url\n");
}

#[test]
fn find_and_ask_name_the_commit() {
    let (project, old) = shop();
    let found = project.run(&["find", "--json", "--rev", "v1.6.3", "retry forever spin"]).json();
    let best = &found["passages"][0];
    assert_eq!((text(&best["path"]), text(&best["revision"])), ("src/legacy.py", old.as_str()));

    let answer = project.run(&["ask", "--json", "--rev", "1.6.3", "retry_forever"]).json();
    assert_eq!(cited(&answer), [format!("src/legacy.py@{old}:1 verified")]);
    assert_eq!(answer["revision"], serde_json::json!({"name": "1.6.3", "commit": old}));
    let heading = format!("About `1.6.3` (commit {old}), not today's files.\n\nLocal answer");
    assert!(text(&answer["text"]).starts_with(&heading), "{answer:#}");

    let mention = &answer["citations"][0]["mentions"][0];
    let [start, end] = ["start", "end"].map(|end| mention[end].as_u64().unwrap() as usize);
    assert_eq!(text(&answer["text"])[start..end], format!("src/legacy.py@{old}:1-2"));
}

#[test]
fn a_root_below_the_top_sees_its_own_folder() {
    let (project, _) = shop();
    project.write("docs/retry.md", "RETRY_LIMIT\n");
    tag(&project, "v2.0.0");

    let run = project.run(&["search", "--root", "src", "--rev", "v2.0.0", "RETRY_LIMIT"]);
    assert_eq!(run.stdout, "client.py:1:RETRY_LIMIT = 9\n");
    let run = project.run(&["search", "--root", "docs", "--rev", "v1.6.3", "RETRY_LIMIT"]);
    run.assert_refused("v1.6.3 has no folder docs");
}

#[test]
fn what_is_no_commit_is_refused_in_one_line_and_starts_no_thread() {
    let (project, _) = shop();
    for (revision, cause) in [
        ("v9.9", "no revision `v9.9`: `git tag`"),
        ("--output=made", "no revision `--output=made`"),
        ("v1.6.3:src/client.py", "is not a commit"),
        ("v1.6.3..main", "is not a commit"),
        ("v1.6.3^{tree}", "is not a commit"),
        ("", "is not a commit"),
    ] {
        for command in ["ask", "find", "search"] {
            project.run(&[command, &format!("--rev={revision}"), "fetch"]).assert_refused(cause);
        }
    }
    assert_eq!(project.git(&["status", "--porcelain"]), "");
    assert_eq!(
        project.run(&["threads", "list", "--json"]).json()["threads"],
        serde_json::json!([])
    );

    let plain = Project::new(&[("a.py", "a\n")]);
    plain.run(&["search", "--rev", "v1", "a"]).assert_refused("not in a git repository");
}

#[test]
fn a_follow_up_stays_at_the_commit_until_it_is_told_otherwise() {
    let (project, old) = shop();
    project.git(&["branch", "stable", "v1.6.3"]);
    let first =
        project.run(&["ask", "--json", "--rev", "stable", "What is the retry limit?"]).json();
    project.git(&["branch", "-f", "stable", "main"]);
    let commit_of = |question| project.follow_up(&first, question)["revision"]["commit"].take();

    assert_eq!(commit_of("Now, what does fetch return?"), old.as_str());
    assert_eq!(commit_of("What does fetch return today?"), old.as_str());

    let back = ["ask", "--json", "--thread", text(&first["thread"]), "--rev", "today", "fetch"];
    assert_eq!(project.run(&back).json()["revision"], Value::Null);
    assert_eq!(commit_of("What does fetch return in v1.6.3?"), Value::Null);
    assert_eq!(commit_of("What does fetch return?"), Value::Null);
}

#[test]
fn a_follow_up_stays_at_the_commit_of_every_root() {
    let (project, _) = shop();
    let (second, third) = (Project::new(&[("pool.py", "POOL_SIZE = 4\n")]), shop().0);
    let old = second.commit("Start");
    for it in [&project, &second] {
        it.git(&["branch", "stable"]);
    }
    let roots =
        [&project, &second, &third].map(|it| ["--root", it.root.to_str().unwrap()]).concat();
    let ask = |args: &[&str]| project.run(&[&["ask", "--json"], args, &roots].concat()).json();
    let first = ask(&["--rev", "stable", "What is the pool size?"]);

    second.write("pool.py", "POOL_SIZE = 8\n");
    second.commit("Grow");
    second.git(&["branch", "-f", "stable"]);
    third.git(&["branch", "stable"]);
    let next = ask(&["--thread", text(&first["thread"]), "What is the pool size?"]);

    assert_eq!(cited(&next), [format!("project-2/pool.py@{}:1 verified", &old[..10])]);
    assert_holds(&next["warnings"].to_string(), &["project-3/ is as it is today"]);
}

#[test]
fn revisions_have_a_bounded_cache_of_their_own() {
    let (project, _) = shop();
    let cache = project.home.join("cache/askbase");
    let names = |folder: &std::path::Path| -> std::collections::BTreeSet<_> {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
    };
    project.run(&["find", "fetch"]);
    let own = names(&cache.join("index")).pop_first().unwrap();
    let before = names(&own);

    (0..40).for_each(|n| fs::create_dir_all(cache.join(format!("revisions/{n}"))).unwrap());
    assert_eq!(project.run(&["find", "--rev", "v1.6.3", "fetch"]).code, 0);
    assert_eq!((names(&own), names(&cache.join("revisions")).len()), (before, 32));
}
