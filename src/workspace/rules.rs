//! Reads ignore files, and keeps them compiled: that is most of the cost of judging one path.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use parking_lot::Mutex;

use super::{Decoded, MAX_FILE_BYTES, Skipped, Stamp};

/// An ignore file, as it applies to one folder.
#[derive(PartialEq, Eq, Hash)]
pub struct RuleFile {
    pub folder: PathBuf,
    pub file: PathBuf,
    pub ignores_case: bool,
}

#[derive(Default)]
pub struct RuleCache(Mutex<HashMap<RuleFile, (Stamp, Arc<Gitignore>)>>);

impl RuleCache {
    /// None if there is no such file, or with a warning if it cannot be used.
    pub fn read(&self, source: RuleFile, skipped: &mut Skipped) -> Option<Arc<Gitignore>> {
        let now = SystemTime::now();
        let found = fs::metadata(&source.file).ok();
        let stamp = Stamp::of(&found.filter(|it| it.is_file() && it.len() <= MAX_FILE_BYTES)?);
        if let Some((_, rules)) = self.0.lock().get(&source).filter(|(seen, _)| *seen == stamp) {
            return Some(rules.clone());
        }
        let warn = |error| {
            skipped.warnings.insert(format!("cannot use {}: {error}", source.file.display()))
        };
        let rules = Arc::new(compile(&source).map_err(warn).ok()?);
        if !stamp.is_racy(now) {
            self.0.lock().insert(source, (stamp, rules.clone()));
        }
        Some(rules)
    }
}

/// Whether the last of the files that has a word on a path ignores it.
pub fn ignores(rules: &[Arc<Gitignore>], path: &Path, is_dir: bool) -> bool {
    let mut verdicts = rules.iter().rev().map(|rules| rules.matched(path, is_dir));
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}

fn compile(source: &RuleFile) -> Result<Gitignore> {
    let bytes = fs::read(&source.file)?;
    let mut builder = GitignoreBuilder::new(&source.folder);
    builder.case_insensitive(source.ignores_case)?;
    for line in Decoded::new(&bytes).context("it is not text")?.text.lines() {
        // Git passes over a pattern that it cannot parse, too.
        let _ = builder.add_line(None, line);
    }
    Ok(builder.build()?)
}
