//! What a newcomer reads first: the README, the manifest, the entry points and the main modules.

mod files;
mod modules;
mod openings;
mod parts;

use std::sync::Arc;

use anyhow::Result;

use self::files::{depth, shallowest_named};
use self::parts::Part;
use super::evidence::{Body, Certainty, Evidence, Reader};
use super::inquiry::Inquiry;
use crate::search::{Role, role};
use crate::sourced::sourced;
use crate::text::pattern;
use crate::tools::pieces::Piece;
use crate::tools::{Page, tree};
use crate::workspace::{Document, FileEntry, View};

/// The title of its map of the folders.
pub const LAYOUT: &str = "Layout";
/// The size of an overview, in lines.
const LINES_FOR_USER: usize = 120;
const LINES_FOR_MODEL: usize = 260;
const GUIDES: &[&str] = &["agents", "claude", "architecture", "design", "internals", "overview"];
#[rustfmt::skip]
const ENTRY_POINTS: &[&str] = &[
    "main", "lib", "doc", "index", "__init__", "__main__", "cli", "app", "application", "program", "server",
];
const MAX_GUIDES: usize = 2;
const MAX_ENTRY_POINTS: usize = 2;
const MAX_TOP_FILES_READ: usize = 100;
const MAX_MODULES: usize = 16;

pub fn offer(inquiry: &Inquiry) -> Result<Evidence> {
    const WHOLE: &str = "(?:project|repo|repository|code ?base|workspace|library|crate|package)";
    // Enough if the question has no subject of its own.
    pattern!(
        HINT,
        format!(
            r"(?i-u)\b(?:{WHOLE}|overview|architecture|tour|start|begin|what is this|organi[sz]ed|structured?|layout|laid out|read first|entry points?|main (?:modules|components|parts))\b"
        )
    );
    pattern!(
        CUE,
        format!(
            r"(?i-u)\b(?:(?:overview|tour|architecture|structure|layout|purpose) of (?:this|the) {WHOLE}|what(?: is|'s| does) this {WHOLE}(?: do| about| for| and|[ ?.]*$)|new to (?:this|the) {WHOLE})(?:\b|$)"
        )
    );

    let is_all = inquiry.asks_only(&project_names(&inquiry.context.view));
    let is_hinted = is_all
        && inquiry.cue(&HINT).is_some()
        && inquiry.pointed.is_none()
        && inquiry.frames.is_empty();
    match is_hinted || CUE.is_match(&inquiry.typed) {
        true => of_project(!is_all, inquiry),
        false => Ok(Evidence::default()),
    }
}

pub fn of_project(is_brief: bool, Inquiry { reader, context, .. }: &Inquiry) -> Result<Evidence> {
    let mut evidence = Evidence::new(Certainty::Sure, "an overview, from the project's own files");
    let lines = if *reader == Reader::User { LINES_FOR_USER } else { LINES_FOR_MODEL };
    let lines = lines.min(context.page().room_in_lines()) / if is_brief { 2 } else { 1 };
    let files = &context.view.listing()?.files;
    let parts = parts::main_parts(files);

    evidence.add_passages("About the project", about(files, &parts, lines as u32, &context.view));

    let entries_a_part = MAX_ENTRY_POINTS.div_ceil(parts.len().max(1));
    let entries = parts.iter().flat_map(|part| entry_points(part, entries_a_part, &context.view));
    let starts = entries.map(|it| openings::of_source(&it, lines as u32 / 8, &context.index));
    evidence.add_passages("Entry points", starts.collect());

    let modules_a_part = MAX_MODULES.min(lines / 10).div_ceil(parts.len().max(1));
    let modules =
        parts.iter().flat_map(|part| modules::map(&part.sources, modules_a_part, context));
    evidence
        .add("Main modules, with their largest public definitions", Body::Lines(modules.collect()));

    if !files.is_empty() {
        let paths: Vec<_> = files.iter().map(|file| file.path.as_str()).collect();
        let bytes = lines * 4;
        let map = Page::saying(bytes * 2, tree(&paths, "", bytes));
        evidence.add(sourced!("{}: {} files", LAYOUT, files.len()), Body::Text(map));
    }
    Ok(evidence)
}

/// The starts of the README, of each part's manifest, and of the guides for contributors.
fn about(files: &[FileEntry], parts: &[Part<'_>], lines: u32, view: &View) -> Vec<Piece> {
    let pages = |max_depth| {
        files.iter().filter(move |it| depth(&it.path) <= max_depth && role(&it.path) == Role::Other)
    };
    let readmes = read(shallowest_named(pages(1), &["readme"]), view.roots().len().max(1), view);
    let manifests = read(parts.iter().filter_map(|part| part.manifest), parts.len(), view);
    let guides = read(shallowest_named(pages(3), GUIDES), MAX_GUIDES, view);

    let mut about: Vec<_> =
        readmes.iter().flat_map(|it| openings::of_page(it, lines / 6)).collect();
    about.extend(manifests.iter().map(|it| openings::of_manifest(it, lines / 12)));
    about.extend(guides.iter().flat_map(|it| openings::of_page(it, lines / 8)));
    about
}

fn entry_points(part: &Part<'_>, count: usize, view: &View) -> Vec<Arc<Document>> {
    let sources = || part.sources.iter().copied();
    let names = [ENTRY_POINTS, &project_names(view)].concat();
    let mut entries = read(shallowest_named(sources(), &names), count, view);

    // In Go any file of a package may be the one that describes it.
    let in_package = sources().filter(|it| depth(&it.path) == 0 && it.path.ends_with(".go"));
    let mut in_package = read(in_package, MAX_TOP_FILES_READ, view).into_iter();
    if let Some(described) = in_package.find(|it| openings::description(it).is_some()) {
        entries.retain(|it| it.path != described.path);
        entries.insert(0, described);
        entries.truncate(count);
    }
    entries
}

fn read<'a>(
    files: impl IntoIterator<Item = &'a FileEntry>,
    count: usize,
    view: &View,
) -> Vec<Arc<Document>> {
    files.into_iter().take(count).filter_map(|file| view.read_unstaged(&file.path).ok()).collect()
}

/// A project goes by the name of its folder.
fn project_names(view: &View) -> Vec<&str> {
    view.roots().iter().filter_map(|root| root.path.file_name()?.to_str()).collect()
}
