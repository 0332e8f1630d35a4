//! The evidence for a question: as a local answer, and as the model's first message.

use super::*;

#[test]
fn with_nothing_set_up_the_answer_is_the_cited_evidence() {
    let question = "Where is the request timeout configured, and what is its default?";
    let run = shop().run(&["ask", question]);
    assert_holds(
        &run.stdout,
        &["Local answer", "src/config.py:", "    3 REQUEST_TIMEOUT_SECONDS = 30", "ASKBASE_MODEL"],
    );
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    let answer = shop().ask(question);
    assert_eq!(
        (text(&answer["kind"]), text(&answer["citations"][0]["path"])),
        ("local", "src/config.py")
    );
}

#[test]
fn an_absent_subject_is_said_to_be_absent_with_what_was_searched() {
    let project = shop();
    project.write(".env", "A=1");
    let run = project.run(&["ask", QUESTION]);
    assert_holds(
        &run.stdout,
        &[
            "nothing in this workspace matches",
            "Searched 2 files for: ",
            "yodel",
            "1 secret (.env)",
        ],
    );
    assert_eq!(run.code, 1);
    assert_eq!(Project::new(&[]).run(&["ask", QUESTION]).code, 1);
}

#[test]
fn a_definition_is_found_with_no_model_request() {
    let (project, model) = scripted(shop(), []);
    for question in
        ["load", "`load()`", "Where is load defined?", "where is the `load` function defined"]
    {
        let answer = project.ask(question);
        assert_eq!(
            (text(&answer["kind"]), cited(&answer)),
            ("local", vec!["src/config.py:6-7 verified".into()])
        );
    }
    assert!(model.requests().is_empty());
}

#[test]
fn the_first_request_holds_a_map_and_citable_passages() {
    let (project, model) = scripted(shop(), [says("30 s: src/config.py:3 (`= 30`).")]);
    let answer = project.ask("What is the request timeout?");
    assert_holds(
        &model.request(0).first_text(),
        &[
            "src/: client.py config.py",
            "timeout (in 1)",
            "3\tREQUEST_TIMEOUT_SECONDS = 30",
            "# Question\nWhat is",
        ],
    );
    assert_eq!(
        (cited(&answer), model.requests().len()),
        (vec!["src/config.py:3-3 verified".into()], 1)
    );
}

#[test]
fn a_named_file_or_line_is_in_the_briefing() {
    assert_holds(&briefing(shop(), "Could zebras yodel in client.py?"), &["## src/client.py:1-4"]);
    assert_holds(
        &briefing(shop(), "Could zebras yodel at src/config.py:7?"),
        &["## src/config.py:6-7 load"],
    );
}

#[test]
fn a_trace_from_another_machine_brings_its_lines_and_names_what_it_cannot_find() {
    let project = shop();
    for path in ["a/util.py", "b/util.py", "src/decoder.py"] {
        project.write(path, "pass\n");
    }
    project.write(".gitignore", ".venv\n");
    project.write(".venv/pyvenv.cfg", "");
    project.write(
        ".venv/lib/python3.11/site-packages/pool/retry.py",
        "def again():\n    raise Tired\n",
    );
    let trace = r#"Traceback (most recent call last):
  File "/srv/app/src/client.py", line 4, in fetch
    return load()
  File "C:\build\src\config.py", line 2, in load
    return os.environ
  File "/srv/app/util.py", line 1, in go
  File "/usr/lib/python3.9/json/decoder.py", line 1, in decode
  File "/opt/lib/python3.9/site-packages/gone/core.py", line 5, in run
  File "/opt/lib/python3.9/site-packages/pool/retry.py", line 2, in again
    raise Tired
Tired"#;
    let sent = briefing(project, &trace.replace("Tired\nTired", "Tired\n\u{1b}[31mTired\u{1b}[0m"));
    let expected = [
        "## src/client.py:3-4 fetch",
        "src/config.py:2 does not hold the trace's line, which is now line 7",
        "fits several files, so none is shown: a/util.py, b/util.py",
        "Frames in the language's own library are not shown: 1.",
        "gone/core.py:5 is in a dependency that is not installed",
        "site-packages/pool/retry.py:1-2 again",
    ];
    assert_holds(&sent, &expected);
    assert!(!sent.contains('\u{1b}'));
}

#[test]
fn a_question_about_the_whole_project_gets_the_overview() {
    let project = shop();
    project.write("README.md", "[![ci](b.svg)](x)\n\n# Shop\nSells things.\n");
    project.write("pyproject.toml", "[project]\nname = 'shop'\n");
    project.write("AGENTS.md", "Run make.\n");
    project.write("src/main.py", "def main():\n    pass\n");
    project.write("CODE_OF_CONDUCT.md", "This project: where you start, be kind.\n");
    let run = project.run(&["ask", "What is this project and where do I start?"]);
    assert_holds(
        &run.stdout,
        &[
            "README.md:3-4",
            "pyproject.toml:1-2",
            "AGENTS.md:1",
            "src/main.py:1-2",
            "src/config.py:6 (`def load():`)",
        ],
    );
    assert!(run.code == 0 && !run.stdout.contains("be kind"), "{run:#?}");
}

#[test]
fn callers_are_grouped_by_definition() {
    assert_holds(
        &briefing(shop(), "Who calls `load`?"),
        &["# Definition of load", "Calls of load", "in fetch: 4\treturn load()"],
    );
}

#[test]
fn callers_in_a_test_module_come_after_those_in_source() {
    let project = Project::new(&[
        ("a.rs", "fn load_all() {}\nmod tests {\n    fn loads() { load_all(); }\n}\n"),
        ("b.rs", "fn main() { load_all(); }\n"),
    ]);
    let answer = project.ask("Who calls load_all?");
    assert_eq!(cited(&answer), ["a.rs:1-1 verified", "b.rs:1-1 verified", "a.rs:3-3 verified"]);
}

#[test]
fn each_wording_of_a_question_about_uses_lists_them_without_comments() {
    for question in [
        "What would break if I changed the signature of load?",
        "Is load() still used anywhere?",
        "Can I safely remove `load`?",
        "who calls the load function in the client?",
    ] {
        let project = shop();
        project.write("src/notes.py", "# load is slow\n");
        assert_holds(
            &briefing(project, question),
            &["Calls of load (all 1)", "Other uses of load (all 1)", "in fetch: 4"],
        );
    }
    let run = shop().run(&["ask", "Who calls fetch?"]);
    assert_holds(&run.stdout, &["Outside its definition, no code that was read holds fetch."]);
}

#[test]
fn a_file_s_passages_come_joined_in_order_with_the_constants_that_they_use() {
    let filler = "def other():\n    pass\n\n".repeat(20);
    let text = format!(
        "LIMIT = 7\n\n{filler}def walrus():\n    return 1\n\ndef walrus_tusk():\n    return LIMIT\n"
    );
    let sent = briefing(Project::new(&[("zoo.py", &text)]), "Is `walrus` as long as walrus_tusk?");
    assert_holds(&sent, &["1\tLIMIT = 7", "64\t    return 1\n65\t\n66\tdef walrus_tusk"]);
}

#[test]
fn a_long_trace_leads_with_where_it_failed_even_in_a_dependency() {
    let project = shop();
    project.write(".gitignore", ".venv\n");
    project.write(".venv/pyvenv.cfg", "");
    project.write(".venv/lib/python3.11/site-packages/pool/retry.py", "raise Tired\n");
    let mut trace = "Traceback (most recent call last):\n".to_owned();
    for step in 0..15 {
        project.write(&format!("src/step{step}.py"), "go()\n");
        trace += &format!("  File \"/srv/src/step{step}.py\", line 1, in <module>\n");
    }
    trace += "  File \"/opt/site-packages/pool/retry.py\", line 1, in <module>\nTired";
    let answer = project.ask(&trace);
    assert!(cited(&answer)[0].ends_with("pool/retry.py:1-1 verified"), "{answer}");
    assert_holds(text(&answer["text"]), &["the code at the places", "src/step14.py", "step0.py"]);
}

#[test]
fn an_overview_skips_dress_and_says_what_each_module_is() {
    let project = Project::new(&[
        ("README.md", "# Kiln\nFires pots.\n\n[![ci](b.svg)](x)\n[x]: https://ci.example\n"),
        ("Cargo.toml", "# Generated\n\n[package]\nname = 'kiln'\n"),
        ("src/lib.rs", "#![deny(unsafe_code)]\n// A remark\n\n//! Pottery.\n"),
        ("src/heat/mod.rs", "//! Keeps the oven hot.\n"),
        ("src/heat/oven.rs", "struct Part;\npub struct Oven;\n"),
        ("src/glaze.rs", "//! Colours.\npub fn glaze() {}\n"),
    ]);
    for question in [
        "I'm new here. How is the code organised, and what should I read first?",
        "Give me an overview of this repo, for a potter",
    ] {
        let answer = project.ask(question);
        let expected = [
            "an overview",
            "README.md:1-2\n",
            "Cargo.toml:3-4",
            "src/lib.rs:4\n",
            "src/heat/mod.rs:1 (`//! Keeps the oven hot.`)\n- src/heat/oven.rs:2",
        ];
        assert_holds(text(&answer["text"]), &expected);
    }
}

#[test]
fn a_question_about_the_branch_gets_its_diff() {
    let question = "What changed on this branch?";
    assert_holds(&briefing(shop(), question), &["No changes to show: "]);
    let project = shop();
    let repository = git2::Repository::init(&project.root).unwrap();
    let mut index = repository.index().unwrap();
    index.add_all(["*"], git2::IndexAddOption::DEFAULT, None).unwrap();
    index.write().unwrap();
    let tree = repository.find_tree(index.write_tree().unwrap()).unwrap();
    let author = git2::Signature::now("Test", "test@example.com").unwrap();
    repository.commit(Some("HEAD"), &author, &author, "Start", &tree, &[]).unwrap();
    project.write("src/config.py", CONFIG.replace("RETRIES = 3", "RETRIES = 5"));
    let sent = briefing(project, question);
    assert_holds(&sent, &["# Changes", "+4\tRETRIES = 5"]);
    assert!(!sent.contains("Searched"), "{sent}");
}

#[test]
fn a_local_answer_names_the_words_that_no_file_holds() {
    let run = shop().run(&["ask", "What is the request timeout in seconds, roughly?"]);
    assert_holds(&run.stdout, &["No file holds: roughly.", "REQUEST_TIMEOUT_SECONDS"]);
}

#[test]
fn a_flood_of_uses_is_narrowed_to_the_calls() {
    let project = shop();
    project.write("src/about.py", "TEXT = 'we load it'\n".repeat(60));
    let sent = briefing(project, "Who calls load?");
    assert_holds(&sent, &["Calls of load (all 1)", "60 lines in strings", "in fetch: 4"]);
}

#[test]
fn a_question_about_what_is_not_here_gets_the_reason_and_no_stray_matches() {
    let project = shop();
    project.write("src/talk.py", "# What is at this branch changed\n");
    for (question, reason) in [
        ("What is at gone.py:60?", "gone.py:60 is not among"),
        ("What changed on this branch?", "not in a git repository"),
        ("at java.base/java.util.List.of(List.java:9)", "own library are not shown: 1"),
    ] {
        let run = project.run(&["ask", question]);
        assert!(run.code == 1 && run.stdout.contains(reason), "{run:#?}");
        // Wording alone never keeps the matches back.
        assert_eq!(run.stdout.contains("talk.py"), question.contains("branch"), "{run:#?}");
    }
}

#[test]
fn a_go_package_s_description_leads_from_whichever_file_holds_it() {
    let project = Project::new(&[
        ("go.mod", "module kiln\n"),
        ("fire.go", "// Copyright\n\n// Package kiln fires pots.\npackage kiln\n"),
    ]);
    let run = project.run(&["ask", "What is this project and where do I start?"]);
    assert_holds(&run.stdout, &["**Entry points**\n\nfire.go:3-4"]);
}

#[test]
fn an_everyday_word_is_no_name() {
    for question in [
        "Explain how a session is created and used by the client.",
        "When does the backup run, and what is the file called?",
        "Which screen uses created in its title bar?",
        "Two states puzzle me:\n- Created, and what follows it.",
    ] {
        let project = shop();
        project.write("src/rows.py", "class Created:\n    pass\n\nprint(created, file)\n");
        let sent = briefing(project, question);
        assert!(
            !sent.contains("Calls of")
                && !sent.contains("only by the name")
                && !sent.contains("# Definition"),
            "{sent}"
        );
    }
}
