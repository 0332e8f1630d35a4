//! File URIs, as each editor spells them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex::Captures;
use tower_lsp_server::ls_types::Uri;

use crate::text::pattern;

/// Parentheses are escaped too, so that a URI can stand in a Markdown link.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

const VERSION_PREFIX: &str = "askbase-version://";

/// The file that a URI names. `None` for another scheme, and for Neovim's unnamed `file://`.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    decode(uri.as_str(), cfg!(windows)).map(PathBuf::from)
}

/// The URI of an absolute path.
pub fn from_path(path: &Path) -> Uri {
    let uri = encode(&path.to_string_lossy(), cfg!(windows));
    uri.parse().expect("everything but slashes and unreserved characters is escaped")
}

/// The URI of a workspace path at a commit.
pub fn from_version(commit: &str, path: &str) -> Uri {
    let [commit, path] = [commit, path].map(|part| utf8_percent_encode(part, ESCAPED));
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
        Some(raw) => utf8_percent_encode(raw.as_str(), ESCAPED).to_string(),
        None => found[0].to_owned(),
    })
}

fn decode(uri: &str, windows: bool) -> Option<String> {
    let (_, rest) =
        uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", rest),
    };
    let path = percent_decode_str(path).decode_utf8().ok().filter(|path| path.starts_with('/'))?;
    let is_local = host.is_empty() || host == "localhost";
    match (windows, is_local) {
        (false, true) => Some(path.into_owned()),
        (false, false) => None,
        (true, false) => Some(format!("//{host}{path}").replace('/', "\\")),
        // VS Code sends `c%3A` where others send `C:`, and both must name one buffer.
        (true, true) => {
            let (drive, rest) = path[1..].split_once(':')?;
            Some(format!("{}:{}", drive.to_ascii_uppercase(), rest.replace('/', "\\")))
        }
    }
}

fn encode(path: &str, windows: bool) -> String {
    let escape = |path: &str| utf8_percent_encode(path, ESCAPED).to_string();
    if !windows {
        return format!("file://{}", escape(path));
    }
    let path = path.replace('\\', "/");
    match path.split_once(':') {
        Some((drive, rest)) => format!("file:///{}:{}", escape(drive), escape(rest)),
        None => format!("file:{}", escape(&path)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_drive_is_one_path() {
        for uri in
            ["file:///c%3A/My%20Code/a.rs", "file:///C:/My%20Code/a.rs", "file:/c%3a/My Code/a.rs"]
        {
            assert_eq!(decode(uri, true).unwrap(), r"C:\My Code\a.rs");
        }
        assert_eq!(encode(r"C:\My Code\a.rs", true), "file:///C:/My%20Code/a.rs");
    }

    #[test]
    fn a_share_is_a_host_on_windows_only() {
        assert_eq!(decode("file://nas/code/a.rs", true).unwrap(), r"\\nas\code\a.rs");
        assert_eq!(encode(r"\\nas\code\a.rs", true), "file://nas/code/a.rs");
        assert_eq!(decode("file://nas/code/a.rs", false), None);
    }

    #[test]
    fn odd_names_survive_a_round_trip() {
        let path = "/w/app/[id]/(a) 100%#?é😀.txt";
        let uri = encode(path, false);
        assert!(uri.parse::<Uri>().is_ok() && !uri.contains(['(', ')', ' ']));
        assert_eq!(decode(&uri, false).unwrap(), path);
    }

    #[test]
    fn what_is_no_file_has_no_path() {
        for uri in ["untitled:Untitled-1", "file://", "file:a.rs", "git:/w/a.rs", "file:///%FF"] {
            assert_eq!(decode(uri, false), None, "{uri}");
        }
    }

    #[test]
    fn raw_characters_are_escaped_once() {
        assert_eq!(repair("file:///[id]/a%20b|é%.txt"), "file:///%5Bid%5D/a%20b%7C%C3%A9%25.txt");
    }
}
