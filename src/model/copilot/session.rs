//! One conversation in the Copilot CLI, with askbase's prompt and tools and nothing of its own.

use std::env;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::failure;
use super::process::Process;
use super::reply::{self, Received};
use crate::model::interface::{Ending, Failure, OnDelta, Reply, Request};
use crate::model::message::{Message, ToolSpec, Turn};
use crate::model::repair::history;

const BUILT_IN_MCP_SERVERS: [&str; 2] = ["github-mcp-server", "githubiq"];

pub struct Session {
    process: Process,
    id: String,
    system: String,
    tools: Value,
    /// The messages of the last request.
    heard: Vec<Message>,
    /// The reply to them, unless it was cut off or refused.
    last: Option<Received>,
    replied_at: Instant,
}

impl Session {
    /// Opens a session, and sends it the request.
    pub async fn open(
        mut process: Process,
        model: &str,
        effort: Option<&str>,
        request: Request<'_>,
    ) -> Result<Self, Failure> {
        let (id, tools) = (new_id(), tool_list(request.tools));
        let mut params = locked_down(process.folder());
        params["sessionId"] = id.clone().into();
        params["model"] = model.into();
        params["systemMessage"] = json!({"mode": "replace", "content": request.system});
        params["tools"] = tools.clone();
        if let Some(effort) = effort {
            params["reasoningEffort"] = effort.into();
        }

        match own_provider() {
            Some(provider) => params["provider"] = provider,
            None => check_login(&mut process).await?,
        }
        if let Err(failure) = process.call("session.create", params).await {
            return Err(check_model(&mut process, model).await.err().unwrap_or(failure));
        }

        let (system, replied_at) = (request.system.to_owned(), Instant::now());
        let mut session =
            Self { process, id, system, tools, heard: Vec::new(), last: None, replied_at };
        session.call("session.send", json!({"prompt": retell(request.messages)})).await?;
        Ok(session)
    }

    /// Whether the request is this conversation as the CLI has it, and then one more message.
    pub fn is_continued_by(&mut self, request: Request<'_>) -> bool {
        let (Some(last), [earlier @ .., Message::Assistant(turn), Message::User { .. }]) =
            (&self.last, request.messages)
        else {
            return false;
        };
        earlier == self.heard
            && says_the_same(turn, &last.reply.turn)
            && request.system == self.system
            && tool_list(request.tools) == self.tools
            && self.process.is_running()
    }

    /// Sends the last message of a request that continues this session.
    pub async fn resume(mut self, request: Request<'_>) -> Result<Self, Failure> {
        let (Some(last), Some(Message::User { results, text })) =
            (self.last.take(), request.messages.last())
        else {
            unreachable!("the request continues this session");
        };

        // The last result starts the model, so the text goes first. The CLI puts it after them.
        if !text.is_empty() || results.is_empty() {
            let mode = if results.is_empty() { "enqueue" } else { "immediate" };
            self.call("session.send", json!({"prompt": text, "mode": mode})).await?;
        }
        for (id, result) in last.request_ids.iter().zip(results) {
            let params = json!({"requestId": id, "result": result.clone().flagged_text()});
            self.call("session.tools.handlePendingToolCall", params).await?;
        }
        Ok(self)
    }

    pub async fn read_reply(
        &mut self,
        request: Request<'_>,
        on_delta: OnDelta<'_>,
    ) -> Result<Reply, Failure> {
        let received = reply::read(&mut self.process, request, on_delta).await?;
        let reply = received.reply.clone();

        self.heard = request.messages.to_vec();
        self.last = matches!(reply.ending, Ending::Answer | Ending::Calls).then_some(received);
        self.replied_at = Instant::now();
        Ok(reply)
    }

    pub fn can_resume(&self) -> bool {
        self.last.is_some()
    }

    pub fn waits_for_results(&self) -> bool {
        self.last.as_ref().is_some_and(|last| !last.request_ids.is_empty())
    }

    pub fn idle_time(&self) -> Duration {
        self.replied_at.elapsed()
    }

    async fn call(&mut self, method: &str, mut params: Value) -> Result<(), Failure> {
        params["sessionId"] = self.id.clone().into();
        self.process.call(method, params).await.map(drop)
    }
}

/// The options that turn off all that the CLI would add, read, run or keep.
fn locked_down(folder: &Path) -> Value {
    json!({
        "clientName": "askbase",
        "streaming": true,
        "availableTools": ["custom:*"],
        // With an empty folder for its configuration, the session has none of the user's hooks,
        // plugins or MCP servers, which no option turns off. The login belongs to the process.
        "configDir": folder.to_string_lossy(),
        "workingDirectory": folder.to_string_lossy(),
        "disabledMcpServers": BUILT_IN_MCP_SERVERS,
        "enableConfigDiscovery": false,
        "enableFileHooks": false,
        "enableHostGitOperations": false,
        "enableOnDemandInstructionDiscovery": false,
        "enableSessionStore": false,
        "enableSessionTelemetry": false,
        "enableSkills": false,
        "skipEmbeddingRetrieval": true,
        "memory": {"enabled": false},
        // A line counts as seen once it is sent, so the CLI must not shorten anything.
        "infiniteSessions": {"enabled": false},
        "largeOutput": {"enabled": false},
    })
}

fn tool_list(tools: &[ToolSpec]) -> Value {
    let describe = |tool: &ToolSpec| {
        json!({
            "name": tool.name,
            "description": tool.description,
            "parameters": tool.schema,
            "skipPermission": true,
            // Some names, such as `ask_user`, are also those of the CLI's own tools.
            "overridesBuiltInTool": true,
            "defer": "never",
        })
    };
    tools.iter().map(describe).collect()
}

/// The server that the user has told the CLI to use in place of GitHub's. A session that is not
/// told of it ignores these variables, and would send the code to GitHub.
fn own_provider() -> Option<Value> {
    let variable =
        |name| env::var(format!("COPILOT_PROVIDER_{name}")).ok().filter(|value| !value.is_empty());

    let mut provider = json!({"type": "openai", "baseUrl": variable("BASE_URL")?});
    for (field, name) in [
        ("type", "TYPE"),
        ("apiKey", "API_KEY"),
        ("bearerToken", "BEARER_TOKEN"),
        ("wireApi", "WIRE_API"),
    ] {
        if let Some(value) = variable(name) {
            provider[field] = value.into();
        }
    }
    Some(provider)
}

async fn check_login(process: &mut Process) -> Result<(), Failure> {
    let status = process.call("auth.getStatus", json!({})).await?;
    if status["isAuthenticated"] == true { Ok(()) } else { Err(failure::no_login()) }
}

async fn check_model(process: &mut Process, model: &str) -> Result<(), Failure> {
    let models = process.models().await;
    let offered: Vec<_> = models.iter().filter_map(|model| model["id"].as_str()).collect();
    match offered.is_empty() || offered.contains(&model) {
        true => Ok(()),
        false => Err(failure::unknown_model(model, &offered)),
    }
}

/// The whole conversation as one message, since a session cannot be given a history.
fn retell(messages: &[Message]) -> String {
    let as_text = history::repair(messages, false, |_| false);
    let Some((Message::User { text: newest, .. }, earlier)) = as_text.split_last() else {
        return String::new();
    };
    if earlier.is_empty() {
        return newest.to_string();
    }

    let tagged = |message: &Message| match message {
        Message::User { text, .. } => format!("<user>\n{text}\n</user>\n"),
        Message::Assistant(turn) => format!("<you>\n{}\n</you>\n", turn.text),
    };
    let earlier: String = earlier.iter().map(tagged).collect();
    format!("<conversation_so_far>\n{earlier}</conversation_so_far>\n\n{newest}")
}

/// The repairs may trim a turn's text and rename its calls, which changes nothing for the CLI.
fn says_the_same(one: &Turn, other: &Turn) -> bool {
    let [calls, others] =
        [one, other].map(|turn| turn.calls.iter().map(|call| (&call.name, &call.arguments)));
    one.text.trim() == other.text.trim() && calls.eq(others)
}

/// A random UUID, which is the form that the CLI's own ids have.
fn new_id() -> String {
    let digit = |place| if place == 'x' { fastrand::digit(16) } else { place };
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".chars().map(digit).collect()
}
