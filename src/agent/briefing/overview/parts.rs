//! A project's main parts: one for each language that holds a good share of its source.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::files::{depth, ending, name, size};
use crate::language;
use crate::search::{Role, role};
use crate::workspace::FileEntry;

/// The languages that declare no manifest make one part, which has these.
const OTHER_MANIFESTS: &[&str] = &["CMakeLists.txt", "build.zig", "meson.build", "Makefile"];
const MAX_PARTS: usize = 3;
const MIN_PERCENT: u64 = 12;
/// A file past this size is more often data or generated than a place to start from.
const MAX_FILE_BYTES: u64 = 200_000;

pub struct Part<'a> {
    /// Sorted by path.
    pub sources: Vec<&'a FileEntry>,
    pub manifest: Option<&'a FileEntry>,
}

/// The largest first.
pub fn main_parts(files: &[FileEntry]) -> Vec<Part<'_>> {
    let is_source = |file: &&FileEntry| {
        size(file) <= MAX_FILE_BYTES
            && role(&file.path) == Role::Source
            && ending(&file.path) != "html"
    };
    let mut by_language = BTreeMap::<_, Vec<_>>::new();
    for file in files.iter().filter(is_source) {
        let declared = language::of(ending(&file.path)).map(|it| it.manifests);
        let manifests = declared.filter(|it| !it.is_empty()).unwrap_or(OTHER_MANIFESTS);
        by_language.entry(manifests).or_default().push(file);
    }

    let total: u64 = by_language.values().map(|sources| bytes(sources)).sum();
    let mut parts: Vec<_> = by_language.into_iter().collect();
    parts.sort_by_cached_key(|(_, sources)| Reverse(bytes(sources)));
    parts.retain(|(_, sources)| bytes(sources) * 100 >= total * MIN_PERCENT);

    let part = |(manifests, sources): (&[&str], Vec<_>)| Part {
        manifest: manifest(files, manifests, &sources),
        sources,
    };
    parts.into_iter().take(MAX_PARTS).map(part).collect()
}

/// The deepest manifest that has most of the sources below it.
fn manifest<'a>(
    files: &'a [FileEntry],
    names: &[&str],
    sources: &[&FileEntry],
) -> Option<&'a FileEntry> {
    let ranked = |file: &'a FileEntry| {
        let rank = names.iter().position(|it| name(&file.path).ends_with(it))?;
        let folder = file.path.strip_suffix(name(&file.path))?;
        let below = &sources[sources.partition_point(|it| it.path.as_str() < folder)..];
        let count = below.partition_point(|it| it.path.starts_with(folder));
        let count = count.min((sources.len() * 4).div_ceil(5));
        (size(file) > 0).then_some(((Reverse(count), Reverse(depth(&file.path)), rank), file))
    };
    files.iter().filter_map(ranked).min_by_key(|(order, _)| *order).map(|(_, file)| file)
}

fn bytes(files: &[&FileEntry]) -> u64 {
    files.iter().map(|file| size(file)).sum()
}
