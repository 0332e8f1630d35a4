//! A citation follows its code into another file only on evidence.

use std::fs;

use super::{CONFIG, assert_states, thread};
use crate::support::project::Project;

const SETTINGS: &str =
    "server:\n  host: a\n  port: 80\n  workers: 4\n  debug: false\n  log: info\n";

/// Two files with the same text, and a note that cites the first.
fn twins(in_git: bool) -> Project {
    let project = Project::new(&[("config/prod.yml", SETTINGS), ("config/staging.yml", SETTINGS)]);
    project.write("notes/n.md", "Debugging is off: config/prod.yml:5\n");
    assert_eq!(project.run(&["notes", "check", "--fix"]).code, 0);
    if in_git {
        project.commit("Start");
    }
    project
}

fn rename(project: &Project, from: &str, to: &str) {
    fs::rename(project.root.join(from), project.root.join(to)).unwrap();
}

#[cfg_attr(windows, ignore = "a rename leaves no time there")]
#[test]
fn a_file_that_was_there_all_along_is_not_where_the_code_went() {
    for in_git in [false, true] {
        let project = twins(in_git);
        rename(&project, "config/prod.yml", "config/live.yml");
        assert_states(&project, 0, &["moved config/live.yml:5-5"]);
        project.write("config/live.yml", SETTINGS.replace("false", "true"));
        assert_states(&project, 1, &["changed config/live.yml:5-5"]);
        fs::remove_file(project.root.join("config/live.yml")).unwrap();
        assert_states(&project, 1, &["gone config/prod.yml:5-5"]);
    }
}

#[cfg_attr(windows, ignore = "a rename leaves no time there")]
#[test]
fn a_renamed_folder_is_followed_without_git() {
    let project = twins(false);
    rename(&project, "config", "settings");
    assert_states(&project, 0, &["moved settings/prod.yml:5-5"]);
}

#[test]
fn committed_renames_are_followed_in_turn_and_a_shallow_clone_guesses_nothing() {
    let project = twins(true);
    for (from, to) in [("config/prod.yml", "config/live.yml"), ("config/live.yml", "main.yaml")] {
        rename(&project, from, to);
        project.commit("Rename");
    }
    assert_states(&project, 0, &["moved main.yaml:5-5"]);

    let clone = Project::new(&[]);
    clone.git(&["clone", "--depth=1", &format!("file://{}", project.root.display()), "."]);
    assert_states(&clone, 1, &["gone config/prod.yml:5-5"]);
}

#[test]
fn a_rename_to_a_hidden_path_is_not_revealed() {
    let project = twins(true);
    project.write(".askbase.toml", "exclude = [\"config/private.yml\"]\n");
    rename(&project, "config/prod.yml", "config/private.yml");
    project.commit("Hide");
    let run = project.run(&["notes", "check"]);
    assert!(run.code == 1 && !run.stdout.contains("private"), "{run:?}");
}

#[test]
fn a_stored_answer_shows_its_citations_as_they_stand_today() {
    let project = Project::new(&[("src/config.py", CONFIG)]);
    let asked = project.ask("Where is TIMEOUT defined?");
    let shown =
        || project.run(&["threads", "show", "--json", thread(&asked)]).json()["answers"][0].clone();

    project.write("src/config.py", "# a\n".repeat(20) + CONFIG);
    let (answer, was) = (shown(), asked["citations"][0]["start_line"].as_u64().unwrap());
    let citation = &answer["citations"][0];
    assert_eq!(
        (&citation["state"], &citation["start_line"]),
        (&"moved".into(), &(was + 20).into())
    );
    let [start, end] =
        ["start", "end"].map(|key| citation["mentions"][0][key].as_u64().unwrap() as usize);
    let label = &answer["text"].as_str().unwrap()[start..end];
    assert!(label.starts_with(&format!("src/config.py:{}", was + 20)), "{answer}");

    project.write("src/config.py", CONFIG.replace("30", "60"));
    assert_eq!(shown()["citations"][0]["state"], "changed");
    let text = project.run(&["threads", "show", thread(&asked)]).stdout;
    assert!(text.contains("1 changed") && !text.contains("verified"), "{text}");
}
