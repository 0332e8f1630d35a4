//! Tool results bring what the model would otherwise need another request for, and nothing twice.

use serde_json::json;

use super::*;

pub(super) fn result(project: &Project, tool: &str, arguments: Value) -> String {
    results_of(project, &[(tool, arguments)]).0.remove(0).text
}

pub(super) fn steps(count: usize) -> String {
    (1..=count).map(|n| format!("    step({n})\n")).collect()
}

#[test]
fn each_query_gets_its_share_and_the_rest_are_leads() {
    let project = Project::new(&[("mail.py", "def send_mail(to):\n    smtp(to)\n")]);
    for n in 0..25 {
        project.write(&format!("cart{n}.py"), format!("def cart_total_{n}():\n{}", steps(38)));
    }
    let text = result(&project, "find_code", json!({"queries": ["cart total", "send mail"]}));

    assert_holds(&text, &["2\t    smtp(to)", "39\t    step(38)", "Further leads:\ncart", " 1-39"]);
    assert!(text.len() < 13_000, "{}", text.len());
}

#[test]
fn queries_that_match_poorly_are_said_to() {
    let text = result(&shop(), "find_code", json!({"queries": ["captcha request", "turnstile"]}));
    assert_holds(&text, &["Nothing matches well", "No file holds: captcha, turnstile."]);
}

#[test]
fn no_line_is_printed_twice_in_one_reply() {
    let project = Project::new(&[("job.py", &format!("def nightly_job():\n{}", steps(90)))]);
    let (results, _) = results_of(
        &project,
        &[
            ("search", json!({"pattern": "step(20)"})),
            ("find_code", json!({"queries": ["nightly job"]})),
            ("read_file", json!({"path": "job.py", "start_line": 10, "end_line": 30})),
            ("read_file", json!({"path": "job.py", "start_line": 20, "end_line": 50})),
            ("read_file", json!({"symbol": "nightly_job"})),
        ],
    );

    let all: String = results.iter().map(|it| format!("{}\n", it.text)).collect();
    for n in 1..=90 {
        assert_eq!(all.matches(&format!("step({n})\n")).count(), 1, "{n} in {all}");
    }
    assert_holds(&results[3].text, &["[20-30: shown elsewhere]\n31\t"]);
}

#[test]
fn a_read_finishes_its_function_and_brings_its_constants_and_short_helpers() {
    let text = format!(
        "LIMIT = 7\n\ndef is_late(x):\n    return x > 9\n\ndef decide(x):\n{}    return is_late(x) or LIMIT\n",
        steps(20)
    );
    let project = Project::new(&[("a.py", &text)]);
    let read =
        result(&project, "read_file", json!({"path": "a.py", "start_line": 6, "end_line": 22}));
    assert_holds(&read, &["27\t    return is_late", "1\tLIMIT = 7", "4\t    return x > 9"]);
}

#[test]
fn a_class_comes_whole_or_as_its_outline() {
    let class = |name: &str, methods: usize| {
        let method = |n| format!("    def part_{n}(self):\n{}", "        pass\n".repeat(9));
        format!("class {name}:\n{}", (0..methods).map(method).collect::<String>())
    };
    let project = Project::new(&[("a.py", &class("Middling", 25)), ("b.py", &class("Huge", 60))]);

    assert_holds(&result(&project, "read_file", json!({"symbol": "Middling"})), &["251\t"]);
    let outline = result(&project, "read_file", json!({"symbol": "Huge"}));
    assert!(outline.contains("part_59 592-601") && !outline.contains("pass"), "{outline}");
}

#[test]
fn a_call_on_something_else_is_not_taken_for_the_project_s_own_method() {
    let project = Project::new(&[
        ("cache.py", "class Cache:\n    def get(self):\n        return 'cached'\n"),
        ("use.py", "from cache import Cache\n\ndef pick(options):\n    return options.get('a')\n"),
    ]);
    let read = result(&project, "read_file", json!({"symbol": "pick"}));
    assert!(!read.contains("cache.py"), "{read}");
}

#[test]
fn a_setting_comes_in_its_other_spellings() {
    let project = Project::new(&[
        ("src/server.js", "function close() {\n  return options.idleTimeout ?? 30\n}\n"),
        ("src/flags.js", "flag('--idle-timeout')\n"),
        ("Dockerfile", "ENV IDLE_TIMEOUT=90\n"),
    ]);
    for (tool, arguments) in [
        ("search", json!({"pattern": "idleTimeout"})),
        ("find_code", json!({"queries": ["idle timeout default"]})),
    ] {
        assert_holds(&result(&project, tool, arguments), &["IDLE_TIMEOUT=90", "--idle-timeout"]);
    }
}

#[test]
fn a_match_brings_its_short_definition_its_annotation_or_its_children() {
    let project = Project::new(&[
        ("a.py", "def quota():\n    base = 1\n    return base * 60\n"),
        ("B.java", "class B {\n    @Value(\"${b:45}\")\n    private int quota;\n}\n"),
        ("c.yml", "quota:\n  soft: 1\n  hard: 75\nother: 2\n"),
        ("uses.py", &"spend(quota)\n".repeat(25)),
    ]);
    let found = result(&project, "search", json!({"pattern": "quota"}));
    assert_holds(&found, &["return base * 60", "${b:45}", "hard: 75"]);
}

#[test]
fn every_source_file_gets_a_line_before_tests_and_copies_get_any() {
    let project = Project::new(&[("package.json", "{\"couponExpired\": 1}\n")]);
    for n in 0..30 {
        project.write(&format!("src/use{n}.ts"), "show(couponExpired)\n".repeat(3));
        project.write(&format!("src/use{n}.ts.bak"), "show(couponExpired)\n");
        project.write(&format!("tests/use{n}.ts"), "expect(couponExpired)\n");
    }
    let found = result(&project, "search", json!({"pattern": "couponExpired"}));

    (0..30).for_each(|n| assert_holds(&found, &[&format!("## src/use{n}.ts (")]));
    assert!(found.contains("## package.json") && !found.contains("## src/use1.ts.bak"), "{found}");
}

#[test]
fn a_glob_or_a_pattern_is_taken_as_it_was_meant() {
    let project = Project::new(&[
        ("app/[team]/page.tsx", "alpha\nbeta\n"),
        ("lib/a.py", "alpha\n"),
        ("lib/b.ts", "alpha\n"),
    ]);
    let folder = project.root.join("lib");
    for (arguments, expected) in [
        (json!({"pattern": "alpha", "glob": "app/[team]/page.tsx"}), "1 text match in 1 file"),
        (json!({"pattern": "alpha", "glob": "[team]/*.{tsx,jsx}"}), "1 text match in 1 file"),
        (json!({"pattern": "alpha", "glob": folder}), "2 text matches in 2 files"),
        (json!({"pattern": "alpha", "glob": "*.py,*.ts"}), "2 text matches in 2 files"),
        (json!({"pattern": "alpha", "glob": "!b.ts, [ab].*"}), "1 text match in 1 file"),
        (json!({"pattern": r"alpha\s*\nbeta", "regex": true}), "2 text matches in 1 file"),
        (json!({"pattern": "gamma|beta"}), "read as a regex.\n1 text match"),
    ] {
        assert_holds(&result(&project, "search", arguments), &[expected]);
    }
}
