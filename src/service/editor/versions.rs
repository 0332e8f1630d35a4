//! The versions and changes that a picker offers, and a file as a version has it.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use schemars::JsonSchema;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use crate::git::{Commit, LogPage, RefKind, Repo, read_at};
use crate::service::Service;
use crate::text::one_line;
use crate::workspace::Document;

/// An older one can be typed.
const MAX_VERSIONS: usize = 1000;
const MAX_COMMITS: usize = 50;
const MAX_SUBJECT_CHARS: usize = 100;

#[derive(Clone)]
pub struct OldFile {
    pub path: String,
    pub revision: String,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Revisions {
    /// Tags and branches, newest first. Each `value` is a `revision` to ask at.
    versions: Vec<RevisionChoice>,
    /// Uncommitted work, this branch and recent commits. Each `value` is a `diff` to ask about.
    changes: Vec<RevisionChoice>,
}

#[derive(Serialize, JsonSchema)]
struct RevisionChoice {
    value: String,
    label: String,
    detail: String,
}

impl Service {
    pub fn revisions(&self, cancel: &CancellationToken) -> Result<Revisions> {
        let view = self.workspace.view();
        let (mut references, mut commits, mut failure) = (Vec::new(), Vec::new(), None);
        for root in view.roots() {
            let listed = Repo::of_root(&view, root, cancel).and_then(|repo| {
                references.extend(repo.references(MAX_VERSIONS)?);
                repo.log(&repo.revisions(None)?, LogPage::first(MAX_COMMITS))
            });
            match listed {
                Ok(log) => commits.extend(log.entries.into_iter().map(|entry| entry.commit)),
                Err(why) => failure = failure.or(Some(why)),
            }
        }
        if references.is_empty() && commits.is_empty() {
            return Err(failure.unwrap_or_else(|| anyhow!("no open folder has a commit")));
        }

        let branch = references.iter().find(|(_, kind, _)| *kind == RefKind::CurrentBranch);
        let branch = branch.map_or("HEAD", |(name, ..)| name);
        let mut changes = vec![
            choice("HEAD", "Uncommitted work", "all that differs from the last commit"),
            choice("", "This branch", &format!("{branch}, since it left the default branch")),
        ];
        changes.extend(commits.iter().map(|commit| {
            let Commit { id, date, author, .. } = commit;
            choice(id, commit.subject(), &format!("{id} · {date} · {author}"))
        }));

        let mut named = HashSet::new();
        references.retain(|(name, ..)| named.insert(name.clone()));
        let version = |(name, kind, commit): &(String, RefKind, Commit)| {
            let kind = if *kind == RefKind::Tag { "tag" } else { "branch" };
            choice(name, name, &format!("{kind} · {}", commit.date))
        };
        Ok(Revisions { versions: references.iter().map(version).collect(), changes })
    }

    pub fn read_old(&self, OldFile { path, revision }: &OldFile) -> Result<Arc<Document>> {
        read_at(&self.workspace.view(), path, revision)
    }
}

fn choice(value: &str, label: &str, detail: &str) -> RevisionChoice {
    let [label, detail] = [label, detail].map(|text| one_line(text, MAX_SUBJECT_CHARS));
    RevisionChoice { value: value.to_owned(), label, detail }
}
