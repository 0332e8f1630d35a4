//! A commit, as a text to read.

use anyhow::{Context, Result};
use tokio_util::sync::CancellationToken;

use crate::git::{Change, Commit, Repo};
use crate::proposal::unified_diff;
use crate::service::Service;
use crate::text::{counted, printable};

/// An import of a whole project is one commit too.
const MAX_DIFF_BYTES: usize = 1 << 20;

impl Service {
    /// Its message and its diff, as far as the file policy shows them.
    pub fn open_commit(&self, id: &str) -> Result<String> {
        let view = self.workspace.view();
        let mut found = view.roots().iter().filter_map(|root| {
            let repo = Repo::of_root(&view, root, &CancellationToken::new()).ok()?;
            Some((repo.resolve(id).ok()?, repo))
        });
        let (commit, repo) =
            found.next().with_context(|| format!("commit {id} is no longer in the repository"))?;

        let Commit { id, author, date, message, .. } = &commit;
        let message: String = message.lines().map(|line| format!("    {line}\n")).collect();
        let changes = changes(&repo, &commit);
        Ok(printable(&format!(
            "commit {id}\nAuthor: {author}\nDate:   {date}\n\n{message}\n{changes}"
        )))
    }
}

fn changes(repo: &Repo, commit: &Commit) -> String {
    let changes = match repo.changes_in(commit) {
        Ok(changes) => changes,
        Err(why) => return format!("Its changes cannot be shown: {why}.\n"),
    };

    let (mut text, mut files) = (String::new(), changes.files.iter());
    while text.len() < MAX_DIFF_BYTES
        && let Some(change) = files.next()
    {
        text.extend(
            change.renamed_from.iter().map(|old| format!("rename {old} => {}\n", change.path)),
        );
        text += &diff(repo, change).unwrap_or_else(|why| format!("{}: {why}\n", change.path));
    }

    for (count, why) in [(files.len(), "for length"), (changes.hidden, "by the file policy")] {
        text.extend((count > 0).then(|| format!("Left out {why}: {}.\n", counted(count, "file"))));
    }
    text
}

fn diff(repo: &Repo, change: &Change) -> Result<String, String> {
    change.submodule().map_or(Ok(()), Err)?;
    let diff = repo.diff(change).map_err(|why| why.in_brief().to_owned())?;
    let (old, new) = (diff.old.as_ref(), diff.new.as_ref());
    Ok(unified_diff(&change.path, old.map(|it| it.text()), new.map_or("", |it| it.text())))
}
