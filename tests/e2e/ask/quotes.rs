//! A true answer is never sent back, whatever code stands beside its citations.

use serde_json::json;

use super::*;

const JOBS: &str = "OPTIONS = {\n    \"catch_up\": False,\n    \"tries\": 3,\n}\n\n\
    def wait(n):\n    log(f\"try {n} failed\")\n    base = 15\n    if n > 9 and base:\n        n = 9\n    \
    return base * 2 ** (n - 1)\n";
const LARGE: &str = "anthropic:claude-sonnet-5-6";
const SMALL: &str = "anthropic:gpt-6-luna";

/// The answer of a model that has read `jobs.py`, and all that it was told after its first try.
fn ask(model_name: &str, reply: &str) -> (Value, String) {
    let read = calls("read_file", json!({"path": "jobs.py"}));
    let (project, model) =
        scripted(Project::new(&[("jobs.py", JOBS)]), [read, says(reply), says(reply)]);
    let answer = project.with_env([("ASKBASE_MODEL", model_name)]).ask(QUESTION);
    (answer, model.requests().get(2).map(|it| it.new_text()).unwrap_or_default())
}

#[test]
fn a_large_model_s_logs_formulas_and_new_code_are_no_quotes() {
    let reply = "It logs (jobs.py:7):\n```\ntry 2 failed\n```\nThe wait is `15 min × 2^(n−1)` (jobs.py:11). \
        See `<data dir>/a b.key` (jobs.py:8), and jobs.py:8: `base = 20`. Also jobs.py:8 (`base = 15`).";
    let (answer, told) = ask(LARGE, reply);
    assert_eq!((text(&answer["text"]), told.as_str()), (reply, ""));
    assert!(!ask(SMALL, reply).1.is_empty());
}

#[test]
fn a_false_explicit_quote_is_named_to_the_model() {
    let (answer, told) = ask(LARGE, "See jobs.py:8-9 (`base = 15`, `base = 20`).");
    assert_eq!(cited(&answer), ["jobs.py:8-9 unverified"]);
    assert_holds(
        &told,
        &["jobs.py:8-9: the quote is not in the lines that were read: `base = 20`\n"],
    );
}

#[test]
fn a_quote_may_skip_whole_lines_or_drop_a_key_s_quotation_marks() {
    let check = |reply: &str| cited(&ask(SMALL, reply).0).remove(0);
    let block = |code: &str| check(&format!("See jobs.py:6-11:\n```python\n{code}\n```"));

    assert_eq!(check("It is `catch_up: False` (jobs.py:2)."), "jobs.py:2-2 verified");
    assert_eq!(check("It is `catch_up: True` (jobs.py:2)."), "jobs.py:2-2 unverified");
    assert_eq!(
        block("def wait(n):\n    base = 15\n    return base * 2 ** (n - 1)"),
        "jobs.py:6-11 verified"
    );
    assert_eq!(block("base = 15\ndef wait(n):"), "jobs.py:6-11 unverified");
    assert_eq!(block("def wait(n):\n    return base * 2"), "jobs.py:6-11 unverified");
}

#[test]
fn a_range_that_was_partly_shown_is_narrowed_with_no_request() {
    let project = Project::new(&[("a.txt", &"line\n".repeat(30))]);
    let answer = citations::checked(project, &[("a.txt", 10, 12)], "See a.txt:5-20.");
    assert_eq!(
        (cited(&answer), &answer["usage"]["requests"]),
        (vec!["a.txt:10-12 repaired".into()], &json!(2))
    );
}
