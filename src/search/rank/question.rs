//! A question as weighted terms, and the identifiers that it names.

use std::io;

use crate::search::index::Snapshot;
use crate::search::index::postings::Posting;
use crate::search::terms::{Analyzer, Term, words};

/// A set of a question's terms is one of these, a bit for each.
pub type TermSet = u64;
const MAX_TERMS: usize = TermSet::BITS as usize;
/// The terms of a long question that are looked up, of which the rarest are kept.
const MAX_LOOKUPS: usize = 600;
/// Code shortens words: `config` counts a little for "configuration".
const PREFIX_WEIGHT: f32 = 0.3;
const MIN_PREFIX_BYTES: usize = 4;

#[rustfmt::skip]
const FUNCTION_WORDS: &[&str] = &[
    "a", "about", "above", "across", "after", "again", "against", "all", "also", "am", "among", "an",
    "and", "any", "are", "as", "at", "be", "because", "been", "before", "being", "below", "between",
    "both", "but", "by", "can", "could", "did", "do", "does", "doing", "done", "during", "each",
    "either", "for", "from", "had", "has", "have", "having", "here", "how", "however", "i", "if", "in",
    "instead", "into", "is", "it", "its", "itself", "just", "may", "me", "might", "more", "most",
    "must", "my", "no", "nor", "not", "of", "on", "only", "onto", "or", "other", "our", "out", "over",
    "please", "rather", "same", "shall", "should", "so", "some", "such", "than", "that", "the",
    "their", "them", "then", "there", "these", "they", "this", "those", "through", "to", "too",
    "under", "until", "up", "upon", "us", "versus", "very", "via", "was", "we", "were", "what",
    "when", "where", "whether", "which", "while", "who", "whom", "whose", "why", "will", "with",
    "within", "without", "would", "you", "your",
];

pub struct Question {
    /// Those that some file holds.
    pub terms: Vec<Weighted>,
    /// The words that are spelled like code, or that are the whole question.
    pub identifiers: Vec<String>,
    pub sought: Vec<Sought>,
    pub word_count: usize,
    pub is_about_tests: bool,
}

pub struct Weighted {
    pub term: Term,
    pub weight: f32,
    /// How rare it is among files.
    pub idf: f32,
    pub postings: Vec<Posting>,
}

/// A word that is looked for.
pub struct Sought {
    pub term: Term,
    pub word: String,
    /// How often the question uses it; never, if it is only the prefix of a word.
    count: usize,
    /// It is spelled as an identifier or a proper noun.
    pub is_name: bool,
    /// How many files hold it.
    pub holders: usize,
}

impl Question {
    pub fn new(text: &str, snapshot: &Snapshot) -> io::Result<Self> {
        let all: Vec<_> = words(text).collect();
        let is_function_word =
            |word: &&str| FUNCTION_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word));
        let mut content: Vec<_> = all.iter().copied().filter(|it| !is_function_word(it)).collect();
        if content.is_empty() {
            content.clone_from(&all);
        }
        let mut sought = sought(&content, text);
        let postings = snapshot.postings(&sought.iter().map(|it| it.term).collect::<Vec<_>>())?;

        let files = snapshot.keys.len();
        let mut terms = Vec::new();
        for (it, postings) in sought.iter_mut().zip(postings) {
            it.holders = postings.len();
            if it.holders > 0 {
                let weight = if it.count > 0 { (it.count as f32).sqrt() } else { PREFIX_WEIGHT };
                terms.push(Weighted {
                    term: it.term,
                    weight,
                    idf: idf(it.holders, files),
                    postings,
                });
            }
        }
        sought.retain(|it| it.count > 0);
        terms.sort_by(|a, b| (b.weight * b.idf).total_cmp(&(a.weight * a.idf)));
        terms.truncate(MAX_TERMS);

        let is_identifier = |word: &&str| all.len() == 1 || is_spelled_as_code(word, text);
        let mut identifiers: Vec<_> =
            content.iter().copied().filter(is_identifier).map(str::to_owned).collect();
        identifiers.sort_unstable();
        identifiers.dedup();
        identifiers.truncate(MAX_TERMS);
        let is_about_tests = sought.iter().any(|it| it.word.starts_with("test"));
        Ok(Self { terms, identifiers, sought, word_count: all.len(), is_about_tests })
    }

    /// The question's terms that `text` holds.
    pub fn terms_in(&self, text: &str, analyzer: &mut Analyzer) -> TermSet {
        let mut set = 0;
        analyzer.text(text, |term| set |= self.bit(term));
        set
    }

    pub fn bit(&self, term: Term) -> TermSet {
        self.terms.iter().position(|it| it.term == term).map_or(0, |at| 1 << at)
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

/// The terms of the words with their counts, then those of their prefixes, with a count of zero.
fn sought(content: &[&str], text: &str) -> Vec<Sought> {
    let (mut analyzer, mut all) = (Analyzer::default(), Vec::new());
    let add = |all: &mut Vec<Sought>, term: Term, word: &str, count: usize| {
        let at = all.iter().position(|it| it.term == term).unwrap_or(all.len());
        if at == all.len() && at < MAX_LOOKUPS {
            all.push(Sought { term, word: word.to_owned(), count: 0, is_name: false, holders: 0 });
        }
        all.get_mut(at).into_iter().for_each(|it| it.count += count);
        at
    };
    for word in content {
        let mut whole = usize::MAX;
        if let Some(term) = analyzer.parts(word, |part, term| whole = add(&mut all, term, part, 1))
        {
            whole = add(&mut all, term, word, 1);
        }
        if let Some(it) = all.get_mut(whole) {
            it.is_name |= is_name(word, text);
        }
    }
    let plain = all.iter().filter(|it| it.word.bytes().all(|b| b.is_ascii_lowercase()));
    for word in plain.map(|it| it.word.clone()).collect::<Vec<_>>() {
        for prefix in (MIN_PREFIX_BYTES..word.len()).map(|end| &word[..end]) {
            analyzer.terms(prefix, |term| _ = add(&mut all, term, prefix, 0));
        }
    }
    all
}

/// Whether `word`, a slice of `text`, is spelled as code for a better reason than that it starts a
/// sentence.
fn is_name(word: &str, text: &str) -> bool {
    let before = text[..word.as_ptr().addr() - text.as_ptr().addr()].trim_end_matches(' ');
    let starts_sentence = before.is_empty() || before.ends_with(['.', '?', '!', '\n', '¿']);
    let rest = &word[if starts_sentence { word.ceil_char_boundary(1) } else { 0 }..];
    is_spelled_as_code(rest, text)
}

/// Whether `word`, a slice of `text`, has a capital or an underscore, or stands in code's marks.
fn is_spelled_as_code(word: &str, text: &str) -> bool {
    let start = word.as_ptr().addr() - text.as_ptr().addr();
    let (before, after) = (&text[..start], &text[start + word.len()..]);
    word.contains(|c: char| c == '_' || c.is_ascii_uppercase())
        || before.ends_with(['`', '.', ':'])
        || after.starts_with(['`', '('])
}
