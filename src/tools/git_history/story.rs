//! Prints the story of some code for a model.

use super::commits;
use super::patch;
use crate::git::{Story, StoryCommit, StoryPart};
use crate::sourced::{from_no_file, sourced};
use crate::tools::Page;

impl Story {
    /// The commits that are given in detail share the room.
    pub fn print(&self, page: &mut Page) {
        self.caveats.iter().for_each(|caveat| page.say(from_no_file(caveat)));
        let detailed = self.parts.iter().filter(|part| part.is_detailed);
        let share = page.room() / (detailed.map(|part| part.commits.len()).sum::<usize>() + 1);

        for StoryPart { title, commits, is_detailed } in &self.parts {
            page.say(sourced!("\n{}:", *title));
            for StoryCommit { commit, note, diff } in commits {
                commits::headline(
                    page,
                    commit,
                    note.as_ref().map(|it| commits::note_on(diff.as_slice(), it)),
                );
                if *is_detailed {
                    commits::message(page, commit, commits::LISTED_BODY_BYTES.min(share / 2));
                }
                if let Some(diff) = diff.as_ref().filter(|_| *is_detailed) {
                    let max_bytes = patch::EXCERPT_BYTES.min(share * 2 / 3);
                    patch::print_excerpt(page, max_bytes, diff);
                }
            }
        }

        self.remarks.iter().for_each(|remark| page.say(from_no_file(remark)));
        for id in &self.commit_ids {
            if page.text().contains(id) {
                page.commit(id);
            }
        }
    }
}
