//! What a question has spent, against its limits. Sub-agents and summaries share the one meter.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::outcome::Halt;
use crate::answer::{Stop, TracedCall, Usage, WebLink};
use crate::config::Settings;
use crate::store::Spent;

/// Providers charge about a tenth for input that they have cached.
const CACHE_DISCOUNT: u64 = 10;

pub struct Meter {
    max_turns: u32,
    token_budget: u64,
    time_limit: OnceLock<Duration>,
    /// What the question had used before it paused for the user.
    earlier: Spent,
    started: Instant,
    user_cancel: CancellationToken,
    pub tally: Mutex<Tally>,
}

#[derive(Clone, Default)]
pub struct Tally {
    pub usage: Usage,
    pub trace: Vec<TracedCall>,
    pub links: Vec<WebLink>,
}

impl Meter {
    pub fn new(
        settings: &Settings,
        earlier: Option<Spent>,
        user_cancel: CancellationToken,
    ) -> Self {
        Self {
            max_turns: settings.max_turns,
            token_budget: settings.token_budget,
            time_limit: OnceLock::new(),
            earlier: earlier.unwrap_or_default(),
            started: Instant::now(),
            user_cancel,
            tally: Mutex::default(),
        }
    }

    /// Sets the time limit, and returns what is left of it.
    pub fn start_clock(&self, limit: Duration) -> Duration {
        let used = Duration::from_millis(self.earlier.ms) + self.started.elapsed();
        self.time_limit.get_or_init(|| limit).saturating_sub(used)
    }

    pub fn elapsed_ms(&self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }

    pub fn spent(&self, turns: u32) -> Spent {
        let Usage { input_tokens, cached_tokens, output_tokens, .. } = self.tally.lock().usage;
        let parts = [
            self.earlier.tokens,
            input_tokens.saturating_sub(cached_tokens),
            cached_tokens / CACHE_DISCOUNT,
            output_tokens,
        ];
        Spent {
            turns,
            tokens: parts.into_iter().fold(0, u64::saturating_add),
            ms: self.earlier.ms + self.elapsed_ms(),
        }
    }

    /// The limit that leaves an agent only its last answer, if one is reached.
    pub fn limit(&self, turns: u32) -> Option<Halt> {
        if self.spent(turns).tokens >= self.token_budget {
            let why =
                format!("Stopped at the budget of {} tokens (token_budget).", self.token_budget);
            return Some(Halt { stop: Stop::TokenBudget, why });
        }
        let why = format!("Stopped at the limit of {} turns (max_turns).", self.max_turns);
        (turns >= self.max_turns).then_some(Halt { stop: Stop::TurnLimit, why })
    }

    /// Why work ended in an error: the user, the clock, or else the error itself.
    pub fn halt(&self, run_cancel: &CancellationToken, error: impl std::fmt::Display) -> Halt {
        match self.time_limit.get() {
            _ if self.user_cancel.is_cancelled() => {
                Halt { stop: Stop::Cancelled, why: "Cancelled.".into() }
            }
            Some(limit) if run_cancel.is_cancelled() => {
                let why =
                    format!("Stopped at the time limit of {} s (time_limit_s).", limit.as_secs());
                Halt { stop: Stop::TimeLimit, why }
            }
            _ => Halt { stop: Stop::Error, why: format!("{error:#}") },
        }
    }
}
