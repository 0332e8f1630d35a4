//! Puts the system prompt together from the files in `prompts/`.

use crate::citation::Quoting;
use crate::tools::{AnyTool, Purpose};

/// Who a prompt is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Lead,
    /// Its window has no room for the advice on what a good answer holds.
    TinyLead,
    SubAgent,
}

pub fn system(tools: &[AnyTool], quoting: Quoting, audience: Audience) -> String {
    let has = |purpose| tools.iter().any(|tool| tool.purpose == purpose);
    let parts = [
        (true, include_str!("prompts/answer.md")),
        (audience == Audience::Lead, include_str!("prompts/reader.md")),
        (true, include_str!("prompts/citations.md")),
        (quoting == Quoting::Asked, include_str!("prompts/quotes.md")),
        (!tools.is_empty(), include_str!("prompts/tools.md")),
        (has(Purpose::Rank), include_str!("prompts/leads.md")),
        (has(Purpose::Write), include_str!("prompts/writes.md")),
        (audience == Audience::SubAgent, include_str!("prompts/delegate.md")),
    ];

    let applying = parts.iter().filter(|(applies, _)| *applies);
    applying.map(|(_, text)| text.trim()).collect::<Vec<_>>().join("\n\n")
}
