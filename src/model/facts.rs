//! What a model can take: from its name where that tells, else from its local server.

use serde_json::{Value, json};

use super::Profile;
use super::server::Server;
use super::wire::{Protocol, items_of, text_of};

/// Windows assumed when nothing tells. A server that has less says so, and the loop adapts.
const HOSTED_WINDOW: u32 = 128_000;
const LOCAL_WINDOW: u32 = 32_768;
/// What Ollama and LM Studio load a model with on ordinary hardware, unless told otherwise.
const UNCONFIGURED_WINDOW: u32 = 4_096;
/// A server that reports less than this is reporting something else.
const MIN_WINDOW: u32 = 256;
/// Thinking counts as output, so a small limit can leave no room for the answer.
const REASONING_OUTPUT: u32 = 32_000;
const PLAIN_OUTPUT: u32 = 16_000;
/// Some servers refuse a request whose prompt and output limit together pass the window.
const OUTPUT_SHARE_OF_WINDOW: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    pub profile: Profile,
    pub output_tokens: u32,
    /// Whether the server drops what does not fit, where it should refuse.
    pub truncates: bool,
    /// Whether the model is known to refuse the effort setting.
    pub refuses_effort: bool,
    /// False when the server could not be asked, or its answer may change.
    pub settled: bool,
}

impl Facts {
    /// `window` is the user's setting, which beats all else.
    pub async fn learn(server: &Server, window: Option<u32>) -> Self {
        let endpoint = &server.endpoint;
        let local = endpoint.is_local();
        let context_tokens = match endpoint.protocol {
            Protocol::Anthropic | Protocol::Responses => HOSTED_WINDOW,
            Protocol::Chat if !local => HOSTED_WINDOW,
            Protocol::Chat | Protocol::Ollama => LOCAL_WINDOW,
        };
        let mut facts = Self {
            profile: Profile { context_tokens, calls_tools: true, reasons: false, local },
            output_tokens: PLAIN_OUTPUT,
            truncates: false,
            refuses_effort: false,
            settled: true,
        };
        let known = by_name(endpoint.protocol, &endpoint.id);
        match known {
            Some((tokens, reasons)) => {
                facts.profile.context_tokens = tokens;
                facts.profile.reasons = reasons;
                facts.refuses_effort =
                    ["claude-haiku-4", "gpt-4"].iter().any(|old| endpoint.id.starts_with(old));
            }
            None if endpoint.protocol == Protocol::Ollama => facts.ask_ollama(server).await,
            None if local => facts.ask_local_server(server).await,
            None => {}
        }
        facts.profile.context_tokens = window.unwrap_or(facts.profile.context_tokens);
        facts.output_tokens = match known {
            Some((_, true)) => REASONING_OUTPUT,
            Some(_) => PLAIN_OUTPUT,
            None => PLAIN_OUTPUT.min(facts.profile.context_tokens.div_ceil(OUTPUT_SHARE_OF_WINDOW)),
        };
        facts
    }

    async fn ask_ollama(&mut self, server: &Server) {
        let question = json!({"model": server.endpoint.id});
        let Some(shown) = server.look_up("api/show", Some(question)).await else {
            self.settled = false;
            return;
        };
        if let Some(capabilities) = shown["capabilities"].as_array() {
            self.profile.calls_tools = capabilities.iter().any(|name| name == "tools");
            self.profile.reasons = capabilities.iter().any(|name| name == "thinking");
            self.refuses_effort = !self.profile.reasons;
        }
        let mut fields = shown["model_info"].as_object().into_iter().flatten();
        let trained = fields.find(|(key, _)| key.ends_with(".context_length"));
        // Memory grows with the window, so a long one is used only on request.
        let trained = trained.and_then(|(_, tokens)| window_in(tokens)).unwrap_or(LOCAL_WINDOW);
        self.profile.context_tokens = trained.min(LOCAL_WINDOW);
    }

    /// Each kind of server tells its window in a place of its own.
    async fn ask_local_server(&mut self, server: &Server) {
        // It may be restarted with another window while an editor stays open.
        self.settled = false;
        let id = server.endpoint.id.as_str();
        let path =
            if server.endpoint.protocol == Protocol::Anthropic { "v1/models" } else { "models" };
        let Some(listing) = server.look_up(path, None).await else { return };
        let models = items_of(&listing["data"]);
        let only = models.first().filter(|_| models.len() == 1);
        let model = named(models, id).or(only).unwrap_or(&listing);
        let keys = ["max_model_len", "max_input_tokens", "context_length"];
        let stated = keys.into_iter().find_map(|key| window_in(&model[key]));
        let window = match text_of(&model["owned_by"]) {
            "llamacpp" => {
                let properties = server.look_up("/props", None).await.unwrap_or_default();
                window_in(&properties["default_generation_settings"]["n_ctx"])
            }
            // LM Studio.
            "organization_owner" => {
                let all = server.look_up("/api/v0/models", None).await.unwrap_or_default();
                let loaded = named(items_of(&all["data"]), id);
                self.truncates = true;
                let loaded = loaded.and_then(|model| window_in(&model["loaded_context_length"]));
                loaded.or(Some(UNCONFIGURED_WINDOW))
            }
            // Ollama, behind one of its other protocols, cannot tell: it reloads the model with its
            // default window, whatever it reported a moment before.
            _ if stated.is_none() && is_ollama(server).await => {
                self.truncates = true;
                Some(UNCONFIGURED_WINDOW)
            }
            _ => stated,
        };
        self.profile.context_tokens = window.unwrap_or(self.profile.context_tokens);
    }
}

async fn is_ollama(server: &Server) -> bool {
    server.look_up("/api/version", None).await.is_some_and(|reply| reply["version"].is_string())
}

/// The window of a provider's own model, and whether it reasons by default.
fn by_name(protocol: Protocol, id: &str) -> Option<(u32, bool)> {
    let generation = id.split(['-', '.']).find_map(|part| part.get(..1)?.parse::<u8>().ok());
    match (protocol, id.split('-').next()?, generation) {
        (Protocol::Anthropic, "claude", Some(5..)) => Some((1_000_000, true)),
        (Protocol::Anthropic, "claude", _) => Some((200_000, false)),
        (Protocol::Responses, "gpt", _) if id.starts_with("gpt-oss") => None,
        (Protocol::Responses, "gpt", Some(6..)) => Some((922_000, true)),
        (Protocol::Responses, "gpt", Some(5)) => Some((272_000, true)),
        (Protocol::Responses, "gpt", _) => Some((HOSTED_WINDOW, false)),
        _ => None,
    }
}

fn named<'a>(models: &'a [Value], id: &str) -> Option<&'a Value> {
    models.iter().find(|model| model["id"] == id)
}

fn window_in(value: &Value) -> Option<u32> {
    u32::try_from(value.as_u64()?).ok().filter(|&tokens| tokens >= MIN_WINDOW)
}
