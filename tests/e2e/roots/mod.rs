//! `--root`: several folders, and repositories by URL.

#[cfg(unix)]
mod cache;
mod failures;
mod folders;
mod server;
mod urls;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::support::project::{Project, Run};

/// A repository for others to clone, with one commit.
fn origin() -> Project {
    let origin = Project::new(&[]);
    set_timeout(&origin, 1);
    origin
}

fn set_timeout(origin: &Project, seconds: u32) {
    origin.write("config.py", format!("TIMEOUT = {seconds}\n"));
    origin.commit(&format!("Wait {seconds} s"));
}

fn file_url(origin: &Project) -> String {
    url::Url::from_file_path(&origin.root).unwrap().into()
}

fn search(user: &Project, url: &str) -> Run {
    user.run(&["search", "--root", url, "TIMEOUT"])
}

/// The same search, still running.
#[cfg(unix)]
fn start_search(user: &Project, url: &str) -> std::process::Child {
    use std::process::Stdio;
    let mut command = user.command(&["search", "--root", url, "TIMEOUT"]);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[track_caller]
fn assert_timeout(run: Run, seconds: u32) {
    assert_eq!(run.stdout, format!("config.py:1:TIMEOUT = {seconds}\n"), "{run:#?}");
    assert_eq!(run.stderr, "");
}

/// What the cache of clones holds, whole or not.
fn clones(user: &Project) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(user.home.join("cache/askbase/clones"));
    entries.into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// Every file and folder below a folder.
fn all_below(folder: &Path) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(folder).standard_filters(false).build();
    walk.map(|entry| entry.unwrap().into_path()).collect()
}

/// Writes a shell script, and returns its path.
#[cfg(unix)]
fn script(user: &Project, name: &str, body: &str) -> String {
    use std::os::unix::fs::PermissionsExt;

    let file = user.home.join(name);
    user.write(file.to_str().unwrap(), format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(&file, std::fs::Permissions::from_mode(0o755)).unwrap();
    file.to_str().unwrap().to_owned()
}

fn set_age(path: &Path, days: u64) {
    let then = SystemTime::now() - Duration::from_secs(days * 24 * 3600);
    let file = File::options().read(true).write(path.is_file()).open(path).unwrap();
    file.set_modified(then).unwrap();
}
