//! The index of one batch of files. It is written once and never changed.
//!
//! In order: a header; each file's key; each file's length; the offsets of the posting buckets;
//! the buckets; the rows of the gram filters.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use super::blocks::{BlockReader, Storage, damaged};
use super::grams::{self, Filters};
use super::postings::{self, Posting, Postings};
use crate::search::requirement::{Gram, Requirement};
use crate::search::terms::{Analyzer, Term};
use crate::workspace::Document;

/// Raise this with any change to the layout, terms, grams or masks: old segments are then rebuilt.
const FORMAT: u32 = 13;
const HEADER_NUMBERS: usize = 5;
const NUMBER: usize = size_of::<u32>();
const WORD: usize = size_of::<u64>();
/// The length that is recorded for a file that is not text.
pub const BINARY: u32 = u32::MAX;

pub struct Segment {
    pub id: u64,
    /// The `FileVersion` of each file.
    pub keys: Vec<u64>,
    /// Each file's length in terms.
    pub lengths: Vec<u32>,
    pub storage: Storage,
    buckets: usize,
    rows: usize,
    offsets_start: usize,
    buckets_start: usize,
    rows_start: usize,
    failed: AtomicBool,
}

impl Segment {
    pub fn open(id: u64, storage: Storage) -> io::Result<Self> {
        let mut reader = storage.reader()?;
        let [FORMAT, files, buckets, bucket_bytes, rows] = reader.numbers(0, HEADER_NUMBERS)?[..]
        else {
            return Err(damaged());
        };
        let [files, buckets, bucket_bytes, rows] =
            [files, buckets, bucket_bytes, rows].map(|number| number as usize);

        let keys_start = HEADER_NUMBERS * NUMBER;
        let lengths_start = keys_start + files * WORD;
        let offsets_start = lengths_start + files * NUMBER;
        let buckets_start = offsets_start + (buckets + 1) * NUMBER;
        Ok(Self {
            id,
            keys: reader.words(keys_start, files)?,
            lengths: reader.numbers(lengths_start, files)?,
            storage,
            buckets,
            rows,
            offsets_start,
            buckets_start,
            rows_start: buckets_start + bucket_bytes,
            failed: AtomicBool::new(false),
        })
    }

    /// A bit for each file, set if it may meet `requirement`.
    pub fn candidates(&self, requirement: &Requirement<Gram>) -> io::Result<Vec<u64>> {
        self.with_reader(|reader| {
            let mut bits = vec![u64::MAX; self.keys.len().div_ceil(64)];
            self.narrow(reader, requirement, &mut bits)?;
            Ok(bits)
        })
    }

    /// The postings of each of `terms`.
    pub fn postings(&self, terms: &[Term]) -> io::Result<Vec<Vec<Posting>>> {
        self.with_reader(|reader| {
            let of_term = |&term: &Term| {
                let at = self.offsets_start + postings::bucket(term, self.buckets) * NUMBER;
                let ends = reader.numbers(at, 2)?;
                let [start, end] = [0, 1].map(|end| self.buckets_start + ends[end] as usize);
                Ok(postings::decode(&reader.read(start..end)?, term))
            };
            terms.iter().map(of_term).collect()
        })
    }

    /// Whether a read found the segment damaged or gone.
    pub fn has_failed(&self) -> bool {
        self.failed.load(Ordering::Relaxed)
    }

    fn with_reader<T>(&self, job: impl FnOnce(&mut BlockReader) -> io::Result<T>) -> io::Result<T> {
        let result = self.storage.reader().and_then(|mut reader| job(&mut reader));
        result.inspect_err(|_| self.failed.store(true, Ordering::Relaxed))
    }

    /// Clears the bits of the files that cannot meet `requirement`.
    fn narrow(
        &self,
        reader: &mut BlockReader,
        requirement: &Requirement<Gram>,
        bits: &mut [u64],
    ) -> io::Result<()> {
        match requirement {
            _ if bits.iter().all(|&word| word == 0) => {}
            Requirement::One(gram) => {
                let start = self.rows_start + grams::row(*gram, self.rows) * bits.len() * WORD;
                let row = reader.words(start, bits.len())?;
                bits.iter_mut().zip(row).for_each(|(word, row)| *word &= row);
            }
            Requirement::All(all) => {
                all.iter().try_for_each(|part| self.narrow(reader, part, bits))?
            }
            Requirement::Any(any) => {
                let before = bits.to_vec();
                bits.fill(0);
                for branch in any {
                    let mut kept = before.clone();
                    self.narrow(reader, branch, &mut kept)?;
                    bits.iter_mut().zip(kept).for_each(|(word, kept)| *word |= kept);
                }
            }
        }
        Ok(())
    }
}

/// A segment while its files are added.
pub struct SegmentBuilder {
    keys: Vec<u64>,
    lengths: Vec<u32>,
    filters: Filters,
    postings: Postings,
}

impl SegmentBuilder {
    pub fn new(mean_file_bytes: u64) -> Self {
        let filters = Filters::new(mean_file_bytes);
        Self { keys: Vec::new(), lengths: Vec::new(), filters, postings: Postings::default() }
    }

    /// A binary file has no document.
    pub fn add(&mut self, key: u64, document: Option<&Document>, analyzer: &mut Analyzer) {
        let file = self.keys.len();
        self.keys.push(key);
        self.filters.add(file, document.map_or("", Document::text));
        self.lengths.push(document.map_or(BINARY, |it| self.postings.add(file, it, analyzer)));
    }

    /// The segment's bytes, if it has any file.
    pub fn finish(self) -> Option<Vec<u8>> {
        if self.keys.is_empty() {
            return None;
        }

        let (offsets, buckets) = self.postings.encode();
        let sizes = [self.keys.len(), offsets.len() - 1, buckets.len(), self.filters.rows()];
        let mut out = FORMAT.to_le_bytes().to_vec();
        out.extend(sizes.iter().flat_map(|&size| (size as u32).to_le_bytes()));
        out.extend(self.keys.iter().flat_map(|key| key.to_le_bytes()));
        out.extend(self.lengths.iter().chain(&offsets).flat_map(|number| number.to_le_bytes()));
        out.extend(buckets);
        self.filters.write(&mut out);
        Some(out)
    }
}
