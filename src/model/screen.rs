//! Keeps what the user sees of a turn equal to what the turn will be.

use super::{Delta, OnDelta, printed};

pub(super) struct Screen<'a> {
    on_delta: OnDelta<'a>,
    shown: String,
    /// How much of this attempt's text has been looked at, and how much passed on or skipped.
    seen: usize,
    handled: usize,
    past_reasoning: bool,
}

impl<'a> Screen<'a> {
    pub fn new(on_delta: OnDelta<'a>) -> Self {
        Self { on_delta, shown: String::new(), seen: 0, handled: 0, past_reasoning: false }
    }

    /// Shows what is new in an attempt's text, unless it may yet prove to be reasoning or a call.
    pub fn update(&mut self, text: &str) {
        if !self.past_reasoning
            && let Some(end) = printed::end_of_reasoning(text, self.seen)
        {
            self.clear("that was the model's reasoning");
            (self.handled, self.past_reasoning) = (end, true);
        }
        self.seen = text.len();
        let mut fresh = &text[self.handled..];
        if self.shown.is_empty() {
            if self.past_reasoning {
                fresh = fresh.trim_start();
            }
            if printed::may_be_markup(fresh) {
                return;
            }
        }
        self.handled = text.len();
        self.show(fresh);
    }

    /// Ends the turn with exactly this text on show.
    pub fn settle(&mut self, text: &str) {
        if !text.starts_with(&self.shown) {
            self.clear("that was not part of the answer");
        }
        self.show(&text[self.shown.len()..]);
    }

    /// Starts over for another attempt.
    pub fn restart(&mut self, why: &str) {
        (self.on_delta)(Delta::Withdraw { why });
        *self = Self::new(self.on_delta);
    }

    pub fn clear(&mut self, why: &str) {
        if !self.shown.is_empty() {
            self.shown.clear();
            (self.on_delta)(Delta::Withdraw { why });
        }
    }

    fn show(&mut self, text: &str) {
        if !text.is_empty() {
            self.shown.push_str(text);
            (self.on_delta)(Delta::Text(text));
        }
    }
}
