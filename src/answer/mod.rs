//! Plain data that every layer shares: questions, answers, citations and progress events.
//!
//! Invariant: these shapes are the public JSON and are stored in threads. Add fields; rename none.

mod citation;
mod code_block;
mod event;
mod question;
mod selections;
mod span;

use std::collections::BTreeMap;
use std::ops::AddAssign;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::citation::{Citation, CitedCommit, Standing, State, Status};
pub use self::code_block::CodeBlock;
pub use self::event::{Event, Events};
pub use self::question::{Cursor, Earlier, Intent, Question, Task, TaskPlace};
pub use self::selections::Selections;
pub use self::span::{Passage, Revision, Span, at_revision};
use crate::markdown::fenced;
use crate::sourced::Block;
use crate::text::counted;

/// By each root's prefix in paths.
pub type RootCommits = BTreeMap<String, Option<String>>;

/// The result of one question, whether or not the run reached its end.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Answer {
    pub thread: String,
    /// Its position among the thread's answers, from 0.
    #[serde(skip)]
    pub index: usize,
    /// The thread has gone on after it, so any request in it has had its reply.
    #[serde(skip)]
    pub is_followed_up: bool,
    pub question: String,
    pub kind: AnswerKind,
    pub stop: Stop,
    /// The words of `text` with which askbase says why the run stopped short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop_reason: Option<String>,
    /// Markdown, and untrusted: it comes from a model or from files.
    pub text: String,
    pub citations: Vec<Citation>,
    pub proposals: Vec<ProposalSummary>,
    pub usage: Usage,
    pub trace: Vec<TracedCall>,
    /// The time that the run took, without any wait for the user.
    pub ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<Span>,
    /// What finds the selected lines again after edits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection_anchor: Option<String>,
    /// The version that the run read, unless that was today's files. A follow-up stays there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<Revision>,
    /// With a revision and several roots, the commit of each. One that lacks the revision has none.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub root_commits: RootCommits,
    /// A local search found nothing that fits the question.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub nothing_found: bool,
    /// The text is only what had been streamed when the run stopped, or has been so far.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// What the run waits for, when `stop` is `needs_input`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pending: Option<Pending>,
    /// Web pages that approved searches returned.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<WebLink>,
    /// Where askbase itself put a file's lines into the text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub code_blocks: Vec<CodeBlock>,
    /// Which file each of askbase's own quotes and names in the text came from.
    #[serde(skip)]
    pub blocks: Vec<Block>,
    /// Those of its thread.
    #[serde(skip)]
    pub selections: Selections,
    /// Commits that the text names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commits: Vec<CitedCommit>,
    /// What the reader should know besides the answer, one line each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Answer {
    /// One line: who answered, how the citations stand, and what it cost.
    pub fn summary(&self) -> String {
        let mut parts = vec![self.model.clone().unwrap_or_else(|| "local answer".into())];
        let waits = self.stop == Stop::NeedsInput && !self.is_followed_up;
        parts.extend(waits.then(|| "waits for your reply".into()));
        parts.extend(self.outcome());

        let Usage { requests, input_tokens, cached_tokens, output_tokens } = self.usage;
        if requests > 0 {
            parts.push(counted(requests as usize, "request"));
            parts.push(format!(
                "{input_tokens} tokens in ({cached_tokens} cached), {output_tokens} out"
            ));
        }
        parts.push(self.duration());
        parts.join(" · ")
    }

    /// The summary for a narrow window, with first what matters most if its end is cut off.
    pub fn footer(&self) -> String {
        let model = self.model.as_deref().unwrap_or("local answer");
        let without_provider = model.split_once(':').map_or(model, |(_, name)| name);
        [self.outcome(), vec![without_provider.into(), self.duration()]].concat().join(" · ")
    }

    /// How the run ended, if that is of note, and how the citations stand.
    fn outcome(&self) -> Vec<String> {
        let mut parts = Vec::from_iter(match self.stop {
            Stop::Complete | Stop::NeedsInput => None,
            Stop::Running => Some("running".into()),
            Stop::Cancelled => Some("cancelled".into()),
            Stop::Error => Some("failed".into()),
            _ => Some("stopped short".into()),
        });
        parts.extend(self.partial.then(|| "partial".into()));

        let mut counts = BTreeMap::new();
        for citation in &self.citations {
            *counts.entry(citation.standing()).or_default() += 1;
        }
        let counts = counts.into_iter().map(|(standing, count)| match standing {
            // No model has judged that a local answer's lines bear on the question.
            Standing::Verified if self.kind == AnswerKind::Local => counted(count, "lead"),
            _ => format!("{count} {}", standing.word()),
        });
        parts.push(match self.citations.is_empty() {
            true => "no citations".into(),
            false => counts.collect::<Vec<_>>().join(", "),
        });
        parts
    }

    fn duration(&self) -> String {
        format!("{:.1} s", self.ms as f64 / 1000.0)
    }

    /// Whether any citation is unverified or stale.
    pub fn sources_need_attention(&self) -> bool {
        !self.citations.iter().all(Citation::is_sound)
    }

    /// The ids in the text that are known to be those of commits.
    pub fn checked_commits(&self) -> impl Iterator<Item = &str> {
        self.commits.iter().filter(|it| it.status != Status::Unverified).map(|it| it.id.as_str())
    }

    /// The start of the question, for a heading, and a code block with what that leaves out.
    pub fn title_and_details(&self) -> (String, Option<String>) {
        const MAX_TITLE_CHARS: usize = 120;

        let question = self.question.trim();
        let (first_line, rest) = question.split_once('\n').unwrap_or((question, ""));
        let (title, details) = match first_line.char_indices().nth(MAX_TITLE_CHARS) {
            Some((end, _)) => (format!("{}…", &first_line[..end]), question),
            None => (first_line.trim_end().to_owned(), rest.trim_start_matches('\n')),
        };
        (title, (!details.is_empty()).then(|| fenced("", details)))
    }

    /// The workspace paths that it names outside its text.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let spans = self.citations.iter_mut().map(|it| &mut it.span).chain(&mut self.selection);
        spans.map(|span| &mut span.path).chain(self.proposals.iter_mut().map(|it| &mut it.path))
    }

    /// What the model wrote before it paused, without the request that ends the text.
    pub fn text_before_pause(&self) -> Option<&str> {
        let before = self.text.strip_suffix(&self.pending.as_ref()?.text())?.trim_end();
        Some(before).filter(|before| !before.is_empty())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AnswerKind {
    Model,
    #[default]
    Local,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    #[default]
    Complete,
    /// The run has not ended. Only a stored answer can be in this state.
    Running,
    NeedsInput,
    TurnLimit,
    TokenBudget,
    TimeLimit,
    RepeatedCall,
    CutOff,
    Refused,
    Cancelled,
    Error,
}

/// A staged write, as the user reviews it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ProposalSummary {
    pub id: String,
    pub path: String,
    #[serde(default)]
    pub status: ProposalStatus,
    pub diff: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProposalStatus {
    #[default]
    Pending,
    Accepted,
    Declined,
    Replaced,
}

impl ProposalStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Accepted => "accepted",
            Self::Declined => "declined",
            Self::Replaced => "replaced",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub requests: u32,
    /// The whole prompts, `cached_tokens` included.
    pub input_tokens: u64,
    pub cached_tokens: u64,
    pub output_tokens: u64,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.requests += other.requests;
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.cached_tokens = self.cached_tokens.saturating_add(other.cached_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
    }
}

/// A tool call that got a result.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TracedCall {
    pub tool: String,
    /// The arguments as sent; a string if they were not JSON.
    pub input: serde_json::Value,
    pub is_error: bool,
    pub ms: u64,
}

/// What a paused run needs from the user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Pending {
    Question {
        question: String,
        options: Vec<String>,
    },
    /// "yes" approves exactly this query; any other reply refuses it.
    Web {
        query: String,
    },
}

impl Pending {
    /// The request as Markdown, which ends the paused answer's text.
    pub fn text(&self) -> String {
        match self {
            Self::Question { question, options } => {
                let add = |text, (option, number)| format!("{text}\n{number}. {option}");
                options.iter().zip(1..).fold(format!("{question}\n"), add).trim_end().to_owned()
            }
            Self::Web { query } => format!(
                "The agent asks to send this query to a web search:\n\n{}\n\nReply \"yes\" to approve it, or anything else to refuse.",
                fenced("", query)
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WebLink {
    pub title: String,
    pub url: String,
}
