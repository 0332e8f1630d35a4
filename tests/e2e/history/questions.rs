//! When, who and why about a definition, a line or a file, from the terminal.

use url::Url;

use super::*;

const FIRST: &str = "def fetch(url):\n    reply = send(url, timeout=5)\n    check_status(reply, url)\n    \
    return reply.body\n";
const OTHER: &str = "def close(pool):\n    pool.drain()\n";

struct Commits {
    added: String,
    raised: String,
    renamed: String,
    /// In their order: a comment, new layout, a move to another file, a rename of that file.
    cosmetic: [String; 4],
}

/// `fetch` in `net.py` ends up as `download` in `client.py`.
fn project() -> (Project, Commits) {
    let project = Project::new(&[("net.py", OTHER)]);
    commit(&project, "Start");
    let mut code = FIRST.to_owned();
    let mut edit = |path: &str, old: &str, new: &str, message: &str| {
        code = code.replace(old, new);
        let rest = if path == "net.py" { OTHER } else { "import os\n" };
        project.write(path, format!("{rest}\n\n{code}"));
        commit(&project, message)
    };

    let added = edit("net.py", "", "", "Add fetch\n\nThe crawler needs pages.");
    let raised = edit("net.py", "=5", "=30", "Wait longer\n\nThe proxy is slow.");
    let commented =
        edit("net.py", "(url):\n", "(url):\n    \"\"\"Gets it.\"\"\"\n    # Slow.\n", "Document");
    let renamed = edit("net.py", "fetch", "download", "Name it better");
    let wrapped = edit(
        "net.py",
        "(url, timeout=30)",
        "(\n        url,\n        timeout=30,\n    )",
        "Format",
    );
    project.write("net.py", OTHER);
    let moved = edit("web.py", "", "", "Split the module");
    project.git(&["mv", "web.py", "client.py"]);
    let cosmetic = [commented, wrapped, moved, commit(&project, "Rename the module")];
    (project, Commits { added, raised, renamed, cosmetic })
}

fn ask(project: &Project, question: &str) -> String {
    project.ask(question)["text"].as_str().unwrap().to_owned()
}

/// The commit that an answer leads with.
fn first_commit(project: &Project, question: &str) -> String {
    let answer = project.ask(question);
    answer["commits"][0]["id"].as_str().unwrap_or_else(|| panic!("{answer}")).to_owned()
}

#[test]
fn the_origin_is_found_through_renames_and_moves() {
    let (project, commits) = project();
    let text = ask(&project, "When was download introduced, and why?");
    let origin = ["Test: Add fetch (as `fetch`; in net.py", "The crawler needs pages."];
    assert_in_order(&text, &["client.py:4-12", "Introduced", &commits.added, origin[0], origin[1]]);
    assert_in_order(
        &text,
        &[&commits.renamed, "renamed from `fetch`", &commits.raised, "3 commits"],
    );
}

#[test]
fn a_definition_keeps_its_origin_when_its_owner_or_its_kind_changes() {
    let versions = [
        "class Old:\n    size = 1\n\n    def run(self):\n        start(1)\n\n\nclass near:\n    pass\n",
        "class Old:\n    size = 1\n\n    def run(self):\n        start(2)\n\n\nclass near:\n    pass\n",
        "class New:\n    size = 1\n\n    def run(self):\n        start(2)\n\n\ndef near(x):\n    return x\n",
    ];
    let project = Project::new(&[]);
    let commits = versions.map(|text| {
        project.write("a.py", text);
        commit(&project, "Change")
    });
    for question in ["When was New.run added?", "Who introduced near?"] {
        assert_eq!(first_commit(&project, question), commits[0], "{question}");
    }
}

#[test]
fn commits_that_changed_no_behaviour_never_lead() {
    let (project, commits) = project();
    assert_eq!(first_commit(&project, "When did download last change?"), commits.renamed);
    assert_eq!(first_commit(&project, "Who wrote client.py:9?"), commits.raised);
    assert_eq!(first_commit(&project, "Who wrote line 11 of client.py?"), commits.added);
    assert_eq!(first_commit(&project, "Who wrote client.py:6?"), commits.cosmetic[0]);

    let text = ask(&project, "Why is `download` this way?");
    assert_in_order(&text, &[&commits.raised, "The proxy is slow.", "timeout=5", &commits.added]);
    assert!(!text.contains("Format") && !text.contains("Document"), "{text}");
}

#[test]
fn a_file_has_an_origin_and_a_last_change() {
    let (project, commits) = project();
    assert_eq!(first_commit(&project, "When was client.py added?"), commits.cosmetic[2]);
    project.write("net.py", format!("# Closes.\n{OTHER}"));
    commit(&project, "Document");
    assert_eq!(first_commit(&project, "When did net.py last change?"), commits.cosmetic[2]);
}

#[test]
fn a_change_of_block_or_inside_a_string_is_no_mere_layout() {
    let cases = [
        ("a.py", "def run(x):\n    if x:\n        a()\n        b()\n", "        b()", "    b()"),
        ("a.py", "def run(x):\n    a()\n    b()\n", "    b()\n", ""),
        ("a.go", "package a\n\nfunc run() string {\n\treturn \"a b\"\n}\n", "a b", "ab"),
        ("a.rb", "def run(x)\n  x =~ /a#{b}/ # Why.\nend\n", "{b}", "{c}"),
    ];
    for (path, text, old, new) in cases {
        let project = Project::new(&[(path, text)]);
        commit(&project, "Add");
        project.write(path, text.replace(old, new));
        let changed = commit(&project, "Change");
        project.write(path, project.read(path).replace("Why.", "Because."));
        commit(&project, "Reword");
        assert_eq!(first_commit(&project, "When did `run` last change?"), changed, "{text}");
    }
}

#[test]
fn both_sides_of_a_merge_are_told_and_the_merge_is_not() {
    let text = "def run():\n    first(1)\n    a()\n    b()\n    c()\n    last(1)\n";
    let project = Project::new(&[("a.py", text)]);
    let added = commit(&project, "Add");
    let sides = [("side", "first"), ("trunk", "last")].map(|(branch, call)| {
        project.git(&["checkout", "-b", branch, "main"]);
        project.write("a.py", text.replace(&format!("{call}(1)"), &format!("{call}(2)")));
        commit(&project, "Raise")
    });
    project.git(&["merge", "side", "-m", "Join"]);

    let text = ask(&project, "Why is `run` this way?");
    assert_in_order(&text, &[&sides[0], "wrote line 2", &added]);
    assert_in_order(&text, &[&sides[1], "wrote line 6", &added]);
    assert!(!text.contains("Join"), "{text}");
}

#[test]
fn at_a_revision_the_history_starts_there() {
    let (project, Commits { raised, renamed, cosmetic, .. }) = project();
    let run = project.run(&["ask", "--json", "--rev", &cosmetic[0], "When did fetch last change?"]);
    let text = run.json()["text"].as_str().unwrap().to_owned();
    assert_in_order(&text, &["Last changed", &raised]);
    assert!(!text.contains(&renamed) && !text.contains("committed yet"), "{text}");
}

#[test]
fn a_shallow_clone_claims_no_origin() {
    let (origin, commits) = project();
    let project = Project::new(&[]);
    project.git(&["clone", "--depth=5", Url::from_file_path(&origin.root).unwrap().as_str(), "."]);
    for question in ["When was download introduced?", "When was net.py added?"] {
        let text = ask(&project, question);
        assert_in_order(&text, &["history is cut at", &commits.cosmetic[0], "--unshallow"]);
        assert!(!text.contains("Introduced"), "{text}");
    }
}

#[test]
fn code_that_came_from_a_hidden_file_shows_nothing_of_it() {
    let project = Project::new(&[("private/a.py", &FIRST.replace("=5", "=1234"))]);
    commit(&project, "Add");
    project.git(&["rm", "-q", "private/a.py"]);
    project.write("a.py", FIRST);
    commit(&project, "Publish");
    project.write(".askbase.toml", "exclude = [\"private/\"]\n");

    let text = ask(&project, "Why is `fetch` this way?");
    assert!(
        text.contains("policy hides") && !text.contains("1234") && !text.contains("private"),
        "{text}"
    );
}

#[test]
fn a_move_may_take_two_commits() {
    let project = Project::new(&[("net.py", FIRST)]);
    let added = commit(&project, "Add");
    project.git(&["rm", "-q", "net.py"]);
    commit(&project, "Out with it");
    project.write("web.py", FIRST);
    commit(&project, "In with it");
    assert_eq!(first_commit(&project, "When was fetch introduced?"), added);
}

#[test]
fn an_option_has_the_history_of_its_line() {
    let project = Project::new(&[("cli.py", "import os\n")]);
    commit(&project, "Start");
    project.write("cli.py", "import os\nparser.add_argument('--dry-run')\n");
    let added = commit(&project, "Add the option");
    assert_eq!(first_commit(&project, "When was the --dry-run option introduced?"), added);
}

#[test]
fn a_line_that_is_not_there_is_the_whole_answer() {
    let (project, _) = project();
    let text = ask(&project, "Who wrote client.py:99?");
    assert!(
        text.contains("client.py has 12 lines, and no line 99.") && !text.contains("```"),
        "{text}"
    );
}

#[test]
fn a_message_stays_text() {
    let project = Project::new(&[("a.py", FIRST)]);
    commit(&project, "Fix __init__ <b> ![x](http://example.com/x)\n\n# Big\n```\nrest");
    let text = ask(&project, "When was fetch added?");
    assert_in_order(&text, &[r"\_\_init\_\_ \<b> !\[x]", r"> \# Big rest"]);
}

#[test]
fn a_question_about_how_the_code_runs_gets_no_history() {
    let (project, _) = project();
    for question in ["Why does download fail?", "When is download called?"] {
        assert_eq!(project.ask(question)["commits"], Value::Null, "{question}");
    }
}

#[test]
fn a_model_is_briefed_with_the_same_commits() {
    let (project, Commits { added, raised, .. }) = project();
    let reply = format!("Commit {added} added it, as net.py@{added}:5 (`def fetch(url):`).");
    let model = FakeModel::script([says(reply)]);
    let answer = project.with_env(model.env()).ask("When was download introduced, and why?");

    let briefing = ["def download", "Introduced", &added, "The crawler needs pages.", &raised];
    assert_in_order(&model.request(0).first_text(), &briefing);
    assert_eq!(statuses(&answer, "citations"), ["verified"]);
    assert_eq!(statuses(&answer, "commits"), ["verified"]);
}

#[test]
fn each_body_of_a_name_in_one_file_has_its_history_told() {
    let stub = "@overload\ndef read_key(raw: int): ...\n";
    let plain = "def read_key(raw):\n    return decode(raw)\n";
    let project = Project::new(&[("keys.py", &format!("{stub}{plain}"))]);
    commit(&project, "Add the plain way");
    let fast = "if FAST:\n    def read_key(raw):\n        return native.parse_quickly(raw, 4)\n";
    project.write("keys.py", format!("{fast}{stub}{plain}"));
    commit(&project, "Add the fast way");

    let answer = project.ask("Who last changed read_key?");
    let told = answer["text"].as_str().unwrap();
    assert_in_order(told, &["Add the fast way", "Add the plain way"]);
    assert!(!told.contains("Not told"), "{told}");
}

#[test]
fn a_run_at_a_revision_can_read_today_s_log() {
    let (project, commits) = project();
    let log = serde_json::json!({"action": "log", "revision": "today"});
    let asked = exchange(&project, &["--rev", &commits.added], "git_history", log, "Done.");
    assert_in_order(&asked.text, &["Rename the module", "Add fetch"]);
}
