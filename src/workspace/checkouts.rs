//! The checkouts of any version control system: where their tops and their stores are.

use std::path::Path;

use super::paths::is_too_broad;
use super::repository::git_dirs;

/// What each system keeps at the top of a checkout. It holds copies of files, hidden ones too.
#[rustfmt::skip]
const STORES: &[&str] = &[
    ".git", ".jj", ".hg", ".sl", ".svn", ".bzr", ".pijul", "_darcs", "_MTN", ".fslckout", "_FOSSIL_",
    ".plastic", ".repo", "$tf",
];

/// Whether a file or folder of this name belongs to a version control system. CVS and RCS keep
/// theirs beside each file, and `cvs` may be anything else.
pub fn is_store(name: &str) -> bool {
    STORES.iter().any(|store| store.eq_ignore_ascii_case(name))
        || name == "CVS"
        || name.ends_with(",v")
}

/// The tops of the checkouts that hold a folder, innermost first. A linked work tree is the last,
/// since it has its own copy of the rules around it. A dotfiles repository at home does not count.
pub fn tops(folder: &Path) -> Vec<&Path> {
    let is_top = |top: &&Path| STORES.iter().any(|store| top.join(store).exists());
    let mut tops: Vec<_> =
        folder.ancestors().filter(is_top).take_while(|top| !is_too_broad(top)).collect();
    if let Some(linked) = tops.iter().position(|top| is_linked(top)) {
        tops.truncate(linked + 1);
    }
    tops
}

/// Whether a folder is a further checkout of a repository that lies elsewhere, as `git worktree add`
/// and `jj workspace add` make.
pub fn is_linked(top: &Path) -> bool {
    // A submodule's own folder has its objects, even if the submodule is named `worktrees/a`.
    let (git_dir, _) = git_dirs(top);
    let is_gits = git_dir.parent().is_some_and(|all| all.ends_with("worktrees"))
        && !git_dir.starts_with(top.join(".git"))
        && !git_dir.join("objects").exists();
    is_gits || top.join(".jj/repo").is_file()
}
