//! Questions about the addresses of servers and repositories.

use url::{Host, Url};

/// The forms in which git takes a remote repository.
pub enum RemoteForm<'a> {
    Url,
    /// `user@host:path`, split at its colon.
    Scp(&'a str, &'a str),
}

/// None for a path on disk. As for git, a colon before any slash makes a remote.
pub fn remote_form(text: &str) -> Option<RemoteForm<'_>> {
    let (start, rest) = text.split_once(':').filter(|(start, _)| !start.contains(['/', '\\']))?;
    Some(if rest.starts_with("//") { RemoteForm::Url } else { RemoteForm::Scp(start, rest) })
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}
