//! Decides which file a path that is written in a document means today.

use super::folder::DocumentKind;
use super::link::{Spelling, beside};
use super::paths;
use super::references::Reference;
use super::unchecked::Unchecked;
use crate::citation::follow::RenameCache;
use crate::workspace::{EntryKind, FileError, View};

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

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing(_) | Self::Doubtful(_))
    }
}

pub struct Resolver<'a> {
    pub view: &'a View,
    pub cache: &'a RenameCache,
    pub document: &'a Unchecked,
    pub root: &'a str,
}

impl Resolver<'_> {
    /// None if there is nothing to check. A path with no lines counts only once it is missing.
    pub fn meaning(&self, reference: &Reference) -> Option<Meaning> {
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
        let is_absolute = typed.starts_with('/') || super::link::is_on_drive(typed);
        let absolute = || self.present(typed).filter(|_| is_absolute);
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

    pub fn spellings(&self, typed: &str) -> impl Iterator<Item = String> {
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
    pub fn existing(&self, typed: &str) -> Vec<String> {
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
pub fn spellings(document: &Unchecked, root: &str, typed: &str) -> impl Iterator<Item = String> {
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
