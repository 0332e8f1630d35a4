//! Exact search: every line that matches a pattern.

mod pattern;

use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use ignore::overrides::{Override, OverrideBuilder};
use parking_lot::Mutex;
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

pub use self::pattern::Pattern;
use super::{Index, check};
use crate::text::counted;
use crate::workspace::{Document, FileEntry, FileError, Listing, Skip, Skipped, View};

/// Files are scanned about this much at a time, which bounds memory however much matches.
const ROUND_BYTES: u64 = 24 << 20;
/// Small jobs keep every thread busy to the end of a round, however uneven the files are.
const FILES_A_JOB: usize = 8;
/// A file with no match is counted as binary by its start alone.
const BINARY_PROBE_BYTES: usize = 8192;

/// What to look for. The fields mean what ripgrep's flags do.
#[derive(Clone, Debug, Default)]
pub struct Query {
    pub pattern: String,
    pub literal: bool,
    pub ignore_case: bool,
    pub word: bool,
    pub globs: Vec<String>,
}

/// A query that is ready to run.
pub struct Search {
    pub pattern: Pattern,
    globs: Override,
}

/// One file's matching lines, in order. There is at least one.
pub struct FileMatches {
    pub document: Arc<Document>,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub number: u32,
    bytes: Range<usize>,
}

impl Line {
    /// As [`Document::line`], without the cost of finding every line of the file.
    pub fn text<'a>(&self, document: &'a Document) -> &'a str {
        document.text()[self.bytes.clone()].trim_end_matches('\n')
    }
}

/// What a search covered.
pub struct Coverage {
    pub files: usize,
    pub skipped: Skipped,
}

impl Index {
    /// Hands `sink` each matching file: staged ones, then the rest by path. It uses as much of
    /// the index as there is, and neither builds nor waits for it.
    pub fn search(
        &self,
        view: &View,
        search: &Search,
        cancel: &CancellationToken,
        mut sink: impl FnMut(FileMatches) -> ControlFlow<()>,
    ) -> Result<Coverage> {
        let (listing, snapshot, staged) = (view.listing()?, self.snapshot(view)?, view.staged());
        let may_match = snapshot.candidates(&search.pattern.grams);
        let mut coverage = Coverage { files: 0, skipped: listing.skipped.clone() };
        let mut candidates = Vec::new();
        for (at, file) in search.selected(listing) {
            if staged.iter().any(|document| document.path == file.path) {
                continue;
            }
            if snapshot.is_binary(at) {
                coverage.skipped.add(Skip::Binary, &file.path);
            } else if may_match[at] {
                candidates.push(file);
            } else {
                coverage.files += 1;
            }
        }
        for document in staged.into_iter().filter(|document| search.selects(&document.path)) {
            coverage.files += 1;
            if search.matches(document).is_some_and(|found| sink(found).is_break()) {
                return Ok(coverage);
            }
        }
        search.scan(view, &candidates, coverage, cancel, sink)
    }
}

impl Search {
    pub fn new(query: &Query) -> Result<Self> {
        let mut globs = OverrideBuilder::new("");
        for glob in &query.globs {
            globs.add(glob).map_err(|error| anyhow!("{error}; globs are as in .gitignore"))?;
        }
        Ok(Self { pattern: Pattern::new(query)?, globs: globs.build()? })
    }

    /// Searches files that are not indexed, such as a dependency's.
    pub fn in_listing(
        &self,
        view: &View,
        listing: &Listing,
        cancel: &CancellationToken,
        sink: impl FnMut(FileMatches) -> ControlFlow<()>,
    ) -> Result<Coverage> {
        let files: Vec<_> = self.selected(listing).into_iter().map(|(_, file)| file).collect();
        let coverage = Coverage { files: 0, skipped: listing.skipped.clone() };
        self.scan(view, &files, coverage, cancel, sink)
    }

    fn selected<'a>(&self, listing: &'a Listing) -> Vec<(usize, &'a FileEntry)> {
        match self.globs.is_empty() {
            true => listing.files.iter().enumerate().collect(),
            false => listing
                .files
                .par_iter()
                .enumerate()
                .filter(|(_, f)| self.selects(&f.path))
                .collect(),
        }
    }

    fn selects(&self, path: &str) -> bool {
        let mut folders = Path::new(path).ancestors().skip(1);
        let is_left_out = |folder: &Path| {
            !folder.as_os_str().is_empty() && self.globs.matched(folder, true).is_ignore()
        };
        !self.globs.matched(path, false).is_ignore()
            && (self.globs.num_ignores() == 0 || !folders.any(is_left_out))
    }

    /// Scans a round of files in parallel while `sink` takes the round before.
    fn scan(
        &self,
        view: &View,
        files: &[&FileEntry],
        coverage: Coverage,
        cancel: &CancellationToken,
        mut sink: impl FnMut(FileMatches) -> ControlFlow<()>,
    ) -> Result<Coverage> {
        let coverage = Mutex::new(Coverage { files: coverage.files + files.len(), ..coverage });
        // Fresh memory costs more than reading does, so each thread keeps one buffer.
        let buffers: Vec<Mutex<Vec<u8>>> =
            (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        let one = |file: &&FileEntry| {
            let mut raw = buffers[rayon::current_thread_index().unwrap_or(0)].lock();
            check(cancel).ok()?;
            self.scan_file(view, file, &mut raw).unwrap_or_else(|error| {
                coverage.lock().skip(&file.path, &error);
                None
            })
        };
        let mut filled = 0;
        let rounds = files.chunk_by(|file, _| {
            filled += 1 + file.stamp.map_or(0, |stamp| stamp.size);
            filled = if filled < ROUND_BYTES { filled } else { 0 };
            filled > 0
        });
        let mut found = Vec::new();
        for round in rounds.chain([&[][..]]) {
            let earlier = std::mem::take(&mut found);
            let flow = rayon::in_place_scope(|tasks| {
                tasks.spawn(|_| {
                    found = round.par_iter().with_max_len(FILES_A_JOB).filter_map(one).collect();
                });
                earlier.into_iter().try_for_each(&mut sink)
            });
            check(cancel)?;
            if flow.is_break() {
                break;
            }
        }
        Ok(coverage.into_inner())
    }

    fn scan_file(
        &self,
        view: &View,
        file: &FileEntry,
        raw: &mut Vec<u8>,
    ) -> Result<Option<FileMatches>, FileError> {
        let raw = view.raw(file, raw)?;
        if !self.pattern.rules_out(raw) {
            return Ok(self.matches(Arc::new(Document::decode(&file.path, raw)?)));
        }
        match memchr::memchr(0, &raw[..raw.len().min(BINARY_PROBE_BYTES)]) {
            Some(_) => Err(FileError::Binary(file.path.clone())),
            None => Ok(None),
        }
    }

    fn matches(&self, document: Arc<Document>) -> Option<FileMatches> {
        let lines = self.pattern.lines(document.text());
        (!lines.is_empty()).then_some(FileMatches { document, lines })
    }
}

impl Coverage {
    fn skip(&mut self, path: &str, error: &FileError) {
        self.files -= 1;
        match error {
            FileError::Missing(_) => {}
            FileError::Binary(_) => self.skipped.add(Skip::Binary, path),
            FileError::TooLarge(_) => self.skipped.add(Skip::TooLarge, path),
            _ => self.skipped.add(Skip::Unreadable, path),
        }
    }
}

impl std::fmt::Display for Coverage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "searched {}; skipped {}", counted(self.files, "file"), self.skipped)
    }
}
