//! What a revision, a range or "my branch" refers to.

use anyhow::{Context, Result, anyhow, bail, ensure};
use git2::{ErrorCode, Oid};
use rustc_hash::FxHashSet;

use super::{Commit, HistoryError, Repo};
use crate::clones::{is_clone, root_name};

const USUAL_DEFAULT_BRANCHES: [&str; 4] = ["main", "master", "trunk", "develop"];

/// The commits that a log covers.
#[derive(Clone)]
pub struct Revisions {
    pub tip: Commit,
    /// For a range, the commits in it. Otherwise all of the tip's ancestors count.
    pub(super) only: Option<FxHashSet<Oid>>,
}

/// The two sides of a diff.
#[derive(Clone)]
pub struct Comparison {
    /// None before the first commit.
    pub base: Option<Commit>,
    /// None for today's files.
    pub tip: Option<Commit>,
    /// How the base was chosen.
    pub base_is: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RefKind {
    Tag,
    Branch,
    /// The branch that is checked out.
    CurrentBranch,
}

impl Repo<'_> {
    /// The commit that a branch, tag, id or expression such as `HEAD~2` names.
    pub fn resolve(&self, revision: &str) -> Result<Commit> {
        // These forms name a file, or search messages that are not yet masked.
        if revision.contains(':') || revision.contains("{/") {
            bail!("`{revision}` is not a commit: give a branch, tag or id, and the path apart");
        }
        let find = |name: &str| self.git.revparse_single(name)?.peel_to_commit();
        let found = find(revision)
            .or_else(|error| self.reference(revision).map_or(Err(error), |(name, _)| find(&name)));

        found.map(|commit| self.describe(&commit)).map_err(|error| match error.code() {
            _ if self.has_no_commit() => anyhow!("there is no commit yet, so there is no history"),
            ErrorCode::NotFound if is_clone(&self.top) => anyhow!(
                "there is no revision `{revision}`: `git ls-remote {}` lists the tags and branches",
                root_name(&self.top)
            ),
            ErrorCode::NotFound if !self.shallow.is_empty() => anyhow!(
                "there is no revision `{revision}` in this shallow clone: \
                 `git fetch --unshallow --tags origin '+refs/heads/*:refs/remotes/origin/*'` gets the rest"
            ),
            ErrorCode::NotFound => anyhow!(
                "there is no revision `{revision}`: `git tag` and `git branch -a` list the names, \
                 and `git fetch --tags` gets new ones"
            ),
            _ => anyhow!("`{revision}` is not a commit: {}", error.message()),
        })
    }

    /// "This reverts commit …" names one that an answer may name too.
    pub fn commits_named_in(&self, text: &str) -> Vec<String> {
        let words = text.split(|it: char| !it.is_ascii_alphanumeric());
        let ids = words.filter(|it| it.len() >= 7 && it.bytes().all(|it| it.is_ascii_hexdigit()));
        ids.filter(|id| self.resolve(id).is_ok()).map(str::to_owned).collect()
    }

    /// The tag or branch that a name means, as git spells it. A version may gain or lose its `v`,
    /// and a branch may be only a remote's.
    pub fn reference(&self, name: &str) -> Option<(String, RefKind)> {
        let number = name.strip_prefix('v').unwrap_or(name);
        let mut spellings = vec![name.to_owned()];
        if number.starts_with(char::is_numeric) {
            spellings.extend([format!("v{number}"), number.to_owned()]);
        }
        spellings.extend(["origin", "upstream"].map(|remote| format!("{remote}/{name}")));

        spellings.into_iter().find_map(|name| {
            let has = |folder| self.git.find_reference(&format!("refs/{folder}/{name}")).is_ok();
            let kind = match ["tags", "heads", "remotes"].into_iter().find(|it| has(*it))? {
                "tags" => RefKind::Tag,
                _ if self.current_branch().as_ref() == Some(&name) => RefKind::CurrentBranch,
                _ => RefKind::Branch,
            };
            Some((name, kind))
        })
    }

    /// `A..B`, one revision and its ancestors, or by default those of [`Self::tip`].
    pub fn revisions(&self, revision: Option<&str>) -> Result<Revisions> {
        match revision.and_then(split_range) {
            Some((from, to, _)) => self.between(&self.resolve(from)?, self.resolve(to)?),
            None => {
                Ok(Revisions { tip: self.resolve(revision.unwrap_or(self.tip()))?, only: None })
            }
        }
    }

    /// The commits that `tip` has and `base` lacks.
    pub fn between(&self, base: &Commit, tip: Commit) -> Result<Revisions> {
        let mut walk = self.git.revwalk()?;
        walk.push(tip.oid)?;
        walk.hide(base.oid)?;
        let only = walk.map(|id| self.check_time().and(id.map_err(HistoryError::from)));
        Ok(Revisions { tip, only: Some(only.collect::<Result<_, _>>()?) })
    }

    /// Two commits for `A..B`, `A...B` or `A^!`. Otherwise today's files, against their merge base with
    /// `revision` or with the default branch. The view of a revision has that in place of today's files.
    pub fn comparison(&self, revision: Option<&str>) -> Result<Comparison> {
        let Some(revision) = revision else { return self.against_default_branch() };
        if let Some(commit) = revision.strip_suffix("^!") {
            return self.against_parent(self.resolve(commit)?);
        }
        if let Some((from, to, since_fork)) = split_range(revision) {
            let tip = self.resolve(to)?;
            let (base, base_is) = match since_fork {
                true => self.fork(from, &tip)?,
                false => (self.resolve(from)?, from.to_owned()),
            };
            return Ok(Comparison { base: Some(base), tip: Some(tip), base_is });
        }

        if let Some(viewed) = self.viewed_commit {
            return self.comparison(Some(&format!("{revision}..{viewed}")));
        }

        let (named, head) = (self.resolve(revision)?, self.resolve("HEAD")?);
        let (base, base_is) = self.fork(revision, &head)?;

        // On the default branch, naming another branch asks what that branch changed.
        let defaults = self.default_branches();
        let is_default = |name: &str| defaults.iter().any(|default| default == name);
        let is_other = base.oid != named.oid && !is_default(revision);
        match self.current_branch().filter(|current| is_other && is_default(current)) {
            Some(current) => self.comparison(Some(&format!("{current}...{revision}"))),
            None => Ok(Comparison { base: Some(base), tip: None, base_is }),
        }
    }

    /// What `--diff` or a question names, where a lone id is that commit. It fails with the remedy
    /// if there is nothing to explain.
    pub fn change_named(&self, range: &str) -> Result<Comparison> {
        let range = range.trim();
        let is_id =
            range.bytes().all(|it| it.is_ascii_hexdigit()) && self.reference(range).is_none();
        let comparison = match range {
            "" => self.comparison(None)?,
            _ if is_id => self.against_parent(self.resolve(range)?)?,
            _ => self.comparison(Some(range))?,
        };

        let Comparison { base, tip, base_is } = &comparison;
        match base
            .as_ref()
            .zip(tip.as_ref())
            .map(|(base, tip)| (self.git.merge_base(base.oid, tip.oid), tip))
        {
            Some((Ok(fork), tip)) if fork == tip.oid => bail!(
                "`{range}` holds no commit, as its end is already in its start: name the older end \
                 first, or for a branch that was merged give the id of its merge commit"
            ),
            Some((Err(_), _)) if self.shallow.is_empty() => bail!(self.unrelated(base_is)),
            _ => {}
        }

        let changes = self.changes(&comparison)?;
        let [from, to] = [base, tip].map(|it| it.as_ref().map(|it| it.id.as_str()));
        ensure!(
            changes.files.len() + changes.hidden + changes.warnings.len() > 0,
            "no file changed from {} ({base_is}) to {}: name another commit's id, a branch or A..B",
            from.unwrap_or("nothing"),
            to.unwrap_or("today's files"),
        );
        Ok(comparison)
    }

    /// A commit against its first parent.
    pub fn against_parent(&self, commit: Commit) -> Result<Comparison> {
        ensure!(!self.shallow.contains(&commit.oid), HistoryError::Shallow);
        let parent = self.git.find_commit(commit.oid)?.parent_ids().next();
        let base_is = match parent {
            None => "it is the first commit",
            Some(_) if commit.is_merge => "its first parent",
            Some(_) => "its parent",
        };
        let base = parent.map(|id| self.commit(id)).transpose()?;
        Ok(Comparison { base, tip: Some(commit), base_is: base_is.into() })
    }

    /// How many commits only the base has. The comparison shows their changes as undone.
    pub fn commits_undone(&self, comparison: &Comparison) -> usize {
        let ends = comparison.base.as_ref().zip(comparison.tip.as_ref());
        let counts =
            ends.and_then(|(base, tip)| self.git.graph_ahead_behind(base.oid, tip.oid).ok());
        counts.map_or(0, |(only_in_base, _)| only_in_base)
    }

    fn against_default_branch(&self) -> Result<Comparison> {
        if self.has_no_commit() {
            return Ok(Comparison {
                base: None,
                tip: None,
                base_is: "there is no commit yet".into(),
            });
        }

        let head = self.resolve(self.tip())?;
        let tip = self.viewed_commit.map(|_| head.clone());
        let mut others = self.default_branches();
        others.retain(|name| tip.is_some() || Some(name) != self.current_branch().as_ref());
        // A fork's copy of the default branch may lag behind another remote's, or the local one.
        let forks = others.iter().flat_map(|name| self.fork(name, &head));
        let nearest = forks.min_by_key(|(base, _)| {
            self.git.graph_ahead_behind(head.oid, base.oid).map_or(usize::MAX, |(own, _)| own)
        });

        let (base, base_is) = nearest.unwrap_or_else(|| match others.first() {
            Some(name) => (head, format!("HEAD, as {}", self.unrelated(name))),
            None => (head, "HEAD, as there is no other default branch to compare with".into()),
        });
        Ok(Comparison { base: Some(base), tip, base_is })
    }

    /// The merge base of `revision` and `tip`, and what to call it.
    fn fork(&self, revision: &str, tip: &Commit) -> Result<(Commit, String)> {
        let other = self.resolve(revision)?;
        let base = self.git.merge_base(other.oid, tip.oid).ok();
        let base = base.with_context(|| self.unrelated(revision))?;
        match base == other.oid {
            true => Ok((other, revision.to_owned())),
            false => Ok((self.commit(base)?, format!("the merge base with {revision}"))),
        }
    }

    fn unrelated(&self, revision: &str) -> String {
        let remedy = match self.shallow.is_empty() {
            true => ": the two share no history, so name another base, or a single commit's id",
            false => " in this shallow clone: `git fetch --unshallow` gets the rest",
        };
        format!("there is no merge base with {revision}{remedy}")
    }

    /// The default branch of each remote, after the local branches of those names.
    fn default_branches(&self) -> Vec<String> {
        let exists = |name: String| self.git.refname_to_id(&format!("refs/{name}")).is_ok();
        let usual_in = |folder: &str| {
            let found = USUAL_DEFAULT_BRANCHES.iter().find(|it| exists(format!("{folder}/{it}")));
            found.map(|name| (*name).to_owned())
        };
        let declared_in = |folder: &str| {
            let head = self.git.find_reference(&format!("refs/{folder}/HEAD")).ok()?;
            let target = str::from_utf8(head.symbolic_target_bytes()?).ok()?;
            let name = target.strip_prefix(&format!("refs/{folder}/"))?;
            exists(format!("{folder}/{name}")).then(|| name.to_owned())
        };

        let config = self.config().unwrap_or_default();
        let mut remotes: Vec<_> =
            config.subsections("remote", "url").map(|(name, _)| name).collect();
        remotes.retain(|name| *name != "origin");
        let defaults = ["origin"].into_iter().chain(remotes).filter_map(|remote| {
            let folder = format!("remotes/{remote}");
            Some((remote, declared_in(&folder).or_else(|| usual_in(&folder))?))
        });
        let defaults: Vec<_> = defaults.collect();

        let local = defaults.iter().map(|(_, name)| name.clone());
        let local = local.chain(usual_in("heads").filter(|_| defaults.is_empty()));
        let local = local.filter(|name| exists(format!("heads/{name}")));
        local.chain(defaults.iter().map(|(remote, name)| format!("{remote}/{name}"))).collect()
    }

    pub(super) fn current_branch(&self) -> Option<String> {
        let head = self.git.head().ok().filter(git2::Reference::is_branch)?;
        String::from_utf8(head.shorthand_bytes().to_vec()).ok()
    }

    fn has_no_commit(&self) -> bool {
        self.git.head().is_err_and(|error| error.code() == ErrorCode::UnbornBranch)
    }

    pub(super) fn commit(&self, id: Oid) -> Result<Commit, HistoryError> {
        Ok(self.describe(&self.git.find_commit(id)?))
    }
}

/// The ends of `A..B` or `A...B`, and whether it has three dots.
fn split_range(revision: &str) -> Option<(&str, &str, bool)> {
    let (from, rest) = revision.split_once("..")?;
    let to = rest.trim_start_matches('.');
    let [from, to] = [from, to].map(|end| if end.is_empty() { "HEAD" } else { end });
    Some((from, to, rest.starts_with('.')))
}
