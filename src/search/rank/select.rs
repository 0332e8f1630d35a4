//! Fits the best passages into a budget.

use rustc_hash::FxHashMap;

use super::score::{Scored, sort, worth};
use super::{Budget, Hit};

/// With no budget at all.
const DEFAULT_LIMIT: usize = 10;
/// In a list of hits, each further passage of a file counts this much of the one before.
const SAME_FILE_FACTOR: f32 = 0.5;
/// Within a budget of lines, the passages after the best few are cut to their best lines.
const WHOLE_PASSAGES: usize = 5;
const TRIMMED_LINES: usize = 20;
/// A passage cut shorter than this says too little.
const MIN_CUT_LINES: usize = 5;

pub fn select(mut scored: Vec<Scored>, values: &[f32], budget: Budget) -> Vec<Hit> {
    if budget.lines.is_none() {
        spread_over_files(&mut scored);
    }
    let limit = budget.limit.or(budget.lines).unwrap_or(DEFAULT_LIMIT);
    let mut room = budget.lines.unwrap_or(usize::MAX);
    let mut hits = Vec::new();
    for it in scored.iter().take(limit) {
        let whole = (it.passage.last - it.passage.first + 1) as usize;
        let is_trimmed = budget.lines.is_some() && hits.len() >= WHOLE_PASSAGES;
        let length = whole.min(if is_trimmed { TRIMMED_LINES } else { whole }).min(room);
        if length == 0 || (length < whole.min(MIN_CUT_LINES) && !hits.is_empty()) {
            break;
        }
        room -= length;
        let start_line = best_start(it, length, values);
        let definition = it.passage.definition.map(|at| &it.source.outline.definitions[at]);
        hits.push(Hit {
            document: it.source.document.clone(),
            start_line,
            end_line: start_line + length as u32 - 1,
            name: definition.map(|definition| definition.qualified.clone()),
        });
    }
    hits
}

fn spread_over_files(scored: &mut [Scored]) {
    let mut factors = FxHashMap::default();
    for it in scored.iter_mut() {
        let factor = factors.entry(it.file.path).or_insert(1.0);
        it.score *= *factor;
        *factor *= SAME_FILE_FACTOR;
    }
    sort(scored);
}

/// The first of the `length` adjacent lines that hold the most of the question.
fn best_start(it: &Scored, length: usize, values: &[f32]) -> u32 {
    let lines = &it.source.line_terms[it.passage.first as usize..=it.passage.last as usize];
    let value = |window: &[u64]| worth(window.iter().fold(0, |set, line| set | line), values);
    let windows = lines.windows(length).map(value).enumerate().rev();
    it.passage.first + windows.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at as u32)
}
