//! The providers that a model's name can begin with, and the hosts whose keys have usual names.

use serde::Serialize;

use super::wire::Protocol;

/// What a picker needs to offer a provider.
#[derive(Clone, Debug, Serialize)]
pub struct Provider {
    pub name: &'static str,
    pub title: &'static str,
    /// A good model to start with, or nothing.
    pub example: &'static str,
    /// Whether it requires a key that this process's environment does not hold.
    pub needs_key: bool,
    /// An address to suggest, where the user has to give one.
    pub base_url: Option<&'static str>,
}

pub fn providers() -> Vec<Provider> {
    let is_set = |variable| key_in(variable).is_some();
    let describe = |kind: &Kind| Provider {
        name: kind.name,
        title: kind.title,
        example: kind.example,
        needs_key: kind
            .base_url
            .and_then(usual_variable)
            .is_some_and(|variable| !is_set(variable) && !is_set("ASKBASE_API_KEY")),
        base_url: kind.base_url.is_none().then_some(SUGGESTED_BASE_URL),
    };
    KINDS.iter().map(describe).collect()
}

pub(super) struct Kind {
    pub name: &'static str,
    title: &'static str,
    example: &'static str,
    pub protocol: Protocol,
    pub base_url: Option<&'static str>,
}

/// Where llama.cpp listens.
pub(super) const SUGGESTED_BASE_URL: &str = "http://localhost:8080/v1";

pub(super) const KINDS: [Kind; 4] = [
    Kind {
        name: "anthropic",
        title: "Anthropic",
        example: "claude-sonnet-5-6",
        protocol: Protocol::Anthropic,
        base_url: Some("https://api.anthropic.com"),
    },
    Kind {
        name: "openai",
        title: "OpenAI",
        example: "gpt-6.2-sol",
        protocol: Protocol::Responses,
        base_url: Some("https://api.openai.com/v1"),
    },
    Kind {
        name: "ollama",
        title: "Ollama",
        example: "qwen3:8b",
        protocol: Protocol::Ollama,
        base_url: Some("http://localhost:11434"),
    },
    Kind {
        name: "openai-compatible",
        title: "llama.cpp, vLLM, LM Studio, OpenRouter or Gemini",
        example: "",
        protocol: Protocol::Chat,
        base_url: None,
    },
];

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
