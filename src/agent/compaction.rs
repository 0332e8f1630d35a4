//! Summarises a conversation that has outgrown the window, and starts again from the summary.
//!
//! The summary is a request of its own, on a record that is cut to fit. So it can always be made,
//! however far past the window the conversation is.

use super::outcome::Halt;
use super::run::Agent;
use crate::answer::Event;
use crate::citation::Shown;
use crate::model::{BYTES_PER_TOKEN, Failure, Message, Request};
use crate::text::fair_share;
use crate::tools::Page;

const SUMMARY_ATTEMPTS: usize = 3;

impl Agent<'_> {
    pub async fn restart(&mut self) -> Result<(), Halt> {
        let messages = &self.conversation.messages;
        // What the model has not replied to is no history: it is sent again after the summary.
        let last_reply =
            messages.iter().rposition(|message| matches!(message, Message::Assistant(_)));
        let (history, newest) = messages
            .split_at(self.unanswered_at.or(last_reply.map(|at| at + 1)).unwrap_or(messages.len()));
        let share = self.window.free_bytes() / 4;
        let mut text = String::new();
        if !history.is_empty() {
            self.emit(Event::Notice { text: "Summarising the conversation to make room.".into() });
            let summary = self.summarise(history).await?;
            text = format!("# Summary of the work so far\n{}\n", Page::of(share, &summary).text());
            text += "You may still cite the lines that it names.\n\n";
        }
        if self.unanswered_at.is_some() {
            self.conversation.in_window = Default::default();
            let (opening, shown) = self.opening().await?;
            self.conversation.restart(text + &opening, shown);
            self.unanswered_at = Some(0);
            return Ok(());
        }
        let newest = record(newest, share * 2);
        let mut shown: Shown = self.conversation.unsent.clone();
        for seen in &mut shown.lines {
            let kept =
                seen.lines.iter().take_while(|line| newest.contains(line.trim_end())).count();
            seen.lines.truncate(kept);
        }
        shown.lines.retain(|seen| !seen.lines.is_empty());
        let question = &self.question.text;
        self.conversation
            .restart(format!("{text}# Latest\n{newest}\n# Question\n{question}"), shown);
        Ok(())
    }

    /// The model's summary or, if it cannot give one, the record itself.
    async fn summarise(&self, history: &[Message]) -> Result<String, Halt> {
        let mut max_bytes = self.window.prompt_tokens() * BYTES_PER_TOKEN * 3 / 4;
        for _ in 0..SUMMARY_ATTEMPTS {
            let messages = [Message::user(record(history, max_bytes))];
            let request = Request {
                system: include_str!("prompts/summary.md"),
                tools: &[],
                messages: &messages,
                may_call: false,
            };
            match self.request(request, false).await? {
                Ok(reply) if !reply.turn.text.trim().is_empty() => return Ok(reply.turn.text),
                Err(Failure::Overflow { .. }) => max_bytes /= 2,
                _ => break,
            }
        }
        Ok(record(history, self.window.free_bytes() / 4))
    }
}

/// The messages as plain text. The longest pieces lose their middles until the whole fits.
fn record(messages: &[Message], max_bytes: usize) -> String {
    let mut pieces = Vec::new();
    for message in messages {
        match message {
            Message::User { results, text } => {
                pieces.extend(
                    results
                        .iter()
                        .map(|result| format!("Result of {}:\n{}", result.name, result.text)),
                );
                pieces.extend((!text.is_empty()).then(|| format!("User:\n{text}")));
            }
            Message::Assistant(turn) => {
                pieces.extend((!turn.text.is_empty()).then(|| format!("Agent:\n{}", turn.text)));
                pieces.extend(
                    turn.calls
                        .iter()
                        .map(|call| format!("Agent calls {} {}", call.name, call.arguments)),
                );
            }
        }
    }
    let cap = fair_share(pieces.iter().map(|piece| piece.len() + 1).collect(), max_bytes);
    pieces.iter().map(|piece| without_middle(piece, cap) + "\n").collect()
}

/// A briefing ends with its question, so the end of a piece is kept as well as its start.
fn without_middle(text: &str, max_bytes: usize) -> String {
    const CUT: &str = "\n[cut]\n";
    if text.len() < max_bytes {
        return text.to_owned();
    }
    let kept = max_bytes.saturating_sub(CUT.len() + 1);
    let (start, end) =
        (text.floor_char_boundary(kept * 3 / 4), text.ceil_char_boundary(text.len() - kept / 4));
    [&text[..start], CUT, &text[end..]].concat()
}
