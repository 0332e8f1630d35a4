//! Tells from its spelling alone whether some code is a path, and whether a real one.

use super::folder::is_prose;
use crate::search::{Role, role};
use crate::workspace::file_name;

/// Words that stand for whatever the reader's own file is called.
const PLACEHOLDERS: [&str; 9] = ["my", "your", "foo", "bar", "baz", "xxx", "xyz", "nnnn", "yyyy"];
/// Folders that a build or an installer fills.
#[rustfmt::skip]
const OUTPUT_FOLDERS: [&str; 14] = [
    "build", "dist", "target", "out", "output", "bin", "obj", "tmp", "coverage", "generated",
    "node_modules", "vendor", "venv", ".venv",
];
/// A file that users make from a template is often not in the repository.
const TEMPLATE_ENDINGS: [&str; 4] = ["example", "sample", "template", "dist"];

/// A relative path with a folder in it, to a file with an ending or to a folder with its `/`.
pub fn is_path(code: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-+@[]()".contains(c);
    let inner = code.trim_start_matches("./").trim_end_matches('/');
    let is_relative = !code.starts_with(['/', '@', '-', '(', '[']);
    let is_elided = code.contains("...") || code.contains("//");

    let names_an_entry = code.ends_with('/') || has_file_ending(code);
    inner.contains('/') && code.chars().all(is_plain) && is_relative && !is_elided && names_an_entry
}

/// `a.py` has one. `v1.2` and `pkg.Type` have none.
pub fn has_file_ending(path: &str) -> bool {
    let name = file_name(path);
    name.rsplit_once('.').is_some_and(|(_, ending)| {
        let is_one_case =
            !ending.contains(char::is_uppercase) || !ending.contains(char::is_lowercase);
        ending.starts_with(char::is_alphabetic)
            && ending.chars().all(char::is_alphanumeric)
            && is_one_case
    })
}

/// Whether the part after a name's last dot is a file's ending rather than a member.
pub fn is_file_name(name: &str) -> bool {
    role(name) != Role::Other || is_prose(name) || name.starts_with('.')
}

/// Whether a link's target is for a site generator to resolve, as `@/guide.md` and `{{ base }}/a.md` are.
pub fn is_for_a_generator(target: &str) -> bool {
    target.starts_with(['@', '~', '$', '%', '^']) || target.contains(['{', '}', '<', '|', '*'])
}

pub fn is_placeholder(path: &str) -> bool {
    let is_stand_in = |word: &str| {
        // `MyService` and `YourBankParser`.
        let second_word = word.char_indices().skip(1).find(|(_, c)| c.is_uppercase());
        let first_word = &word[..second_word.map_or(word.len(), |(at, _)| at)];
        [word, first_word].iter().any(|it| PLACEHOLDERS.contains(&it.to_lowercase().as_str()))
    };
    let mut parts = path.split('/').filter_map(|part| part.split(['_', '-', '.']).next());
    path.contains("path/to/") || path.contains("...") || parts.any(is_stand_in)
}

/// The folders on a path that a build would make, each as a path with its `/`.
pub fn output_folders(path: &str) -> impl Iterator<Item = &str> {
    let folders = path.match_indices('/').map(|(at, _)| &path[..=at]);
    folders.filter(|it| it.rsplit('/').nth(1).is_some_and(|name| OUTPUT_FOLDERS.contains(&name)))
}

/// `app.yml.example`, `app.example.yml` and the like, for `app.yml`.
pub fn templates_of(path: &str) -> impl Iterator<Item = String> {
    let (stem, ending) = path.rsplit_once('.').unwrap_or((path, ""));
    TEMPLATE_ENDINGS
        .iter()
        .flat_map(move |word| [format!("{path}.{word}"), format!("{stem}.{word}.{ending}")])
}
