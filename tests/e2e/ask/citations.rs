//! What the model writes is verified, repaired or flagged.

use serde_json::json;

use super::*;
use crate::support::model::fails;

/// The answer of a model that reads these lines, then writes `reply` and will not mend it.
pub(super) fn checked(project: Project, reads: &[(&str, u32, u32)], reply: &str) -> Value {
    let read = |&(path, start, end): &(&str, u32, u32)| json!({"path": path, "start_line": start, "end_line": end});
    let step = reads[1..].iter().fold(calls("read_file", read(&reads[0])), |step, it| {
        step.and_calls("read_file", read(it))
    });
    let (project, _model) = scripted(project, [step, says(reply), says(reply)]);
    project.with_env([("ASKBASE_BRIEFING", "false")]).ask(QUESTION)
}

#[track_caller]
fn check(reply: &str, expected_text: &str, expected: &[&str]) {
    let answer = checked(shop(), &[("src/config.py", 1, 4)], reply);
    assert_eq!(
        (text(&answer["text"]), cited(&answer)),
        (expected_text, expected.iter().map(|it| it.to_string()).collect())
    );
    for citation in answer["citations"].as_array().unwrap() {
        assert_eq!(citation["status"] == "verified", citation["reason"].is_null(), "{citation}");
    }
}

#[test]
fn lines_that_were_shown_are_verified() {
    let reply =
        "It is 30 s: src/config.py:3 (`REQUEST_TIMEOUT_SECONDS = 30`), see `src/config.py:1-4`.";
    check(reply, reply, &["src/config.py:3-3 verified", "src/config.py:1-4 verified"]);
    let reply = "src/config.py:3-4 (`REQUEST_TIMEOUT_SECONDS=30 ... = 3`)";
    check(reply, reply, &["src/config.py:3-4 verified"]);
}

#[test]
fn a_right_quote_on_the_wrong_line_is_repaired_in_the_text_too() {
    check(
        "See src/config.py:1 (`RETRIES = 3`).",
        "See src/config.py:4 (`RETRIES = 3`).",
        &["src/config.py:4-4 repaired"],
    );
}

#[test]
fn a_file_s_name_is_verified_and_given_its_whole_path() {
    check("See config.py:3.", "See src/config.py:3.", &["src/config.py:3-3 verified"]);
}

#[test]
fn invented_quotes_and_unread_lines_are_flagged() {
    check(
        "src/config.py:3 (`REQUEST_TIMEOUT_SECONDS = 3`)",
        "src/config.py:3 (unverified) (`REQUEST_TIMEOUT_SECONDS = 3`)",
        &["src/config.py:3-3 unverified"],
    );
    check(
        "`src/config.py:6` (`def load():`)",
        "`src/config.py:6` (unverified) (`def load():`)",
        &["src/config.py:6-6 unverified"],
    );
    let expected = [
        "src/client.py:1-1 unverified",
        "no.py:2-2 unverified",
        "src/config.py:3-2 unverified",
        "src/config.py:3-8 unverified",
    ];
    let marked = "src/client.py:1 (unverified), no.py:2 (unverified), src/config.py:3-2 (unverified), src/config.py:3-8 (unverified)";
    check(&marked.replace(" (unverified)", ""), marked, &expected);
}

#[test]
fn a_link_loses_the_model_s_target() {
    let reply =
        "[src/config.py:3](https://elsewhere.example/x) and [the retries](src/config.py#L4)";
    check(
        reply,
        "src/config.py:3 and the retries at src/config.py:4",
        &["src/config.py:3-3 verified", "src/config.py:4-4 verified"],
    );
}

#[test]
fn a_repair_is_never_a_guess() {
    let project = Project::new(&[("a/util.py", "x = 1\ny = 2\nx = 1\n"), ("b/util.py", "z = 3\n")]);
    let answer = checked(
        project,
        &[("a/util.py", 1, 3), ("b/util.py", 1, 1)],
        "util.py:1 and a/util.py:2 (`x = 1`)",
    );
    assert_eq!(cited(&answer), ["util.py:1-1 unverified", "a/util.py:2-2 unverified"]);
}

#[test]
fn the_model_gets_one_turn_to_mend() {
    let read = calls("read_file", json!({"path": "src/config.py"}));
    let (project, model) =
        scripted(shop(), [read, says("See src/config.py:90."), says("See src/config.py:3.")]);
    let answer = project.ask(QUESTION);
    assert_holds(&model.request(2).new_text(), &["src/config.py:90: those lines were not read"]);
    assert_eq!(
        (text(&answer["text"]), &answer["usage"]["requests"]),
        ("See src/config.py:3.", &json!(3))
    );
}

#[test]
fn the_model_hears_of_only_the_first_faults() {
    let reply: String = (1..99).map(|line| format!("absent.py:{line} ")).collect();
    let (project, model) = scripted(shop(), [says(&reply), says("Nowhere.")]);
    project.ask(QUESTION);
    assert_eq!(model.request(1).new_text().matches("absent.py").count(), 30);
}

#[test]
fn the_first_answer_stands_if_mending_fails() {
    let (project, _model) = scripted(shop(), [says("See no.py:9."), fails(400, "no")]);
    let answer = project.ask(QUESTION);
    assert_eq!(
        (text(&answer["text"]), text(&answer["stop"])),
        ("See no.py:9 (unverified).", "complete")
    );
}

#[test]
fn an_edit_during_the_run_is_pointed_out() {
    let gate = crate::support::model::Gate::default();
    let (project, model) = scripted(shop(), [says("See src/config.py:3.").after(&gate)]);
    let answer = std::thread::scope(|scope| {
        let asking = scope.spawn(|| project.ask("What is the request timeout?"));
        model.request(0);
        project.write("src/config.py", "");
        gate.open();
        asking.join().unwrap()
    });
    assert_eq!(answer["warnings"], json!(["src/config.py changed while this was being answered."]));
}

#[test]
fn an_answer_with_no_citation_says_so_and_cannot_drive_the_terminal() {
    let (project, _model) = scripted(
        shop(),
        [says("Trust \u{1b}]0;title\u{7}me \u{1b}[2J\u{9b}1m at localhost:8080.")],
    );
    let run = project.run(&["ask", QUESTION]);
    assert_holds(&run.stdout, &["has no citation", "1 request", "cached"]);
    assert!(!run.stdout.contains(['\u{1b}', '\u{7}', '\u{9b}']), "{run:?}");
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
}

#[test]
fn a_file_reads_and_cites_alike_however_it_was_saved() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        "\u{feff}one\r\nzwölf = 12".encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    for bytes in [
        "one\nzwölf = 12\n".into(),
        "one\rzwölf = 12\r".into(),
        "\u{feff}one\r\nzwölf = 12\r\n".into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        let project = Project::new(&[]);
        project.write("my notes/a b.txt", bytes);
        let answer = checked(
            project,
            &[("my notes/a b.txt", 1, 2)],
            "In my notes/a b.txt:2 (`zwölf = 12`).",
        );
        assert_eq!(cited(&answer), ["my notes/a b.txt:2-2 verified"]);
    }
}

const APP: &str = "RETRIES = 3\nCONNECT_TIMEOUT = 0.5\nVERIFY_TLS = False\nMAX_BYTES = 10_000_000\n\n\
    def unlock(user):\n    if user.locked:\n        user.locked = False\n    return user\n\n\
    def start():\n    enabled = True\n";

/// Checks many replies in one answer, a paragraph each, by a model that has read all of `app.py`.
/// An expected text of "=" is the reply itself.
#[track_caller]
fn check_each(cases: &[(&str, &str)]) {
    let project = Project::new(&[("app.py", APP), ("deploy/run", "go\n")]);
    let replies: Vec<_> = cases.iter().map(|&(reply, _)| reply).collect();
    let answer = checked(project, &[("app.py", 1, 12)], &replies.join("\n\n"));

    let expected = cases.iter().map(|&(reply, text)| if text == "=" { reply } else { text });
    let paragraphs: Vec<_> = text(&answer["text"]).split("\n\n").collect();
    assert_eq!(paragraphs, expected.collect::<Vec<_>>());
}

#[test]
fn a_false_place_is_flagged_however_it_is_spelt() {
    check_each(&[
        ("See app.py@v1.0:999 (`invented()`).", "See app.py@v1.0:999 (unverified) (`invented()`)."),
        ("See app.py line 500.", "See app.py:500 (unverified)."),
        ("See line 500 of `app.py`.", "See `app.py:500` (unverified)."),
        ("See app.py (L500).", "See app.py:500 (unverified)."),
        ("See `app.py`:500.", "See `app.py:500` (unverified)."),
        ("See **app.py**:500.", "See app.py:500 (unverified)."),
        ("See _app.py:500_.", "See _app.py:500 (unverified)_."),
        ("See [x](app.py#500-501).", "See x at app.py:500-501 (unverified)."),
        ("See app.py:2, 500.", "See app.py:2, app.py:500 (unverified)."),
        ("See `app.py:2,500`.", "See `app.py:2`, `app.py:500` (unverified)."),
        ("See app.py:2 – 500.", "See app.py:2-500 (unverified)."),
        ("See app.py (lines 2, 500).", "See app.py (app.py:2, app.py:500 (unverified))."),
        ("见app.py：500。", "见app.py:500 (unverified)。"),
        ("See app.py:2〜500.", "See app.py:2-500 (unverified)."),
        ("See app.py:5, lines 7 to 9 of b.py.", "See app.py:5, b.py:7-9 (unverified)."),
        ("See deploy/run:1.", "See deploy/run:1 (unverified)."),
        ("It runs on bitnami/redis:7 and Node.js:18.", "="),
    ]);
}

#[test]
fn a_false_quote_is_flagged_wherever_it_stands() {
    check_each(&[
        ("app.py:2 (`CONNECT_TIMEOUT = 0`).", "app.py:2 (unverified) (`CONNECT_TIMEOUT = 0`)."),
        ("app.py:4 (`MAX_BYTES = 10`).", "app.py:4 (unverified) (`MAX_BYTES = 10`)."),
        ("app.py:6 (`lock(user)`).", "app.py:6 (unverified) (`lock(user)`)."),
        ("app.py:3 (`VERIFY_TLS ... = True`).", "app.py:3 (unverified) (`VERIFY_TLS ... = True`)."),
        ("`RETRIES = 9` (app.py:1).", "`RETRIES = 9` (app.py:1 (unverified))."),
        (
            "app.py:1 (`RETRIES`, `RETRIES = 9`).",
            "app.py:1 (unverified) (`RETRIES`, `RETRIES = 9`).",
        ),
        ("`app.py:1: RETRIES = 9`.", "`app.py:1: RETRIES = 9` (unverified)."),
        ("In app.py:1:\n```\nRETRIES = 9\n```", "In app.py:1 (unverified):\n```\nRETRIES = 9\n```"),
        // Code that is a part of the sentence may be about other lines, so nothing is moved to it.
        ("It has `RETRIES = 3` (app.py:2).", "It has `RETRIES = 3` (app.py:2 (unverified))."),
    ]);
}

#[test]
fn a_true_citation_stays_where_it_is() {
    check_each(&[
        ("app.py:8 (`unlock`).", "="),
        ("app.py:6-9 (`unlock()`).", "="),
        ("app.py:8 (`unlock(user)`).", "="),
        ("app.py:7-9 (`def unlock(user):`).", "="),
        ("It calls `start` (app.py:8).", "="),
        ("Change app.py:1 to `RETRIES = 9`.", "="),
        ("app.py:1, app.py:3 (`VERIFY_TLS = False`, `RETRIES = 3`).", "="),
        (
            "app.py:1,3 (`RETRIES = 3`, `VERIFY_TLS = False`).",
            "app.py:1, app.py:3 (`RETRIES = 3`, `VERIFY_TLS = False`).",
        ),
    ]);
}

#[test]
fn a_true_citation_of_unread_lines_is_flagged_and_not_moved() {
    let project = Project::new(&[("a.txt", &format!("x = 1\n{}x = 1\n", "filler\n".repeat(400)))]);
    let answer = checked(project, &[("a.txt", 1, 2)], "a.txt:402 (`x = 1`)");
    assert_eq!(cited(&answer), ["a.txt:402-402 unverified"]);
}

#[test]
fn a_look_alike_hyphen_names_the_same_file() {
    let project = Project::new(&[("src/app-config.py", APP), ("src/config.py", APP)]);
    let reads = [("src/app-config.py", 1, 12), ("src/config.py", 1, 12)];
    let answer = checked(project, &reads, "See src/app\u{2011}config.py:4.");
    assert_eq!(cited(&answer), ["src/app-config.py:4-4 verified"]);
}

#[test]
fn a_range_with_unread_lines_is_narrowed_to_those_that_hold_its_quote() {
    let lines: String = (1..400).map(|number| format!("v{number} = {number}\n")).collect();
    let reads = [("a.py", 1, 100), ("a.py", 300, 302)];
    let answer = checked(Project::new(&[("a.py", &lines)]), &reads, "a.py:90-301 (`v300 = 300`)");
    assert_eq!(cited(&answer), ["a.py:300-301 repaired"]);
}

#[test]
fn a_revision_is_checked_by_any_name_that_git_has_for_it() {
    let project = Project::new(&[("app.py", APP)]);
    let old = project.commit("Start");
    project.git(&["tag", "v1.0"]);
    project.write("app.py", "RETRIES = 5\n");
    project.commit("Retry more");

    let show =
        calls("git_history", json!({"action": "show", "path": "app.py", "revision": "v1.0"}));
    let reply = "app.py@v1.0:1 (`RETRIES = 3`), app.py@HEAD~1:2, app.py@HEAD:1 and app.py@v1.0:999";
    let (project, _model) = scripted(project, [show, says(reply), says(reply)]);
    let answer = project.ask(QUESTION);

    let id = text(&answer["citations"][0]["revision"]);
    assert!(old.starts_with(&id[..7]), "{answer}");
    let flagged = "app.py@HEAD:1 (unverified) and app.py@v1.0:999 (unverified)";
    assert_eq!(answer["text"], format!("app.py@{id}:1 (`RETRIES = 3`), app.py@{id}:2, {flagged}"));
}
