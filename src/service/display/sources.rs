//! Short names for the files that an answer cites, and its citations grouped by file.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use crate::answer::{Answer, AnswerKind, Citation, at_revision};

/// The cited places of one version of a file.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Source {
    pub path: String,
    /// `rewrite.py` or, in history, `rewrite.py@revision`.
    pub short: String,
    /// From the top of the file down.
    pub places: Vec<SourcePlace>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct SourcePlace {
    /// A position in the answer's citations.
    pub citation: usize,
    /// `3` or `3-9`.
    pub lines: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub definition: Option<String>,
}

/// The files in order of first mention. `definition` names what holds a citation, by its position.
pub fn sources(answer: &Answer, definition: impl Fn(usize) -> Option<String>) -> Vec<Source> {
    let mut sources: Vec<Source> = Vec::new();
    for (position, (citation, short)) in
        answer.citations.iter().zip(short_names(answer)).enumerate()
    {
        let at = sources.iter().position(|source| source.short == short).unwrap_or_else(|| {
            sources.push(Source { path: citation.span.path.clone(), short, places: Vec::new() });
            sources.len() - 1
        });
        // An unverified citation may have only a part of the path.
        if citation.is_checked() {
            sources[at].path.clone_from(&citation.span.path);
        }
        let (lines, definition) = (citation.span.lines(), definition(position));
        sources[at].places.push(SourcePlace { citation: position, lines, definition });
    }

    for source in &mut sources {
        source.places.sort_by_key(|place| answer.citations[place.citation].span.start_line);
    }
    sources
}

/// Each citation as `rewrite.py:336`.
pub fn short_labels(answer: &Answer) -> Vec<String> {
    let label = |(name, citation): (String, &Citation)| format!("{name}:{}", citation.span.lines());
    short_names(answer).into_iter().zip(&answer.citations).map(label).collect()
}

/// Each citation's file, with only the folders that tell it from the answer's other files.
///
/// A path that was not found stays as it was written. So do those of a local answer, since it is
/// asked for to learn where something is.
fn short_names(answer: &Answer) -> Vec<String> {
    let is_shortened = |it: &&Citation| it.is_checked() && answer.kind == AnswerKind::Model;
    let paths: HashSet<_> =
        answer.citations.iter().filter(is_shortened).map(|it| it.span.path.as_str()).collect();
    let mut paths_with_ending = HashMap::<&str, usize>::new();
    for ending in paths.iter().flat_map(|path| endings(path)) {
        *paths_with_ending.entry(ending).or_default() += 1;
    }

    let name = |citation: &Citation| {
        let path = citation.span.path.as_str();
        let is_its_own = |ending: &&str| paths.contains(path) && paths_with_ending[ending] == 1;
        let name = endings(path).find(is_its_own).unwrap_or(path);
        at_revision(name, citation.revision.as_deref())
    };
    answer.citations.iter().map(name).collect()
}

/// `c.py`, `b/c.py`, `a/b/c.py`.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[at + 1..]).chain([path])
}
