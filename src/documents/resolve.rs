//! Decides which file each reference of a document means, and which references are not worth checking.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

use super::folder::is_markdown;
use super::link::{Spelling, beside, root_of};
use super::references::{Located, Reference, References, references};
use super::{paths, wording};
use crate::citation::follow::RenameCache;
use crate::citation::parse::mentions_where;
use crate::workspace::{FileError, View};

/// A text to check.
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
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DocumentKind {
    Note,
    /// Any other file of the workspace.
    Other,
    /// Standard input, or a file from elsewhere. It is never mended.
    Foreign,
}

/// What a reference's path means today.
#[derive(Clone)]
pub enum Meaning {
    File(String),
    /// The file that an anchored link led to before its document was moved.
    Relocated(String),
    /// A partial path that fits all of these.
    Several(Vec<String>),
    Missing(String),
    /// Missing, but it may be some other project's. It is a fault only if git saw it go.
    Doubtful(String),
}

impl Meaning {
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::File(path)
            | Self::Relocated(path)
            | Self::Missing(path)
            | Self::Doubtful(path) => Some(path),
            Self::Several(_) => None,
        }
    }
}

/// A document with the references that are to be checked.
pub struct Resolved {
    pub document: Unchecked,
    pub title: Option<String>,
    pub references: Vec<(Reference, Meaning)>,
    pub whole_paths: Vec<String>,
}

pub fn resolve(view: &View, cache: &RenameCache, document: Unchecked) -> Resolved {
    let resolver =
        Resolver { view, cache, document: &document, root: root_of(view, &document.path) };
    let (text, root) = (&*document.text, resolver.root);
    let is_markdown = is_markdown(&document.name);
    let mentions = mentions_where(text, &[], |path: &str| resolver.existing(path).is_some());
    let References { headings, found } =
        references(Located { text, path: &document.path, root, is_markdown }, mentions);

    let readings = |it: &Reference| -> Vec<String> {
        resolver.spellings(it.typed_path()).chain([it.mention.path.clone()]).collect()
    };
    let whole_paths = found.iter().filter(|it| !it.has_lines).flat_map(readings).collect();

    // Each spelling is looked up once, however often it is cited.
    let mut meanings = HashMap::new();
    let with_meaning = |reference: Reference| {
        let Reference { spelling, mention, anchor, has_lines, .. } = &reference;
        let is_link = matches!(spelling, Spelling::Link { .. });
        let key = (mention.path.clone(), is_link, anchor.is_some(), *has_lines);
        let meaning = meanings.entry(key).or_insert_with(|| resolver.meaning(&reference));
        Some((reference, meaning.clone()?))
    };
    let mut references: Vec<_> = found.into_iter().filter_map(with_meaning).collect();

    let ignored = wording::ignored_paths(text);
    references.retain(|(it, _)| !ignored.contains(it.typed_path()));
    let excused = excused(&document, &headings, &references);
    references.retain(|(it, _)| !excused.contains(&(it.mention.path.clone(), it.has_lines)));

    // What an open task quotes is the code as it is to become.
    for (Reference { range, mention, .. }, _) in &mut references {
        if !mention.quotes.is_empty() && wording::is_in_open_task(text, range) {
            mention.quotes.clear();
        }
    }

    let heading = headings.first().and_then(|(_, range)| text[range.clone()].lines().next());
    let title = heading.map(|line| line.trim_matches(['#', ' ']).to_owned());
    Resolved { document, title, references, whole_paths }
}

/// The missing paths that the document does not claim to exist, each with whether it had lines.
/// One sentence that says so excuses the path throughout.
fn excused(
    document: &Unchecked,
    headings: &[(usize, Range<usize>)],
    references: &[(Reference, Meaning)],
) -> HashSet<(String, bool)> {
    let text = &*document.text;
    let mut headings = headings.iter().peekable();
    // The level of the heading that opened a plan or a history. The document's name is level 0.
    let mut other_times = None;
    let mut is_first = true;

    let mut excused = HashSet::new();
    for (Reference { range, spelling, mention, has_lines, .. }, meaning) in references {
        if !matches!(meaning, Meaning::Missing(_) | Meaning::Doubtful(_)) {
            continue;
        }
        if std::mem::take(&mut is_first) && wording::tells_of_other_times(&document.name) {
            other_times = Some(0);
        }
        while let Some((level, heading)) = headings.next_if(|(_, it)| it.start <= range.start) {
            let opens = || wording::tells_of_other_times(&text[heading.clone()]).then_some(*level);
            other_times = other_times.filter(|outer| outer < level).or_else(opens);
        }

        let is_example =
            || paths::is_placeholder(&mention.path) || wording::says_it_is_an_example(text, range);
        let is_excused = match spelling {
            Spelling::Link { .. } => false,
            Spelling::Path => {
                other_times.is_some() || is_example() || wording::says_it_is_absent(text, range)
            }
            // In a note or an answer, a line of a missing file is always a fault.
            _ => document.kind == DocumentKind::Other && is_example(),
        };
        excused.extend(is_excused.then(|| (mention.path.clone(), *has_lines)));
    }
    excused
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
        let is_link = matches!(reference.spelling, Spelling::Link { .. });
        let meaning = match reference.spelling {
            Spelling::Path => self.of_whole_path(typed)?,
            // Text from elsewhere has no folder that its links could be relative to.
            _ if is_link && self.document.kind != DocumentKind::Foreign => {
                self.of_link(reference)?
            }
            _ => self.of_typed(typed)?,
        };
        let is_missing = matches!(meaning, Meaning::Missing(_) | Meaning::Doubtful(_));
        (reference.has_lines || is_missing).then_some(meaning)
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
            let relocated =
                self.existing(typed.trim_start_matches("../")).filter(|_| !label_agrees);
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
        if let Some(path) = self.existing(typed) {
            return Some(Meaning::File(path));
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
        let is_there = |path: &str| self.view.disk_path(path).is_some_and(|disk| disk.exists());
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

        let is_own = self.base_of(typed).is_some();
        Some(if is_own { Meaning::Missing(path) } else { Meaning::Doubtful(path) })
    }

    /// The workspace paths that a typed one may stand for, the likeliest first.
    fn spellings(&self, typed: &str) -> impl Iterator<Item = String> {
        self.bases(typed).into_iter().map(move |base| joined(&base, typed))
    }

    /// The folders at which a typed path may start: the root, and the document's own and outer ones.
    fn bases(&self, typed: &str) -> Vec<String> {
        let path = &self.document.path;
        let mut bases: Vec<_> =
            path.rmatch_indices('/').map(|(at, _)| path[..=at].to_owned()).collect();

        let starts_nearby = typed.starts_with("./") || typed.starts_with("../");
        let at = if starts_nearby || self.document.kind == DocumentKind::Foreign {
            bases.len()
        } else {
            0
        };
        bases.insert(at, self.root.to_owned());
        // With several roots, a path may start with the name of one.
        bases.extend((!self.root.is_empty()).then(String::new));
        bases
    }

    /// The first base that holds the folder with which a typed path starts.
    fn base_of(&self, typed: &str) -> Option<String> {
        let relative = typed.len() - typed.trim_start_matches("../").trim_start_matches("./").len();
        let first_folder = &typed[..relative + typed[relative..].find('/')?];
        let holds_it = |base: &String| {
            self.view.locate(&joined(base, first_folder)).is_ok_and(|place| place.disk.is_dir())
        };
        self.bases(typed).into_iter().find(holds_it)
    }

    fn likeliest_spelling(&self, typed: &str) -> String {
        let base = self.base_of(typed).unwrap_or_else(|| self.bases(typed).swap_remove(0));
        joined(&base, typed)
    }

    /// The file that a typed path names as it stands.
    fn existing(&self, typed: &str) -> Option<String> {
        match typed.starts_with('/') || typed.contains(':') {
            true => self.present(typed),
            false => self.spellings(typed).find_map(|path| self.present(&path)),
        }
    }

    fn present(&self, path: &str) -> Option<String> {
        let place = self.view.locate(path).ok()?;
        let is_file = place.disk.is_file() || self.view.is_buffer(&place.disk);
        // A folder counts only where its name could be taken for a file's.
        (is_file || (place.disk.is_dir() && paths::has_file_ending(path))).then_some(place.path)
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

/// A folder keeps its `/`.
fn joined(base: &str, typed: &str) -> String {
    beside(base, typed) + if typed.ends_with('/') { "/" } else { "" }
}
