//! Notes: how well citations are followed over a year of history, and what checking them costs.

mod tracking;

use std::fs;
use std::path::Path;

use askbase::answer::Span;
use fastrand::Rng;

use crate::harness::{Cost, compare, copy_tree, corpus, median_cost, median_time};
use crate::support::project::{Project, Run};

const PACKAGES: [(&str, &str); 2] = [("django", "py"), ("tokio", "rs")];
const CITATIONS_PER_NOTE: usize = 3;
const QUERIES: [&str; 10] = [
    "timeout",
    "Error",
    "cache",
    "unsafe",
    "session",
    "poll_next",
    "deprecated",
    "TODO",
    "spawn",
    "migration",
];

pub fn run() {
    for (name, ending) in PACKAGES {
        let (Some(earlier), Some(later)) = (corpus(&format!("{name}-earlier")), corpus(name))
        else {
            continue;
        };
        tracking::run(name, ending, &earlier, &later);
        speed(name, ending, &earlier, &later);
    }
}

fn speed(name: &str, ending: &str, earlier: &Path, later: &Path) {
    let project = Project::new(&[]);
    let files = install(&project, earlier);
    let check = || median_cost(5, || project.command(&["notes", "check"]));
    // The notes are left out, so that they do not slow the peer.
    let ripgrep = || {
        let query = |pattern| {
            Run::of(project.program("rg").args(["-n", "-g", "!/notes", pattern, "."])).code
        };
        median_time(5, || QUERIES.map(query))
    };
    let mut rng = Rng::with_seed(2);
    let mut check_with = |count: usize| {
        let spans = random_spans(&project, &files, ending, count * CITATIONS_PER_NOTE, &mut rng);
        write_notes(&project, spans.chunks(CITATIONS_PER_NOTE));
        check()
    };
    let (many, thousand) = (check_with(10_000), check_with(1_000));
    compare(&format!("{name}: check 1,000 notes"), thousand.time, "ten ripgrep queries", ripgrep());
    Cost::compare(&format!("{name}: check 10,000 notes"), many, "1,000 notes", thousand);
    install(&project, later);
    compare(
        &format!("{name}: check 1,000 notes a year later"),
        check().time,
        "ten ripgrep queries",
        ripgrep(),
    );
}

/// Replaces all but the notes with a copy of a tree, and returns its files' paths in order.
fn install(project: &Project, tree: &Path) -> Vec<String> {
    for entry in fs::read_dir(&project.root)
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.file_name() != "notes")
    {
        fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path())).unwrap();
    }
    copy_tree(tree, project, "")
}

/// Spans of one to ten lines. Each source line that is not blank is as likely a start as any other.
fn random_spans(
    project: &Project,
    files: &[String],
    ending: &str,
    count: usize,
    rng: &mut Rng,
) -> Vec<Span> {
    let mut starts = Vec::new();
    for path in
        files.iter().filter(|path| path.rsplit('.').next() == Some(ending) && !path.contains(' '))
    {
        let text = fs::read_to_string(project.root.join(path)).unwrap_or_default();
        let last = text.lines().count() as u32;
        starts.extend(
            (1..)
                .zip(text.lines())
                .filter(|(_, line)| !line.trim().is_empty())
                .map(|(n, _)| (path, n, last)),
        );
    }
    let span = |_| {
        let (path, start, last) = starts[rng.usize(..starts.len())];
        Span::new(path, start, (start + rng.u32(0..10)).min(last))
    };
    (0..count).map(span).collect()
}

/// Types one note for each group of spans, and has `--fix` anchor them.
fn write_notes<'a>(project: &Project, notes: impl Iterator<Item = &'a [Span]>) {
    let _ = fs::remove_dir_all(project.root.join("notes"));
    for (index, spans) in notes.enumerate() {
        let claim = |span| {
            format!(
                "This part of the design is easy to get wrong, as {span} shows. Read it before a change.\n\n"
            )
        };
        project.write(
            &format!("notes/{index:05}.md"),
            format!("# Note {index}\n\n{}", spans.iter().map(claim).collect::<String>()),
        );
    }
    let fixed = project.run(&["notes", "check", "--fix"]);
    assert_eq!(fixed.code, 0, "{}", fixed.stdout);
}
