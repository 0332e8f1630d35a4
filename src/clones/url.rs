//! Which URLs of repositories are taken.
//!
//! Invariant: no error quotes what was typed, which may hold a password.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use url::{Position, Url};

use crate::address::{RemoteForm, is_loopback, remote_form};
use crate::text::{is_unprintable, pattern};

const MAX_URL_BYTES: usize = 2000;
const MAX_NAME_CHARS: usize = 60;
const USUAL_FORMS: &str = "write it as https://HOST/PATH, USER@HOST:PATH or file:///PATH";

/// It displays without its credentials.
#[derive(Clone)]
pub struct RepositoryUrl {
    shown: String,
    pub(super) login: Option<Login>,
}

/// What stood before the `@` of an http URL. The name alone may be a token.
#[derive(Clone)]
pub(super) struct Login {
    /// The scheme, host and port that it is for.
    pub origin: String,
    pub name: String,
    pub password: Option<String>,
}

impl RepositoryUrl {
    /// None if `root` names a folder.
    pub fn parse(root: &Path) -> Result<Option<Self>> {
        let Some(text) = root.to_str().filter(|_| !root.exists()) else { return Ok(None) };
        let is_drive = text.find(':') == Some(1);
        let Some(form) = remote_form(text).filter(|_| !is_drive) else { return Ok(None) };

        ensure!(text.len() <= MAX_URL_BYTES, "the URL is over the limit of 2,000 bytes");
        ensure!(!text.contains(is_control), "the URL holds a control character: type it again");
        match form {
            RemoteForm::Url => Self::with_scheme(text).map(Some),
            RemoteForm::Scp(start, path) => Self::like_scp(start, path).map(Some),
        }
    }

    /// The name of its clone's folder, which starts its paths when there are several roots.
    pub(super) fn folder_name(&self) -> String {
        let path = self.shown.trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/');
        let last = percent_decode_str(path.rsplit(['/', ':']).next().unwrap_or(path));
        let name = last.decode_utf8_lossy().replace(|it| !is_name_char(it), "-");
        let name: String =
            name.trim_start_matches(['.', '-']).chars().take(MAX_NAME_CHARS).collect();
        format!("{}.git", if name.is_empty() { "repository" } else { &name })
    }

    /// Names it in the cache. A server takes a path with or without `.git`; a disk may hold both.
    pub(super) fn key(&self) -> String {
        let url = self.shown.trim_end_matches('/');
        let url = url.strip_suffix(".git").filter(|_| !url.starts_with("file:")).unwrap_or(url);
        format!("{:032x}", xxhash_rust::xxh3::xxh3_128(url.as_bytes()))
    }

    /// If the URL has a name but no password, the same with that name taken as a token.
    pub(super) fn with_name_as_token(&self) -> Option<Self> {
        let login = self.login.clone().filter(|login| login.password.is_none())?;
        Some(Self { login: Some(Login { password: Some(String::new()), ..login }), ..self.clone() })
    }

    pub(super) fn is_plain_http(&self) -> bool {
        self.shown.starts_with("http://")
    }

    /// What to type instead, if this looks like the address of a page in a repository.
    pub(super) fn advice_for_page(&self) -> Option<String> {
        Some(advice(repository_of_page(&self.shown)?))
    }

    fn with_scheme(text: &str) -> Result<Self> {
        let mut url = Url::parse(text).ok().with_context(malformed)?;
        match url.scheme() {
            "https" => {}
            "ssh" => {
                ensure!(are_names([url.username(), url.host_str().unwrap_or("-")]), malformed())
            }
            "file" => ensure!(url.host().is_none(), "a file URL names no host: write file:///PATH"),
            "http" => ensure!(is_loopback(&url), "http is taken only for this machine: use https"),
            _ => bail!("only https, ssh and file URLs are taken: {USUAL_FORMS}"),
        }
        let has_page_parts = url.query().or(url.fragment()).is_some();
        if has_page_parts && !text.contains('@') {
            let page = &url[..Position::AfterPath];
            bail!(advice(repository_of_page(page).unwrap_or(page)));
        }
        // A password with a `/`, `?` or `#` in it ends up here.
        let has_stray_login = url.scheme() != "file" && url.path().contains('@');
        ensure!(
            !has_page_parts && !has_stray_login,
            "the URL has a ?, # or @ after its host: give the one to clone from, with any \
             password percent-encoded, and name a version with --rev"
        );

        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (name, password) = (decoded(url.username()), url.password().map(decoded));
        ensure!(!password.iter().chain([&name]).any(|it| it.contains(is_control)), malformed());

        // Ssh needs the user's name, and takes no password.
        let mut login = None;
        if url.scheme() != "ssh" && (!name.is_empty() || password.is_some()) {
            login = Some(Login { origin: url.origin().ascii_serialization(), name, password });
            _ = url.set_username("");
        }
        _ = url.set_password(None);
        Ok(Self { shown: url.into(), login })
    }

    fn like_scp(start: &str, path: &str) -> Result<Self> {
        let (user, host) = start.split_once('@').unwrap_or(("", start));
        // `name::address` would have git run a helper of that name.
        let is_path = !path.is_empty() && !path.starts_with([':', '-']) && !path.contains('@');
        ensure!(!host.is_empty() && are_names([user, host]) && is_path, malformed());
        Ok(Self { shown: format!("{start}:{path}"), login: None })
    }
}

impl fmt::Display for RepositoryUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

/// Only a guess, since GitLab's groups nest and may have any name.
fn repository_of_page(url: &str) -> Option<&str> {
    pattern!(ON_GITLAB, r"^(https?://[^/]+/.+?)/-/");
    pattern!(
        ELSEWHERE,
        r"^(https?://[^/]+(?:/[^/]+){2,}?)/(?:tree|blob|blame|raw|src/.+|commits?|compare|pulls?|pull-requests|issues|releases|tags|branches|actions)(?:/|$)"
    );
    Some(ON_GITLAB.captures(url).or_else(|| ELSEWHERE.captures(url))?.get(1)?.as_str())
}

fn advice(repository: &str) -> String {
    format!("for a page's address, use --root {repository} and name any version with --rev")
}

fn malformed() -> String {
    format!("the root is neither a folder nor a repository's URL: {USUAL_FORMS}")
}

/// Whether ssh will read these as a user and a host, and not as options.
fn are_names(names: [&str; 2]) -> bool {
    let is_allowed = |it: char| is_name_char(it) || "[:]".contains(it);
    names
        .iter()
        .all(|name| !name.trim_start_matches('[').starts_with('-') && name.chars().all(is_allowed))
}

fn is_name_char(it: char) -> bool {
    it.is_ascii_alphanumeric() || "._-+".contains(it)
}

fn is_control(it: char) -> bool {
    it.is_control() || is_unprintable(it)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn read(text: &str) -> String {
        match RepositoryUrl::parse(text.as_ref()) {
            Ok(Some(url)) => format!("{} {url}", url.folder_name().trim_end_matches(".git")),
            Ok(None) => "folder".into(),
            Err(why) => format!("refused: {why}"),
        }
    }

    #[test]
    fn only_the_four_transports_are_taken_and_never_an_option() {
        for (text, expected) in [
            ("https://me:pw@Host.test/a/b.git/", "b https://host.test/a/b.git/"),
            ("ssh://git:pw@host.test:22/b", "b ssh://git@host.test:22/b"),
            ("git@host.test:b.git", "b git@host.test:b.git"),
            ("file:///srv/my%20app/.git", "my-app file:///srv/my%20app/.git"),
            ("http://[::1]:80/a/../.b", "b http://[::1]/.b"),
            ("http://127.1:9/b", "b http://127.0.0.1:9/b"),
            ("./a:b", "folder"),
            (r"C:\work", "folder"),
        ] {
            assert_eq!(read(text), expected);
        }
        for text in [
            "http://host.test/b",
            "http://127.0.0.1.host.test/b",
            "http://127.0.0.1@host.test/b",
            "git://host.test/b",
            "ext::program",
            "file://host.test/b",
            "-oOption=x:b",
            "git@-oOption:b",
            "host.test:--option",
            "ssh://-oOption/b",
            "ssh://%2DoOption/b",
            "https://host.test/b?token=x",
            "https://me:a%0Ab@host.test/b",
        ] {
            assert!(read(text).starts_with("refused"), "{text}");
        }
    }

    #[test]
    fn a_page_s_address_leads_to_its_repository() {
        for (repository, page) in [
            ("https://github.com/acme/shop", "/tree/main/lib"),
            ("https://github.com/acme/src", "/pull/7/files"),
            ("https://gitlab.com/acme/tools/src", "/-/tree/main"),
            ("https://codeberg.org/acme/shop", "/src/branch/main/lib"),
        ] {
            assert_eq!(repository_of_page(&format!("{repository}{page}")), Some(repository));
            for end in [format!("{page}#L3"), "?tab=readme".into()] {
                let refusal = read(&format!("{repository}{end}"));
                assert!(refusal.contains(&format!("--root {repository} ")), "{refusal}");
            }
        }
        assert_eq!(repository_of_page("https://github.com/acme/src"), None);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_password_is_never_shown(
            scheme in "(https://|http://|ssh://|git://|htps://|)",
            before in r"[0-9a@:/?#%\\ ]{0,3}",
            after in r"[0-9a@:/?#%\\ ]{0,3}",
        ) {
            let read = read(&format!("{scheme}me:{before}marker{after}@localhost/b.git"));
            prop_assert!(!read.contains("marker"), "{read}");
        }
    }
}
