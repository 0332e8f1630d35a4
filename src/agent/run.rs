//! The loop: one request a turn, until the model answers or a guard stops it.

use std::collections::HashMap;
use std::sync::Arc;

use super::blocking::blocking;
use super::briefing;
use super::conclusion::{Conclusion, EarlyStop};
use super::conversation::Conversation;
use super::journal::Journal;
use super::meter::Meter;
use super::window::Window;
use crate::answer::{Event, Events, Question, Stop};
use crate::citation::{Checked, Quoting, Shown, check};
use crate::model::{Delta, Ending, Failure, Message, Model, Profile, Reply, Request, Turn};
use crate::sourced::{Sourced, from_no_file};
use crate::store::Paused;
use crate::tools::Context;

/// How often a request that overflows the window is made smaller and sent again.
const MAX_SHRINKS: usize = 4;
const ANSWER_NOW: &str = "No more tool calls are possible. Answer now from what you have seen, and say what is still unknown.";

/// What the agents of one question share.
pub struct SharedRun {
    pub model: Arc<dyn Model>,
    pub profile: Profile,
    pub context: Context,
    pub meter: Arc<Meter>,
    pub events: Events,
}

pub struct Agent<'a> {
    pub run: &'a SharedRun,
    pub question: Question,
    pub conversation: Conversation,
    pub window: Window,
    /// A sub-agent has none: only its calls and its summary are kept.
    journal: Option<&'a mut Journal>,
    pub turns: u32,
    /// Where this question's briefing is among the messages, until the model has replied to it.
    pub unanswered_at: Option<usize>,
    /// How often each tool has been called with the same arguments.
    pub repeats: HashMap<(String, String), u32>,
    /// Set by a guard on calls. The model may then answer, but call no more tools.
    pub tripped: Option<EarlyStop>,
    /// A first answer that the model was asked to mend. It stands if the mending fails.
    draft: Option<Checked>,
}

impl<'a> Agent<'a> {
    /// With no journal, it is a sub-agent.
    pub fn new(
        run: &'a SharedRun,
        question: Question,
        conversation: Conversation,
        journal: Option<&'a mut Journal>,
    ) -> Self {
        let window = Window::new(run.profile, &run.context, journal.is_none());
        Self {
            run,
            question,
            conversation,
            window,
            journal,
            turns: 0,
            unanswered_at: None,
            repeats: HashMap::new(),
            tripped: None,
            draft: None,
        }
    }

    pub fn is_lead(&self) -> bool {
        self.journal.is_some()
    }

    pub async fn work(&mut self, paused: Option<Paused>) -> Conclusion {
        let started = match paused {
            Some(paused) => self.resume(paused).await,
            None => self.open().await.err().map(Conclusion::stopped),
        };
        if let Some(end) = started {
            return end;
        }

        loop {
            let limit = self.tripped.take().or_else(|| self.run.meter.limit(self.turns));
            let Reply { turn, ending, .. } = match self.turn(limit.is_some()).await {
                Ok(reply) => reply,
                Err(early_stop) => return self.draft_or_stop(early_stop),
            };

            let early_stop = match ending {
                Ending::Calls => match self.answer_calls(turn).await {
                    Some(end) => return end,
                    None => continue,
                },
                Ending::Refused(why) => {
                    if self.draft.is_none() {
                        self.emit(Event::Withdraw { why: "the model refused".into() });
                        self.conversation.step.refused = true;
                    }
                    let why = format!("The model refused: {why}");
                    return self.draft_or_stop(EarlyStop::new(Stop::Refused, why));
                }
                Ending::CutOff(why) => limit.or(Some(EarlyStop::new(
                    Stop::CutOff,
                    format!("The answer was cut off: {why}"),
                ))),
                Ending::Answer => limit,
            };

            let is_cut_off =
                early_stop.as_ref().is_some_and(|early_stop| early_stop.stop == Stop::CutOff);
            if turn.text.trim().is_empty() || (is_cut_off && self.draft.is_some()) {
                let empty =
                    EarlyStop::new(Stop::Error, "The model gave an empty answer: ask again.");
                return self.draft_or_stop(early_stop.unwrap_or(empty));
            }

            let checked = self.check_answer(turn);
            let may_mend = early_stop.is_none() && self.draft.is_none();
            if !may_mend || !self.ask_again(&checked).await {
                return Conclusion::answered(checked, early_stop);
            }
            self.draft = Some(checked);
        }
    }

    fn check_answer(&mut self, turn: Turn) -> Checked {
        let (ledger, Context { view, settings, .. }) =
            (&self.conversation.ledger, &self.run.context);
        let quoting = Quoting::of(settings.model.as_deref());
        let checked =
            tokio::task::block_in_place(|| check(turn.text.trim(), ledger, view, quoting));
        self.conversation.push(Message::Assistant(turn), Shown::default());
        checked
    }

    /// The end of a run that got no further answer. A draft is a whole answer, with its faults marked.
    fn draft_or_stop(&mut self, early_stop: EarlyStop) -> Conclusion {
        match self.draft.take() {
            Some(draft) => Conclusion::answered(
                draft,
                Some(early_stop).filter(|early_stop| early_stop.stop == Stop::Cancelled),
            ),
            None => Conclusion::stopped(early_stop),
        }
    }

    /// Adds the question and its briefing to the conversation.
    async fn open(&mut self) -> Result<(), EarlyStop> {
        let briefed = self.opening().await;
        let (text, shown) = briefed
            .clone()
            .unwrap_or_else(|_| (from_no_file(&self.question.text), Shown::default()));

        self.unanswered_at = Some(self.conversation.messages.len());
        self.conversation.push(Message::user(text), shown);
        self.conversation.step.opens_question = true;
        self.conversation.news_told();
        briefed.map(drop)
    }

    pub async fn opening(&self) -> Result<(Sourced, Shown), EarlyStop> {
        let context = self.context(self.window.briefing_bytes(&self.question));
        let (question, reader) = (self.question.clone(), self.window.reader());
        let news = self.conversation.news.clone();

        let written = blocking(&context, &self.run.events, move |context, events| {
            briefing::write(&question, reader, news, context, events)
        });
        written.await.map_err(|error| self.run.meter.explain_failure(error))
    }

    /// What the briefing or a call works with at this point of the conversation.
    pub fn context(&self, max_bytes: usize) -> Context {
        let Conversation { ledger, in_window, .. } = &self.conversation;
        let (ledger, in_window) = (ledger.clone(), in_window.clone());
        Context { ledger, in_window, max_bytes, ..self.run.context.clone() }
    }

    /// One request, made smaller or plainer until the server takes it.
    async fn turn(&mut self, is_last: bool) -> Result<Reply, EarlyStop> {
        let mut must_restart =
            self.conversation.messages.len() > 1 && self.tokens() > self.window.prompt_tokens();
        let mut shrinks = 0;
        loop {
            if must_restart {
                self.save();
                self.restart().await?;
            }
            if is_last {
                self.say(ANSWER_NOW.into());
            }
            self.save();

            let (system, messages) = (&self.window.system, &self.conversation.messages);
            let request =
                Request { system, tools: &self.window.specs, messages, may_call: !is_last };
            let mut profile = self.window.profile;
            // A draft stays in view until a whole answer can replace it.
            match self.request(request, self.is_lead() && self.draft.is_none()).await? {
                Ok(reply) => {
                    self.conversation.replied(reply.prompt_tokens);
                    self.conversation.news.clear();
                    (self.turns, self.unanswered_at) = (self.turns + 1, None);
                    return Ok(reply);
                }
                Err(Failure::Overflow { window, .. }) if shrinks < MAX_SHRINKS => {
                    let guess = (self.tokens() as u32).min(profile.context_tokens) * 3 / 4;
                    profile.context_tokens =
                        window.filter(|&told| told < profile.context_tokens).unwrap_or(guess);
                }
                Err(Failure::NoTools(why)) if profile.calls_tools => {
                    let text = format!("Answering from the briefing alone: {why}");
                    self.emit(Event::Notice { text });
                    profile.calls_tools = false;
                }
                Err(failure) => return Err(EarlyStop::new(Stop::Error, failure.to_string())),
            }

            self.window = Window::new(profile, &self.run.context, !self.is_lead());
            (must_restart, shrinks) = (true, shrinks + 1);
        }
    }

    /// Sends a request and counts what it used. It halts if the run is stopped meanwhile.
    pub async fn request(
        &self,
        request: Request<'_>,
        streams: bool,
    ) -> Result<Result<Reply, Failure>, EarlyStop> {
        let SharedRun { model, context, meter, events, .. } = self.run;
        let on_delta = |delta: Delta<'_>| match delta {
            Delta::Spent(usage) => meter.totals.lock().usage += usage,
            _ if !streams => {}
            Delta::Text(text) => events(Event::Text { text: text.into() }),
            Delta::Withdraw { why } => events(Event::Withdraw { why: why.into() }),
        };

        let reply = context.cancel.run_until_cancelled(model.turn(request, &on_delta)).await;
        reply.ok_or_else(|| meter.explain_failure("stopped"))
    }

    /// Tells the user. A sub-agent shows only its calls.
    pub fn emit(&self, event: Event) {
        if self.is_lead() {
            (self.run.events)(event);
        }
    }

    fn say(&mut self, text: String) {
        self.conversation.push(Message::user(from_no_file(text)), Shown::default());
    }

    fn tokens(&self) -> usize {
        self.conversation.tokens(self.window.fixed_bytes)
    }

    fn save(&mut self) {
        let has_unsaved = !self.conversation.step.messages.is_empty();
        if has_unsaved && let Some(journal) = &mut self.journal {
            journal.save(&mut self.conversation);
        }
    }
}
