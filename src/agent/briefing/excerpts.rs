//! How much to show of a file, or around some of its lines.

use std::sync::Arc;

use super::evidence::{Body, Evidence};
use crate::search::Index;
use crate::search::outline::Definition;
use crate::sourced::{from_path, sourced};
use crate::tools::pieces::Piece;
use crate::workspace::Document;

const NEAR_LINES: u32 = 12;
const MAX_WHOLE_FILE_LINES: u32 = 200;
const FILE_START_LINES: u32 = 30;
const MAX_OUTLINE_LINES: usize = 60;

/// Some lines with their enclosing definition, if that is at most `whole` lines longer.
pub fn around(
    document: &Arc<Document>,
    first: u32,
    last: u32,
    whole: u32,
    index: &Index,
) -> Vec<Piece> {
    let outline = index.outline(document);
    let holds = |it: &&Definition| it.start_line <= first && last <= it.end_line;
    let definition =
        outline.enclosing(first).filter(holds).or_else(|| outline.definitions.iter().rfind(holds));
    let near = NEAR_LINES.min(whole / 3);
    let (from, to) = (first.saturating_sub(near), last.saturating_add(near));

    match definition {
        None => vec![Piece::new(document, from, to, "")],
        Some(it) if it.end_line - it.start_line <= last - first + whole => {
            vec![Piece::new(document, it.start_line, it.end_line, &it.qualified)]
        }
        Some(it) => {
            let piece = |first, last| Piece::new(document, first, last, &it.qualified);
            let head = (it.name_line < from).then(|| piece(it.name_line, it.name_line));
            head.into_iter().chain([piece(from.max(it.start_line), to.min(it.end_line))]).collect()
        }
    }
}

/// A file whole if it is short, else its start and what it defines.
pub fn add_file(evidence: &mut Evidence, document: &Arc<Document>, index: &Index) {
    let count = document.line_count();
    let title = sourced!(
        "{} ({} lines), which the question names",
        from_path(&document.path, &document.path),
        count
    );
    if count <= MAX_WHOLE_FILE_LINES {
        return evidence.add_passages(title, vec![Piece::new(document, 1, count, "")]);
    }
    evidence.add_passages(title, vec![Piece::new(document, 1, FILE_START_LINES, "")]);

    let outline = index.outline(document);
    let mut definitions: Vec<_> = outline.definitions.iter().collect();
    if definitions.len() > MAX_OUTLINE_LINES {
        definitions.retain(|it| it.parent.is_none());
    }
    let lines = definitions.iter().map(|it| Piece::new(document, it.name_line, it.name_line, ""));
    evidence.add("Its outline", Body::Lines(lines.take(MAX_OUTLINE_LINES).collect()));
}
