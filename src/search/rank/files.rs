//! Stage one: chooses the files worth parsing, from the index alone.

use std::collections::BTreeMap;

use super::bm25::{idf, saturate};
use super::prior::Priors;
use super::query::{RankedQuery, TermSet};

use crate::search::index::Snapshot;
use crate::search::role::{Role, name_and_folders};
use crate::search::terms::Analyzer;
use crate::workspace::FileEntry;

const MAX_FILES: usize = 30;
/// So many settings files and documents are read for their words alone, whatever their prior.
const MAX_OUTSIDERS: usize = 4;
/// Bounds the time to parse them. The best few are read whatever their size.
const MAX_BYTES: u64 = 3 << 20;
/// For each of several queries, which mostly choose different files.
const MAX_BYTES_AMONG_SEVERAL: u64 = 800 << 10;
const ALWAYS_READ: usize = 3;
/// A file this large is many files in one, so its length says nothing against its best passage.
const HUGE_BYTES: u64 = 200 << 10;
/// A huge source file is read if it defines names with this share of the query.
const HUGE_FILE_COVER: f32 = 0.7;
/// Only this many of the best are weighed by their role.
const MAX_CONTENDERS: usize = 2000;

const LENGTH_EFFECT: f32 = 0.6;
const DECLARED_WEIGHT: f32 = 0.5;
const FOLDER_WEIGHT: f32 = 0.5;
const FILE_NAME_WEIGHT: f32 = 2.0;

pub struct ChosenFile<'a> {
    pub path: &'a str,
    /// From 0 to 1, before the prior.
    pub score: f32,
    pub prior: f32,
    pub role: Role,
    pub is_huge: bool,
}

impl<'a> ChosenFile<'a> {
    pub fn new(path: &'a str, score: f32, priors: &Priors) -> Self {
        Self { path, score, prior: priors.of(path), role: priors.role(path), is_huge: false }
    }

    /// Settings and documents rank low, unless they hold what no source does.
    pub fn is_outsider(&self) -> bool {
        matches!(self.role, Role::Config | Role::Other)
    }
}

pub fn choose<'a>(
    query: &RankedQuery,
    snapshot: &Snapshot,
    files: &'a [FileEntry],
    priors: &Priors,
) -> Vec<ChosenFile<'a>> {
    let mut scored = scores(query, snapshot, files);
    if scored.len() > MAX_CONTENDERS {
        scored.select_nth_unstable_by(MAX_CONTENDERS, |a, b| b.1.total_cmp(&a.1));
        scored.truncate(MAX_CONTENDERS);
    }

    let best = scored.iter().map(|(_, score)| *score).fold(0.0, f32::max);
    let weigh = |(file, score): (&'a FileEntry, f32)| {
        let size = file.stamp.map_or(0, |stamp| stamp.size);
        let chosen = ChosenFile::new(&file.path, score / best, priors);
        (ChosenFile { is_huge: size > HUGE_BYTES && chosen.role == Role::Source, ..chosen }, size)
    };
    let mut contenders: Vec<_> = scored.into_iter().map(weigh).collect();
    contenders.sort_by(|(a, _), (b, _)| (b.score * b.prior).total_cmp(&(a.score * a.prior)));

    let mut outsiders = contenders.split_off(contenders.len().min(MAX_FILES));
    outsiders.retain(|(file, _)| file.is_outsider());
    outsiders.sort_by(|(a, _), (b, _)| b.score.total_cmp(&a.score));
    outsiders.truncate(MAX_OUTSIDERS);

    let max_bytes = if query.is_one_of_several { MAX_BYTES_AMONG_SEVERAL } else { MAX_BYTES };
    let (mut chosen, mut bytes) = (Vec::new(), 0);
    for (contender, size) in contenders.into_iter().chain(outsiders) {
        if chosen.len() < ALWAYS_READ || bytes + size <= max_bytes {
            bytes += size;
            chosen.push(contender);
        }
    }

    let huge = best_huge_file(query, files, priors);
    if let Some(path) = huge.filter(|path| chosen.iter().all(|it| it.path != *path)) {
        chosen.push(ChosenFile { is_huge: true, ..ChosenFile::new(path, 0.0, priors) });
    }
    chosen
}

/// Only one, since each takes as long to read as all the other files.
fn best_huge_file<'a>(
    query: &RankedQuery,
    files: &'a [FileEntry],
    priors: &Priors,
) -> Option<&'a str> {
    let is_huge = |file: usize| files[file].stamp.is_some_and(|stamp| stamp.size > HUGE_BYTES);
    let mut declared = BTreeMap::<usize, TermSet>::new();
    for (bit, term) in query.terms.iter().enumerate() {
        let declaring = term.postings.iter().filter(|it| it.counts.declared > 0);
        for file in declaring.map(|it| it.file as usize).filter(|&file| is_huge(file)) {
            *declared.entry(file).or_default() |= 1 << bit;
        }
    }

    let covers =
        declared.into_iter().map(|(file, set)| (files[file].path.as_str(), query.cover(set)));
    let fitting = covers
        .filter(|&(path, cover)| cover >= HUGE_FILE_COVER && priors.role(path) == Role::Source);
    fitting.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(path, _)| path)
}

/// BM25 over each file's text, the names that it seems to define, and its path.
fn scores<'a>(
    query: &RankedQuery,
    snapshot: &Snapshot,
    files: &'a [FileEntry],
) -> Vec<(&'a FileEntry, f32)> {
    let mean_length = snapshot.mean_length();
    let (mut by_text, mut by_name) = (vec![0.0; files.len()], vec![0.0; files.len()]);
    for term in &query.terms {
        let value = term.weight * term.idf;
        // A word that every file uses can still be the name of only one.
        let namesakes = term.postings.iter().filter(|it| it.counts.in_name).count();
        let name_value = term.weight * idf(namesakes, files.len());
        for posting in &term.postings {
            let (file, counts) = (posting.file as usize, posting.counts);
            let length = snapshot.length(file).unwrap_or_default() as f32 / mean_length;
            let uses = counts.uses as f32 / (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length);
            let declared = DECLARED_WEIGHT * saturate(counts.declared as f32);
            let folder = if counts.in_folders { FOLDER_WEIGHT } else { 0.0 };
            by_text[file] += value * (saturate(uses) + declared + folder);
            by_name[file] += if counts.in_name { name_value } else { 0.0 };
        }
    }

    let mut analyzer = Analyzer::default();
    let mut total = |file: &FileEntry, by_text: f32, by_name: f32| match by_name > 0.0 {
        true => {
            let parts = analyzer.count_parts(name_and_folders(&file.path).0);
            by_text + FILE_NAME_WEIGHT * by_name / (parts.max(1) as f32).sqrt()
        }
        false => by_text,
    };
    let all = files.iter().zip(by_text).zip(by_name);
    all.map(|((file, text), name)| (file, total(file, text, name)))
        .filter(|it| it.1 > 0.0)
        .collect()
}
