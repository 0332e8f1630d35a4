//! What a reader of some code would ask for next: the constants and the short helpers that it uses.

use super::callees::{self, Callee};
use super::page::Page;
use super::pieces::{self, Piece};
use super::tool::Context;
use crate::search::Index;
use crate::search::outline::{Definition, Kind};
use crate::text::{pattern, word_starts};

const MAX_CONSTANTS: usize = 6;
const MAX_CONSTANT_LINES: u32 = 3;
const MAX_HELPERS: usize = 2;
/// For all the helpers of one function together.
const MAX_HELPER_BYTES: usize = 700;

/// Prints the constants and helpers of a piece that was just printed, as far as they are new and fit.
/// Returns the other definitions that it calls.
pub fn print(page: &mut Page, piece: &Piece, context: &Context) -> Vec<Piece> {
    let Called { helpers, others } = called(piece, context);
    let mut related = [constants(piece, &context.index), helpers].concat();
    related.retain(|it| {
        let is_shown = page.lines_shown(&it.document).contains(&it.last)
            || context.in_window.showed(&it.document, it.first, it.last);
        !is_shown && it.printed_bytes() < page.room()
    });

    pieces::print(page, &related);
    others
}

/// The short constants of a piece's own file that it uses and does not hold.
pub fn constants(piece: &Piece, index: &Index) -> Vec<Piece> {
    let is_constant = |it: &Definition| match it.kind {
        Kind::Field => !it.name.contains(char::is_lowercase),
        kind => kind == Kind::Constant,
    };
    let is_wanted = |it: &&Definition| {
        is_constant(it)
            && it.end_line - it.name_line < MAX_CONSTANT_LINES
            && !(piece.first..=piece.last).contains(&it.name_line)
            && word_starts(piece.text(), &it.name).next().is_some()
            && is_literal(piece.document.line(it.name_line))
    };

    let outline = index.outline(&piece.document);
    let used = outline.definitions.iter().filter(is_wanted).take(MAX_CONSTANTS);
    used.map(|it| Piece::new(&piece.document, it.name_line, it.end_line, "")).collect()
}

/// Whether a line gives a value worth seeing, unlike `logger = getLogger(__name__)`.
fn is_literal(line: &str) -> bool {
    let value = line.split_once('=').map_or(line, |(_, value)| value);
    let imports_it = value.contains("require(");
    value.contains(|c: char| c.is_ascii_digit() || "\"'[{".contains(c)) && !imports_it
        || !value.contains('(')
}

/// What a function calls.
#[derive(Default)]
pub struct Called {
    /// Short enough to show, surely the ones that are called, and with a say in what happens.
    pub helpers: Vec<Piece>,
    pub others: Vec<Piece>,
}

/// The definitions that a piece's function calls. Nothing, unless the piece holds most of one function.
pub fn called(piece: &Piece, context: &Context) -> Called {
    let outline = context.index.outline(&piece.document);
    let is_held = |it: &&Definition| {
        it.is_function() && piece.first <= it.name_line && it.end_line <= piece.last
    };
    let function = outline.definitions.iter().filter(is_held).max_by_key(|it| it.line_count());
    let Some(function) = function.filter(|it| it.line_count() * 2 >= piece.line_count()) else {
        return Called::default();
    };

    let (mut called, mut bytes) = (Called::default(), 0);
    for callee in callees::of(&piece.document, function, context) {
        let Callee { document, definition: callee, is_sure, is_result_used } = callee;
        if piece.holds(&document.path, callee.name_line) {
            continue;
        }
        let body = Piece { first: callee.name_line, ..Piece::of(&document, &callee) };
        let fits = bytes + body.printed_bytes() <= MAX_HELPER_BYTES;
        // A logger returns nothing and stops nothing.
        pattern!(STOPS, r"\b(?:raise|throw|panic|abort|exit|assert)\b");
        let decides = is_sure && (is_result_used || STOPS.is_match(body.text()));
        if callee.is_function() && decides && fits && called.helpers.len() < MAX_HELPERS {
            bytes += body.printed_bytes();
            called.helpers.push(body);
        } else {
            called.others.push(body);
        }
    }
    called
}
