//! The first request: leads, and code only where it is nearly sure to be needed.

use super::*;

/// A function whose last line decides, after `filler` lines that do not.
fn function(name: &str, filler: usize, last_line: &str) -> String {
    format!("def {name}(self):\n{}    {last_line}\n\n", "    step()\n".repeat(filler))
}

fn pool() -> Project {
    let indent = |text: String| text.lines().map(|it| format!("    {it}\n")).collect::<String>();
    let methods = [
        function("acquire", 60, "return self.connections.pop()"),
        function("release", 5, "self.connections.append(idle)"),
        function("get_connections", 0, "return self.connections"),
    ];
    let imports = "import connections\nfrom busy import (\n    connections,\n)\n";
    let source = format!("{imports}class Pool:\n{}", methods.map(indent).concat());
    Project::new(&[("src/pool.py", &source), ("src/night.py", "def busy_night():\n    pass\n")])
}

#[test]
fn a_question_in_everyday_words_gets_places_and_no_code() {
    let sent = briefing(pool(), "Why do connections run out on a busy night?");
    assert_holds(&sent, &["# Leads", "src/pool.py: ", "Pool.acquire 6-67", "Pool.release 69-75"]);
    for unwanted in ["\t", "get_connections", " 1-4"] {
        assert!(!sent.contains(unwanted), "{unwanted:?} in {sent}");
    }
}

#[test]
fn a_function_that_the_question_names_or_describes_comes_whole() {
    for question in ["What does `Pool.acquire` return?", "How is a connection acquired?"] {
        let sent = briefing(pool(), question);
        assert_holds(&sent, &["6\t    def acquire", "67\t        return self.connections.pop()"]);
    }
}

#[test]
fn one_short_definition_is_shown_among_many_passages_with_the_same_words() {
    let project = shop();
    for n in 0..10 {
        let text = function("send_request", 30, "wait(request, timeout)");
        project.write(&format!("src/sender{n}.py"), text);
    }
    let sent =
        briefing(project, "Where is the request timeout configured, and what is its default?");
    assert_holds(&sent, &["3\tREQUEST_TIMEOUT_SECONDS = 30"]);
    assert!(!sent.contains("step()"), "{sent}");
}

#[test]
fn a_model_with_a_tiny_window_gets_code() {
    let project = pool().with_env([("ASKBASE_CONTEXT_TOKENS", "6000")]);
    let sent = briefing(project, "Why do connections run out on a busy night?");
    assert_holds(&sent, &["def busy_night", "self.connections.append(idle)"]);
}

#[test]
fn short_instructions_come_whole_as_data_and_their_imports_are_not_followed() {
    let (project, model) = scripted(shop(), [says("No.")]);
    project.write("CLAUDE.md", "Run make first.\n@docs/more.md\n");
    project.write("docs/more.md", "imported-marker\n");
    project.ask(QUESTION);

    assert_holds(&model.request(0).first_text(), &["1\tRun make first."]);
    assert!(!model.request(0).system().contains("Run make"));
    assert!(!model.received_text().contains("imported-marker"));
}

#[test]
fn long_instructions_give_what_bears_on_the_question_unless_they_are_hidden() {
    let filler = "## Style\n\nIndent with four spaces, always and everywhere.\n\n".repeat(60);
    let text =
        format!("{filler}## Invoices\n\nThey are numbered by the ledger service.\n\n{filler}");
    let with_instructions = || {
        let project = shop();
        project.write("AGENTS.md", &text);
        project
    };

    let sent = briefing(with_instructions(), "Where are invoices made?");
    assert!(sent.contains("ledger service") && !sent.contains("four spaces"), "{sent}");

    let project = with_instructions();
    project.write(".askbase.toml", "exclude = ['AGENTS.md']\n");
    assert!(!briefing(project, "Where are invoices made?").contains("ledger service"));
}

#[test]
fn only_a_model_that_is_not_known_to_be_large_is_asked_for_quotes() {
    for (name, quotes) in [
        ("claude-sonnet-5-6", false),
        ("us.anthropic.claude-opus-4-1", false),
        ("openai/gpt-5.2", false),
        ("claude-haiku-4-5", true),
        ("gpt-5-mini", true),
        ("gpt-oss-20b", true),
        ("qwen3", true),
    ] {
        let (project, model) = scripted(shop(), [says("No.")]);
        project.with_env([("ASKBASE_MODEL", format!("anthropic:{name}"))]).ask(QUESTION);
        assert_eq!(model.request(0).system().contains("exact quote"), quotes, "{name}");
    }
}

#[test]
fn a_file_s_name_is_verified_when_one_shown_file_has_those_lines() {
    let read = |path, line| serde_json::json!({"path": path, "start_line": 1, "end_line": line});
    let reads = calls("read_file", read("app/(a)/page.tsx", 2))
        .and_calls("read_file", read("app/[team]/page.tsx", 4));
    let reply = "See page.tsx:3-4 and page.tsx:1, then (a)/page.tsx:2 and [team]/page.tsx:2.";
    let project = Project::new(&[
        ("app/(a)/page.tsx", "a\nb\nc\nd\n"),
        ("app/[team]/page.tsx", "e\nf\ng\nh\n"),
    ]);
    let (project, _model) = scripted(project, [reads, says(reply), says(reply)]);

    let expected = [
        "app/[team]/page.tsx:3-4 verified",
        "page.tsx:1-1 unverified",
        "app/(a)/page.tsx:2-2 verified",
        "app/[team]/page.tsx:2-2 verified",
    ];
    assert_eq!(cited(&project.ask(QUESTION)), expected);
}
