//! What each tool returns, and what it must not.

use std::fs;

use serde_json::json;

use super::client::{Client, STATELESS};
use super::{RETRY, project};

const PASSWORD: &str = "Zq8vN3xK7pL2mW9rT5yB";

#[test]
fn explore_gives_whole_paths_and_repeats_itself_for_a_host_that_has_forgotten() {
    let project = project();
    let mut client = Client::start(&project);

    let found = client.explore(&["retry upload", "cart total"]);
    for wanted in ["## src/net/retry.py:", "1\tMAX_ATTEMPTS = 4", "## src/cart.py:1-2"] {
        assert!(found.contains(wanted), "{found}");
    }
    assert_eq!(client.explore(&["retry upload", "cart total"]), found);
}

#[test]
fn explore_fills_its_room_with_whole_lines() {
    let project = project();
    for file in 0..40 {
        let body = "    total += überweisung(invoice, \"請求書の合計\")\n".repeat(12);
        let function = format!("def invoice_total_{file}(invoice):\n{body}");
        project.write(&format!("billing/part_{file}.py"), function);
    }

    let found = Client::start(&project).explore(&["invoice total", "überweisung"]);
    assert!(found.len() > 6000 && found.ends_with('\n'), "{found}");
    assert!(found.contains("Further leads:\nbilling/part_"), "{found}");
}

#[test]
fn each_call_sees_todays_files_and_settings() {
    let project = project();
    let mut client = Client::start(&project);
    assert!(client.explore(&["retry upload"]).contains("MAX_ATTEMPTS = 4"));

    project.write("src/net/retry.py", RETRY.replace("= 4", "= 12"));
    assert!(client.explore(&["retry upload"]).contains("MAX_ATTEMPTS = 12"));

    project.write(".askbase.toml", "exclude = [\"src/net/\"]\n");
    assert!(!client.explore(&["retry upload"]).contains("MAX_ATTEMPTS"));

    assert!(client.explore(&["cart total"]).contains("sum(items)"));
    let settings = project.home.join("config/askbase/config.toml");
    fs::create_dir_all(settings.parent().unwrap()).unwrap();
    fs::write(&settings, "exclude = [\"cart.py\"]\n").unwrap();
    assert!(!client.explore(&["cart total"]).contains("sum(items)"));

    fs::write(&settings, "exclude = [\"cart.py\"\n").unwrap();
    let error = client.call("explore", json!({"queries": ["cart total"]})).unwrap_err();
    assert!(error.contains("config.toml"), "{error}");
}

#[test]
fn the_flags_hide_and_show_files_as_the_settings_do() {
    let project = project();
    project.write(".gitignore", "cart.py\n");
    let mut command = project.command(&["mcp", "--exclude=net/", "--include=cart.py"]);

    let found = Client::connect(&mut command, STATELESS).explore(&["retry upload", "cart total"]);
    assert!(found.contains("sum(items)") && !found.contains("MAX_ATTEMPTS"), "{found}");
}

#[test]
fn secrets_reach_no_result() {
    let project = project();
    project.write(".env", format!("DATABASE_PASSWORD={PASSWORD}\n"));
    project.write("src/database.py", format!("DATABASE_PASSWORD = \"{PASSWORD}\"\n"));
    project.commit("Connect to the database");
    let mut client = Client::start(&project);

    let found = client.explore(&["database password"]);
    let commit = client.call("git_history", json!({"action": "show", "revision": "HEAD"})).unwrap();
    for text in [found, commit] {
        assert!(text.contains("DATABASE_PASSWORD") && !text.contains(PASSWORD), "{text}");
    }

    let old_file = json!({"action": "show", "revision": "HEAD", "path": ".env"});
    assert!(!client.call("git_history", old_file).unwrap_err().contains(PASSWORD));
}

#[test]
fn history_says_why_lines_changed() {
    let project = project();
    project.commit("Start");
    project.write("src/net/retry.py", RETRY.replace("= 4", "= 9"));
    project.commit("Outlast the proxy's restarts");

    let lines =
        json!({"action": "log", "path": "src/net/retry.py", "start_line": 1, "end_line": 1});
    let log = Client::start(&project).call("git_history", lines).unwrap();
    assert!(log.contains("Outlast the proxy's restarts"), "{log}");
}

#[test]
fn a_dependency_is_read_by_symbol_pattern_or_path() {
    let project = project();
    project.write(".gitignore", "node_modules\n");
    project.write("package.json", r#"{"dependencies": {"pad": "1"}}"#);
    project.write("node_modules/pad/package.json", r#"{"name": "pad", "version": "1.2.0"}"#);
    project.write("node_modules/pad/lib/left.js", "function padLeft(text) {\n  return FILL;\n}\n");
    project.write("node_modules/pad/lib/right.js", "const elsewhere = FILL;\n");
    project.commit("Start");
    let mut client = Client::start(&project);

    for arguments in [
        json!({"package": "pad", "symbol": "padLeft", "pattern": "", "end_line": 0}),
        json!({"package": "pad", "pattern": "return fill", "symbol": null}),
        json!({"package": "pad", "pattern": "FILL", "path": "left.js"}),
        json!({"package": "pad", "pattern": "FILL", "path": "lib/left.js"}),
        json!({"package": "pad", "path": "left.js", "start_line": 2, "end_line": 2}),
    ] {
        let text = client.call("read_dependency", arguments).unwrap();
        assert!(text.contains("node_modules/pad/lib/left.js"), "{text}");
        assert!(text.contains("return FILL") && !text.contains("elsewhere"), "{text}");
    }

    let absent = client.call("read_dependency", json!({"package": "trim", "symbol": "trim"}));
    assert!(absent.unwrap_err().contains("trim"));
}

#[test]
fn citations_are_checked_against_the_files_with_no_earlier_call() {
    let project = project();
    project.write(".env", format!("DATABASE_PASSWORD={PASSWORD}\n"));
    let mut client = Client::start(&project);
    let mut check = |text: &str| client.call("check_citations", json!({"text": text})).unwrap();

    let verdict = check(
        "It tries four times, src/net/retry.py:1 `MAX_ATTEMPTS = 4`.\n\n\
         It starts at src/net/retry.py:1 `def retry_upload(send)`.\n\n\
         See src/cart.py:90 and .env:1.",
    );
    assert!(verdict.starts_with("3 citations: 1 current, 2 to correct."), "{verdict}");
    assert!(verdict.contains("line 3: src/net/retry.py:1 has moved to src/net/retry.py:4"));
    assert!(verdict.contains("line 5: src/cart.py:90 is gone"), "{verdict}");
    assert!(verdict.contains("secret or excluded files are skipped") && !verdict.contains(".env"));

    let verdict = check("`retry_upload` is at src/net/retry.py:2, or src/net/retry.py:4.");
    assert!(
        verdict.starts_with("2 citations: 0 current, 0 to correct, 2 not compared"),
        "{verdict}"
    );
    assert!(verdict.contains("retry.py:2 is a blank line, outside any definition"), "{verdict}");
    assert!(
        verdict.contains("`def retry_upload(send):`, in function retry_upload 4-"),
        "{verdict}"
    );

    assert!(check("Nothing here.").starts_with("No citation was found"));

    let many: String = (100..600).map(|line| format!("See src/cart.py:{line}.\n")).collect();
    let verdict = check(&many);
    assert!(verdict.starts_with("500 citations: 0 current") && verdict.ends_with("check again.]"));
}
