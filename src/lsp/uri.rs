//! File URIs, as each editor spells them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use percent_encoding::{percent_decode_str, utf8_percent_encode};
use regex::Captures;
use tower_lsp_server::ls_types::Uri;

use crate::service::{URL_ESCAPED, file_url, path_of_url, real_path};
use crate::text::pattern;

const VERSION_PREFIX: &str = "askbase-version://";

/// The real path of each of the editor's folders, and its name for it. A process has one editor.
static FOLDERS: Mutex<Vec<(PathBuf, PathBuf)>> = Mutex::new(Vec::new());

/// An editor that came by a link or a mapped drive takes the real paths for other files, outside
/// its folders. So it is given its own names.
pub fn name_files_below(folders: &[PathBuf]) {
    let named = folders.iter().filter_map(|folder| Some((real_path(folder)?, folder.clone())));
    *FOLDERS.lock() = named.collect();
}

pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    path_of_url(uri.as_str())
}

/// The URI of a real path.
pub fn from_path(path: &Path) -> Uri {
    let below = |(real, named): &(_, PathBuf)| Some(named.join(path.strip_prefix(real).ok()?));
    let named = FOLDERS.lock().iter().find_map(below);
    let uri = file_url(named.as_deref().unwrap_or(path));
    uri.parse().expect("everything but slashes and unreserved characters is escaped")
}

/// The URI of a workspace path at a commit.
pub fn from_version(commit: &str, path: &str) -> Uri {
    let [commit, path] = [commit, path].map(|part| utf8_percent_encode(part, URL_ESCAPED));
    let uri = format!("{VERSION_PREFIX}{commit}/{path}");
    uri.parse().expect("everything but slashes and unreserved characters is escaped")
}

/// The commit and the path in a URI from [`from_version`].
pub fn to_version(uri: &Uri) -> Option<(String, String)> {
    let (commit, path) = uri.as_str().strip_prefix(VERSION_PREFIX)?.split_once('/')?;
    Some((commit.to_owned(), percent_decode_str(path).decode_utf8().ok()?.into_owned()))
}

/// Escapes what an editor left raw, as Helix does the brackets of `app/[id]/page.tsx`.
pub fn repair(uri: &str) -> Cow<'_, str> {
    pattern!(RAW, r"%[0-9A-Fa-f]{2}|([^-A-Za-z0-9._~!$&'()*+,;=:@/])");
    if uri.parse::<Uri>().is_ok() {
        return uri.into();
    }
    RAW.replace_all(uri, |found: &Captures| match found.get(1) {
        Some(raw) => utf8_percent_encode(raw.as_str(), URL_ESCAPED).to_string(),
        None => found[0].to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raw_characters_are_escaped_once() {
        assert_eq!(repair("file:///[id]/a%20b|é%.txt"), "file:///%5Bid%5D/a%20b%7C%C3%A9%25.txt");
    }
}
