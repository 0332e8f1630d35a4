//! The providers that a model's name can begin with, and the hosts whose keys have usual names.

use schemars::JsonSchema;
use serde::Serialize;

use super::wire::Protocol;

/// What a picker needs to offer a provider.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Provider {
    pub name: &'static str,
    pub title: &'static str,
    /// A good model to start with, or nothing.
    pub example: &'static str,
    /// Whether it requires a key that this process's environment does not hold.
    pub needs_key: bool,
    /// An address to suggest, where the user has to give one.
    pub base_url: Option<&'static str>,
    /// The address that is used if the user gives none.
    pub usual_base_url: Option<&'static str>,
}

pub fn providers() -> Vec<Provider> {
    let lacks_key = |variable| key_in(variable).or_else(|| key_in("ASKBASE_API_KEY")).is_none();
    let describe = |&(name, protocol, example, title): &(_, Protocol, _, _)| {
        let usual_base_url = usual_base_url(protocol);
        let needs_key = usual_base_url.and_then(usual_variable).is_some_and(lacks_key);
        let base_url = usual_base_url.is_none().then_some(SUGGESTED_BASE_URL);
        Provider { name, title, example, needs_key, base_url, usual_base_url }
    };
    let copilot = Provider {
        name: "copilot",
        title: "GitHub Copilot, through its CLI",
        example: "auto",
        needs_key: false,
        base_url: None,
        usual_base_url: None,
    };
    PROVIDERS.iter().map(describe).chain([copilot]).collect()
}

/// Where llama.cpp listens.
pub(super) const SUGGESTED_BASE_URL: &str = "http://localhost:8080/v1";

/// Each provider's name, protocol, example model and title.
pub(super) const PROVIDERS: [(&str, Protocol, &str, &str); 4] = [
    ("anthropic", Protocol::Anthropic, "claude-sonnet-5-6", "Anthropic"),
    ("openai", Protocol::Responses, "gpt-6.2-sol", "OpenAI"),
    ("ollama", Protocol::Ollama, "qwen3:8b", "Ollama"),
    ("openai-compatible", Protocol::Chat, "", "llama.cpp, vLLM, LM Studio, OpenRouter or Gemini"),
];

pub(super) fn usual_base_url(protocol: Protocol) -> Option<&'static str> {
    match protocol {
        Protocol::Anthropic => Some("https://api.anthropic.com"),
        Protocol::Responses => Some("https://api.openai.com/v1"),
        Protocol::Ollama => Some("http://localhost:11434"),
        Protocol::Chat => None,
    }
}

/// The variable in which the provider at this URL has its users keep their key. The variable
/// follows from the host, never from the protocol, so no key can reach another provider.
pub(super) fn usual_variable(base_url: &str) -> Option<&'static str> {
    match url::Url::parse(base_url).ok()?.origin().ascii_serialization().as_str() {
        "https://api.anthropic.com" => Some("ANTHROPIC_API_KEY"),
        "https://api.openai.com" => Some("OPENAI_API_KEY"),
        "https://openrouter.ai" => Some("OPENROUTER_API_KEY"),
        "https://generativelanguage.googleapis.com" => Some("GEMINI_API_KEY"),
        "https://ollama.com" => Some("OLLAMA_API_KEY"),
        _ => None,
    }
}

pub(super) fn key_in(variable: &str) -> Option<String> {
    std::env::var(variable).ok().filter(|key| !key.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use super::usual_variable;

    #[test]
    fn a_usual_key_goes_only_to_its_own_host_over_tls() {
        assert_eq!(usual_variable("https://API.openai.com:443/v1/"), Some("OPENAI_API_KEY"));
        for other in [
            "http://api.openai.com/v1",
            "https://api.openai.com:8443/v1",
            "https://api.openai.com.example.org/v1",
            "https://api.openai.com@example.org/v1",
            "https://example.org/api.openai.com",
        ] {
            assert_eq!(usual_variable(other), None, "{other}");
        }
    }
}
