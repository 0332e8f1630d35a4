//! An answer, or a whole thread, as a note.

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::check::check_text;
use super::compose::compose;
use crate::answer::{Answer, Citation};
use crate::citation::parse::Mention;
use crate::citation::{Ledger, verify};
use crate::markdown::with_fence_closed;
use crate::proposal;
use crate::workspace::View;

/// The links keep the answers' anchors, so code that has changed since makes the note stale at once.
pub fn from_answers(view: &View, path: &str, answers: &[Answer]) -> Result<String> {
    let mut sections = Vec::new();
    for (position, answer) in answers.iter().enumerate() {
        let level = if position == 0 { "#" } else { "##" };
        let (title, details) = answer.title_and_details();
        // A lone answer stands by itself, but a follow-up may make no sense without its question.
        let details = details.filter(|_| answers.len() > 1).map(|it| it + "\n\n");
        let opening = format!("{level} {title}\n\n{}", details.unwrap_or_default());
        sections.push(section(view, path, opening, answer)?);
    }

    let text = sections.join("\n");
    let mends = check_text(view, path, &text, &CancellationToken::new())?.mends();
    Ok(proposal::apply(&text, &mends))
}

fn section(view: &View, path: &str, opening: String, answer: &Answer) -> Result<String> {
    let mut text = opening + &with_fence_closed(answer.text.trim_matches('\n').trim_end()) + "\n";
    if !answer.links.is_empty() {
        text += "\nFrom the web:\n\n";
        text.extend(answer.links.iter().map(|link| format!("- <{}>\n", link.url)));
    }

    let checked: Vec<&Citation> =
        answer.citations.iter().filter(|citation| citation.is_checked()).collect();
    let known: Vec<_> = checked.iter().map(|citation| citation.span.path.as_str()).collect();
    let judge = |mention: &Mention| {
        let same =
            checked.iter().find(|it| it.span == mention.span() && it.revision == mention.revision);
        same.map_or_else(
            || verify(mention, &Ledger::default(), view),
            |citation| (*citation).clone(),
        )
    };

    Ok(compose(view, path, &text, "", &known, judge)?.text)
}
