//! The list of changed files: one row a folder, folded into totals if even that is too long.

use std::collections::BTreeMap;

use super::rows::Row;
use crate::git::{ChangeReport, ChangedFile};
use crate::sourced::{Sourced, from_no_file, from_path, sourced};
use crate::text::counted;
use crate::workspace::file_name;

pub fn rows(report: &ChangeReport, room: usize) -> Vec<Row> {
    let mut files: Vec<_> = report.files.iter().collect();
    files.sort_by_key(|file| &file.change.path);

    let mut summary =
        if files.is_empty() { "No visible file changed".into() } else { totals(&files) };
    if report.hidden > 0 {
        summary.push(sourced!(
            "; {} more not shown (secret, ignored, excluded or links)",
            report.hidden
        ));
    }
    if let uncounted @ 1.. = files.iter().filter(|file| file.counts.is_err()).count() {
        summary.push(sourced!("; {} with lines not counted", uncounted));
    }

    let fits = |rows: &[Row], room| rows.iter().map(Row::bytes).sum::<usize>() <= room;
    let mut rows = by_folder(&files, usize::MAX, |files| {
        Sourced::join(files.iter().map(|it| entry(it)), ", ")
    });
    if !fits(&rows, room) {
        let deepest =
            files.iter().map(|file| file.change.path.matches('/').count()).max().unwrap_or(0);
        let mut folded = (0..=deepest).rev().map(|depth| by_folder(&files, depth, totals));
        rows = folded.find(|rows| fits(rows, room / 2)).unwrap_or_default();
        summary.push("; too many to name");
    }
    rows.insert(0, Row::Say(sourced!("{}.", summary)));
    rows
}

/// Describes the files of each folder, with folders below `depth` counted in the one above.
fn by_folder(
    files: &[&ChangedFile],
    depth: usize,
    describe: impl Fn(&[&ChangedFile]) -> Sourced,
) -> Vec<Row> {
    let mut folders = BTreeMap::<&str, Vec<&ChangedFile>>::new();
    for file in files {
        let path = &file.change.path;
        let folder =
            path.match_indices('/').take(depth).last().map_or("./", |(at, _)| &path[..=at]);
        folders.entry(folder).or_default().push(file);
    }
    let row = |(folder, files): (&str, Vec<_>)| {
        sourced!("{}: {}", from_path(folder, folder), describe(&files))
    };
    folders.into_iter().map(row).map(Row::Item).collect()
}

fn entry(ChangedFile { change, counts, .. }: &ChangedFile) -> Sourced {
    let name = file_name(&change.path);
    let source = change.renamed_from.as_ref().map(|old| {
        let folder = old.strip_suffix(name).filter(|folder| folder.ends_with('/'));
        from_path(old, format!(" from {}", folder.unwrap_or(old)))
    });
    let size = match counts {
        Ok((0, 0)) if change.letter() == 'M' => " (only mode, line ends or masked text)".to_owned(),
        Ok(counts) => signed(*counts),
        Err(why) => format!(" ({why})"),
    };

    let own = |text| from_path(&change.path, text);
    sourced!(
        "{}{}{}",
        own(format!("{} {name}", change.letter())),
        source.unwrap_or_default(),
        own(size)
    )
}

fn totals(files: &[&ChangedFile]) -> Sourced {
    let counts = files.iter().flat_map(|file| &file.counts);
    let sum = counts.fold((0, 0), |sum, counts| (sum.0 + counts.0, sum.1 + counts.1));
    from_no_file(counted(files.len(), "file") + &signed(sum))
}

pub fn signed((added, removed): (usize, usize)) -> String {
    let parts = [('+', added), ('-', removed)].into_iter().filter(|(_, count)| *count > 0);
    parts.map(|(sign, count)| format!(" {sign}{count}")).collect()
}
