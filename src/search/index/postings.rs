//! Which files hold each term, and how often.
//!
//! Terms are hashes, so their top bits pick a bucket. A bucket is a run of lists, each a term and
//! its files, with every number as a small difference from the one before.

use rustc_hash::FxHashMap;

use super::declared::declared_name;
use crate::search::role::{Role, is_generated, name_and_folders, role};
use crate::search::terms::{Analyzer, GENERATED, NOT_UTF8, Term, words};
use crate::workspace::Document;

/// Only this much of a file counts in choosing files to rank. What is longer is nearly always
/// generated, and would take most of the indexing time.
const MAX_RANKED_BYTES: usize = 1 << 20;
/// A program that was written in one file can be this long.
const MAX_RANKED_CODE_BYTES: usize = 4 << 20;
/// A longer line is minified code or data, which no one could read in an answer.
pub const MAX_RANKED_LINE_BYTES: usize = 4000;
const POSTINGS_PER_BUCKET: usize = 128;
/// The numbers of uses that four bits tell apart. Scores saturate, so large ones can be rough.
const USES: [u8; 16] = [0, 1, 2, 3, 4, 5, 7, 9, 12, 16, 22, 30, 45, 70, 120, 250];

/// One term in one file.
#[derive(Clone, Copy)]
pub struct Posting {
    pub file: u32,
    pub counts: Counts,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub uses: u32,
    /// How many of the names that the file seems to define hold the term.
    pub declared: u32,
    pub in_name: bool,
    pub in_folders: bool,
}

impl Counts {
    fn pack(self) -> u8 {
        let uses = USES.partition_point(|&step| u32::from(step) <= self.uses) as u8 - 1;
        let place = u8::from(self.in_name) << 1 | u8::from(self.in_folders);
        uses << 4 | (self.declared.min(3) as u8) << 2 | place
    }

    fn unpack(byte: u8) -> Self {
        let (uses, declared) = (USES[usize::from(byte >> 4)].into(), (byte >> 2 & 3).into());
        Self { uses, declared, in_name: byte & 2 != 0, in_folders: byte & 1 != 0 }
    }
}

/// How much of a file is ranked. Code has indented lines, where a table of constants has few.
pub fn ranked_bytes(document: &Document) -> usize {
    let text = document.text();
    let is_code = || {
        let indented = text.lines().filter(|line| line.starts_with([' ', '\t'])).count();
        role(&document.path) == Role::Source && 4 * indented > document.line_count() as usize
    };
    match text.len() {
        all if all <= MAX_RANKED_BYTES || (all <= MAX_RANKED_CODE_BYTES && is_code()) => all,
        _ => text.floor_char_boundary(MAX_RANKED_BYTES),
    }
}

/// The postings of a segment's files while it is built.
#[derive(Default)]
pub struct Postings {
    /// The term, the file and the counts, packed so that they sort in that order.
    packed: Vec<u64>,
}

impl Postings {
    /// Returns the file's length in terms.
    pub fn add(&mut self, file: usize, document: &Document, analyzer: &mut Analyzer) -> u32 {
        let (text, ranked_bytes) = (document.text(), ranked_bytes(document));
        let lines = text[..ranked_bytes].split('\n');
        let room = (text.len() / 16).min(4096);
        // Counting words first means that each is split and stemmed once.
        let mut by_word = FxHashMap::<_, [u32; 2]>::with_capacity_and_hasher(room, <_>::default());
        for line in lines.filter(|line| line.len() <= MAX_RANKED_LINE_BYTES) {
            words(line).for_each(|word| by_word.entry(word).or_default()[0] += 1);
            if let Some(name) = declared_name(line) {
                by_word.entry(name).or_default()[1] += 1;
            }
        }
        if by_word.is_empty() && !document.lossy {
            return 0;
        }

        let room = 2 * by_word.len();
        let mut by_term = FxHashMap::<_, Counts>::with_capacity_and_hasher(room, <_>::default());
        for (word, [uses, declared]) in by_word {
            analyzer.terms(word, |term| {
                let counts = by_term.entry(term).or_default();
                counts.uses += uses;
                counts.declared += declared;
            });
        }

        let (name, folders) = name_and_folders(&document.path);
        analyzer.text(name, |term| by_term.entry(term).or_default().in_name = true);
        analyzer.text(folders, |term| by_term.entry(term).or_default().in_folders = true);
        if text.len() > ranked_bytes || is_generated(document) {
            by_term.entry(GENERATED).or_default();
        }
        if document.lossy {
            by_term.entry(NOT_UTF8).or_default();
        }

        self.packed.extend(by_term.iter().map(|(&term, counts)| {
            u64::from(term) << 32 | (file as u64) << 8 | u64::from(counts.pack())
        }));
        by_term.values().map(|counts| counts.uses).sum()
    }

    /// Returns the offset of each bucket, and of their end, and the buckets.
    pub fn encode(mut self) -> (Vec<u32>, Vec<u8>) {
        self.packed.sort_unstable();
        let buckets = self.packed.len() / POSTINGS_PER_BUCKET + 1;
        let (mut offsets, mut out) = (Vec::with_capacity(buckets + 1), Vec::new());
        let mut last_term = 0;
        for list in self.packed.chunk_by(|a, b| a >> 32 == b >> 32) {
            let term = (list[0] >> 32) as Term;
            while offsets.len() <= bucket(term, buckets) {
                offsets.push(out.len() as u32);
                last_term = 0;
            }
            put(&mut out, term - last_term);
            last_term = term;

            let mut last_file = 0;
            for (at, &packed) in list.iter().enumerate() {
                let file = packed as u32 >> 8;
                put(&mut out, (file - last_file) << 1 | u32::from(at + 1 < list.len()));
                out.push(packed as u8);
                last_file = file;
            }
        }
        offsets.resize(buckets + 1, out.len() as u32);
        (offsets, out)
    }
}

pub fn bucket(term: Term, buckets: usize) -> usize {
    ((u64::from(term) * buckets as u64) >> 32) as usize
}

/// The postings of `wanted` in its bucket.
pub fn decode(bucket: &[u8], wanted: Term) -> Vec<Posting> {
    let mut bytes = bucket.iter().copied();
    let (mut term, mut postings) = (0, Vec::new());
    while let Some(step) = take(&mut bytes) {
        term += step;
        if term > wanted {
            break;
        }
        let mut file = 0;
        while let (Some(step), Some(counts)) = (take(&mut bytes), bytes.next()) {
            file += step >> 1;
            if term == wanted {
                postings.push(Posting { file, counts: Counts::unpack(counts) });
            }
            if step & 1 == 0 {
                break;
            }
        }
    }
    postings
}

/// Writes seven bits a byte, the top bit meaning that more follow.
fn put(out: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn take(bytes: &mut impl Iterator<Item = u8>) -> Option<u32> {
    let mut number = 0;
    for (shift, byte) in (0..u32::BITS).step_by(7).zip(bytes) {
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
