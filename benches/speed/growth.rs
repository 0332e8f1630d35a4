//! Time and memory with ten times the files. Notes, threads and buffers are in their own groups.

use std::fs;

use crate::harness::{Cost, copy_tree, corpus, median_cost};
use crate::support::project::Project;

const QUESTION: &str = "How are database connections reused between requests?";

pub fn run() {
    let Some(django) = corpus("django") else { return };
    let [one, ten] = [1, 10].map(|copies| {
        let project = Project::new(&[]);
        (0..copies).for_each(|copy| drop(copy_tree(&django, &project, &format!("{copy}/"))));
        let cost = |args: &[&str]| median_cost(5, || project.command(args));
        let search = ["search", "get_queryset"];
        let unindexed = cost(&search);
        let cold = median_cost(3, || {
            let _ = fs::remove_dir_all(project.home.join("cache"));
            project.command(&["ask", QUESTION])
        });
        [
            ("search, no index", unindexed),
            ("first answer, cold index", cold),
            ("search, indexed", cost(&search)),
            ("ask, local", cost(&["ask", QUESTION])),
        ]
    });
    for ((measure, one), (_, ten)) in one.into_iter().zip(ten) {
        Cost::compare(&format!("{measure}, ten copies of django"), ten, "one", one);
    }
}
