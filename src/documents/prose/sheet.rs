//! Changes a copy of a text in ways that move no byte of what is kept.

use std::borrow::Cow;
use std::ops::Range;

/// A text, and the copy of it that is being changed.
pub struct Sheet<'a> {
    pub text: &'a str,
    pub bytes: Cow<'a, [u8]>,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    start: usize,
    /// In bytes, and in columns.
    margin: usize,
    pub indent: usize,
    /// Without the white space at either end.
    pub content: &'a str,
}

impl Line<'_> {
    pub fn content_range(&self) -> Range<usize> {
        self.start + self.margin..self.start + self.margin + self.content.len()
    }
}

impl<'a> Sheet<'a> {
    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        self.text.split_inclusive('\n').scan(0, |start, line| {
            let rest = line.trim_start_matches([' ', '\t']);
            let margin = line.len() - rest.len();
            let indent = margin + 3 * line[..margin].matches('\t').count();
            let start = std::mem::replace(start, *start + line.len());
            Some(Line { start, margin, indent, content: rest.trim_end() })
        })
    }

    pub fn put(&mut self, at: usize, text: &str) {
        self.bytes.to_mut()[at..at + text.len()].copy_from_slice(text.as_bytes());
    }

    pub fn blank(&mut self, range: Range<usize>) {
        self.bytes.to_mut()[range]
            .iter_mut()
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
    }

    /// Takes up to so many columns off a line's margin, by handing them to the end of the line above.
    pub fn dedent(&mut self, line: Line, columns: usize) {
        let margin = self.text[line.start..][..line.margin].bytes();
        let starts = margin.scan(0, |at, byte| {
            Some(std::mem::replace(at, *at + if byte == b'\t' { 4 } else { 1 }))
        });
        let count = starts.take_while(|column| *column < columns).count();
        if count > 0 && line.start > 0 && !line.content.is_empty() {
            let line_end =
                line.start - if self.text[..line.start].ends_with("\r\n") { 2 } else { 1 };
            self.bytes.to_mut()[line_end..line.start + count].fill(b' ');
            self.put(line.start + count - 1, "\n");
        }
    }
}
