//! `find_code`: the passages that best match some queries, then leads to more.

mod other_spellings;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::pieces::{self, Piece, short_name};
use super::{Context, Tool, ToolOutput, leads, related};
use crate::citation::Ledger;
use crate::documents;
use crate::search::outline::{Definition, Kind};
use crate::search::{Hit, Ranking};
use crate::sourced::{from_no_file, sourced};
use crate::workspace::View;

const MAX_QUERIES: usize = 8;
/// The code of one call. More would be paid for in every later request.
const CODE_BYTES: usize = 10_500;
/// For a single query, and for queries that match poorly.
const LESS_CODE_BYTES: usize = 5500;
const MIN_CODE_BYTES: usize = 4000;
const LEAD_BYTES: usize = 1700;
const MIN_LEAD_BYTES: usize = 500;
/// This many of the best passages come whole, and with the constants that they use.
const EXPLAINED_PASSAGES: usize = 3;
/// The head of a class this short says little without its members.
const MAX_WHOLE_CLASS_LINES: u32 = 40;
/// Queries whose best passages hold less of their words are mostly after something that is absent.
const MIN_COVER: f32 = 0.7;
/// The best few passages come as their whole function, up to this length.
const MAX_WHOLE_FUNCTION_LINES: u32 = 80;
const MAX_WORDS_NAMED: usize = 20;
/// A word in so few files is named with their number, which shows whether the passages cover it.
const RARE_FILES: usize = 9;

#[derive(Deserialize, JsonSchema)]
pub struct FindCode {
    queries: Vec<String>,
    revision: Option<String>,
}

impl Tool for FindCode {
    const NAME: &str = "find_code";
    const DESCRIPTION: &str = "The best passages for keyword queries.";

    fn run(self, context: &Context) -> Result<ToolOutput> {
        let queries = self.queries.iter().map(|query| query.trim());
        let queries: Vec<_> = queries.filter(|query| !query.is_empty()).collect();
        ensure!(!queries.is_empty(), "Give at least one query.");
        ensure!(queries.len() <= MAX_QUERIES, "Give at most {MAX_QUERIES} queries.");
        let context = &context.at(self.revision.as_deref())?;
        let ranking = context.index.rank(&context.view, &queries, &context.cancel)?;

        let mut page = context.page();
        let searched = || searched(&ranking, &context.view).map(from_no_file);
        if ranking.hits.is_empty() {
            page.say(sourced!("No passage matches. {}", searched()?));
            return Ok(page.into());
        } else if ranking.best_cover < MIN_COVER {
            page.say(sourced!("Nothing matches well. {}", searched()?));
        } else if let Some(missing) = missing_names(&ranking) {
            page.say(from_no_file(missing));
        }

        let is_promising = queries.len() > 1 && ranking.cover >= MIN_COVER;
        let allowance = Allowance::new(is_promising, &context.in_reply);
        let code = best_code(&ranking, allowance.code.min(page.room() * 4 / 5), context);
        pieces::print(&mut page, &code);
        other_spellings::print(&mut page, &code, &ranking, context)?;

        let mut leads = leads::of(&ranking, &context.index);
        leads.retain(|lead| {
            let on_page = page.lines_shown(&lead.document);
            !(lead.first..=lead.last).all(|line| on_page.contains(&line)) && is_new(lead, context)
        });
        let leads = leads::fitting(leads, allowance.leads.min(page.room()));
        if !leads.is_empty() {
            page.say("Further leads:");
            leads::print(&mut page, &leads);
        }
        Ok(page.into())
    }
}

/// The bytes that one call may print.
struct Allowance {
    code: usize,
    leads: usize,
}

impl Allowance {
    /// A model that has read much in the same reply has mostly found its places, and needs less.
    fn new(is_promising: bool, in_reply: &Ledger) -> Self {
        let seen = in_reply.paths().flat_map(|path| in_reply.seen(path));
        let read: usize = seen.flat_map(|seen| &seen.lines).map(String::len).sum();

        let most_code = if is_promising { CODE_BYTES } else { LESS_CODE_BYTES };
        Self {
            code: CODE_BYTES.saturating_sub(read / 2).clamp(MIN_CODE_BYTES, most_code),
            leads: LEAD_BYTES.saturating_sub(read / 6).max(MIN_LEAD_BYTES),
        }
    }
}

/// The best whole passages that fit and that the model does not have, best first.
pub fn best_code(ranking: &Ranking, max_bytes: usize, context: &Context) -> Vec<Piece> {
    let with_constants = |(rank, hit): (usize, &Hit)| {
        let is_explained = rank < EXPLAINED_PASSAGES;
        let is_ordinary =
            |it: &&Definition| it.is_function() && it.line_count() <= MAX_WHOLE_FUNCTION_LINES;
        let function = hit.definition.as_ref().filter(|_| is_explained).filter(is_ordinary);
        let whole = function.map(|it| Piece::of(&hit.document, it));
        // Each query needs room for its own best passage.
        let share = if rank == 0 { max_bytes * 3 / 4 } else { max_bytes / 3 };
        let piece =
            whole.filter(|it| it.printed_bytes() <= share).unwrap_or_else(|| passage(hit, context));
        let constants = is_explained.then(|| related::constants(&piece, &context.index));
        [piece].into_iter().chain(constants.into_iter().flatten())
    };

    let wanted = ranking.hits.iter().enumerate().flat_map(with_constants);
    pieces::fitting(wanted.filter(|piece| is_new(piece, context)), max_bytes)
}

/// A hit, to the end of its function or class if that is near. The title says where the rest of a
/// function is.
pub fn passage(hit: &Hit, context: &Context) -> Piece {
    let last = match &hit.definition {
        Some(it) if it.is_function() => {
            pieces::finished(&context.index.outline(&hit.document), hit.end_line)
        }
        Some(it) if it.kind == Kind::Class && it.line_count() <= MAX_WHOLE_CLASS_LINES => {
            it.end_line
        }
        _ => hit.end_line,
    };
    let name = hit.definition.as_ref().map(|it| {
        let name = short_name(&hit.document, it);
        let is_part = it.is_function() && (it.name_line < hit.start_line || last < it.end_line);
        if is_part { format!("{name} ({}-{})", it.start_line, it.end_line) } else { name }
    });

    let title: Vec<_> = name.into_iter().chain(staleness(hit, context)).collect();
    Piece::new(&hit.document, hit.start_line, last, title.join(" "))
}

/// A warning if the hit is in a note whose cited code has changed.
fn staleness(hit: &Hit, context: &Context) -> Option<String> {
    let stale =
        is_in_note(hit, context).then(|| documents::staleness(&context.view, &hit.document))?;
    stale.map(|stale| format!("[{stale}]"))
}

pub fn is_in_note(hit: &Hit, context: &Context) -> bool {
    documents::NotesFolder::new(context.view.roots(), &context.settings.notes_dir)
        .holds(&hit.document.path)
}

fn is_new(piece: &Piece, context: &Context) -> bool {
    let ledgers = [&context.in_window, &context.in_reply];
    !ledgers.iter().any(|ledger| ledger.showed(&piece.document, piece.first, piece.last))
}

/// What a ranked search looked for and where, in one line.
pub fn searched(ranking: &Ranking, view: &View) -> Result<String> {
    let listing = view.listing()?;
    let words = ranking.words().iter().take(MAX_WORDS_NAMED).map(|it| match it.holders {
        1..=RARE_FILES => format!("{} (in {})", it.word, it.holders),
        _ => it.word.clone(),
    });
    let words = words.collect::<Vec<_>>().join(", ");

    let mut line = format!("Searched {} files for: {words}.", listing.files.len());
    if ranking.weak || ranking.cover < MIN_COVER {
        line.extend(held_by_no_file(ranking, Missing::Subjects).map(|absent| format!(" {absent}")));
        line += &format!(" Skipped: {}.", ranking.skipped);
    } else {
        line.extend(missing_names(ranking).map(|absent| format!(" {absent}")));
    }
    Ok(line)
}

/// For the user: the words that are in no file, and the files that may hold them all the same.
pub fn absent_words(ranking: &Ranking) -> Option<String> {
    held_by_no_file(ranking, Missing::Words).map(|absent| with_caveat(absent, ranking))
}

/// The same for a model, which would only be distracted by everyday words.
pub fn missing_names(ranking: &Ranking) -> Option<String> {
    held_by_no_file(ranking, Missing::Subjects).map(|absent| with_caveat(absent, ranking))
}

/// Which of the words that no file holds are named.
#[derive(PartialEq)]
enum Missing {
    Words,
    /// Names and products, keywords, and the few words of a short question.
    Subjects,
}

fn held_by_no_file(ranking: &Ranking, named: Missing) -> Option<String> {
    let absent = ranking.words().iter().filter(|it| {
        let may_be_subject = it.is_name || (it.is_telling() && !ranking.query.is_wordy());
        it.holders == 0 && (may_be_subject || named == Missing::Words)
    });
    let absent: Vec<_> = absent.take(MAX_WORDS_NAMED).map(|it| it.word.as_str()).collect();
    (!absent.is_empty()).then(|| format!("No file holds: {}.", absent.join(", ")))
}

fn with_caveat(absent: String, ranking: &Ranking) -> String {
    [absent].into_iter().chain(ranking.skipped.caveat()).collect::<Vec<_>>().join(" ")
}
