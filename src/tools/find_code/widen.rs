//! Adds to the best passages what a reader would ask for next.

use super::Piece;
use crate::search::Index;
use crate::search::outline::{Definition, Kind};
use crate::text::word_starts;

/// This many of the best are completed to the ends of their functions.
const COMPLETED: usize = 2;
const MAX_FUNCTION_LINES: u32 = 80;
/// This many of the best come with the constants of their file that they use.
const EXPLAINED: usize = 6;
const MAX_CONSTANTS: usize = 8;
const MAX_CONSTANT_LINES: u32 = 3;

pub fn widen(mut pieces: Vec<Piece>, index: &Index) -> Vec<Piece> {
    let mut position = 0;
    // Past the best, the bare opening of a block says nothing.
    pieces.retain(|piece| {
        position += 1;
        let opens = ["{", "{}"].iter().any(|end| piece.text().trim_end().ends_with(end));
        position <= COMPLETED || piece.first < piece.last || !opens
    });
    let best = pieces.len().min(EXPLAINED);
    let (mut functions, mut constants) = (Vec::new(), Vec::new());
    for (position, piece) in pieces[..best].iter().enumerate() {
        let outline = index.outline(&piece.document);
        let lines = |it: &Definition| it.end_line - it.name_line + 1;
        let function = outline.enclosing(piece.last).filter(|it| {
            position < COMPLETED
                && matches!(it.kind, Kind::Function | Kind::Method)
                && lines(it) <= MAX_FUNCTION_LINES
        });
        functions.extend(function.map(|it| Piece {
            first: it.name_line,
            last: it.end_line,
            ..piece.clone()
        }));
        let used = outline.definitions.iter().filter(|it| {
            it.kind == Kind::Constant
                && lines(it) <= MAX_CONSTANT_LINES
                && !piece.holds(&piece.document.path, it.name_line)
                && word_starts(piece.text(), &it.name).next().is_some()
        });
        constants.extend(used.take(MAX_CONSTANTS).map(|it| {
            let first = it.start_line.max(it.name_line.saturating_sub(MAX_CONSTANT_LINES));
            Piece::new(&piece.document, first, it.end_line, "")
        }));
    }
    constants.truncate(MAX_CONSTANTS);
    pieces.splice(best..best, functions.into_iter().chain(constants));
    pieces
}
