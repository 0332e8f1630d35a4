//! Starting, finding the root, bad input, cancelling and ending.

use serde_json::json;

use super::client::{Client, STATELESS, WITH_HANDSHAKE};
use super::project;

#[test]
fn both_revisions_get_small_read_only_tools_and_a_result() {
    let project = project();
    for revision in [WITH_HANDSHAKE, STATELESS] {
        let mut client = Client::connect(&mut project.command(&["mcp"]), revision);
        assert!(client.greeting.to_string().contains(revision), "{}", client.greeting);
        assert!(client.greeting["instructions"].as_str().unwrap().contains("explore"));

        let tools = client.request("tools/list", json!({}))["result"]["tools"].take();
        assert!(tools.to_string().len() < 3000, "{} bytes", tools.to_string().len());
        assert!(tools.as_array().unwrap().len() <= 4);
        for tool in tools.as_array().unwrap() {
            assert_eq!(tool["annotations"], json!({"readOnlyHint": true, "openWorldHint": false}));
        }
        assert_eq!(tools[0]["name"], "explore");
        assert_eq!(tools[0]["_meta"]["anthropic/alwaysLoad"], true);

        assert!(client.explore(&["retry upload"]).contains("def retry_upload"));
        assert_eq!(client.hang_up(), Some(0));
    }
}

#[test]
fn the_root_is_the_flag_then_the_clients_variable_then_the_work_tree() {
    let (project, other) = (project(), project());
    project.commit("Start");
    let heading = format!("Paths are relative to {}\n", project.root.display());

    let mut below = project.command(&["mcp"]);
    below.current_dir(project.root.join("src/net"));
    let mut claude_code = other.command(&["mcp"]);
    claude_code.env("CLAUDE_PROJECT_DIR", project.root.join("src"));
    let mut named = other.command(&["mcp", "--root", project.root.to_str().unwrap()]);
    named.env("CLAUDE_PROJECT_DIR", &other.root);
    let mut cursor = other.command(&["mcp", "--root", "${workspaceFolder}"]);
    cursor.env("WORKSPACE_FOLDER_PATHS", &project.root);

    for mut command in [below, claude_code, named, cursor] {
        let found = Client::connect(&mut command, STATELESS).explore(&["cart total"]);
        assert!(found.starts_with(&heading) && found.contains("## src/cart.py:1-2"), "{found}");
    }
}

#[test]
fn the_client_s_roots_are_followed_unless_a_root_is_named() {
    let (project, other) = (project(), project());
    let is_in = |client: &mut Client, root: &std::path::Path| {
        let found = client.explore(&["cart total"]);
        assert!(
            found.starts_with(&format!("Paths are relative to {}\n", root.display())),
            "{found}"
        );
    };

    for revision in [WITH_HANDSHAKE, STATELESS] {
        let mut elsewhere = project.command(&["mcp"]);
        elsewhere.current_dir(&project.home);
        let roots = Some(vec![project.home.clone(), project.root.clone()]);
        let mut client = Client::offering(&mut elsewhere, revision, roots);
        is_in(&mut client, &project.root);

        client.roots = Some(vec![other.root.clone()]);
        is_in(&mut client, &other.root);

        client.roots = Some(vec![project.home.clone()]);
        let error = client.call("explore", json!({"queries": ["cart"]})).unwrap_err();
        assert!(error.contains("too broad"), "{error}");

        let mut named = project.command(&["mcp", "--root", "."]);
        let roots = Some(vec![other.root.clone()]);
        is_in(&mut Client::offering(&mut named, revision, roots.clone()), &project.root);

        let mut unfilled = project.command(&["mcp", "--root", "${workspaceFolder}"]);
        is_in(&mut Client::offering(&mut unfilled, revision, roots), &other.root);
    }
}

#[test]
fn the_home_folder_is_never_the_root() {
    let project = project();
    let mut started_there = project.command(&["mcp"]);
    started_there.current_dir(&project.home);
    let mut sent_there = project.command(&["mcp"]);
    sent_there.env("CLAUDE_PROJECT_DIR", &project.home);

    for mut command in [started_there, sent_there] {
        let mut client = Client::connect(&mut command, WITH_HANDSHAKE);
        let error = client.call("explore", json!({"queries": ["cart"]})).unwrap_err();
        assert!(error.contains("too broad") && error.contains("--root"), "{error}");
    }

    project.run(&["mcp", "--root", project.home.to_str().unwrap()]).assert_refused("too broad");
    project.run(&["mcp", "--root", "missing"]).assert_refused("missing is not a folder");
}

#[test]
fn bad_input_and_a_cancelled_call_leave_the_server_working() {
    let project = project();
    let mut client = Client::start(&project);

    client.write_line("not json");
    let unknown = client.request("tools/call", json!({"name": "edit_file", "arguments": {}}));
    assert_eq!(unknown["error"]["code"], -32602);
    let usage = client.call("explore", json!({"queries": ["cart"], "depth": 3})).unwrap_err();
    assert!(usage.contains("Call explore(queries"), "{usage}");
    assert!(client.call("explore", json!({"queries": [" "]})).is_err());
    assert!(client.call("explore", json!({"x".repeat(20_000): 1})).is_err());

    let id = client.send("tools/call", json!({"name": "explore", "arguments": {"query": "cart"}}));
    client.notify("notifications/cancelled", json!({"requestId": id}));

    assert!(client.explore(&["cart total"]).contains("def cart_total"));
}

#[test]
fn a_client_that_says_nothing_is_no_error() {
    let run = project().run(&["mcp"]);
    assert_eq!((run.code, run.stdout.as_str(), run.stderr.as_str()), (0, "", ""));
}

#[cfg(unix)]
#[test]
fn the_server_ends_with_a_client_whose_pipe_stays_open() {
    let project = project();
    let mut launcher = project.program("sh");
    launcher.args(["-c", "\"$0\" mcp; exit"]).arg(crate::support::project::binary());

    let mut client = Client::connect(&mut launcher, STATELESS);
    client.explore(&["cart"]);
    client.kill_launcher();
}
