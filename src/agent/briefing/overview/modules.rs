//! A map of the source: its largest modules, what each says it is, and what it defines.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;

use super::files::{depth, size, stem};
use super::openings;
use crate::search::outline::{Definition, Kind};
use crate::tools::Context;
use crate::tools::pieces::Piece;
use crate::workspace::{Document, FileEntry};

/// A folder that holds this share of the source, such as `src`, is not a module but their home.
const HOME_PERCENT: u64 = 80;
/// So is a smaller one, such as `internal`, if nearly all of its source is in further folders.
const NESTED_HOME_PERCENT: u64 = 25;
const NESTED_PERCENT: u64 = 90;
/// What holds less of the source, such as a script, is no main module.
const MIN_PERCENT: u64 = 1;
const FILES_A_MODULE: usize = 3;
const DEFINITIONS_A_MODULE: usize = 2;
/// A definition this many times lighter than its module's first is a mere helper.
const HELPER_RATIO: u32 = 8;
/// The files that speak for their folder.
const FRONTS: [&str; 6] = ["mod", "lib", "doc", "__init__", "index", "package-info"];

/// A file or a folder.
struct Module<'a> {
    name: &'a str,
    files: &'a [&'a FileEntry],
    bytes: u64,
}

pub fn map(sources: &[&FileEntry], count: usize, context: &Context) -> Vec<Piece> {
    let total = sources.iter().map(|file| size(file)).sum();
    let mut modules = modules(sources, 0, total);
    modules.retain(|it| it.bytes * 100 >= total * MIN_PERCENT);
    modules.sort_by_key(|it| Reverse(it.bytes));
    modules.truncate(count);
    modules.par_iter().flat_map_iter(|module| describe(module, context)).collect()
}

/// The paths agree in their first `shared` bytes. `total` is the size of all the source.
fn modules<'a>(files: &'a [&'a FileEntry], shared: usize, total: u64) -> Vec<Module<'a>> {
    let entry =
        |file: &'a FileEntry| file.path[shared..].split_inclusive('/').next().unwrap_or_default();
    let within = |files: &'a [&'a FileEntry]| {
        let (name, bytes) = (entry(files[0]), files.iter().map(|file| size(file)).sum::<u64>());
        let nested = files.iter().filter(|file| file.path[shared + name.len()..].contains('/'));
        let is_nested = nested.map(|file| size(file)).sum::<u64>() * 100 >= bytes * NESTED_PERCENT;

        let home_percent = if is_nested { NESTED_HOME_PERCENT } else { HOME_PERCENT };
        match name.ends_with('/') && bytes * 100 >= total * home_percent {
            true => modules(files, shared + name.len(), total),
            false => vec![Module { name, files, bytes }],
        }
    };
    files.chunk_by(|a, b| entry(a) == entry(b)).flat_map(within).collect()
}

fn describe(module: &Module<'_>, context: &Context) -> Vec<Piece> {
    let name = stem(module.name.trim_end_matches('/'));
    let read = |file: &&FileEntry| context.view.read_unstaged(&file.path).ok();
    let top = module.files.iter().map(|file| depth(&file.path)).min().unwrap_or_default();
    let is_namesake = |file: &FileEntry| stem(&file.path) == name;
    let fronts = module.files.iter().filter(|file| {
        depth(&file.path) == top && (is_namesake(file) || FRONTS.contains(&stem(&file.path)))
    });
    let summary = fronts.filter_map(read).find_map(|document| {
        openings::description(&document).map(|line| Piece::new(&document, line, line, ""))
    });

    let mut files = module.files.to_vec();
    files.sort_by_key(|file| {
        let weight = size(file) / (1 + (depth(&file.path) - top) as u64);
        (!is_namesake(file) || depth(&file.path) > top, Reverse(weight))
    });
    let documents = files.iter().take(FILES_A_MODULE).filter_map(read);
    let mut definitions: Vec<_> = documents.flat_map(|it| weighed(&it, context)).collect();
    definitions.sort_by_key(|&(weight, _)| Reverse(weight));

    let least = definitions.first().map_or(0, |(weight, _)| weight / HELPER_RATIO);
    definitions.retain(|&(weight, _)| weight > least);
    let main = definitions.into_iter().take(DEFINITIONS_A_MODULE).map(|(_, piece)| piece);
    summary.into_iter().chain(main).collect()
}

/// A file's outer definitions, each weighed by its lines and those of its methods.
fn weighed(document: &Arc<Document>, context: &Context) -> Vec<(u32, Piece)> {
    let all = &context.index.outline(document).definitions;
    let lines = |it: &Definition| it.end_line - it.start_line + 1;
    let is_outer = |it: &&Definition| {
        !matches!(it.kind, Kind::Impl | Kind::Field | Kind::Module | Kind::Constant | Kind::Type)
            && it.parent.is_none_or(|parent| all[parent].kind == Kind::Module)
    };

    let weigh = |it: &Definition| {
        let is_member = |other: &&Definition| {
            other.qualified.rsplit_once('.').is_some_and(|(owner, _)| owner == it.qualified)
        };
        let weight = lines(it).max(all.iter().filter(is_member).map(lines).sum());
        let is_namesake = stem(&document.path).replace('_', "").eq_ignore_ascii_case(&it.name);
        let weight = if is_namesake { weight * 3 } else { weight };
        let weight = if is_private(document, it) { weight / 8 } else { weight };
        (weight, Piece::new(document, it.name_line, it.name_line, ""))
    };
    all.iter().filter(is_outer).map(weigh).collect()
}

fn is_private(document: &Document, definition: &Definition) -> bool {
    let line = document.line(definition.name_line).trim_start();
    match document.path.rsplit('.').next() {
        Some("go") => definition.name.starts_with(char::is_lowercase),
        Some("rs") => !line.starts_with("pub "),
        _ => definition.name.starts_with('_') || line.starts_with("private "),
    }
}
