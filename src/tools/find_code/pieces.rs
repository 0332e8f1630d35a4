//! Lays ranked passages out for reading: each file's together, in order, with small holes filled.

use std::sync::Arc;

use crate::tools::Page;
use crate::workspace::Document;

/// So few lines cost no more than the heading that they save.
const MAX_GAP_LINES: u32 = 3;
/// A hole in a definition would cost a request to fill.
const MAX_HOLE_LINES: u32 = 24;
const MAX_TITLES: usize = 4;
/// A line's number and tab.
const NUMBER_BYTES: usize = 5;

#[derive(Clone)]
pub struct Piece {
    pub document: Arc<Document>,
    pub first: u32,
    pub last: u32,
    pub title: String,
}

impl Piece {
    pub fn new(document: &Arc<Document>, first: u32, last: u32, title: impl Into<String>) -> Self {
        Self {
            document: document.clone(),
            first: first.max(1),
            last: last.min(document.line_count()),
            title: title.into(),
        }
    }

    pub fn holds(&self, path: &str, line: u32) -> bool {
        self.document.path == path && (self.first..=self.last).contains(&line)
    }

    pub fn text(&self) -> &str {
        &self.document.text()[self.document.byte_range(self.first, self.last)]
    }

    fn printed_bytes(&self) -> usize {
        let numbers = (self.last + 1).saturating_sub(self.first) as usize * NUMBER_BYTES;
        self.text().len() + numbers + self.document.path.len() + self.title.len() + 16
    }
}

/// Prints as many of the pieces, which come best first, as fit.
pub fn print(page: &mut Page, pieces: &[Piece]) {
    let mut kept: Vec<Piece> = Vec::new();
    for piece in pieces {
        kept.push(piece.clone());
        let bytes: usize = joined(&kept).iter().map(Piece::printed_bytes).sum();
        if kept.len() > 1 && bytes > page.room() {
            kept.pop();
        }
    }
    let all_fit = joined(&kept)
        .iter()
        .all(|it| page.passage(&it.document, it.first, it.last, &it.title) == it.last);
    if !all_fit || kept.len() < pieces.len() {
        page.line("[The rest did not fit.]");
    }
}

/// Files stay in the order of their best pieces.
fn joined(pieces: &[Piece]) -> Vec<Piece> {
    let mut sorted: Vec<_> = pieces.iter().collect();
    sorted.sort_by_cached_key(|piece| {
        (pieces.iter().position(|it| it.document.path == piece.document.path), piece.first)
    });
    let mut runs: Vec<(Piece, Vec<&str>)> = Vec::new();
    for piece in sorted {
        let continues = |(run, titles): &&mut (Piece, Vec<&str>)| {
            let same_definition = titles.last() == Some(&piece.title.as_str());
            let gap = if same_definition { MAX_HOLE_LINES } else { MAX_GAP_LINES };
            run.document.path == piece.document.path && piece.first <= run.last + 1 + gap
        };
        let title = Some(piece.title.as_str()).filter(|title| !title.is_empty());
        match runs.last_mut().filter(continues) {
            Some((run, titles)) => {
                run.last = run.last.max(piece.last);
                titles.extend(title.filter(|title| !titles.contains(title)));
            }
            None => runs.push((piece.clone(), title.into_iter().collect())),
        }
    }
    let titled = |(run, mut titles): (Piece, Vec<&str>)| {
        if titles.len() > MAX_TITLES {
            titles.splice(MAX_TITLES.., ["…"]);
        }
        Piece { title: titles.join(", "), ..run }
    };
    runs.into_iter().map(titled).collect()
}
