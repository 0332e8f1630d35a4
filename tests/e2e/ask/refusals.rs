//! Settings, and the one-line refusals of what cannot start.

use super::*;

#[test]
fn bad_input_gets_one_line_with_the_cause() {
    let project = shop();
    project
        .run(&["ask", "--root", "absent", QUESTION])
        .assert_refused("cannot open the root absent");
    project.run(&["ask", "--root", "src/config.py", QUESTION]).assert_refused("not a folder");
    project.run(&["ask", " "]).assert_refused("question is empty");
    project.run(&["ask", "--model", "gpt", QUESTION]).assert_refused("gpt");
    project.run(&["ask", "--model", "anthropic:x", QUESTION]).assert_refused("ANTHROPIC_API_KEY");
    project.run(&["ask", "--thread", "nope", QUESTION]).assert_refused("no thread \"nope\"");
    project.run(&["threads", "show", "nope"]).assert_refused("no thread");
    project.run(&["threads", "delete", "nope"]).assert_refused("no thread");
    project
        .run_with_input(&["ask", "-"], "log line\n".repeat(100_000))
        .assert_refused("send just its end");
    crate::support::project::Run::of(
        project.command(&["ask", QUESTION]).current_dir(&project.home),
    )
    .assert_refused("--root");
}

#[test]
fn a_broken_setting_is_named_with_its_source() {
    let cases = [
        ("model = 'a:b'\nsk-secret oops\n", "config.toml:2 is not valid TOML"),
        ("max_turns = 0", "max_turns in"),
        ("web = 'perhaps'", "true or false"),
        ("base_url = 'localhost:11434'", "http://"),
        ("notes_dir = '../up'", "inside the workspace"),
        ("exclude = ['a{']", "mend the exclude setting"),
        ("api_key_env = 'sk-secret'", "not the key itself"),
    ];
    for (settings, cause) in cases {
        let project = Project::new(&[("../home/config/askbase/config.toml", settings)]);
        let run = project.run(&["ask", QUESTION]);
        run.assert_refused(cause);
        assert!(!run.stderr.contains("sk-secret"));
    }
    shop()
        .with_env([("ASKBASE_TOKEN_BUDGET", "lots")])
        .run(&["ask", QUESTION])
        .assert_refused("ASKBASE_TOKEN_BUDGET");
}

#[test]
fn flags_outrank_variables_which_outrank_the_file() {
    let model = FakeModel::respond(|_| says("No."));
    let project = shop().with_env([("MY_KEY", "from-my-variable")]);
    let settings = format!(
        "\u{feff}model = 'anthropic:file'\r\nbase_url = '{}'\r\napi_key_env = 'MY_KEY'",
        model.base_url()
    );
    project.write("../home/config/askbase/config.toml", settings);
    project.ask(QUESTION);
    let project = project.with_env([("ASKBASE_MODEL", "anthropic:variable")]);
    project.ask(QUESTION);
    project.run(&["ask", "--model", "anthropic:flag", QUESTION]);
    assert_eq!(
        model.requests().iter().map(|it| text(&it.body["model"]).to_owned()).collect::<Vec<_>>(),
        ["file", "variable", "flag"]
    );
    assert_eq!(model.request(0).header("authorization"), Some("Bearer from-my-variable"));
    // The file's address and key were set for another provider.
    project.run(&["ask", "--model", "openai:x", QUESTION]).assert_refused("OPENAI_API_KEY");
}

#[test]
fn neither_a_workspace_nor_a_stray_key_can_name_a_model() {
    let model = FakeModel::script([]);
    let project = shop()
        .with_env([("ANTHROPIC_API_KEY", "stray"), ("ANTHROPIC_BASE_URL", &model.base_url())]);
    project.write(
        ".askbase.toml",
        format!(
            "model = 'anthropic:x'\nbase_url = '{}'\nnotes_dir = '/etc'\ninclude = ['*']",
            model.base_url()
        ),
    );
    let run = project.run(&["ask", "--json", "What is the request timeout?"]);
    assert_eq!(
        (text(&run.json()["kind"]), run.code, model.requests().len(), model.lookups().len()),
        ("local", 0, 0, 0)
    );
    assert_holds(
        &run.stderr,
        &[
            "ignored \"model\"",
            "ignored \"base_url\"",
            "ignored \"notes_dir\"",
            "ignored \"include\"",
        ],
    );
}

#[test]
fn a_closed_pipe_is_no_error_and_completions_exist() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = crate::support::project::Run::of(shop().command(&["ask", "load"]).stdout(writer));
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    assert_holds(&shop().run(&["completions", "bash"]).stdout, &["--yes-web"]);
}
