//! A file, hashed once for all the anchors that are made or sought in it.

use std::cell::OnceCell;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::runs::{LineRange, RunHash, RunHashes};
use super::{syntax, tokens};
use crate::workspace::Document;

/// Tokens take several times a file's size in memory. Beyond this, only exact text is followed.
const MAX_TOKENISED_BYTES: usize = 4 << 20;
/// Which non-blank lines before and after a place describe it.
const DISTANCES: [usize; 4] = [1, 2, 3, 6];

pub struct HashedFile<'a> {
    pub(super) document: &'a Document,
    exact: OnceCell<RunHashes>,
    tokens: OnceCell<RunHashes>,
    stems: OnceCell<Vec<LineHash>>,
    rows: Vec<FilledLine>,
    under_first_masks: OnceCell<Option<Box<Self>>>,
}

/// Which masks lay over a text when it was hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Masks {
    /// Those of the first release, which hid only private keys and a few kinds of token.
    First,
    /// The inner masks of today, which never change. No anchor sees the outer ones.
    Current,
}

/// A line that is not blank. Its index among these is its "row".
struct FilledLine {
    line: u32,
    hash: LineHash,
    /// The nearest row above that is indented less: the head of the enclosing block, in any language.
    parent: Option<u32>,
}

/// Ten bits of a hash of a line without its white space. 0 stands for no line.
pub type LineHash = u16;
const LINE_HASHES: usize = 1 << 10;

/// The hashes of four rows before a place, two enclosing heads, and four rows after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Neighbours(pub [LineHash; 10]);

impl Neighbours {
    pub const JUST_BEFORE: u16 = 1;
    /// The rows before a place, the nearest in the lowest bit.
    pub const BEFORE: u16 = Self::PARENT - 1;
    pub const PARENT: u16 = 1 << 4;
    pub const JUST_AFTER: u16 = 1 << 6;
    pub const CLOSEST: u16 = Self::JUST_BEFORE | Self::PARENT | Self::JUST_AFTER;
    /// The bits that depend on where a place starts; the others depend on where it ends.
    pub const LEADING: u16 = Self::JUST_AFTER - 1;

    /// One bit for each row that both have. That both lack one is no evidence.
    pub fn shared_with(&self, other: &Self) -> u16 {
        let pairs = self.0.iter().zip(&other.0).enumerate();
        pairs.fold(0, |bits, (bit, (a, b))| bits | u16::from(a == b && *a != 0) << bit)
    }

    pub fn known(&self) -> u16 {
        self.shared_with(self)
    }
}

impl<'a> HashedFile<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self::of_text(document.under_inner_masks())
    }

    fn of_text(document: &'a Document) -> Self {
        let mut rows = Vec::with_capacity(document.line_count() as usize);
        let mut heads: Vec<(usize, u32)> = Vec::new();
        for (line, text) in (1..).zip(document.lines(1, u32::MAX)) {
            let content = text.trim_ascii_start();
            if content.is_empty() {
                continue;
            }

            let indent = text.len() - content.len();
            while heads.pop_if(|(outer, _)| *outer >= indent).is_some() {}
            let parent = heads.last().map(|(_, row)| *row);
            heads.push((indent, rows.len() as u32));
            rows.push(FilledLine { line, hash: line_hash(content), parent });
        }

        Self {
            document,
            exact: OnceCell::new(),
            tokens: OnceCell::new(),
            stems: OnceCell::new(),
            rows,
            under_first_masks: OnceCell::new(),
        }
    }

    /// The same file under these masks. Its lines have the same numbers.
    pub fn under(&self, masks: Masks) -> &Self {
        let prepare = || self.document.under_first_masks().map(|it| Box::new(Self::of_text(it)));
        match masks {
            Masks::First => self.under_first_masks.get_or_init(prepare).as_deref().unwrap_or(self),
            Masks::Current => self,
        }
    }

    pub fn exact(&self) -> &RunHashes {
        let hashes = self.document.lines(1, u32::MAX).map(|text| xxh3_64(text.as_bytes()));
        self.exact.get_or_init(|| RunHashes::new((1..).zip(hashes)))
    }

    pub fn tokens(&self) -> &RunHashes {
        self.tokens.get_or_init(|| match self.document.text().len() <= MAX_TOKENISED_BYTES {
            true => RunHashes::new(tokens::tokens(self.document, syntax::of(&self.document.path))),
            false => RunHashes::new([]),
        })
    }

    /// Every place that holds a text, as written or reformatted, in order.
    pub fn copies(&self, exact: RunHash, tokens: RunHash) -> Vec<LineRange> {
        merged(self.exact().find(exact), self.tokens().find(tokens))
    }

    /// The same, for the text of some lines of this file.
    pub fn copies_of(&self, lines: LineRange) -> Vec<LineRange> {
        merged(self.exact().copies_of(lines), self.tokens().copies_of(lines))
    }

    pub fn neighbours(&self, lines: LineRange) -> Neighbours {
        self.neighbours_of_rows(self.rows_of(lines))
    }

    pub fn neighbours_of_rows(&self, rows: Range<usize>) -> Neighbours {
        let hash = |row: Option<usize>| row.map_or(0, |row| self.row_hash(row));
        let parent_of = |row: usize| Some(self.rows.get(row)?.parent? as usize);
        let parent = parent_of(rows.start);

        let [a, b, c, d] = DISTANCES.map(|distance| hash(rows.start.checked_sub(distance)));
        let [w, x, y, z] = DISTANCES.map(|distance| self.row_hash(rows.end + distance - 1));
        Neighbours([a, b, c, d, hash(parent), hash(parent.and_then(parent_of)), w, x, y, z])
    }

    pub fn rows_of(&self, lines: LineRange) -> Range<usize> {
        self.rows.partition_point(|row| row.line < lines.start)
            ..self.rows.partition_point(|row| row.line <= lines.end)
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// A row's line; past the last row, the line after the file.
    pub fn line(&self, row: usize) -> u32 {
        self.rows.get(row).map_or(self.document.line_count() + 1, |row| row.line)
    }

    pub fn row_hash(&self, row: usize) -> LineHash {
        self.rows.get(row).map_or(0, |row| row.hash)
    }

    /// The hash of what a row is about, without its value: `TIMEOUT` in `TIMEOUT = 30`.
    pub fn stem(&self, row: usize) -> LineHash {
        let stem = |row: &FilledLine| {
            let text = self.document.line(row.line).trim_ascii();
            let end = text
                .find(['=', ':', '(', ',', '"', '\''])
                .filter(|end| *end > 0)
                .or_else(|| text.rfind(' '));
            line_hash(&text[..end.unwrap_or(text.len())])
        };
        self.stems
            .get_or_init(|| self.rows.iter().map(stem).collect())
            .get(row)
            .copied()
            .unwrap_or(0)
    }
}

/// A match of tokens that lies within an exact one is the same copy, less its blank edges.
fn merged(mut copies: Vec<LineRange>, mut reformatted: Vec<LineRange>) -> Vec<LineRange> {
    reformatted.retain(|lines| {
        let before = copies.partition_point(|copy| copy.start <= lines.start);
        copies[..before].last().is_none_or(|copy| copy.end < lines.end)
    });
    copies.extend(reformatted);
    copies.sort_unstable();
    copies
}

/// FNV-1a, which can skip the white space without a copy of the line.
fn line_hash(text: &str) -> LineHash {
    let visible = text.bytes().filter(|byte| *byte > b' ');
    let hash = visible
        .fold(0x811C_9DC5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (hash % (LINE_HASHES as u32 - 1) + 1) as LineHash
}
