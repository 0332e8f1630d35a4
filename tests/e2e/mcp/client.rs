//! A small MCP client for the real binary, in either revision of the protocol.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::project::Project;

/// Long enough for a loaded machine; only a failing test waits it out.
const PATIENCE: Duration = Duration::from_secs(30);

pub const WITH_HANDSHAKE: &str = "2025-11-25";
pub const STATELESS: &str = "2026-07-28";

pub struct Client {
    server: Child,
    messages: Receiver<Value>,
    revision: &'static str,
    last_id: u64,
    /// The folders that it offers as its roots, if it does.
    pub roots: Option<Vec<PathBuf>>,
    /// The result of `initialize` or `server/discover`.
    pub greeting: Value,
}

impl Client {
    pub fn start(project: &Project) -> Self {
        Self::connect(&mut project.command(&["mcp"]), STATELESS)
    }

    pub fn connect(command: &mut Command, revision: &'static str) -> Self {
        Self::offering(command, revision, None)
    }

    pub fn offering(
        command: &mut Command,
        revision: &'static str,
        roots: Option<Vec<PathBuf>>,
    ) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, messages) = channel();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines();
        std::thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                sender.send(serde_json::from_str(&line).expect("each line is JSON")).ok();
            }
        });

        let mut client =
            Self { server, messages, revision, last_id: 0, roots, greeting: Value::Null };
        if revision == STATELESS {
            client.greeting = client.request("server/discover", json!({}))["result"].take();
        } else {
            let params = json!({"protocolVersion": revision, "capabilities": client.capabilities(), "clientInfo": identity()});
            client.greeting = client.request("initialize", params)["result"].take();
            client.notify("notifications/initialized", json!({}));
        }
        client
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, mut params: Value) -> Value {
        let id = self.send(method, params.clone());
        loop {
            let message = self.messages.recv_timeout(PATIENCE).expect("a response");
            if message["method"] == "roots/list" {
                let reply = json!({"jsonrpc": "2.0", "id": message["id"], "result": self.listed()});
                self.write_line(&reply.to_string());
            } else if let Some(requests) = message["result"]["inputRequests"].as_object() {
                let (key, request) = requests.iter().next().unwrap();
                assert_eq!(request["method"], "roots/list");
                params["inputResponses"] = json!({key: self.listed()});
                return self.request(method, params);
            } else if message["id"] == id {
                return message;
            }
        }
    }

    fn capabilities(&self) -> Value {
        if self.roots.is_some() { json!({"roots": {}}) } else { json!({}) }
    }

    fn listed(&self) -> Value {
        let root = |folder| json!({"uri": url::Url::from_file_path(folder).unwrap().as_str()});
        json!({"roots": Vec::from_iter(self.roots.as_ref().expect("an offer").iter().map(root))})
    }

    /// Sends a request, and returns its id without waiting.
    pub fn send(&mut self, method: &str, mut params: Value) -> u64 {
        if self.revision == STATELESS {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": STATELESS,
                "io.modelcontextprotocol/clientCapabilities": self.capabilities(),
                "io.modelcontextprotocol/clientInfo": identity(),
            });
        }

        self.last_id += 1;
        let request =
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        self.write_line(&request.to_string());
        self.last_id
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write_line(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub fn write_line(&mut self, line: &str) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// The result's text, or the error's. Either must be one text under 8 KB.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let response = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let result = &response["result"];
        assert_eq!(result["content"].as_array().map(Vec::len), Some(1), "{response}");
        assert_eq!(result["structuredContent"], Value::Null);

        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        assert!(text.len() < 8000, "{} bytes", text.len());
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    /// Asks again while a loaded machine is still indexing.
    #[track_caller]
    pub fn explore(&mut self, queries: &[&str]) -> String {
        for _ in 0..10 {
            let text = self.call("explore", json!({"queries": queries})).unwrap();
            if !text.contains("still indexing") {
                return text;
            }
        }
        panic!("the index was never ready");
    }

    /// Closes the server's input, and returns its exit code.
    pub fn hang_up(mut self) -> Option<i32> {
        drop(self.server.stdin.take());
        self.wait_for_end_of_output();
        self.server.wait().unwrap().code()
    }

    /// Kills the process that was started, leaves the input open, and waits for the server to end.
    #[cfg(unix)]
    pub fn kill_launcher(mut self) {
        self.server.kill().unwrap();
        self.wait_for_end_of_output();
    }

    fn wait_for_end_of_output(&self) {
        let end =
            std::iter::repeat_with(|| self.messages.recv_timeout(PATIENCE)).find_map(Result::err);
        assert_eq!(end, Some(std::sync::mpsc::RecvTimeoutError::Disconnected));
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}

fn identity() -> Value {
    json!({"name": "test", "version": "1"})
}
