//! Links to cited lines on a code host, pinned to a commit.
//!
//! Invariant: a link is made only if a remote has the commit, and the commit has the very lines.
//! Both are read from the local repository.

mod code_host;
mod ssh;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use crate::answer::{Citation, Span};
use crate::citation::follow::{Tracked, anchor, find_unchanged};
use crate::git::{Commit, Remote, Repo};
use crate::workspace::{Document, View};
use code_host::CodeHost;

pub struct Permalink {
    pub url: String,
    /// The workspace path and the lines in that commit.
    pub span: Span,
}

/// Why a checked citation has no link. The most telling reason is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoLink {
    OutsideGit,
    NotPushed,
    Unreadable,
    UnknownHost,
    OtherLineNumbers,
}

/// Asks each repository for its remotes once.
pub struct Permalinks<'v> {
    view: &'v View,
    /// By the top of their work tree.
    remotes: HashMap<PathBuf, Vec<(Remote, Option<CodeHost>)>>,
}

impl<'v> Permalinks<'v> {
    pub fn new(view: &'v View) -> Self {
        Self { view, remotes: HashMap::new() }
    }

    /// `citation` is checked, and has been followed from `written` into today's files.
    pub fn to(&mut self, citation: &Citation, written: &Span) -> Result<Permalink, NoLink> {
        // Today's neighbours tell twins apart best, but a rename or a reformatting may be unpushed.
        let is_as_cited = citation.is_sound() && citation.state.is_some();
        let Span { path, start_line, end_line } = &citation.span;
        let today = self.view.read_unstaged(path).ok().filter(|_| is_as_cited);
        let todays_anchor = today.map(|document| anchor(&document, *start_line, *end_line));
        let mut versions = vec![Tracked::new(written.clone(), citation.anchor.as_deref())];
        if let Some(anchor) = todays_anchor {
            versions.insert(0, Tracked::new(citation.span.clone(), Some(&anchor)));
        }

        let mut why = NoLink::OutsideGit;
        for lines in &versions {
            match self.pin(lines, citation.revision.as_deref()).unwrap_or(Err(NoLink::Unreadable)) {
                Ok(link) => return Ok(link),
                Err(reason) => why = why.max(reason),
            }
        }
        Err(why)
    }

    fn pin(
        &mut self,
        lines: &Tracked,
        revision: Option<&str>,
    ) -> Result<Result<Permalink, NoLink>> {
        let place = self.view.locate(&lines.span.path).ok().filter(|place| !place.read_only);
        let Some(top) = place.as_ref().and_then(|place| self.view.repository_of(&place.disk))
        else {
            return Ok(Err(NoLink::OutsideGit));
        };
        let repo = Repo::open(self.view, Some(&lines.span.path), CancellationToken::new())?;
        let remotes = match self.remotes.entry(top.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => {
                free.insert(repo.remotes()?.into_iter().map(with_host).collect())
            }
        };

        let mut why = NoLink::NotPushed;
        for (remote, host) in remotes.iter() {
            for commit in commits_to_try(&repo, remote, revision)? {
                let Some((file, has_same_lines)) = repo.hosted_file(&commit)? else { continue };
                let Some(span) = lines_in(&file, lines, revision) else { continue };

                why = why.max(match host {
                    _ if !has_same_lines => NoLink::OtherLineNumbers,
                    None => NoLink::UnknownHost,
                    Some(host) => {
                        let hosted = Span { path: repo.path_in_repository().into(), ..span };
                        return Ok(Ok(Permalink {
                            url: host.link(&commit.whole_id(), &hosted),
                            span,
                        }));
                    }
                });
            }
        }
        Ok(Err(why))
    }
}

/// A citation of history means its own commit alone.
fn commits_to_try(repo: &Repo<'_>, remote: &Remote, revision: Option<&str>) -> Result<Vec<Commit>> {
    let Some(revision) = revision else { return Ok(remote.nearest.clone()) };
    let commit = repo.resolve(revision)?;
    Ok(Vec::from_iter(repo.is_pushed(&commit, remote)?.then_some(commit)))
}

fn lines_in(file: &Document, lines: &Tracked, revision: Option<&str>) -> Option<Span> {
    revision.map_or_else(|| find_unchanged(file, lines), |_| Some(lines.span.clone()))
}

fn with_host(remote: Remote) -> (Remote, Option<CodeHost>) {
    let urls = remote.url_setting.as_ref().map_or(&remote.urls[..], std::slice::from_ref);
    let software = remote.host_setting.as_deref();
    let host = urls.iter().find_map(|url| CodeHost::at(url, software, ssh::real_host));
    (remote, host)
}
