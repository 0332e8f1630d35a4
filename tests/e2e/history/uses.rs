//! Who calls a definition, who uses a setting, and which tests name it.

use serde_json::json;

use super::*;

fn service() -> Project {
    Project::new(&[
        (
            "sync/syncer.go",
            "package sync\n\ntype Syncer struct{}\n\nfunc (s *Syncer) Full() error {\n\treturn s.processBatch()\n}\n\n\
             func (s *Syncer) processBatch() error {\n\treturn nil\n}\n",
        ),
        (
            "sync/syncer_test.go",
            "package sync\n\nfunc TestBatch(t *testing.T) {\n\tnewSyncer().processBatch()\n}\n",
        ),
        (
            "cmd/a.go",
            "package main\n\nconst help = `\nFull() runs it all`\n\nfunc run(s *sync.Syncer, cfg Config) {\n\
             \t/* s.Full() is slow,\n\ts.Full() */\n\tlog(\"s.Full()\")\n\ts.Full()\n\twait(cfg.RateLimitQPS)\n}\n",
        ),
        ("queue/queue.go", "package queue\n\nfunc add(q *Queue) bool {\n\treturn q.Full()\n}\n"),
        ("config.toml", "rate_limit_qps = 5\n"),
        ("env.py", "import os\nlimit = os.environ['APP_RATE_LIMIT_QPS']\n"),
    ])
}

fn ask(project: &Project, question: &str) -> String {
    project.ask(question)["text"].as_str().unwrap().to_owned()
}

#[test]
fn calls_that_fit_come_first_and_text_is_only_counted() {
    let parts = [
        "Left out: 2 lines in strings, 2 lines in comments.",
        "Calls of Full (all 1)",
        "cmd/a.go:10 (`s.Full()`) in `run`",
        "Matched only by the name Full",
        "queue/queue.go:4",
    ];
    assert_in_order(&ask(&service(), "Who calls Syncer.Full?"), &parts);
}

#[test]
fn a_setting_is_found_in_its_other_spellings() {
    let text = ask(&service(), "Who uses rate_limit_qps?");
    assert_in_order(&text, &["config.toml:1", "any spelling", "cmd/a.go:11", "env.py:2"]);
}

#[test]
fn the_tests_that_name_a_definition_are_listed_or_said_to_be_none() {
    let project = service();
    let parts = ["Tests that name processBatch (all 1)", "sync/syncer_test.go:4", "`TestBatch`"];
    assert_in_order(&ask(&project, "Which tests cover processBatch?"), &parts);
    assert_in_order(
        &ask(&project, "Is Syncer.Full tested?"),
        &["No test names Full", "cmd/a.go:10"],
    );
}

#[test]
fn the_agent_s_search_for_a_method_gives_its_calls() {
    let found =
        exchange(&service(), &[], "search", json!({"pattern": "Syncer.Full"}), "Done.").text;
    assert_in_order(&found, &["More calls", "in run: cmd/a.go:10\ts.Full()"]);
    assert!(!found.contains("queue.go"), "{found}");
}

#[test]
fn no_string_or_comment_is_taken_for_a_call_in_any_language() {
    #[rustfmt::skip]
    let languages = [
        ("py", "def do_it(): pass\nf'{do_it()}'\n'do_it()'\n'''\ndo_it()'''\n# do_it()\n"),
        ("ts", "function do_it() {}\n`${do_it<T>()}`;\n'do_it()';\n`\ndo_it()`;\n/do_it()/; // do_it()\n"),
        ("tsx", "function do_it() {}\nconst a = <p>{do_it()}\ndo_it()</p>;\n"),
        ("rs", "fn do_it() {}\nfn a() { assert!(do_it());\nr#\"do_it()\"#; }\n/// do_it()\nfn b() {}\n"),
        ("rb", "def do_it; end\n\"#{self.do_it}\"\n<<~A\n  do_it()\nA\n=begin\ndo_it()\n=end\n"),
        ("java", "class A { void do_it() {}\nvoid b() { do_it();\nString s = \"\"\"\ndo_it()\"\"\"; } }\n"),
        ("cs", "class A { void do_it() {}\nvoid b() { var t = $\"{do_it()}\";\nvar s = @\"do_it()\"; } }\n"),
        ("c", "void do_it(void) {}\nvoid b(void) { do_it();\nputs(\"do_it()\"); }\n/*\ndo_it() */\n"),
        ("php", "<?php function do_it() {}\ndo_it();\n'do_it()'; ?>\ndo_it()\n"),
        ("kt", "fun do_it() {}\nval a = \"${do_it()}\"\nval b = \"do_it()\"\n"),
        ("swift", "func do_it() {}\nlet a = \"\\(do_it())\"\nlet b = \"do_it()\"\n"),
        ("ex", "def do_it(), do: 1\n\"#{do_it()}\"\n@doc \"\"\"\ndo_it()\n\"\"\"\n"),
        ("lua", "function do_it() end\ndo_it()\nlocal s = [[\ndo_it()]]\n-- do_it()\n"),
        ("dart", "void do_it() {}\nvar a = '${do_it()}';\nvar b = 'do_it()';\n"),
        ("scala", "def do_it() = 1\nval a = s\"${do_it()}\"\nval b = \"do_it()\"\n"),
        ("sh", "do_it() { :; }\necho \"$(do_it)\"\necho 'do_it()'\ncat <<A\ndo_it()\nA\n"),
    ];
    for (ending, code) in languages {
        let text = ask(&Project::new(&[(&format!("a.{ending}"), code)]), "Who calls do_it?");
        assert_in_order(&text, &["Calls of do_it (all 1)", &format!("a.{ending}:2 ")]);
        assert!(!text.contains("Other uses") && !text.contains("only by"), "{text}");
    }
}

#[test]
fn a_namesake_s_receiver_and_another_package_are_no_ties() {
    let project = Project::new(&[
        (
            "web/context.go",
            "package web\n\nfunc (c *Context) get() {}\n\nfunc a(c *Context) { c.get() }\n",
        ),
        (
            "web/tree.go",
            "package web\n\nfunc (t methodTrees) get() {}\n\nfunc b(e *Engine) { e.trees.get() }\n",
        ),
        ("cmd/main.go", "package main\n\nfunc c(x *web.Context) { other.get() }\n"),
    ]);
    let parts = ["Calls of get (all 1)", "web/context.go:5", "only by the name get", "(all 2)"];
    assert_in_order(&ask(&project, "Who calls Context.get?"), &parts);
}

#[test]
fn types_of_one_name_are_told_apart_by_their_packages() {
    let manager = |package| format!("package {package}\n\nfunc (m *Manager) Get() {{}}\n");
    let main =
        "package main\n\nvar _ user.Manager\n\nfunc a() {\n\tapp.team.Get()\n\tapp.user.Get()\n}\n";
    let project = Project::new(&[
        ("user/a.go", &manager("user")),
        ("team/a.go", &manager("team")),
        ("cmd/a.go", main),
    ]);
    commit(&project, "Start");
    project.write("user/a.go", manager("user").replace("Get()", "Get(id int)"));

    let text = project.run(&["ask", "--json", "--diff", "HEAD"]).json()["text"].to_string();
    assert_in_order(&text, &["1 untouched use.", "cmd/a.go:7", "cmd/a.go:6", "by name only"]);
}
