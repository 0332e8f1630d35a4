//! Reads a file of labelled questions, and finds the code that each is about.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use askbase::answer::Span;
use serde::Deserialize;

#[derive(Debug)]
pub struct Question {
    pub id: String,
    pub text: String,
    pub root: PathBuf,
    /// Where the answer lies, relative to `root`.
    pub spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Row {
    id: String,
    question: String,
    /// `registry:name==version`, unpacked as `registry-name-version` in the packages folder.
    package: Option<String>,
    /// A tree, relative to the file, in place of a package.
    dir: Option<String>,
    /// The folder of that tree to ask in.
    #[serde(default)]
    root: String,
    /// Relative to the tree.
    spans: Vec<Span>,
}

/// Every chosen question is checked here, before any of them costs a request.
pub fn load(
    file: &Path,
    packages: &Path,
    only: &str,
    limit: Option<usize>,
) -> Result<Vec<Question>> {
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let row = serde_json::from_str::<Row>(line);
        rows.push(row.with_context(|| format!("{}:{number} is not a question", file.display()))?);
    }
    rows.retain(|row| row.id.contains(only));
    let count = limit.unwrap_or(usize::MAX).min(rows.len());
    ensure!(count > 0, "no question of {} is chosen", file.display());
    let folder = file.parent().unwrap_or(Path::new("."));
    (0..count).map(|nth| rows[nth * rows.len() / count].locate(folder, packages)).collect()
}

impl Row {
    fn locate(&self, folder: &Path, packages: &Path) -> Result<Question> {
        let (name, tree) = match (&self.dir, &self.package) {
            (Some(dir), _) => (dir, folder.join(dir)),
            (None, Some(pin)) => {
                (pin, packages.join(pin.replace("==", "-").replace([':', '/'], "-")))
            }
            (None, None) => bail!("{} has neither a package nor a dir", self.id),
        };
        ensure!(tree.is_dir(), "{} is about {name}: unpack that as {}", self.id, tree.display());
        let mut spans = Vec::new();
        for span in &self.spans {
            let exists = tree.join(&span.path).is_file();
            ensure!(exists, "{} labels {}, which is not in {}", self.id, span.path, tree.display());
            if let Ok(path) = Path::new(&span.path).strip_prefix(&self.root) {
                spans.push(Span { path: path.to_string_lossy().into(), ..span.clone() });
            }
        }
        let (id, text) = (self.id.clone(), self.question.clone());
        Ok(Question { id, text, root: tree.join(&self.root), spans })
    }
}
