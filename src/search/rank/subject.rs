//! Judges whether the workspace holds what a question is about.
//!
//! A missing word proves little alone, since people paraphrase. So the missing words are weighed
//! against those that were found, and a word that is spelled as a name counts for more.

use super::question::{Sought, idf};
use crate::search::terms::{Analyzer, is_unspaced};

const NAME_WEIGHT: f32 = 2.0;
/// Most pairs of characters in a script without spaces straddle two words.
const MISSING_PAIR_WEIGHT: f32 = 0.2;
/// A shorter word that is missing is more likely another language's function word than a subject.
const MIN_TELLING_CHARS: usize = 4;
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
    let mut balance = 0.0;
    for it in sought.iter().filter(|it| it.is_name || !asking.contains(&it.term)) {
        let rarity = idf(it.holders.max(1), files + ASSUMED_FILES);
        balance += rarity
            * match (it.holders > 0, it.is_name) {
                (true, true) => NAME_WEIGHT,
                (true, false) => 1.0,
                (false, true) => -NAME_WEIGHT,
                (false, false) if it.word.starts_with(is_unspaced) => -MISSING_PAIR_WEIGHT,
                (false, false) if it.word.chars().count() < MIN_TELLING_CHARS => 0.0,
                (false, false) => -1.0,
            };
    }
    balance < 0.0
}
