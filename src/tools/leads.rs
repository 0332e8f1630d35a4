//! Leads: places that are worth reading, named without their code.

use rustc_hash::FxHashMap;

use super::page::Page;
use super::pieces::{Piece, short_name};
use crate::search::outline::{Definition, Kind};
use crate::search::{Hit, Index, Ranking, Role, role};

/// A lead gives a whole function up to this length, and only the matching part of a longer one.
const MAX_LINES: u32 = 120;
const MAX_LEADS_A_FILE: usize = 5;
/// Tests and copies are leads only if they rank among this many.
const TOP_HITS: usize = 8;
const MAX_ACCESSOR_LINES: u32 = 4;
/// A lead's numbers and punctuation.
const RANGE_BYTES: usize = 10;

/// The hits as leads, best first. The parts of one definition are joined where they touch.
pub fn of(ranking: &Ranking, index: &Index) -> Vec<Piece> {
    let mut leads: Vec<Piece> = Vec::new();
    let is_wanted = |&(rank, hit): &(usize, &Hit)| {
        let is_aside = matches!(role(&hit.document.path), Role::Test | Role::Derived);
        (rank < TOP_HITS || !is_aside) && !hit.definition.as_ref().is_some_and(is_accessor)
    };
    for (_, hit) in ranking.hits.iter().enumerate().filter(is_wanted) {
        let lead = lead(hit, ranking, index);
        let joins = |other: &&mut Piece| {
            let (first, last) = (other.first.min(lead.first), other.last.max(lead.last));
            let holds_it = (first, last) == (other.first, other.last);
            let touches = last - first <= other.line_count() + lead.line_count() + 1;
            other.document.path == lead.document.path
                && (holds_it || other.title == lead.title && touches && last - first < MAX_LINES)
        };
        match leads.iter_mut().find(joins) {
            Some(other) => {
                (other.first, other.last) =
                    (other.first.min(lead.first), other.last.max(lead.last));
            }
            None => leads.push(lead),
        }
    }
    leads
}

/// The best of the leads that fit, grouped by file.
pub fn fitting(leads: Vec<Piece>, max_bytes: usize) -> Vec<Vec<Piece>> {
    let (mut files, mut places, mut bytes) = (Vec::<Vec<Piece>>::new(), FxHashMap::default(), 0);
    for lead in leads {
        let known = places.get(&lead.document.path).copied();
        if known.is_some_and(|at: usize| files[at].len() == MAX_LEADS_A_FILE) {
            continue;
        }
        bytes += known.map_or(lead.document.path.len(), |_| 0) + lead.title.len() + RANGE_BYTES;
        if bytes > max_bytes {
            break;
        }

        let at = known.unwrap_or_else(|| {
            places.insert(lead.document.path.clone(), files.len());
            files.push(Vec::new());
            files.len() - 1
        });
        files[at].push(lead);
    }
    files
}

/// One line a file, as `src/pool.py: Pool.acquire 40-88, Pool.release 90-104`.
pub fn print(page: &mut Page, files: &[Vec<Piece>]) {
    let place = |it: &Piece| format!("{} {}-{}", it.title, it.first, it.last).trim().to_owned();
    for leads in files {
        let places: Vec<_> = leads.iter().map(place).collect();
        let document = &leads[0].document;
        page.about(document, format!("{}: {}", document.path, places.join(", ")));
    }
}

fn lead(hit: &Hit, ranking: &Ranking, index: &Index) -> Piece {
    let Hit { document, start_line, end_line, .. } = hit;
    let name = match &hit.definition {
        Some(it) if it.is_function() && it.line_count() <= MAX_LINES => {
            return Piece::of(document, it);
        }
        Some(it) if it.kind != Kind::Module => short_name(document, it),
        // Between the definitions stand constants, and one that matches makes the best name.
        _ => {
            let outline = index.outline(document);
            let inside = outline.definitions.iter().filter(|it| {
                (start_line..=end_line).contains(&&it.name_line) && it.end_line <= *end_line
            });
            let best = inside.rev().max_by_key(|it| ranking.query.words_in(&it.name));
            best.map(|it| it.name.clone()).unwrap_or_default()
        }
    };
    Piece::new(document, *start_line, *end_line, name)
}

fn is_accessor(definition: &Definition) -> bool {
    let start = definition.name.get(..3).unwrap_or_default().to_ascii_lowercase();
    definition.kind == Kind::Method
        && definition.end_line - definition.name_line < MAX_ACCESSOR_LINES
        && matches!(start.as_str(), "get" | "set")
}
