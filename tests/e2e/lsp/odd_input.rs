use serde_json::{Value, json};

use super::editor::Editor;
use super::*;
use crate::support::client::{Client, range, uri};

/// The text of the best passage for a word.
#[track_caller]
fn passage(client: &mut Client, word: &str) -> Value {
    client.command("askbase.find", json!({"question": word})).unwrap()["passages"][0]["text"]
        .clone()
}

#[test]
fn requests_out_of_order_are_refused_and_end_nothing() {
    let project = project();
    let mut client = Client::spawn(project.command(&["lsp"]));
    client.open("file:///early.txt", "early");
    assert_eq!(client.command("askbase.status", json!({})).unwrap_err().code, -32002);
    let actions = |client: &mut Client, context: Value| {
        let document = json!({"uri": "file:///early.txt"});
        let params =
            json!({"textDocument": document, "range": range((0, 0), (0, 0)), "context": context});
        client.request("textDocument/codeAction", params).unwrap_err().code
    };
    assert_eq!(actions(&mut client, json!({"diagnostics": []})), -32002);
    assert_eq!(client.request("initialize", json!({"capabilities": 7})).unwrap_err().code, -32602);
    client.request("initialize", Client::init(&[&project.root])).unwrap();
    assert_eq!(client.request("initialize", Client::init(&[])).unwrap_err().code, -32600);

    assert_eq!(actions(&mut client, json!(7)), -32602);

    let never_opened = uri(&project.root.join("src/config.py"));
    client.change(&never_opened, 4, range((0, 0), (9, 0)), "");
    client.notify("textDocument/didClose", json!({"textDocument": {"uri": never_opened}}));
    client.notify("$/cancelRequest", json!({"id": 999}));
    client.send_body(r#"{"jsonrpc": "2.0", "id": 999, "result": null}"#);
    assert_eq!(client.at("textDocument/hover", &never_opened, u32::MAX, u32::MAX), Value::Null);
    assert_holds(&passage(&mut client, "retries"), "RETRIES = 3");

    client.request("shutdown", Value::Null).unwrap();
    assert_eq!(client.command("askbase.status", json!({})).unwrap_err().code, -32600);
    assert_eq!(actions(&mut client, json!({"diagnostics": []})), -32600);
    client.notify("exit", Value::Null);
    assert!(client.wait_for_exit().success());
}

#[test]
fn wrong_parameters_get_one_line_and_end_nothing() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::bare());
    for method in ["textDocument/hover", "textDocument/codeAction", "workspace/executeCommand"] {
        assert_eq!(editor.request(method, json!({"x": 1})).unwrap_err().code, -32602);
        assert_eq!(editor.request(method, Value::Null).unwrap_err().code, -32602);
    }
    for method in ["textDocument/rename", "no/such", "$/noSuch"] {
        assert!(editor.request(method, json!({})).is_err());
    }
    editor.notify("textDocument/didChange", json!([1]));

    let names = editor.initialized["capabilities"]["executeCommandProvider"]["commands"].clone();
    let absent = json!({"thread": "../x\ny", "proposal": "p", "citation": 9, "uri": "file:///", "question": " "});
    for name in names.as_array().unwrap().iter().map(|name| name.as_str().unwrap()) {
        for argument in [json!(7), json!({"thread": 1, "question": [], "run": {}}), absent.clone()]
        {
            let message =
                editor.command(name, argument).err().map(|it| it.message).unwrap_or_default();
            assert!(
                !["\n", "no command", "bug"].iter().any(|it| message.contains(it)),
                "{name}: {message}"
            );
        }
    }
    assert_eq!(editor.command("askbase.nothing", json!({})).unwrap_err().code, -32602);
    assert_eq!(editor.command("askbase.ask", json!({})).unwrap_err().code, -32602);
    let too_long = editor.command("askbase.ask", json!({"question": "x ".repeat(60_000)}));
    assert!(too_long.unwrap_err().message.contains("100 KB"));
    assert_eq!(editor.ask(QUESTION)["stop"], "complete");
}

#[test]
fn a_message_over_the_limit_is_refused_and_ends_nothing() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::bare());
    let megabyte = vec![b' '; 1 << 20];
    editor.send_bytes(format!("Content-Length: {}\r\n\r\n", 257 << 20).as_bytes());
    (0..257).for_each(|_| editor.send_bytes(&megabyte));
    let refusal = editor.take(|message| message["error"].is_object());
    assert_holds(&refusal["error"]["message"], "limit of 256 MB");
    assert_eq!(editor.ask("RETRIES")["stop"], "complete");
}

#[test]
fn broken_json_and_stray_bytes_end_nothing() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::bare());
    let nested = "[".repeat(100_000);
    for (body, code) in
        [("{\"jsonrpc\":", -32700), ("", -32700), (&nested, -32700), ("[]", -32600), ("7", -32600)]
    {
        editor.send_body(body);
        assert_eq!(editor.take(|message| message["id"].is_null())["error"]["code"], code);
    }
    editor.send_bytes(b"\xff stray\r\n\r\nContent-Length: many\r\n\r\n");
    assert_holds(&passage(&mut editor, "retries"), "RETRIES = 3");
}

#[test]
fn what_helix_and_eglot_really_send_opens_a_document() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::helix());
    let raw = format!("{}/app/[id]/p q.txt", uri(&project.root));
    for text in ["an apple\n", "a banana\n"] {
        let document = json!({"uri": raw, "languageId": null, "version": 0, "text": text});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
    }
    editor.change(&raw, 1, range((0, 0), (0, 1)), "one");
    let found = editor.command("askbase.find", json!({"question": "banana"})).unwrap();
    assert_eq!(
        [&found["passages"][0]["path"], &found["passages"][0]["text"]],
        ["app/[id]/p q.txt", "one banana"]
    );

    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": raw}}));
    assert_eq!(passage(&mut editor, "banana"), Value::Null);
}

#[test]
fn a_lone_surrogate_keeps_its_width() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::vscode());
    let file = editor.uri("a.txt");
    let document = json!({"uri": file, "languageId": "", "version": 0, "text": "§ apple\n"});
    let open = json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": document}});
    editor.send_body(open.to_string().replace('§', "\\ud83d"));
    editor.change(&file, 1, range((0, 2), (0, 7)), "banana");
    assert_eq!(passage(&mut editor, "banana"), "\u{fffd} banana");
}

#[test]
fn odd_ranges_are_clamped_and_changes_keep_their_order() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::vscode());
    let file = editor.uri("a.txt");
    editor.open(&file, "banana\rold\n");
    editor.change(&file, 1, range((1, 99), (1, 0)), "new");
    for (version, digit) in (2..).zip(('0'..='9').cycle().take(300)) {
        editor.change(&file, version, range((99, 0), (u32::MAX, 5)), &digit.to_string());
    }
    assert_eq!(passage(&mut editor, "banana"), format!("banana\rnew\n{}", "0123456789".repeat(30)));
}

#[test]
fn odd_buffers_get_an_answer_to_every_request() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::vscode());
    let minified = "a.py:1 ask: x ".repeat(50_000);
    for text in
        ["", "\n", "\0\u{feff}\r", "😀", "a.py:99999999999999999999 :0 a.py:0 a.py:3-1", &minified]
    {
        for name in ["a.py", "notes/a.md"] {
            let file = editor.uri(name);
            editor.open(&file, text);
            let params = json!({
                "textDocument": {"uri": file},
                "position": {"line": 0, "character": 1},
                "range": range((5, 5), (0, 1)),
                "context": {"diagnostics": []},
            });
            for method in ["hover", "definition", "codeAction", "documentLink"] {
                editor.request(&format!("textDocument/{method}"), params.clone()).unwrap();
            }
        }
    }
}

#[cfg(debug_assertions)]
#[test]
fn a_panic_ends_only_its_request() {
    let project = project();
    let mut command = project.command(&["lsp"]);
    command.stderr(std::process::Stdio::null());
    let mut client = Client::start(command, Client::init(&[&project.root]));
    assert_eq!(client.command("askbase.debug.panic", json!({})).unwrap_err().code, -32603);
    assert_holds(&passage(&mut client, "retries"), "RETRIES = 3");
}
