//! Reads a model's glob for what it means: a folder, the end of a path, or a list of patterns.

use std::path::Path;

use ignore::overrides::OverrideBuilder;

use crate::workspace::{FileEntry, View};

/// The same in the form of `.gitignore` lines. None stands for all files.
///
/// A glob with folders starts at a root, unless it then fits none of `files`.
pub fn meant(text: &str, view: &View, files: &[FileEntry]) -> Vec<String> {
    let mut globs = Vec::new();
    for item in items(text) {
        let (sign, path) = item.strip_prefix('!').map_or(("", item), |path| ("!", path));
        let path = from_root(path, view);
        let has_folders = path.contains('/');
        let path = path.trim_start_matches("./").trim_matches('/');
        if matches!(path, "" | ".") {
            continue;
        }

        // Web frameworks name folders such as `[team]`, which a glob takes for a choice of letters.
        let mut forms = vec![path.replace('[', r"\[").replace(']', r"\]")];
        forms.extend((path.contains('[') && is_valid(path)).then(|| path.to_owned()));
        let below = |start: &str| {
            let lines =
                forms.iter().flat_map(|it| [format!("{start}{it}"), format!("{start}{it}/**")]);
            lines.collect::<Vec<_>>()
        };

        let starts = view.roots().iter().map(|root| root.prefix.as_str()).chain([""]);
        let at_roots: Vec<_> = starts.flat_map(|start| below(&format!("/{start}"))).collect();
        let is_at_root = has_folders && sign.is_empty() && fits_any(&at_roots, files);
        globs.extend(if is_at_root { at_roots } else { below(&format!("{sign}**/")) });
    }

    // A later line wins, and an exclusion should.
    globs.sort_by_key(|glob| glob.starts_with('!'));
    globs
}

/// The files that a glob names by their whole paths, as `README.md` does the root's.
pub fn named_files<'a>(text: &'a str, view: &View) -> Vec<&'a str> {
    items(text).into_iter().filter(|path| !path.is_empty() && view.has_file(path)).collect()
}

fn fits_any(globs: &[String], files: &[FileEntry]) -> bool {
    let mut builder = OverrideBuilder::new("");
    let are_valid = globs.iter().all(|glob| builder.add(glob).is_ok());
    let Some(globs) = builder.build().ok().filter(|_| are_valid) else { return false };
    files.iter().any(|file| globs.matched(&file.path, false).is_whitelist())
}

/// Splits at each comma outside braces, and at each space before a `*` or `!`.
fn items(text: &str) -> Vec<&str> {
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, sign) in text.match_indices(['{', '}', ',', ' ']) {
        depth += i32::from(sign == "{") - i32::from(sign == "}");
        let separates = sign == "," || sign == " " && text[at + 1..].starts_with(['*', '!']);
        if separates && depth == 0 {
            items.push(text[start..at].trim());
            start = at + 1;
        }
    }
    items.push(text[start..].trim());
    items
}

fn from_root(path: &str, view: &View) -> String {
    let in_root = view.roots().iter().find_map(|root| {
        let below = Path::new(path).strip_prefix(&root.path).ok()?;
        Some(format!("{}{}", root.prefix, crate::workspace::with_slashes(below)))
    });
    in_root.unwrap_or_else(|| path.to_owned())
}

fn is_valid(glob: &str) -> bool {
    OverrideBuilder::new("").add(glob).is_ok()
}
