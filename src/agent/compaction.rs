//! Summarises a conversation that has outgrown the window, and starts again from the summary.
//!
//! The summary is a request of its own, on a transcript that is cut to fit. So it can always be made,
//! however far past the window the conversation is.

use super::conclusion::EarlyStop;
use super::run::Agent;
use crate::answer::Event;
use crate::citation::Shown;
use crate::model::{BYTES_PER_TOKEN, Failure, Message, Request, Turn};
use crate::sourced::{Sourced, from_no_file, sourced};
use crate::text::fair_share;
use crate::tools::Page;

const SUMMARY_ATTEMPTS: usize = 3;

impl Agent<'_> {
    pub async fn restart(&mut self) -> Result<(), EarlyStop> {
        // Messages that the model has not replied to are not summarised, but sent again.
        let messages = &self.conversation.messages;
        let last_reply = messages.iter().rposition(|it| matches!(it, Message::Assistant(_)));
        let first_unanswered = self.unanswered_at.or(last_reply.map(|at| at + 1));
        let (history, newest) = messages.split_at(first_unanswered.unwrap_or(messages.len()));

        let share = self.window.free_bytes() / 4;
        let mut text = Sourced::default();
        if !history.is_empty() {
            self.emit(Event::Notice { text: "Summarising the conversation to make room.".into() });
            let summary = self.summarise(history).await?;
            text =
                sourced!("# Summary of the work so far\n{}\n", Page::saying(share, summary).text());
            text.push("You may still cite the lines that it names.\n\n");
        }

        // The briefing itself did not fit, so it is written again for the room that there is.
        if self.unanswered_at.is_some() {
            self.conversation.in_window = Default::default();
            let (opening, shown) = self.opening().await?;
            text.push(opening);
            self.conversation.restart(text, shown);
            self.unanswered_at = Some(0);
            return Ok(());
        }

        let newest = transcript(newest, share * 2);
        let shown = still_shown(self.conversation.unsent.clone(), &newest);
        text.push(sourced!(
            "# Latest\n{}\n# Question\n{}",
            newest,
            from_no_file(&self.question.text)
        ));
        self.conversation.restart(text, shown);
        Ok(())
    }

    /// The model's summary or, if it cannot give one, the transcript itself.
    async fn summarise(&self, history: &[Message]) -> Result<Sourced, EarlyStop> {
        let mut max_bytes = self.window.prompt_tokens() * BYTES_PER_TOKEN * 3 / 4;
        for _ in 0..SUMMARY_ATTEMPTS {
            let messages = [Message::user(transcript(history, max_bytes))];
            let request = Request {
                system: include_str!("prompts/summary.md"),
                tools: &[],
                messages: &messages,
                may_call: false,
            };
            match self.request(request, false).await? {
                Ok(reply) if !reply.turn.text.trim().is_empty() => {
                    return Ok(from_no_file(reply.turn.text));
                }
                Err(Failure::Overflow { .. }) => max_bytes /= 2,
                _ => break,
            }
        }
        Ok(transcript(history, self.window.free_bytes() / 4))
    }
}

/// The lines that a text still holds after it was cut.
fn still_shown(mut shown: Shown, text: &str) -> Shown {
    for seen in &mut shown.lines {
        let kept = seen.lines.iter().take_while(|line| text.contains(line.trim_end())).count();
        seen.lines.truncate(kept);
    }
    shown.lines.retain(|seen| !seen.lines.is_empty());
    shown
}

/// The messages as plain text. The longest parts lose their middles until the whole fits.
fn transcript(messages: &[Message], max_bytes: usize) -> Sourced {
    let mut parts = Vec::new();
    for message in messages {
        match message {
            Message::User { results, text } => {
                parts.extend(
                    results
                        .iter()
                        .map(|it| sourced!("Result of {}:\n{}", from_no_file(&it.name), &it.text)),
                );
                parts.extend((!text.is_empty()).then(|| sourced!("User:\n{}", text)));
            }
            Message::Assistant(Turn { text, calls, .. }) => {
                parts.extend((!text.is_empty()).then(|| from_no_file(format!("Agent:\n{text}"))));
                parts.extend(
                    calls.iter().map(|it| {
                        from_no_file(format!("Agent calls {} {}", it.name, it.arguments))
                    }),
                );
            }
        }
    }

    let cap = fair_share(parts.iter().map(|part| part.len() + 1).collect(), max_bytes);
    Sourced::join(parts.iter().map(|part| sourced!("{}\n", without_middle(part, cap))), "")
}

/// A briefing ends with its question, so the end of a text is kept as well as its start.
fn without_middle(text: &Sourced, max_bytes: usize) -> Sourced {
    const CUT: &str = "\n[cut]\n";
    if text.len() < max_bytes {
        return text.clone();
    }

    let kept = max_bytes.saturating_sub(CUT.len() + 1);
    let (start, end) =
        (text.floor_char_boundary(kept * 3 / 4), text.ceil_char_boundary(text.len() - kept / 4));
    Sourced::join([text.part(0..start), text.part(end..text.len())], CUT)
}
