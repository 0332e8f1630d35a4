//! The tags and branches of a repository.

use std::cmp::Reverse;

use anyhow::Result;

use super::{Commit, RefKind, Repo};

impl Repo<'_> {
    /// The newest ones by their commits, each with the name that git shows.
    pub fn references(&self, limit: usize) -> Result<Vec<(String, RefKind, Commit)>> {
        let current = self.current_branch();
        let named = self.git.references()?.flatten().filter_map(|reference| {
            // One such as `origin/HEAD` is only another name for a branch.
            reference.target()?;
            let name = String::from_utf8(reference.shorthand_bytes().to_vec()).ok()?;
            let kind = match reference.is_branch() || reference.is_remote() {
                true if current.as_ref() == Some(&name) => RefKind::CurrentBranch,
                true => RefKind::Branch,
                false => reference.is_tag().then_some(RefKind::Tag)?,
            };
            Some((name, kind, reference.peel_to_commit().ok()?))
        });

        let mut named: Vec<_> = named.collect();
        named.sort_by_key(|(name, _, commit)| Reverse((commit.time().seconds(), name.clone())));
        named.truncate(limit);
        Ok(named
            .into_iter()
            .map(|(name, kind, commit)| (name, kind, self.describe(&commit)))
            .collect())
    }
}
