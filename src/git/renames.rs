//! Pairs deleted files with added ones, by git's measure of likeness.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::pair::{DiffSide, FilePair};
use super::{HistoryError, Repo};

/// The likeness of identical files, on git's scale, and git's threshold.
const IDENTICAL: u64 = 60_000;
const MIN_LIKENESS: u64 = IDENTICAL / 2;

/// Git compares files as bags of lines, with long lines cut to this.
const CHUNK_BYTES: usize = 64;

/// Past this many pairings, only files that kept their name are compared.
const MAX_PAIRINGS: usize = 50_000;

impl Repo<'_> {
    /// Joins each added file to the deleted one that it was renamed from. If it has to stop,
    /// `pairs` keeps the renames found so far.
    pub(super) fn pair_renames(&self, pairs: &mut Vec<FilePair>) -> Result<(), HistoryError> {
        pair_identical(pairs);
        let result = self.pair_alike(pairs);
        pairs.retain(|pair| pair.files().next().is_some());
        result
    }

    /// The deleted file among some changes that was renamed to `path`.
    pub(super) fn renamed_to(
        &self,
        path: &str,
        mut pairs: Vec<FilePair>,
    ) -> Result<Option<DiffSide>, HistoryError> {
        pairs.retain(|pair| pair.new.is_none() || pair.path() == path);
        self.pair_renames(&mut pairs)?;
        Ok(pairs.into_iter().find(|pair| pair.new.is_some()).and_then(|pair| pair.old))
    }

    /// The one of `others` that a file may have been copied from.
    pub(super) fn most_alike<'a>(
        &self,
        file: &DiffSide,
        others: &'a [DiffSide],
    ) -> Result<Option<&'a DiffSide>, HistoryError> {
        let (chunks, store) = (self.chunks(file)?, self.git.odb()?);
        let mut matches = Vec::new();
        for other in others.iter().filter(|other| !other.is_submodule) {
            let likeness = match other.id == file.id {
                true => IDENTICAL,
                false if !chunks.is_near_size(store.read_header(other.id)?.0) => continue,
                false => self.chunks(other)?.likeness(&chunks),
            };
            matches.extend(rank(likeness, other, file).map(|rank| (rank, other)));
        }
        Ok(matches.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, other)| other))
    }

    fn pair_alike(&self, pairs: &mut [FilePair]) -> Result<(), HistoryError> {
        let (deleted, added): (Vec<_>, Vec<_>) = (deleted(pairs).collect(), added(pairs).collect());
        let compares_all = deleted.len() * added.len() <= MAX_PAIRINGS;
        let mut groups = FxHashMap::<&str, [Vec<(usize, &DiffSide)>; 2]>::default();
        for (side, files) in [deleted, added].into_iter().enumerate() {
            for (index, file) in files {
                let group = if compares_all { "" } else { file_name(file) };
                groups.entry(group).or_default()[side].push((index, file));
            }
        }

        let mut matches = Vec::new();
        for [deleted, added] in groups.values().filter(|[a, b]| !a.is_empty() && !b.is_empty()) {
            let added = added.iter().map(|&(to, file)| Ok((to, file, self.chunks(file)?)));
            let added = added.collect::<Result<Vec<_>, HistoryError>>()?;
            for &(from, old) in deleted {
                let old_chunks = self.chunks(old)?;
                for (to, new, new_chunks) in &added {
                    let rank = rank(old_chunks.likeness(new_chunks), old, new);
                    matches.extend(rank.map(|rank| (rank, from, *to)));
                }
            }
        }

        matches.sort_unstable();
        for (_, from, to) in matches {
            join(pairs, from, to);
        }
        Ok(())
    }

    fn chunks(&self, file: &DiffSide) -> Result<Chunks, HistoryError> {
        self.check_time()?;
        let today = file.commit.is_none().then(|| self.read(file).ok()).flatten();
        match (today, self.blob(file.id)) {
            (Some(document), _) => Ok(Chunks::of(document.text().as_bytes())),
            (None, Ok(blob)) => Ok(Chunks::of(blob.content())),
            (None, Err(why)) if why == HistoryError::TooLarge || file.commit.is_none() => {
                Ok(Chunks::default())
            }
            (None, Err(why)) => Err(why),
        }
    }
}

/// The best match sorts first: the most alike, and of those one that kept its name.
fn rank(likeness: u64, old: &DiffSide, new: &DiffSide) -> Option<(Reverse<u64>, bool)> {
    (likeness >= MIN_LIKENESS).then(|| (Reverse(likeness), file_name(old) != file_name(new)))
}

/// Needs no file's content, so it works in a partial clone.
fn pair_identical(pairs: &mut [FilePair]) {
    for same_name in [true, false] {
        let key = |file: &DiffSide| (file.id, same_name.then(|| file_name(file).to_owned()));
        let mut sources = FxHashMap::<_, Vec<usize>>::default();
        for (index, file) in deleted(pairs).collect::<Vec<_>>().into_iter().rev() {
            sources.entry(key(file)).or_default().push(index);
        }
        let source = |(to, file)| Some((sources.get_mut(&key(file))?.pop()?, to));
        for (from, to) in added(pairs).filter_map(source).collect::<Vec<_>>() {
            join(pairs, from, to);
        }
    }
}

/// Moves a deleted file to be the old side of an added one, unless either is taken.
fn join(pairs: &mut [FilePair], from: usize, to: usize) {
    if pairs[to].old.is_none() {
        pairs[to].old = pairs[from].old.take();
    }
}

fn deleted(pairs: &[FilePair]) -> impl Iterator<Item = (usize, &DiffSide)> {
    let only_old = pairs.iter().enumerate().filter(|(_, pair)| pair.new.is_none());
    only_old
        .filter_map(|(index, pair)| Some((index, pair.old.as_ref().filter(|it| !it.is_submodule)?)))
}

fn added(pairs: &[FilePair]) -> impl Iterator<Item = (usize, &DiffSide)> {
    let only_new = pairs.iter().enumerate().filter(|(_, pair)| pair.old.is_none());
    only_new
        .filter_map(|(index, pair)| Some((index, pair.new.as_ref().filter(|it| !it.is_submodule)?)))
}

fn file_name(file: &DiffSide) -> &str {
    file.path.rsplit('/').next().unwrap_or_default()
}

/// How many of a file's bytes lie in chunks of each hash.
#[derive(Default)]
struct Chunks {
    bytes: FxHashMap<u64, usize>,
    total: usize,
}

impl Chunks {
    fn of(content: &[u8]) -> Self {
        let mut chunks = Self::default();
        let lines = content.split_inclusive(|byte| *byte == b'\n');
        for chunk in lines.flat_map(|line| line.chunks(CHUNK_BYTES)) {
            let text = chunk.strip_suffix(b"\r\n").or(chunk.strip_suffix(b"\n")).unwrap_or(chunk);
            *chunks.bytes.entry(xxh3_64(text)).or_default() += chunk.len();
        }
        Self { total: content.len(), ..chunks }
    }

    /// Whether a file of this size could be alike enough.
    fn is_near_size(&self, size: usize) -> bool {
        self.total.min(size) as u64 * IDENTICAL >= self.total.max(size) as u64 * MIN_LIKENESS
    }

    fn likeness(&self, other: &Self) -> u64 {
        if !self.is_near_size(other.total) {
            return 0;
        }
        let shared = self.bytes.iter().filter_map(|(hash, n)| Some(other.bytes.get(hash)?.min(n)));
        shared.sum::<usize>() as u64 * IDENTICAL / self.total.max(other.total).max(1) as u64
    }
}
