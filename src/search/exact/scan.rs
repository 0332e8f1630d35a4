//! Reads files and matches them, in parallel and in bounded memory.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use anyhow::Result;
use parking_lot::Mutex;
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use super::{Coverage, FileMatches, Search};
use crate::search::{check, unread};
use crate::workspace::notebook::is_notebook;
use crate::workspace::{FileEntry, FileError, Skip, View, is_binary, is_lfs_pointer};

/// A round ends when its matching files come to this much, which bounds memory.
const ROUND_BYTES: u64 = 12 << 20;
/// A file with no match takes no memory, but an eighth of its size still counts towards the round.
/// Otherwise a rare match would be held back until the whole scan had ended.
const UNMATCHED_DISCOUNT: u64 = 8;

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
        let next = AtomicUsize::new(0);

        let mut found = Vec::new();
        while next.load(Relaxed) < files.len() || !found.is_empty() {
            let earlier = std::mem::take(&mut found);
            let flow = rayon::in_place_scope(|tasks| {
                tasks.spawn(|_| found = self.scan_round(view, files, &next, &coverage, cancel));
                earlier.into_iter().try_for_each(|(_, matches)| sink(matches))
            });
            check(cancel)?;
            if flow.is_break() {
                break;
            }
        }
        Ok(coverage.into_inner())
    }

    /// Scans from the file at `next` until the round is full. Each result has its file's index.
    fn scan_round(
        &self,
        view: &View,
        files: &[&FileEntry],
        next: &AtomicUsize,
        coverage: &Mutex<Coverage>,
        cancel: &CancellationToken,
    ) -> Vec<(usize, FileMatches)> {
        let spent = AtomicU64::new(0);
        let work = |_| {
            let (mut buffer, mut found) = (Vec::new(), Vec::new());
            while spent.load(Relaxed) < ROUND_BYTES && !cancel.is_cancelled() {
                let at = next.fetch_add(1, Relaxed);
                let Some(file) = files.get(at) else { break };
                let matches = self.scan_file(view, file, &mut buffer).unwrap_or_else(|reason| {
                    coverage.lock().skip(&file.path, reason);
                    None
                });

                let size = file.stamp.map_or(0, |stamp| stamp.size);
                let discount = if matches.is_some() { 1 } else { UNMATCHED_DISCOUNT };
                spent.fetch_add(size / discount, Relaxed);
                found.extend(matches.map(|matches| (at, matches)));
            }
            found
        };

        let threads = (0..rayon::current_num_threads()).into_par_iter();
        let mut found: Vec<_> = threads.flat_map_iter(work).collect();
        found.sort_by_key(|(at, _)| *at);
        found
    }

    /// The error says why the file may hold matches all the same. It is None if the file is gone.
    fn scan_file(
        &self,
        view: &View,
        file: &FileEntry,
        buffer: &mut Vec<u8>,
    ) -> Result<Option<FileMatches>, Option<Skip>> {
        let raw = view.raw(file, buffer).map_err(reason)?;
        if is_lfs_pointer(raw) {
            return Err(Some(Skip::NotHere));
        }
        // A notebook's bytes are escaped, so they cannot rule a match out.
        let is_ruled_out = !is_notebook(&file.path) && self.pattern.rules_out(raw);
        let (matches, is_utf8) = match is_ruled_out {
            true if is_binary(raw) => return Err(reason(FileError::Binary(file.path.clone()))),
            true => (None, !self.pattern.needs_utf8 || str::from_utf8(raw).is_ok()),
            false => {
                let document = Arc::new(view.decode(file, raw).map_err(reason)?);
                (self.matches(document.clone()), !document.lossy)
            }
        };

        let may_hide_matches = matches.is_none() && !is_utf8 && self.pattern.needs_utf8;
        if may_hide_matches { Err(Some(Skip::NotUtf8)) } else { Ok(matches) }
    }
}

fn reason(error: FileError) -> Option<Skip> {
    match error {
        FileError::Missing(_) => None,
        FileError::Binary(path) => Some(unread::binary_or_other_encoding(&path)),
        FileError::TooLarge(_) => Some(Skip::TooLarge),
        _ => Some(Skip::Unreadable),
    }
}

impl Coverage {
    fn skip(&mut self, path: &str, reason: Option<Skip>) {
        self.files -= 1;
        if let Some(reason) = reason {
            self.skipped.add(reason, path);
        }
    }
}
