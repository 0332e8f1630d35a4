//! Whatever showed a file's lines, names or path loses them once the file is hidden.

use serde_json::{Value, json};

use crate::support::model::{FakeModel, Protocol, Step, calls, overflows, says};
use crate::support::project::{Project, Run};

const DEAL: &str = "\
import os

class Takeover:
    def haggle(self, total):
        return total * 48213

def quokka(total):
    rebate = Takeover().haggle(total)
    return total - rebate
";
const TILL: &str = "def checkout(total):\n    rebate = 7\n    return total - rebate\n";
const PRIVATE: [&str; 4] = ["Takeover", "haggle", "quokka", "48213"];
/// It matches nothing, so its briefing shows no code.
const IDLE: &str = "Could zebras yodel?";

/// A question, and what the model does for it. With no steps, the answer is local.
pub struct Scene {
    pub question: String,
    steps: Vec<Step>,
}

fn scene(name: &str, steps: impl IntoIterator<Item = Step>) -> Scene {
    Scene { question: format!("{IDLE} ({name})"), steps: steps.into_iter().collect() }
}

fn call(name: &str, tool: &str, arguments: Value) -> Scene {
    scene(name, [calls(tool, arguments), says("Done.")])
}

fn local(question: &str) -> Scene {
    Scene { question: question.into(), steps: Vec::new() }
}

pub fn project() -> Project {
    let date = "2024-05-01T12:00:00Z";
    let files = [("src/deal.py", DEAL), ("src/till.py", TILL), (".env", "MODE=x\n")];
    let project =
        Project::new(&files).with_env([("GIT_AUTHOR_DATE", date), ("GIT_COMMITTER_DATE", date)]);
    // So many better matches that the briefing has only a lead left for the deal.
    for shop in 0..12 {
        let text = format!("def rebate_total_{shop}(total, rebate):\n    return total - rebate\n");
        project.write(&format!("shops/rebate_{shop}.py"), text);
    }
    project.commit("Start");
    project.write("src/deal.py", DEAL.replace("total * 48213", "total * 48213 + 1"));
    project.commit("Round up");
    project.write("src/deal.py", DEAL.replace("total * 48213", "total * 48213 + 2"));
    project
}

/// Each way in which the last release showed something of `src/deal.py`.
pub fn scenes() -> Vec<Scene> {
    let history = |name, mut arguments: Value| {
        arguments["path"] = "src/deal.py".into();
        call(name, "git_history", arguments)
    };
    let search = || calls("search", json!({"pattern": "total *"}));
    let outline = || calls("read_file", json!({"path": "src/deal.py", "symbol": "absent"}));
    let delegate = calls("delegate", json!({"task": "Look around."}));

    vec![
        Scene {
            question: "How is a rebate taken from the total?".into(),
            steps: vec![says("No."), says("No.")],
        },
        call("ranked", "find_code", json!({"queries": ["rebate total"]})),
        scene("matches", [search(), says("Done.")]),
        scene("outline", [outline(), says("It has a class Takeover, and `quokka`.")]),
        call("lines", "read_file", json!({"path": "src/deal.py", "start_line": 7})),
        call("changes", "git_history", json!({"action": "diff"})),
        call("commit", "git_history", json!({"action": "show"})),
        history("blame", json!({"action": "blame"})),
        history("log", json!({"action": "log", "start_line": 5})),
        scene("paused", [outline().and_calls("ask_user", json!({"question": "Go on?"}))]),
        scene("restarted", [outline(), overflows(8000), says("So far, nothing."), says("Done.")]),
        scene(
            "delegated",
            [
                delegate,
                calls("read_file", json!({"path": "src/deal.py"})),
                says("A Takeover."),
                says("Done."),
            ],
        ),
        local("Explain src/deal.py:5"),
        local("Why was src/deal.py:5 changed?"),
        local("What are my uncommitted changes?"),
    ]
}

/// It shows another file, and remarks that `.env` was skipped.
pub fn harmless_scene() -> Scene {
    let reads = calls("read_file", json!({"path": "src/till.py"}))
        .and_calls("read_file", json!({"path": ".env"}))
        .and_calls("search", json!({"pattern": "MODE=x"}));
    scene("harmless", [reads.thinking("Look first."), says("See src/till.py:2.")])
}

pub fn ask(project: &Project, thread: Option<&str>, scene: Scene) -> (Value, FakeModel) {
    let mut command = project.command(&["ask", "--json", &scene.question]);
    command.args(thread.iter().flat_map(|thread| ["--thread", thread]));
    let is_local = scene.steps.is_empty();
    let model = FakeModel::script(scene.steps).speaking(Protocol::Anthropic);
    if !is_local {
        command.envs(model.env());
    }
    (Run::of(&mut command).json(), model)
}

/// What the model is sent for a follow-up.
pub fn sent_again(project: &Project, thread: &str) -> String {
    ask(project, Some(thread), scene("again", [says("Done.")])).1.received_text()
}

pub fn shown(project: &Project, thread: &str) -> String {
    let ways = [&["show"][..], &["show", "--json"], &["export"]];
    let print = |way: &[&str]| {
        let run = project.run(&[&["threads"], way, &[thread]].concat());
        assert_eq!(run.stderr, "", "{run:?}");
        run.stdout
    };
    ways.map(print).concat()
}

pub fn is_private(text: &str) -> bool {
    PRIVATE.iter().any(|word| text.contains(word))
}

pub fn hide(project: &Project, path: &str) {
    project.write(".askbase.toml", format!("exclude = ['{path}']"));
}

#[test]
fn lines_leads_outlines_and_suggestions_are_left_out_and_nothing_else() {
    let searches = [
        calls("delegate", json!({"task": "Look around."})),
        calls("search", json!({"pattern": "total *"})),
        says("It is times 48213."),
        says("The factor is 48213."),
    ];
    let repeats = [
        calls("read_file", json!({"path": "src/deal.py", "symbol": "absent"})),
        calls("search", json!({"pattern": "quokka"}))
            .and_calls("read_file", json!({"symbol": "Takeover.haggle"})),
        says("It will haggle, in quokka."),
    ];
    let new_scenes = [
        call("slip", "read_file", json!({"symbol": "hagle"})),
        scene("searched", searches),
        scene("repeated", repeats),
        Scene { question: "Where is `quoka` used?".into(), steps: vec![says("No."), says("No.")] },
    ];

    let project = project();
    for scene in scenes().into_iter().chain(new_scenes) {
        let question = scene.question.clone();
        hide(&project, "nothing");
        let (answer, model) = ask(&project, None, scene);
        let thread = answer["thread"].as_str().unwrap();
        let before = model.received_text() + &answer.to_string();
        assert!(is_private(&before) || question.contains("paused"), "{question}: {before}");

        hide(&project, "src/deal.py");
        let (shown, sent) = (shown(&project, thread), sent_again(&project, thread));
        assert!(!is_private(&shown), "{question}: {shown}");
        assert!(!is_private(&sent) && sent.contains("[left out"), "{question}: {sent}");

        let kept = model.received_text();
        let kept = kept.lines().filter(|line| line.contains("rebate_total_"));
        kept.for_each(|line| assert!(sent.contains(line), "{question} lost {line}: {sent}"));
    }
}

#[test]
fn a_listing_loses_the_hidden_entries_alone() {
    let project = project();
    let lists = calls("list_files", json!({}))
        .and_calls("list_files", json!({"directory": "src"}))
        .and_calls("read_file", json!({"path": "src/deel.py"}));
    let (answer, model) = ask(&project, None, scene("listed", [lists, says("Done.")]));
    assert!(model.received_text().contains("src/: deal.py till.py"));

    project.write(".ignore", "deal.py\nshops/\n");
    let sent = sent_again(&project, answer["thread"].as_str().unwrap());
    let rest = "src/: [left out: from a file that is now hidden] till.py";
    assert!(sent.contains(rest), "{sent}");
    // Only the remark on what a search skipped may name a hidden file.
    for line in sent.lines().filter(|line| !line.contains("Skipped:")) {
        assert!(!line.contains("deal.py") && !line.contains("shops"), "{sent}");
    }
}

#[test]
fn what_was_hidden_all_along_changes_no_thread() {
    let project = project();
    project.write("build/kept.txt", "tracked\n");
    project.commit("Track a file in a folder that will be ignored");
    project.write(".gitignore", "build/\n");

    let (answer, first) = ask(&project, None, harmless_scene());
    assert!(first.received_text().contains("build/"));
    let (_, second) = ask(&project, answer["thread"].as_str(), scene("again", [says("Done.")]));
    assert!(second.request(0).extends(&first.request(1)), "{}", second.received_text());
}

#[test]
fn sources_follow_a_file_when_the_roots_change() {
    let project = project();
    let outline = json!({"path": "src/deal.py", "symbol": "absent"});
    let (answer, _) = ask(&project, None, call("outline", "read_file", outline));
    hide(&project, "src/deal.py");

    for root in ["src", "shops"] {
        let model = FakeModel::script([says("Done.")]);
        let thread = answer["thread"].as_str().unwrap();
        Run::of(
            project.command(&["ask", "--root", root, "--thread", thread, IDLE]).envs(model.env()),
        );
        let sent = model.received_text();
        assert!(!is_private(&sent) && !sent.contains("deal.py till.py"), "{root}: {sent}");
        assert!(sent.contains("[left out"), "{root}: {sent}");
    }
}

#[test]
fn an_answer_loses_a_hidden_files_excerpt_and_keeps_the_others() {
    let project = project();
    let reads = calls("read_file", json!({"path": "src/deal.py"}))
        .and_calls("read_file", json!({"path": "src/till.py"}));
    let reply = says("Here:\n\n```src/deal.py:1-5\n```\n\nAnd:\n\n```src/till.py:1-2\n```\n");
    let (answer, _) = ask(&project, None, scene("excerpts", [reads, reply]));
    let thread = answer["thread"].as_str().unwrap();
    assert!(shown(&project, thread).contains("import os"));

    hide(&project, "src/deal.py");
    project.run(&["notes", "save", thread, "kept"]);
    let saved = project.read("notes/kept.md");
    for text in [shown(&project, thread), saved, sent_again(&project, thread)] {
        assert!(!is_private(&text) && !text.contains("import os"), "{text}");
        assert!(text.contains("rebate = 7"), "{text}");
    }

    let answer = &project.run(&["threads", "show", "--json", thread]).json()["answers"][0];
    let [block] = &answer["code_blocks"].as_array().unwrap()[..] else { panic!("{answer}") };
    let [start, end] = ["start", "end"].map(|it| block["code"][it].as_u64().unwrap() as usize);
    assert_eq!(
        &answer["text"].as_str().unwrap()[start..end],
        "def checkout(total):\n    rebate = 7"
    );
}
