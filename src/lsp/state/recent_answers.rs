//! The latest answers, kept in memory for hover and code actions.

use std::collections::{BTreeSet, VecDeque};
use std::path::Path;

use super::line_edit::LineEdit;
use crate::answer::{ProposalSummary, State, Stop};
use crate::service::display::{LiveAnswer, TrackedLines};

/// Older answers leave hover, and stay in their threads.
pub const MAX_ANSWERS: usize = 64;

#[derive(Default)]
pub struct RecentAnswers {
    /// Newest first.
    answers: VecDeque<LiveAnswer>,
    /// The threads that are here for hover alone, since the user has not come back to them.
    restored: BTreeSet<String>,
}

impl RecentAnswers {
    /// Adds an answer, or replaces it with a newer reading. A follow-up takes over the proposals
    /// that it lists again.
    pub fn add(&mut self, mut new: LiveAnswer) {
        let (thread, index) = (new.answer.thread.clone(), new.answer.index);
        self.restored.remove(&thread);
        for old in self.of_thread(&thread).filter(|old| old.answer.index <= index) {
            // After a question back, it is the reply that answers what was asked.
            let paused_it = old.answer.pending.is_some() && old.answer.index + 1 == index;
            if old.answer.index == index || paused_it {
                new.asked = new.asked.or(old.asked.clone());
            }
            old.answer.is_followed_up = true;
            let is_listed = |id: &str| new.answer.proposals.iter().any(|it| it.id == id);
            old.answer.proposals.retain(|proposal| !is_listed(&proposal.id));
        }

        // These can be large, and are never shown from here.
        new.answer.trace = Vec::new();
        new.answer.proposals.iter_mut().for_each(|proposal| proposal.diff = String::new());

        self.answers.retain(|old| old.answer.thread != thread || old.answer.index != index);
        self.answers.push_front(new);
        self.answers.truncate(MAX_ANSWERS);
    }

    /// Adds the answers of an earlier thread behind all others, unless that thread is here.
    pub fn restore(&mut self, thread: Vec<LiveAnswer>) {
        let mut earlier = Self::default();
        thread.into_iter().for_each(|live| earlier.add(live));
        earlier.answers.retain(|live| {
            live.tracked_lines().next().is_some() && self.find(&live.answer.thread, None).is_none()
        });

        self.restored.extend(earlier.threads());
        self.answers.extend(earlier.answers);
        self.answers.truncate(MAX_ANSWERS);
    }

    pub fn is_full(&self) -> bool {
        self.answers.len() == MAX_ANSWERS
    }

    pub fn forget(&mut self, thread: &str) {
        self.answers.retain(|live| live.answer.thread != thread);
    }

    pub fn forget_restored(&mut self) {
        std::mem::take(&mut self.restored).iter().for_each(|thread| self.forget(thread));
    }

    /// Without the restored ones, whose old questions and proposals would fill every menu.
    pub fn iter(&self) -> impl Iterator<Item = &LiveAnswer> {
        self.with_restored().filter(|live| !self.restored.contains(&live.answer.thread))
    }

    pub fn with_restored(&self) -> impl Iterator<Item = &LiveAnswer> {
        self.answers.iter()
    }

    pub fn threads(&self) -> BTreeSet<String> {
        self.with_restored().map(|live| live.answer.thread.clone()).collect()
    }

    /// An answer of a thread, by default its last.
    pub fn find(&self, thread: &str, index: Option<usize>) -> Option<&LiveAnswer> {
        let of_thread = self.with_restored().filter(|live| live.answer.thread == thread);
        let wanted = of_thread.filter(|live| index.is_none_or(|index| index == live.answer.index));
        wanted.max_by_key(|live| live.answer.index)
    }

    /// The newest answer that was asked about a line. One that did not reach its end comes last.
    pub fn asked_at(&self, file: &Path, line: u32) -> Option<&LiveAnswer> {
        let is_here = |live: &&LiveAnswer| live.asked.iter().any(|it| it.holds(file, line));
        let is_unfinished = |LiveAnswer { answer, .. }: &&LiveAnswer| {
            matches!(answer.stop, Stop::Cancelled | Stop::Error)
                || (answer.pending.is_some() && answer.is_followed_up)
        };
        self.with_restored().filter(is_here).min_by_key(is_unfinished)
    }

    /// Offers a proposal that was made outside a run, with its thread's latest answer.
    pub fn add_proposal(&mut self, thread: &str, proposal: ProposalSummary) {
        self.restored.remove(thread);
        if let Some(live) = self.of_thread(thread).next() {
            live.answer.proposals.push(proposal);
        }
    }

    /// Takes in today's statuses and paths, and says whether a status has changed.
    pub fn set_proposal_statuses(&mut self, thread: &str, today: &[ProposalSummary]) -> bool {
        let mut has_changed = false;
        for known in self.of_thread(thread).flat_map(|live| &mut live.answer.proposals) {
            if let Some(now) = today.iter().find(|now| now.id == known.id) {
                has_changed |= known.status != now.status;
                (known.status, known.path) = (now.status, now.path.clone());
            }
        }
        has_changed
    }

    /// The threads with a proposal for one of these files.
    pub fn threads_that_change(&self, paths: &[String]) -> impl Iterator<Item = &String> {
        let changes =
            |live: &&LiveAnswer| live.answer.proposals.iter().any(|it| paths.contains(&it.path));
        self.iter().filter(changes).map(|live| &live.answer.thread)
    }

    pub fn tracked_lines(&self) -> impl Iterator<Item = &TrackedLines> {
        self.with_restored().flat_map(LiveAnswer::tracked_lines)
    }

    /// Moves lines with an edit at once. [`Self::correct`] mends the guesses later.
    pub fn shift(&mut self, file: &Path, edit: LineEdit) {
        let shift = |lines: &mut TrackedLines| {
            if lines.file == file {
                edit.shift(&mut lines.span);
            }
        };
        for live in &mut self.answers {
            live.asked.iter_mut().for_each(shift);
            live.update_citations(shift);
        }
    }

    /// Takes pairs of lines as they were held and as they were found, and returns the threads
    /// whose citations may now read differently.
    pub fn correct(&mut self, pairs: &[(TrackedLines, TrackedLines)]) -> BTreeSet<String> {
        let found =
            |held: &TrackedLines| pairs.iter().find(|it| it.0 == *held).map(|it| it.1.clone());

        let mut threads = BTreeSet::new();
        for live in &mut self.answers {
            live.asked = live.asked.take().map(|held| found(&held).unwrap_or(held));

            let mut stands = true;
            live.update_citations(|held| {
                let Some(now) = found(held) else { return };
                // A moved citation may have been shifted further, with no change of state.
                stands &= [held.state, now.state] == [Some(State::Current); 2];
                *held = now;
            });
            threads.extend((!stands).then(|| live.answer.thread.clone()));
        }
        threads
    }

    fn of_thread(&mut self, thread: &str) -> impl Iterator<Item = &mut LiveAnswer> {
        self.answers.iter_mut().filter(move |live| live.answer.thread == thread)
    }
}
