//! A repository's address on the web, from its remote's URL, and each host's form of a link.
//!
//! Invariant: an address is built from a scheme, a host, a port and a path, and so has no credentials.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::{Position, Url};

use crate::address::{RemoteForm, remote_form};
use crate::answer::Span;

/// A host whose name has one of these words runs that software.
const SOFTWARE: [(&str, Software); 6] = [
    ("github", Software::GitHub),
    ("gitlab", Software::GitLab),
    ("bitbucket", Software::BitbucketDataCenter),
    ("gitea", Software::Gitea),
    ("forgejo", Software::Gitea),
    ("codeberg", Software::Gitea),
];
const BITBUCKET_CLOUD: &str = "bitbucket.org";
/// SSH also reaches these by other names, such as `ssh.github.com` or the alias `github.com-work`.
const PUBLIC_HOSTS: [&str; 4] = ["github.com", "gitlab.com", BITBUCKET_CLOUD, "codeberg.org"];
/// Hosts show these files rendered, with no line numbers, unless they are asked for the source.
const RENDERED_ENDINGS: &str = "adoc asc asciidoc creole csv geojson livemd markdown md mdown mdx \
    mediawiki mermaid mkd mkdn mmd org pod qmd rdoc rest rmd rst stl svg textile topojson tsv wiki";
/// What is left can end neither a URL's path nor a Markdown link.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

#[derive(Clone, Copy, PartialEq)]
enum Software {
    GitHub,
    GitLab,
    BitbucketCloud,
    BitbucketDataCenter,
    Gitea,
}

/// One repository on a code host.
pub struct CodeHost {
    software: Software,
    /// The repository's page, with no `/` at its end.
    address: String,
}

impl CodeHost {
    /// `software` is the user's word for a host whose name does not tell. `behind_alias` gives the
    /// host that SSH reaches by a name.
    pub fn at(
        remote_url: &str,
        software: Option<&str>,
        behind_alias: fn(&str) -> Option<String>,
    ) -> Option<Self> {
        let url = parse(remote_url)?;
        let host = web_host(&url, behind_alias)?;
        let software = match software.map_or_else(|| software_at(&host), software_at)? {
            _ if host == BITBUCKET_CLOUD => Software::BitbucketCloud,
            software => software,
        };

        let path = percent_decode_str(url.path()).decode_utf8().ok()?;
        let path = path.trim_matches('/');
        let mut path = path.strip_suffix(".git").unwrap_or(path).to_owned();
        if software == Software::BitbucketDataCenter {
            path = data_center_page(&path)?;
        }

        // The port of any other protocol is not the web's.
        let origin = match (url.scheme(), url.port()) {
            (scheme @ ("http" | "https"), Some(port)) => format!("{scheme}://{host}:{port}"),
            ("http", None) => format!("http://{host}"),
            _ => format!("https://{host}"),
        };
        let address = format!("{origin}/{}", utf8_percent_encode(&path, ESCAPED));
        path.contains('/').then_some(Self { software, address })
    }

    /// The span's path starts at the top of the repository.
    pub fn link(&self, commit: &str, span: &Span) -> String {
        let (view, as_source, before_first, before_last) = match self.software {
            Software::GitHub => ("blob", "?plain=1", "L", "-L"),
            Software::GitLab => ("-/blob", "?plain=1", "L", "-"),
            Software::Gitea => ("src/commit", "?display=source", "L", "-L"),
            Software::BitbucketCloud => ("src", "?fileviewer=file-view-default", "lines-", ":"),
            Software::BitbucketDataCenter => ("browse", "", "", "-"),
        };
        let (address, path) = (&self.address, utf8_percent_encode(&span.path, ESCAPED));
        let lines = format!("{before_first}{}", span.lines().replace('-', before_last));

        let ending = span.path.rsplit_once('.').map_or("", |(_, ending)| ending);
        let is_rendered = RENDERED_ENDINGS.split(' ').any(|it| it.eq_ignore_ascii_case(ending));
        let query = if is_rendered { as_source } else { "" };
        match self.software {
            Software::BitbucketDataCenter => format!("{address}/{view}/{path}?at={commit}#{lines}"),
            _ => format!("{address}/{view}/{commit}/{path}{query}#{lines}"),
        }
    }
}

/// A URL, or git's short form `user@host:path`.
fn parse(remote_url: &str) -> Option<Url> {
    let url = match remote_form(remote_url)? {
        RemoteForm::Url => Url::parse(remote_url),
        RemoteForm::Scp(host, path) => Url::parse(&format!("ssh://{host}/{path}")),
    };
    // A password with a bare `/` or `#` in it is taken for a port and a path.
    url.ok().filter(|url| url.scheme() != "file" && !url[Position::BeforePath..].contains('@'))
}

/// None for an alias whose host is not known.
fn web_host(url: &Url, behind_alias: fn(&str) -> Option<String>) -> Option<String> {
    let host = url.host_str()?;
    if matches!(url.scheme(), "http" | "https" | "git") {
        return Some(host.to_lowercase());
    }
    let host = behind_alias(host)?.to_lowercase();

    let is_reached = |public: &&str| {
        let is_alias = host.strip_prefix(public).is_some_and(|it| it.starts_with(['-', '_']));
        is_alias || host.ends_with(&format!(".{public}"))
    };
    let host = PUBLIC_HOSTS.into_iter().find(is_reached).unwrap_or(&host);
    let is_name = host.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
    (is_name && host.contains('.')).then(|| host.to_owned())
}

fn software_at(host: &str) -> Option<Software> {
    let named = |word: &str| SOFTWARE.iter().find(|(name, _)| word.starts_with(name));
    let by_word = host.to_lowercase().split(['.', '-']).find_map(named).map(|(_, it)| *it);
    by_word.or(host.ends_with(".ghe.com").then_some(Software::GitHub))
}

/// `scm/KEY/name` is cloned, but `projects/KEY/repos/name` is browsed.
fn data_center_page(path: &str) -> Option<String> {
    let parts: Vec<_> = path.split('/').collect();
    let (context, key, name) = match &parts[..] {
        [.., "projects" | "users", _, "repos", _] => return Some(path.to_owned()),
        [context @ .., "scm", key, name] | [context @ .., key, name] => (context, *key, *name),
        _ => return None,
    };
    let owner = key.strip_prefix('~').map_or(["projects", key], |user| ["users", user]);
    Some([context, &owner, &["repos", name]].concat().join("/"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn no_alias(name: &str) -> Option<String> {
        Some(name.into())
    }

    fn link(remote: &str, path: &str, last: u32) -> Option<String> {
        Some(CodeHost::at(remote, None, no_alias)?.link("C", &Span::new(path, 3, last)))
    }

    #[test]
    fn each_form_of_a_remote_gives_its_hosts_link() {
        let github = "https://github.com/o/r/blob/C/a.py#L3-L5";
        let cases = [
            ("https://github.com/o/r", github),
            ("https://x:p%40ss@GitHub.com:443/o/r.git/?token=t#f", github),
            ("git@github.com:o/r.git", github),
            ("github.com:/o/r", github),
            ("git@github.com-work:o/r.git", github),
            ("ssh://git@ssh.github.com:443/o/r.git", github),
            ("git://github.com/o/r.git", github),
            ("t@t.ghe.com:o/r.git", "https://t.ghe.com/o/r/blob/C/a.py#L3-L5"),
            ("git@gitlab.com:g/sub/r.git", "https://gitlab.com/g/sub/r/-/blob/C/a.py#L3-5"),
            ("ssh://git@gitlab.a.test:2222/g/r", "https://gitlab.a.test/g/r/-/blob/C/a.py#L3-5"),
            ("http://my-gitea:3000/o/r.git", "http://my-gitea:3000/o/r/src/commit/C/a.py#L3-L5"),
            ("git@codeberg.org:o/r.git", "https://codeberg.org/o/r/src/commit/C/a.py#L3-L5"),
            ("https://u@bitbucket.org/o/r.git", "https://bitbucket.org/o/r/src/C/a.py#lines-3:5"),
            (
                "https://bitbucket.a.test/x/scm/KEY/r.git",
                "https://bitbucket.a.test/x/projects/KEY/repos/r/browse/a.py?at=C#3-5",
            ),
            (
                "ssh://git@bitbucket.a.test:7999/~u/r.git",
                "https://bitbucket.a.test/users/u/repos/r/browse/a.py?at=C#3-5",
            ),
        ];
        for (remote, wanted) in cases {
            assert_eq!(link(remote, "a.py", 5).as_deref(), Some(wanted), "{remote}");
        }

        let unknown = ["git@git.a.test:o/r", "github-work:o/r", "/srv/github.com/o/r", "../a:b/c"];
        for remote in unknown.into_iter().chain(["https://github.com", "C:\\github\\r", ""]) {
            assert_eq!(link(remote, "a.py", 5), None, "{remote}");
        }
    }

    #[test]
    fn a_rendered_file_is_shown_as_source_and_odd_paths_are_escaped() {
        let cases = [
            ("github.com", "A.MD", "blob/C/A.MD?plain=1#L3"),
            ("gitlab.com", "a.rst", "-/blob/C/a.rst?plain=1#L3"),
            ("codeberg.org", "a.md", "src/commit/C/a.md?display=source#L3"),
            ("bitbucket.org", "a.md", "src/C/a.md?fileviewer=file-view-default#lines-3"),
            ("github.com", "(a)/é #?%|.c", "blob/C/%28a%29/%C3%A9%20%23%3F%25%7C.c#L3"),
        ];
        for (host, path, wanted) in cases {
            let wanted = format!("https://{host}/o/r/{wanted}");
            assert_eq!(link(&format!("git@{host}:o/r"), path, 3), Some(wanted));
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn no_password_reaches_a_link(
            start in "(https://|ssh://|)(gitlab-ci-token|gitlab.ci|u):",
            around in ["[0-9/:@#?%\\\\ ]{0,4}", "[0-9/:@#?%\\\\ ]{0,4}"],
            separator in "[/:]",
        ) {
            let remote = format!("{start}{}walrus{}@gitlab.com{separator}g/r", around[0], around[1]);
            let link = CodeHost::at(&remote, Some("gitlab"), no_alias).map(|host| host.address);
            prop_assert!(link.is_none_or(|link| !link.contains("walrus")), "{}", remote);
        }
    }
}
