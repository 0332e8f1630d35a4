//! Reads ignore files, and keeps them compiled: that is most of the cost of judging one path.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use parking_lot::Mutex;

use super::{MAX_FILE_BYTES, Skipped, Stamp};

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
    /// None if there is no such file. One that cannot be used might hide anything, so it hides all.
    pub fn read(&self, source: RuleFile, skipped: &mut Skipped) -> Option<Arc<Gitignore>> {
        let now = SystemTime::now();
        let stamp = Stamp::of(&fs::metadata(&source.file).ok().filter(|it| it.is_file())?);
        if let Some((_, rules)) = self.0.lock().get(&source).filter(|(seen, _)| *seen == stamp) {
            return Some(rules.clone());
        }
        let rules = match text(&source, stamp).and_then(|text| compile(&source, &text)) {
            Ok(rules) => Arc::new(rules),
            Err(why) => {
                let file = source.file.display();
                skipped.warnings.insert(format!(
                    "cannot use {file} ({why}), so all that it might hide is left out"
                ));
                return Some(Arc::new(compile(&source, "*").expect("the pattern is valid")));
            }
        };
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

fn text(source: &RuleFile, stamp: Stamp) -> Result<String> {
    ensure!(stamp.size <= MAX_FILE_BYTES, "it is over the limit of 64 MB");
    // PowerShell's `>>` appends UTF-16 to any file, which must not void the rules before it.
    Ok(encoding_rs::UTF_8.decode(&fs::read(&source.file)?).0.replace('\0', ""))
}

fn compile(source: &RuleFile, text: &str) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(&source.folder);
    builder.case_insensitive(source.ignores_case)?;
    // To git a brace is a plain character. Only `.ignore` has `{a,b}`.
    let text = match source.file.ends_with(".ignore") {
        true => text.to_owned(),
        false => {
            text.replace("\\{", "{").replace("\\}", "}").replace('{', "\\{").replace('}', "\\}")
        }
    };
    for line in text.split(['\r', '\n']) {
        // Git passes over a pattern that it cannot parse, too.
        let _ = builder.add_line(None, line);
    }
    Ok(builder.build()?)
}
