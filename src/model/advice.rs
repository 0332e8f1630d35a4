//! Words a fault for the user: one line, with the server's own message and the remedy.

use super::Failure;
use super::endpoint::Endpoint;
use super::fault::{Cause, Fault};
use super::wire::Protocol;
use crate::text::one_line;

/// Enough for any provider's sentence or two, and for the title of a proxy's page.
const MAX_QUOTED_CHARS: usize = 400;
/// A word that shares this much with the key is taken to quote it.
const KEY_FRAGMENT_BYTES: usize = 8;

pub(super) fn failure(fault: &Fault, endpoint: &Endpoint) -> Failure {
    let line = format!("{}. {}", summary(fault, endpoint), remedy(fault, endpoint));
    match fault.cause {
        Cause::Overflow { window } => Failure::Overflow { message: line, window },
        Cause::NoTools => Failure::NoTools(line),
        _ => Failure::Other(line),
    }
}

/// What happened, without a full stop.
pub(super) fn summary(fault: &Fault, endpoint: &Endpoint) -> String {
    let server = endpoint.address();
    let event = match (fault.cause, fault.status) {
        (_, Some(status)) => format!("{server} answered HTTP {status}"),
        (Cause::Unreachable, _) => format!("Could not connect to {server}"),
        (Cause::Certificate, _) => format!("The certificate of {server} is not trusted"),
        (Cause::Broken, _) => format!("The reply from {server} broke off"),
        _ => format!("The request to {server} failed"),
    };
    match quote(&fault.message, endpoint.key.as_ref().map(|key| key.text.as_str())).as_str() {
        "" => event,
        words => format!("{event}: {}", words.trim_end_matches('.')),
    }
}

fn remedy(fault: &Fault, endpoint: &Endpoint) -> String {
    let (id, is_ollama) = (&endpoint.id, endpoint.protocol == Protocol::Ollama);
    let fixed = match fault.cause {
        Cause::Key => {
            return match &endpoint.key {
                Some(key) => format!("Check the key in {}.", key.source),
                None => "No key was sent: set ASKBASE_API_KEY to this server's key.".to_owned(),
            };
        }
        Cause::NotFound if is_ollama => {
            return format!("Run `ollama pull {id}`, or check base_url.");
        }
        Cause::NotFound => return format!("Check the model's name ({id}) and base_url."),
        Cause::Busy if is_ollama && fault.message.contains("memory") => {
            "Lower context_tokens, or name a smaller model."
        }
        Cause::RateLimit | Cause::Busy => {
            return match fault.wait.map(|wait| wait.as_secs()).filter(|&seconds| seconds > 0) {
                Some(seconds) => format!("Try again in {seconds} s."),
                None => "Try again in a moment.".to_owned(),
            };
        }
        Cause::Unreachable if is_ollama => "Start it with `ollama serve`, or check base_url.",
        Cause::Unreachable => {
            "Check that the server is running, and check base_url, HTTPS_PROXY and NO_PROXY."
        }
        Cause::Certificate => {
            "If a private CA signed it, add that CA to the system's store (on Linux, SSL_CERT_FILE \
             can name its file)."
        }
        Cause::Broken | Cause::StaleReasoning => {
            "Try again; `askbase doctor` tests the connection."
        }
        Cause::Slip => "Ask again, or name a stronger model.",
        Cause::Credit => "Add credit or raise the spending limit with the provider.",
        Cause::WrongAddress => "Check base_url and the proxy settings.",
        Cause::Overflow { .. } => {
            "Set context_tokens to the model's real window, or give the server a larger one."
        }
        Cause::NoTools => "Name a model that can call tools, or turn them on in the server.",
        Cause::Rejected => "`askbase doctor` shows the settings in force.",
    };
    fixed.to_owned()
}

/// A server's words as one short line, with nothing of the key in it.
fn quote(message: &str, key: Option<&str>) -> String {
    let words = message.split(|c: char| c.is_whitespace() || c.is_control());
    let words = words.filter(|word| !word.is_empty());
    let words =
        words.map(|word| if key.is_some_and(|key| quotes(word, key)) { "[key]" } else { word });
    one_line(&words.take(MAX_QUOTED_CHARS).collect::<Vec<_>>().join(" "), MAX_QUOTED_CHARS)
}

/// Providers quote a rejected key whole, or its two ends around stars.
fn quotes(word: &str, key: &str) -> bool {
    if key.len() < KEY_FRAGMENT_BYTES {
        return word
            .split(|c: char| c.is_ascii_punctuation() && !key.contains(c))
            .any(|w| w == key);
    }
    let mut fragments = key.as_bytes().windows(KEY_FRAGMENT_BYTES);
    word.contains("***")
        || fragments.any(|part| memchr::memmem::find(word.as_bytes(), part).is_some())
}
