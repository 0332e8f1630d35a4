//! What a newcomer reads first: the README, the manifest, the entry points and the main modules.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use rayon::prelude::*;
use regex::Regex;

use super::{Body, Evidence, Piece, Section};
use crate::search::outline::{Definition, Kind, outline};
use crate::search::{Budget, Role, role};
use crate::tools::{Page, tree};
use crate::workspace::{Document, FileEntry, View};

#[rustfmt::skip]
const MANIFESTS: &[&str] = &[
    "Cargo.toml", "pyproject.toml", "go.mod", "pom.xml", "build.gradle", "build.gradle.kts", "Package.swift",
    "composer.json", "package.json", "setup.cfg", "setup.py", "Gemfile", "CMakeLists.txt", "Makefile",
];
const GUIDES: &[&str] = &["agents", "claude", "architecture", "design", "internals", "overview"];
const ENTRY_POINTS: &[&str] =
    &["main", "__main__", "lib", "index", "__init__", "cli", "app", "program", "server"];
/// A file past this size is more often data or generated than a module to start from.
const MAX_MODULE_BYTES: u64 = 200_000;
const DEFINITIONS_A_MODULE: usize = 3;

/// Whether a question is about the project as a whole, and names nothing in it.
pub fn is_asked_for(question: &str) -> bool {
    static CUE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\b(?:project|repo|repository|code ?base|workspace|library|crate|package|overview|architecture|tour|start|begin|what is this)\b")
            .expect("the cue is valid")
    });
    const GENERAL_WORDS: &str = "a about all am an and app application architecture are around as at base begin big brief briefly \
        can code codebase components crate describe do does entry explain files find first fit folders for from get getting give go here high how i in \
        introduce is it its just key laid layout level library look m main me modules most important my new of on organised organized out \
        overall overview package parts picture pieces please point points project purpose quick read reading repo repository s short should \
        show start started structure structured summarise summarize summary tell the there they this through to together tool tour walk way we what \
        where which whole with work works workspace would you";
    let words = question.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_general =
        |word: &str| GENERAL_WORDS.split(' ').any(|general| general.eq_ignore_ascii_case(word));
    words.into_iter().all(is_general) && CUE.is_match(question)
}

pub fn add(evidence: &mut Evidence, view: &View, budget: Budget) -> Result<()> {
    let lines = budget.lines.unwrap_or_default() as u32;
    let files = &view.listing()?.files;
    let start =
        |file: &FileEntry, count: u32| Some(start_of(&view.read_unstaged(&file.path).ok()?, count));
    // The shallowest files with one of these names; earlier names win a tie.
    let named = |names: &[&str], part: fn(&str) -> &str, wanted: fn(&str) -> bool, count: usize| {
        let rank = |file: &FileEntry| {
            names.iter().position(|name| name.eq_ignore_ascii_case(part(&file.path)))
        };
        let mut found: Vec<_> =
            files.iter().filter_map(|file| Some((depth(&file.path), rank(file)?, file))).collect();
        found.retain(|(.., file)| {
            wanted(&file.path) && file.stamp.is_none_or(|stamp| stamp.size > 0)
        });
        found.sort_by_key(|&(depth, rank, _)| (depth, rank));
        found.into_iter().take(count).map(|(.., file)| file).collect::<Vec<_>>()
    };
    let tops = view.roots().len().max(1);
    let is_prose = |path: &str| role(path) == Role::Other && depth(path) <= 3;
    let about = named(&["readme"], stem, |_| true, tops).into_iter().map(|file| (file, lines / 6));
    let manifests =
        named(MANIFESTS, name, |_| true, tops).into_iter().map(|file| (file, lines / 10));
    let guides = named(GUIDES, stem, is_prose, 2).into_iter().map(|file| (file, lines / 8));
    let pieces = about
        .chain(manifests)
        .chain(guides)
        .filter_map(|(file, count)| start(file, count))
        .collect();
    evidence.add_passages("About the project", pieces);
    let entries = named(ENTRY_POINTS, stem, |path| role(path) == Role::Source, 2);
    evidence.add_passages(
        "Entry points",
        entries.into_iter().filter_map(|file| start(file, lines / 12)).collect(),
    );

    let modules = main_modules(files, lines as usize / 20);
    let definitions = modules
        .par_iter()
        .filter_map(|file| view.read_unstaged(&file.path).ok())
        .flat_map_iter(|it| main_definitions(&it));
    evidence.add_lines(
        "Main modules, by size and depth, with their largest definitions".into(),
        definitions.collect(),
    );
    if !files.is_empty() {
        let paths: Vec<_> = files.iter().map(|file| file.path.as_str()).collect();
        let bytes = lines as usize * 6;
        let map = Page::of(bytes * 2, &tree(&paths, "", bytes));
        evidence.sections.push(Section {
            title: format!("Layout: {} files", files.len()),
            body: Body::Text(map),
        });
        evidence.has_map = true;
    }
    Ok(())
}

/// A file's first lines that say something: after its badges, or its licence.
fn start_of(document: &Arc<Document>, count: u32) -> Piece {
    let top = |lines: u32| document.lines(1, lines).zip(1..);
    let is_dress = |line: &str| {
        line.is_empty()
            || ["<", "[![", "![", "#![", ".. ", ":"].iter().any(|start| line.starts_with(start))
    };
    let has_licence = top(4).any(|(line, _)| line.contains("Copyright") || line.contains("SPDX-"));
    let skipped = if has_licence {
        top(40).find(|(line, _)| line.trim().is_empty()).map_or(0, |(_, number)| number)
    } else {
        0
    };
    let first = top(60)
        .skip(skipped as usize)
        .find(|(line, _)| !is_dress(line.trim()) && !line.starts_with([' ', ')']));
    let first = first.map_or(1, |(_, number)| number);
    Piece::new(document, first, first + count.max(1) - 1, "")
}

/// Large, shallow source files, spread over the folders.
fn main_modules(files: &[FileEntry], count: usize) -> Vec<&FileEntry> {
    let size = |file: &FileEntry| file.stamp.map_or(1, |stamp| stamp.size);
    let mut sources: Vec<_> = files
        .iter()
        .filter(|file| size(file) <= MAX_MODULE_BYTES && role(&file.path) == Role::Source)
        .collect();
    sources.sort_by_key(|file| Reverse(size(file)));
    let mut taken = HashMap::<_, u64>::new();
    let mut weighed: Vec<_> = sources
        .into_iter()
        .map(|file| {
            let rank =
                taken.entry(&file.path[..file.path.len() - name(&file.path).len()]).or_default();
            *rank += 1;
            (size(file) / *rank / (1 + depth(&file.path) as u64).pow(2), file)
        })
        .collect();
    weighed.sort_by_key(|&(weight, _)| Reverse(weight));
    let mut main: Vec<_> = weighed.into_iter().take(count).map(|(_, file)| file).collect();
    main.sort_by_key(|file| &file.path);
    main
}

fn main_definitions(document: &Arc<Document>) -> Vec<Piece> {
    let mut definitions = outline(document).definitions;
    definitions.retain(|it| {
        !matches!(it.kind, Kind::Impl | Kind::Field | Kind::Method | Kind::Module)
            && !it.name.starts_with('_')
    });
    let is_type = |it: &Definition| {
        matches!(it.kind, Kind::Class | Kind::Struct | Kind::Interface | Kind::Enum)
    };
    definitions.sort_by_key(|it| {
        (
            it.parent.is_some(),
            Reverse((it.end_line - it.start_line) * if is_type(it) { 3 } else { 1 }),
        )
    });
    definitions.retain(|it| it.kind != Kind::Constant || it.end_line > it.name_line + 5);
    definitions.truncate(DEFINITIONS_A_MODULE);
    definitions.sort_by_key(|it| it.name_line);
    definitions.iter().map(|it| Piece::new(document, it.name_line, it.name_line, "")).collect()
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
