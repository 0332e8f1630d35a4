//! Cuts a file into passages along its definitions, and notes the query's terms in each.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::query::{RankedQuery, TermSet, members};
use crate::search::index::postings::{MAX_RANKED_LINE_BYTES, ranked_bytes};
use crate::search::outline::{Definition, Kind, Outline};
use crate::search::role::{is_migration, is_test_module, name_and_folders};
use crate::search::terms::{Analyzer, Term, words};
use crate::workspace::Document;

const MAX_LINES: usize = 40;
const MIN_KEY_LINES: u32 = 6;
/// Prose and data can have very long lines.
const MAX_PASSAGE_BYTES: usize = 6000;

/// A file as one query sees it.
pub struct ScannedFile {
    pub document: Arc<Document>,
    pub outline: Arc<Outline>,
    pub passages: Vec<PassageCandidate>,
    /// The terms on each line, from line 1 at index 1.
    pub line_terms: Vec<TermSet>,
    pub path_terms: TermSet,
    /// The term that is the file's whole name, if the query has it.
    pub name_term: TermSet,
}

/// A passage, before it is scored.
#[derive(Default)]
pub struct PassageCandidate {
    pub first: u32,
    pub last: u32,
    /// The place in the outline of the definition that this is, or is a piece of.
    pub definition: Option<usize>,
    /// In terms.
    pub length: u32,
    /// How often it uses each of the query's terms.
    pub counts: Vec<u16>,
    pub name_terms: TermSet,
    /// The share of the name's parts that the query holds.
    pub name_share: f32,
    pub owner_terms: TermSet,
    /// It is a member of something that the query names.
    pub has_named_owner: bool,
    /// The query's identifiers that it defines, a bit for each.
    pub identifiers: u64,
    /// The compound names that it defines, and those that it uses.
    pub defines: Vec<Term>,
    pub uses: Vec<Term>,
}

/// What one word is to the query.
#[derive(Clone, Copy, Default)]
struct Word {
    terms: TermSet,
    parts: u32,
    matched_parts: u32,
    compound: Option<Term>,
}

impl ScannedFile {
    pub fn is_in_test_module(&self, passage: &PassageCandidate) -> bool {
        let definitions = &self.outline.definitions;
        let outermost =
            std::iter::successors(passage.definition, |&at| definitions[at].parent).last();
        outermost
            .map(|at| &definitions[at])
            .is_some_and(|it| it.kind == Kind::Module && is_test_module(&it.name))
    }

    /// The query's terms that a passage, its owners' names or its path hold.
    pub fn terms_of(&self, passage: &PassageCandidate) -> TermSet {
        let lines = &self.line_terms[passage.first as usize..=passage.last as usize];
        let around = self.path_terms | passage.name_terms | passage.owner_terms;
        lines.iter().fold(around, |set, line| set | line)
    }

    pub fn new(
        document: Arc<Document>,
        outline: Arc<Outline>,
        query: &RankedQuery,
        analyzer: &mut Analyzer,
    ) -> Self {
        let mut path_terms = query.terms_in(&document.path, analyzer);
        if is_migration(&document.path) {
            path_terms |= query.terms_in("migration", analyzer);
        }
        let mut name_term = 0;
        analyzer.text(name_and_folders(&document.path).0, |term| name_term = query.bit(term));

        let identifier = |name: &str| query.wording.identifiers.iter().position(|it| it == name);
        let mut known = FxHashMap::default();
        let mut read =
            |word| *known.entry(word).or_insert_with(|| Word::new(word, query, analyzer));

        let line_count = document.line_at(ranked_bytes(&document)).min(document.line_count());
        let mut line_terms = vec![0; line_count as usize + 1];
        let mut passages = Vec::new();
        for (lines, definition) in pieces(&document, &outline, line_count) {
            let (first, last, counts) = (*lines.start(), *lines.end(), vec![0; query.terms.len()]);
            let mut passage =
                PassageCandidate { first, last, definition, counts, ..PassageCandidate::default() };
            for number in lines {
                for word in words(document.line(number)).map(&mut read) {
                    line_terms[number as usize] |= word.terms;
                    members(word.terms).for_each(|term| passage.counts[term] += 1);
                    passage.length += word.parts + u32::from(word.compound.is_some());
                    passage.uses.extend(word.compound);
                }
            }
            passage.uses.sort_unstable();
            passage.uses.dedup();

            if let Some(definition) = definition.map(|at| &outline.definitions[at]) {
                let name = words(&definition.name).map(&mut read).fold(Word::default(), Word::join);
                passage.name_terms = name.terms;
                passage.name_share = name.matched_parts as f32 / name.parts.max(1) as f32;
                let owners =
                    definition.qualified.strip_suffix(&definition.name).unwrap_or_default();
                passage.owner_terms = words(owners).fold(0, |set, word| set | read(word).terms);
                passage.has_named_owner = words(owners).last().and_then(identifier).is_some();
            }
            if passage.length > 0 {
                passages.push(passage);
            }
        }

        for definition in outline.definitions.iter().filter(|it| it.kind != Kind::Impl) {
            let at = passages.partition_point(|passage| passage.last < definition.name_line);
            let Some(passage) = passages.get_mut(at) else { continue };
            passage.defines.extend(read(&definition.name).compound);
            if let Some(at) = identifier(&definition.name) {
                passage.identifiers |= 1 << at;
            }
        }
        Self { document, outline, passages, line_terms, path_terms, name_term }
    }
}

impl Word {
    fn new(word: &str, query: &RankedQuery, analyzer: &mut Analyzer) -> Self {
        let mut seen = Self::default();
        seen.compound = analyzer.parts(word, |_, term| {
            let bit = query.bit(term);
            seen.terms |= bit;
            seen.parts += 1;
            seen.matched_parts += u32::from(bit != 0);
        });
        seen.terms |= seen.compound.map_or(0, |term| query.bit(term));
        seen
    }

    fn join(self, next: Self) -> Self {
        Self {
            terms: self.terms | next.terms,
            parts: self.parts + next.parts,
            matched_parts: self.matched_parts + next.matched_parts,
            compound: None,
        }
    }
}

/// Each definition without its members, and each gap between definitions, in even pieces.
fn pieces(
    document: &Document,
    outline: &Outline,
    line_count: u32,
) -> Vec<(RangeInclusive<u32>, Option<usize>)> {
    let mut lines: Vec<(u32, Option<usize>)> = (1..=line_count).map(|n| (n, None)).collect();
    for (at, definition) in
        outline.definitions.iter().enumerate().filter(|it| stands_alone(it.1, outline))
    {
        let own = definition.start_line as usize - 1..definition.end_line.min(line_count) as usize;
        lines.get_mut(own).into_iter().flatten().for_each(|line| line.1 = Some(at));
    }
    let mut imports = Imports::default();
    lines.retain(|&(number, _)| {
        let line = document.line(number);
        !imports.holds(line) && line.len() <= MAX_RANKED_LINE_BYTES
    });

    let mut pieces = Vec::new();
    for run in lines.chunk_by(|a, b| a.1 == b.1 && a.0 + 1 == b.0) {
        let bytes = document.byte_range(run[0].0, run[run.len() - 1].0).len();
        let count = run.len().div_ceil(MAX_LINES).max(bytes.div_ceil(MAX_PASSAGE_BYTES));
        for piece in run.chunks(run.len().div_ceil(count)) {
            let mut filled = piece.iter().filter(|line| !document.line(line.0).trim().is_empty());
            if let Some(first) = filled.next() {
                pieces.push((first.0..=filled.next_back().unwrap_or(first).0, first.1));
            }
        }
    }
    pieces
}

/// Follows a file line by line to tell its imports, which name everything and explain nothing.
#[derive(Default)]
struct Imports {
    is_in_brackets: bool,
}

impl Imports {
    fn holds(&mut self, line: &str) -> bool {
        const OPENINGS: [&str; 5] = ["import ", "use ", "using ", "#include ", "  alias "];
        let starts = OPENINGS.iter().any(|opening| line.starts_with(opening))
            || line.starts_with("from ") && line.contains(" import ");
        if !starts && !self.is_in_brackets {
            return false;
        }

        self.is_in_brackets = match starts {
            true => line.trim_end().ends_with(['(', '{']),
            false => !line.contains([')', '}']),
        };
        true
    }
}

/// Fields, short constants and keys read better among their neighbours, and a short function or key
/// reads better whole than without what is nested in it.
fn stands_alone(definition: &Definition, outline: &Outline) -> bool {
    let parent = definition.parent.map(|at| &outline.definitions[at]);
    let keeps_its_parts = |it: &Definition| {
        (it.is_function() || it.kind == Kind::Key) && it.line_count() as usize <= MAX_LINES
    };

    match definition.kind {
        _ if parent.is_some_and(keeps_its_parts) => false,
        Kind::Field => false,
        Kind::Key => definition.line_count() >= MIN_KEY_LINES,
        Kind::Constant | Kind::Macro | Kind::Module => definition.name_line < definition.end_line,
        _ => true,
    }
}
