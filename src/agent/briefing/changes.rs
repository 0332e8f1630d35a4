//! The diff, for a question about the user's own branch or edits.

use serde_json::json;

use super::evidence::{Body, Evidence, Subject};
use super::focus::Asked;
use crate::answer::Question;
use crate::sourced::from_no_file;
use crate::text::pattern;
use crate::tools::git_history::GitHistory;
use crate::tools::{Context, Page, Tool, ToolOutput};

/// In a pasted log these phrases are not the user's.
const MAX_QUESTION_BYTES: usize = 1000;
const REVIEW_WORDS: &str =
    "break breaking breaks bugs change changed changes far list made review users wrong";
const DIFFERENCE_WORDS: &str = "compare differ difference differences different";

pub fn add(evidence: &mut Evidence, question: &str, context: &Context) -> Asked {
    pattern!(CUE, {
        let uncommitted = "uncommitted|(?:un)?staged|pending|working(?: tree| copy)?";
        let forms = [
            "(?:this|my|our) (?:current )?(?:branch|pr|pull request|merge request|diff)",
            "(?:my|our) (?:(?:local|recent|latest|current|unpushed) )?(?:changes|edits)",
            &format!("(?:my|our|the) (?:{uncommitted}) (?:changes|edits|diff|files|work)"),
            "what (?:did |have )?(?:i|we)(?:'ve| have)? (?:just )?(?:changed?|staged?)",
            "(?:on|review|summari[sz]e) the current branch",
        ];
        format!(r"(?i-u)\b(?:{})\b", forms.join("|"))
    });
    let Some(cue) = CUE.find(question).filter(|_| question.len() <= MAX_QUESTION_BYTES) else {
        return Asked::No;
    };

    let asked = Asked::beside(question, &[cue.as_str(), REVIEW_WORDS]);
    let max_bytes =
        if asked == Asked::Only { context.max_bytes } else { context.max_bytes * 2 / 3 };
    let cue = cue.as_str().to_lowercase();
    let is_uncommitted =
        ["uncommitted", "stage", "pending", "working"].iter().any(|it| cue.contains(it));
    let revision = is_uncommitted.then_some("HEAD");

    add_diff(evidence, revision, &Context { max_bytes, ..context.clone() });
    asked
}

/// Whether a question, without the names of its two versions, only asks how they differ.
pub fn asks_for_difference(question: &Question) -> bool {
    pattern!(CUE, r"(?i-u)\b(?:chang|differ|new\b|compare)");
    pattern!(POINTER, r"(?i-u)\b(?:this|here|it)\b");
    let Question { text, selection, .. } = question;
    selection.is_none()
        && CUE.is_match(text)
        && !POINTER.is_match(text)
        && Asked::beside(text, &[REVIEW_WORDS, DIFFERENCE_WORDS]) == Asked::Only
}

pub fn add_diff(evidence: &mut Evidence, revision: Option<&str>, context: &Context) {
    match diff(revision, context) {
        Ok(page) => {
            evidence.subject = Subject::Changes;
            evidence.add("Changes", Body::Text(page));
        }
        Err(error) => {
            evidence.gaps.push(from_no_file(format!("The changes cannot be shown: {error:#}")))
        }
    }
}

fn diff(revision: Option<&str>, context: &Context) -> anyhow::Result<Page> {
    let call: GitHistory = serde_json::from_value(json!({"action": "diff", "revision": revision}))?;
    match call.run(context)? {
        ToolOutput::Page(page) => Ok(page),
        other => unreachable!("git_history only prints, but gave {other:?}"),
    }
}
