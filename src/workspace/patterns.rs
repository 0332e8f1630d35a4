//! Compiles ignore files, and the patterns of settings.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::paths::composed;
use super::{MAX_FILE_BYTES, Skipped, has_cr_lines};

/// The patterns of an ignore file, relative to a folder. None if there is no such file.
pub fn of_file(
    file: &Path,
    folder: &Path,
    ignores_case: bool,
    skipped: &mut Skipped,
) -> Option<Arc<Gitignore>> {
    let read = || {
        ensure!(fs::metadata(file)?.len() <= MAX_FILE_BYTES, "it is over the limit of 64 MB");
        Ok(fs::read(file)?)
    };
    file.is_file().then(|| of_bytes(file, read(), folder, ignores_case, skipped))
}

/// The same, of what was read from such a file.
pub fn of_bytes(
    file: &Path,
    read: Result<Vec<u8>>,
    folder: &Path,
    ignores_case: bool,
    skipped: &mut Skipped,
) -> Arc<Gitignore> {
    let compiled = read.and_then(|bytes| compile(file, &bytes, folder, ignores_case));
    compiled.map_or_else(|why| hide_all(folder, file.display(), why, skipped), Arc::new)
}

/// Stands in for a source of rules that cannot be used, since it might hide anything.
pub fn hide_all(
    folder: &Path,
    source: impl Display,
    why: impl Display,
    skipped: &mut Skipped,
) -> Arc<Gitignore> {
    let warning = format!("cannot use {source} ({why}), so all that it might hide is left out");
    skipped.warnings.insert(warning);
    Arc::new(of_setting("", folder, &["*".into()]).expect("the pattern is valid"))
}

/// The patterns of the setting `key`, relative to a folder.
pub fn of_setting(key: &str, folder: &Path, patterns: &[String]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder);
    let added = patterns.iter().try_for_each(|pattern| {
        let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
        builder.add_line(None, anchored.unwrap_or(pattern)).map(drop)
    });
    added.and_then(|()| builder.build()).map_err(|error| anyhow!("mend the {key} setting: {error}"))
}

/// One `exclude` list. It ignores case and how accents are encoded, as some file systems do.
pub struct Excludes {
    pub folder: PathBuf,
    folded: Gitignore,
}

impl Excludes {
    /// None if there are no patterns.
    pub fn new(folder: &Path, patterns: &[String]) -> Result<Option<Arc<Self>>> {
        let patterns: Vec<_> = patterns.iter().map(|pattern| folded(pattern)).collect();
        let folded = of_setting("exclude", "".as_ref(), &patterns)?;
        Ok((!folded.is_empty()).then(|| Arc::new(Self { folder: folder.to_owned(), folded })))
    }

    pub fn hide(&self, path: &Path, is_dir: bool) -> bool {
        let below = path.strip_prefix(&self.folder).unwrap_or(path);
        self.folded.matched(folded(&below.to_string_lossy()), is_dir).is_ignore()
    }
}

fn folded(text: &str) -> String {
    composed(text).chars().flat_map(char::to_lowercase).collect()
}

/// Whether the last of the files that matches a path ignores it.
pub fn ignores(rules: &[Arc<Gitignore>], path: &Path, is_dir: bool) -> bool {
    let mut verdicts = rules.iter().rev().map(|rules| rules.matched(path, is_dir));
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}

fn compile(file: &Path, bytes: &[u8], folder: &Path, ignores_case: bool) -> Result<Gitignore> {
    // PowerShell's `>>` appends UTF-16 to any file, which must not void the rules before it.
    let text = encoding_rs::UTF_8.decode(bytes).0.replace('\0', "");

    let is_for_git = !file.ends_with(".ignore");
    let mut builder = GitignoreBuilder::new(folder);
    builder.case_insensitive(ignores_case)?;
    builder.allow_unclosed_class(!is_for_git);

    let text = if is_for_git { from_git_syntax(&text) } else { text };
    let text = if has_cr_lines(&text) { text.replace('\r', "\n") } else { text };
    for line in text.lines() {
        // Git passes over a pattern that it cannot parse, too.
        let _ = builder.add_line(None, line);
    }
    Ok(builder.build()?)
}

/// Rewrites what git's patterns mean differently from `ignore`'s: a brace is a plain character,
/// and `[:digit:]` and its kin name classes.
fn from_git_syntax(text: &str) -> String {
    const REWRITES: [(&str, &str); 11] = [
        ("\\{", "{"),
        ("\\}", "}"),
        ("{", "\\{"),
        ("}", "\\}"),
        ("[:alnum:]", "a-zA-Z0-9"),
        ("[:alpha:]", "a-zA-Z"),
        ("[:digit:]", "0-9"),
        ("[:lower:]", "a-z"),
        ("[:space:]", " \t"),
        ("[:upper:]", "A-Z"),
        ("[:xdigit:]", "a-fA-F0-9"),
    ];
    REWRITES.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
}
