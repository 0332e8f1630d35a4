use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use super::editor::Editor;
use super::*;
use crate::support::client::{Client, uri};
use crate::support::model::fails;
use crate::support::project::shared_dir;

fn found(client: &mut Client, question: &str) -> Vec<String> {
    let found = client.command("askbase.find", json!({"question": question})).unwrap();
    let path = |passage: &Value| passage["path"].as_str().unwrap().to_owned();
    found["passages"].as_array().unwrap().iter().map(path).collect()
}

#[test]
fn exit_ends_the_server_while_its_input_is_open() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::bare());
    assert_eq!(editor.request("shutdown", json!({})), Ok(Value::Null));
    editor.notify("exit", Value::Null);
    assert_eq!(editor.wait_for_exit().code(), Some(0));

    let mut editor = Editor::start(&project, profiles::bare());
    editor.notify("exit", Value::Null);
    assert_eq!(editor.wait_for_exit().code(), Some(1));
}

#[test]
fn a_window_closed_mid_answer_ends_the_server_and_loses_no_thread() {
    let (project, model) = scripted([says("It is").stalled()]);
    let mut editor = Editor::start(&project, profiles::panel());
    editor.send_command("askbase.ask", json!({"question": QUESTION}));
    let thread = editor.event("started")["thread"].take();
    model.request(0);
    editor.hang_up();
    editor.wait_for_exit();
    let stored = project.run(&["threads", "show", thread.as_str().unwrap(), "--json"]).json();
    assert_eq!(stored["answers"][0]["stop"], "cancelled");
}

#[test]
fn the_server_ends_when_its_editor_dies_and_the_input_stays_open() {
    let project = project();
    let mut stand_in =
        project.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let mut editor =
        Editor::start(&project, json!({"processId": stand_in.id(), "capabilities": {}}));
    stand_in.kill().unwrap();
    assert_eq!(editor.wait_for_exit().code(), Some(1));
    stand_in.wait().unwrap();
}

#[test]
fn initialize_writes_nothing() {
    let project = project();
    drop(Editor::start(&project, profiles::vscode()));
    assert_eq!(fs::read_dir(&project.home).unwrap().count(), 0);
}

#[test]
fn every_root_is_searched_and_folders_can_come_and_go() {
    let project = Project::new(&[
        ("one/src/lib.rs", "fn apple() {}\n"),
        ("two/src/lib.rs", "fn banana() {}\n"),
        ("three/src/lib.rs", "fn cherry() {}\n"),
    ]);
    let root = |name: &str| project.root.join(name);
    let mut client =
        Client::start(project.command(&["lsp"]), Client::init(&[&root("one"), &root("two")]));
    assert_eq!(found(&mut client, "banana"), ["two/src/lib.rs"]);
    assert!(found(&mut client, "cherry").is_empty());

    let folders = |name| json!([{"uri": uri(&root(name)), "name": name}]);
    let event = json!({"event": {"added": folders("three"), "removed": folders("one")}});
    client.notify("workspace/didChangeWorkspaceFolders", event);
    assert_eq!(found(&mut client, "cherry"), ["three/src/lib.rs"]);
    assert!(found(&mut client, "apple").is_empty());
}

#[test]
fn with_no_root_the_open_files_are_the_workspace() {
    let project = project();
    let mut client = Client::start(project.command(&["lsp"]), Client::init(&[]));
    let file = uri(&project.root.join("src/config.py"));
    client.open(&file, CONFIG);
    let answer = client.command("askbase.ask", json!({"question": QUESTION})).unwrap();
    let citations = answer["citations"].as_array().unwrap();
    assert!(
        !citations.is_empty() && citations.iter().all(|cited| cited["uri"] == *file),
        "{answer:#}"
    );
}

#[test]
fn the_home_folder_is_never_scanned() {
    let project = project();
    fs::write(project.home.join("diary.txt"), "a secret banana\n").unwrap();
    let mut client = Client::start(project.command(&["lsp"]), Client::init(&[&project.home]));
    assert_holds(&client.next("window/showMessage")["message"], "too broad");
    client.open(&uri(&project.home.join("open.txt")), "an open banana\n");
    assert_eq!(found(&mut client, "banana"), ["open.txt"]);
}

#[test]
fn a_missing_root_is_reported_and_the_others_work() {
    let project = project();
    let roots = [&*project.root.join("absent"), &*project.root];
    let mut client = Client::start(project.command(&["lsp"]), Client::init(&roots));
    assert_holds(&client.next("window/showMessage")["message"], "absent is not a folder");
    assert_eq!(found(&mut client, "retries"), ["src/config.py"]);
}

#[test]
fn with_full_logging_and_a_failing_model_the_output_is_only_protocol() {
    let (project, _model) = scripted([fails(400, "no\r\n\u{1b}[2Jsuch model")]);
    let mut command = project.command(&["lsp"]);
    command.env("ASKBASE_LOG", "trace").stderr(Stdio::null());
    let mut client = Client::start(command, Client::init(&[&project.root]));
    let answer = client.command("askbase.ask", json!({"question": QUESTION})).unwrap();
    assert_eq!(answer["stop"], "error");
}

#[test]
#[ignore = "needs the editors' recorded parameters"]
fn each_real_editors_own_parameters_get_a_working_server() {
    let recordings = fs::read_dir(shared_dir().join("contracts/initialize")).unwrap();
    let recordings: Vec<_> = recordings.map(|entry| entry.unwrap().path()).collect();
    assert!(!recordings.is_empty());
    for recording in recordings {
        let mut profile: Value = serde_json::from_slice(&fs::read(recording).unwrap()).unwrap();
        (profile["workspaceFolders"], profile["processId"], profile["initializationOptions"]) =
            Default::default();
        let encoding = profile["capabilities"]["general"]["positionEncodings"][0].clone();
        let project = project();
        let mut editor = Editor::start(&project, profile);
        assert_eq!(editor.initialized["capabilities"]["positionEncoding"], encoding);
        editor.edit("src/client.py");
        editor.pick("src/client.py", "fetch", "Explain");
        let page = editor.shown();
        editor.pick(&page, "#", "Save as note");
        editor.shown();
        editor.pick(&page, "#", "Apply");
        editor.accept_edit();
        let note = editor.shown();
        assert!(editor.text(&note).contains("../src/client.py"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_idle_server_does_not_poll() {
    let project = Project::new(&[("a.py", "x = 1\n")]);
    let client = Client::start(project.command(&["lsp"]), Client::init(&[&project.root]));
    let wake_ups = || {
        let of_thread = |thread: std::fs::DirEntry| {
            let status = std::fs::read_to_string(thread.path().join("status")).ok()?;
            status
                .lines()
                .find_map(|line| line.strip_prefix("voluntary_ctxt_switches:"))?
                .trim()
                .parse::<i64>()
                .ok()
        };
        std::fs::read_dir(format!("/proc/{}/task", client.pid()))
            .unwrap()
            .flatten()
            .filter_map(of_thread)
            .sum::<i64>()
    };
    // Start-up may still be going on at first. A poll would leave no second quiet.
    let is_quiet = |_| {
        let before = wake_ups();
        std::thread::sleep(std::time::Duration::from_secs(1));
        wake_ups() == before
    };
    assert!((0..30).any(is_quiet));
}

/// A mapped drive is the same case on Windows.
#[cfg(unix)]
#[test]
fn an_editor_that_came_by_a_link_gets_its_own_names_back() {
    let (project, _model) = super::scripted([super::cites_the_timeout()]);
    let linked = project.home.join("linked");
    std::os::unix::fs::symlink(&project.root, &linked).unwrap();
    let mut client = Client::start(project.command(&["lsp"]), Client::init(&[&linked]));

    let answer = client.command("askbase.ask", json!({"question": super::QUESTION})).unwrap();
    let cited = json!({"thread": answer["thread"], "citation": 0});
    let place = client.command("askbase.open", cited).unwrap();
    assert_eq!(place["uri"], uri(&linked.join("src/config.py")));
}
