//! Prints matches for a reader who pays for each token and each further request.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::tally::MatchTally;
use super::units;
use crate::search::outline::Outline;
use crate::search::{FileMatches, Pattern, Role, role};
use crate::sourced::{Sourced, from_no_file, from_path, sourced};
use crate::text::counted;
use crate::tools::pieces::short_name;
use crate::tools::{Context, Page};
use crate::workspace::Document;

const MAX_MATCHES: usize = 40;
/// Beside matches in source and settings, those in tests and documents get this many lines, or as many
/// as bring the total to [`SOME_MATCHES`].
const MAX_LESSER_MATCHES: usize = 4;
const MAX_FILES_NAMED: usize = 6;
/// So few matches come with their whole definition, or else with some lines on each side.
const FEW_MATCHES: usize = 4;
const MAX_ENCLOSING_LINES: u32 = 24;
const MARGIN_LINES: u32 = 4;
/// Up to this many matches come with the line after them.
const SOME_MATCHES: usize = 16;
/// A match brings the small unit that it is in, while lines are left for that.
const LINES_FOR_UNITS: u32 = 70;
/// So few of a file's matches cost less than a request for them.
const MAX_REMAINDER: usize = 2;
const ROWS_FOR_REMAINDERS: usize = 10;
const MAX_ROW_BYTES: usize = 180;
/// A line of prose is a paragraph. So many of them are shown whole.
const WHOLE_PARAGRAPHS: usize = 6;
const MAX_PARAGRAPH_BYTES: usize = 1200;
/// How much of a long line is shown before its match.
const BYTES_BEFORE_MATCH: usize = 60;

/// A file's matches, and which of them are to be shown.
struct FileShare<'a> {
    role: Role,
    document: &'a Document,
    total: usize,
    /// The best first.
    new: Vec<u32>,
    /// Those that another result of the reply holds.
    elsewhere: Vec<u32>,
    /// It is a test or a document, and source or settings match too.
    is_lesser: bool,
}

struct Report<'a> {
    pattern: &'a Pattern,
    /// How many matches are to be shown, apart from the lesser ones.
    main_matches: usize,
    lines_for_units: u32,
    paragraphs_left: usize,
}

pub fn write(page: &mut Page, tally: &MatchTally<'_>, context: &Context) {
    let MatchTally { lines, files, pattern, .. } = *tally;
    let matches = if lines == 1 { "match" } else { "matches" };
    let files = from_no_file(counted(files, "file"));
    page.say(sourced!("{} text {} in {}: {}", lines, matches, files, tally.folders()));

    let best = tally.best_files();
    let shares = share_out(best.iter().map(|&(role, it)| FileShare::new(role, it, page)).collect());
    let outline = |share: &FileShare| context.index.outline(share.document);
    let outlines: Vec<_> = shares.par_iter().map(outline).collect();
    let main_matches = shares.iter().filter(|it| !it.is_lesser).map(|it| it.new.len()).sum();

    let mut report = Report {
        pattern,
        main_matches,
        lines_for_units: LINES_FOR_UNITS,
        paragraphs_left: WHOLE_PARAGRAPHS,
    };
    let counts = shares.iter().zip(&outlines).map(|(it, outline)| report.file(page, it, outline));
    let counts: Vec<_> = counts.take_while(|&count| count > 0).collect();

    let left_out = lines - counts.iter().sum::<usize>();
    if left_out > 0 {
        page.say(sourced!(
            "[{} more are not shown: narrow the pattern, or give a glob.]",
            left_out
        ));
    }
    if left_out > 0 && (1..lines).contains(&tally.derived_lines) {
        page.say(sourced!(
            "{} are in copies, translations or generated files.",
            tally.derived_lines
        ));
    }
    let next = best[counts.len()..].iter().take(MAX_FILES_NAMED);
    let next = next.map(|(_, FileMatches { document, lines })| {
        from_path(&document.path, format!("{} {}", document.path, lines.len()))
    });
    let next = Sourced::join(next, ", ");
    if !next.is_empty() {
        page.say(sourced!("Next files: {}", next));
    }
}

/// Every source and settings file gets a line before any gets two. Tests and documents get what is
/// left, and copies only if nothing else matches.
fn share_out(mut files: Vec<FileShare<'_>>) -> Vec<FileShare<'_>> {
    if files.iter().any(|it| it.role != Role::Derived) {
        files.retain(|it| it.role != Role::Derived);
    }
    let mut lesser = match files.partition_point(|it| it.role <= Role::Config) {
        0 => Vec::new(),
        main => files.split_off(main),
    };

    let rows = cut_evenly(&mut files, MAX_MATCHES);
    let lesser_rows = MAX_LESSER_MATCHES.max(SOME_MATCHES.saturating_sub(rows));
    cut_evenly(&mut lesser, lesser_rows.min(MAX_MATCHES.saturating_sub(rows)));
    files.extend(lesser.into_iter().map(|it| FileShare { is_lesser: true, ..it }));
    files
}

/// Leaves the files about so many new matches in all, and returns how many they have.
fn cut_evenly(files: &mut Vec<FileShare<'_>>, rows: usize) -> usize {
    files.truncate(rows);
    let total = |quota: usize| files.iter().map(|it| it.new.len().min(quota)).sum::<usize>();
    let quota = (1..=rows).take_while(|&quota| total(quota) <= rows).last().unwrap_or(1);

    let mut spare_rows = ROWS_FOR_REMAINDERS;
    for file in files.iter_mut() {
        match file.new.len().saturating_sub(quota) {
            remainder if remainder <= MAX_REMAINDER.min(quota).min(spare_rows) => {
                spare_rows -= remainder
            }
            _ => file.new.truncate(quota),
        }
    }
    files.iter().map(|it| it.new.len()).sum()
}

impl<'a> FileShare<'a> {
    fn new(role: Role, matches: &'a FileMatches, page: &Page) -> Self {
        let FileMatches { document, lines } = matches;
        let shown = page.lines_shown(document);
        let numbers = lines.iter().map(|line| line.number).take(shown.len() + MAX_MATCHES);
        let (elsewhere, new) = numbers.partition(|number| shown.contains(number));
        Self { role, document, total: lines.len(), new, elsewhere, is_lesser: false }
    }
}

impl Report<'_> {
    /// Prints a file's share of the matches, and returns how many the model now has.
    fn file(&mut self, page: &mut Page, share: &FileShare<'_>, outline: &Outline) -> usize {
        let FileShare { document, total, new, elsewhere, .. } = share;
        let mut section = Page::new(page.room());
        let count = new.len() + elsewhere.len();
        let count = if count < *total { format!(" ({count} of {total})") } else { String::new() };
        section
            .about(document, format!("## {}{count}{}", document.label(), Page::remarks(document)));
        if !elsewhere.is_empty() {
            let numbers: Vec<_> = elsewhere.iter().take(MAX_MATCHES).map(u32::to_string).collect();
            section.shown_elsewhere(document, &numbers.join(", "));
        }

        let (mut printed, mut heading) = (page.lines_shown(document), None);
        let fitted = BTreeSet::from_iter(new).into_iter().take_while(|&&number| {
            if printed.contains(&number) {
                return true;
            }
            let enclosing = heading_for(document, outline, number);
            if enclosing != heading {
                section.about(document, enclosing.as_deref().unwrap_or("at the top level"));
                heading = enclosing;
            }

            let around = match share.is_lesser {
                true if share.role == Role::Test || self.main_matches > SOME_MATCHES => None,
                true => self.unit(document, outline, number),
                false => Some(self.around(document, outline, number)),
            };
            let around = around.unwrap_or(number..=number);
            let keeps_indent =
                around.end() - around.start() > 1 || self.main_matches <= FEW_MATCHES;
            let mut unprinted = around.filter(|&line| printed.insert(line));
            unprinted.all(|line| self.row(&mut section, document, line, keeps_indent))
        });

        let fitted = fitted.count() + elsewhere.len();
        if fitted > 0 {
            page.append(section);
        }
        fitted
    }

    /// The lines that are shown for a match, which should save a read.
    fn around(&mut self, document: &Document, outline: &Outline, line: u32) -> RangeInclusive<u32> {
        if self.main_matches <= FEW_MATCHES {
            let is_short = |it: &&_| (2..=MAX_ENCLOSING_LINES).contains(&units::length(it));
            let enclosing =
                outline.enclosing(line).filter(is_short).map(|it| units::whole(it, line));
            let unit = enclosing.or_else(|| self.unit(document, outline, line));
            let last = (line + MARGIN_LINES).min(document.line_count());
            return unit.unwrap_or(line.saturating_sub(MARGIN_LINES).max(1)..=last);
        }
        if let Some(unit) = self.unit(document, outline, line) {
            return unit;
        }

        let next_says_something = document.line(line + 1).contains(char::is_alphanumeric);
        line..=line + u32::from(self.main_matches <= SOME_MATCHES && next_says_something)
    }

    fn unit(
        &mut self,
        document: &Document,
        outline: &Outline,
        line: u32,
    ) -> Option<RangeInclusive<u32>> {
        let unit = units::around(document, outline, line)?;
        self.lines_for_units = self.lines_for_units.checked_sub(unit.end() - unit.start())?;
        Some(unit)
    }

    /// A long line is cut around its match.
    fn row(
        &mut self,
        page: &mut Page,
        document: &Document,
        number: u32,
        keeps_indent: bool,
    ) -> bool {
        let line = document.line(number).trim_end();
        let indent = if keeps_indent { 0 } else { line.len() - line.trim_start().len() };
        let is_paragraph = (MAX_ROW_BYTES..=MAX_PARAGRAPH_BYTES).contains(&line.len())
            && role(&document.path) == Role::Other
            && self.paragraphs_left > 0;
        self.paragraphs_left -= usize::from(is_paragraph);
        let max_bytes = if is_paragraph { MAX_PARAGRAPH_BYTES } else { MAX_ROW_BYTES };

        let start = match self.pattern.find(line).filter(|it| it.end > indent + max_bytes) {
            Some(found) => {
                line.floor_char_boundary(found.start.saturating_sub(BYTES_BEFORE_MATCH)).max(indent)
            }
            None => indent,
        };
        let end = line.floor_char_boundary(start + max_bytes);

        let cut = |is_cut: bool| if is_cut { "…" } else { "" };
        let (kept, before, after) = (&line[start..end], cut(start > indent), cut(end < line.len()));
        let seen = if start > indent { kept } else { &line[..end] };
        page.cited(document, number, seen, &format!("{number}\t{before}{kept}{after}"))
    }
}

/// Names the definition that holds a line. A one-line definition with no owner is its own heading.
fn heading_for(document: &Document, outline: &Outline, line: u32) -> Option<String> {
    let it =
        outline.enclosing(line).filter(|it| it.name_line < it.end_line || it.owner().is_some())?;
    Some(format!("in {} {}-{}", short_name(document, it), it.name_line, it.end_line))
}
