//! The commits that a project tells blame to pass over, such as those that reformatted it.

use std::fs;

use git2::Oid;
use rustc_hash::FxHashSet;

use super::{Commit, Hunk, Repo};
use crate::workspace::Decoded;

/// Code hosts obey a file of this name with no setting.
const USUAL_FILE: &str = ".git-blame-ignore-revs";

/// Bounds the search for what a line was, in a hunk that rewrote a whole file.
const MAX_LINES_COMPARED: u32 = 100;

impl Repo<'_> {
    pub fn is_ignored_by_blame(&self, commit: &Commit) -> bool {
        self.ignored_commits().contains(&commit.oid)
    }

    pub(super) fn ignored_commits(&self) -> &FxHashSet<Oid> {
        self.ignored_commits.get_or_init(|| {
            let config = self.config().unwrap_or_default();
            let mut files = vec![USUAL_FILE];
            for file in config.all("blame.ignorerevsfile") {
                // As in git, an empty name drops those before it.
                if file.is_empty() { files.clear() } else { files.push(file) }
            }

            let texts: Vec<_> =
                files.iter().filter_map(|file| self.list_of_commits(file)).collect();
            let ids =
                texts.iter().flat_map(|text| text.lines()).filter_map(|it| it.split('#').next());
            ids.flat_map(|id| Oid::from_str_ext(id.trim(), self.git.object_format())).collect()
        })
    }

    /// Only ids are taken from it, so it need not pass the gate.
    fn list_of_commits(&self, file: &str) -> Option<String> {
        if self.git.is_bare() {
            let file = self.file_in(self.git.refname_to_id("HEAD").ok()?, file).ok()??;
            return Some(self.text(file.id).ok()?.to_string());
        }
        let file = Some(self.top.join(file)).filter(|it| it.is_file())?;
        Some(Decoded::new(&fs::read(file).ok()?)?.text.into_owned())
    }
}

/// Which of a hunk's old lines a rewritten one came from: that which shares most pairs of letters
/// with it, and of those the nearest. None if the line is new.
pub fn forerunner(line: &str, number: u32, hunk: &Hunk, old: &[&str]) -> Option<u32> {
    let pairs = |text: &str| -> FxHashSet<(char, char)> {
        let kept = text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_lowercase());
        std::iter::once(' ').chain(kept.clone()).zip(kept).collect()
    };
    let own = pairs(line);

    let passed = u64::from(number - hunk.new.start) * hunk.old.len() as u64 / hunk.new.len() as u64;
    let expected = hunk.old.start + passed as u32;
    let first = hunk.old.start.max(expected.saturating_sub(MAX_LINES_COMPARED / 2));
    let scored = (first..hunk.old.end.min(first + MAX_LINES_COMPARED)).filter_map(|number| {
        let other = pairs(old.get(number as usize - 1)?);
        let shared = own.intersection(&other).count();
        let is_alike = shared * 2 >= own.len().min(other.len()) && (shared > 0 || own == other);
        is_alike.then_some((std::cmp::Reverse(shared), number.abs_diff(expected), number))
    });
    scored.min().map(|(.., number)| number)
}
