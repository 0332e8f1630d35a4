//! Which of the files that a thread has quoted or listed are hidden today.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::thread::UnredactedThread;
use crate::config::{Settings, WORKSPACE_FILE};
use crate::git;
use crate::sourced::{Block, Sourced};
use crate::tools::path_argument;
use crate::workspace::{Buffers, FileError, Hidden, View, Workspace, work_tree};

/// A workspace path, with the revision at which it was read.
type Quoted<'a> = (&'a str, Option<&'a str>);

pub struct HiddenFiles {
    quoted: BTreeSet<(String, Option<String>)>,
    listed: BTreeSet<String>,
}

impl HiddenFiles {
    pub fn of(
        thread: &UnredactedThread,
        printed: &[Sourced],
        view: &View,
        settings: &Settings,
    ) -> Self {
        // A file's folder may have left the workspace. Its own project's rules still count.
        let mut by_project = BTreeMap::<Option<&Path>, Vec<Quoted<'_>>>::new();
        let traced = traced_reads(thread);
        let blocks = printed.iter().flat_map(Sourced::blocks);
        let (entries, blocks): (Vec<_>, Vec<_>) = blocks.partition(|block| block.is_path_only);
        let mut quoted = quoted_files(thread);
        quoted.extend(blocks.iter().map(|block| (block.path.as_str(), block.revision.as_deref())));
        quoted.extend(traced.iter().map(|path| (path.as_str(), None)));
        for file in quoted {
            let is_outside =
                matches!(view.locate(file.0), Err(FileError::Hidden(_, Hidden::Outside)));
            let project = is_outside.then(|| project_of(Path::new(file.0))).flatten();
            by_project.entry(project).or_default().push(file);
        }

        let mut hidden = Vec::new();
        for (project, files) in by_project {
            let open = |root: &Path| Workspace::open(&[root.into()], settings, Buffers::default());
            match project.map(open) {
                None => hidden.extend(hidden_among(files, view)),
                Some(Ok(workspace)) => hidden.extend(hidden_among(files, &workspace.view())),
                // Its settings are broken, and might exclude anything.
                Some(Err(_)) => hidden.extend(files),
            }
        }

        let owned = |(path, revision): Quoted<'_>| (path.into(), revision.map(Into::into));
        let listed: BTreeSet<_> = entries.iter().map(|entry| &entry.path).collect();
        let listed = listed.into_iter().filter(|path| is_hidden(view, path)).cloned().collect();
        Self { quoted: hidden.into_iter().map(owned).collect(), listed }
    }

    pub fn is_empty(&self) -> bool {
        self.quoted.is_empty() && self.listed.is_empty()
    }

    /// Whether the thread holds more of a hidden file than its path.
    pub fn any_was_quoted(&self) -> bool {
        !self.quoted.is_empty()
    }

    pub fn hides(&self, path: &str, revision: Option<&str>) -> bool {
        self.quoted.contains(&(path.trim_start_matches("./").into(), revision.map(Into::into)))
    }

    pub fn hides_block(&self, block: &Block) -> bool {
        self.hides(&block.path, block.revision.as_deref()) || self.listed.contains(&block.path)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.quoted.iter().map(|(path, _)| path.as_str())
    }
}

/// Whether a rule hides a path. To lie outside the workspace makes a file no more private.
pub fn is_hidden(view: &View, path: &str) -> bool {
    matches!(view.locate(path), Err(FileError::Hidden(_, why)) if why != Hidden::Outside)
}

fn project_of(file: &Path) -> Option<&Path> {
    let with_settings = || file.ancestors().find(|folder| folder.join(WORKSPACE_FILE).exists());
    file.is_absolute().then(|| work_tree(file).or_else(with_settings))?
}

fn hidden_among<'a>(files: Vec<Quoted<'a>>, view: &View) -> Vec<Quoted<'a>> {
    let (mut hidden, mut may_have_moved) = (Vec::new(), Vec::new());
    for (path, revision) in files {
        if is_hidden(view, path) {
            hidden.push((path, revision));
        } else if revision.is_some() || view.disk_path(path).is_some_and(|disk| !disk.exists()) {
            may_have_moved.push((path, revision));
        }
    }
    hidden.extend(git::moved_to_hidden(view, may_have_moved));
    hidden
}

fn quoted_files(thread: &UnredactedThread) -> BTreeSet<Quoted<'_>> {
    let mut files = BTreeSet::new();
    files.extend(thread.seen().map(|seen| (seen.path.as_str(), seen.revision.as_deref())));
    files.extend(thread.proposals.iter().map(|proposal| (proposal.path.as_str(), None)));

    for answer in &thread.answers {
        let cited = answer.citations.iter().filter(|citation| citation.is_checked());
        files.extend(cited.map(|it| (it.span.path.as_str(), it.revision.as_deref())));
    }
    files
}

/// In a thread of version 1 or 2, only the trace tells what a sub-agent read.
fn traced_reads(thread: &UnredactedThread) -> Vec<String> {
    let calls = thread.answers.iter().flat_map(|answer| &answer.trace);
    let reads = calls.filter(|call| call.tool == "read_file" && !call.is_error);
    reads.filter_map(|call| path_argument(&call.input)).collect()
}
