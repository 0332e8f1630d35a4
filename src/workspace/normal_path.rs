//! The one form in which paths are compared, stored and shown, and the file URLs that lead to it.
//!
//! Windows' spellings are worked out on text, so that every system tests them.

use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// Parentheses are escaped too, so that a URL can stand in a Markdown link.
pub const URL_ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// An existing path, with no link in it and each name in the disk's own case. On Windows a mapped
/// drive becomes its share, and `\\?\` goes: the standard library adds it again for a long path.
pub fn normal_path(path: &Path) -> io::Result<PathBuf> {
    #[expect(clippy::disallowed_methods, reason = "this is the normal form")]
    let real = path.canonicalize()?;
    let plain = real.to_str().filter(|_| cfg!(windows)).and_then(windows_form).map(PathBuf::from);

    // Without the prefix, Windows takes `notes.` for `notes`, and `nul` for a device.
    let names_same_file = |plain: &PathBuf| std::path::absolute(plain).is_ok_and(|it| it == *plain);
    Ok(plain.filter(names_same_file).unwrap_or(real))
}

/// The URL of an absolute path.
pub fn file_url(path: &Path) -> String {
    encode(&path.to_string_lossy(), cfg!(windows))
}

/// The file that a URL names. `None` for another scheme, and for Neovim's unnamed `file://`.
pub fn path_of_url(url: &str) -> Option<PathBuf> {
    decode(url, cfg!(windows)).map(PathBuf::from)
}

/// The machine that Windows would contact, with the user's login, merely to look at a path.
pub(super) fn remote_host(path: &Path) -> Option<String> {
    cfg!(windows).then(|| host_in(&path.to_string_lossy()))?
}

fn host_in(path: &str) -> Option<String> {
    let path = windows_form(path).unwrap_or_else(|| path.replace('/', r"\"));
    path.strip_prefix(r"\\")?.split('\\').next().map(str::to_owned)
}

/// `C:\dir` or `\\host\share\dir`. A drive or a host comes back in whatever case it was typed.
fn windows_form(path: &str) -> Option<String> {
    let path = path.replace('/', r"\");
    let local = path.strip_prefix(r"\\?\").unwrap_or(&path);
    let remote = local.strip_prefix(r"UNC\").or_else(|| local.strip_prefix(r"\\"));

    let Some(remote) = remote else {
        let (drive, rest) = local.split_once(':').filter(|(drive, _)| drive.len() == 1)?;
        return Some(format!(r"{}:\{}", drive.to_ascii_uppercase(), rest.trim_start_matches('\\')));
    };
    let (host, rest) = remote.split_once('\\')?;
    Some(format!(r"\\{}\{rest}", host.to_ascii_lowercase()))
}

fn decode(url: &str, windows: bool) -> Option<String> {
    let (_, rest) =
        url.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", rest),
    };
    let [host, path] = [host, path].map(|part| percent_decode_str(part).decode_utf8().ok());
    let (host, path) = (host?, path.filter(|path| path.starts_with('/'))?);
    let is_local = host.is_empty() || host == "localhost";
    if !windows {
        return is_local.then(|| path.into_owned());
    }

    // An editor must get its own name for a share back, so that is left as it is spelled. Some
    // editors put the host in the path.
    let on_drive = windows_form(&path[1..]).filter(|it| is_local && !it.starts_with('\\'));
    let share = format!("{host}{path}").trim_start_matches('/').replace('/', r"\");
    on_drive.or_else(|| (!host.is_empty() || path.starts_with("//")).then(|| format!(r"\\{share}")))
}

fn encode(path: &str, windows: bool) -> String {
    let escape = |path: &str| utf8_percent_encode(path, URL_ESCAPED).to_string();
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
    fn windows_paths_have_one_form() {
        for (spelled, normal) in [
            (r"\\?\C:\My Code\a.rs", r"C:\My Code\a.rs"),
            ("c:/My Code/a.rs", r"C:\My Code\a.rs"),
            (r"\\?\D:\", r"D:\"),
            (r"\\?\UNC\NAS\Code\App\a.rs", r"\\nas\Code\App\a.rs"),
            ("//nas/Code/App/a.rs", r"\\nas\Code\App\a.rs"),
            (r"\\?\UNC\wsl.localhost\Ubuntu\home", r"\\wsl.localhost\Ubuntu\home"),
            (r"\\?\UNC\WSL$\Ubuntu\home", r"\\wsl$\Ubuntu\home"),
        ] {
            assert_eq!(windows_form(spelled).as_deref(), Some(normal), "{spelled}");
        }
        assert_eq!(windows_form(r"\\?\Volume{26a21bda}\a.rs"), None);

        let long = format!(r"C:\{}a.rs", r"folder\".repeat(50));
        assert_eq!(windows_form(&format!(r"\\?\{long}")), Some(long));
    }

    #[test]
    fn every_spelling_of_a_share_names_its_host() {
        for path in [r"\\NAS\code\a.rs", "//nas/code:lib", r"\\?\UNC\nas\code", r"/\nas"] {
            assert_eq!(host_in(path).as_deref(), Some("nas"), "{path}");
        }
        assert_eq!([r"C:\a.rs", r"\\?\C:\a.rs", "/a.rs"].map(host_in), [None, None, None]);
    }

    #[test]
    fn a_long_path_is_still_below_its_root() {
        let scratch = tempfile::tempdir().unwrap();
        let root = normal_path(scratch.path()).unwrap();
        let deep = root.join("folder/".repeat(50));
        std::fs::create_dir_all(&deep).unwrap();
        assert_eq!(normal_path(&deep).unwrap(), deep);
    }

    #[test]
    fn every_spelling_of_a_drive_is_one_path() {
        for url in [
            "file:///c%3A/My%20Code/a.rs",
            "file:///C:/My%20Code/a.rs",
            "file:/c%3a/My Code/a.rs",
            "file://localhost/C:/My%20Code/a.rs",
        ] {
            assert_eq!(decode(url, true).unwrap(), r"C:\My Code\a.rs");
        }
        assert_eq!(encode(r"C:\My Code\a.rs", true), "file:///C:/My%20Code/a.rs");
        assert_eq!(decode("file:///home/a.rs", true), None);
    }

    #[test]
    fn a_share_is_a_host_on_windows_only() {
        for (url, path) in [
            ("file://nas/Code/a.rs", r"\\nas\Code\a.rs"),
            ("file://wsl.localhost/Ubuntu/a.rs", r"\\wsl.localhost\Ubuntu\a.rs"),
            ("file://wsl%24/Ubuntu/a.rs", r"\\wsl$\Ubuntu\a.rs"),
            ("file://localhost/c%24/a.rs", r"\\localhost\c$\a.rs"),
        ] {
            assert_eq!(decode(url, true).unwrap(), path);
            assert_eq!(encode(path, true), url);
        }
        for url in ["file:////nas/code/a.rs", "file://///nas/code/a.rs"] {
            assert_eq!(decode(url, true).unwrap(), r"\\nas\code\a.rs");
        }
        assert_eq!(decode("file://nas/code/a.rs", false), None);
    }

    #[test]
    fn odd_names_survive_a_round_trip() {
        let path = "/w/app/[id]/(a) 100%#?é😀.txt";
        let url = encode(path, false);
        assert!(url.is_ascii() && !url.contains(['(', ')', ' ', '[', '#', '?']));
        assert_eq!(decode(&url, false).unwrap(), path);
    }

    #[test]
    fn what_is_no_file_has_no_path() {
        for url in ["untitled:Untitled-1", "file://", "file:a.rs", "git:/w/a.rs", "file:///%FF"] {
            assert_eq!(decode(url, false), None, "{url}");
        }
    }
}
