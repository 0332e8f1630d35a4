//! Judges whether the workspace holds what a question is about.
//!
//! A missing word proves little alone, since people paraphrase. So the missing words are weighed
//! against those that were found, and a word that is spelled as a name counts for more.

use super::question::idf;
use super::wording::Sought;
use crate::search::terms::{Analyzer, is_unspaced};

/// What a word weighs, where a plain one that was found weighs 1.
const NAME_WEIGHT: f32 = 2.0;
const MISSING_WEIGHT: f32 = 0.7;
/// Most pairs of characters in a script without spaces straddle two words.
const MISSING_PAIR_WEIGHT: f32 = 0.15;
/// A shorter word that is missing is more likely another language's function word than a subject.
const MIN_TELLING_CHARS: usize = 4;
/// A subject is a few words. More that are missing are a pasted log, or another language.
const MAX_MISSING_WEIGHT: f32 = 6.0;
/// Added to each word's rarity, so that finding common words counts too.
const BASE_RARITY: f32 = 2.0;
/// In a tiny workspace every word is in most files, and that does not make it a common word.
const ASSUMED_FILES: usize = 10;

/// Words that say what is asked, and not what it is asked about.
const ASKING_WORDS: &str = "\
    architecture behave behavior behaviour call change class code codebase configure declare \
    default define describe difference exactly explain file find function get handle happen \
    implement logic look make mean mechanism method need project purpose repo repository \
    responsible set show support tell use value way work";

/// Whether more of the subject is missing from the workspace's `files` files than is in them.
pub fn is_missing(sought: &[Sought], files: usize) -> bool {
    let mut asking = Vec::new();
    Analyzer::default().text(ASKING_WORDS, |term| asking.push(term));
    let rarity = |holders| BASE_RARITY + idf(holders, files + ASSUMED_FILES);
    let (mut found, mut missing) = (0.0, 0.0);
    for it in sought.iter().filter(|it| it.is_name || !asking.contains(&it.term)) {
        match it.holders {
            0 => missing += missing_weight(it),
            holders => found += rarity(holders) * if it.is_name { NAME_WEIGHT } else { 1.0 },
        }
    }
    f32::min(missing, MAX_MISSING_WEIGHT) * rarity(1) > found
}

fn missing_weight(it: &Sought) -> f32 {
    match &it.word {
        word if word.starts_with(is_unspaced) => MISSING_PAIR_WEIGHT,
        _ if it.is_name => NAME_WEIGHT,
        word if word.chars().count() < MIN_TELLING_CHARS => 0.0,
        _ => MISSING_WEIGHT,
    }
}
