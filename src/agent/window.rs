//! Fits the prompt, the tool list, the briefing and tool results to a model's context window.

use super::briefing::Reader;
use super::prompt::{self, Audience};
use crate::answer::Question;
use crate::citation::Quoting;
use crate::model::{BYTES_PER_TOKEN, Profile, ToolSpec};
use crate::tools::{self, AnyTool, Context, Purpose};

/// Below this a model gets only the plain tools: the others' schemas would fill its window.
const TINY_TOKENS: usize = 7000;
/// Below this, plans and sub-agents cost more room than they save.
const SMALL_TOKENS: usize = 16_000;
/// A longer conversation is summarised even where it would fit, since each request pays for it all.
const MAX_PROMPT_TOKENS: usize = 160_000;
const MAX_RESULT_BYTES: usize = 30_000;
/// So many results of one reply are expected to reach their cap.
const MAX_FULL_RESULTS: usize = 6;
const MAX_BRIEFING_BYTES: usize = 24_000;
/// All of a change is sure to be needed, so what is left out of it costs a request.
const MAX_CHANGE_BYTES: usize = 60_000;
const MIN_PAGE_BYTES: usize = 900;
const PLAIN_TOOLS: [&str; 3] = ["search", "read_file", "list_files"];

pub struct Window {
    pub profile: Profile,
    pub system: String,
    pub tools: Vec<AnyTool>,
    pub specs: Vec<ToolSpec>,
    /// The size of what every request starts with.
    pub fixed_bytes: usize,
}

impl Window {
    pub fn new(profile: Profile, context: &Context, delegated: bool) -> Self {
        let Context { settings, view, .. } = context;
        let tokens = profile.context_tokens as usize;
        let offered = |tool: &&AnyTool| match tool.purpose {
            _ if !profile.calls_tools => false,
            _ if !settings.briefing || tokens < TINY_TOKENS => PLAIN_TOOLS.contains(&tool.name),
            Purpose::Read | Purpose::Rank | Purpose::Match | Purpose::History => true,
            Purpose::Think => !profile.reasons,
            _ if delegated => false,
            Purpose::Write => view.is_writable(),
            Purpose::Talk => true,
            Purpose::Organise => tokens >= SMALL_TOKENS,
            Purpose::Web => settings.web,
        };
        let tools: Vec<_> = tools::ALL.iter().filter(offered).copied().collect();

        let audience = match delegated {
            true => Audience::SubAgent,
            false if tokens < TINY_TOKENS => Audience::TinyLead,
            false => Audience::Lead,
        };
        let system = prompt::system(&tools, Quoting::of(settings.model.as_deref()), audience);
        let specs: Vec<_> = tools.iter().map(|tool| (tool.spec)()).collect();
        let fixed_bytes = system.len() + serde_json::to_string(&specs).map_or(0, |json| json.len());
        Self { profile, system, tools, specs, fixed_bytes }
    }

    /// Leads serve only a model that has the tools to follow them.
    pub fn reader(&self) -> Reader {
        let can_rank = self.tools.iter().any(|tool| tool.purpose == Purpose::Rank);
        if can_rank { Reader::Agent } else { Reader::PlainModel }
    }

    /// The largest prompt that leaves room for a reply.
    pub fn prompt_tokens(&self) -> usize {
        (self.profile.context_tokens as usize * 3 / 4).min(MAX_PROMPT_TOKENS)
    }

    /// The room for messages.
    pub fn free_bytes(&self) -> usize {
        (self.prompt_tokens() * BYTES_PER_TOKEN).saturating_sub(self.fixed_bytes)
    }

    /// A model without tools gets no second look, so its briefing takes nearly all the room.
    pub fn briefing_bytes(&self, question: &Question) -> usize {
        let free = self.free_bytes().saturating_sub(question.text.len());
        let share = if self.tools.is_empty() { free * 4 / 5 } else { free * 2 / 5 };
        let most = if question.diff.is_some() { MAX_CHANGE_BYTES } else { MAX_BRIEFING_BYTES };
        share.clamp(MIN_PAGE_BYTES, most)
    }

    /// The cap on each result of a reply with this many calls.
    pub fn result_bytes(&self, calls: usize) -> usize {
        // Most results are far below their cap, and one that is cut costs a further request.
        let shares = calls.clamp(1, MAX_FULL_RESULTS);
        (self.free_bytes() * 2 / 5 / shares).clamp(MIN_PAGE_BYTES, MAX_RESULT_BYTES)
    }
}
