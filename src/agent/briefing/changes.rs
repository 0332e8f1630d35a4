//! The diff, for a question about the user's own branch or edits, or about two versions.

use anyhow::Result;
use serde_json::json;

use super::evidence::{Body, Certainty, Evidence};
use super::inquiry::Inquiry;
use super::version::commit;
use crate::sourced::from_no_file;
use crate::text::pattern;
use crate::tools::git_history::GitHistory;
use crate::tools::{Context, Page, Tool, ToolOutput};

const HEADLINE: &str = "the changes, from git";
const REVIEW_WORDS: &str = "after between break breaking breaks bugs change changed changes compare \
    differ difference differences different far list made now review since today users wrong";

pub fn offer(inquiry: &Inquiry) -> Result<Evidence> {
    let Some((revision, certainty, is_all)) =
        between_versions(inquiry).or_else(|| own_work(inquiry))
    else {
        return Ok(Evidence::default());
    };
    let room = certainty.share(inquiry.context.max_bytes);
    let max_bytes = if is_all { room } else { room * 2 / 3 };
    let Context { versions, .. } = &inquiry.context;
    let is_named = revision.as_ref().is_some_and(|it| it != "HEAD");
    let context =
        if is_named { inquiry.context.with(&versions.today) } else { inquiry.context.clone() };

    let mut evidence = Evidence::new(certainty, HEADLINE);
    match diff(revision, &Context { max_bytes, ..context }) {
        Ok(page) => evidence.add("Changes", Body::Text(page)),
        // Outside git, "this branch" beside other words is likelier to be one of the business.
        Err(_) if !is_all => return Ok(Evidence::default()),
        Err(error) => {
            evidence.gaps.push(from_no_file(format!("The changes cannot be shown: {error:#}")))
        }
    }
    Ok(evidence)
}

/// Whether the diff is all the evidence that the versions in a question have to give.
pub fn answers_alone(inquiry: &Inquiry, offers: &[Evidence]) -> bool {
    offers.iter().any(|it| it.headline == Some(HEADLINE)) && inquiry.asks_only(&[REVIEW_WORDS])
}

/// The `revision` of a diff, how sure it is, and whether the question asks for nothing else.
type Wanted = (Option<String>, Certainty, bool);

fn own_work(inquiry: &Inquiry) -> Option<Wanted> {
    pattern!(CUE, {
        let forms = [
            "(?:this|my|our) (?:current )?(?:branch|pr|pull request|merge request|diff)",
            "(?:my|our) (?:(?:local|recent|latest|current|unpushed) )?(?:changes|edits)",
            "(?:my|our|the) (?:uncommitted|(?:un)?staged|pending|working(?: tree| copy)?) (?:changes|edits|diff|files|work)",
            "what (?:did |have )?(?:i|we)(?:'ve| have)? (?:just )?(?:changed?|staged?)",
            "(?:on|review|summari[sz]e) the current branch",
        ];
        format!(r"(?i-u)\b(?:{})\b", forms.join("|"))
    });
    // Beside a selection, "this branch" is one of that code.
    let cue =
        inquiry.cue(&CUE).filter(|_| inquiry.question.selection.is_none())?.as_str().to_lowercase();
    let holds = |words: &[&str]| words.iter().any(|it| cue.contains(it));

    let is_all = inquiry.asks_only(&[&cue, REVIEW_WORDS]);
    let is_of_git = holds(&["branch", " pr", "request", "diff", "commit", "stage", "push"]);
    let is_sure = is_of_git || is_all && !inquiry.typed.to_lowercase().starts_with("where");
    let revision = holds(&["uncommitted", "stage", "pending", "working"]).then(|| "HEAD".into());
    Some((revision, Certainty::sure_if(is_sure), is_all))
}

fn between_versions(inquiry: &Inquiry) -> Option<Wanted> {
    pattern!(CUE, r"(?i-u)\b(?:chang|differ|new\b|compare)");
    pattern!(FROM_ONE, r"(?i-u)\b(?:since|after|from|differ|compare)");
    inquiry
        .cue(&CUE)
        .filter(|_| inquiry.pointed.is_none() && inquiry.asks_only(&[REVIEW_WORDS]))?;

    let subject = inquiry.context.view.revision().map(|it| it.commit.as_str());
    let (from, to) = match &inquiry.versions.found[..] {
        [(_, from)] => inquiry.cue(&FROM_ONE).map(|_| (commit(from), subject))?,
        [(_, from), (_, to)] => (commit(from), commit(to)),
        _ => return None,
    };
    let range = from.zip(to).map_or(from.or(to)?.to_owned(), |(from, to)| format!("{from}..{to}"));
    Some((Some(range), Certainty::Sure, true))
}

fn diff(revision: Option<String>, context: &Context) -> Result<Page> {
    let call: GitHistory = serde_json::from_value(json!({"action": "diff", "revision": revision}))?;
    match call.run(context)? {
        ToolOutput::Page(page) => Ok(page),
        other => unreachable!("git_history only prints, but gave {other:?}"),
    }
}
