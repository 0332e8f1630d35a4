//! What the remotes have, as far as the remote-tracking refs tell.

use std::sync::Arc;

use anyhow::Result;
use git2::Oid;
use rustc_hash::FxHashSet;

use super::{Commit, Repo};
use crate::clones::is_clone;
use crate::workspace::{Decoded, Document, GitConfig, open_repository};

/// Unpushed work has one pushed parent, and one more for each merge in it.
const MAX_BASES: usize = 5;

pub struct Remote {
    /// Its URL after `insteadOf`, and as it is written. They may hold credentials.
    pub urls: [String; 2],
    /// What `askbase.NAME.host` and `askbase.NAME.url` say of it.
    pub host_setting: Option<String>,
    pub url_setting: Option<String>,
    /// The pushed commits that are likeliest to hold today's lines, best first.
    pub nearest: Vec<Commit>,
    tips: Vec<Oid>,
}

impl Repo<'_> {
    /// The remotes that have any commit. The one that the branch is pushed to comes first.
    pub fn remotes(&self) -> Result<Vec<Remote>> {
        let config = self.config()?;
        let branch = self.current_branch().unwrap_or_default();

        // Of a remote's several URLs, git fetches from the first.
        let mut named: Vec<_> = config.subsections("remote", "url").collect();
        let mut seen = FxHashSet::default();
        named.retain(|(name, _)| seen.insert(*name));

        let of_branch = |key| config.get(&format!("branch.{branch}.{key}"));
        let preferred = [
            of_branch("pushremote"),
            config.get("remote.pushdefault"),
            of_branch("remote"),
            Some("origin"),
        ];
        let rank = |name| preferred.iter().position(|it| *it == Some(name)).unwrap_or(usize::MAX);
        named.sort_by_key(|(name, _)| rank(*name));

        let mut remotes = Vec::new();
        for &(name, url) in &named {
            let tips = self.tips_of(name, &seen)?;
            if tips.is_empty() {
                continue;
            }
            let setting = |key| config.get(&format!("askbase.{name}.{key}")).map(String::from);
            remotes.push(Remote {
                urls: [rewritten(url, &config), url.to_owned()],
                host_setting: setting("host"),
                url_setting: setting("url"),
                nearest: self.nearest_pushed(name, &branch, &tips)?,
                tips,
            });
        }
        Ok(remotes)
    }

    pub fn is_pushed(&self, commit: &Commit, remote: &Remote) -> Result<bool> {
        Ok(self.unpushed(commit.oid, &remote.tips)?.is_empty())
    }

    /// The target's path from the top of the work tree.
    pub fn path_in_repository(&self) -> &str {
        &self.target
    }

    /// The target file in a commit, if it is there, and whether a code host numbers its lines as
    /// askbase does.
    pub fn hosted_file(&self, commit: &Commit) -> Result<Option<(Arc<Document>, bool)>> {
        let Some(file) = self.file_in(commit.oid, &self.target)? else { return Ok(None) };
        let document = self.file_at(commit)?;

        let is_plain = |it: Decoded<'_>| it.encoding == encoding_rs::UTF_8 && !it.has_cr_lines;
        let is_plain = Decoded::new(self.blob(file.id)?.content()).is_some_and(is_plain);
        let has_same_lines = is_plain && !document.is_notebook();
        Ok(Some((document, has_same_lines)))
    }

    fn tips_of(&self, remote: &str, all: &FxHashSet<&str>) -> Result<Vec<Oid>> {
        // All that askbase's own clone of a URL has came from there.
        let glob =
            if is_clone(&self.top) { "refs/*".into() } else { format!("refs/remotes/{remote}/*") };

        let mut tips = Vec::new();
        for reference in self.git.references_glob(&glob)? {
            let reference = reference?;
            // A remote's name may begin with another's, as `team/ann` does with `team`.
            let is_of = |other: &&str| {
                reference.name_bytes().starts_with(format!("refs/remotes/{other}/").as_bytes())
            };
            if !all.iter().any(|other| other.len() > remote.len() && is_of(other)) {
                tips.extend(reference.peel_to_commit().map(|commit| commit.id()));
            }
        }
        Ok(tips)
    }

    /// `HEAD` or the commits that its unpushed work starts from; then the remote's own version of
    /// the branch, which differs after a rebase, and its default branch.
    fn nearest_pushed(&self, remote: &str, branch: &str, tips: &[Oid]) -> Result<Vec<Commit>> {
        let head = self.resolve("HEAD")?.oid;
        let unpushed = self.unpushed(head, tips)?;

        let mut ids = vec![head];
        for id in &unpushed {
            ids.extend(self.git.find_commit(*id)?.parent_ids());
        }
        let is_unpushed = FxHashSet::from_iter(unpushed);
        ids.retain(|id| !is_unpushed.contains(id));
        ids.truncate(MAX_BASES);

        let tip = |name| self.git.refname_to_id(&format!("refs/remotes/{remote}/{name}")).ok();
        ids.extend([branch, "HEAD"].into_iter().filter_map(tip).filter(|id| tips.contains(id)));
        // A shallow clone names parents that it lacks.
        Ok(ids.into_iter().filter_map(|id| self.commit(id).ok()).collect())
    }

    /// A commit and its ancestors, less those that any of the tips has. The newest come first.
    fn unpushed(&self, commit: Oid, tips: &[Oid]) -> Result<Vec<Oid>> {
        // From a linked work tree, libgit2 does not see where a shallow clone ends.
        let git = open_repository(self.git.commondir())?;
        let mut walk = git.revwalk()?;
        walk.set_sorting(git2::Sort::TIME)?;
        walk.push(commit)?;
        tips.iter().try_for_each(|tip| walk.hide(*tip))?;
        Ok(walk.collect::<Result<_, _>>()?)
    }
}

/// A URL after the longest `url.BASE.insteadOf` that it starts with.
fn rewritten(url: &str, config: &GitConfig) -> String {
    let rules = config.subsections("url", "insteadof");
    let fitting = rules.filter_map(|(base, start)| Some((base, url.strip_prefix(start)?)));
    let longest = fitting.min_by_key(|(_, rest)| rest.len());
    longest.map_or_else(|| url.to_owned(), |(base, rest)| format!("{base}{rest}"))
}
