//! The index is only a cache: whatever happens to it or to the files, no match is stale.

use std::fs;
use std::process::Stdio;

use super::*;

fn best(project: &Project, question: &str) -> String {
    project.run(&["find", "--json", question]).json()["passages"][0]["path"]
        .as_str()
        .unwrap_or("none")
        .to_owned()
}

fn many_files() -> Project {
    let project = Project::new(&[("z/walrus.py", "def walrus():\n    pass\n")]);
    (0..300).for_each(|n| {
        project.write(&format!("m{n}.py"), format!("def step_{n}():\n    return {n}\n").repeat(40))
    });
    project
}

#[track_caller]
fn assert_finds_the_walrus(project: &Project) {
    assert_eq!(search(project, &["def walrus"]), "z/walrus.py:1:def walrus():\n");
    assert_eq!(best(project, "walrus"), "z/walrus.py");
}

/// Windows lists no time that a program cannot set back.
#[cfg(unix)]
#[test]
fn a_rewrite_with_the_same_size_and_time_is_seen() {
    let project = Project::new(&[("a.py", "alpha = 1\n")]);
    index(&project);
    let file = project.root.join("a.py");
    let modified = file.metadata().unwrap().modified().unwrap();
    project.write("a.py", "omega = 1\n");
    fs::File::options().write(true).open(&file).unwrap().set_modified(modified).unwrap();
    assert_eq!(
        (search(&project, &["alpha"]), search(&project, &["omega"])),
        ("".into(), "a.py:1:omega = 1\n".into())
    );
    assert_eq!((best(&project, "alpha"), best(&project, "omega")), ("none".into(), "a.py".into()));
}

#[test]
fn a_branch_switch_is_seen() {
    let project = Project::new(&[("old.py", "alpha = 1\n")]);
    project.commit("Old");
    project.git(&["switch", "-c", "new"]);
    project.git(&["mv", "old.py", "new.py"]);
    project.commit("New");
    index(&project);
    assert_eq!(best(&project, "alpha"), "new.py");
    project.git(&["switch", "main"]);
    assert_eq!(
        (search(&project, &["alpha"]), best(&project, "alpha")),
        ("old.py:1:alpha = 1\n".into(), "old.py".into())
    );
}

#[test]
fn damage_anywhere_in_the_index_changes_no_result() {
    let project = Project::new(&[
        ("z/walrus.py", "def walrus():\n    pass\n"),
        ("b.py", &"other = 1\n".repeat(50)),
    ]);
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..9 {
        index(&project);
        assert!(!segments(&project).is_empty());
        for segment in segments(&project) {
            let mut bytes = fs::read(&segment).unwrap();
            let at = random.usize(..bytes.len());
            match round % 3 {
                0 => bytes.truncate(at),
                1 => bytes[at..].fill(0),
                _ => bytes[at] ^= 0xff,
            }
            fs::write(segment, bytes).unwrap();
        }
        assert_finds_the_walrus(&project);
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_named_and_changes_no_result() {
    let project = Project::new(&[
        ("z/walrus.py", "def walrus():\n    pass\n"),
        ("../home/cache", "a file, not a folder"),
    ]);
    index(&project);
    assert_finds_the_walrus(&project);
    assert!(project.run(&["find", "walrus"]).stderr.contains("cannot save the index"));
}

#[test]
fn processes_that_index_at_once_or_are_killed_leave_a_right_index() {
    let project = many_files();
    let start = || project.command(&["find", "walrus"]).stdout(Stdio::null()).spawn().unwrap();
    let (mut killed, mut other) = (start(), start());
    while segments(&project).is_empty() && killed.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert_finds_the_walrus(&project);
    assert!(other.wait().unwrap().success());
    assert_finds_the_walrus(&project);
}

#[test]
fn an_edit_indexes_only_what_changed_and_many_edits_stay_bounded() {
    let project = many_files();
    index(&project);
    let before = segments(&project);
    for round in 0..5 {
        project.write("m0.py", format!("round = {round}\n"));
        index(&project);
    }
    let after = segments(&project);
    assert!(before.iter().all(|segment| after.contains(segment)));
    assert_eq!(after.len(), before.len() + 1);
}

#[test]
fn the_index_is_private_and_goes_with_its_workspace() {
    let project = Project::new(&[("a.py", "alpha = 1\n"), ("../gone/b.py", "beta = 1\n")]);
    project.run(&["find", "--root", "../gone", "beta"]);
    index(&project);
    assert_eq!(indexes(&project).len(), 2);
    fs::remove_dir_all(project.root.join("../gone")).unwrap();
    index(&project);
    assert_eq!(indexes(&project).len(), 1);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&indexes(&project)[0].metadata().unwrap()) & 0o077,
        0
    );
    assert_eq!(entries(project.root.clone()).len(), 1, "the workspace got a file");
}
