//! Pausing for the user, and going on with their reply, in this process or a later one.

use std::mem;

use super::calls::Done;
use super::outcome::End;
use super::run::Agent;
use crate::answer::Pending;
use crate::citation::Shown;
use crate::model::Message;
use crate::store::{Paused, Slot};

impl Agent<'_> {
    /// Sends a reply's results on in one message, or pauses while one of them is missing.
    pub fn settle(&mut self, slots: Vec<Slot>) -> Option<End> {
        let mut results = Vec::new();
        for slot in &slots {
            match slot {
                Slot::Done(result) => results.push(result.clone()),
                Slot::Waiting { pending, .. } => {
                    let end = End::paused(pending.clone());
                    let (question, spent) =
                        (self.question.text.clone(), self.run.meter.spent(self.turns));
                    self.conversation.step.paused = Some(Paused { question, slots, spent });
                    return Some(end);
                }
            }
        }
        let text = self.conversation.news.join("\n");
        self.conversation.news_told();
        self.conversation.news.clear();
        self.conversation.push(Message::User { results, text }, Shown::default());
        None
    }

    /// Takes the question's text as the reply to the first call that waits.
    pub async fn resume(&mut self, paused: Paused) -> Option<End> {
        let Paused { question, mut slots, spent } = paused;
        let reply = mem::replace(&mut self.question.text, question);
        self.turns = spent.turns;
        let changes = self.conversation.ledger.changed_files(&self.run.context.view);
        self.conversation.news.extend(super::briefing::changes_line(&changes));
        let max_bytes = self.window.result_bytes(slots.len());
        for slot in &mut slots {
            let Slot::Waiting { call, pending } = &*slot else { continue };
            let work = async {
                match pending {
                    Pending::Web { query } if self.approves(&reply) => {
                        self.search_web(query, max_bytes).await
                    }
                    Pending::Web { .. } => Ok(Done::Text(
                        format!("The user declined this search, and said: {reply}"),
                        Shown::default(),
                    )),
                    Pending::Question { .. } => Ok(Done::Text(reply.clone(), Shown::default())),
                }
            };
            let finished = self.traced(call, work).await;
            *slot = self.enter(finished);
            break;
        }
        self.settle(slots)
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
