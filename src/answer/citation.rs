//! A checked place or commit, as an answer holds it.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::span::Span;

/// A place that an answer names, and what checking it showed.
///
/// Invariant: its status is set once, when it is made, and only `citation::verify` makes a checked one.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "StoredCitation")]
pub struct Citation {
    #[serde(flatten)]
    pub span: Span,
    status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// The commit, for lines from history.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// Set once the citation has been followed into today's files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    /// The sentence that cites it.
    #[serde(default)]
    pub claim: String,
    /// The bytes of the answer's text that spell it, once for each mention.
    #[serde(default)]
    pub mentions: Vec<Range<usize>>,
    /// The positions among `mentions` of those that the model wrote with no path, as `(:20)`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub light: Vec<usize>,
    /// What finds these lines again after edits. Only checked lines of today's files have one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub anchor: Option<String>,
}

impl Citation {
    pub fn unverified(span: Span, revision: Option<String>, reason: String) -> Self {
        Self::new(span, revision, Status::Unverified, Some(reason))
    }

    /// A citation whose lines were found, with what was repaired if anything was.
    /// `clippy.toml` bars this call everywhere but in the checker.
    pub(crate) fn checked(span: Span, revision: Option<String>, repair: Option<String>) -> Self {
        let status = if repair.is_some() { Status::Repaired } else { Status::Verified };
        Self::new(span, revision, status, repair)
    }

    fn new(span: Span, revision: Option<String>, status: Status, reason: Option<String>) -> Self {
        let (claim, mentions, light) = Default::default();
        Self { span, status, reason, revision, state: None, claim, mentions, light, anchor: None }
    }

    pub fn status(&self) -> Status {
        self.status
    }

    /// Why it is unverified, or what was repaired.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    pub fn label(&self) -> String {
        self.span.label(self.revision.as_deref())
    }

    pub fn standing(&self) -> Standing {
        match (self.status, self.state) {
            (Status::Unverified, _) => Standing::Unverified,
            (_, Some(State::Changed)) => Standing::Changed,
            (_, Some(State::Gone)) => Standing::Gone,
            (Status::Repaired, _) => Standing::Repaired,
            (Status::Verified, _) => Standing::Verified,
        }
    }

    /// Whether the place is known to be real, and so may become a link.
    pub fn is_checked(&self) -> bool {
        self.status != Status::Unverified
    }

    /// Whether it was checked, and its lines still read as they did.
    pub fn is_sound(&self) -> bool {
        matches!(self.standing(), Standing::Verified | Standing::Repaired)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Verified,
    Repaired,
    Unverified,
}

/// What has become of cited lines since they were cited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Current,
    Moved,
    Changed,
    Gone,
}

/// The one thing about a citation's status and state that a reader most needs. Summaries list them
/// in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Verified,
    Repaired,
    Unverified,
    Changed,
    Gone,
}

impl Standing {
    pub fn word(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Repaired => "repaired",
            Self::Unverified => "unverified",
            Self::Changed => "changed",
            Self::Gone => "gone",
        }
    }

    /// The word for lines that no longer read as they did.
    pub fn stale_word(self) -> Option<&'static str> {
        matches!(self, Self::Changed | Self::Gone).then(|| self.word())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CitedCommit {
    pub id: String,
    pub status: Status,
}
