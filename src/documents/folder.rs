//! Where documents live: the notes folder of each root, and the documents below any folder.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::wording;
use crate::workspace::{Place, Root, View, file_name};

/// Enough of a question to recognise it by, in a file's name.
const MAX_NAME_CHARS: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Markdown,
    Mdx,
    Rst,
    Rdoc,
}

pub fn format_of(path: &str) -> Option<Format> {
    Some(match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "md" | "markdown" => Format::Markdown,
        "mdx" => Format::Mdx,
        "rst" => Format::Rst,
        "rdoc" => Format::Rdoc,
        _ => return None,
    })
}

pub fn is_document(path: &str) -> bool {
    format_of(path).is_some()
}

pub fn is_markdown(path: &str) -> bool {
    matches!(format_of(path), Some(Format::Markdown | Format::Mdx))
}

/// Whether a file is for people, so that a name in it does not show the code to have that name.
pub fn is_prose(path: &str) -> bool {
    let name = file_name(path);
    let is_plain_text = has_ending(name, "txt") || !name.contains('.');
    is_document(name)
        || has_ending(name, "adoc")
        || has_ending(name, "mdc")
        || (is_plain_text && wording::is_changelog(name))
}

/// The workspace paths of the visible documents below a folder, whose path is empty or ends
/// with `/`. It reads that folder alone, not the whole tree.
pub fn documents_below(view: &View, folder: &str) -> Result<Vec<String>> {
    let (mut folders, mut found) = (vec![folder.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        let Some(disk) = visible_folder(view, &folder) else { continue };
        for entry in fs::read_dir(disk).with_context(|| format!("cannot read {folder}"))? {
            let entry = entry?;
            let path = format!("{folder}{}", entry.file_name().to_string_lossy());
            match entry.file_type()? {
                kind if kind.is_dir() => folders.push(path + "/"),
                kind if kind.is_file() && is_document(&path) => found.push(path),
                _ => {}
            }
        }
    }
    Ok(found)
}

/// Where a folder is, unless it is missing, hidden, or reached through a link.
pub fn visible_folder(view: &View, folder: &str) -> Option<PathBuf> {
    let Place { path, disk, read_only } = view.locate(folder).ok()?;
    let is_itself = path.trim_end_matches('/') == folder.trim_end_matches('/');
    (is_itself && !read_only && disk.is_dir()).then_some(disk)
}

fn has_ending(path: &str, ending: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(ending))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DocumentKind {
    Note,
    /// Any other file of the workspace.
    Other,
    /// Standard input, or a file from elsewhere. It has no history, and is never mended.
    Foreign,
}

/// The folders' workspace paths, each ending in `/`.
pub struct NotesFolder(Vec<String>);

impl NotesFolder {
    pub fn new(roots: &[Root], notes_dir: &str) -> Self {
        Self(roots.iter().map(|root| format!("{}{notes_dir}/", root.prefix)).collect())
    }

    pub fn holds(&self, path: &str) -> bool {
        has_ending(path, "md") && self.0.iter().any(|folder| path.starts_with(folder))
    }

    pub fn kind_of(&self, path: &str) -> DocumentKind {
        if self.holds(path) { DocumentKind::Note } else { DocumentKind::Other }
    }

    pub fn exists(&self, view: &View) -> bool {
        self.0.iter().any(|folder| visible_folder(view, folder).is_some())
    }

    /// The workspace paths of the notes on disk.
    pub fn list(&self, view: &View) -> Result<Vec<String>> {
        let below = self.0.iter().map(|folder| documents_below(view, folder));
        let mut notes = below.collect::<Result<Vec<_>>>()?.concat();
        notes.retain(|path| self.holds(path));
        Ok(notes)
    }

    /// The workspace path that a note's name or path means. A bare name goes in the first folder.
    pub fn place(&self, view: &View, named: &str) -> Result<String> {
        let folder = self.first()?;
        let path = match named.trim() {
            name if name.contains(['/', '\\']) => name.replace('\\', "/"),
            name if name.contains('.') || name.is_empty() => format!("{folder}{name}"),
            name => format!("{folder}{name}.md"),
        };
        let path = view.locate(&path)?.path;
        ensure!(self.holds(&path), "{path} cannot be a note: a note is a .md file in {folder}");
        Ok(path)
    }

    /// A path that no file has, named after a title.
    pub fn free_path(&self, view: &View, title: &str) -> Result<String> {
        let title: String = title.chars().take(MAX_NAME_CHARS).collect::<String>().to_lowercase();
        let words: Vec<_> =
            title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let name = if words.is_empty() { "note".to_owned() } else { words.join("-") };

        let mut place = view.locate(&format!("{}{name}.md", self.first()?))?;
        let mut count = 1;
        while place.disk.exists() {
            count += 1;
            place = view.locate(&format!("{}{name}-{count}.md", self.first()?))?;
        }
        Ok(place.path)
    }

    fn first(&self) -> Result<&String> {
        self.0.first().context("notes need a workspace: open a folder first")
    }
}
