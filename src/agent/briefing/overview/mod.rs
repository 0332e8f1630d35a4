//! What a newcomer reads first: the README, the manifest, the entry points and the main modules.

mod modules;
mod openings;

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::wording::Asked;
use super::{Body, Evidence, Section};
use crate::search::{Budget, Role, role};
use crate::tools::{Context, Page, tree};
use crate::workspace::{FileEntry, View};

#[rustfmt::skip]
const MANIFESTS: &[&str] = &[
    "Cargo.toml", "pyproject.toml", "go.mod", "pom.xml", "build.gradle", "build.gradle.kts", "Package.swift",
    "composer.json", "package.json", "setup.cfg", "setup.py", "Gemfile", "CMakeLists.txt", "Makefile",
];
const GUIDES: &[&str] = &["agents", "claude", "architecture", "design", "internals", "overview"];
const ENTRY_POINTS: &[&str] =
    &["main", "lib", "doc", "index", "__init__", "__main__", "cli", "app", "program", "server"];
const MAX_ENTRY_POINTS: usize = 2;
const MAX_TOP_FILES_READ: usize = 100;
const MAX_MODULES: usize = 16;

/// Whether a question is about the project as a whole.
pub fn is_asked_for(question: &str, view: &View) -> Asked {
    static CUES: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let whole = "(?:project|repo|repository|code ?base|workspace|library|crate|package)";
        [
            // Enough if the question has no subject of its own.
            format!(r"{whole}|overview|architecture|tour|start|begin|what is this|organi[sz]ed|structured?|layout|laid out|read first|entry points?|main (?:modules|components|parts)"),
            // Enough anyway.
            format!(r"(?:overview|tour|architecture|structure|layout|purpose) of (?:this|the) {whole}|what(?: is|'s| does) this {whole}(?: do| about| for| and|[ ?.]*$)|new to (?:this|the) {whole}"),
        ]
        .map(|cue| Regex::new(&format!(r"(?i-u)\b(?:{cue})(?:\b|$)")).expect("the cues are valid"))
    });
    match Asked::beside(question, &project_names(view)) {
        Asked::Only if CUES[0].is_match(question) => Asked::Only,
        _ if CUES[1].is_match(question) => Asked::Partly,
        _ => Asked::No,
    }
}

pub fn add(evidence: &mut Evidence, context: &Context, budget: Budget) -> Result<()> {
    let (view, lines) = (&context.view, budget.lines.unwrap_or_default() as u32);
    let files = &view.listing()?.files;
    // The shallowest files with one of these names; earlier names win a tie.
    let named = |names: &[&str], part: fn(&str) -> &str, wanted: fn(&str) -> bool, count: usize| {
        let rank = |file: &FileEntry| {
            names.iter().position(|name| name.eq_ignore_ascii_case(part(&file.path)))
        };
        let mut found: Vec<_> =
            files.iter().filter_map(|file| Some((depth(&file.path), rank(file)?, file))).collect();
        found.retain(|(.., file)| wanted(&file.path) && size(file) > 0);
        found.sort_by_key(|&(depth, rank, _)| (depth, rank));
        // A deeper file of the first one's name stands for a part, not for the whole.
        let (top, best) = found.first().map_or((0, 0), |it| (it.0, it.1));
        found.retain(|&(depth, rank, _)| depth == top || rank != best && depth <= top + 2);
        let near = found.into_iter().take(count);
        near.filter_map(|(.., file)| view.read_unstaged(&file.path).ok()).collect::<Vec<_>>()
    };
    let tops = view.roots().len().max(1);
    let is_prose = |path: &str| role(path) == Role::Other && depth(path) <= 3;
    let mut about = Vec::new();
    for readme in named(&["readme"], stem, |path| depth(path) <= 1, tops) {
        about.extend(openings::of_page(&readme, lines / 6));
    }
    for manifest in named(MANIFESTS, name, |_| true, tops) {
        about.push(openings::of_manifest(&manifest, lines / 12));
    }
    for guide in named(GUIDES, stem, is_prose, 2) {
        about.extend(openings::of_page(&guide, lines / 8));
    }
    evidence.add_passages("About the project", about);

    let names = [ENTRY_POINTS, &project_names(view)].concat();
    let mut entries = named(&names, stem, |path| role(path) == Role::Source, MAX_ENTRY_POINTS);
    // In Go any file of a package may be the one that describes it.
    let in_package = files.iter().filter(|it| depth(&it.path) == 0 && it.path.ends_with(".go"));
    let described = in_package
        .take(MAX_TOP_FILES_READ)
        .filter_map(|file| view.read_unstaged(&file.path).ok())
        .find(|it| openings::description(it).is_some());
    if let Some(described) = described {
        entries.retain(|it| it.path != described.path);
        entries.insert(0, described);
        entries.truncate(MAX_ENTRY_POINTS);
    }
    let starts = entries.iter().map(|it| openings::of_source(it, lines / 8, &context.index));
    evidence.add_passages("Entry points", starts.collect());

    evidence.add_lines(
        "Main modules, with their largest public definitions".into(),
        modules::map(files, MAX_MODULES.min(lines as usize / 10), context),
    );
    if !files.is_empty() {
        let paths: Vec<_> = files.iter().map(|file| file.path.as_str()).collect();
        let bytes = lines as usize * 4;
        let map = Page::of(bytes * 2, &tree(&paths, "", bytes));
        evidence.sections.push(Section {
            title: format!("Layout: {} files", files.len()),
            body: Body::Text(map),
        });
        evidence.has_map = true;
    }
    Ok(())
}

/// A project goes by the name of its folder.
fn project_names(view: &View) -> Vec<&str> {
    view.roots().iter().filter_map(|root| root.path.file_name()?.to_str()).collect()
}

fn size(file: &FileEntry) -> u64 {
    file.stamp.map_or(1, |stamp| stamp.size)
}

fn depth(path: &str) -> usize {
    path.matches('/').count()
}

fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn stem(path: &str) -> &str {
    name(path).rsplit_once('.').map_or(name(path), |(stem, _)| stem)
}
