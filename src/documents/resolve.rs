//! Gathers a document's places and names, and leaves out those that are not worth checking.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::finding::Finding;
use super::folder::{DocumentKind, is_document};
use super::link::{Spelling, root_of};
use super::meaning::{Meaning, Resolver, spellings};
use super::names::{Name, NameKind, names_in};
use super::past::DocumentPast;
use super::prose::as_markdown;
use super::references::{Located, Reference, References, references};
use super::unchecked::Unchecked;
use super::{paths, wording};
use crate::citation::follow::RenameCache;
use crate::citation::parse::mentions_where;
use crate::workspace::View;

/// A reference that is to be checked.
pub struct Place {
    pub reference: Reference,
    pub meaning: Meaning,
    /// It stands in a changelog, which tells of the code as it was.
    pub is_history: bool,
    /// None while there is nothing to report: neither a fault nor a confirmation.
    pub found: Option<Finding>,
}

/// A document on its way through a check.
pub struct Resolved {
    pub document: Unchecked,
    pub title: Option<String>,
    pub places: Vec<Place>,
    /// Each with its code span, which may have several.
    pub names: Vec<(Range<usize>, Name)>,
    pub whole_paths: Vec<String>,
    pub past: DocumentPast,
}

impl Resolved {
    /// The paths that a place may have meant as it is written, the likeliest first.
    pub fn readings(&self, view: &View, Place { reference, meaning, .. }: &Place) -> Vec<String> {
        let own = meaning.path().map(String::from);
        if reference.is_link() {
            return Vec::from_iter(own);
        }
        let typed = reference.typed_path().replace('\\', "/");
        let mut readings: Vec<_> =
            spellings(&self.document, root_of(view, &self.document.path), &typed).collect();
        readings.extend(own.filter(|_| typed.starts_with(['/', '@'])));
        readings
    }
}

pub fn resolve(view: &View, cache: &RenameCache, document: Unchecked) -> Resolved {
    let resolver =
        Resolver { view, cache, document: &document, root: root_of(view, &document.path) };
    let (text, root) = (&*as_markdown(&document.name, &document.text), resolver.root);
    let is_markdown = is_document(&document.name);
    let mentions = mentions_where(text, &[], |path: &str| !resolver.existing(path).is_empty());
    let References { headings, found, code_spans } =
        references(Located { text, path: &document.path, root, is_markdown }, mentions);

    let readings = |it: &Reference| -> Vec<String> {
        resolver.spellings(it.typed_path()).chain([it.mention.path.clone()]).collect()
    };
    let whole_paths = found.iter().filter(|it| !it.has_lines).flat_map(readings).collect();
    let ignored = wording::ignored(&document.text);
    let changelog = Sections::named(&document.name, text, &headings, wording::is_changelog);

    // Each spelling is looked up once, however often it is cited.
    let mut meanings = HashMap::new();
    let place = |mut reference: Reference| {
        let Reference { mention, anchor, has_lines, range, .. } = &reference;
        let key = (mention.path.clone(), reference.is_link(), anchor.is_some(), *has_lines);
        let meaning =
            meanings.entry(key).or_insert_with(|| resolver.meaning(&reference)).clone()?;
        let is_history = changelog.hold(range);
        // What an open task quotes is the code as it is to become.
        if !mention.quotes.is_empty() && wording::is_in_open_task(text, range) {
            reference.mention.quotes.clear();
        }
        Some(Place { reference, meaning, is_history, found: None })
    };
    let found = found.into_iter().filter(|it| !ignored.contains(it.typed_path()));
    let mut places: Vec<_> = found.filter_map(place).collect();
    excuse(&document, text, &headings, &mut places);

    let mut names = Vec::new();
    for span in code_spans
        .into_iter()
        .filter(|it| document.kind != DocumentKind::Foreign && !changelog.hold(it))
    {
        let own = names_in(text, &span);
        if !own.first().is_some_and(|it| it.kind == NameKind::Word && ignored.contains(&*it.text)) {
            names.extend(
                own.into_iter()
                    .filter(|it| !ignored.contains(&*it.text))
                    .map(|it| (span.clone(), it)),
            );
        }
    }

    let heading = headings.first().and_then(|(_, range)| text[range.clone()].lines().next());
    let title = heading.map(|line| line.trim_matches(['#', ' ']).to_owned());
    let past = document.past.carried_to(view, &document.path, &document.text);
    Resolved { title, places, names, whole_paths, past, document }
}

/// The parts of a document that lie under headings of some kind, in order.
struct Sections(Vec<Range<usize>>);

impl Sections {
    /// The document's own name counts as a heading above all others.
    fn named(
        name: &str,
        text: &str,
        headings: &[(usize, Range<usize>)],
        is_of_kind: fn(&str) -> bool,
    ) -> Self {
        let (mut sections, mut open_level) = (Vec::<Range<usize>>::new(), None);
        let titles = headings.iter().map(|(level, it)| {
            (*level, it.start, text[it.clone()].lines().next().unwrap_or_default())
        });
        for (level, start, title) in [(0, 0, name)].into_iter().chain(titles) {
            if open_level.take_if(|outer| level <= *outer).is_some() {
                sections.last_mut().into_iter().for_each(|it| it.end = start);
            }
            if open_level.is_none() && is_of_kind(title) {
                open_level = Some(level);
                sections.push(start..text.len());
            }
        }
        Self(sections)
    }

    fn hold(&self, mention: &Range<usize>) -> bool {
        self.0
            .get(self.0.partition_point(|it| it.end <= mention.start))
            .is_some_and(|it| it.start <= mention.start)
    }
}

/// Marks the missing paths that the document does not claim to exist. One sentence that says so
/// excuses the path throughout.
fn excuse(
    document: &Unchecked,
    text: &str,
    headings: &[(usize, Range<usize>)],
    places: &mut [Place],
) {
    let other_times = LazyCell::new(|| {
        Sections::named(&document.name, text, headings, wording::tells_of_other_times)
    });
    let is_excused = |Reference { range, spelling, mention, .. }: &Reference| {
        let is_example =
            || paths::is_placeholder(&mention.path) || wording::says_it_is_an_example(text, range);
        match spelling {
            Spelling::Link { .. } => false,
            Spelling::Path => {
                other_times.hold(range) || is_example() || wording::says_it_is_absent(text, range)
            }
            // In a note or an answer, a line of a missing file is always a fault.
            _ => document.kind == DocumentKind::Other && is_example(),
        }
    };

    let key = |it: &Place| (it.reference.mention.path.clone(), it.reference.has_lines);
    let missing = places.iter().filter(|it| it.meaning.is_missing());
    let excused: HashSet<_> = missing.filter(|it| is_excused(&it.reference)).map(key).collect();
    for place in
        places.iter_mut().filter(|it| it.meaning.is_missing() && excused.contains(&key(it)))
    {
        place.meaning = Meaning::Excused(place.meaning.path().unwrap_or_default().to_owned());
    }
}
