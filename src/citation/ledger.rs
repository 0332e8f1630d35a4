//! The record of which lines, of which version of each file, the model was shown.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::checked::Checked;
use super::parse::ShownNumbers;
use crate::text::pattern;
use crate::workspace::{Document, View};

/// What one briefing or tool result showed. It is stored with the thread.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shown {
    pub lines: Vec<Seen>,
    pub commits: Vec<String>,
    /// Hashes of the remarks that are made only once in a thread.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<u64>,
}

impl Shown {
    pub fn extend(&mut self, other: Self) {
        self.lines.extend(other.lines);
        self.commits.extend(other.commits);
        self.remarks.extend(other.remarks);
    }
}

/// Consecutive lines as the model saw them: a long one may have been cut.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seen {
    pub path: String,
    pub revision: Option<String>,
    pub version: u64,
    pub staged: bool,
    pub start_line: u32,
    pub lines: Vec<String>,
}

impl Seen {
    pub fn new(document: &Document, start_line: u32, lines: Vec<String>) -> Self {
        let (path, revision) = (document.path.clone(), document.revision.clone());
        Self {
            path,
            revision,
            version: document.version(),
            staged: document.staged,
            start_line,
            lines,
        }
    }

    pub fn numbered(&self) -> impl Iterator<Item = (u32, &str)> {
        (self.start_line..).zip(self.lines.iter().map(String::as_str))
    }

    pub fn overlaps(&self, first: u32, last: u32) -> bool {
        self.start_line <= last && first < self.start_line + self.lines.len() as u32
    }

    /// Those of these lines that are a document's, and were not cut.
    pub fn whole_lines(&self, document: &Document) -> impl Iterator<Item = u32> {
        let is_same_file = self.path == document.path && self.revision == document.revision;
        let lines = (is_same_file && self.holds_in(document)).then(|| self.numbered());
        let whole = lines.into_iter().flatten().filter(|&(at, text)| document.line(at) == text);
        whole.map(|(number, _)| number)
    }

    /// Whether a document holds these lines at these numbers.
    pub fn holds_in(&self, document: &Document) -> bool {
        let same =
            |(number, text)| number <= document.line_count() && document.line(number) == text;
        self.version == document.version() || self.numbered().all(same)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Ledger {
    files: BTreeMap<String, Vec<Seen>>,
    commits: BTreeSet<String>,
    remarks: BTreeSet<u64>,
}

impl Ledger {
    pub fn record(&mut self, shown: Shown) {
        self.commits.extend(shown.commits);
        self.remarks.extend(shown.remarks);
        for seen in shown.lines {
            self.commits.extend(seen.revision.clone());
            self.files.entry(seen.path.clone()).or_default().push(seen);
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// All that was shown of a path, in any version.
    pub fn seen(&self, path: &str) -> &[Seen] {
        self.files.get(path).map_or(&[], Vec::as_slice)
    }

    /// Whether each of these lines of this text was shown, and in full.
    pub fn showed(&self, document: &Document, first: u32, last: u32) -> bool {
        let whole = self.whole_lines(document);
        (first..=last).all(|number| whole.contains(&number))
    }

    /// The lines of this text that were shown in full.
    pub fn whole_lines(&self, document: &Document) -> BTreeSet<u32> {
        self.seen(&document.path).iter().flat_map(|seen| seen.whole_lines(document)).collect()
    }

    /// The files whose text is no longer what the model last saw of them.
    pub fn changed_files(&self, view: &View) -> Vec<String> {
        let changed = |(path, seen): (&String, &Vec<Seen>)| {
            let last = seen.iter().rfind(|seen| seen.revision.is_none() && !seen.staged)?;
            match view.today().read_unstaged(path) {
                Ok(document) => (document.version() != last.version).then(|| path.clone()),
                Err(_) => Some(format!("{path} (no longer available)")),
            }
        };
        self.files.iter().filter_map(changed).collect()
    }

    /// The part of the ledger that an answer's checked citations and commits rest on.
    pub fn backing(&self, checked: &Checked) -> Shown {
        let mut shown = Shown::default();
        for citation in checked.citations.iter().filter(|citation| citation.is_checked()) {
            let wanted = citation.span.start_line..=citation.span.end_line;
            for seen in self
                .seen(&citation.span.path)
                .iter()
                .filter(|seen| seen.revision == citation.revision)
            {
                let cited = || seen.numbered().filter(|(number, _)| wanted.contains(number));
                if let Some((start_line, _)) = cited().next() {
                    let lines = cited().map(|(_, line)| line.to_owned()).collect();
                    shown.lines.push(Seen { start_line, lines, ..seen.clone() });
                }
            }
        }
        shown.commits = checked
            .commits
            .iter()
            .map(|commit| commit.id.clone())
            .filter(|id| self.has_commit(id))
            .collect();
        shown
    }

    pub fn has_remark(&self, hash: u64) -> bool {
        self.remarks.contains(&hash)
    }

    pub fn has_commits(&self) -> bool {
        !self.commits.is_empty()
    }

    pub(super) fn has_commit(&self, id: &str) -> bool {
        self.commits.iter().any(|shown| same_commit(shown, id))
    }

    pub(super) fn has_text(&self, text: &str) -> bool {
        self.files.values().flatten().flat_map(|seen| &seen.lines).any(|line| line.contains(text))
    }
}

impl ShownNumbers for Ledger {
    fn has_port(&self, number: u32) -> bool {
        // Not the end of a slice, nor what follows "import" or "support".
        pattern!(
            PORT,
            r"(?::|(?:\b|_)(?i:ports?|expose)(?:\b|_)\D{0,20}|[a-z]Port\D{0,20})(\d+)(?:[^\]\w.]|$)"
        );
        let digits = number.to_string();
        let lines = self.files.values().flatten().flat_map(|seen| &seen.lines);
        let mut holding = lines.filter(|line| line.contains(&digits));
        holding.any(|line| PORT.captures_iter(line).any(|found| found[1] == digits))
    }

    fn has_line(&self, number: u32) -> bool {
        self.files.values().flatten().any(|seen| seen.overlaps(number, number))
    }
}

/// Whether two ids, either of which may be shortened, can name one commit.
pub(super) fn same_commit(a: &str, b: &str) -> bool {
    a.starts_with(b) || b.starts_with(a)
}
