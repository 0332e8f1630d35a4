//! The first release that held a commit.

use std::fmt;

use super::ancestry::Descent;
use super::repo::ReleaseTag;
use super::{Commit, Repo};
use crate::text::pattern;
use crate::workspace::secrets;

/// No commit is taken to be dated more than this before its own ancestor.
const MAX_CLOCK_SKEW_SECONDS: i64 = 7 * 24 * 3600;

/// Of the tags that hold a commit, the first that is a release, and any pre-release before it.
#[derive(Default)]
pub struct Release {
    first: Option<String>,
    early: Option<String>,
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.first, &self.early) {
            (Some(first), Some(early)) => write!(f, "released in {first}, after {early}"),
            (Some(first), None) => write!(f, "released in {first}"),
            (None, Some(early)) => write!(f, "only in the pre-release {early}"),
            (None, None) => f.write_str("in no release"),
        }
    }
}

impl Repo<'_> {
    /// None if the repository has no release at all, or cannot tell.
    pub fn release_of(&self, commit: &Commit) -> Option<Release> {
        let since = commit.time - MAX_CLOCK_SKEW_SECONDS;
        let (mut release, mut descent) =
            (Release::default(), Descent::new(self, commit.oid, since));
        for tag in self.release_tags().iter().filter(|tag| tag.time >= since) {
            let slot = if tag.is_early { &mut release.early } else { &mut release.first };
            if slot.is_none() && descent.line_to(tag.commit).ok()?.is_some() {
                *slot = Some(tag.name.clone());
            }
            if release.first.is_some() {
                return Some(release);
            }
        }
        // A shallow clone has only some of the tags.
        (self.shallow.is_empty() && !self.release_tags().is_empty()).then_some(release)
    }

    /// A note on a commit, followed by its release.
    pub fn with_release(&self, commit: &Commit, note: Option<&str>) -> Option<String> {
        let release = self.release_of(commit).map(|it| it.to_string());
        note.map(String::from).into_iter().chain(release).reduce(|a, b| format!("{a}; {b}"))
    }

    /// What to say once, in place of each commit's release.
    pub fn remark_on_releases(&self) -> Option<&'static str> {
        let has_none = self.shallow.is_empty() && self.release_tags().is_empty();
        has_none.then_some("No tag names a release.")
    }

    /// The tags whose names hold a version, by the date of their commits.
    fn release_tags(&self) -> &[ReleaseTag] {
        pattern!(
            VERSION,
            r"(?i-u)\d+(?:[._]\d+)+|(?:^|[-_/])(?:v|r|rel(?:ease)?[-_/]?)\d+(?:[._]\d+)*|^\d+(?:-\d+)*$"
        );
        pattern!(
            EARLY,
            r"(?i-u)^[-._]?[ab]\.?\d|alpha|beta|rc|dev|pre|nightly|canary|snapshot|next"
        );

        self.release_tags.get_or_init(|| {
            let references =
                self.git.references_glob("refs/tags/*").into_iter().flatten().flatten();
            let tags = references.filter_map(|reference| {
                let name = str::from_utf8(reference.shorthand_bytes()).ok()?;
                let is_early = EARLY.is_match(&name[VERSION.find(name)?.end()..]);
                let commit = reference.peel_to_commit().ok()?;
                let (name, time) = (secrets::mask(name).into_owned(), commit.time().seconds());
                Some(ReleaseTag { name, commit: commit.id(), time, is_early })
            });

            let mut tags: Vec<_> = tags.collect();
            tags.sort_by_cached_key(|tag| {
                let version = VERSION.find(&tag.name).map_or("", |it| it.as_str());
                let numbers = version.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse);
                (tag.time, numbers.collect::<Vec<u64>>(), !tag.is_early)
            });
            tags
        })
    }
}
