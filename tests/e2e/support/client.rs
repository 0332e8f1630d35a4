//! A strict LSP client, which drives the real binary.
//!
//! ```ignore
//! let mut editor = Client::start(project.command(&["lsp"]), Client::init(&[&project.root]));
//! let answer = editor.command("askbase.ask", json!({"question": "Where is it?"})).unwrap();
//! ```
//!
//! Every byte of the server's output must be a well-formed message. A response must answer a
//! request, and progress must use a token that was created. When dropped, the client shuts the
//! server down and expects it to exit.

// Each test binary and benchmark uses a different part.
#![allow(dead_code)]

use std::collections::{HashSet, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// Long enough to index a huge tree on a loaded machine; only a failing test waits it out.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    server: Child,
    input: Option<ChildStdin>,
    output: Receiver<Result<(Value, Instant), String>>,
    sent_at: Instant,
    received_at: Instant,
    next_id: i64,
    unanswered: HashSet<i64>,
    progress_tokens: HashSet<String>,
    /// Messages that have arrived and that nothing has asked for yet.
    pub inbox: VecDeque<Value>,
    /// The reply to `workspace/configuration`.
    pub settings: Value,
    /// The result of `initialize`.
    pub initialized: Value,
}

/// A JSON-RPC error.
#[derive(Debug, PartialEq)]
pub struct Failure {
    pub code: i64,
    pub message: String,
}

pub fn uri(path: &Path) -> String {
    url::Url::from_file_path(path).unwrap().into()
}

/// A range from `(line, character)` pairs, counted from 0.
pub fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    let position = |(line, character): (u32, u32)| json!({"line": line, "character": character});
    json!({"start": position(start), "end": position(end)})
}

impl Client {
    /// The `initialize` parameters of a client that shows Markdown and little else.
    pub fn init(roots: &[&Path]) -> Value {
        let folders: Vec<_> =
            roots.iter().map(|root| json!({"uri": uri(root), "name": ""})).collect();
        json!({
            "processId": null,
            "rootUri": roots.first().map(|root| uri(root)),
            "workspaceFolders": folders,
            "capabilities": {"textDocument": {"hover": {"contentFormat": ["markdown"]}}},
        })
    }

    /// Starts and initializes the server.
    pub fn start(command: Command, params: Value) -> Self {
        let mut client = Self::spawn(command);
        client.initialized = client.request("initialize", params).unwrap();
        client.notify("initialized", json!({}));
        client
    }

    /// Starts the server, and sends nothing.
    pub fn spawn(mut command: Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            while let Some(message) = read_message(&mut stdout).transpose() {
                let failed = message.is_err();
                if sender.send(message).is_err() || failed {
                    break;
                }
            }
        });
        Self {
            input: server.stdin.take(),
            server,
            output,
            sent_at: Instant::now(),
            received_at: Instant::now(),
            next_id: 0,
            unanswered: HashSet::new(),
            progress_tokens: HashSet::new(),
            inbox: VecDeque::new(),
            settings: Value::Null,
            initialized: Value::Null,
        }
    }

    pub fn pid(&self) -> u32 {
        self.server.id()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        let id = self.send(method, params);
        self.response(id)
    }

    #[track_caller]
    pub fn command(&mut self, name: &str, argument: Value) -> Result<Value, Failure> {
        let id = self.send_command(name, argument);
        self.response(id)
    }

    /// A request's result, and the time from its first byte out to the response's last byte in.
    /// That leaves out this client's own JSON work.
    pub fn timed(&mut self, method: &str, params: Value) -> (Result<Value, Failure>, Duration) {
        let id = self.send(method, params);
        let sent_at = self.sent_at;
        (self.response(id), self.received_at - sent_at)
    }

    /// Sends a request without waiting, and returns its id.
    pub fn send(&mut self, method: &str, params: Value) -> i64 {
        self.next_id += 1;
        self.unanswered.insert(self.next_id);
        self.write(json!({"id": self.next_id, "method": method}), params);
        self.next_id
    }

    pub fn send_command(&mut self, name: &str, argument: Value) -> i64 {
        self.send("workspace/executeCommand", json!({"command": name, "arguments": [argument]}))
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(json!({"method": method}), params);
    }

    /// Answers a request that `take` returned.
    pub fn reply(&mut self, request: &Value, result: Value) {
        self.send_body(
            json!({"jsonrpc": "2.0", "id": request["id"], "result": result}).to_string(),
        );
    }

    /// Sends any bytes as the body of a message.
    pub fn send_body(&mut self, body: impl AsRef<[u8]>) {
        let header = format!("Content-Length: {}\r\n\r\n", body.as_ref().len());
        self.send_bytes(&[header.as_bytes(), body.as_ref()].concat());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.sent_at = Instant::now();
        self.input.as_mut().unwrap().write_all(bytes).expect("the server reads its input");
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        let document = json!({"uri": uri, "languageId": "", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, uri: &str, version: i64, range: Value, text: &str) {
        let params = json!({
            "textDocument": {"uri": uri, "version": version},
            "contentChanges": [{"range": range, "text": text}],
        });
        self.notify("textDocument/didChange", params);
    }

    /// Sends a request about a position, such as `textDocument/hover`.
    #[track_caller]
    pub fn at(&mut self, method: &str, uri: &str, line: u32, character: u32) -> Value {
        let position = json!({"line": line, "character": character});
        self.request(method, json!({"textDocument": {"uri": uri}, "position": position})).unwrap()
    }

    #[track_caller]
    pub fn response(&mut self, id: i64) -> Result<Value, Failure> {
        let mut response = self.take(|message| message["method"].is_null() && message["id"] == id);
        match response.get("error") {
            Some(error) => Err(Failure {
                code: error["code"].as_i64().unwrap(),
                message: error["message"].as_str().unwrap().to_owned(),
            }),
            None => Ok(response["result"].take()),
        }
    }

    /// The parameters of the next message with this method.
    #[track_caller]
    pub fn next(&mut self, method: &str) -> Value {
        self.take(|message| message["method"] == method)["params"].take()
    }

    /// Waits for the first message that is wanted, and removes it from the inbox.
    #[track_caller]
    pub fn take(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(at) = self.inbox.iter().position(&wanted) {
            return self.inbox.remove(at).unwrap();
        }
        loop {
            match self.receive() {
                Some(message) if wanted(&message) => return message,
                Some(message) => self.inbox.push_back(message),
                None => panic!("the server ended, after {:#?}", self.inbox),
            }
        }
    }

    /// Closes the server's input, as an editor's death does.
    pub fn hang_up(&mut self) {
        self.input = None;
    }

    /// Waits for the server to end by itself.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        while let Some(message) = self.receive() {
            self.inbox.push_back(message);
        }
        self.input = None;
        self.server.wait().unwrap()
    }

    fn write(&mut self, mut message: Value, params: Value) {
        message["jsonrpc"] = "2.0".into();
        if !params.is_null() {
            message["params"] = params;
        }
        self.send_body(message.to_string());
    }

    /// The next message, or `None` at the end. Requests that need no decision are answered.
    #[track_caller]
    fn receive(&mut self) -> Option<Value> {
        let (message, received_at) = match self.output.recv_timeout(PATIENCE) {
            Ok(message) => message.expect("the server writes only protocol messages"),
            Err(RecvTimeoutError::Disconnected) => return None,
            Err(RecvTimeoutError::Timeout) => panic!("waited in vain, after {:#?}", self.inbox),
        };
        self.received_at = received_at;
        let token = || message["params"]["token"].to_string();
        let result = match message["method"].as_str() {
            None => {
                let known = message["id"].as_i64().is_none_or(|id| self.unanswered.remove(&id));
                assert!(known, "a response to no request: {message}");
                None
            }
            Some("$/progress") => {
                assert!(self.progress_tokens.contains(&token()), "an unknown token: {message}");
                if message["params"]["value"]["kind"] == "end" {
                    self.progress_tokens.remove(&token());
                }
                None
            }
            Some("window/workDoneProgress/create") => {
                assert!(self.progress_tokens.insert(token()), "a token in use: {message}");
                Some(Value::Null)
            }
            Some("window/showDocument") => Some(json!({"success": true})),
            Some("workspace/configuration") => Some(json!([self.settings])),
            Some(_) => None,
        };
        if let (Some(result), Some(input)) = (result, &mut self.input) {
            let body = json!({"jsonrpc": "2.0", "id": message["id"], "result": result}).to_string();
            // A server that was told to exit need not wait for this.
            let _ =
                input.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
        }
        Some(message)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if self.input.is_some() && !self.initialized.is_null() && !std::thread::panicking() {
            self.request("shutdown", Value::Null).unwrap();
            self.notify("exit", Value::Null);
            assert!(self.wait_for_exit().success());
        }
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn read_message(stdout: &mut BufReader<ChildStdout>) -> Result<Option<(Value, Instant)>, String> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") && header.matches('\n').count() < 2 {
        if stdout.read_line(&mut header).map_err(|error| error.to_string())? == 0 {
            return if header.is_empty() { Ok(None) } else { Err(header) };
        }
    }
    let length = header.strip_prefix("Content-Length: ").and_then(|n| n.strip_suffix("\r\n\r\n"));
    let mut body = vec![0; length.and_then(|n| n.parse().ok()).ok_or(header.clone())?];
    stdout.read_exact(&mut body).map_err(|error| error.to_string())?;
    let received_at = Instant::now();
    let message: Value = serde_json::from_slice(&body).map_err(|error| error.to_string())?;
    let kinds = ["method", "result", "error"].iter().filter(|key| message.get(key).is_some());
    match message["jsonrpc"] == "2.0" && kinds.count() == 1 {
        true => Ok(Some((message, received_at))),
        false => Err(message.to_string()),
    }
}
