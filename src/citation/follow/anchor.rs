//! What an anchor records, and its spelling.
//!
//! Invariant: anchors live in users' notes. Any change to what is hashed, here or in the modules
//! that feed this one, needs a new version and a reader for the old one.
//!
//! It is spelled `VERSION.LINES.TOKENS.COPIES.INDEX.RIVAL.HASHES`. `HASHES` is 44 base-32 digits: 8
//! each for the lines and their tokens, then 2 each for the set of unique neighbours, the first line,
//! the last line, the first line's start, and the ten neighbours. Those are the 1st, 2nd, 3rd and 6th
//! non-blank lines before the text, the first lines of the two blocks that enclose it, and the 1st,
//! 2nd, 3rd and 6th non-blank lines after it.

use std::fmt;

use super::hashed_file::{HashedFile, LineHash, Masks, Neighbours};
use super::runs::{LineRange, RunHash};
use crate::workspace::Document;

/// The versions differ only in the masks under which they hash a file.
const VERSIONS: [(&str, Masks); 2] = [("1", Masks::First), ("2", Masks::Current)];
/// Lower case only, so that no anchor has the shape of an access token.
const DIGITS: &[u8; 32] = b"0123456789abcdefghijklmnopqrstuv";
const RUN_HASH_DIGITS: usize = 8;
const LINE_HASH_DIGITS: usize = 2;

/// What finds these lines again: letters, digits and dots, so it is safe anywhere in Markdown.
pub fn anchor(document: &Document, start_line: u32, end_line: u32) -> String {
    Anchor::new(&HashedFile::new(document), LineRange::new(start_line, end_line)).to_string()
}

/// Hashes of cited lines and of what surrounds them. It holds none of their text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Anchor {
    pub(super) masks: Masks,
    /// The lines as they were written.
    pub(super) exact: RunHash,
    /// Their tokens, which reformatting keeps.
    pub(super) tokens: RunHash,
    /// How often the file held this text, and which of the copies was cited, from 0.
    pub(super) copies: u32,
    pub(super) index: u32,
    /// How many of the neighbours the most similar other copy shared.
    pub(super) rival: u32,
    /// One bit for each neighbour that no other copy had.
    pub(super) unique: u16,
    pub(super) neighbours: Neighbours,
    /// The first and last lines and how the first begins, to find the lines once they differ.
    pub(super) first: LineHash,
    pub(super) last: LineHash,
    pub(super) stem: LineHash,
}

impl Anchor {
    /// Secrets are masked before hashing, so an anchor cannot confirm a guess at one. Version 1 is
    /// used wherever it gives the same hashes, so that every release can read the anchor.
    pub fn new(file: &HashedFile, lines: LineRange) -> Self {
        let anchor = Self::of_text(file, lines);
        let first = file.under(Masks::First);
        let is_same = std::ptr::eq(first, file) || Self::of_text(first, lines) == anchor;
        Self { masks: if is_same { Masks::First } else { Masks::Current }, ..anchor }
    }

    fn of_text(file: &HashedFile, lines: LineRange) -> Self {
        let (exact, tokens) = (file.exact().hash_of(lines), file.tokens().hash_of(lines));
        let neighbours = file.neighbours(lines);

        let copies = file.copies_of(lines);
        let others = copies.iter().filter(|copy| **copy != lines);
        let rivals: Vec<_> =
            others.map(|copy| neighbours.shared_with(&file.neighbours(*copy))).collect();

        let rows = file.rows_of(lines);
        let (first, last) = (rows.clone().next(), rows.clone().next_back());
        Self {
            masks: Masks::Current,
            exact,
            tokens,
            copies: copies.len() as u32,
            index: copies.partition_point(|copy| *copy < lines) as u32,
            rival: rivals.iter().map(|shared| shared.count_ones()).max().unwrap_or(0),
            unique: rivals.iter().fold(neighbours.known(), |unique, shared| unique & !shared),
            neighbours,
            first: first.map_or(0, |row| file.row_hash(row)),
            last: last.map_or(0, |row| file.row_hash(row)),
            stem: first.map_or(0, |row| file.stem(row)),
        }
    }

    /// One bit for each of its neighbours that some lines have too.
    pub(super) fn shared_neighbours(&self, file: &HashedFile, lines: LineRange) -> u16 {
        self.neighbours.shared_with(&file.neighbours(lines))
    }

    /// None if the text is damaged, or is of another version.
    pub fn parse(text: &str) -> Option<Self> {
        let fields: Vec<_> = text.split('.').collect();
        let [version, lines, tokens, copies, index, rival, mut digits] = fields[..] else {
            return None;
        };
        let (_, masks) = VERSIONS.into_iter().find(|(known, _)| *known == version)?;

        let mut take = |count: usize| {
            let (taken, rest) = digits.split_at_checked(count)?;
            digits = rest;
            let value = |digit| DIGITS.iter().position(|known| *known == digit);
            taken.bytes().try_fold(0, |sum: u64, digit| Some(sum << 5 | value(digit)? as u64))
        };
        let exact = RunHash { length: lines.parse().ok()?, hash: take(RUN_HASH_DIGITS)? };
        let tokens = RunHash { length: tokens.parse().ok()?, hash: take(RUN_HASH_DIGITS)? };
        let (mut line_hashes, mut neighbours) = ([0; 4], Neighbours::default());
        for hash in line_hashes.iter_mut().chain(&mut neighbours.0) {
            *hash = take(LINE_HASH_DIGITS)? as LineHash;
        }

        let [unique, first, last, stem] = line_hashes;
        digits.is_empty().then_some(Self {
            masks,
            exact,
            tokens,
            copies: copies.parse().ok()?,
            index: index.parse().ok()?,
            rival: rival.parse().ok()?,
            unique,
            neighbours,
            first,
            last,
            stem,
        })
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            masks,
            exact,
            tokens,
            copies,
            index,
            rival,
            unique,
            neighbours,
            first,
            last,
            stem,
        } = self;
        let (version, _) = VERSIONS.iter().find(|(_, known)| known == masks).ok_or(fmt::Error)?;
        write!(f, "{version}.{}.{}.{copies}.{index}.{rival}.", exact.length, tokens.length)?;

        let run_hashes = [exact.hash, tokens.hash].map(|hash| (hash, RUN_HASH_DIGITS));
        let line_hashes = [unique, first, last, stem]
            .into_iter()
            .chain(&neighbours.0)
            .map(|hash| (u64::from(*hash), LINE_HASH_DIGITS));
        for (value, count) in run_hashes.into_iter().chain(line_hashes) {
            for place in (0..count).rev() {
                write!(f, "{}", DIGITS[(value >> (5 * place) & 31) as usize] as char)?;
            }
        }
        Ok(())
    }
}
