//! A question as the index sees it: weighted terms, and the files that hold each.

use std::io;

use rustc_hash::FxHashMap;

use super::wording::Wording;
use crate::search::index::Snapshot;
use crate::search::index::postings::Posting;
use crate::search::terms::{Analyzer, GENERATED, Term};

/// A set of a question's terms is one of these, a bit for each.
pub type TermSet = u64;
/// Of a question with more terms, the most telling are kept.
const MAX_TERMS: usize = TermSet::BITS as usize;

pub struct Question {
    pub wording: Wording,
    /// Those that some file holds.
    pub terms: Vec<Weighted>,
    /// Those of them that are its own words, and not other spellings.
    pub own_terms: TermSet,
    /// The files that a program wrote.
    pub generated: Vec<Posting>,
    bits: FxHashMap<Term, TermSet>,
}

pub struct Weighted {
    term: Term,
    pub weight: f32,
    /// How rare it is among files.
    pub idf: f32,
    pub postings: Vec<Posting>,
}

impl Question {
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
        Ok(Self { wording, terms, own_terms, generated, bits })
    }

    /// The question's terms that `text` holds.
    pub fn terms_in(&self, text: &str, analyzer: &mut Analyzer) -> TermSet {
        let mut set = 0;
        analyzer.text(text, |term| set |= self.bit(term));
        set
    }

    pub fn bit(&self, term: Term) -> TermSet {
        self.bits.get(&term).copied().unwrap_or(0)
    }
}

/// The places of a set's terms in [`Question::terms`].
pub fn members(mut set: TermSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(at)
    })
}

/// BM25's measure of how rare a term is.
pub fn idf(holding: usize, total: usize) -> f32 {
    ((total as f32 + 1.0) / (holding as f32 + 0.5)).ln()
}
