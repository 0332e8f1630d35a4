//! One turn: as many attempts as it takes to get a reply that the loop can use.

use std::time::Duration;

use super::facts::Facts;
use super::fault::{Cause, Fault};
use super::remote::Remote;
use super::screen::Screen;
use super::tidy::{Tidied, tidy};
use super::wire::{OUTPUT_LIMIT, Outgoing, OutputLimit, Protocol, Reading};
use super::{BYTES_PER_TOKEN, Delta, Ending, Failure, OnDelta, Reply, Request, advice, history};
use crate::answer::Usage;

/// These four follow the providers' own SDKs.
const MAX_RETRIES: u32 = 2;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const MAX_JITTER: f64 = 0.25;
const MAX_REQUESTED_WAIT: Duration = Duration::from_secs(120);
/// Few texts have longer tokens, so a prompt that overflows by this measure really does.
const GENEROUS_BYTES_PER_TOKEN: usize = 4;

pub(super) struct Attempts<'a> {
    remote: &'a Remote,
    facts: Facts,
    request: Request<'a>,
    screen: Screen<'a>,
    on_delta: OnDelta<'a>,
    retries: u32,
    slipped: bool,
    /// A poor reply that is being asked for again, and that stands if that fails.
    fallback: Option<Reply>,
}

impl<'a> Attempts<'a> {
    pub fn new(
        remote: &'a Remote,
        facts: Facts,
        request: Request<'a>,
        on_delta: OnDelta<'a>,
    ) -> Self {
        Self {
            remote,
            facts,
            request,
            screen: Screen::new(on_delta),
            on_delta,
            retries: 0,
            slipped: false,
            fallback: None,
        }
    }

    pub async fn run(mut self) -> Result<Reply, Failure> {
        let endpoint = &self.remote.server.endpoint;
        let reply = loop {
            let fault = match self.attempt().await {
                Ok(Some(reply)) => break reply,
                Ok(None) => continue,
                Err(fault) => fault,
            };
            let summary = advice::summary(&fault, endpoint);
            tracing::debug!("{summary}");
            if let Some(wait) = self.wait_before_retry(&fault) {
                self.screen.restart(&format!("{summary}; trying again"));
                tokio::time::sleep(wait).await;
            } else if let Some(reply) = self.fallback.take() {
                break reply;
            } else {
                self.screen.clear("the reply failed");
                return Err(advice::failure(&fault, endpoint));
            }
        };
        self.screen.settle(&reply.turn.text);
        Ok(reply)
    }

    /// `None` means that the request has been changed, and should go again.
    async fn attempt(&mut self) -> Result<Option<Reply>, Fault> {
        let Self { remote, facts, request, .. } = *self;
        let window = facts.profile.context_tokens;
        if facts.truncates && self.prompt_bytes() / GENEROUS_BYTES_PER_TOKEN > window as usize {
            let message =
                format!("the server would cut the prompt to its window of {window} tokens");
            return Err(Fault::new(Cause::Overflow { window: Some(window) }, message));
        }
        let has_tools = !request.tools.is_empty();
        let endpoint = &remote.server.endpoint;
        let body = endpoint.protocol.body(Outgoing {
            model: &endpoint.id,
            system: request.system,
            tools: request.tools,
            messages: history::prepare(request.messages, has_tools, |turn| remote.replays(turn)),
            may_call: request.may_call,
            effort: remote.effort.as_deref().filter(|_| !facts.refuses_effort),
            context_tokens: window,
            output_tokens: facts.output_tokens,
            dialect: *remote.dialect.lock(),
        });
        (self.on_delta)(Delta::Spent(Usage { requests: 1, ..Usage::default() }));
        let reading = remote.server.exchange(body, |text| self.screen.update(text)).await?;
        let prompt_tokens = self.count(&reading);
        let Tidied { turn, ending, lost_calls } = tidy(reading, request, &remote.author)?;
        let reply = Reply { turn, ending, prompt_tokens };
        if lost_calls && self.fallback.is_none() && self.second_chance(&reply.ending) {
            self.fallback = Some(reply);
            return Ok(None);
        }
        Ok(Some(reply))
    }

    /// Changes the request after a reply whose calls could not be used, if another may do better.
    fn second_chance(&mut self, ending: &Ending) -> bool {
        match (self.remote.server.endpoint.protocol, ending) {
            (Protocol::Anthropic, Ending::CutOff(why)) if why == OUTPUT_LIMIT => {
                self.facts.output_tokens *= 2;
                self.screen.restart("a tool call was cut off; trying again with more room");
            }
            (Protocol::Chat, Ending::Answer) if !self.request.tools.is_empty() => {
                self.request.tools = &[];
                self.screen.restart("the model called a tool; asking again without any");
            }
            _ => return false,
        }
        true
    }

    /// `None` means that there is no use in trying again.
    fn wait_before_retry(&mut self, fault: &Fault) -> Option<Duration> {
        if self.adapt(fault) {
            return Some(Duration::ZERO);
        }
        if fault.cause == Cause::Slip {
            return (!std::mem::replace(&mut self.slipped, true)).then_some(Duration::ZERO);
        }
        if !fault.retryable || self.retries == MAX_RETRIES {
            return None;
        }
        let backoff =
            (FIRST_BACKOFF * (1 << self.retries)).mul_f64(1.0 - MAX_JITTER * fastrand::f64());
        self.retries += 1;
        Some(fault.wait.unwrap_or(backoff)).filter(|wait| *wait <= MAX_REQUESTED_WAIT)
    }

    /// Gives up a part of the request that the server has refused, for later turns too.
    fn adapt(&self, fault: &Fault) -> bool {
        if fault.cause == Cause::StaleReasoning {
            return self.remote.disown(self.request.messages);
        }
        if fault.cause != Cause::Rejected || fault.status.is_none() {
            return false;
        }
        let is_chat = self.remote.server.endpoint.protocol == Protocol::Chat;
        let names = |field| fault.message.contains(field);
        let mut dialect = self.remote.dialect.lock();
        let before = *dialect;
        dialect.no_stream_options |= is_chat && names("stream_options");
        dialect.no_strict_tools |= !is_chat && (names(".strict") || names("strict tool"));
        dialect.output_limit = match dialect.output_limit {
            OutputLimit::MaxTokens if is_chat && names("max_completion_tokens") => {
                OutputLimit::MaxCompletionTokens
            }
            _ if is_chat && (names("max_tokens") || names("max_completion_tokens")) => {
                OutputLimit::Omitted
            }
            unchanged => unchanged,
        };
        *dialect != before
    }

    /// Reports a reply's tokens, and gives those of its prompt.
    fn count(&self, Reading { counts, text, calls, .. }: &Reading) -> u64 {
        let estimate = |bytes: usize| bytes.div_ceil(BYTES_PER_TOKEN) as u64;
        let written = text.len() + calls.iter().map(|call| call.arguments.len()).sum::<usize>();
        let input = counts.input.filter(|&tokens| tokens > 0);
        let input_tokens = input.unwrap_or_else(|| estimate(self.prompt_bytes()));
        (self.on_delta)(Delta::Spent(Usage {
            requests: 0,
            input_tokens,
            cached_tokens: counts.cached.unwrap_or(0).min(input_tokens),
            output_tokens: counts.output.unwrap_or_else(|| estimate(written)),
        }));
        input_tokens
    }

    fn prompt_bytes(&self) -> usize {
        let tools = serde_json::to_string(self.request.tools).map_or(0, |json| json.len());
        self.request.system.len() + tools + history::size(self.request.messages)
    }
}
