//! The places that match a question's words: as code where that pays, and otherwise as leads.

use anyhow::Result;

use super::evidence::{Body, Certainty, Evidence, Reader};
use super::inquiry::Inquiry;
use super::instructions;
use crate::search::{Hit, Ranking, Role, role};
use crate::sourced::{Sourced, from_no_file, sourced};
use crate::tools::pieces::{self, Piece};
use crate::tools::{Context, find_code, leads, related, suggest};

const LEAD_BYTES: usize = 3100;
/// For the user, in a follow-up, and beside other evidence.
const FEW_LEAD_BYTES: usize = 1000;
/// For the user, beside other evidence.
const FEWEST_LEADS: usize = 4;
/// The user gets this many passages whole.
const BEST_PASSAGES: usize = 3;
/// A passage comes as its whole function, up to this length.
const MAX_FUNCTION_LINES: u32 = 120;
const MAX_CORRECTED_WORDS: usize = 3;

/// A passage with this cover holds nearly all that the question is about.
const SURE_COVER: f32 = 0.9;
const SURE_BYTES: usize = 2000;
/// Sure passages are looked for among this many of the best.
const JUDGED_HITS: usize = 12;
/// If more of those hold every word, the words are too common to make any of them sure.
const MAX_RIVALS: usize = 4;
const MAX_SHORT_LINES: u32 = 15;
/// So short a passage costs little more than its lead, and need not be sure.
const CHEAP_BYTES: usize = 160;
const CHEAP_COVER: f32 = 0.5;

/// These are always looked for. Beside `sure` evidence they are few, and leave out what it holds.
pub fn offer(inquiry: &Inquiry, sure: &Evidence, has_rivals: bool) -> Result<Evidence> {
    let Inquiry { reader, context, .. } = inquiry;
    // Nothing is left to search for.
    if !inquiry.frames.is_empty() && inquiry.asks_only(&[]) && inquiry.selected().is_empty() {
        return Ok(Evidence::default());
    }

    let ranking = inquiry.ranking()?;
    let certainty = if ranking.weak { Certainty::Poor } else { Certainty::Likely };
    let mut evidence =
        Evidence::new(certainty, "leads that match the question's words, and may not answer it");
    let is_alone = sure.sections.is_empty() && sure.headline.is_none();

    let is_shared = !is_alone || has_rivals;
    let code = match reader {
        Reader::PlainModel => find_code::best_code(
            ranking,
            context.max_bytes / if is_shared { 2 } else { 1 },
            context,
        ),
        _ if ranking.weak => Vec::new(),
        Reader::Agent => sure_code(ranking, context),
        Reader::User if sure.headline.is_some() => best_source(ranking, sure, context),
        Reader::User => best_few(ranking, !is_alone || inquiry.is_aside, context),
    };
    evidence.add_passages("Best matches", code);

    // Most of a trace's words are the runtime's, so their absence means nothing.
    if sure.headline.is_none() && (!inquiry.is_aside || ranking.weak && is_alone) {
        // Beside code, how many files hold each word shows a model whether that code is all there is.
        let has_code = *reader != Reader::User && !(is_alone && evidence.sections.is_empty());
        let remark = match ranking.weak && is_alone || has_code {
            true => Some(find_code::searched(ranking, &context.view)?),
            false if *reader == Reader::User => find_code::absent_words(ranking),
            false => find_code::missing_names(ranking),
        };
        evidence.gaps.extend(remark.map(from_no_file));
        evidence.gaps.extend(corrections(ranking, *reader, context));
    }

    let is_first = is_alone && !inquiry.is_aside;
    let lead_bytes = match reader {
        Reader::PlainModel => return Ok(evidence),
        Reader::Agent if is_first && context.in_window.paths().next().is_none() => LEAD_BYTES,
        _ => FEW_LEAD_BYTES,
    };
    let mut leads = leads::of(ranking, &context.index);
    leads.retain(|lead| !sure.holds(lead) && !evidence.holds(lead));
    if *reader == Reader::Agent {
        leads.retain(|lead| !instructions::is_instruction_file(&lead.document.path));
    } else if !is_first {
        leads.truncate(FEWEST_LEADS);
    }
    let title = if ranking.weak { "Leads, which match poorly" } else { "Leads" };
    evidence.add(title, Body::Leads(leads::fitting(leads, lead_bytes.min(context.max_bytes / 2))));
    Ok(evidence)
}

/// A model sees through a typo in prose, so it is told only of those in names.
fn corrections(ranking: &Ranking, reader: Reader, context: &Context) -> Vec<Sourced> {
    let mut absent: Vec<_> = ranking.words().iter().filter(|it| it.holders == 0).collect();
    absent.retain(|it| it.is_name || reader == Reader::User && it.is_telling());

    let correct = |word: &str| {
        let near = suggest::near_spelling(word, context);
        (!near.is_empty()).then(|| sourced!("There is no {}.{}", from_no_file(word), near))
    };
    absent.iter().take(MAX_CORRECTED_WORDS).filter_map(|it| correct(&it.word)).collect()
}

fn best_few(ranking: &Ranking, is_beside_more: bool, context: &Context) -> Vec<Piece> {
    let best = ranking.hits.iter().take(BEST_PASSAGES - usize::from(is_beside_more));
    best.map(|hit| whole(hit, context)).collect()
}

/// One passage, in case the wording that led to the other evidence meant something in the code.
fn best_source(ranking: &Ranking, sure: &Evidence, context: &Context) -> Vec<Piece> {
    let has_subject = ranking.words().iter().any(|it| it.is_telling());
    let best =
        ranking.hits.first().filter(|it| has_subject && role(&it.document.path) <= Role::Config);
    Vec::from_iter(best.map(|hit| find_code::passage(hit, context)).filter(|it| !sure.holds(it)))
}

/// Short definitions that are named after the whole subject, then the few passages that hold all of it.
fn sure_code(ranking: &Ranking, context: &Context) -> Vec<Piece> {
    let judged = ranking.hits.iter().take(JUDGED_HITS).enumerate();
    let sure: Vec<_> = judged.filter(|(_, hit)| hit.cover >= SURE_COVER).collect();

    let mut code = Vec::new();
    for &(rank, hit) in &sure {
        let piece = whole(hit, context);
        let stands_out = sure.len() <= MAX_RIVALS || piece.line_count() <= MAX_SHORT_LINES;
        if rank < BEST_PASSAGES && stands_out {
            let constants = related::constants(&piece, &context.index);
            code.extend([piece].into_iter().chain(constants));
        } else {
            code.extend(namesakes(hit, ranking, context));
        }
    }

    let best = ranking.hits.iter().take(BEST_PASSAGES).filter(|hit| hit.cover >= CHEAP_COVER);
    code.extend(best.map(|hit| whole(hit, context)).filter(|it| it.printed_bytes() <= CHEAP_BYTES));

    // The user saved a note so that it would be used.
    let notes =
        ranking.hits.iter().take(BEST_PASSAGES).filter(|hit| find_code::is_in_note(hit, context));
    code.extend(notes.map(|hit| whole(hit, context)));
    pieces::fitting(code, SURE_BYTES)
}

fn namesakes(hit: &Hit, ranking: &Ranking, context: &Context) -> Vec<Piece> {
    let outline = context.index.outline(&hit.document);
    let namesakes = outline.definitions.iter().filter(|it| {
        (hit.start_line..=hit.end_line).contains(&it.name_line)
            && it.line_count() <= MAX_SHORT_LINES
            && ranking.query.words_in(&it.qualified) > 1
            && ranking.query.cover_of(&it.qualified) >= SURE_COVER
    });
    namesakes.map(|it| Piece::of(&hit.document, it)).collect()
}

fn whole(hit: &Hit, context: &Context) -> Piece {
    match &hit.definition {
        Some(it) if it.is_function() && it.line_count() <= MAX_FUNCTION_LINES => {
            Piece::of(&hit.document, it)
        }
        _ => find_code::passage(hit, context),
    }
}
