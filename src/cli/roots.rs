//! Turns each `--root` into a folder: for a URL, that of its clone.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use tokio_util::sync::CancellationToken;

use crate::service::{CachedClone, RepositoryUrl, Transfer, clone_or_refresh, implied_root};
use crate::text::printable;

/// The `--root` options of this process, with no credentials.
static OPTIONS: OnceLock<String> = OnceLock::new();

/// The workspace's folders. Nothing is contacted unless every URL is one that is taken.
pub fn folders(
    roots: &[PathBuf],
    cancel: &CancellationToken,
    warn: fn(&str),
) -> Result<Vec<PathBuf>> {
    if roots.is_empty() {
        return Ok(vec![implied()?]);
    }
    let urls = roots.iter().map(|root| RepositoryUrl::parse(root)).collect::<Result<Vec<_>>>()?;

    let (mut folders, mut options) = (Vec::new(), String::new());
    for (root, url) in roots.iter().zip(urls) {
        let (folder, name) = match url {
            Some(url) => {
                let CachedClone { folder, warning } = clone_with_progress(&url, cancel)?;
                warning.iter().for_each(|warning| warn(warning));
                (folder, url.to_string())
            }
            None => (root.clone(), root.display().to_string()),
        };
        folders.push(folder);
        options += &format!(" --root {}", shlex::try_quote(&printable(&name))?);
    }
    OPTIONS.get_or_init(|| options);
    Ok(folders)
}

/// What a suggested command must end with to have the same workspace as this one.
pub fn options() -> &'static str {
    OPTIONS.get().map_or("", String::as_str)
}

/// The root of a command that names none.
pub fn implied() -> Result<PathBuf> {
    implied_root(&std::env::current_dir().context("the current folder is gone: name a --root")?)
}

fn clone_with_progress(url: &RepositoryUrl, cancel: &CancellationToken) -> Result<CachedClone> {
    let layout = ProgressStyle::with_template("{spinner:.dim} {bar:20.dim} {wide_msg:.dim}");
    let layout = layout.expect("the template is valid").progress_chars("█░");
    let bar = ProgressBar::new(100).with_style(layout).with_message(format!("Contacting {url}"));
    bar.enable_steady_tick(Duration::from_millis(80));

    let progress = |step: &str, percent| {
        bar.set_message(format!("{step} · {url}"));
        bar.set_position(percent);
    };
    let clone = clone_or_refresh(&Transfer { url, progress: &progress, cancel });
    bar.finish_and_clear();
    clone
}
