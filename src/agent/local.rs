//! Answers that need no model: a definition by its name, or the evidence itself.

mod change;
mod story;

use anyhow::Result;

use super::briefing::{Body, NamedVersions, Reader, Section, gather, refresh_index, version_title};
use super::compose::{self, paragraph};
use super::conclusion::Conclusion;
use crate::answer::{CitedCommit, Events, Question, Status};
use crate::citation::Checked;
use crate::markdown::code_span;
use crate::search::outline::Kind;
use crate::search::{FileMatches, Imported, last_name};
use crate::sourced::{from_no_file, sourced};
use crate::text::pattern;
use crate::tools::Context;
use crate::tools::pieces::Piece;

const MAX_PASSAGE_LINES: u32 = 120;
/// A class that is longer than a passage is shown by its start.
const CLASS_START_LINES: u32 = 20;
const MAX_LEADS: usize = 10;
const MAX_DEFINITIONS_SHOWN: usize = 3;
const MAX_DEFINITIONS_LISTED: usize = 30;
const MAX_GIT_BYTES: usize = 8000;
pub const NAME_A_MODEL: &str =
    "For a written answer, set `ASKBASE_MODEL`, as in `anthropic:ID` or `ollama:ID`.";

/// The name in a question that is a bare identifier, or that only asks where one is defined. Also
/// the word that says in which version, if there is one.
pub fn named_symbol(question: &Question) -> Option<(&str, Option<&str>)> {
    pattern!(FORMS, {
        let name = r"`?([\w$]+(?:(?:\.|::|#)[\w$]+)*!?)(?:\(\))?`?";
        format!(
            r"(?i)^(?:where(?: is|'s| are) (?:the )?{name}(?: [a-z]+)? (?:defined|declared)(?: (?:in|at|on) (?<version>[!-~]+?))?|(?:definition of )?{name})[ ?.]*$"
        )
    });

    // In a thread, on a selection or about a change, one word is a reply or an order.
    if question.thread.is_some()
        || question.selection.is_some()
        || question.diff.is_some()
        || question.text.len() > 200
    {
        return None;
    }
    let found = FORMS.captures(&question.text)?;
    Some((found.get(1).or(found.get(3))?.as_str(), found.name("version").map(|it| it.as_str())))
}

/// None if the workspace neither defines such a name nor imports it from an installed package.
pub fn definition(
    question: &Question,
    context: &Context,
    events: &Events,
) -> Result<Option<Conclusion>> {
    let Some((symbol, version)) = named_symbol(question) else { return Ok(None) };
    let named = NamedVersions::of(version.unwrap_or_default(), context);
    if version.is_some() && named.found.is_empty() {
        return Ok(None);
    }

    let mut answer = Checked::default();
    let mut is_found =
        add_definitions(&mut answer, "Local answer, with no model", symbol, context, events)?;
    for then in named.other_than(context).into_iter().map(|it| context.with(it)) {
        is_found |= add_definitions(
            &mut answer,
            &format!("In {}", version_title(&then)),
            symbol,
            &then,
            events,
        )?;
    }
    Ok(is_found.then(|| Conclusion::answered(answer, None)))
}

/// False if there are none. The text starts with `opening`.
fn add_definitions(
    answer: &mut Checked,
    opening: &str,
    symbol: &str,
    context: &Context,
    events: &Events,
) -> Result<bool> {
    refresh_index(context, events)?;
    let Context { view, index, cancel, .. } = context;
    let (mut found, mut imported) = (index.definitions(view, symbol, cancel)?, Imported::default());
    if found.iter().all(|(_, it)| matches!(it.kind, Kind::Key | Kind::Heading)) {
        imported = index.imported_definitions(view, symbol, cancel)?;
        found.splice(..0, imported.definitions);
    }

    let mut places = match found.len() {
        0 => format!("no place in {}", version_title(context)),
        1 => "one place".to_owned(),
        count => format!("{count} places"),
    };
    if !imported.packages.is_empty() {
        let packages: Vec<_> = imported.packages.iter().map(|it| code_span(it)).collect();
        places += &format!(", and comes from the installed {}", packages.join(" or "));
    }
    paragraph(
        answer,
        from_no_file(format!("{opening}: {} is defined in {places}.", code_span(symbol))),
    );

    for (position, (document, it)) in found.iter().enumerate().take(MAX_DEFINITIONS_LISTED) {
        if position < MAX_DEFINITIONS_SHOWN {
            let is_whole = it.is_function() || it.line_count() <= MAX_PASSAGE_LINES;
            let last = if is_whole { it.end_line } else { it.name_line + CLASS_START_LINES };
            compose::passage(answer, document, it.name_line, last, &it.qualified);
        } else {
            compose::item(answer, document, it.name_line, it.end_line, &it.qualified);
        }
    }

    if found.len() > MAX_DEFINITIONS_LISTED {
        paragraph(
            answer,
            sourced!(
                "Only the first {} are listed: qualify the name, as in `Class.method`.",
                MAX_DEFINITIONS_LISTED
            ),
        );
    }
    add_blind_spots(answer, symbol, context)?;
    Ok(!found.is_empty())
}

/// Names the files in which a further definition would not have been seen.
fn add_blind_spots(answer: &mut Checked, symbol: &str, context: &Context) -> Result<()> {
    let Context { view, index, cancel, .. } = context;
    let (holders, skipped) = index.unoutlined_holders(view, last_name(symbol), cancel)?;

    if !holders.is_empty() {
        paragraph(answer, "The name is also in source that askbase has no outline of:");
    }
    for FileMatches { document, lines } in &holders {
        compose::item(answer, document, lines[0].number, lines[0].number, "");
    }

    if let Some(caveat) = skipped.caveat() {
        paragraph(answer, from_no_file(caveat));
    }
    Ok(())
}

pub fn evidence(question: &Question, context: &Context, events: &Events) -> Result<Conclusion> {
    let context = Context { max_bytes: MAX_GIT_BYTES, ..context.clone() };
    let mut evidence = gather(question, Reader::User, &context, events)?;
    if let Some((name, _)) = named_symbol(question) {
        let imported = context.index.imported_definitions(&context.view, name, &context.cancel)?;
        let gap = |why| {
            format!("{} may come from a package that cannot be read. {why}.", code_span(name))
        };
        evidence.gaps.extend(imported.unread.iter().map(gap).map(from_no_file));
    }

    let mut answer = Checked::default();
    let nothing_found = evidence.is_nothing();
    let headline = match evidence.headline {
        _ if nothing_found => "nothing in this workspace matches the question well",
        headline => headline.unwrap_or("the code that the question points at"),
    };
    paragraph(&mut answer, sourced!("Local answer, with no model: {}.", headline));
    for remark in &evidence.gaps {
        paragraph(&mut answer, remark);
    }

    for section in &evidence.sections {
        let has_own_heading = matches!(section.body, Body::Story(..));
        if (evidence.sections.len() > 1 || nothing_found) && !has_own_heading {
            paragraph(&mut answer, sourced!("**{}**", &section.title));
        }
        add_section(&mut answer, section);
    }

    paragraph(&mut answer, NAME_A_MODEL);
    Ok(Conclusion { nothing_found, ..Conclusion::answered(answer, None) })
}

fn add_section(answer: &mut Checked, section: &Section) {
    match &section.body {
        Body::Passages(pieces) => add_passages(answer, pieces),
        Body::Lines(pieces) => {
            for it in pieces {
                compose::item(answer, &it.document, it.first, it.last, &it.title);
            }
        }
        Body::Leads(files) => {
            // The best of each file comes before a second one of any.
            let per_file = MAX_LEADS.div_ceil(files.len());
            for it in files.iter().flat_map(|leads| leads.iter().take(per_file)).take(MAX_LEADS) {
                compose::lead(answer, &it.document, it.first, it.last, &it.title);
            }
        }
        Body::Story(place, story) => {
            compose::heading(answer, place);
            story::add(answer, story);
        }
        Body::Change(rows) => change::add(answer, rows),
        Body::Text(page) => {
            compose::page(answer, page);
            let (_, shown) = page.clone().into_parts();
            let cited = |id| CitedCommit { id, status: Status::Verified };
            answer.commits.extend(shown.commits.into_iter().map(cited));
        }
    }
}

fn add_passages(answer: &mut Checked, pieces: &[Piece]) {
    for (at, Piece { document, first, last, title }) in pieces.iter().enumerate() {
        // A long definition's first line adds nothing to the title of its next piece.
        let is_mere_head = first == last
            && !title.is_empty()
            && pieces.get(at + 1).is_some_and(|next| next.title == *title);
        if !is_mere_head {
            let last = *last.min(&(first + MAX_PASSAGE_LINES - 1));
            compose::passage(answer, document, *first, last, title);
        }
    }
}
