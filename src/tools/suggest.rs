//! Turns a path or a name that is not there into advice.

use anyhow::anyhow;

use super::tool::Context;
use crate::search::last_name;
use crate::sourced::{Sourced, from_no_file, from_path, sourced};
use crate::workspace::{FileError, View, ends_with_path, file_name};

const SUGGESTIONS: usize = 5;
/// File names less alike than this are no slip of the pen.
const MIN_LIKENESS: f64 = 0.7;

/// The error, followed by what to try.
pub fn explain_failure(view: &View, error: FileError) -> anyhow::Error {
    match &error {
        FileError::Missing(path) => match alike(view, path)[..] {
            [] => anyhow!("{error}. Try list_files, or search for its content."),
            ref paths => {
                let paths = Sourced::join(paths.iter().map(|path| from_path(path, path)), " or ");
                sourced!("{}. Did you mean {}?", from_no_file(&error), paths).into()
            }
        },
        FileError::Folder(_) => anyhow!("{error}. Use list_files."),
        _ => error.into(),
    }
}

/// " Did you mean …?", or nothing if the workspace holds no word like the last name in `symbol`.
pub fn near_spelling(symbol: &str, context: &Context) -> Sourced {
    let name = last_name(symbol);
    let near = context.index.near_spelling(&context.view, name, &context.cancel);
    near.ok().flatten().map(|near| sourced!(" Did you mean {}?", near)).unwrap_or_default()
}

/// The visible files that are most like a missing one.
fn alike<'a>(view: &'a View, missing: &str) -> Vec<&'a str> {
    let Ok(listing) = view.listing() else { return Vec::new() };
    let completed = listing.complete(missing);
    if !completed.is_empty() {
        return completed.into_iter().take(SUGGESTIONS).collect();
    }

    let name = |path: &str| file_name(path).to_lowercase();
    let wanted = name(missing);
    let likeness = |path: &str| match name(path) {
        _ if ends_with_path(missing, path) => 2.0,
        name if name.len().abs_diff(wanted.len()) > 4 => 0.0,
        name => strsim::normalized_damerau_levenshtein(&name, &wanted),
    };

    let scored = listing.files.iter().map(|file| (likeness(&file.path), file.path.as_str()));
    let mut scored: Vec<_> = scored.filter(|&(score, _)| score >= MIN_LIKENESS).collect();
    let best = scored.iter().map(|&(score, _)| score).fold(0.0, f64::max);
    scored.retain(|&(score, _)| score == best);
    scored.sort_by_cached_key(|&(_, path)| strsim::levenshtein(path, missing));
    scored.into_iter().take(SUGGESTIONS).map(|(_, path)| path).collect()
}
