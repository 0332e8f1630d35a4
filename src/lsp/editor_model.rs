//! `vscode:ID`: a model that the editor lends. Each turn is an `askbase/chat` request to it.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures::future::{BoxFuture, FutureExt};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::request::Request as LspRequest;

use super::error::MAX_MESSAGE_CHARS;
use super::schema::Shapes;
use super::transport::Outbox;
use crate::answer::Usage;
use crate::config::Settings;
use crate::service::{
    Delta, Ending, Failure, Message, Model, OnDelta, Profile, Reply, Request, TokenCounts,
    ToolCall, ToolSpec, Turn,
};
use crate::text::one_line;

/// For a model whose limit the editor does not tell. A length error lowers it.
const USUAL_WINDOW: u32 = 64_000;
/// The extension that has the model may still be starting.
const LOOK_UP_TIME_LIMIT: Duration = Duration::from_secs(30);

const CANCEL_CHAT: &str = "askbase/cancelChat";

/// The way to the editor's models, and the chats that are under way.
pub struct EditorModels {
    client: Client,
    outbox: Outbox,
    last_chat: AtomicU64,
    chats: Mutex<HashMap<u64, UnboundedSender<String>>>,
}

/// The parameters of `askbase/chatText`.
#[derive(Deserialize, JsonSchema)]
pub struct ChatText {
    chat: u64,
    text: String,
}

pub fn describe(shapes: &mut Shapes) {
    shapes.request::<ModelName, Option<ModelInfo>>(ModelInfoRequest::METHOD);
    shapes.request::<ChatParams, ChatResult>(ChatRequest::METHOD);
    shapes.notification::<ChatText>("askbase/chatText");
    shapes.notification::<ChatId>(CANCEL_CHAT);
}

impl EditorModels {
    pub fn new(client: Client, outbox: Outbox) -> Self {
        Self { client, outbox, last_chat: AtomicU64::new(0), chats: Mutex::default() }
    }

    /// The model that the settings name, if it is one of the editor's.
    pub fn named_in(self: &Arc<Self>, settings: &Settings) -> Option<Arc<dyn Model>> {
        let id = settings.model.as_ref()?.strip_prefix("vscode:")?.trim().to_owned();
        Some(Arc::new(EditorModel { editor: self.clone(), id, window: settings.context_tokens }))
    }

    /// Text for a chat that has been cancelled is dropped.
    pub fn receive(&self, ChatText { chat, text }: ChatText) {
        if let Some(sender) = self.chats.lock().get(&chat) {
            let _ = sender.send(text);
        }
    }

    fn begin_chat(&self) -> Chat<'_> {
        let id = self.last_chat.fetch_add(1, Ordering::Relaxed) + 1;
        let (sender, texts) = unbounded_channel();
        self.chats.lock().insert(id, sender);
        Chat { editor: self, id, texts, is_answered: false }
    }
}

/// One request. Dropping it before the response comes tells the editor to stop.
struct Chat<'a> {
    editor: &'a EditorModels,
    id: u64,
    texts: UnboundedReceiver<String>,
    is_answered: bool,
}

impl Drop for Chat<'_> {
    fn drop(&mut self) {
        self.editor.chats.lock().remove(&self.id);
        if !self.is_answered {
            self.editor.outbox.notify(CANCEL_CHAT, ChatId { chat: self.id });
        }
    }
}

struct EditorModel {
    editor: Arc<EditorModels>,
    id: String,
    /// The window that the user has set.
    window: Option<u32>,
}

impl Model for EditorModel {
    fn profile(&self) -> BoxFuture<'_, Profile> {
        Box::pin(async move {
            let context_tokens = match self.window {
                Some(tokens) => tokens,
                None => self.look_up_window().await.unwrap_or(USUAL_WINDOW),
            };
            // Reasoning cannot be sent back through the editor, so it lasts for only one turn.
            Profile { context_tokens, calls_tools: true, reasons: false, local: false }
        })
    }

    fn turn<'a>(
        &'a self,
        request: Request<'a>,
        on_delta: OnDelta<'a>,
    ) -> BoxFuture<'a, Result<Reply, Failure>> {
        self.reply(request, on_delta).boxed()
    }
}

impl EditorModel {
    async fn look_up_window(&self) -> Option<u32> {
        let request = self
            .editor
            .client
            .send_request::<ModelInfoRequest>(ModelName { model: self.id.clone() });
        let info = timeout(LOOK_UP_TIME_LIMIT, request).await.ok()?.ok()?;
        info?.max_input_tokens?.try_into().ok().filter(|&tokens| tokens > 0)
    }

    async fn reply(&self, request: Request<'_>, on_delta: OnDelta<'_>) -> Result<Reply, Failure> {
        on_delta(Delta::Spent(Usage { requests: 1, ..Usage::default() }));
        let ChatResult { text, calls, usage, error } = self.exchange(request, on_delta).await?;
        if let Some(error) = error {
            return Err(error.into_failure(&self.id));
        }

        let calls: Vec<_> =
            calls.iter().map(|call| ToolCall::new(&call.id, &call.name, &call.arguments)).collect();
        let ChatUsage { input_tokens: input, cached_tokens: cached, output_tokens: output } = usage;
        let usage = TokenCounts { input, cached, output }.usage(request, &text, &calls);
        on_delta(Delta::Spent(usage));

        let ending = if calls.is_empty() { Ending::Answer } else { Ending::Calls };
        let turn = Turn { text, calls, native: None };
        Ok(Reply { turn, ending, prompt_tokens: usage.input_tokens })
    }

    /// Sends the request, and relays its text until the response comes.
    async fn exchange(
        &self,
        Request { system, tools, messages, .. }: Request<'_>,
        on_delta: OnDelta<'_>,
    ) -> Result<ChatResult, Failure> {
        let mut chat = self.editor.begin_chat();
        let params = json!(ChatParams { chat: chat.id, model: &self.id, system, tools, messages });
        let mut response = std::pin::pin!(self.editor.client.send_request::<ChatRequest>(params));

        let result = loop {
            tokio::select! {
                biased;
                Some(text) = chat.texts.recv() => on_delta(Delta::Text(&text)),
                result = &mut response => break result,
            }
        };
        chat.is_answered = true;
        result.map_err(|error| {
            ChatError { kind: String::new(), message: error.message.into() }.into_failure(&self.id)
        })
    }
}

enum ModelInfoRequest {}

impl LspRequest for ModelInfoRequest {
    type Params = ModelName;
    type Result = Option<ModelInfo>;
    const METHOD: &'static str = "askbase/modelInfo";
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct ModelName {
    model: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct ModelInfo {
    max_input_tokens: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
struct ChatId {
    chat: u64,
}

#[derive(Serialize, JsonSchema)]
struct ChatParams<'a> {
    chat: u64,
    model: &'a str,
    system: &'a str,
    tools: &'a [ToolSpec],
    messages: &'a [Message],
}

enum ChatRequest {}

impl LspRequest for ChatRequest {
    type Params = Value;
    type Result = ChatResult;
    const METHOD: &'static str = "askbase/chat";
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct ChatResult {
    text: String,
    calls: Vec<ChatCall>,
    usage: ChatUsage,
    error: Option<ChatError>,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct ChatCall {
    id: String,
    name: String,
    arguments: Value,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
struct ChatUsage {
    input_tokens: Option<u64>,
    cached_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct ChatError {
    kind: String,
    message: String,
}

impl ChatError {
    fn into_failure(self, model: &str) -> Failure {
        let said = one_line(&self.message, MAX_MESSAGE_CHARS);
        let said = said.trim_end_matches('.');

        Failure::Other(match self.kind.as_str() {
            "length" => {
                let message = format!(
                    "The request is too long for {model}. Start a new thread, or choose another model."
                );
                return Failure::Overflow { message, window: None };
            }
            "consent" => format!(
                "askbase is not allowed to use {model}. Allow it under Accounts > Manage Language \
                 Model Access, or choose another model."
            ),
            "quota" => format!(
                "The quota for {model} is used up ({said}). Wait for it to renew, or choose another \
                 model."
            ),
            "rate_limit" => {
                format!("{model} has had too many requests ({said}). Wait a while, then ask again.")
            }
            "not_found" => format!(
                "The editor has no model {model}. Sign in to its provider, or choose another model."
            ),
            _ => format!("{model} failed: {said}. Ask again, or choose another model."),
        })
    }
}
