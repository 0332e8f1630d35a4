//! Reads files and matches them, in parallel and in bounded memory.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Weak};

use anyhow::Result;
use parking_lot::Mutex;
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use super::{Coverage, FileMatches, Search};
use crate::search::check;
use crate::workspace::{Document, FileEntry, FileError, Skip, View};

/// A round ends when all scans together hold about this much, which bounds memory.
const ROUND_BYTES: u64 = 24 << 20;
/// A file with no match is not held. It counts this much less, since threads wait for each other at
/// the end of a round; it counts at all so that early matches are handed over early.
const UNMATCHED_DISCOUNT: u64 = 8;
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
        let next = AtomicUsize::new(0);
        let round = || {
            let room = ROUND_BYTES / Arc::strong_count(&buffers) as u64;
            let spent = AtomicU64::new(0);
            let work = |_| {
                let mut raw = buffers[rayon::current_thread_index().unwrap_or(0)].lock();
                let mut found = Vec::new();
                while spent.load(Relaxed) < room && !cancel.is_cancelled() {
                    let at = next.fetch_add(1, Relaxed);
                    let Some(file) = files.get(at) else { break };
                    let matches = self.scan_file(view, file, &mut raw).unwrap_or_else(|error| {
                        coverage.lock().skip(&file.path, &error);
                        None
                    });
                    let size = file.stamp.map_or(0, |stamp| stamp.size);
                    let discount = if matches.is_some() { 1 } else { UNMATCHED_DISCOUNT };
                    spent.fetch_add(size / discount, Relaxed);
                    found.extend(matches.map(|matches| (at, matches)));
                }
                found
            };
            let mut found: Vec<_> =
                (0..buffers.len()).into_par_iter().flat_map_iter(work).collect();
            found.sort_by_key(|(at, _)| *at);
            found
        };
        let mut found = Vec::new();
        while next.load(Relaxed) < files.len() || !found.is_empty() {
            let earlier = std::mem::take(&mut found);
            let flow = rayon::in_place_scope(|tasks| {
                tasks.spawn(|_| found = round());
                earlier.into_iter().try_for_each(|(_, matches)| sink(matches))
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
