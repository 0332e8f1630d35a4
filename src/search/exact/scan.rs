//! Reads files and matches them, in parallel and in bounded memory.

use std::ops::ControlFlow;
use std::sync::{Arc, Weak};

use anyhow::Result;
use parking_lot::Mutex;
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use super::{Coverage, FileMatches, Search};
use crate::search::check;
use crate::workspace::{Document, FileEntry, FileError, Skip, View};

/// All scans together take about this much at a time, which bounds memory however much matches.
const ROUND_BYTES: u64 = 24 << 20;
/// Small jobs keep every thread busy to the end of a round, however uneven the files are.
const FILES_A_JOB: usize = 8;
/// A file with no match is counted as binary by its start alone.
const BINARY_PROBE_BYTES: usize = 8192;

impl Search {
    /// Scans a round of files in parallel while `sink` takes the round before.
    pub(super) fn scan(
        &self,
        view: &View,
        files: &[&FileEntry],
        coverage: Coverage,
        cancel: &CancellationToken,
        mut sink: impl FnMut(FileMatches) -> ControlFlow<()>,
    ) -> Result<Coverage> {
        let coverage = Mutex::new(Coverage { files: coverage.files + files.len(), ..coverage });
        let buffers = shared_buffers();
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
            let scans = Arc::strong_count(&buffers) as u64;
            filled += 1 + file.stamp.map_or(0, |stamp| stamp.size);
            filled = if filled < ROUND_BYTES / scans { filled } else { 0 };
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
}

/// Fresh memory costs more than reading does, so each thread keeps one buffer while any scan runs.
fn shared_buffers() -> Arc<Vec<Mutex<Vec<u8>>>> {
    static IN_USE: Mutex<Weak<Vec<Mutex<Vec<u8>>>>> = Mutex::new(Weak::new());
    let mut in_use = IN_USE.lock();
    let fresh = || Arc::new((0..rayon::current_num_threads()).map(|_| Mutex::default()).collect());
    let buffers = in_use.upgrade().unwrap_or_else(fresh);
    *in_use = Arc::downgrade(&buffers);
    buffers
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
