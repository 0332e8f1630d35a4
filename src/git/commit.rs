//! A commit as it is shown: decoded and masked, with no e-mail address.

use std::fmt;

use encoding_rs::{Encoding, UTF_8};
use git2::Oid;
use jiff::Timestamp;

use crate::workspace::{abbreviated, secrets};

#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    pub(super) oid: Oid,
    /// When it was committed, in seconds. History is walked in this order.
    pub time: i64,
    /// Abbreviated.
    pub id: String,
    /// The day on which its author wrote it.
    pub date: String,
    /// After `.mailmap`.
    pub author: String,
    pub message: String,
    pub is_merge: bool,
}

impl Commit {
    pub(super) fn of(commit: &git2::Commit<'_>, mailmap: Option<&git2::Mailmap>) -> Self {
        let author = commit.author();
        let local =
            author.when().seconds().saturating_add(i64::from(author.when().offset_minutes()) * 60);
        let date = Timestamp::from_second(local).unwrap_or_default().strftime("%F").to_string();
        let shown = |text: &str| secrets::mask(text).trim().to_owned();

        let mapped = mailmap.and_then(|it| it.resolve_signature(&author).ok());
        let name = match mapped.as_ref().filter(|it| it.name_bytes() != author.name_bytes()) {
            Some(mapped) => String::from_utf8_lossy(mapped.name_bytes()),
            None => encoding(commit).decode(author.name_bytes()).0,
        };
        Self {
            oid: commit.id(),
            time: commit.time().seconds(),
            id: abbreviated(commit.id()),
            date,
            author: shown(&name),
            message: shown(&encoding(commit).decode(commit.message_bytes()).0),
            is_merge: commit.parent_count() > 1,
        }
    }

    pub fn whole_id(&self) -> String {
        self.oid.to_string()
    }

    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// The message after its first line.
    pub fn body(&self) -> &str {
        self.message.split_once('\n').map_or("", |(_, body)| body.trim_start_matches(['\r', '\n']))
    }

    /// The lines of the body, without blank ones, sign-offs and the like.
    pub fn explanation(&self) -> impl Iterator<Item = &str> {
        let is_trailer = |line: &str| {
            let key = line.split_once(": ").map_or("", |(key, _)| key).to_ascii_lowercase();
            !key.contains(' ') && (key.ends_with("-by") || matches!(&*key, "cc" | "change-id"))
        };
        self.body().lines().filter(move |line| !line.trim().is_empty() && !is_trailer(line))
    }
}

impl fmt::Display for Commit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}: {}", self.id, self.date, self.author, self.subject())
    }
}

/// The encoding that the commit declares for its text.
pub(super) fn encoding(commit: &git2::Commit<'_>) -> &'static Encoding {
    let label = commit.message_encoding().ok().flatten();
    label.and_then(|label| Encoding::for_label(label.as_bytes())).unwrap_or(UTF_8)
}
