//! One file policy: the same from any folder, always current, and in agreement with git.

mod checkouts;
mod git_agreement;
mod hidden_later;
mod old_threads;
mod settings_files;
mod sources;
mod stored_threads;

use crate::support::project::Project;

/// The files that hold the word `needle`, as a search from `root` finds them.
fn visible(project: &Project, root: &str) -> Vec<String> {
    let run = project.run(&["search", "--root", root, "needle"]);
    run.stdout.lines().map(|line| line.split(':').next().unwrap().to_owned()).collect()
}

fn project_of(paths: &[&str]) -> Project {
    let project = Project::new(&[]);
    project.git(&["init"]);
    paths.iter().for_each(|path| project.write(path, "needle\n"));
    project
}
