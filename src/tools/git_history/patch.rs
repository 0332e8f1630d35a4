//! Prints one file's hunks. Each line has its number in the version that it belongs to.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::git::{FileDiff, touch};
use crate::search::outline::{Kind, Outline, outline};
use crate::sourced::{Sourced, from_file, sourced};
use crate::text::clip;
use crate::tools::Page;
use crate::workspace::Document;

/// What one file may take in an entry of a log.
pub const EXCERPT_BYTES: usize = 1500;

/// A changed line of a minified file is the whole file.
const MAX_LINE_BYTES: usize = 300;

const CUT_REMARK_BYTES: usize = 30;

#[derive(Clone, Copy)]
pub struct PatchStyle {
    context_lines: u32,
    /// Removed lines come first, so without a limit they could crowd out what replaced them.
    max_removed_lines: u32,
    names_definitions: bool,
}

impl PatchStyle {
    pub const FULL: Self =
        Self { context_lines: 2, max_removed_lines: 40, names_definitions: true };
    /// For when not everything fits.
    pub const TIGHT: Self = Self { context_lines: 0, max_removed_lines: 8, ..Self::FULL };
    /// For chosen hunks, whose neighbours may be changed lines too.
    pub const EXCERPT: Self =
        Self { context_lines: 0, max_removed_lines: 8, names_definitions: false };
}

/// About how many bytes `diff` takes.
pub fn size(diff: &FileDiff, style: PatchStyle) -> usize {
    let bytes = |document: &Document, lines: Range<u32>| -> usize {
        lines.map(|line| document.line(line).len().min(MAX_LINE_BYTES) + 8).sum()
    };
    let PatchStyle { context_lines, max_removed_lines, .. } = style;
    let hunks = diff.hunks.iter().map(|hunk| {
        let old = hunk.old.start..hunk.old.end.min(hunk.old.start + max_removed_lines);
        let new = hunk.new.start.saturating_sub(context_lines)..hunk.new.end + context_lines;
        let sides = [(&diff.old, old), (&diff.new, new)].into_iter();
        sides.filter_map(|(side, lines)| Some(bytes(side.as_ref()?, lines))).sum::<usize>() + 60
    });
    hunks.sum::<usize>() + 200
}

/// Prints at most `max_bytes` of a diff, and says where it was cut. True if it was not.
pub fn print_within(page: &mut Page, max_bytes: usize, diff: &FileDiff, style: PatchStyle) -> bool {
    let floor = floor(page, max_bytes);
    if diff.hunks.is_empty() || page.room() == 0 {
        return diff.hunks.is_empty();
    }
    page.say(heading(diff));
    let printed = Printer { page, floor, diff, style }.hunks();
    printed.map_err(|line| page.say(sourced!("[cut at line {}]", line))).is_ok()
}

/// In place of hunks that are far too long, prints the first line of each definition that they
/// add, remove or change. False, with nothing printed, if they touch none.
pub fn print_digest(page: &mut Page, max_bytes: usize, diff: &FileDiff) -> bool {
    let [before, after] = [&diff.old, &diff.new].map(|side| {
        let mut definitions = side.as_deref().map(outline).unwrap_or_default().definitions;
        definitions.retain(|it| it.kind != Kind::Field);
        definitions
    });
    let changes = |lines: Range<u32>| diff.hunks.iter().any(|hunk| touch(&hunk.new, &lines));
    let changed = after.iter().filter(|it| changes(it.start_line..it.end_line + 1)).map(|it| {
        let sign = if changes(it.name_line..it.name_line + 1) { "+" } else { "" };
        (diff.new.as_deref(), it.name_line, sign)
    });
    let kept: FxHashSet<&str> = after.iter().map(|it| it.qualified.as_str()).collect();
    let removed = before.iter().filter(|it| !kept.contains(it.qualified.as_str()));
    let mut rows =
        changed.chain(removed.map(|it| (diff.old.as_deref(), it.name_line, "-"))).peekable();
    if rows.peek().is_none() {
        return false;
    }

    let floor = floor(page, max_bytes);
    page.say(sourced!("{}, its changed definitions only", heading(diff)));
    let mut printer = Printer { page, floor, diff, style: PatchStyle::FULL };
    if rows.any(|(side, line, sign)| printer.rows(side, line..line + 1, sign).is_err()) {
        page.say("[and more]");
    }
    true
}

fn floor(page: &Page, max_bytes: usize) -> usize {
    (page.room() + CUT_REMARK_BYTES).saturating_sub(max_bytes)
}

fn heading(diff: &FileDiff) -> Sourced {
    let of_side = |side: &Document| from_file(side, format!("## {}", side.label()));
    let has_removed = diff.hunks.iter().any(|hunk| !hunk.old.is_empty());
    match (&diff.old, &diff.new) {
        (Some(old), Some(new)) if has_removed => {
            let path = if old.path == new.path { "" } else { &old.path };
            let revision = old.revision.as_deref().unwrap_or_default();
            sourced!("{} {}", of_side(new), from_file(old, format!("(- lines: {path}@{revision})")))
        }
        (old, new) => new.as_deref().or(old.as_deref()).map(of_side).unwrap_or_default(),
    }
}

struct Printer<'a> {
    page: &'a mut Page,
    /// The room that must be left on the page.
    floor: usize,
    diff: &'a FileDiff,
    style: PatchStyle,
}

impl Printer<'_> {
    /// Fails with the first line that did not fit.
    fn hunks(&mut self) -> Result<(), u32> {
        let FileDiff { old, new, hunks } = self.diff;
        let (old, new) = (old.as_deref(), new.as_deref());
        let names = new.filter(|_| self.style.names_definitions && old.is_some());
        let names = names.map_or_else(Outline::default, outline);

        let mut next = None;
        for (index, hunk) in hunks.iter().enumerate() {
            let start =
                hunk.new.start.saturating_sub(self.style.context_lines).max(next.unwrap_or(1));
            let around = names.enclosing(hunk.new.start).filter(|it| it.name_line < start);
            match new.zip(around) {
                _ if next == Some(start) => {}
                Some((new, definition)) => {
                    self.page.about(new, format!("@@ {}", definition.qualified))
                }
                None if next.is_some() => self.page.say("@@"),
                None => {}
            }

            self.rows(new, start..hunk.new.start, "")?;
            // A deleted file has nothing after its removed lines.
            let limit = new.map_or(u32::MAX, |_| hunk.old.start + self.style.max_removed_lines);
            self.rows(old, hunk.old.start..hunk.old.end.min(limit), "-")
                .map_err(|line| new.map_or(line, |_| hunk.new.start))?;
            if limit < hunk.old.end {
                self.page.say(sourced!("[and through line {} removed]", hunk.old.end - 1));
            }
            self.rows(new, hunk.new.clone(), "+")?;
            let following = hunks.get(index + 1).map_or(u32::MAX, |it| it.new.start);
            let end = following.min(hunk.new.end + self.style.context_lines);
            self.rows(new, hunk.new.end..end, "")?;
            next = Some(end);
        }
        Ok(())
    }

    fn rows(&mut self, side: Option<&Document>, lines: Range<u32>, sign: &str) -> Result<(), u32> {
        let Some(document) = side else { return Ok(()) };
        for number in lines.start..lines.end.min(document.line_count() + 1) {
            let line = clip(document.line(number), MAX_LINE_BYTES);
            let row = format!("{sign}{number}\t{line}");
            if self.page.room() < self.floor + row.len()
                || !self.page.cited(document, number, line.kept, &row)
            {
                return Err(number);
            }
        }
        Ok(())
    }
}
