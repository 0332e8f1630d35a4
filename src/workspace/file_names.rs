//! The workspace's files and folders by name, for looking up many partial or mistaken paths.

use std::collections::{HashMap, HashSet};

use super::listing::Listing;
use super::paths::{complete_path, composed};

/// Names less alike than this are no slip of the pen.
const MIN_LIKENESS: f64 = 0.8;

/// Of many paths, only so many on each side of a missing one are compared with it.
const NEIGHBOURS: usize = 16;

/// Any folder may have a file of such a name, so the name alone suggests nothing.
const COMMON_STEMS: [&str; 5] = ["README", "index", "main", "mod", "__init__"];

/// A folder's path and its name end with `/`.
#[derive(Default)]
pub struct FileNames {
    /// By name, and by the last folder with the name. Each list is sorted.
    by_ending: HashMap<String, Vec<String>>,
    /// The names in each folder: sorted, and spelt backwards and sorted.
    by_folder: HashMap<String, [Vec<String>; 2]>,
}

impl FileNames {
    pub fn of(listing: &Listing) -> Self {
        let files = listing.files.iter().map(|file| file.path.as_str());
        let folders = files.clone().flat_map(|it| it.match_indices('/').map(|(at, _)| &it[..=at]));
        let mut seen = HashSet::new();

        let mut names = Self::default();
        for path in files.chain(folders.filter(|folder| seen.insert(*folder))) {
            let (folder, name) = split(path);
            for ending in [name].into_iter().chain((!folder.is_empty()).then(|| ending(path))) {
                names.by_ending.entry(composed(ending).into()).or_default().push(path.to_owned());
            }
            let [forwards, backwards] = names.by_folder.entry(folder.to_owned()).or_default();
            forwards.push(name.to_owned());
            backwards.push(reversed(name));
        }
        names
            .by_ending
            .values_mut()
            .chain(names.by_folder.values_mut().flatten())
            .for_each(|it| it.sort_unstable());
        names
    }

    /// The paths that a partly written one may mean: see [`complete_path`].
    pub fn complete(&self, written: &str) -> Vec<&str> {
        let plain = written.replace('\\', "/");
        complete_path(
            written,
            self.ending_in(ending(plain.trim_start_matches("./"))).iter().map(String::as_str),
        )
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
        let namesakes = [name, ending(missing)].map(|it| around(self.ending_in(it), missing));
        let namesakes =
            namesakes.into_iter().flatten().map(|path| (shared_folders(path), path.as_str()));
        let namesake = only_best(namesakes.filter(|(shared, _)| !is_common || *shared > 0.0));

        let misspelt = || {
            // A slip leaves either the start of a name or its end as it was.
            let [forwards, backwards] = self.by_folder.get(folder)?;
            let mut siblings = around(forwards, name).to_vec();
            siblings.extend(around(backwards, &reversed(name)).iter().map(|it| reversed(it)));
            let scored = siblings
                .iter()
                .map(|it| (strsim::normalized_damerau_levenshtein(it, name), it.as_str()));
            let best = only_best(scored.filter(|(likeness, _)| *likeness >= MIN_LIKENESS))?;
            Some(format!("{folder}{best}"))
        };
        namesake.map(str::to_owned).or_else(misspelt)
    }

    fn ending_in(&self, ending: &str) -> &[String] {
        self.by_ending.get(&*composed(ending)).map_or(&[], Vec::as_slice)
    }
}

/// The texts that sort next to one.
fn around<'a>(sorted: &'a [String], text: &str) -> &'a [String] {
    let at = sorted.partition_point(|it| it.as_str() < text);
    &sorted[at.saturating_sub(NEIGHBOURS)..sorted.len().min(at + NEIGHBOURS)]
}

fn reversed(name: &str) -> String {
    name.chars().rev().collect()
}

/// A path's name with its last folder.
fn ending(path: &str) -> &str {
    &path[split(split(path).0).0.len()..]
}

/// A path's folder and its name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.trim_end_matches('/').rfind('/').map_or(0, |at| at + 1))
}

fn only_best<'a>(scored: impl Iterator<Item = (f64, &'a str)>) -> Option<&'a str> {
    let mut scored = Vec::from_iter(scored);
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup();
    match scored[..] {
        [(best, _), (second, _), ..] if best == second => None,
        _ => scored.first().map(|(_, path)| *path),
    }
}
