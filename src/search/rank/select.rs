//! Fits the best passages into a budget.

use rustc_hash::FxHashMap;

use super::question::TermSet;
use super::score::{Scored, sort, worth};
use super::{Budget, Hit};

/// With no budget at all.
const DEFAULT_LIMIT: usize = 10;
/// Each further passage of a file counts this much of the one before. A list of hits should show
/// many files; a budget of lines is read as a whole, and the best file may well fill it.
const SAME_FILE_IN_LIST: f32 = 0.3;
const SAME_FILE_IN_LINES: f32 = 0.992;
const SAME_DEFINITION: f32 = 0.8;
/// Within a budget of lines the best passages are whole, the next are cut to their best lines,
/// and the rest are only leads.
const WHOLE_PASSAGES: usize = 3;
const TRIMMED_PASSAGES: usize = 5;
const TRIMMED_LINES: usize = 20;
const LEAD_LINES: usize = 10;
/// A passage cut shorter than this says too little.
const MIN_CUT_LINES: usize = 5;
/// A passage of very long lines uses up the budget as if they were wrapped at this length.
const BYTES_PER_LINE: usize = 120;

pub fn select(mut scored: Vec<Scored>, values: &[f32], budget: Budget) -> Vec<Hit> {
    spread(&mut scored, budget.lines.map_or(SAME_FILE_IN_LIST, |_| SAME_FILE_IN_LINES));
    let limit = budget.limit.or(budget.lines).unwrap_or(DEFAULT_LIMIT);
    let mut room = budget.lines.unwrap_or(usize::MAX);
    let mut hits = Vec::new();
    for (rank, it) in scored.iter().take(limit).enumerate() {
        let whole = (it.passage.last - it.passage.first + 1) as usize;
        let length = whole.min(room).min(match rank {
            _ if budget.lines.is_none() || rank < WHOLE_PASSAGES => whole,
            _ if rank < WHOLE_PASSAGES + TRIMMED_PASSAGES => TRIMMED_LINES,
            _ => LEAD_LINES,
        });
        if length == 0 || (length < whole.min(MIN_CUT_LINES) && rank > 0) {
            break;
        }
        let start_line = best_start(it, length, values);
        let end_line = start_line + length as u32 - 1;
        let document = it.source.document.clone();
        let wrapped = document.byte_range(start_line, end_line).len() / BYTES_PER_LINE;
        room = room.saturating_sub(length.max(wrapped));
        let definition = it.passage.definition.map(|at| &it.source.outline.definitions[at]);
        let name = definition.map(|definition| definition.qualified.clone());
        hits.push(Hit { document, start_line, end_line, name });
    }
    hits
}

/// Lowers each passage for the better ones of its file and of its definition.
fn spread(scored: &mut [Scored], same_file: f32) {
    let (mut files, mut definitions) = (FxHashMap::default(), FxHashMap::default());
    let step = |factor: &mut f32, by: f32| std::mem::replace(factor, *factor * by);
    for it in scored.iter_mut() {
        it.score *= step(files.entry(it.file.path).or_insert(1.0), same_file);
        if let Some(at) = it.passage.definition {
            it.score *= step(definitions.entry((it.file.path, at)).or_insert(1.0), SAME_DEFINITION);
        }
    }
    sort(scored);
}

/// The first of the `length` adjacent lines that hold the most of the question.
fn best_start(it: &Scored, length: usize, values: &[f32]) -> u32 {
    let lines = &it.source.line_terms[it.passage.first as usize..=it.passage.last as usize];
    let value = |window: &[TermSet]| worth(window.iter().fold(0, |set, line| set | line), values);
    let windows = lines.windows(length).map(value).enumerate().rev();
    it.passage.first + windows.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at as u32)
}
