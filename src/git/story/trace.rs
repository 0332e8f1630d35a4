//! Follows some code back through history, and sorts the commits on the way by what they did to it.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

use super::compare::LineChange;
use super::earlier::{Earlier, TracedCode, whole};
use crate::git::{Commit, FileDiff, Gap, HistoryError, Hunk, PastEdit, PastFile, Repo};
use crate::workspace::Document;

/// A whole file is compared only until this many changes are found.
const MAX_CHANGES_TO_FILE: usize = 4;

#[derive(Default)]
pub struct Trail {
    /// The commits that changed what the code does, newest first.
    pub changes: Vec<Chapter>,
    /// None if history is cut, or the code is not committed.
    pub origin: Option<Chapter>,
    /// Those that only changed comments or layout, or moved the code, and those that blame ignores.
    pub passed_over: Vec<Commit>,
    /// For a function, the lines of today's signature.
    pub signature: Range<u32>,
    pub has_uncommitted_change: bool,
    pub uncommitted_lines: Vec<u32>,
    pub gaps: Vec<Gap>,
    /// For a file, whose changes are only the latest: the author of each commit to it.
    pub authors: Vec<String>,
}

/// What one commit did to the code.
pub struct Chapter {
    pub commit: Commit,
    /// Such as "moved from a.py".
    pub notes: Vec<String>,
    /// Those of today's lines that it wrote.
    pub lines: Vec<u32>,
    pub diff: Option<FileDiff>,
}

/// One of today's lines, with its number in an older version.
#[derive(Clone, Copy)]
struct SurvivingLine {
    today: u32,
    then: u32,
}

/// An edit that has yet to be looked into.
struct Waiting {
    edit: PastEdit,
    traced: TracedCode,
    surviving: Vec<SurvivingLine>,
}

struct Tracer<'a> {
    repo: &'a Repo<'a>,
    today: TracedCode,
    is_file: bool,
    waiting: Vec<Waiting>,
    /// There can be several, as when two branches made the same change.
    origins: Vec<Chapter>,
    trail: Trail,
}

pub fn lines(repo: &Repo, today: TracedCode) -> Result<Trail> {
    let signature = today.signature().unwrap_or_default();
    let (mut trail, mut origins) =
        Tracer::run(repo, repo.last_committed()?.as_ref(), today, false)?;
    origins.sort_by(|a, b| b.commit.date.cmp(&a.commit.date));
    trail.origin = origins.pop_if(|_| trail.gaps.is_empty());
    for mut chapter in origins {
        chapter.notes.push("added it on its branch".to_owned());
        trail.changes.push(chapter);
    }
    Ok(Trail { signature, ..trail })
}

pub fn file(repo: &Repo, document: &Arc<Document>) -> Result<Trail> {
    let committed = repo.last_committed()?;
    let today = TracedCode::plain(document, whole(document));
    let (mut trail, _) = Tracer::run(repo, committed.as_ref(), today, true)?;
    let Some(committed) = committed else { return Ok(trail) };

    let (entries, gaps) = repo.commits_of(&committed)?;
    trail.authors = entries.iter().map(|entry| entry.commit.author.clone()).collect();
    trail.gaps = gaps;

    let added = entries.iter().filter(|entry| entry.adds_file() && trail.gaps.is_empty());
    let first_name =
        entries.iter().rev().find_map(|entry| entry.note.clone().filter(|_| !entry.adds_file()));
    trail.origin = added.min_by_key(|entry| &entry.commit.date).map(|entry| Chapter {
        commit: entry.commit.clone(),
        notes: Vec::from_iter(first_name.map(|note| format!("later {note}"))),
        lines: Vec::new(),
        diff: None,
    });
    Ok(trail)
}

impl<'a> Tracer<'a> {
    fn run(
        repo: &'a Repo<'a>,
        committed: Option<&PastFile>,
        today: TracedCode,
        is_file: bool,
    ) -> Result<(Trail, Vec<Chapter>)> {
        let lines = if is_file { Vec::new() } else { today.code().0 };
        let surviving = lines.iter().map(|it| SurvivingLine { today: it.number, then: it.number });
        let mut surviving = surviving.collect();
        let (waiting, origins, trail) = Default::default();
        let mut tracer = Self { repo, today, is_file, waiting, origins, trail };

        let earlier = committed.and_then(|file| tracer.in_same_file(&tracer.today, file));
        tracer.trail.has_uncommitted_change = !earlier.as_ref().is_some_and(|it| it.does_the_same);
        if let Some(earlier) = &earlier {
            tracer.go_back_to(earlier, &mut surviving, false)?;
        }
        tracer.trail.uncommitted_lines = todays_lines(&surviving);

        let newest = |waiting: &[Waiting]| {
            (0..waiting.len()).rev().max_by_key(|&at| waiting[at].edit.commit.time)
        };
        while let Some(at) = newest(&tracer.waiting)
            && !(is_file && tracer.trail.changes.len() == MAX_CHANGES_TO_FILE)
        {
            let next = tracer.waiting.remove(at);
            tracer.look_into(next)?;
        }
        Ok((tracer.trail, tracer.origins))
    }

    fn look_into(&mut self, Waiting { edit, traced, mut surviving }: Waiting) -> Result<()> {
        let earlier = match self.before(&edit, &traced) {
            Ok(earlier) => earlier,
            Err(HistoryError::Cancelled) => return Err(HistoryError::Cancelled.into()),
            Err(why) => {
                self.trail.gaps.push(Gap { commit: edit.commit, why });
                return Ok(());
            }
        };

        // A merge that took one side's code is explained by that side alone.
        let is_ignored = self.repo.is_ignored_by_blame(&edit.commit);
        if let Some(same) = earlier.iter().find(|it| it.does_the_same || is_ignored) {
            let text = |it: &TracedCode| it.document.excerpt(it.lines.start, it.lines.end - 1);
            let is_moved = same.traced.document.path != traced.document.path;
            let is_known = self.trail.passed_over.contains(&edit.commit);
            if !edit.commit.is_merge
                && !is_known
                && (is_moved || text(&same.traced) != text(&traced))
            {
                self.trail.passed_over.push(edit.commit);
            }
            return self.go_back_to(same, &mut surviving, is_ignored);
        }

        for parent in &earlier {
            self.go_back_to(parent, &mut surviving, false)?;
        }
        let chapter = self.chapter(edit.commit, &traced, earlier.first(), &surviving);
        let list = if earlier.is_empty() { &mut self.origins } else { &mut self.trail.changes };
        match list.iter_mut().find(|known| known.commit == chapter.commit) {
            Some(known) => known.lines.extend(chapter.lines),
            // Most merges only join what their sides wrote.
            None if chapter.commit.is_merge && chapter.lines.is_empty() && !earlier.is_empty() => {}
            None => list.push(chapter),
        }
        Ok(())
    }

    /// The code in each of the parents that had it.
    fn before(&self, edit: &PastEdit, traced: &TracedCode) -> Result<Vec<Earlier>, HistoryError> {
        let in_parent = |parent: &Option<PastFile>| self.in_same_file(traced, parent.as_ref()?);
        let mut found: Vec<_> = edit.parents.iter().map(in_parent).collect();

        if !self.is_file && !found.iter().flatten().any(|it| it.does_the_same) {
            for (parent, earlier) in found.iter_mut().enumerate().filter(|(_, it)| it.is_none()) {
                let homes = self.repo.former_homes(edit, parent, &traced.telling_texts())?;
                *earlier = traced.in_other_file(&homes);
            }
        }
        if !self.is_file && matches!(found[..], [None]) {
            let homes = self.repo.homes_just_before(edit, &traced.telling_texts())?;
            found[0] = traced.in_other_file(&homes);
        }
        Ok(found.into_iter().flatten().collect())
    }

    fn in_same_file(&self, traced: &TracedCode, old: &PastFile) -> Option<Earlier> {
        match self.is_file {
            true => Some(traced.whole_since(old, whole(&old.document), None)),
            false => traced.in_same_file(old),
        }
    }

    /// Queues the edit before this one, with those of the surviving lines that were there already.
    /// If this one `is_ignored`, so were those that it edited.
    fn go_back_to(
        &mut self,
        earlier: &Earlier,
        surviving: &mut Vec<SurvivingLine>,
        is_ignored: bool,
    ) -> Result<()> {
        let mut older = Vec::new();
        surviving.retain(|it| {
            match earlier.line_changes.iter().find(|(line, _)| *line == it.then) {
                Some((_, LineChange::Kept(lines))) => {
                    older.push(SurvivingLine { then: lines.start, ..*it });
                    false
                }
                Some((_, LineChange::Edited(line))) if is_ignored => {
                    older.push(SurvivingLine { then: *line, ..*it });
                    false
                }
                _ => true,
            }
        });

        // A line more on each side, to notice what was removed at an edge. The top has no line above.
        let lines = &earlier.traced.lines;
        let watched = lines.start - 1..lines.end + 1;
        let edit = match self.repo.last_edit(&earlier.file, watched.clone())? {
            Ok(edit) => edit,
            Err(gap) => {
                self.trail.gaps.push(gap);
                return Ok(());
            }
        };

        let shifted = |line: u32| line - watched.start + edit.lines.start;
        older.iter_mut().for_each(|it| it.then = shifted(it.then));
        let lines = shifted(lines.start)..shifted(lines.end);
        let traced = earlier.traced.shifted_to(&edit.file.document, lines);

        let is_same_code = |it: &&mut Waiting| {
            it.edit.commit == edit.commit
                && it.traced.document.path == traced.document.path
                && it.traced.lines == traced.lines
        };
        match self.waiting.iter_mut().find(is_same_code) {
            Some(known) => known.surviving.extend(older),
            None => self.waiting.push(Waiting { edit, traced, surviving: older }),
        }
        Ok(())
    }

    fn chapter(
        &self,
        commit: Commit,
        traced: &TracedCode,
        earlier: Option<&Earlier>,
        written: &[SurvivingLine],
    ) -> Chapter {
        // A change is told against the code before it, and an origin against today's.
        let (old, new, [was_named, was_in]) = match earlier {
            Some(earlier) => (&earlier.traced, traced, ["renamed from", "moved from"]),
            None => (traced, &self.today, ["as", "in"]),
        };
        let name = |traced: &TracedCode| {
            traced.definition.as_ref().map(|it| it.short_name(&self.today.document.path))
        };
        let old_name = name(old).filter(|_| name(old) != name(new));
        let old_path = Some(&old.document.path).filter(|path| **path != new.document.path);
        let notes = old_name.map(|name| format!("{was_named} `{name}`")).into_iter();
        let notes = notes.chain(old_path.map(|path| format!("{was_in} {path}"))).collect();

        let all_new = || vec![Hunk { old: 1..1, new: traced.lines.clone() }];
        let diff = FileDiff {
            old: earlier.map(|it| it.traced.document.clone()),
            new: Some(traced.document.clone()),
            hunks: earlier.map_or_else(all_new, |it| it.hunks.clone()),
        };
        Chapter { commit, notes, lines: todays_lines(written), diff: Some(diff) }
    }
}

fn todays_lines(surviving: &[SurvivingLine]) -> Vec<u32> {
    surviving.iter().map(|it| it.today).collect()
}
