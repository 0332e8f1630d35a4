//! `threads export`: which lines get a link, to which commit, and what a host is given to render.

use pulldown_cmark::{Event, Parser, Tag};
use serde_json::json;

use super::*;
use crate::support::project::Run;

const REMOTE: &str = "https://someone:walrus42@github.com/acme/shop.git";
const TIMEOUT: &str = "It is in src/config.py:3 (`REQUEST_TIMEOUT_SECONDS = 30`).";

/// Commits, and records that a remote has the commit, as a push would.
fn push(project: &Project, remote: &str) -> String {
    let commit = project.commit("Work");
    project.git(&["update-ref", &format!("refs/remotes/{remote}/main"), &commit]);
    commit
}

fn pushed(project: Project) -> (Project, String) {
    let commit = push(&project, "origin");
    project.git(&["remote", "add", "origin", REMOTE]);
    (project, commit)
}

/// The thread in which a model reads a file and then replies.
fn answered(project: &Project, path: &str, reply: &str) -> String {
    let steps = [calls("read_file", json!({"path": path})), says(reply), says(reply)];
    thread_of(project, steps, &[QUESTION])
}

fn thread_of(project: &Project, steps: impl IntoIterator<Item = Step>, args: &[&str]) -> String {
    let model = FakeModel::script(steps);
    let run = Run::of(project.command(&["ask", "--json"]).args(args).envs(model.env()));
    text(&run.json()["thread"]).to_owned()
}

fn export(project: &Project, thread: &str) -> String {
    let run = project.run(&["threads", "export", thread]);
    assert!(run.code == 0 && !run.stdout.contains("walrus"), "{run:#?}");
    run.stdout
}

fn links(markdown: &str) -> Vec<String> {
    let target = |event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => Some(dest_url.to_string()),
        Event::Start(Tag::Image { .. }) | Event::Html(_) | Event::InlineHtml(_) => {
            panic!("active markup in {markdown}")
        }
        _ => None,
    };
    Parser::new(markdown).filter_map(target).collect()
}

fn blob(commit: &str, rest: &str) -> String {
    format!("https://github.com/acme/shop/blob/{commit}/{rest}")
}

#[test]
fn links_have_the_pushed_commits_lines_and_unpushed_lines_get_none() {
    let (project, first) = pushed(shop());
    project.write("src/config.py", format!("COMMITTED = 1\n{CONFIG}"));
    project.commit("Local");
    project.write("src/config.py", format!("TYPED = 2\nCOMMITTED = 1\n{CONFIG}"));
    let reply = "See src/config.py:5-6, src/config.py:1, src/config.py:2 and src/config.py:2-3.";
    let thread = answered(&project, "src/config.py", reply);

    let markdown = export(&project, &thread);
    assert_eq!(links(&markdown), [blob(&first, "src/config.py#L3-L4")]);
    let marks =
        ["[config.py:3-4](", "`src/config.py:1` (not pushed)", "3 citations: the lines are not"];
    assert_holds(&markdown, &marks);

    let second = push(&project, "origin");
    let wanted =
        ["L5-L6", "L1", "L2", "L2-L3"].map(|it| blob(&second, &format!("src/config.py#{it}")));
    assert_eq!(links(&export(&project, &thread)), wanted);
}

#[test]
fn an_unpushed_twin_or_reformatting_of_pushed_lines_gets_no_link() {
    let (project, _) = pushed(shop());
    let twin = "\ndef environment():\n    return os.environ\n";
    project.write("src/config.py", CONFIG.replace("RETRIES = 3", "RETRIES=3") + twin);
    let thread = answered(&project, "src/config.py", "See src/config.py:4 and src/config.py:10.");
    assert_eq!(links(&export(&project, &thread)), [""; 0]);
}

#[test]
fn renamed_changed_and_unverified_citations_say_what_is_true() {
    let (project, first) = pushed(shop());
    let thread = answered(&project, "src/config.py", &format!("{TIMEOUT} Also src/absent.py:9."));
    let pinned = [blob(&first, "src/config.py#L3")];

    project.git(&["mv", "src/config.py", "src/settings.py"]);
    let markdown = export(&project, &thread);
    assert_eq!(links(&markdown), pinned);
    assert_holds(&markdown, &["`src/absent.py:9` (unverified)"]);

    let second = push(&project, "origin");
    project.write("src/settings.py", format!("# Limits\n{CONFIG}"));
    assert_eq!(links(&export(&project, &thread)), [blob(&second, "src/settings.py#L3")]);

    project.git(&["reset", "--hard", &first]);
    project.write("src/config.py", CONFIG.replace("= 30", "= 60"));
    assert_holds(&export(&project, &thread), &[&format!("({}) (changed)", pinned[0])]);
    push(&project, "origin");
    assert_holds(&export(&project, &thread), &["`src/config.py:3` (changed)"]);
}

#[test]
fn a_citation_of_history_links_to_its_own_commit_if_that_is_pushed() {
    let (project, old) = pushed(shop());
    project.write("src/config.py", CONFIG.replace("= 30", "= 45"));
    push(&project, "origin");
    project.write("src/config.py", CONFIG.replace("= 30", "= 60"));
    let local = project.commit("Local");

    let show = |id| json!({"action": "show", "revision": id, "path": "src/config.py"});
    let reads = calls("git_history", show(&old)).and_calls("git_history", show(&local));
    let reply =
        format!("See src/config.py@{}:3, then src/config.py@{}:3.", &old[..10], &local[..10]);
    let markdown = export(&project, &thread_of(&project, [reads, says(&reply)], &[QUESTION]));
    assert_eq!(links(&markdown), [blob(&old, "src/config.py#L3")]);
    assert_holds(&markdown, &[":3` (not pushed)"]);
}

#[test]
fn the_remote_is_one_that_has_the_lines_and_whose_host_is_known() {
    let project = shop();
    let thread = answered(&project, "src/config.py", TIMEOUT);
    assert_holds(&export(&project, &thread), &["no git repository", "SECONDS = 30"]);
    let commit = push(&project, "origin");
    assert_holds(&export(&project, &thread), &["not pushed"]);

    project.git(&["remote", "add", "origin", "git@git.example.test:acme/shop.git"]);
    project.git(&["remote", "add", "empty", REMOTE]);
    assert_holds(&export(&project, &thread), &["no known code host"]);

    let link = || links(&export(&project, &thread)).concat().replace(&commit, "C");
    project.git(&["remote", "add", "fork", "lab:team/sub/shop"]);
    project.git(&[
        "config",
        "--global",
        "url.ssh://git@gitlab.example.test:2222/.insteadOf",
        "lab:",
    ]);
    project.git(&["update-ref", "refs/remotes/fork/topic", &commit]);
    let fork = "https://gitlab.example.test/team/sub/shop/-/blob/C/src/config.py#L3";
    assert_eq!(link(), fork);

    project.git(&["config", "askbase.origin.host", "gitea"]);
    assert_eq!(link(), "https://git.example.test/acme/shop/src/commit/C/src/config.py#L3");
    project.git(&["config", "askbase.origin.url", "http://web.example.test:3000/a/b"]);
    assert_eq!(link(), "http://web.example.test:3000/a/b/src/commit/C/src/config.py#L3");
    project.git(&["config", "branch.main.remote", "fork"]);
    assert_eq!(link(), fork);
}

#[test]
fn an_alias_in_ssh_s_configuration_stands_for_its_host() {
    let (project, commit) = pushed(shop());
    let thread = answered(&project, "src/config.py", TIMEOUT);
    let config = "Host github-personal.com work\n  HostName ssh.github.com\n\
        Host gitlab.example.test\n  HostName 192.0.2.7\n";
    std::fs::create_dir(project.home.join(".ssh")).unwrap();
    std::fs::write(project.home.join(".ssh/config"), config).unwrap();

    let link = format!("https://github.com/acme/shop/blob/{commit}/src/config.py#L3");
    for (host, wanted) in
        [("github-personal.com", link.as_str()), ("work", &link), ("gitlab.example.test", "")]
    {
        project.git(&["remote", "set-url", "origin", &format!("git@{host}:acme/shop.git")]);
        assert_eq!(links(&export(&project, &thread)).concat(), wanted, "{host}");
    }
}

#[test]
fn a_path_starts_at_the_top_of_its_own_repository_from_any_folder() {
    let (project, commit) = pushed(Project::new(&[("app/read me (1).md", "# One\nTwo\n")]));
    let reply = "See `read me (1).md:2`.";
    let steps = [calls("read_file", json!({"path": "read me (1).md"})), says(reply)];
    let thread = thread_of(&project, steps, &["--root", "app", QUESTION]);

    for folder in [project.root.join("app"), project.root.clone(), project.home.clone()] {
        let run = Run::of(project.command(&["threads", "export", &thread]).current_dir(folder));
        assert_eq!(links(&run.stdout), [blob(&commit, "app/read%20me%20%281%29.md?plain=1#L2")]);
    }
}

#[test]
fn a_linked_work_tree_of_a_shallow_clone_has_links_despite_other_line_ends() {
    let project = shop();
    project.commit("Cut off");
    let commit = project.commit("Kept");
    let source = crate::support::client::uri(&project.root);
    project.git(&["clone", "--depth=1", &source, "../shallow"]);
    project.git(&["-C", "../shallow", "remote", "set-url", "origin", REMOTE]);
    project.git(&["-C", "../shallow", "worktree", "add", "../linked"]);
    project.write("../linked/src/config.py", CONFIG.replace('\n', "\r\n"));
    project.git(&["-C", "../linked", "commit", "--allow-empty", "-m", "Local"]);

    let steps = [calls("read_file", json!({"path": "src/config.py"})), says(TIMEOUT)];
    let thread = thread_of(&project, steps, &["--root", "../linked", QUESTION]);
    assert_eq!(links(&export(&project, &thread)), [blob(&commit, "src/config.py#L3")]);
}

#[test]
fn a_repository_that_was_named_by_its_url_has_links() {
    let project = shop();
    let commit = project.commit("Start");
    project.git(&["config", "--global", "askbase.origin.url", REMOTE]);
    let url = crate::support::client::uri(&project.root);

    let steps = [calls("read_file", json!({"path": "src/config.py"})), says(TIMEOUT)];
    let thread = thread_of(&project, steps, &["--root", &url, QUESTION]);
    assert_eq!(links(&export(&project, &thread)), [blob(&commit, "src/config.py#L3")]);
}

#[test]
fn a_file_that_hosts_number_differently_gets_no_link() {
    let (project, _) = pushed(Project::new(&[("old.c", "int a;\rint b;\r")]));
    let markdown = export(&project, &answered(&project, "old.c", "See old.c:2."));
    assert_holds(&markdown, &["`old.c:2`", "numbers the lines"]);
}

#[test]
fn the_whole_thread_is_harmless_on_a_host_and_obeys_todays_policy() {
    let (project, commit) = pushed(shop());
    let thread = answered(&project, "src/config.py", TIMEOUT);
    let hostile = "![x](https://example.test/x.png) <img src=x> [a](https://example.test) www.example.test\n\n\
        Ask @octocat or a@example.test, it fixes #12.\n/close\n\n```mermaid\ngraph TD\n@kept #1";
    thread_of(
        &project,
        [says(hostile)],
        &["--thread", &thread, "And <b>@this</b>?\n\n```\n![y](z)"],
    );

    let markdown = export(&project, &thread);
    assert_eq!(links(&markdown), [blob(&commit, "src/config.py#L3")]);
    let parts = [
        "## Could zebras yodel?\n\nIt is in [config.py:3](",
        "## And \\<b>`@this`\\</b>?\n\n````\n```\n![y](z)\n````",
        "`www.example.test`",
        "Ask `@octocat` or `a@example.test`, it fixes `#12`.\n`/close`",
        "```text\ngraph TD\n@kept #1\n```",
    ];
    assert_holds(&markdown, &parts);

    project.write(".askbase.toml", "exclude = ['src/config.py']");
    let markdown = export(&project, &thread);
    assert!(links(&markdown).is_empty() && !markdown.contains("SECONDS"), "{markdown}");
}
