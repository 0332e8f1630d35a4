//! Text for the model, with a record of the lines in it and of the file that each part came from.
//!
//! Invariant: a line is recorded as seen exactly when it is printed, and a page never outgrows its cap.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use crate::answer::Span;
use crate::citation::{Ledger, Seen, Shown};
use crate::sourced::{Sourced, from_file, sourced};
use crate::text::clip;
use crate::workspace::Document;

/// A minified bundle is a single line, so a limit on lines alone bounds nothing.
const MAX_LINE_BYTES: usize = 1500;
const MAX_BRIEF_BYTES: usize = 160;
/// Kept free for the remark that says what was cut.
const REMARK_BYTES: usize = 300;

#[derive(Clone, Debug)]
pub struct Page {
    text: Sourced,
    shown: Shown,
    max_bytes: usize,
    /// Lines that the model gets along with this page, and that passages therefore leave out.
    elsewhere: Arc<Ledger>,
}

impl Page {
    pub fn new(max_bytes: usize) -> Self {
        Self::beside(Arc::default(), max_bytes)
    }

    pub fn beside(elsewhere: Arc<Ledger>, max_bytes: usize) -> Self {
        Self { text: Sourced::default(), shown: Shown::default(), max_bytes, elsewhere }
    }

    /// The lines of a document that the model gets from this page so far, or along with it.
    pub fn lines_shown(&self, document: &Document) -> BTreeSet<u32> {
        let mut lines = self.elsewhere.whole_lines(document);
        lines.extend(self.shown.lines.iter().flat_map(|seen| seen.whole_lines(document)));
        lines
    }

    /// A page that holds just this text, cut if need be.
    pub fn saying(max_bytes: usize, text: impl Into<Sourced>) -> Self {
        let mut page = Self::new(max_bytes);
        page.say(text);
        page
    }

    /// The bytes left for content. A closing remark by [`Self::say`] still fits at zero.
    pub fn room(&self) -> usize {
        self.max_bytes.saturating_sub(self.text.len() + REMARK_BYTES)
    }

    /// About how many numbered lines of code there is room for.
    pub fn room_in_lines(&self) -> usize {
        (self.room() / 45).max(1)
    }

    pub fn text(&self) -> &Sourced {
        &self.text
    }

    pub fn into_parts(self) -> (Sourced, Shown) {
        (self.text, self.shown)
    }

    /// Adds text that cannot be cited, and a line break.
    pub fn say(&mut self, text: impl Into<Sourced>) {
        let (text, left) = (text.into(), self.max_bytes.saturating_sub(self.text.len()));
        const CUT: &str = " [cut]\n";
        if text.len() < left {
            self.text.push(sourced!("{}\n", text));
        } else if let Some(kept) = left.checked_sub(CUT.len()) {
            self.text.push(text.part(0..text.floor_char_boundary(kept)));
            self.text.push(CUT);
        }
    }

    /// The same for a remark that the model needs only once. `earlier` is what it still has before it.
    pub fn say_once(&mut self, remark: impl Into<Sourced>, earlier: &Ledger) {
        let remark = remark.into();
        let hash = xxh3_64(remark.as_bytes());
        if !earlier.has_remark(hash) && !self.elsewhere.has_remark(hash) {
            self.shown.remarks.push(hash);
            self.say(remark);
        }
    }

    /// Adds a heading, a name or a remark that comes from a file.
    pub fn about(&mut self, document: &Document, text: impl Display) {
        self.say(from_file(document, text));
    }

    /// Adds `path:first-last`, a title if there is one, and the numbered lines. Returns the last
    /// line that fitted, which is `first - 1` if none did.
    pub fn passage(&mut self, document: &Document, first: u32, last: u32, title: &str) -> u32 {
        let header = |last| {
            let label = Span::new(&document.path, first, last).label(document.revision.as_deref());
            format!(
                "## {label}{}{title}{}",
                if title.is_empty() { "" } else { " " },
                Self::remarks(document)
            )
        };

        let mut lines =
            Self::new(self.max_bytes.saturating_sub(self.text.len() + header(last).len() + 1));
        let fitted = lines.numbered_except(&self.lines_shown(document), document, first, last);
        if fitted >= first {
            self.about(document, header(fitted));
            self.append(lines);
        }
        fitted
    }

    /// What a header must say of a document's text.
    pub fn remarks(document: &Document) -> &'static str {
        match document {
            Document { lossy: true, .. } => " (not valid UTF-8: some characters were replaced)",
            Document { staged: true, .. } => " (as proposed; not written yet)",
            _ if document.line_count() == 1 && document.text().contains('\r') => {
                " (in a file that has an LF, a lone CR ends no line)"
            }
            _ => "",
        }
    }

    /// Adds numbered lines while they fit. Returns the last one added, or `first - 1`.
    pub fn numbered(&mut self, document: &Document, first: u32, last: u32) -> u32 {
        self.numbered_except(&BTreeSet::new(), document, first, last)
    }

    fn numbered_except(
        &mut self,
        shown: &BTreeSet<u32>,
        document: &Document,
        first: u32,
        last: u32,
    ) -> u32 {
        let (mut number, last) = (first, last.min(document.line_count()));
        while number <= last {
            if let Some(end) = (number..=last).take_while(|it| shown.contains(it)).last() {
                self.shown_elsewhere(document, &format!("{number}-{end}"));
                number = end + 1;
            } else if document.is_notebook() && document.line(number).is_empty() {
                // The place of a cell's output or metadata. The gap in the numbers shows it.
                self.saw(document, number, "");
                number += 1;
            } else if self.whole(document, number) {
                number += 1;
            } else {
                break;
            }
        }
        number.saturating_sub(1)
    }

    /// Stands in for lines that are not printed again.
    pub fn shown_elsewhere(&mut self, document: &Document, lines: &str) {
        self.about(document, format!("[{lines}: shown elsewhere]"));
    }

    fn whole(&mut self, document: &Document, number: u32) -> bool {
        let line = document.line(number);
        let kept = &line[..line.floor_char_boundary(MAX_LINE_BYTES.min(self.max_bytes / 3))];
        let row = match line.len() - kept.len() {
            0 => format!("{number}\t{line}"),
            more => {
                format!("{number}\t{kept} [{more} more bytes; search shows any part of the line]")
            }
        };
        self.cited(document, number, kept, &row)
    }

    /// Adds a row in the caller's own layout, which holds `part` of a line. False if it does not fit.
    pub fn cited(&mut self, document: &Document, number: u32, part: &str, row: &str) -> bool {
        if row.len() >= self.room() {
            return false;
        }
        self.about(document, row);
        self.saw(document, number, part);
        true
    }

    fn saw(&mut self, document: &Document, number: u32, part: &str) {
        let continues = |seen: &&mut Seen| {
            (&seen.path, &seen.revision, seen.version)
                == (&document.path, &document.revision, document.version())
                && seen.start_line + seen.lines.len() as u32 == number
        };
        match self.shown.lines.last_mut().filter(continues) {
            Some(seen) => seen.lines.push(part.to_owned()),
            None => self.shown.lines.push(Seen::new(document, number, vec![part.to_owned()])),
        }
    }

    /// Adds one line as `{prefix}{number}\t{text}`, without its indentation. False if it does not fit.
    pub fn brief(&mut self, document: &Document, number: u32, prefix: &str) -> bool {
        let line = clip(document.line(number).trim(), MAX_BRIEF_BYTES);
        self.cited(document, number, line.kept, &format!("{prefix}{number}\t{line}"))
    }

    /// Records that a commit was named, so that an answer may name it too.
    pub fn commit(&mut self, id: impl Into<String>) {
        self.shown.commits.push(id.into());
    }

    /// Adds a page that was made to fit [`Self::room`].
    pub fn append(&mut self, other: Self) {
        self.text.push(other.text);
        self.shown.extend(other.shown);
    }
}
