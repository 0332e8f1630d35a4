//! Cites random spans in one release, checks them in a later one, and compares with `git diff`.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use askbase::answer::Span;
use fastrand::Rng;
use serde_json::Value;

use super::{install, random_spans, write_notes};
use crate::support::project::Project;

/// The stated measure, and then a sample large enough to show rare faults.
const SAMPLES: [usize; 2] = [500, 20_000];

pub fn run(name: &str, ending: &str, earlier: &Path, later: &Path) {
    let project = Project::new(&[]);
    let files = install(&project, earlier);
    let spans = random_spans(&project, &files, ending, SAMPLES[1], &mut Rng::with_seed(1));
    write_notes(&project, spans.chunks(100));
    install(&project, later);
    let checked = project.run(&["notes", "check", "--json"]).json();
    let checked = checked["citations"].as_array().unwrap();
    assert_eq!(checked.len(), spans.len());

    let changes = git_changes(&project, earlier, later);
    let verdict = |(cited, found)| verdict(cited, found, &changes, earlier, later);
    let verdicts: Vec<_> = spans.iter().zip(checked).map(verdict).collect();
    for size in SAMPLES {
        let mut counts = BTreeMap::new();
        verdicts[..size].iter().for_each(|verdict| *counts.entry(*verdict).or_insert(0) += 1);
        let untouched: u32 = counts
            .iter()
            .filter(|(verdict, _)| verdict.starts_with("untouched"))
            .map(|(_, n)| n)
            .sum();
        let share = 100.0 * f64::from(counts[FOUND]) / f64::from(untouched);
        let wrong = counts.get(WRONG).unwrap_or(&0);
        println!(
            "{name}, {size} spans: {share:.2}% of {untouched} untouched found; {wrong} point at other text; {counts:?}"
        );
    }
}

const FOUND: &str = "untouched, found where git puts it";
const WRONG: &str = "other text";

fn verdict(
    cited: &Span,
    found: &Value,
    changes: &HashMap<String, Change>,
    earlier: &Path,
    later: &Path,
) -> &'static str {
    let today: Span = serde_json::from_value(found.clone()).unwrap();
    let by_git = changes.get(&cited.path).map_or(Some(cited.clone()), |change| change.carry(cited));
    if !matches!(found["state"].as_str(), Some("current" | "moved")) {
        return if by_git.is_some() { "untouched, not found" } else { "touched, flagged" };
    }
    let (old, new) = (text(earlier, cited), text(later, &today));
    // What a formatter adds or removes: white space, commas, and the signs of a wrapped comment.
    let bare = |text: &str| {
        text.replace(|c: char| c.is_whitespace() || ",#/!".contains(c), "").replace('\'', "\"")
    };
    match by_git {
        _ if bare(&old) != bare(&new) => WRONG,
        Some(by_git) if by_git == today => FOUND,
        Some(_) => "untouched, same text found elsewhere",
        None if old == new => "touched, same text found",
        None => "touched, found reformatted",
    }
}

fn text(tree: &Path, span: &Span) -> String {
    let text = fs::read_to_string(tree.join(&span.path)).unwrap();
    let lines = text.lines().take(span.end_line as usize).skip(span.start_line as usize - 1);
    lines.collect::<Vec<_>>().join("\n")
}

/// What became of one file.
struct Change {
    /// None if it was deleted.
    path: Option<String>,
    /// Each hunk's first old line, and how many lines it removes and adds.
    hunks: Vec<[u32; 3]>,
}

impl Change {
    /// None if a hunk touches the span.
    fn carry(&self, span: &Span) -> Option<Span> {
        let mut shift = 0_i32;
        for &[line, removed, added] in &self.hunks {
            // A hunk that only adds names the line before it.
            let first = line + u32::from(removed == 0);
            if first + removed <= span.start_line {
                shift += added as i32 - removed as i32;
            } else if first <= span.end_line {
                return None;
            }
        }
        let [start, end] =
            [span.start_line, span.end_line].map(|line| line.saturating_add_signed(shift));
        Some(Span::new(self.path.clone()?, start, end))
    }
}

fn git_changes(project: &Project, earlier: &Path, later: &Path) -> HashMap<String, Change> {
    let [earlier, later] =
        [earlier, later].map(|tree| askbase::workspace::normal_path(tree).unwrap());
    let mut git = project.program("git");
    let output = git
        .args(["diff", "--no-index", "-M", "-l0", "-U0"])
        .args([&earlier, &later])
        .output()
        .unwrap();
    let diff = String::from_utf8_lossy(&output.stdout);
    let below = |tree: &Path, path: &str| {
        Some(path.split_once(&format!("{}/", tree.display())[1..])?.1.trim_end().to_owned())
    };
    let mut changes = HashMap::new();
    for file in diff.split("\ndiff --git ") {
        let header = |starts: [&str; 2]| {
            file.lines().find(|line| starts.iter().any(|start| line.starts_with(start)))
        };
        let Some(old) = header(["rename from ", "--- "]).and_then(|line| below(&earlier, line))
        else {
            continue;
        };
        let path = header(["rename to ", "+++ "]).and_then(|line| below(&later, line));
        let hunk = |line: &str| {
            let mut sides = line
                .strip_prefix("@@ ")?
                .split(' ')
                .map(|side| side[1..].split_once(',').unwrap_or((&side[1..], "1")));
            let (old, new) = (sides.next()?, sides.next()?);
            Some([old.0, old.1, new.1].map(|number| number.parse().unwrap()))
        };
        changes.insert(old, Change { path, hunks: file.lines().filter_map(hunk).collect() });
    }
    changes
}
