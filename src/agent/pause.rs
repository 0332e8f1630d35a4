//! Pausing for the user, and going on with their reply, in this process or a later one.

use std::mem;

use super::calls::CallRecord;
use super::conclusion::Conclusion;
use super::run::Agent;
use crate::answer::Pending;
use crate::citation::Shown;
use crate::model::Message;
use crate::sourced::from_no_file;
use crate::store::{CallState, Paused};

impl Agent<'_> {
    /// Adds a reply's results as one message, or pauses the run while one of them is missing.
    pub fn send_results_or_pause(&mut self, calls: Vec<CallState>) -> Option<Conclusion> {
        let mut results = Vec::new();
        for state in &calls {
            match state {
                CallState::Done(result) => results.push(result.clone()),
                CallState::Waiting { pending, .. } => {
                    let end = Conclusion::paused(pending.clone());
                    let (question, spent) =
                        (self.question.text.clone(), self.run.meter.spent(self.turns));
                    self.conversation.step.paused = Some(Paused { question, calls, spent });
                    return Some(end);
                }
            }
        }

        self.conversation.news_told();
        let text = from_no_file(mem::take(&mut self.conversation.news).join("\n"));
        self.conversation.push(Message::User { results, text }, Shown::default());
        None
    }

    /// Takes the question's text as the reply to the first call that waits.
    pub async fn resume(&mut self, paused: Paused) -> Option<Conclusion> {
        let Paused { question, mut calls, spent } = paused;
        let reply = mem::replace(&mut self.question.text, question);
        self.turns = spent.turns;

        let changes = self.conversation.ledger.changed_files(&self.run.context.view);
        self.conversation.news.extend(super::briefing::changes_line(&changes));

        let max_bytes = self.window.result_bytes(calls.len());
        for state in &mut calls {
            let CallState::Waiting { call, pending } = &*state else { continue };
            let work = async {
                let text = match pending {
                    Pending::Question { .. } => reply.clone(),
                    Pending::Web { query } if self.approves(&reply) => {
                        self.search_web(query, max_bytes).await?.text().to_string()
                    }
                    Pending::Web { .. } => {
                        format!("The user declined this search, and said: {reply}")
                    }
                };
                Ok(CallRecord::answered(call, (from_no_file(text), Shown::default())))
            };
            let record = self.traced(call, work).await;
            *state = self.enter(record);
            break;
        }
        self.send_results_or_pause(calls)
    }

    /// Only a plain yes approves: "yes, but leave the name out" is not consent to this query.
    fn approves(&self, reply: &str) -> bool {
        match reply.trim().trim_end_matches(['.', '!']).to_lowercase().as_str() {
            "yes" | "y" => true,
            "no" | "n" => false,
            _ => self.question.approve_web,
        }
    }
}
