//! Decides which file each reference of a document means, and which references are not worth checking.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

use super::finding::Finding;
pub use super::folder::DocumentKind;
use super::folder::is_document;
use super::link::{Spelling, beside, root_of};
use super::names::{Name, NameKind, names_in};
use super::past::DocumentPast;
use super::prose::as_markdown;
use super::references::{Located, Reference, References, references};
use super::{paths, wording};
use crate::citation::follow::RenameCache;
use crate::citation::parse::mentions_where;
use crate::workspace::{EntryKind, FileError, View};

/// A text to check.
#[derive(Clone)]
pub struct Unchecked {
    /// What reports call it.
    pub name: String,
    /// The workspace path from which its relative paths start.
    pub path: String,
    pub text: Arc<str>,
    pub kind: DocumentKind,
    /// Whether its mends add anchors.
    pub wants_anchors: bool,
    pub written_at: Option<SystemTime>,
    /// What history showed of an earlier text of it.
    pub past: Arc<DocumentPast>,
}

impl Unchecked {
    pub fn new(path: &str, text: &str, kind: DocumentKind) -> Self {
        let (name, path, wants_anchors) =
            (path.to_owned(), path.to_owned(), kind == DocumentKind::Note);
        Self {
            name,
            path,
            text: text.into(),
            kind,
            wants_anchors,
            written_at: None,
            past: Arc::default(),
        }
    }
}

/// What a reference's path means today.
#[derive(Clone)]
pub enum Meaning {
    File(String),
    /// The file that an anchored link led to before its document was moved.
    Relocated(String),
    /// A path that the document's own folder and an outer one both have, the likeliest first.
    Either(Vec<String>),
    /// A partial path that fits all of these.
    Several(Vec<String>),
    Missing(String),
    /// Missing, but it may be some other project's. It is a fault only if git saw it go.
    Doubtful(String),
    /// Missing, but the text does not seem to claim otherwise. Only history can make it a fault.
    Excused(String),
    /// Git knows it, and this checkout lacks it for this reason.
    NotHere(String, String),
}

impl Meaning {
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::File(path)
            | Self::Relocated(path)
            | Self::Missing(path)
            | Self::Doubtful(path)
            | Self::Excused(path)
            | Self::NotHere(path, _) => Some(path),
            Self::Either(paths) => Some(&paths[0]),
            Self::Several(_) => None,
        }
    }

    /// Whether a reader may take it for this file of today's.
    pub fn may_be(&self, file: &str) -> bool {
        match self {
            Self::Either(paths) | Self::Several(paths) => paths.iter().any(|path| path == file),
            Self::File(path) => path == file,
            _ => false,
        }
    }

    fn is_missing(&self) -> bool {
        matches!(self, Self::Missing(_) | Self::Doubtful(_))
    }
}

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

struct Resolver<'a> {
    view: &'a View,
    cache: &'a RenameCache,
    document: &'a Unchecked,
    root: &'a str,
}

impl Resolver<'_> {
    /// None if there is nothing to check. A path with no lines counts only once it is missing.
    fn meaning(&self, reference: &Reference) -> Option<Meaning> {
        let typed = reference.typed_path();
        let meaning = match reference.spelling {
            Spelling::Path => self.of_whole_path(typed)?,
            // Text from elsewhere has no folder that its links could be relative to.
            _ if reference.is_link() && self.document.kind != DocumentKind::Foreign => {
                self.of_link(reference)?
            }
            _ => self.of_typed(typed)?,
        };
        if meaning.is_missing() && reference.is_link() && paths::is_for_a_generator(typed) {
            return None;
        }

        let is_checked = reference.has_lines || meaning.is_missing();
        let path = meaning.path().filter(|_| is_checked && reference.mention.revision.is_none());
        match path.map(|path| (path, self.view.read_unstaged(path))) {
            Some((path, Err(why @ FileError::NotHere(..)))) => {
                Some(Meaning::NotHere(path.to_owned(), why.to_string()))
            }
            _ => is_checked.then_some(meaning),
        }
    }

    fn of_link(&self, reference: &Reference) -> Option<Meaning> {
        let (path, typed) = (&reference.mention.path, reference.typed_path());
        let absolute = || self.present(typed).filter(|_| typed.starts_with('/'));
        if let Some(path) = self.present(path).or_else(absolute) {
            return Some(Meaning::File(path));
        }

        // A label that spells the missing path shows that the link once led there.
        let label_agrees = self.document.text[reference.range.clone()]
            .trim_start_matches(['[', '`'])
            .starts_with(path.as_str());
        if reference.anchor.is_some() {
            let relocated = self
                .existing(typed.trim_start_matches("../"))
                .into_iter()
                .next()
                .filter(|_| !label_agrees);
            return Some(
                relocated.map_or_else(|| Meaning::Missing(path.clone()), Meaning::Relocated),
            );
        }

        let is_site_page =
            path.ends_with(".html") || (typed.starts_with('/') && self.base_of(path).is_none());
        let is_uncheckable = self.is_hidden(path) || (is_site_page && !reference.has_lines);
        let is_always_checked = reference.has_lines && self.document.kind == DocumentKind::Note;
        (is_always_checked || !is_uncheckable).then(|| Meaning::Missing(path.clone()))
    }

    /// People type a path from the root, from the document, or only its end.
    fn of_typed(&self, typed: &str) -> Option<Meaning> {
        let typed = &typed.replace('\\', "/");
        match &self.existing(typed)[..] {
            [] => {}
            [only] => return Some(Meaning::File(only.clone())),
            several => return Some(Meaning::Either(several.to_vec())),
        }
        // Agents' instructions mark a path with `@`.
        if let Some(marked) =
            typed.strip_prefix('@').filter(|it| self.base_of(it).is_some() || !it.contains('/'))
        {
            return self.of_typed(marked);
        }
        // An absolute path that leads elsewhere belongs to a stack trace, or to another machine.
        if typed.starts_with(['/', '~']) || typed.contains(':') {
            return self
                .view
                .locate(typed)
                .ok()
                .filter(|_| typed.starts_with('/'))
                .map(|it| Meaning::Missing(it.path));
        }

        let path = self.likeliest_spelling(typed);
        match self.cache.file_names(self.view).complete(typed)[..] {
            [only] => Some(Meaning::File(only.to_owned())),
            [] if self.is_hidden(&path) && self.document.kind != DocumentKind::Note => None,
            [] => Some(Meaning::Missing(path)),
            ref several => {
                Some(Meaning::Several(several.iter().map(|it| it.to_string()).collect()))
            }
        }
    }

    fn of_whole_path(&self, typed: &str) -> Option<Meaning> {
        let path = self.likeliest_spelling(typed);
        let is_there = |path: &str| match self.view.revision() {
            Some(_) => self.view.kind_of(path).is_some(),
            None => self.view.disk_path(path).is_some_and(|disk| disk.exists()),
        };
        let is_made_later = || {
            paths::output_folders(&path).any(|folder| !is_there(folder))
                || paths::templates_of(&path).any(|template| is_there(&template))
        };
        let ends_some_path = || !self.cache.file_names(self.view).complete(typed).is_empty();
        if self.spellings(typed).any(|path| is_there(&path))
            || self.is_hidden(&path)
            || is_made_later()
            || ends_some_path()
        {
            return None;
        }

        // A path may start with the clone's own folder, which is often named as its package is.
        let is_from_above = typed.split_once('/').is_some_and(|(_, rest)| {
            rest.trim_end_matches('/').contains('/') && is_there(&joined(self.root, rest))
        });
        let is_own = self.base_of(typed).is_some() && !is_from_above;
        Some(if is_own { Meaning::Missing(path) } else { Meaning::Doubtful(path) })
    }

    fn spellings(&self, typed: &str) -> impl Iterator<Item = String> {
        spellings(self.document, self.root, typed)
    }

    /// The first base that holds the folder with which a typed path starts.
    fn base_of(&self, typed: &str) -> Option<String> {
        let relative = typed.len() - typed.trim_start_matches("../").trim_start_matches("./").len();
        let first_folder = &typed[..relative + typed[relative..].find('/')?];
        let holds_it = |base: &String| {
            self.view.kind_of(&joined(base, first_folder)).is_some_and(|it| it != EntryKind::File)
        };
        self.bases_of_missing(typed).find(holds_it)
    }

    fn likeliest_spelling(&self, typed: &str) -> String {
        let base = self.base_of(typed).or_else(|| self.bases_of_missing(typed).next());
        joined(&base.unwrap_or_default(), typed)
    }

    /// A missing path is named from the root, unless it plainly starts nearby.
    fn bases_of_missing(&self, typed: &str) -> impl Iterator<Item = String> {
        let is_nearby = starts_nearby(typed) || self.document.kind == DocumentKind::Foreign;
        (!is_nearby).then(|| self.root.to_owned()).into_iter().chain(bases(
            self.document,
            self.root,
            typed,
        ))
    }

    /// The files that a typed path names as it stands, the likeliest first.
    fn existing(&self, typed: &str) -> Vec<String> {
        if typed.starts_with('/') || typed.contains(':') {
            return Vec::from_iter(self.present(typed));
        }
        let mut found: Vec<_> =
            self.spellings(typed).filter_map(|path| self.present(&path)).collect();
        found.dedup();
        found.truncate(if starts_nearby(typed) { 1 } else { found.len() });
        found
    }

    fn present(&self, path: &str) -> Option<String> {
        let place = self.view.locate(path).ok()?;
        let is_there = match self.view.kind_of(path) {
            Some(EntryKind::File | EntryKind::Link) => true,
            // A folder counts only where its name could be taken for a file's.
            Some(_) => paths::has_file_ending(path),
            None => self.view.tree_of(&place).is_none() && self.view.is_buffer(&place.disk),
        };
        is_there.then_some(place.path)
    }

    /// Whether the policy hides a path, so that it need not exist in every copy of the project.
    fn is_hidden(&self, path: &str) -> bool {
        // A rule for folders applies to a missing one only through what it would hold.
        let inside = if path.ends_with('/') { "_" } else { "" };
        match self.view.locate(&format!("{path}{inside}")) {
            Ok(place) => place.read_only,
            Err(error) => matches!(error, FileError::Hidden(..)),
        }
    }
}

/// The workspace paths that a typed one may stand for, the likeliest first.
fn spellings(document: &Unchecked, root: &str, typed: &str) -> impl Iterator<Item = String> {
    bases(document, root, typed).into_iter().map(move |base| joined(&base, typed))
}

/// The folders at which a typed path may start: the document's own, the outer ones and the root.
fn bases(document: &Unchecked, root: &str, typed: &str) -> Vec<String> {
    let path = &document.path;
    let folders = path.rmatch_indices('/').map(|(at, _)| path[..=at].to_owned());
    let mut bases: Vec<_> = folders.filter(|folder| folder != root).collect();

    // Notes stand apart from the code that they cite.
    let root_is_likeliest = document.kind == DocumentKind::Note && !starts_nearby(typed);
    bases.insert(if root_is_likeliest { 0 } else { bases.len() }, root.to_owned());
    // With several roots, a path may start with the name of one.
    bases.extend((!root.is_empty()).then(String::new));
    bases
}

fn starts_nearby(typed: &str) -> bool {
    typed.starts_with("./") || typed.starts_with("../")
}

/// A folder keeps its `/`.
fn joined(base: &str, typed: &str) -> String {
    beside(base, typed) + if typed.ends_with('/') { "/" } else { "" }
}
