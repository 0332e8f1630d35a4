//! A folder's files as a tree, folded to fit: one line for each folder that is opened.

use std::collections::{BTreeMap, BinaryHeap};

use crate::search::{Role, role};
use crate::sourced::{Sourced, from_path, sourced};

/// The lines for `paths`, which are sorted and all start with `prefix`. A closed folder shows its
/// number of files. Source folders that hold more are opened first.
pub fn tree(paths: &[&str], prefix: &str, max_bytes: usize) -> Sourced {
    let mut lines = BTreeMap::new();
    let mut left = max_bytes;
    let mut waiting = BinaryHeap::from([(0, prefix, paths)]);
    while let Some((_, folder, paths)) = waiting.pop() {
        let (folder, children) = children(folder, paths);
        let room = match lines.is_empty() {
            true if children.iter().all(|(name, _)| !name.ends_with('/')) => left,
            true => left * 2 / 3,
            false => left.min(max_bytes / 5).saturating_sub(1),
        };
        let Some(line) = line(folder, &children, room) else { continue };
        left = left.saturating_sub(line.len() + 1);
        lines.insert(folder, line);
        for (name, inside) in children.into_iter().filter(|(name, _)| name.ends_with('/')) {
            let sample = inside.iter().step_by(inside.len().div_ceil(16));
            let source = sample.filter(|path| role(path) == Role::Source).count();
            let weight =
                inside.len().div_ceil(16) * (1 + 50 * source) / (1 + folder.matches('/').count());
            waiting.push((weight, &inside[0][..folder.len() + name.len()], inside));
        }
    }
    Sourced::join(lines.into_values(), "\n")
}

type Child<'a> = (&'a str, &'a [&'a str]);

/// A folder's entries, folders first. A chain of folders that hold only each other is passed through.
fn children<'a>(mut folder: &'a str, paths: &'a [&'a str]) -> (&'a str, Vec<Child<'a>>) {
    loop {
        let name =
            |path: &'a str| path[folder.len()..].split_inclusive('/').next().unwrap_or_default();
        let mut children: Vec<Child<'a>> = paths
            .chunk_by(|a, b| name(a) == name(b))
            .map(|inside| (name(inside[0]), inside))
            .collect();
        match children[..] {
            [(only, _)] if only.ends_with('/') => folder = &paths[0][..folder.len() + only.len()],
            _ => {
                children.sort_by_key(|(name, _)| (!name.ends_with('/'), name.starts_with('.')));
                return (folder, children);
            }
        }
    }
}

fn line(folder: &str, children: &[Child<'_>], room: usize) -> Option<Sourced> {
    let mut line =
        if folder.is_empty() { "./:".into() } else { from_path(folder, format!("{folder}:")) };
    for (index, (name, inside)) in children.iter().enumerate() {
        let entry = match name {
            _ if name.ends_with('/') => format!("{name}({})", inside.len()),
            _ if name.contains(char::is_whitespace) => format!(" {name:?}"),
            _ => name.to_string(),
        };
        if line.len() + entry.len() >= room {
            return (index > 2).then(|| sourced!("{} [+{} more]", line, children.len() - index));
        }
        line.push(sourced!(" {}", from_path(&format!("{folder}{name}"), entry)));
    }
    Some(line)
}
