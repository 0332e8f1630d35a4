//! Stage two: scores the passages of the chosen files.

use super::bm25::{idf, saturate};
use super::candidates::{PassageCandidate, ScannedFile};
use super::files::ChosenFile;
use super::query::{RankedQuery, TermSet, members};
use crate::search::Role;
use crate::search::outline::{Definition, Kind};

const LENGTH_EFFECT: f32 = 0.75;
/// How many uses in the body a term is worth in the passage's name, its owners' and the path.
const NAME_USES: f32 = 2.0;
const OWNER_USES: f32 = 2.0;
const PATH_USES: f32 = 1.5;
const WHOLE_NAME_WEIGHT: f32 = 0.7;
const DEFINES_WEIGHT: f32 = 0.5;
const MEMBER_WEIGHT: f32 = 0.2;
/// So few lines match densely, and say little.
const SCRAP_LINES: u32 = 3;
const SCRAP_FACTOR: f32 = 0.8;
const NEIGHBOUR_WEIGHT: f32 = 0.15;
/// A short question names a topic, which a whole file shows better than a passage does.
const SHORT_QUESTION_WORDS: usize = 14;
const LONG_FILE_WEIGHT: f32 = 0.45;
const SHORT_FILE_WEIGHT: f32 = 0.8;
/// A topic's file has many passages that match, and often bears its name.
const MANY_MATCHES_WEIGHT: f32 = 0.2;
const NAMESAKE_WEIGHT: f32 = 0.15;
const NAMESAKE_SHARE_WEIGHT: f32 = 0.6;
/// The best passages lend some of their score to what they call and to what calls them.
const HOP_SOURCES: usize = 5;
const HOP_WEIGHT: f32 = 0.45;
/// A passage with this cover holds all that the query is about.
const FULL_COVER: f32 = 0.95;
const ANSWERING_HEADING_COVER: f32 = 0.8;
const ANSWERING_HEADING_WEIGHT: f32 = 0.5;
/// The part of a score that depends on the cover, when the subject is a few words.
const COVER_WEIGHT: f32 = 0.6;

pub struct Scores<'a> {
    /// The passages that match at all, best first.
    pub passages: Vec<Scored<'a>>,
    /// What each of the query's terms was worth.
    pub term_values: Vec<f32>,
}

pub struct Scored<'a> {
    pub source: &'a ScannedFile,
    pub file: &'a ChosenFile<'a>,
    pub passage: &'a PassageCandidate,
    prior: f32,
    pub score: f32,
    pub cover: f32,
}

impl Scored<'_> {
    pub fn definition(&self) -> Option<&Definition> {
        self.passage.definition.map(|at| &self.source.outline.definitions[at])
    }
}

pub fn score<'a>(
    query: &RankedQuery,
    sources: &'a [(ChosenFile<'a>, ScannedFile)],
    test_prior: f32,
) -> Scores<'a> {
    let mut all = Vec::new();
    for (file, source) in sources {
        all.extend(source.passages.iter().map(|passage| Scored {
            source,
            file,
            passage,
            prior: if source.is_in_test_module(passage) {
                file.prior.min(test_prior)
            } else {
                file.prior
            },
            score: 0.0,
            cover: query.cover(source.terms_of(passage)),
        }));
    }

    let values = term_values(query, &all);
    score_text(&mut all, &values);
    add_definitions(query, &mut all);
    lift_outsiders(query, &mut all);
    add_surroundings(query, &values, &mut all);
    add_hop(&mut all);
    favour_cover(query, &mut all);

    all.retain(|it| it.score > 0.0);
    Scores { passages: all, term_values: values }
}

pub fn worth(set: TermSet, values: &[f32]) -> f32 {
    members(set).map(|term| values[term]).sum()
}

/// A term that is rare in the workspace can still be everywhere in the chosen files.
fn term_values(query: &RankedQuery, all: &[Scored]) -> Vec<f32> {
    let terms = query.terms.iter().enumerate();
    let values = terms.map(|(at, term)| {
        let holding = all.iter().filter(|it| it.passage.counts[at] > 0).count();
        term.weight * (term.idf + idf(holding, all.len())) / 2.0
    });
    values.collect()
}

fn score_text(all: &mut [Scored], values: &[f32]) {
    let mean_length = all.iter().map(|it| it.passage.length as f32).sum::<f32>() / all.len() as f32;
    for Scored { source, passage, score, .. } in all.iter_mut() {
        let norm = 1.0 - LENGTH_EFFECT + LENGTH_EFFECT * passage.length as f32 / mean_length;
        for (term, value) in values.iter().enumerate() {
            let holds = |set: TermSet| (set >> term & 1) as f32;
            let uses = f32::from(passage.counts[term]) / norm
                + NAME_USES * holds(passage.name_terms)
                + OWNER_USES * holds(passage.owner_terms)
                + PATH_USES * holds(source.path_terms);
            *score += value * saturate(uses);
        }
        *score += WHOLE_NAME_WEIGHT * worth(passage.name_terms, values) * passage.name_share;
    }
    scale(all);
}

fn add_definitions(query: &RankedQuery, all: &mut [Scored]) {
    for identifier in 0..query.wording.identifiers.len() {
        let defines = |it: &Scored| it.passage.identifiers >> identifier & 1 == 1;
        let share = DEFINES_WEIGHT / (all.iter().filter(|it| defines(it)).count() as f32).sqrt();
        all.iter_mut().filter(|it| defines(it)).for_each(|it| it.score += share);
    }
    all.iter_mut().filter(|it| it.passage.has_named_owner).for_each(|it| it.score += MEMBER_WEIGHT);
}

/// Ranks a setting or a document as source if it alone holds the whole subject, or if its heading
/// all but repeats the query.
fn lift_outsiders(query: &RankedQuery, all: &mut [Scored]) {
    if !query.has_short_subject() {
        return;
    }
    let is_in_source = all.iter().any(|it| it.file.role == Role::Source && it.cover >= FULL_COVER);

    for it in all.iter_mut().filter(|it| it.file.is_outsider() && it.cover >= FULL_COVER) {
        let is_answering_heading = it.definition().is_some_and(|it| it.kind == Kind::Heading)
            && query.cover(it.passage.name_terms) >= ANSWERING_HEADING_COVER;
        if is_answering_heading {
            it.score += ANSWERING_HEADING_WEIGHT;
        }
        if is_answering_heading || !is_in_source {
            it.prior = 1.0;
        }
    }
}

/// Adds for the better neighbour and for the file, applies the prior, and sorts.
fn add_surroundings(query: &RankedQuery, values: &[f32], all: &mut [Scored]) {
    for file in all.chunk_by_mut(|a, b| std::ptr::eq(a.source, b.source)) {
        let for_file = file_score(query, values, file);
        let mut before = 0.0;
        for at in 0..file.len() {
            let neighbour = file.get(at + 1).map_or(0.0, |next| next.score).max(before);
            let it = &mut file[at];
            before = it.score;
            if it.passage.last - it.passage.first < SCRAP_LINES {
                it.score *= SCRAP_FACTOR;
            }
            if it.score > 0.0 {
                it.score += NEIGHBOUR_WEIGHT * neighbour + for_file;
                it.score *= it.prior;
            }
        }
    }
    scale(all);
    sort(all);
}

/// What being in this file adds to each of its passages.
fn file_score(query: &RankedQuery, values: &[f32], passages: &[Scored]) -> f32 {
    let Scored { file, source, .. } = passages[0];
    let scores = passages.iter().map(|it| it.score);
    let (file_score, matches) = match file.is_huge {
        true => {
            // Among so many passages, some will match a little by chance.
            let best = scores.fold(0.0, f32::max).min(1.0).powi(3);
            (best, best)
        }
        false => (file.score, scores.map(|it| it * it).sum::<f32>().sqrt()),
    };
    if query.wording.word_count > SHORT_QUESTION_WORDS {
        return LONG_FILE_WEIGHT * file_score;
    }
    let share = worth(source.name_term, values) / worth(query.own_terms, values);
    let namesake = match source.name_term {
        0 => 0.0,
        _ => NAMESAKE_WEIGHT + NAMESAKE_SHARE_WEIGHT * share.min(1.0),
    };
    SHORT_FILE_WEIGHT * file_score + MANY_MATCHES_WEIGHT * matches + namesake
}

fn add_hop(all: &mut [Scored]) {
    let mut lent = vec![0.0_f32; all.len()];
    for (from, best) in all.iter().enumerate().take(HOP_SOURCES) {
        let mut lend = |linked: &[usize]| {
            let others = || linked.iter().filter(|&&at| at != from);
            let share = HOP_WEIGHT * best.score / (others().count() as f32).sqrt();
            others().for_each(|&at| lent[at] = lent[at].max(share));
        };
        let uses = |passage: &PassageCandidate, name| passage.uses.binary_search(name).is_ok();
        let mut callees = Vec::new();
        for (at, it) in all.iter().enumerate() {
            let used = it.passage.defines.iter().filter(|name| uses(best.passage, name));
            callees.extend(used.map(|name| (*name, at)));
        }
        callees.sort_unstable();
        for same_name in callees.chunk_by(|a, b| a.0 == b.0) {
            lend(&same_name.iter().map(|it| it.1).collect::<Vec<_>>());
        }
        if let Some(name) = best.passage.defines.first() {
            lend(&(0..all.len()).filter(|&at| uses(all[at].passage, name)).collect::<Vec<_>>());
        }
    }
    for (it, lent) in all.iter_mut().zip(lent) {
        it.score += lent * (1.0 - it.score) * it.prior;
    }
    sort(all);
}

/// "The memory limit" is where both words are, however often either is used elsewhere.
fn favour_cover(query: &RankedQuery, all: &mut [Scored]) {
    if query.has_short_subject() {
        all.iter_mut().for_each(|it| it.score *= 1.0 - COVER_WEIGHT * (1.0 - it.cover.powi(2)));
        sort(all);
    }
}

fn scale(all: &mut [Scored]) {
    let best = all.iter().map(|it| it.score).fold(f32::MIN_POSITIVE, f32::max);
    all.iter_mut().for_each(|it| it.score /= best);
}

pub fn sort(all: &mut [Scored]) {
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
}
