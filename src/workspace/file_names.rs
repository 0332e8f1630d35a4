//! The workspace's files and folders by name, for looking up many partial or mistaken paths.

use std::collections::{HashMap, HashSet};

use super::listing::Listing;
use super::paths::{complete_path, composed};

/// Names less alike than this are no slip of the pen.
const MIN_LIKENESS: f64 = 0.8;

/// Any folder may have a file of such a name, so the name alone suggests nothing.
const COMMON_STEMS: [&str; 5] = ["README", "index", "main", "mod", "__init__"];

/// A folder's path and its name end with `/`.
#[derive(Default)]
pub struct FileNames {
    by_name: HashMap<String, Vec<String>>,
    by_folder: HashMap<String, Vec<String>>,
}

impl FileNames {
    pub fn of(listing: &Listing) -> Self {
        let files = listing.files.iter().map(|file| file.path.as_str());
        let folders = files.clone().flat_map(|it| it.match_indices('/').map(|(at, _)| &it[..=at]));
        let mut seen = HashSet::new();

        let mut names = Self::default();
        for path in files.chain(folders.filter(|folder| seen.insert(*folder))) {
            let (folder, name) = split(path);
            names.by_name.entry(composed(name).into()).or_default().push(path.to_owned());
            names.by_folder.entry(folder.to_owned()).or_default().push(name.to_owned());
        }
        names
    }

    /// The paths that a partly written one may mean: see [`complete_path`].
    pub fn complete(&self, written: &str) -> Vec<&str> {
        complete_path(written, self.namesakes(written))
    }

    /// What a missing path may have meant: the one of its name that shares the most folders with
    /// it, or else the one name in its folder that is spelt most like it.
    pub fn likeliest(&self, missing: &str) -> Option<String> {
        let (folder, name) = split(missing);
        let shared_folders = |path: &str| {
            let shared = path.split('/').filter(|part| folder.split('/').any(|it| it == *part));
            shared.count() as f64
        };
        let is_common = name.split('.').next().is_some_and(|stem| COMMON_STEMS.contains(&stem));
        let namesakes = self.namesakes(missing).map(|path| (shared_folders(path), path));
        let namesake = only_best(namesakes.filter(|(shared, _)| !is_common || *shared > 0.0));

        let misspelt = || {
            let siblings = self.by_folder.get(folder)?.iter().map(String::as_str);
            let scored = siblings.map(|it| (strsim::normalized_damerau_levenshtein(it, name), it));
            let best = only_best(scored.filter(|(likeness, _)| *likeness >= MIN_LIKENESS))?;
            Some(format!("{folder}{best}"))
        };
        namesake.map(str::to_owned).or_else(misspelt)
    }

    fn namesakes(&self, path: &str) -> impl Iterator<Item = &str> {
        self.by_name.get(&*composed(split(path).1)).into_iter().flatten().map(String::as_str)
    }
}

/// A path's folder and its name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.trim_end_matches('/').rfind('/').map_or(0, |at| at + 1))
}

fn only_best<'a>(scored: impl Iterator<Item = (f64, &'a str)>) -> Option<&'a str> {
    let mut scored = Vec::from_iter(scored);
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    match scored[..] {
        [(best, _), (second, _), ..] if best == second => None,
        _ => scored.first().map(|(_, path)| *path),
    }
}
