//! A file's text as the model may see it: decoded, masked, and split into lines.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8};

use super::{FileError, notebook, secrets};
use crate::answer::at_revision;

/// Bytes turned into text, not yet masked.
pub struct Decoded<'a> {
    /// Without the byte order mark. Line ends are as they were, unless `has_cr_lines`.
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Some bytes were not valid, and were replaced.
    pub lossy: bool,
    /// Every line ended in a lone `\r`, and now ends in `\n`.
    pub has_cr_lines: bool,
}

impl<'a> Decoded<'a> {
    /// UTF-8, or what a byte order mark says. None for a binary file.
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        // Decoding an image is slow. Only UTF-16, which has a mark, holds NULs and is text.
        if Encoding::for_bom(bytes).is_none() && is_binary(bytes) {
            return None;
        }
        let (text, encoding, lossy) = UTF_8.decode(bytes);
        if is_binary(text.as_bytes()) {
            return None;
        }
        let has_cr_lines = has_cr_lines(&text);
        let text = if has_cr_lines { text.replace('\r', "\n").into() } else { text };
        Some(Self { text, encoding, lossy, has_cr_lines })
    }
}

/// As for git, a file is binary if it has a NUL in its first 8,000 bytes.
pub fn is_binary(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(8000)]).is_some()
}

/// A lone `\r` ends lines only in a text with no `\n`. In any other it is data, as for git.
pub fn has_cr_lines(text: &str) -> bool {
    !text.contains('\n') && text.contains('\r')
}

/// One version of one file. Its constructors mask secrets, so no other text can be shown.
#[derive(Default)]
pub struct Document {
    pub path: String,
    /// The commit, for a file from history.
    pub revision: Option<String>,
    /// The file was not valid text, and some characters were replaced.
    pub lossy: bool,
    /// The text is a proposal's, and not yet any file's.
    pub staged: bool,
    text: String,
    /// The file's own text, if masking or being a notebook changed it. It is never handed out.
    unmasked: Option<String>,
    under_first_masks: OnceLock<Option<Box<Self>>>,
    under_inner_masks: OnceLock<Option<Box<Self>>>,
    version: OnceLock<u64>,
    /// Found on first use: most files that a search reads are never shown.
    line_starts: OnceLock<Vec<u32>>,
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Document {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        let (path, mut text): (String, String) = (path.into(), text.into());
        if memchr::memchr(b'\r', text.as_bytes()).is_some() {
            text = text.replace("\r\n", "\n");
        }

        if notebook::is_notebook(&path)
            && let Some(cells) = notebook::as_typed(&text, secrets::mask)
        {
            return Self { unmasked: Some(text), ..Self::of_masked(path, cells) };
        }
        match secrets::mask(&text) {
            Cow::Borrowed(_) => Self::of_masked(path, text),
            Cow::Owned(masked) => Self { unmasked: Some(text), ..Self::of_masked(path, masked) },
        }
    }

    fn of_masked(path: impl Into<String>, text: String) -> Self {
        Self { path: path.into(), text, ..Self::default() }
    }

    pub fn decode(path: &str, bytes: &[u8]) -> Result<Self, FileError> {
        let decoded = Decoded::new(bytes).ok_or_else(|| FileError::Binary(path.to_owned()))?;
        Ok(Self { lossy: decoded.lossy, ..Self::new(path, decoded.text) })
    }

    /// The same text, as it was in a commit.
    pub fn at_revision(self, revision: impl Into<String>) -> Self {
        Self { revision: Some(revision.into()), ..self }
    }

    /// `path`, or `path@revision`.
    pub fn label(&self) -> String {
        at_revision(&self.path, self.revision.as_deref())
    }

    /// A proposal's text, which is masked text with the model's own lines in it. It is not masked
    /// again, so that the model can go on editing a password that it has made up.
    pub(super) fn staged(path: &str, text: &str) -> Self {
        Self { staged: true, ..Self::of_masked(path, text.to_owned()) }
    }

    /// A notebook's text is its cells, and not the JSON that its file holds.
    pub fn is_notebook(&self) -> bool {
        notebook::is_notebook(&self.path)
    }

    /// The whole text, with `\n` for every line end.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn has_masks(&self) -> bool {
        self.unmasked.is_some() && self.text.contains(secrets::MASK)
    }

    /// The file as version 2 anchors hash it. It may hold secrets, so it is only for hashing.
    pub fn under_inner_masks(&self) -> &Self {
        let remask = || {
            let real = self.unmasked.as_ref().unwrap_or(&self.text);
            let cells = self.is_notebook().then(|| notebook::as_typed(real, secrets::inner_mask));
            let text = cells.flatten().map_or_else(|| secrets::inner_mask(real), Cow::Owned);
            (text != self.text && !self.staged).then(|| {
                let inner = Self::of_masked(&self.path, text.into_owned());
                Box::new(Self {
                    unmasked: Some(real.clone()),
                    revision: self.revision.clone(),
                    ..inner
                })
            })
        };
        self.under_inner_masks.get_or_init(remask).as_deref().unwrap_or(self)
    }

    /// The file as version 1 anchors hashed it, if that differs. It may hold secrets, so it is only
    /// for hashing.
    pub fn under_first_masks(&self) -> Option<&Self> {
        let remask = || {
            let text = secrets::first_masks::mask(self.unmasked.as_ref().unwrap_or(&self.text));
            (text != self.text).then(|| Box::new(Self::of_masked(&self.path, text.into_owned())))
        };
        self.under_first_masks.get_or_init(remask).as_deref()
    }

    /// Equal for equal text.
    pub fn version(&self) -> u64 {
        *self.version.get_or_init(|| xxhash_rust::xxh3::xxh3_64(self.text.as_bytes()))
    }

    /// Lines end at `\n`, as for git and ripgrep. An empty file has none.
    pub fn line_count(&self) -> u32 {
        self.line_starts().len() as u32
    }

    /// A 1-based line without its line end; empty if there is no such line.
    pub fn line(&self, number: u32) -> &str {
        let line = &self.text[self.byte_range(number, number)];
        line.strip_suffix('\n').unwrap_or(line)
    }

    /// Those of the lines `first..=last` that exist, without their line ends.
    pub fn lines(&self, first: u32, last: u32) -> impl Iterator<Item = &str> + Clone {
        (first.max(1)..=last.min(self.line_count())).map(|number| self.line(number))
    }

    /// The same lines as one text, joined by `\n`.
    pub fn excerpt(&self, first: u32, last: u32) -> String {
        self.lines(first, last).collect::<Vec<_>>().join("\n")
    }

    /// Where those of the lines `first..=last` that exist lie in the text, line ends included.
    pub fn byte_range(&self, first: u32, last: u32) -> Range<usize> {
        let start_of = |index: u32| {
            self.line_starts().get(index as usize).map_or(self.text.len(), |&at| at as usize)
        };
        let start = start_of(first.saturating_sub(1));
        start..start_of(last).max(start)
    }

    /// The 1-based line that holds a byte of the text.
    pub fn line_at(&self, byte: usize) -> u32 {
        self.line_starts().partition_point(|&start| start as usize <= byte).max(1) as u32
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
            let starts = [0].into_iter().chain(after_breaks).filter(|&at| at < self.text.len());
            starts.map(|at| at as u32).collect()
        })
    }
}
