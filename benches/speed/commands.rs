//! History, notes, proposals and threads on the real trees. It adds a note to each, and removes it.

use std::path::Path;

use serde_json::{Value, json};

use crate::harness::{compare, corpus, median, median_time, time};
use crate::support::client::{Client, range, uri};
use crate::support::model::{FakeModel, calls, says};
use crate::support::project::{Project, Run};

const RUNS: usize = 5;
const NOTES: &str = "askbase-benchmark-notes";

pub fn run() {
    for name in ["flask", "django", "linux"] {
        let Some(root) = corpus(name) else { continue };
        println!("\n### {name}");
        let project = Project::new(&[]).with_env([("ASKBASE_NOTES_DIR", NOTES)]);
        let answer = askbase(&project, &root, &["ask", "How are cached entries evicted?"]);
        let (thread, cited) = (answer["thread"].as_str().unwrap(), &answer["citations"][0]);
        history(&project, &root, cited["path"].as_str().unwrap());
        notes_and_threads(&project, &root, thread);
    }
}

fn askbase(project: &Project, root: &Path, args: &[&str]) -> Value {
    let run = Run::of(project.command(args).args(["--json", "--root"]).arg(root));
    assert_eq!(run.code, 0, "{run:?}");
    run.json()
}

fn history(project: &Project, root: &Path, path: &str) {
    let git = |args: &[&str]| {
        median_time(RUNS, || project.git(&[&["-C", root.to_str().unwrap()], args].concat()))
    };
    let cases: [(Value, &[&str]); 2] = [
        (json!({"action": "blame", "path": path}), &["blame", path]),
        (json!({"action": "diff"}), &["status", "--short"]),
    ];
    for (input, peer) in cases {
        let ours = median((0..RUNS).map(|_| crate::history::call(project, root, &input)).collect());
        compare(
            &format!("git_history {}", input["action"]),
            ours,
            &format!("git {}", peer[0]),
            git(peer),
        );
    }
    let mut client = Client::start(project.command(&["lsp"]), Client::init(&[root]));
    let why = json!({"question": "Why?", "intent": "history", "uri": uri(&root.join(path)), "range": range((0, 0), (9, 0))});
    println!(
        "LSP, why is it this way: {:.2?}",
        median_time(RUNS, || client.command("askbase.ask", why.clone()).unwrap())
    );
}

fn notes_and_threads(project: &Project, root: &Path, thread: &str) {
    let cli = |args: &[&str]| askbase(project, root, args);
    let model = FakeModel::respond(|request| match request.results().is_empty() {
        true => calls(
            "write_note",
            json!({"path": format!("{}.md", fastrand::u64(..)), "text": "A note."}),
        ),
        false => says("Proposed."),
    });
    let apply = |_| {
        let mut ask = project.command(&["ask", "--json", "Write a note.", "--root"]);
        let proposed = Run::of(ask.arg(root).envs(model.env())).json();
        time(|| cli(&["proposals", "apply", proposed["thread"].as_str().unwrap()]))
    };
    let times = [
        ("proposals apply", median((0..RUNS).map(apply).collect())),
        ("notes save", time(|| cli(&["notes", "save", thread]))),
        ("notes check", median_time(RUNS, || cli(&["notes", "check"]))),
        ("threads list", median_time(RUNS, || cli(&["threads", "list"]))),
        ("threads show", median_time(RUNS, || cli(&["threads", "show", thread]))),
    ];
    std::fs::remove_dir_all(root.join(NOTES)).unwrap();
    times.iter().for_each(|(command, taken)| println!("askbase {command}: {taken:.2?}"));
}
