//! A query as the index sees it: weighted terms, and the files that hold each.

use std::io;

use rustc_hash::FxHashMap;

use super::bm25::idf;
use super::wording::{SoughtWord, Wording};
use crate::search::index::Snapshot;
use crate::search::index::postings::Posting;
use crate::search::terms::{Analyzer, GENERATED, Term};

/// A set of a query's terms is one of these, a bit for each.
pub type TermSet = u64;
/// Of a query with more terms, the most telling are kept.
const MAX_TERMS: usize = TermSet::BITS as usize;
/// `config` stands for "configuration", but `time` does not for "timeout".
const MIN_SHORTENED_LETTERS: usize = 9;
/// A subject of more words than this is seldom in one passage, even where it exists.
const MAX_SHORT_SUBJECT_WORDS: usize = 4;

pub struct RankedQuery {
    pub wording: Wording,
    /// Those that some file holds.
    pub terms: Vec<Weighted>,
    /// Those of them that are its own words, and not other spellings.
    pub own_terms: TermSet,
    /// Other queries are ranked along with it.
    pub is_one_of_several: bool,
    /// The files that a program wrote.
    pub generated: Vec<Posting>,
    bits: FxHashMap<Term, TermSet>,
    /// For each telling word, the terms that can stand for it, and its rarity.
    telling: Vec<(TermSet, f32)>,
}

pub struct Weighted {
    term: Term,
    pub weight: f32,
    /// How rare it is among files.
    pub idf: f32,
    pub postings: Vec<Posting>,
}

impl RankedQuery {
    pub fn new(text: &str, snapshot: &Snapshot) -> io::Result<Self> {
        let mut wording = Wording::new(text);
        let own = wording.sought.iter().map(|it| (it.term, it.weight()));
        let wanted: Vec<_> = own.chain(wording.respellings.iter().copied()).collect();
        let lookups: Vec<_> = wanted.iter().map(|(term, _)| *term).chain([GENERATED]).collect();
        let mut postings = snapshot.postings(&lookups)?;
        let generated = postings.pop().unwrap_or_default();

        let holders: FxHashMap<_, _> = lookups.iter().zip(postings.iter().map(Vec::len)).collect();
        for it in &mut wording.sought {
            let mut counts = [&it.term].into_iter().chain(&it.joins).map(|term| holders[term]);
            it.holders = counts.find(|&count| count > 0).unwrap_or(0);
        }

        let held = wanted.into_iter().zip(postings).filter(|(_, postings)| !postings.is_empty());
        let weigh = |((term, weight), postings): (_, Vec<_>)| Weighted {
            term,
            weight,
            idf: idf(postings.len(), snapshot.keys.len()),
            postings,
        };
        let mut terms: Vec<_> = held.map(weigh).collect();
        terms.sort_by(|a, b| (b.weight * b.idf).total_cmp(&(a.weight * a.idf)));
        terms.truncate(MAX_TERMS);

        let bits: FxHashMap<_, _> =
            terms.iter().enumerate().map(|(at, it)| (it.term, 1 << at)).collect();
        let own_terms = wording.sought.iter().filter_map(|it| bits.get(&it.term)).sum();
        let spellings_and_rarity = |it: &SoughtWord| {
            let prefixes = it.prefixes.iter().filter(|_| it.word.len() >= MIN_SHORTENED_LETTERS);
            let spellings = [&it.term].into_iter().chain(&it.joins).chain(prefixes);
            let set = spellings.filter_map(|term| bits.get(term)).fold(0, |set, bit| set | bit);
            (set, idf(it.holders, snapshot.keys.len()))
        };
        let telling = wording.sought.iter().filter(|it| it.is_telling());
        let telling = telling.map(spellings_and_rarity).collect();

        Ok(Self { wording, terms, own_terms, is_one_of_several: false, generated, bits, telling })
    }

    /// The share of the telling words that are in a set, by their rarity. It is 1 if there are none.
    pub fn cover(&self, set: TermSet) -> f32 {
        let rarity = |&(_, rarity): &(TermSet, f32)| rarity;
        let total: f32 = self.telling.iter().map(rarity).sum();
        let held = self.telling.iter().filter(|(spellings, _)| spellings & set != 0);
        if total > 0.0 { held.map(rarity).sum::<f32>() / total } else { 1.0 }
    }

    /// As [`Self::cover`], for a text.
    pub fn cover_of(&self, text: &str) -> f32 {
        self.cover(self.terms_in(text, &mut Analyzer::default()))
    }

    /// How many of the query's own words a text holds.
    pub fn words_in(&self, text: &str) -> u32 {
        (self.terms_in(text, &mut Analyzer::default()) & self.own_terms).count_ones()
    }

    /// Whether this is a question whose few telling words should meet in one passage.
    pub fn has_short_subject(&self) -> bool {
        self.wording.is_sentence && (2..=MAX_SHORT_SUBJECT_WORDS).contains(&self.telling.len())
    }

    /// Whether this is a question with so many words that most of them only set the scene.
    pub fn is_wordy(&self) -> bool {
        self.wording.is_sentence && self.telling.len() > MAX_SHORT_SUBJECT_WORDS
    }

    /// The most cover that one word gives.
    pub fn cover_of_rarest_word(&self) -> f32 {
        let rarities = || self.telling.iter().map(|&(_, rarity)| rarity);
        rarities().fold(0.0, f32::max) / rarities().sum::<f32>()
    }

    /// The query's terms that `text` holds.
    pub fn terms_in(&self, text: &str, analyzer: &mut Analyzer) -> TermSet {
        let mut set = 0;
        analyzer.text(text, |term| set |= self.bit(term));
        set
    }

    pub fn bit(&self, term: Term) -> TermSet {
        self.bits.get(&term).copied().unwrap_or(0)
    }
}

/// The places of a set's terms in [`RankedQuery::terms`].
pub fn members(mut set: TermSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(at)
    })
}
