//! Text that knows which of its parts came from which file.
//!
//! Invariant: a string that is made at run time becomes such text only through [`from_file`],
//! [`from_path`] or [`from_no_file`]. So whoever prints it has to say where it came from.

use std::fmt::{self, Display};
use std::ops::{Deref, Range};

use serde::{Deserialize, Serialize};

use crate::workspace::Document;

/// Like `format!` with plain `{}`, for literals, numbers and [`Sourced`] text, but no `String`.
macro_rules! sourced {
    ($template:literal $(, $part:expr)+ $(,)?) => {{
        const _: () = assert!(
            $crate::sourced::holes($template) == [$(stringify!($part)),+].len(),
            "each part needs one plain pair of braces"
        );
        $crate::sourced::Sourced::filled($template, [$($crate::sourced::Sourced::from($part)),+])
    }};
}
pub(crate) use sourced;

/// In JSON it is a plain string. The store keeps the blocks beside that.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Sourced {
    text: String,
    /// They may overlap: a diff's heading is about both of its sides.
    #[serde(skip)]
    blocks: Vec<Block>,
}

/// Some bytes of a text, and the file that they came from. Users' databases hold this shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub bytes: Range<usize>,
    /// A workspace path.
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// It names a file or a folder, and holds nothing that is in it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_path_only: bool,
}

impl Block {
    pub fn new(bytes: Range<usize>, path: &str, revision: Option<&str>) -> Self {
        Self { bytes, path: path.into(), revision: revision.map(Into::into), is_path_only: false }
    }

    pub fn shifted(&self, offset: usize) -> Self {
        Self { bytes: self.bytes.start + offset..self.bytes.end + offset, ..self.clone() }
    }
}

/// A file's lines, the names in it, its outline, or a heading above those.
pub fn from_file(document: &Document, text: impl Display) -> Sourced {
    from_no_file(text).also_from(&document.path, document.revision.as_deref())
}

/// An entry in a list of files or folders, with at most such facts as a count.
pub fn from_path(path: &str, text: impl Display) -> Sourced {
    let mut entry = from_no_file(text).also_from(path, None);
    entry.blocks.iter_mut().for_each(|block| block.is_path_only = true);
    entry
}

/// Words that no file gave: the user's, the model's, a commit's, or askbase's own.
pub fn from_no_file(text: impl Display) -> Sourced {
    Sourced { text: text.to_string(), blocks: Vec::new() }
}

impl Sourced {
    /// Makes all of it depend on one more file.
    pub fn also_from(mut self, path: &str, revision: Option<&str>) -> Self {
        self.add_block(Block::new(0..self.text.len(), path, revision));
        self
    }

    pub fn join(parts: impl IntoIterator<Item = impl Into<Self>>, between: &'static str) -> Self {
        let mut all = Self::default();
        for (position, part) in parts.into_iter().enumerate() {
            all.push(if position == 0 { "" } else { between });
            all.push(part);
        }
        all
    }

    pub fn push(&mut self, part: impl Into<Self>) {
        let (Self { text, blocks }, offset) = (part.into(), self.text.len());
        self.text.push_str(&text);
        blocks.iter().for_each(|block| self.add_block(block.shifted(offset)));
    }

    pub fn part(&self, bytes: Range<usize>) -> Self {
        let mut part = from_no_file(&self.text[bytes.clone()]);
        let within = |at: usize| at.clamp(bytes.start, bytes.end) - bytes.start;
        for block in &self.blocks {
            let bytes = within(block.bytes.start)..within(block.bytes.end);
            part.add_block(Block { bytes, ..block.clone() });
        }
        part
    }

    /// Without the white space at its start and end.
    pub fn trimmed(&self) -> Self {
        let start = self.len() - self.trim_start().len();
        self.part(start..start + self.trim().len())
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Takes in blocks that were stored with this text.
    pub fn add_blocks(&mut self, blocks: impl IntoIterator<Item = Block>) {
        for block in blocks {
            let Range { start, end } = block.bytes;
            let bytes = self.floor_char_boundary(start)..self.ceil_char_boundary(end);
            self.add_block(Block { bytes, ..block });
        }
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.blocks.iter_mut().map(|block| &mut block.path)
    }

    /// Replaces ranges, which are in order and apart. The new text has the sources of the old.
    pub fn replace_ranges(&mut self, edits: &[(Range<usize>, String)]) {
        let (mut text, mut copied, mut new_ends) = (String::new(), 0, Vec::new());
        for (old, new) in edits {
            text.extend([&self.text[copied..old.start], new]);
            new_ends.push(text.len());
            copied = old.end;
        }
        self.text = text + &self.text[copied..];

        // Where a place is now, if the first `count` edits begin before it.
        let shifted = |at: usize, count: usize| match count.checked_sub(1) {
            Some(last) => new_ends[last] + at.saturating_sub(edits[last].0.end),
            None => at,
        };
        for Block { bytes: Range { start, end }, .. } in &mut self.blocks {
            let before = edits.partition_point(|(old, _)| old.end <= *start);
            let edit_start = edits.get(before).map_or(*start, |(old, _)| old.start);
            *start = shifted(edit_start.min(*start), before);
            *end = shifted(*end, edits.partition_point(|(old, _)| old.start < *end));
        }
    }

    /// For [`sourced!`].
    pub fn filled(template: &'static str, parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut all, mut parts) = (Self::default(), parts.into_iter());
        for literal in template.split("{}") {
            all.push(literal);
            all.push(parts.next().unwrap_or_default());
        }
        all
    }

    /// The rows of one file make one block.
    fn add_block(&mut self, block: Block) {
        let goes_on = |last: &&mut Block| {
            let between = self.text.get(last.bytes.end..block.bytes.start);
            between.is_some_and(|between| between.trim().is_empty())
                && (&last.path, &last.revision, last.is_path_only)
                    == (&block.path, &block.revision, block.is_path_only)
        };
        match self.blocks.last_mut().filter(goes_on) {
            _ if block.bytes.is_empty() => {}
            Some(last) => last.bytes.end = block.bytes.end,
            None => self.blocks.push(block),
        }
    }
}

/// How many `{}` a template of [`sourced!`] has. Any other use of braces is a mistake.
pub const fn holes(template: &str) -> usize {
    let (mut rest, mut count) = (template.as_bytes(), 0);
    while let [first, more @ ..] = rest {
        if *first == b'{' {
            assert!(matches!(more, [b'}', ..]), "a part cannot be named in the template");
            count += 1;
        }
        rest = more;
    }
    count
}

impl From<&'static str> for Sourced {
    fn from(literal: &'static str) -> Self {
        from_no_file(literal)
    }
}

impl From<&Self> for Sourced {
    fn from(text: &Self) -> Self {
        text.clone()
    }
}

impl From<usize> for Sourced {
    fn from(number: usize) -> Self {
        from_no_file(number)
    }
}

impl From<u32> for Sourced {
    fn from(number: u32) -> Self {
        from_no_file(number)
    }
}

impl From<Sourced> for String {
    fn from(sourced: Sourced) -> Self {
        sourced.text
    }
}

impl PartialEq for Sourced {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Deref for Sourced {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Display for Sourced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A tool's error that names what is in a file is made of this, as in `bail!(sourced!(…))`.
impl std::error::Error for Sourced {}
