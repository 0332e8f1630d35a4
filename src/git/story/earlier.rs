//! Finds some code in the version before a commit, even if the commit renamed or moved it.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::compare::{Correspondence, LineChange, TokenizedCode, likeness};
use crate::citation::follow::Comments;
use crate::git::{FormerHome, Hunk, PastFile, touch};
use crate::search::outline::{Definition, Kind, Outline, outline};
use crate::workspace::Document;
use crate::workspace::secrets::MASK;

/// How alike a definition that vanished must be to one that appeared, to be the same one.
const MIN_LIKENESS: f32 = 0.65;
const MIN_LIKENESS_OF_NAMESAKE: f32 = 0.25;

/// The longest lines of some code are the ones by which another file is known to have held it.
const MAX_TELLING_LINES: usize = 8;
const MIN_TELLING_BYTES: usize = 16;

/// Some code, in one version of its file.
#[derive(Clone)]
pub struct TracedCode {
    pub document: Arc<Document>,
    pub lines: Range<u32>,
    /// If the lines are a whole definition.
    pub definition: Option<Definition>,
    /// They count if the code is nothing else.
    pub comments: Comments,
}

/// The same code before a change.
pub struct Earlier {
    pub file: PastFile,
    pub traced: TracedCode,
    /// What became of each of the later lines.
    pub line_changes: Vec<(u32, LineChange)>,
    /// What changed besides comments and layout. It is empty if only the blocks' depth did.
    pub hunks: Vec<Hunk>,
    pub does_the_same: bool,
}

impl TracedCode {
    pub fn of(document: &Arc<Document>, definition: &Definition) -> Self {
        let traced = Self::plain(document, lines_of(definition));
        Self { definition: Some(definition.clone()), ..traced }
    }

    /// Lines that hold one definition and nothing else are followed as that definition.
    pub fn at(document: &Arc<Document>, lines: Range<u32>) -> Result<Self> {
        let traced = Self::plain(document, lines);
        let code = traced.code().0;
        let (Some(first), Some(last)) = (code.first(), code.last()) else {
            bail!("there is nothing on those lines: name one that is not blank");
        };

        let is_selected = |it: &&Definition| {
            traced.comments == Comments::Dropped
                && (it.start_line..=it.name_line).contains(&first.number)
                && it.end_line == last.number
        };
        let outline = outline(document);
        Ok(outline
            .definitions
            .iter()
            .find(is_selected)
            .map_or(traced.clone(), |it| Self::of(document, it)))
    }

    /// Lines that are followed as lines, whatever they define.
    pub fn plain(document: &Arc<Document>, lines: Range<u32>) -> Self {
        let code = TokenizedCode::of(document, 1..lines.end, Comments::Dropped);
        let has_code = code.0.last().is_some_and(|last| lines.contains(&last.number));
        let comments = if has_code { Comments::Dropped } else { Comments::Kept };
        Self { document: document.clone(), lines, definition: None, comments }
    }

    /// The same text, at other lines of another version. Its owner may have another name there.
    pub fn shifted_to(&self, document: &Arc<Document>, lines: Range<u32>) -> Self {
        let definition = self.definition.clone().map(|old| {
            let name_line = old.name_line - old.start_line + lines.start;
            let is_it = |it: &Definition| it.name_line == name_line && it.name == old.name;
            // Parsing is most of a story's time, and is needed only for an owner's name.
            let found =
                old.parent.and_then(|_| outline(document).definitions.into_iter().find(is_it));
            let (start_line, end_line) = (lines.start, lines.end - 1);
            Definition { start_line, name_line, end_line, ..found.unwrap_or(old) }
        });
        Self { document: document.clone(), lines, definition, comments: self.comments }
    }

    /// Read from the top of the file, as the lines may lie in a long comment or string.
    pub fn code(&self) -> TokenizedCode {
        let mut code = TokenizedCode::of(&self.document, 1..self.lines.end, self.comments);
        code.0.retain(|line| self.lines.contains(&line.number));
        code
    }

    /// The code in the same file before the change.
    pub fn in_same_file(&self, old: &PastFile) -> Option<Earlier> {
        let before = outline(&old.document);
        let by_name = self.holder().and_then(|holder| {
            let namesakes = before.definitions.iter().filter(|it| it.qualified == holder.qualified);
            let namesakes: Vec<_> = namesakes.filter(|it| is_same_sort(it, &holder)).collect();
            let was = match namesakes[..] {
                [only] => only,
                [] => self.vanished(&holder, old, &before, Some(&self.document))?.1,
                _ => self.most_alike(&holder, old, namesakes.into_iter())?.1,
            };
            self.in_definition(&holder, old, was)
        });

        // An old version may not parse, and then has no outline around these lines.
        let is_unparsed = |found: &Earlier| {
            let first = found.traced.lines.start;
            matches!(found.line_changes.first(), Some((_, LineChange::Kept(_))))
                && before
                    .definitions
                    .iter()
                    .all(|it| !(it.start_line..=it.name_line).contains(&first))
        };
        by_name.or_else(|| {
            let found = self.in_lines(whole(&self.document), old, whole(&old.document));
            found.filter(|found| self.definition.is_none() || is_unparsed(found))
        })
    }

    /// The code in one of the files that the change took text out of.
    pub fn in_other_file(&self, homes: &[FormerHome]) -> Option<Earlier> {
        let by_name = self.holder().and_then(|holder| {
            let candidates = homes.iter().filter_map(|FormerHome { before, after }| {
                let outline = outline(&before.document);
                let (likeness, was) = self.vanished(&holder, before, &outline, after.as_deref())?;
                Some((likeness, before, was.clone()))
            });
            let (_, file, was) = candidates.max_by(|a, b| a.0.total_cmp(&b.0))?;
            self.in_definition(&holder, file, &was)
        });

        let unchanged = |FormerHome { before, .. }: &FormerHome| {
            let found = self.in_lines(self.lines.clone(), before, whole(&before.document));
            found.filter(|found| self.definition.is_none() && found.does_the_same)
        };
        by_name.or_else(|| homes.iter().find_map(unchanged))
    }

    /// A function's lines up to the bracket that closes its parameters.
    pub fn signature(&self) -> Option<Range<u32>> {
        let function = self.definition.as_ref().filter(|it| it.is_function())?;
        let last = (function.name_line..function.end_line).find(|&last| {
            let text = self.document.excerpt(function.name_line, last);
            text.matches('(').count() == text.matches(')').count()
        })?;
        Some(function.name_line..last + 1)
    }

    /// Texts that a file which held this code would have held.
    pub fn telling_texts(&self) -> Vec<String> {
        let lines = self.document.lines(self.lines.start, self.lines.end - 1).map(str::trim);
        let mut lines: Vec<_> = lines.filter(|line| line.len() >= MIN_TELLING_BYTES).collect();
        lines.sort_by_key(|line| Reverse(line.len()));
        lines.truncate(MAX_TELLING_LINES);
        lines.into_iter().map(str::to_owned).chain(self.holder().map(|it| it.name)).collect()
    }

    /// The definition that the code is, or else the innermost one that holds it.
    fn holder(&self) -> Option<Definition> {
        let Range { start, end } = self.lines;
        let holds = |it: &Definition| it.start_line <= start && end <= it.end_line + 1;
        let innermost = || outline(&self.document).definitions.into_iter().rfind(holds);
        self.definition.clone().or_else(innermost)
    }

    /// The old definition that `holder` is a renamed or moved form of. `after` is what became of its file.
    fn vanished<'a>(
        &self,
        holder: &Definition,
        old: &PastFile,
        before: &'a Outline,
        after: Option<&Document>,
    ) -> Option<(f32, &'a Definition)> {
        let remaining = after.map(outline).unwrap_or_default();
        // What stays under its name may be only a stub that calls the new one.
        let is_gone = |was: &&Definition| {
            let mut namesakes =
                remaining.definitions.iter().filter(|it| it.qualified == was.qualified);
            namesakes.all(|it| {
                let was = body(&old.document, was, self.comments);
                after.is_some_and(|after| body(after, it, self.comments).len() * 3 < was.len())
            })
        };

        let gone = before.definitions.iter().filter(|it| is_same_sort(it, holder)).filter(is_gone);
        let (score, was) = self.most_alike(holder, old, gone)?;
        (score >= MIN_LIKENESS).then_some((score, was))
    }

    /// A namesake's likeness gets a bonus.
    fn most_alike<'a>(
        &self,
        holder: &Definition,
        old: &PastFile,
        candidates: impl Iterator<Item = &'a Definition>,
    ) -> Option<(f32, &'a Definition)> {
        let new = body(&self.document, holder, self.comments);
        let score = |was: &Definition| {
            let bonus =
                if was.name == holder.name { MIN_LIKENESS - MIN_LIKENESS_OF_NAMESAKE } else { 0.0 };
            likeness(&body(&old.document, was, self.comments), &new, 2) + bonus
        };
        candidates.map(|was| (score(was), was)).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn in_definition(
        &self,
        holder: &Definition,
        old: &PastFile,
        was: &Definition,
    ) -> Option<Earlier> {
        match self.definition {
            Some(_) => Some(self.whole_since(old, lines_of(was), Some(was.clone()))),
            None => self.in_lines(lines_of(holder), old, lines_of(was)),
        }
    }

    /// For code that is known to have been exactly these old lines.
    pub fn whole_since(
        &self,
        old: &PastFile,
        lines: Range<u32>,
        was: Option<Definition>,
    ) -> Earlier {
        let new_code = TokenizedCode::of(&self.document, self.lines.clone(), self.comments);
        let old_code = TokenizedCode::of(&old.document, lines.clone(), self.comments);
        let Correspondence { line_changes, hunks } = new_code.since(&old_code, &self.lines);

        let traced = Self { document: old.document.clone(), lines, definition: was, ..*self };
        let does_the_same = new_code.does_the_same_as(&old_code) && !self.hides_change(&traced);
        Earlier { file: old.clone(), traced, line_changes, hunks, does_the_same }
    }

    /// Compares what lies around the code with some old lines. None if all of the code is new.
    fn in_lines(&self, around: Range<u32>, old: &PastFile, within: Range<u32>) -> Option<Earlier> {
        let new_code = TokenizedCode::of(&self.document, around, self.comments);
        let old_code = TokenizedCode::of(&old.document, within, self.comments);
        let Correspondence { line_changes, mut hunks } = new_code.since(&old_code, &self.lines);

        let old_lines = line_changes.iter().filter_map(|(_, change)| match change {
            LineChange::Kept(lines) => Some(lines.clone()),
            LineChange::Edited(line) => Some(*line..line + 1),
            LineChange::Added => None,
        });
        let lines = old_lines.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;

        let only_blocks_changed = hunks.is_empty() && !new_code.does_the_same_as(&old_code);
        let depth = |code: &TokenizedCode, lines: &Range<u32>| {
            code.0.iter().rfind(|line| lines.contains(&line.number)).and_then(|line| line.depth)
        };
        let is_in_other_block =
            only_blocks_changed && depth(&new_code, &self.lines) != depth(&old_code, &lines);

        hunks.retain(|hunk| touch(&hunk.new, &self.lines));
        let lost_lines = hunks
            .iter()
            .any(|hunk| self.lines.start < hunk.new.start && hunk.new.end < self.lines.end);
        for Hunk { old, new } in &mut hunks {
            *new = new.start.max(self.lines.start)..new.end.min(self.lines.end);
            *old = old.start.clamp(lines.start, lines.end)..old.end.clamp(lines.start, lines.end);
        }

        let (start_line, end_line) = (lines.start, lines.end - 1);
        let moved = |it| Definition { start_line, name_line: start_line, end_line, ..it };
        let definition = self.definition.clone().map(moved);
        let traced = Self { document: old.document.clone(), lines, definition, ..*self };
        let does_the_same =
            line_changes.iter().all(|(_, change)| matches!(change, LineChange::Kept(_)))
                && !(lost_lines || is_in_other_block || self.hides_change(&traced));
        Some(Earlier { file: old.clone(), traced, line_changes, hunks, does_the_same })
    }

    /// Git saw a change where the masked text has none, so it may be to a secret.
    fn hides_change(&self, old: &Self) -> bool {
        let with_neighbours = |it: &Self| it.document.excerpt(it.lines.start - 1, it.lines.end);
        self.document.revision.is_some()
            && self.document.revision != old.document.revision
            && self.document.excerpt(self.lines.start, self.lines.end - 1).contains(MASK)
            && with_neighbours(self) == with_neighbours(old)
    }
}

pub fn whole(document: &Document) -> Range<u32> {
    1..document.line_count() + 1
}

fn lines_of(definition: &Definition) -> Range<u32> {
    definition.start_line..definition.end_line + 1
}

/// Under its own name a class may become a function, but a field never becomes its getter.
fn is_same_sort(a: &Definition, b: &Definition) -> bool {
    let agree_on = |kind| (a.kind == kind) == (b.kind == kind);
    (a.name == b.name || a.is_function() == b.is_function())
        && agree_on(Kind::Impl)
        && agree_on(Kind::Field)
}

/// A definition's tokens, without its own name.
fn body(document: &Document, definition: &Definition, comments: Comments) -> Vec<u64> {
    let name = TokenizedCode::of(&Document::new(&document.path, &definition.name), 1..2, comments)
        .tokens();
    let mut tokens = TokenizedCode::of(document, lines_of(definition), comments).tokens();
    tokens.retain(|token| !name.contains(token));
    tokens
}
