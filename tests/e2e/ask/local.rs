//! With no model, the answer is the best evidence, and claims no more than that.

use super::*;

#[track_caller]
fn assert_leads_with(project: &Project, question: &str, path: &str) {
    let answer = project.ask(question);
    assert_eq!(answer["citations"][0]["path"], path, "{question}: {}", text(&answer["text"]));
}

#[test]
fn the_best_few_come_whole_and_the_rest_are_listed_as_leads() {
    let project = Project::new(&[]);
    for n in 0..8 {
        project.write(&format!("cart{n}.py"), format!("def cart_total_{n}():\n    return 1\n"));
    }
    let run = project.run(&["ask", "How is the cart total worked out?"]);

    assert_eq!(run.stdout.matches("return 1").count(), 3, "{run:#?}");
    assert_holds(&run.stdout, &["Leads", "- cart7.py:1-2 in `cart_total_7`", "8 leads"]);
    assert!(!run.stdout.contains("verified"), "{run:#?}");
}

#[test]
fn words_that_meet_nowhere_are_no_match() {
    let project = Project::new(&[("docs/faq.md", "# FAQ\n\nThe linter has a timeout.\n")]);
    for n in 0..6 {
        let text = "func DefaultConfig(request Request) { log(request) }\n";
        project.write(&format!("logger{n}.go"), format!("package web\n\n{text}"));
    }
    let answer = project.ask("Where is the request timeout configured, and what is its default?");
    assert_eq!(answer["nothing_found"], true, "{answer}");
}

#[test]
fn a_slip_of_the_pen_gets_the_near_spelling() {
    let project = Project::new(&[(
        "a.go",
        "package a\n\n// Checks authentication.\nfunc ShouldBindJSON() {}\n",
    )]);
    for (question, near) in [
        ("ShouldBindJSNO", "Did you mean ShouldBindJSON?"),
        ("Who calls ShouldBndJSON?", "Did you mean ShouldBindJSON?"),
        ("How does authetication work?", "Did you mean authentication?"),
    ] {
        assert_holds(&project.run(&["ask", question]).stdout, &[near]);
    }
}

#[test]
fn words_of_asking_weigh_nothing() {
    let project = Project::new(&[
        ("touch.js", "function touch(events) { touch(touch) }\n"),
        ("rest.js", "function rest(go) { rest(rest) }\n"),
        ("notes.js", "function save_notes(onboarding) { save(notes) }\n"),
        ("money.js", "function pay(a, b, c) { return currency(a) + fee(b) + c }\n"),
    ]);
    for question in [
        "To add a currency, what do I have to touch?",
        "After the fee, where does the rest go?",
        "Explain fees. Save to notes/onboarding.md",
        "Explain the fee and write it up as a note",
    ] {
        assert_leads_with(&project, question, "money.js");
    }
    assert_leads_with(&project, "How are touch events handled?", "touch.js");
    assert_leads_with(&project, "Where do we save to notes/a.md?", "notes.js");
}

#[test]
fn copies_and_translations_never_bury_their_source() {
    let code = "export function redeem(cart, user) {\n  if (late(cart)) fail('couponExpired')\n}\n";
    let project = Project::new(&[("src/redeem.ts", code), ("src/coupon.ts.bak", code)]);
    for language in ('a'..='r').flat_map(|letter| [format!("{letter}x"), format!("{letter}y-ZZ")]) {
        let text = "export default { couponExpired: 'coupon expired' }\n";
        project.write(&format!("src/locales/{language}.ts"), text);
    }
    assert_leads_with(&project, "When is couponExpired shown?", "src/redeem.ts");
}

#[test]
fn a_heading_a_setting_or_a_migration_can_be_the_answer() {
    let project = Project::new(&[
        (
            "CONTRIBUTING.md",
            "# Helping\n\nBe kind.\n\n## Running the application locally\n\nUse make.\n",
        ),
        ("k8s/cartservice.yaml", "kind: Deployment\nspec:\n  limits:\n    memory: 128Mi\n"),
        ("db/migrations/0007.sql", "ALTER TABLE orders ADD COLUMN created_at timestamp;\n"),
    ]);
    for n in 0..40 {
        let text = "def run_application(local):\n    pass\n\ndef memory(order):\n    return order.created_at\n";
        project.write(&format!("src/cartservice/part{n}.py"), text);
    }
    assert_leads_with(&project, "How do I run the application locally?", "CONTRIBUTING.md");
    assert_leads_with(&project, "What is the memory limit of cartservice?", "k8s/cartservice.yaml");
    assert_leads_with(&project, "Which migration added created_at?", "db/migrations/0007.sql");
}

#[test]
fn a_pasted_failure_leads_with_the_line_that_raises_it() {
    let project = Project::new(&[
        (
            "src/stock.py",
            "def take(n):\n    raise Short(f\"only {n} left in the warehouse at {place}\")\n",
        ),
        ("tests/test_order.py", &"def test_order():\n    order()\n".repeat(150)),
    ]);
    for question in [
        "FAILED tests/test_order.py::test_order - shop.Error: only 3 left in the warehouse at Leeds",
        "Why do I see \"only 2 left in the warehouse\"?",
    ] {
        assert_leads_with(&project, question, "src/stock.py");
        assert!(!text(&project.ask(question)["text"]).contains("Its outline"));
    }
}

#[test]
fn an_overview_has_each_main_part_and_no_stray_tool() {
    let body = "# a line of the source\n".repeat(40);
    let project = Project::new(&[
        ("mix.exs", "defmodule Shop.MixProject do\nend\n"),
        ("lib/shop/application.ex", &format!("defmodule Shop.Application do\n{body}end\n")),
        ("web/package.json", "{\"name\": \"shop-web\"}\n"),
        ("web/src/index.ts", &format!("export function start() {{}}\n{}", body.replace('#', "//"))),
        ("web/vendor/app.js", "function topbar() {}\n"),
        ("tools/go.mod", "module tools\n"),
        ("tools/main.go", "package main\n"),
    ]);
    let cited = cited(&project.ask("What is this project?")).join("\n");

    assert_holds(&cited, &["mix.exs", "application.ex", "web/package.json", "web/src/index.ts"]);
    assert!(!cited.contains("tools/") && !cited.contains("vendor"), "{cited}");
}

#[test]
fn a_name_may_end_in_a_mark() {
    let source = "def find!(id)\nend\n\ndef ready?\nend\n\ndef show\n  find!(1) if ready?\nend\n";
    let project = Project::new(&[("a.rb", source)]);
    for (question, name) in [("Who calls find!?", "find!"), ("Who calls ready??", "ready?")] {
        let run = project.run(&["ask", question]);
        assert_holds(&run.stdout, &[&format!("Definition of {name}"), "a.rb:8 "]);
    }
}

#[test]
fn staged_changes_are_shown_when_they_are_asked_for() {
    let project = shop();
    project.git(&["init", "-q"]);
    project.commit("Start");
    project.write("src/config.py", CONFIG.replace("RETRIES = 3", "RETRIES = 5"));
    project.git(&["add", "."]);
    for question in ["Review my staged changes", "What have I staged?"] {
        assert_holds(&project.run(&["ask", question]).stdout, &["RETRIES = 5"]);
    }
}

#[test]
fn a_passage_is_printed_as_numbered_lines_then_and_later() {
    let project = Project::new(&[("a.py", "\n\ndef usage():\n    return \"\"\"é\n```\n\"\"\"\n")]);
    let passage = "a.py:3-6 in `usage`\n    3 def usage():\n    4     return \"\"\"é\n    5 ```\n    6 \"\"\"\n";
    assert_holds(&project.run(&["ask", "usage"]).stdout, &[passage]);

    let thread = project.ask("usage")["thread"].take();
    assert_holds(&project.run(&["threads", "show", text(&thread)]).stdout, &[passage]);
}

#[test]
fn a_named_function_is_cited_with_its_whole_range() {
    let project =
        Project::new(&[("a.py", &format!("def run_all():\n{}", "    go()\n".repeat(150)))]);
    assert_eq!(cited(&project.ask("run_all")), ["a.py:1-151 verified"]);
}

#[test]
fn a_test_run_s_output_leads_with_where_it_failed_and_not_with_its_settings() {
    let project = Project::new(&[
        ("pyproject.toml", "[project]\n"),
        ("cart.py", "def price(item):\n    return item['count']\n"),
        ("tests/test_cart.py", "def test_price():\n    assert price({})\n"),
    ]);
    let header = "=== test session starts ===\nconfigfile: pyproject.toml\n\n";
    let trace = "tests/test_cart.py:2: \n_ _ _\nE  KeyError\n\ncart.py:2: KeyError\n";
    let summary = "FAILED tests/test_cart.py::test_price";
    for (trace, first) in [(trace, "cart.py:1-2"), ("", "tests/test_cart.py:1-2")] {
        let output = format!("{header}{trace}{summary}");
        let answer = project.run_with_input(&["ask", "--json", "why?", "-"], output).json();
        let cited = cited(&answer);
        assert!(cited[0].starts_with(first), "{cited:?}");
        assert!(!text(&answer["text"]).contains("pyproject.toml (1 lines)"), "{answer:#}");
    }
}

#[test]
fn an_overview_looks_inside_a_folder_of_packages_and_leaves_scripts_out() {
    let source = |name: &str, lines| format!("func {name}() {{\n{}}}\n", "\tgo()\n".repeat(lines));
    let project = Project::new(&[("cmd/serve.go", &source("Serve", 400))]);
    project.write("scripts/mend/main.go", source("Mend", 1));
    for name in ["Inbox", "Chat", "Users"] {
        project.write(&format!("internal/{name}/all.go"), source(name, 200));
    }
    let answer = project.ask("What is this project?");
    let (_, modules) = text(&answer["text"]).split_once("Main modules").unwrap();

    assert_holds(modules, &["func Serve", "func Inbox", "func Chat", "func Users"]);
    assert!(!modules.contains("func Mend"), "{modules}");
}

#[test]
fn a_follow_up_with_no_subject_of_its_own_keeps_the_thread_s() {
    let project = shop();
    project.write("src/it.py", "def who_calls(it):\n    return calls(it)\n");
    project.commit("Start");
    for opening in ["load", "What does `load` return?", "Explain src/config.py:7"] {
        let first = project.ask(opening);
        for (question, wanted) in [
            ("who calls it?", "src/client.py:4"),
            ("When was that function added?", "Test: Start"),
            ("Is it cached?", "def load"),
            ("why?", "def load"),
        ] {
            let answer = project.follow_up(&first, question);
            assert_eq!(cited(&answer)[0], "src/config.py:6-7 verified", "{answer:#}");
            assert_holds(text(&answer["text"]), &[wanted]);
        }
        let overview = project.follow_up(&first, "What is this project?");
        assert_holds(text(&overview["text"]), &["an overview"]);
        let answer = project.follow_up(&first, "Is it possible to fetch from the client?");
        assert_eq!(answer["citations"][0]["path"], "src/client.py");
    }
}

#[test]
fn what_the_wording_only_may_ask_for_comes_after_the_code() {
    let project =
        Project::new(&[("a.py", "class Transaction:\n    def record(self, who):\n        pass\n")]);
    project.commit("Start");
    for (question, is_sure) in [
        ("Who added Transaction?", true),
        ("Who added `Transaction` and its record?", true),
        ("Where do we record who added a Transaction?", false),
    ] {
        let answer = project.ask(question);
        let at = |part| text(&answer["text"]).find(part).unwrap_or_else(|| panic!("{answer:#}"));
        assert_eq!(at("Test: Start") < at("```"), is_sure, "{answer:#}");
    }
}
