//! The list of changed files: one row a folder, folded into totals if even that is too long.

use std::collections::BTreeMap;

use crate::git::Change;
use crate::sourced::{Sourced, from_no_file, from_path, sourced};
use crate::text::counted;
use crate::tools::Page;

/// A changed file, measured.
pub struct MeasuredChange<'a> {
    pub change: &'a Change,
    /// Lines added and removed, or why there are no hunks to show.
    pub counts: Result<(usize, usize), String>,
    /// What its hunks take in the tight style, and in the full one.
    pub bytes: usize,
    pub full_bytes: usize,
}

pub fn print(files: &[MeasuredChange], hidden: usize, page: &mut Page) {
    let mut summary = match files.len() {
        0 => "No visible file changed".to_owned(),
        _ => totals(&files.iter().collect::<Vec<_>>()),
    };
    if hidden > 0 {
        summary += &format!("; {hidden} more not shown (secret, ignored, excluded or links)");
    }
    let uncounted = files.iter().filter(|file| file.counts.is_err()).count();
    if uncounted > 0 {
        summary += &format!("; {uncounted} with lines not counted");
    }
    page.say(from_no_file(summary + "."));

    // The rest of the page is for hunks.
    let room = page.room() * 2 / 3;
    let in_full =
        rows(files, usize::MAX, |files| Sourced::join(files.iter().map(|file| entry(file)), ", "));
    if in_full.is_empty() {
        return;
    } else if in_full.len() <= room {
        return page.say(in_full);
    }

    let deepest = files.iter().map(|file| file.change.path.matches('/').count()).max().unwrap_or(0);
    let mut folded =
        (0..=deepest).rev().map(|depth| rows(files, depth, |files| from_no_file(totals(files))));
    page.say("Too many to name; give a folder as path for its files.");
    page.say(folded.find(|text| text.len() <= room / 2).unwrap_or_default());
}

/// Describes the files of each folder, with folders below `depth` counted in the one above.
fn rows(
    files: &[MeasuredChange],
    depth: usize,
    describe: impl Fn(&[&MeasuredChange]) -> Sourced,
) -> Sourced {
    let mut folders = BTreeMap::<&str, Vec<&MeasuredChange>>::new();
    for file in files {
        let path = &file.change.path;
        let folder =
            path.match_indices('/').take(depth).last().map_or("./", |(at, _)| &path[..=at]);
        folders.entry(folder).or_default().push(file);
    }
    let rows = folders
        .iter()
        .map(|(folder, files)| sourced!("{}: {}", from_path(folder, folder), describe(files)));
    Sourced::join(rows, "\n")
}

fn entry(file: &MeasuredChange) -> Sourced {
    let name = file.change.path.rsplit('/').next().unwrap_or_default();
    let source = file.change.renamed_from.as_ref().map_or_else(Sourced::default, |old| {
        let folder = old.strip_suffix(name).filter(|folder| folder.ends_with('/'));
        sourced!(" from {}", from_path(old, folder.unwrap_or(old)))
    });
    let size = match &file.counts {
        Ok((0, 0)) if file.change.letter() == 'M' => {
            " (only mode, line ends or masked text)".to_owned()
        }
        Ok(counts) => signed(*counts),
        Err(why) => format!(" ({why})"),
    };
    let of_file = |text: String| from_path(&file.change.path, text);
    sourced!("{}{}{}", of_file(format!("{} {name}", file.change.letter())), source, of_file(size))
}

fn totals(files: &[&MeasuredChange]) -> String {
    let counts = files.iter().flat_map(|file| &file.counts);
    let sum = counts.fold((0, 0), |sum, counts| (sum.0 + counts.0, sum.1 + counts.1));
    counted(files.len(), "file") + &signed(sum)
}

fn signed((added, removed): (usize, usize)) -> String {
    let parts = [('+', added), ('-', removed)].into_iter().filter(|(_, count)| *count > 0);
    parts.map(|(sign, count)| format!(" {sign}{count}")).collect()
}
