//! Every way to read an old file hides the same ones.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::json;

use super::policy::everything_sent;
use super::*;
use crate::support::client::uri;

const FOLDERS: [&str; 3] = ["a", "b", "b/c"];

/// What one commit holds. Every commit rewrites a line of each file, so a mark names one version.
#[derive(Clone, Default)]
struct State {
    /// By path. A file keeps its number through moves.
    files: BTreeMap<String, usize>,
    /// Each file of rules, with its text and the folder that it hides.
    rules: BTreeMap<String, (String, &'static str)>,
}

impl State {
    fn hides(&self, path: &str) -> bool {
        self.rules.values().any(|(_, folder)| path.starts_with(&format!("{folder}/")))
    }

    /// Moves a file, or adds or removes a file of rules. Returns the number of a moved file.
    fn change(&mut self, rng: &mut Rng, serial: usize) -> Option<usize> {
        let folder = rng.choice(FOLDERS).unwrap();
        let (file, text) = match rng.usize(..5) {
            0 => (".askbase.toml".to_owned(), format!("exclude = ['/{folder}/']\n")),
            1 => (format!("{folder}/.askbase.toml"), "exclude = ['*.txt']\n".to_owned()),
            2 => (".ignore".to_owned(), format!("/{folder}/\n")),
            _ => {
                let from = rng.choice(self.files.keys()).unwrap().clone();
                let number = self.files.remove(&from).unwrap();
                self.files.insert(format!("{folder}/moved{serial}.txt"), number);
                return Some(number);
            }
        };
        if self.rules.remove(&file).is_none() {
            self.rules.insert(file, (text, folder));
        }
        None
    }

    fn commit(&self, project: &Project, serial: usize) -> String {
        project.git(&["rm", "-rqf", "--ignore-unmatch", "."]);
        self.rules.iter().for_each(|(file, (text, _))| project.write(file, text));
        for (path, number) in &self.files {
            let lasting: String =
                (0..9).map(|it| format!("line {it} of file {number}\n")).collect();
            project.write(path, format!("{}\n{lasting}", mark(serial, *number)));
        }
        commit(project, "Change")
    }
}

fn mark(commit: usize, file: usize) -> String {
    format!("mark{commit}x{file}z")
}

#[test]
fn every_reading_of_a_generated_history_hides_the_same_files() {
    let (mut hidden_by_move, mut hidden_by_own_rules) = (0, 0);
    for seed in 0..3 {
        let (project, mut rng) = (Project::new(&[]), Rng::with_seed(seed));
        let empty = commit(&project, "Start");
        let files = (0..6).map(|it| (format!("{}/file{it}.txt", FOLDERS[it % 3]), it));
        let mut states = vec![State { files: files.collect(), ..State::default() }];
        let (mut ids, mut moved) = (vec![states[0].commit(&project, 0)], BTreeSet::new());

        // Three more commits on `main`, and two on a branch from the first of them.
        for (serial, parent) in [(1, 0), (2, 1), (3, 2), (4, 1), (5, 4)] {
            if serial == 4 {
                project.git(&["checkout", "-qb", "topic", &ids[parent]]);
            }
            let mut state = states[parent].clone();
            (0..2).for_each(|it| moved.extend(state.change(&mut rng, serial * 2 + it)));
            ids.push(state.commit(&project, serial));
            states.push(state);
        }
        project.git(&["checkout", "-q", "main"]);

        for (serial, (id, state)) in ids.iter().zip(&states).enumerate() {
            let marked = |text: &str| -> BTreeSet<usize> {
                (0..6).filter(|number| text.contains(&mark(serial, *number))).collect()
            };
            let at_revision = marked(&project.run(&["search", "--rev", id, "mark"]).stdout);
            let by_url = ["search", "--root", &uri(&project.root), "--rev", id, "mark"];
            assert_eq!(marked(&project.run(&by_url).stdout), at_revision, "{seed} {serial}: URL");

            let mut inputs = vec![json!({"action": "diff", "revision": format!("{empty}..{id}")})];
            for action in ["show", "blame"] {
                let call =
                    |path| json!({"action": action, "path": path, "revision": id, "start_line": 1});
                inputs.extend(state.files.keys().map(call));
            }
            inputs.push(json!({"action": "show", "revision": id}));
            inputs
                .push(json!({"action": "log", "revision": id, "query": format!("mark{serial}x")}));
            let results = results_of(&project, inputs);

            for (route, results) in [("diff", 0..1), ("show", 1..7), ("blame", 7..13)]
                .map(|(route, which)| (route, results[which].concat()))
            {
                assert_eq!(marked(&results), at_revision, "{seed} {serial}: {route}\n{results}");
            }
            // A change is shown only if the version before it is visible too.
            assert!(marked(&results[13..].concat()).is_subset(&at_revision), "{seed} {serial}");

            for (path, number) in &state.files {
                let is_ruled_out = state.hides(path) || states[3].hides(path);
                let is_shown = at_revision.contains(number);
                assert!(!(is_ruled_out && is_shown), "{seed} {serial}: {path} is shown");
                assert!(
                    is_shown || is_ruled_out || moved.contains(number),
                    "{seed} {serial} {path}"
                );
                hidden_by_move += usize::from(!is_shown && !is_ruled_out);
                hidden_by_own_rules += usize::from(is_ruled_out && !states[3].hides(path));
            }
        }
    }
    assert!(hidden_by_move > 0 && hidden_by_own_rules > 0, "the seeds test too little");
}

fn results_of(project: &Project, inputs: Vec<Value>) -> Vec<String> {
    let step = inputs.into_iter().fold(says(""), |step, it| step.and_calls("git_history", it));
    let model = FakeModel::script([step, says("Done.")]);
    Run::of(project.command(&["ask", "How did it come to this?"]).envs(model.env()));
    model.request(1).results().into_iter().map(|it| it.text).collect()
}

#[test]
fn a_folder_that_is_deleted_with_its_own_rules_stays_hidden_under_its_earlier_name_too() {
    let project = Project::new(&[("list.txt", "KEY=marker\n"), ("open.txt", "KEY=public\n")]);
    commit(&project, "First");
    project.write("customers/.askbase.toml", "exclude = ['*.csv']\n");
    project.git(&["mv", "list.txt", "customers/a.csv"]);
    commit(&project, "Hide it");
    project.git(&["rm", "-rq", "customers"]);
    commit(&project, "Delete it");

    let sent = everything_sent(&project, &["customers/a.csv", "list.txt"]);
    assert!(!sent.contains("marker") && sent.contains("KEY=public"), "{sent}");
    assert_eq!(project.run(&["search", "--rev", "HEAD~2", "marker"]).code, 1);
}

#[test]
fn a_url_s_ignore_files_hide_what_its_latest_commit_no_longer_tracks() {
    let files = ["dump.csv", "kept.csv", "data/old/rows.txt", "data/open.txt"];
    let project = Project::new(&files.map(|path| (path, "marker\n")));
    commit(&project, "First");
    project.git(&["tag", "v1"]);
    project.git(&["rm", "-rq", "--cached", "dump.csv", "data/old"]);
    project.write(".gitignore", "*.csv\n");
    project.write("data/.gitignore", "old/\n");
    commit(&project, "Stop tracking them");

    for root in [".", &uri(&project.root)] {
        let found = project.run(&["search", "--root", root, "--rev", "v1", "marker"]).stdout;
        assert_eq!(found, "data/open.txt:1:marker\nkept.csv:1:marker\n", "{root}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_counts_as_its_commit_has_it_and_not_as_it_is_today() {
    use std::os::unix::fs::symlink;
    let project = Project::new(&[("plain/a.txt", "was a file\n"), ("b.txt", "other\n")]);
    symlink("/home/marker", project.root.join("link")).unwrap();
    let first = commit(&project, "First");
    project.git(&["rm", "-rq", "link", "plain"]);
    symlink(".", project.root.join("plain")).unwrap();
    commit(&project, "Swap them");

    let shown = history(&project, json!({"action": "show", "revision": first}));
    assert!(shown.contains("was a file") && !shown.contains("marker"), "{shown}");
}
