//! What went wrong with one attempt, whichever protocol reported it, and whether to try again.

use std::error::Error;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use regex::Regex;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::wire::text_of;

/// Error bodies are small; the rest of a large one is a proxy's web page.
pub(super) const MAX_ERROR_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub cause: Cause,
    /// The server's own words where it had any. They may quote the key.
    pub message: String,
    /// The HTTP status, if that was the error.
    pub status: Option<u16>,
    /// How long the server asks to be left alone.
    pub wait: Option<Duration>,
    pub retryable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Unreachable,
    Certificate,
    /// The stream tore, went silent or made no sense.
    Broken,
    Busy,
    RateLimit,
    /// The model fumbled this one reply.
    Slip,
    Key,
    Credit,
    NotFound,
    /// Something other than a model's API answered.
    WrongAddress,
    Overflow {
        window: Option<u32>,
    },
    NoTools,
    /// The server no longer accepts its own reasoning from earlier turns.
    StaleReasoning,
    Rejected,
}

impl Fault {
    pub(super) fn new(cause: Cause, message: impl Into<String>) -> Self {
        use Cause::{Broken, Busy, RateLimit, Slip, Unreachable};
        let retryable = matches!(cause, Unreachable | Broken | Busy | RateLimit | Slip);
        Self { cause, message: message.into(), status: None, wait: None, retryable }
    }

    pub(super) fn unfinished() -> Self {
        Self::new(Cause::Broken, "the stream ended before the reply did")
    }

    pub(super) fn empty() -> Self {
        Self::new(Cause::Slip, "the reply was empty")
    }

    pub(super) fn unknown_stop(reason: &str) -> Self {
        Self::new(Cause::Rejected, format!("the reply stopped for the unknown reason {reason:?}"))
    }

    pub(super) fn broken(error: &(dyn Error + 'static)) -> Self {
        Self::new(Cause::Broken, root_cause(error))
    }

    /// A request that got no response.
    pub(super) fn of_transport(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let message = root_cause(&error);
        let cause = match error.is_connect() || error.is_builder() {
            true if message.contains("certificate") => Cause::Certificate,
            true => Cause::Unreachable,
            false => Cause::Broken,
        };
        Self::new(cause, message)
    }

    /// A response whose status is not a success.
    pub fn of_response(status: u16, headers: &HeaderMap, body: &str) -> Self {
        let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
        let mut fault = match header("location").filter(|_| (300..400).contains(&status)) {
            Some(target) => Self::new(Cause::WrongAddress, format!("a redirect to {target}")),
            None => Report::parse(body).classify(status),
        };
        fault.status = Some(status);
        fault.wait = requested_wait(header("retry-after-ms"), header("retry-after"));
        // OpenRouter's 402 is temporary when it names a time.
        fault.retryable |= status == 402 && fault.wait.is_some();
        if let Some(verdict) = header("x-should-retry").and_then(|text| text.parse().ok()) {
            fault.retryable = verdict;
        }
        fault
    }

    /// An error event, classified as if it had been a status.
    pub(super) fn in_stream(event: &Value) -> Self {
        let report = Report::of_json(event);
        let status = report.implied_status();
        report.classify(status)
    }

    /// A successful response that held no events.
    pub(super) fn of_plain_body(body: &str) -> Self {
        if body.lines().all(|line| line.is_empty() || line.starts_with([':']) || is_field(line)) {
            return Self::unfinished();
        }
        match serde_json::from_str::<Value>(body) {
            Ok(json) if Report::message_in(&json).is_some() => Self::in_stream(&json),
            _ => {
                let start = Report::parse(body).message;
                Self::new(Cause::WrongAddress, format!("the reply is not a stream: {start}"))
            }
        }
    }
}

fn is_field(line: &str) -> bool {
    line.starts_with("data:") || line.starts_with("event:")
}

/// The innermost error: the outer ones only say that a request failed.
pub(crate) fn root_cause(error: &(dyn Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain.last().unwrap_or(error).to_string()
}

fn requested_wait(milliseconds: Option<&str>, after: Option<&str>) -> Option<Duration> {
    let seconds = |text: &str, unit: f64| {
        let seconds = text.trim().parse::<f64>().ok()? * unit;
        (seconds >= 0.0).then(|| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    };
    let until = |date| httpdate::parse_http_date(date).ok()?.duration_since(SystemTime::now()).ok();
    (milliseconds.and_then(|text| seconds(text, 0.001)))
        .or_else(|| seconds(after?, 1.0))
        .or_else(|| until(after?))
}

/// An error body, in any of the shapes that servers use.
#[derive(Default)]
struct Report {
    message: String,
    /// Its type and codes, as one lower-case text.
    tags: String,
    numeric_code: Option<u16>,
    window: Option<u32>,
}

impl Report {
    fn parse(body: &str) -> Self {
        static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?si)<(?:script|style)\b.*?</(?:script|style)>|<[^>]*>").unwrap()
        });
        match serde_json::from_str(body) {
            Ok(json) => Self::of_json(&json),
            Err(_) => Self { message: MARKUP.replace_all(body, " ").into(), ..Self::default() },
        }
    }

    fn of_json(json: &Value) -> Self {
        let error = Self::error_in(json);
        let tags = [&error["type"], &error["code"], &error["details"]["error_code"]];
        Self {
            message: Self::message_in(json).unwrap_or_else(|| error.to_string()),
            tags: tags.map(text_of).join(" ").to_lowercase(),
            numeric_code: error["code"].as_u64().and_then(|code| code.try_into().ok()),
            window: error["n_ctx"].as_u64().and_then(|tokens| tokens.try_into().ok()),
        }
    }

    fn error_in(json: &Value) -> &Value {
        let json = json.get(0).unwrap_or(json);
        json.get("error").filter(|error| !error.is_null()).unwrap_or(json)
    }

    fn message_in(json: &Value) -> Option<String> {
        let error = Self::error_in(json);
        [error, &error["message"], &error["detail"]].iter().find_map(|v| v.as_str()).map(Into::into)
    }

    fn implied_status(&self) -> u16 {
        let tagged = |tag| self.tags.contains(tag);
        match self.numeric_code {
            Some(code @ 400..600) => code,
            _ if ["overloaded", "server_error", "api_error", "timeout"].into_iter().any(tagged) => {
                500
            }
            _ if tagged("rate_limit") => 429,
            _ if tagged("authentication") => 401,
            _ => 400,
        }
    }

    fn classify(self, status: u16) -> Fault {
        let words = format!("{} {}", self.tags, self.message.to_lowercase());
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
        let cause = match status {
            401 => Cause::Key,
            402 => Cause::Credit,
            _ if says(OUT_OF_MONEY) => Cause::Credit,
            429 => Cause::RateLimit,
            _ if status == 413 || says(OVERFLOW) => {
                Cause::Overflow { window: self.window.or_else(|| stated_window(&words)) }
            }
            _ if says(NO_TOOLS) => Cause::NoTools,
            _ if says(STALE_REASONING) => Cause::StaleReasoning,
            _ if says(&["error parsing tool call", "tool_use_failed"]) => Cause::Slip,
            403 => Cause::Key,
            _ if status == 404 || says(&["model_not_found"]) => Cause::NotFound,
            405 | 407 => Cause::WrongAddress,
            408 | 409 | 500.. => Cause::Busy,
            _ => Cause::Rejected,
        };
        Fault::new(cause, self.message)
    }
}

const OUT_OF_MONEY: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "credit balance is too low",
    "spend_limit_",
    "organization_usage_limit_exceeded",
    "billing_error",
];
const OVERFLOW: &[&str] = &[
    "prompt is too long",
    "context_length_exceeded",
    "context length",
    "context size",
    "context window",
    "exceeds the maximum number of tokens allowed",
];
const NO_TOOLS: &[&str] =
    &["does not support tools", "--jinja", "--enable-auto-tool-choice", "support tool use"];
const STALE_REASONING: &[&str] =
    &["bound to a different conversation", "invalid `signature`", "invalid_encrypted_content"];

/// The size of the window, where an overflow's message gives it.
fn stated_window(words: &str) -> Option<u32> {
    static WINDOW: LazyLock<Regex> = LazyLock::new(|| {
        let lead = r"tokens > |context (?:length|size) (?:is |of (?:only )?|\()|tokens allowed \(";
        Regex::new(&format!("(?:{lead})([0-9]+)")).unwrap()
    });
    WINDOW.captures(words)?[1].parse().ok()
}
