//! Prints one file's hunks. Each line has its number in the version that it belongs to.

use std::ops::Range;

use crate::git::FileDiff;
use crate::search::outline::{Outline, outline};
use crate::sourced::{Sourced, from_file, sourced};
use crate::text::clip;
use crate::tools::Page;
use crate::workspace::Document;

/// What one file may take in an entry of a log.
pub const EXCERPT_BYTES: usize = 1500;

/// A changed line of a minified file is the whole file.
const MAX_LINE_BYTES: usize = 300;

#[derive(Clone, Copy)]
pub struct PatchStyle {
    context_lines: u32,
    /// Removed lines come first, so without a limit they could crowd out what replaced them.
    max_removed_lines: u32,
}

impl PatchStyle {
    /// With most of a function around its hunks, which saves reading it.
    pub const WIDE: Self = Self { context_lines: 30, ..Self::FULL };
    pub const FULL: Self = Self { context_lines: 2, max_removed_lines: 40 };
    /// For when not everything fits, and for chosen hunks, whose neighbours may be changed lines too.
    pub const TIGHT: Self = Self { context_lines: 0, max_removed_lines: 8 };

    pub fn without_context(self) -> Self {
        Self { context_lines: 0, ..self }
    }
}

/// One line of a patch.
pub enum PatchLine<'a> {
    /// Lines are left out above this one.
    Gap(u32),
    /// Its sign is `+`, `-` or nothing.
    Code(&'a Document, u32, &'static str),
    /// The last of the removed lines that are left out.
    RemovedThrough(u32),
}

/// Some hunks of a file, and how to show them.
#[derive(Clone)]
pub struct Patch {
    pub diff: FileDiff,
    pub style: PatchStyle,
    /// The new lines that may serve as context.
    pub within: Range<u32>,
}

impl Patch {
    pub fn of(diff: &FileDiff, style: PatchStyle) -> Self {
        Self { diff: diff.clone(), style, within: 1..u32::MAX }
    }

    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        self.lines().map(|line| line.bytes()).sum()
    }

    /// Its first lines that fit, and the number of the line at which it was cut, if it was.
    pub fn fitting(&self, mut max_bytes: usize) -> (Vec<PatchLine<'_>>, Option<u32>) {
        let (mut lines, mut next) =
            (Vec::new(), self.diff.hunks.first().map_or(1, |it| it.new.start));
        for line in self.lines() {
            match line {
                PatchLine::Gap(number) => next = number,
                // A deleted file has only removed lines.
                PatchLine::Code(_, number, sign) if sign != "-" || self.diff.new.is_none() => {
                    next = number
                }
                _ => {}
            }
            let Some(left) = max_bytes.checked_sub(line.bytes()) else {
                return (lines, Some(next));
            };
            max_bytes = left;
            lines.push(line);
        }
        (lines, None)
    }

    fn lines(&self) -> impl Iterator<Item = PatchLine<'_>> {
        fn code<'a>(
            side: Option<&'a Document>,
            lines: Range<u32>,
            sign: &'static str,
        ) -> impl Iterator<Item = PatchLine<'a>> {
            let existing = move |it: &'a Document| {
                (lines.start..lines.end.min(it.line_count() + 1))
                    .map(move |at| PatchLine::Code(it, at, sign))
            };
            side.into_iter().flat_map(existing)
        }

        let Self { diff: FileDiff { old, new, hunks }, style, within } = self;
        let (old, new, mut next) = (old.as_deref(), new.as_deref(), None);
        hunks.iter().enumerate().flat_map(move |(index, hunk)| {
            let start = hunk
                .new
                .start
                .saturating_sub(style.context_lines)
                .max(next.unwrap_or(within.start));
            let following = hunks.get(index + 1).map_or(within.end, |it| it.new.start);
            let end = following.min(hunk.new.end + style.context_lines).max(hunk.new.end);
            let limit = new.map_or(u32::MAX, |_| hunk.old.start + style.max_removed_lines);

            let gap = (next.replace(end) != Some(start)).then_some(PatchLine::Gap(start));
            (gap.into_iter())
                .chain(code(new, start..hunk.new.start, ""))
                .chain(code(old, hunk.old.start..hunk.old.end.min(limit), "-"))
                .chain((limit < hunk.old.end).then(|| PatchLine::RemovedThrough(hunk.old.end - 1)))
                .chain(code(new, hunk.new.clone(), "+"))
                .chain(code(new, hunk.new.end..end, ""))
        })
    }

    /// Prints at most `max_bytes` of it, and says where it was cut. True if it was not.
    pub fn print(&self, page: &mut Page, max_bytes: usize, names: &Outline) -> bool {
        let (lines, mut cut) = self.fitting(max_bytes.min(page.room()));
        for (index, line) in lines.into_iter().enumerate() {
            match line {
                PatchLine::Gap(start) => {
                    let around = names.enclosing(start + self.style.context_lines);
                    match around.filter(|it| it.name_line < start).zip(self.diff.new.as_ref()) {
                        Some((it, new)) => page.about(new, format!("@@ {}", it.qualified)),
                        None if index > 0 => page.say("@@"),
                        None => {}
                    }
                }
                PatchLine::RemovedThrough(last) => {
                    page.say(sourced!("[and through line {} removed]", last))
                }
                PatchLine::Code(document, number, sign) => {
                    let line = clip(document.line(number), MAX_LINE_BYTES);
                    if !page.cited(document, number, line.kept, &format!("{sign}{number}\t{line}"))
                    {
                        cut = Some(number);
                        break;
                    }
                }
            }
        }
        cut.map(|line| page.say(sourced!("[cut at line {}]", line))).is_none()
    }
}

impl PatchLine<'_> {
    fn bytes(&self) -> usize {
        match self {
            Self::Gap(_) => 3,
            Self::Code(document, number, _) => document.line(*number).len().min(MAX_LINE_BYTES) + 8,
            Self::RemovedThrough(_) => 32,
        }
    }
}

/// Prints the hunks that a commit is listed for, under their file's heading.
pub fn print_excerpt(page: &mut Page, max_bytes: usize, diff: &FileDiff) {
    if !diff.hunks.is_empty() && page.room() > 0 {
        page.say(heading(diff));
        Patch::of(diff, PatchStyle::TIGHT).print(page, max_bytes, &Outline::default());
    }
}

/// Prints as much of a file's diff as fits. True if all of it did.
pub fn print_file(page: &mut Page, diff: &FileDiff) -> bool {
    if !diff.hunks.is_empty() {
        page.say(heading(diff));
    }
    let names = diff.old.as_ref().and(diff.new.as_deref()).map_or_else(Outline::default, outline);
    Patch::of(diff, PatchStyle::FULL).print(page, usize::MAX, &names)
}

pub fn heading(diff: &FileDiff) -> Sourced {
    let has_removed = diff.hunks.iter().any(|hunk| !hunk.old.is_empty());
    match (&diff.old, &diff.new) {
        (Some(old), Some(new)) if has_removed => {
            let path = if old.path == new.path { "" } else { &old.path };
            let revision = old.revision.as_deref();
            let text =
                format!("## {} (- lines: {path}@{})", new.label(), revision.unwrap_or_default());
            from_file(new, text).also_from(&old.path, revision)
        }
        (old, new) => {
            let latest = new.as_ref().or(old.as_ref());
            latest.map(|it| from_file(it, format!("## {}", it.label()))).unwrap_or_default()
        }
    }
}
