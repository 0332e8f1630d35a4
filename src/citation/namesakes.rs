//! Settles which file a short path means, among those that the model was shown.

use super::code_lines::Placement;
use super::ledger::Ledger;
use super::mention::Mention;
use super::shown_file::code_of;
use crate::workspace::complete_path;

/// The shown files that a mention can mean. `before` is the text that leads up to it.
///
/// It goes by what was shown and not by today's files, so an edit cannot hand a citation to a namesake.
pub fn candidates<'a>(mention: &Mention, before: &str, ledger: &'a Ledger) -> Vec<&'a str> {
    let mut fitting = complete_path(&mention.path, ledger.paths());
    if fitting.len() < 2 {
        return fitting;
    }

    let name = &fitting[0][fitting[0].rfind('/').unwrap_or(0)..];
    let spelt_out = before.rmatch_indices(name).find_map(|(at, _)| {
        let (text, rest) = before.split_at(at + name.len());
        let given: Vec<_> =
            fitting.iter().copied().filter(|it| ends_with_folders(text, it)).collect();
        (!given.is_empty() && !rest.starts_with(|c: char| c.is_ascii_alphanumeric()))
            .then_some(given)
    });
    fitting = spelt_out.unwrap_or(fitting);

    let (first, last) = mention.lines();
    prefer(&mut fitting, |path| ledger.seen(path).iter().any(|seen| seen.overlaps(first, last)));
    if !mention.quotes.is_empty() {
        prefer(&mut fitting, |path| code_of(ledger.seen(path)).place(mention) == Placement::Holds);
    }
    fitting
}

/// Whether a text ends with a path's name and one or more of its folders, and with no other folder.
fn ends_with_folders(text: &str, path: &str) -> bool {
    let endings = std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1));
    let mut rests = endings.filter(|it| it.contains('/')).filter_map(|it| text.strip_suffix(it));
    let is_in_path = |c: char| c.is_ascii_alphanumeric() || "/-.".contains(c);
    rests.any(|rest| !rest.trim_end_matches("./").ends_with(is_in_path))
}

/// Keeps the paths that pass a test, unless none does.
fn prefer(paths: &mut Vec<&str>, test: impl Fn(&str) -> bool) {
    if paths.len() > 1 && paths.iter().any(|path| test(path)) {
        paths.retain(|path| test(path));
    }
}
