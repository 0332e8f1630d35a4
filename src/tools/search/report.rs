//! Prints matches for a reader who pays for each token and each further request.

use rayon::prelude::*;

use super::tally::Tally;
use crate::search::outline::Outline;
use crate::search::{FileMatches, Pattern};
use crate::text::counted;
use crate::tools::{Context, Page};
use crate::workspace::Document;

const MAX_LINES: usize = 60;
const MAX_FILES: usize = 12;
/// So few matches come with the lines around them, which often saves a read.
const FEW_LINES: usize = 4;
const CONTEXT_LINES: u32 = 4;
const MAX_ROW_BYTES: usize = 180;
/// How much of a long line is shown before its match.
const LEAD_BYTES: usize = 60;

pub fn write(page: &mut Page, tally: &Tally<'_>, context: &Context) {
    let Tally { lines, files, .. } = *tally;
    let matches = if lines == 1 { "match" } else { "matches" };

    page.line(format!("{lines} text {matches} in {}: {}", counted(files, "file"), tally.folders()));
    let best = tally.best_files();
    let shown = &best[..best.len().min(MAX_FILES)];
    let printed_with =
        |quota: usize| shown.iter().map(|kept| kept.lines.len().min(quota)).sum::<usize>();
    let quota =
        (1..=MAX_LINES).take_while(|&quota| printed_with(quota) <= MAX_LINES).last().unwrap_or(1);
    let outlines: Vec<_> =
        shown.par_iter().map(|kept| context.index.outline(&kept.document)).collect();
    let (mut printed, mut started) = (0, 0);
    for (matches, outline) in shown.iter().zip(&outlines) {
        let count = file(page, matches, outline, tally, quota);
        if count == 0 {
            break;
        }
        (printed, started) = (printed + count, started + 1);
    }
    if printed < lines {
        let name = |kept: &&FileMatches| format!("{} {}", kept.document.path, kept.lines.len());
        let next: Vec<_> = best[started..].iter().map(name).collect();
        page.line(format!(
            "[{} more are not shown: narrow the pattern, or give a glob.]",
            lines - printed
        ));
        if !next.is_empty() {
            page.line(format!("Next files: {}", next.join(", ")));
        }
    }
}

/// Prints up to `quota` of a file's matches, and returns how many fitted.
fn file(
    page: &mut Page,
    matches: &FileMatches,
    outline: &Outline,
    tally: &Tally<'_>,
    quota: usize,
) -> usize {
    let FileMatches { document, lines } = matches;
    let mut chosen: Vec<_> = lines.iter().take(quota).map(|line| line.number).collect();
    chosen.sort_unstable();
    let mut section = Page::new(page.room());
    let count = if chosen.len() < lines.len() {
        format!(" ({} of {})", chosen.len(), lines.len())
    } else {
        String::new()
    };
    section.line(format!("## {}{count}{}", document.path, Page::remarks(document)));
    let margin = if tally.lines <= FEW_LINES { CONTEXT_LINES } else { 0 };
    let (mut owner, mut next) = (None, 1);
    let fitted = chosen.iter().take_while(|&&number| {
        let enclosing =
            outline.enclosing(number).map(|it| (it.qualified.as_str(), it.name_line, it.end_line));
        // A one-line definition with no owner is its own heading.
        let enclosing = enclosing.filter(|&(name, first, last)| first < last || name.contains('.'));
        if enclosing != owner && number >= next {
            section.line(enclosing.map_or("at the top level".into(), |(name, first, last)| {
                format!("in {name} {first}-{last}")
            }));
            owner = enclosing;
        }
        let around =
            number.saturating_sub(margin).max(next)..=(number + margin).min(document.line_count());
        next = next.max(around.end() + 1);
        around
            .into_iter()
            .all(|number| row(&mut section, document, number, tally.pattern, margin > 0))
    });
    let fitted = fitted.count();
    if fitted > 0 {
        page.append(section);
    }
    fitted
}

/// A long line is cut around its match.
fn row(
    page: &mut Page,
    document: &Document,
    number: u32,
    pattern: &Pattern,
    keeps_indent: bool,
) -> bool {
    let line = document.line(number).trim_end();
    let indent = if keeps_indent { 0 } else { line.len() - line.trim_start().len() };
    let start = match pattern.find(line).filter(|found| found.end > indent + MAX_ROW_BYTES) {
        Some(found) => line.floor_char_boundary(found.start.saturating_sub(LEAD_BYTES)).max(indent),
        None => indent,
    };
    let end = line.floor_char_boundary(start + MAX_ROW_BYTES);
    let cut = |is_cut: bool| if is_cut { "…" } else { "" };
    let row =
        format!("{number}\t{}{}{}", cut(start > indent), &line[start..end], cut(end < line.len()));
    page.cited(
        document,
        number,
        if start > indent { &line[start..end] } else { &line[..end] },
        &row,
    )
}
