//! `headers`, `api_key_header` and `api_key_command`: where their values go, and where they do not.

use std::fs;

use super::{ANSWER, QUESTION, ask, assert_answered, assert_stopped, on_every_protocol, project};
use crate::support::model::{FakeModel, KEY, Protocol, fails, says};
use crate::support::project::Project;

fn write_user_settings(project: &Project, text: &str) {
    let folder = project.home.join("config/askbase");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("config.toml"), text).unwrap();
}

#[test]
fn headers_are_sent_and_the_key_goes_in_the_header_that_is_named() {
    on_every_protocol(|protocol| {
        let model = FakeModel::script([says(ANSWER)]).speaking(protocol);
        let headers = "X-Team: search: core\r\n\nanthropic-version:2026-10-21\n";
        let settings = [("ASKBASE_HEADERS", headers), ("ASKBASE_API_KEY_HEADER", "api-key")];
        assert_answered(&project(&model).with_env(settings).ask(QUESTION));

        let request = model.request(0);
        let sent = ["x-team", "anthropic-version", "api-key", "authorization"];
        let expected = [Some("search: core"), Some("2026-10-21"), Some(KEY), None];
        assert_eq!(sent.map(|name| request.header(name)), expected);
    });
}

#[test]
fn claude_gets_the_version_that_every_host_serves_and_no_strict_tool() {
    let (answer, model) = ask(Protocol::Anthropic, [says(ANSWER)]);
    assert_answered(&answer);

    let request = model.request(0);
    assert_eq!(request.header("anthropic-version"), Some("2023-06-01"));
    let tools = request.body["tools"].as_array().unwrap();
    assert!(!tools.is_empty() && tools.iter().all(|tool| tool.get("strict").is_none()));
}

#[test]
fn a_server_that_misses_a_header_gets_that_remedy() {
    let (answer, _) = ask(Protocol::Anthropic, [fails(400, "anthropic-workspace-id is required")]);
    assert_stopped(&answer, "error", &["anthropic-workspace-id", "`headers`"]);
}

#[test]
fn a_headers_value_is_never_shown() {
    let model = FakeModel::respond(|_| fails(400, "no tenant \"planted-marker\", nor t17"));
    let headers = "X-Tenant: Token planted-marker\nX-Short: t17";
    let project =
        project(&model).with_env([("ASKBASE_HEADERS", headers), ("ASKBASE_LOG", "trace")]);
    let asked = project.run(&["ask", "--json", QUESTION]);
    let shown = project.run(&["threads", "show", asked.json()["thread"].as_str().unwrap()]);
    let doctor = project.run(&["doctor"]);
    assert!(
        doctor.stdout.contains("x-tenant") && shown.stdout.contains("no tenant"),
        "{doctor:#?}"
    );

    let malformed =
        project.with_env([("ASKBASE_HEADERS", "planted-marker")]).run(&["ask", QUESTION]);
    malformed.assert_refused("Name: value");
    let output = format!("{:?}", [asked, shown, doctor, malformed]);
    assert!(!output.contains("planted-marker") && !output.contains("nor t17"), "{output}");
}

#[test]
fn a_workspace_cannot_set_them() {
    let model = FakeModel::script([says(ANSWER)]);
    let project = project(&model).with_env([("ASKBASE_API_KEY", "")]);
    let settings =
        "api_key_command = 'echo planted'\napi_key_header = 'planted'\nheaders = {a = 'planted'}";
    project.write(".askbase.toml", settings);
    assert_answered(&project.ask(QUESTION));
    assert!(!format!("{:?}", model.request(0).headers).contains("planted"));
}

#[test]
fn they_stay_with_the_server_that_they_were_set_for() {
    let (own, other) = (FakeModel::script([says(ANSWER)]), FakeModel::script([says(ANSWER)]));
    let settings = format!(
        "base_url = '{}'\napi_key_command = 'echo printed'\n[headers]\nX-Team = 'core'\n",
        own.base_url()
    );
    for (model, expected) in [(&own, [Some("Bearer printed"), Some("core")]), (&other, [None; 2])] {
        let project = project(model).with_env([("ASKBASE_API_KEY", "")]);
        write_user_settings(&project, &settings);
        assert_answered(&project.ask(QUESTION));
        let request = model.request(0);
        assert_eq!(["authorization", "x-team"].map(|name| request.header(name)), expected);
    }
}

#[cfg(unix)]
mod key_command {
    use super::*;
    use crate::models::reads_config;

    /// Prints `secret-token-N` on its Nth run, and counts in the folder where it runs.
    const COUNTING: &str = "echo >>runs; echo secret-token-$(($(wc -l <runs)))";

    fn with_command(model: &FakeModel, command: &str) -> Project {
        project(model).with_env([("ASKBASE_API_KEY", ""), ("ASKBASE_API_KEY_COMMAND", command)])
    }

    fn keys_sent(model: &FakeModel) -> Vec<String> {
        let requests = model.requests();
        let keys = requests.iter().map(|request| request.header("authorization").unwrap());
        keys.map(|key| key.replace("Bearer secret-token-", "")).collect()
    }

    #[test]
    fn its_key_is_kept_until_the_server_rejects_it() {
        on_every_protocol(|protocol| {
            let steps = [reads_config(), fails(401, "expired"), says(ANSWER)];
            let model = FakeModel::script(steps).speaking(protocol);
            let project = with_command(&model, COUNTING);
            assert_answered(&project.ask(QUESTION));
            assert_eq!(keys_sent(&model), ["1", "1", "2"]);
            assert!(project.home.join("runs").exists(), "it runs outside the workspace");
        });
    }

    #[test]
    fn a_fresh_key_that_is_rejected_is_final_and_is_never_shown() {
        let model = FakeModel::respond(|_| fails(401, "neither secret-token-1 nor secret-token-2"));
        let project = with_command(&model, COUNTING).with_env([("ASKBASE_LOG", "trace")]);
        let asked = project.run(&["ask", "--json", QUESTION]);
        assert_stopped(&asked.json(), "error", &["401", "api_key_command"]);
        assert_eq!(keys_sent(&model), ["1", "2"]);

        let output = format!("{:?}", [asked, project.run(&["doctor"])]);
        assert!(!output.contains("secret-token"), "{output}");
    }

    #[test]
    fn a_failure_is_one_line_with_the_remedy() {
        for (command, cause) in [
            ("echo planted; echo planted >&2; exit 3", "exit status: 3"),
            ("no-such-program-planted", "127"),
            ("true", "printed nothing"),
            ("echo planted; echo planted", "more than a key"),
            ("read answer || exit 4", "exit status: 4"),
            ("echo planted >/dev/tty && echo key", "exit status"),
            ("sleep 600", "within 20 s"),
        ] {
            let model = FakeModel::script([]);
            let run =
                with_command(&model, command).run_with_input(&["ask", "--json", QUESTION], "y\n");
            let answer = run.json();
            let line = answer["text"].as_str().unwrap().lines().next().unwrap();
            for words in ["api_key_command", cause, "Run it in a terminal"] {
                assert!(line.contains(words), "wanted {words:?} in {line:?}");
            }
            assert!(!format!("{run:?}").contains("planted") && model.requests().is_empty());
        }
    }

    #[test]
    fn it_does_not_run_until_a_model_is_needed() {
        let model = FakeModel::script([]);
        let project = with_command(&model, COUNTING);
        assert_eq!(project.run(&["find", "timeout"]).code, 0);
        assert!(!project.home.join("runs").exists());
    }
}
