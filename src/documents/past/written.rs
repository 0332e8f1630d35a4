//! Tells which mentions in two versions of a document are the same ones.
//!
//! A mention is known by what it names and by its sentence, so it outlives a reflow or a mended
//! typo. One with other line numbers, or in a new sentence, is written anew.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::ops::Range;

use crate::citation::parse::mentions_where;
use crate::documents::folder::format_of;
use crate::documents::link::root_of;
use crate::documents::names::names_in;
use crate::documents::prose::as_markdown;
use crate::documents::references::{Located, Reference, References, references};
use crate::documents::wording::sentence_around;
use crate::git::Lineage;
use crate::workspace::View;

/// The share of a sentence that must be left for it to be the same one.
const MIN_LIKENESS: f32 = 0.5;
/// A mention is compared with so many old ones of its subject, in their order.
const MAX_RIVALS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Written {
    /// A path or a name.
    pub subject: String,
    /// Its lines, anchor and quotes.
    details: String,
    /// Each three letters in a row, sorted.
    pub sentence: Vec<[char; 3]>,
}

/// Reads the mentions of some subjects from any version of a document.
pub struct Subjects<'a> {
    pub view: &'a View,
    pub wanted: HashSet<&'a str>,
    /// Finding `path:line` is most of the work.
    pub with_lines: bool,
}

impl Subjects<'_> {
    /// Each with the byte at which it starts.
    pub fn in_text(&self, path: &str, text: &str) -> Vec<(usize, Written)> {
        let text = &*as_markdown(path, text);
        let is_file = |path: &str| self.wanted.contains(path);
        let mentions =
            if self.with_lines { mentions_where(text, &[], is_file) } else { Vec::new() };
        let located = Located {
            text,
            path,
            root: root_of(self.view, path),
            is_markdown: format_of(path).is_some(),
        };
        let References { found, code_spans, .. } = references(located, mentions);

        let places = found.iter().filter(|it| self.wanted.contains(&*it.mention.path));
        let places = places.map(|it| (&it.range, it.mention.path.clone(), details(it)));
        let names = code_spans.iter().flat_map(|span| {
            let mut names: Vec<_> = names_in(text, span).into_iter().map(|it| it.text).collect();
            names.dedup();
            names
                .into_iter()
                .filter(|it| self.wanted.contains(&**it))
                .map(move |name| (span, name, String::new()))
        });

        let written = |(range, subject, details): (&Range<usize>, _, _)| {
            (
                range.start,
                Written { subject, details, sentence: letters_around(text, range, &found) },
            )
        };
        places.chain(names).map(written).collect()
    }
}

fn details(Reference { mention, anchor, has_lines, .. }: &Reference) -> String {
    let quotes: String = mention.quotes.iter().flat_map(|it| it.split_whitespace()).collect();
    format!(
        "{:?} {anchor:?} {quotes}",
        has_lines.then_some((mention.start_line, mention.end_line, &mention.revision))
    )
}

/// The sentence without the mention, and without the places in it, which a fix rewrites.
fn letters_around(text: &str, own: &Range<usize>, places: &[Reference]) -> Vec<[char; 3]> {
    let sentence = sentence_around(text, own);
    let is_in_place = |at: usize| {
        let next = places.get(places.partition_point(|it| it.range.end <= at));
        own.contains(&at) || next.is_some_and(|it| it.range.contains(&at))
    };
    let letters = text[sentence.clone()]
        .char_indices()
        .filter(|(at, c)| c.is_alphanumeric() && !is_in_place(sentence.start + at));
    let letters: Vec<_> = letters.flat_map(|(_, c)| c.to_lowercase()).collect();

    let mut runs: Vec<_> = letters.array_windows().copied().collect();
    runs.sort_unstable();
    runs.dedup();
    runs
}

impl Lineage for Subjects<'_> {
    type Mention = Written;

    fn is_document(&self, path: &str) -> bool {
        format_of(path).is_some()
    }

    fn mentions(&self, path: &str, text: &str) -> Vec<Written> {
        self.in_text(path, text).into_iter().map(|(_, written)| written).collect()
    }

    fn trace(&self, new: &[Written], old: &[Written]) -> Vec<Option<usize>> {
        let mut pairing =
            Pairing { new, old, earlier: vec![None; new.len()], is_taken: vec![false; old.len()] };
        // Untouched sentences go first, so that an edited one cannot take their mentions.
        pairing.pair_within(|it| (&it.subject, &it.sentence));
        pairing.pair_within(|it| &it.subject);

        let is_same = |(new, index): (&Written, Option<usize>)| {
            index.filter(|it| old[*it].details == new.details)
        };
        new.iter().zip(pairing.earlier).map(is_same).collect()
    }
}

struct Pairing<'a> {
    new: &'a [Written],
    old: &'a [Written],
    earlier: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    fn pair_within<K: Eq + Hash>(&mut self, key: impl Fn(&'a Written) -> K) {
        let mut groups = HashMap::<K, (Vec<usize>, VecDeque<usize>)>::new();
        for index in (0..self.new.len()).filter(|it| self.earlier[*it].is_none()) {
            groups.entry(key(&self.new[index])).or_default().0.push(index);
        }
        for index in (0..self.old.len()).filter(|it| !self.is_taken[*it]) {
            groups.entry(key(&self.old[index])).or_default().1.push_back(index);
        }
        groups.into_values().for_each(|(new, old)| self.pair(new, old));
    }

    fn pair(&mut self, new: Vec<usize>, mut old: VecDeque<usize>) {
        // After a fix, one citation may have the number that another had. Then only the order tells.
        let has: HashSet<_> = new.iter().map(|it| &self.new[*it].details).collect();
        let had: HashSet<_> = old.iter().map(|it| &self.old[*it].details).collect();
        let is_renumbered = !has.is_subset(&had) && !had.is_subset(&has);

        for index in new {
            let written = &self.new[index];
            let rank = |it: &usize| {
                let other = &self.old[*it];
                (
                    likeness(&written.sentence, &other.sentence),
                    is_renumbered || other.details == written.details,
                )
            };
            let ranked = old.iter().take(MAX_RIVALS).map(rank).enumerate();
            let best = ranked.reduce(|best, next| if next.1 > best.1 { next } else { best });
            if let Some((position, (MIN_LIKENESS.., true))) = best {
                self.earlier[index] = old.remove(position).inspect(|it| self.is_taken[*it] = true);
            }
        }
    }
}

/// The share of the shorter sentence that the longer one has too.
fn likeness(a: &[[char; 3]], b: &[[char; 3]]) -> f32 {
    match a.len().min(b.len()) {
        _ if a == b => 1.0,
        0 => MIN_LIKENESS,
        shorter => {
            a.iter().filter(|it| b.binary_search(it).is_ok()).count() as f32 / shorter as f32
        }
    }
}
