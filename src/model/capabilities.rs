//! A model's window and abilities, known from its name or asked of its local server.

use serde_json::{Value, json};

use super::Profile;
use super::client::ApiClient;
use super::json::{items_of, text_of};
use super::known::KnownModel;
use super::wire::Protocol;

/// Windows assumed when none is known. A server that has less says so, and the loop adapts.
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
pub(super) struct Capabilities {
    pub profile: Profile,
    pub output_tokens: u32,
    /// Whether the server drops what does not fit, where it should refuse.
    pub truncates: bool,
    /// Whether the model is known to refuse the effort setting.
    pub refuses_effort: bool,
    /// False when the server could not be asked, or its answer may change.
    pub is_final: bool,
}

impl Capabilities {
    /// `window` is the user's setting, which overrides what is learnt.
    pub async fn learn(client: &ApiClient, window: Option<u32>) -> Self {
        let endpoint = &client.endpoint;
        let local = endpoint.is_local();
        let context_tokens = match (endpoint.protocol, local) {
            (Protocol::Ollama, _) | (Protocol::Chat, true) => LOCAL_WINDOW,
            _ => HOSTED_WINDOW,
        };
        let mut learnt = Self {
            profile: Profile { context_tokens, calls_tools: true, reasons: false, local },
            output_tokens: PLAIN_OUTPUT,
            truncates: false,
            refuses_effort: false,
            is_final: true,
        };

        let known =
            KnownModel::named(&endpoint.id).filter(|_| endpoint.protocol != Protocol::Ollama);
        if let Some(known) = known {
            learnt.profile.context_tokens = known.context_tokens;
            learnt.profile.reasons = known.reasons;
            learnt.refuses_effort = known.refuses_effort;
        }

        // A Chat server may give a small model of its own a well-known name.
        let trusts_name = known.is_some() && endpoint.protocol != Protocol::Chat;
        if endpoint.protocol == Protocol::Ollama {
            learnt.ask_ollama(client).await;
        } else if local && !trusts_name {
            learnt.ask_local_server(client).await;
        }

        learnt.profile.context_tokens = window.unwrap_or(learnt.profile.context_tokens);
        let share = learnt.profile.context_tokens.div_ceil(OUTPUT_SHARE_OF_WINDOW);
        let usual =
            if known.is_some_and(|it| it.reasons) { REASONING_OUTPUT } else { PLAIN_OUTPUT };
        learnt.output_tokens = if trusts_name { usual } else { usual.min(share) };
        learnt
    }

    async fn ask_ollama(&mut self, client: &ApiClient) {
        let question = json!({"model": client.endpoint.id});
        let Some(shown) = client.look_up("api/show", Some(question)).await else {
            self.is_final = false;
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
    async fn ask_local_server(&mut self, client: &ApiClient) {
        // It may be restarted with another window while an editor stays open.
        self.is_final = false;
        let id = client.endpoint.id.as_str();
        let path =
            if client.endpoint.protocol == Protocol::Anthropic { "v1/models" } else { "models" };
        let Some(listing) = client.look_up(path, None).await else { return };

        let models = items_of(&listing["data"]);
        let only = models.first().filter(|_| models.len() == 1);
        let model = named(models, id).or(only).unwrap_or(&listing);
        let keys = ["max_model_len", "max_input_tokens", "context_length"];
        let stated = keys.into_iter().find_map(|key| window_in(&model[key]));

        let window = match text_of(&model["owned_by"]) {
            "llamacpp" => {
                let properties = client.look_up("/props", None).await.unwrap_or_default();
                let calls_tools = &properties["chat_template_caps"]["supports_tool_calls"];
                self.profile.calls_tools = calls_tools != false;
                window_in(&properties["default_generation_settings"]["n_ctx"])
            }
            // LM Studio.
            "organization_owner" => {
                let all = client.look_up("/api/v0/models", None).await.unwrap_or_default();
                let loaded = named(items_of(&all["data"]), id);
                self.truncates = true;
                let loaded = loaded.and_then(|model| window_in(&model["loaded_context_length"]));
                loaded.or(Some(UNCONFIGURED_WINDOW))
            }
            // Asked through another protocol than its own, Ollama reloads the model with its default
            // window, whatever it has just reported.
            _ if stated.is_none() && is_ollama(client).await => {
                self.truncates = true;
                Some(UNCONFIGURED_WINDOW)
            }
            _ => stated,
        };
        self.profile.context_tokens = window.unwrap_or(self.profile.context_tokens);
    }
}

async fn is_ollama(client: &ApiClient) -> bool {
    client.look_up("/api/version", None).await.is_some_and(|reply| reply["version"].is_string())
}

fn named<'a>(models: &'a [Value], id: &str) -> Option<&'a Value> {
    models.iter().find(|model| model["id"] == id)
}

fn window_in(value: &Value) -> Option<u32> {
    u32::try_from(value.as_u64()?).ok().filter(|&tokens| tokens >= MIN_WINDOW)
}
