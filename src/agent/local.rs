//! Answers that need no model: a definition by its name, or the evidence itself.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::briefing::{Body, Evidence, Subject, refresh_index};
use super::compose::{self, paragraph};
use super::outcome::End;
use crate::answer::{CitedCommit, Events, Question, Status};
use crate::citation::Checked;
use crate::markdown::{code_span, fenced};
use crate::search::Budget;
use crate::tools::Context;
use crate::tools::find_code::Piece;

/// About two screens.
const BUDGET: Budget = Budget { limit: Some(5), lines: Some(120) };
const MAX_PASSAGE_LINES: u32 = 40;
const MAX_DEFINITIONS_SHOWN: usize = 3;
const MAX_DEFINITIONS_LISTED: usize = 30;
const MAX_GIT_BYTES: usize = 8000;
const NAME_A_MODEL: &str =
    "For a written answer, set `ASKBASE_MODEL`, as in `anthropic:ID` or `ollama:ID`.";

/// The name in a question that is a bare identifier, or that only asks where one is defined.
pub fn named_symbol(question: &Question) -> Option<String> {
    static FORMS: LazyLock<Regex> = LazyLock::new(|| {
        let name = r"`?([\w$]+(?:(?:\.|::|#)[\w$]+)*)(?:\(\))?`?";
        let forms = format!(
            r"(?i)^(?:where(?: is|'s| are) (?:the )?{name}(?: [a-z]+)? (?:defined|declared)|(?:definition of )?{name})[ ?.]*$"
        );
        Regex::new(&forms).expect("the forms are valid")
    });
    // In a thread or on a selection, one word is a reply or an order.
    if question.thread.is_some() || question.selection.is_some() || question.text.len() > 200 {
        return None;
    }
    let found = FORMS.captures(&question.text)?;
    Some(found.get(1).or(found.get(2))?.as_str().to_owned())
}

/// None if the workspace defines no such name.
pub fn definition(symbol: &str, context: &Context, events: &Events) -> Result<Option<End>> {
    refresh_index(context, events)?;
    let found = context.index.definitions(&context.view, symbol, &context.cancel)?;
    let mut answer = Checked::default();
    let places = match found.len() {
        0 => return Ok(None),
        1 => "one place".to_owned(),
        count => format!("{count} places"),
    };
    paragraph(
        &mut answer,
        &format!("Local answer, with no model: {} is defined in {places}.", code_span(symbol)),
    );
    for (position, (document, it)) in found.iter().enumerate().take(MAX_DEFINITIONS_LISTED) {
        if position < MAX_DEFINITIONS_SHOWN {
            let last = it.end_line.min(it.name_line + MAX_PASSAGE_LINES / 2);
            compose::passage(&mut answer, document, it.name_line, last, &it.qualified);
        } else {
            compose::item(&mut answer, document, it.name_line, it.name_line, &it.qualified);
        }
    }
    if found.len() > MAX_DEFINITIONS_LISTED {
        paragraph(
            &mut answer,
            &format!(
                "Only the first {MAX_DEFINITIONS_LISTED} are listed: qualify the name, as in `Class.method`."
            ),
        );
    }
    Ok(Some(End::answered(answer, None)))
}

pub fn evidence(question: &Question, context: &Context, events: &Events) -> Result<End> {
    let evidence = Evidence::gather(question, BUDGET, MAX_GIT_BYTES, context, events)?;
    let mut answer = Checked::default();
    let nothing_found = evidence.sections.is_empty() || evidence.is_guess;
    let headline = match evidence.subject {
        _ if nothing_found => "nothing in this workspace matches the question well",
        Subject::Matches => "the evidence that best matches the question",
        Subject::Places => "the code at the places that the question names",
        Subject::Uses => "the definition, and the lines that hold its name",
        Subject::Overview => "an overview, from the project's own files",
        Subject::Changes => "the changes, from git",
        Subject::History => "the history of these lines, from git",
    };
    paragraph(&mut answer, &format!("Local answer, with no model: {headline}."));
    let search = if nothing_found { &evidence.searched } else { &evidence.absent };
    for remark in search.iter().chain(&evidence.gaps) {
        paragraph(&mut answer, remark);
    }
    for section in &evidence.sections {
        if evidence.sections.len() > 1 || nothing_found {
            paragraph(&mut answer, &format!("**{}**", section.title));
        }
        match &section.body {
            Body::Passages(pieces) => {
                for (at, Piece { document, first, last, title }) in pieces.iter().enumerate() {
                    // A long definition's first line adds nothing to the title of its next piece.
                    if first == last
                        && !title.is_empty()
                        && pieces.get(at + 1).is_some_and(|next| next.title == *title)
                    {
                        continue;
                    }
                    compose::passage(
                        &mut answer,
                        document,
                        *first,
                        *last.min(&(first + MAX_PASSAGE_LINES - 1)),
                        title,
                    );
                }
            }
            Body::Lines(pieces) => pieces.iter().for_each(|it| {
                compose::item(&mut answer, &it.document, it.first, it.last, &it.title)
            }),
            Body::Text(page) => {
                let (text, shown) = page.clone().into_parts();
                paragraph(&mut answer, &fenced("", text.trim_end()));
                answer.commits.extend(
                    shown
                        .commits
                        .into_iter()
                        .map(|id| CitedCommit { id, status: Status::Verified }),
                );
            }
        }
    }
    paragraph(&mut answer, NAME_A_MODEL);
    Ok(End { nothing_found, ..End::answered(answer, None) })
}
