//! What a name says about the value that it is given.

use std::ops::Range;

const MAX_NAME_BYTES: usize = 100;

/// How much a value must look like a secret to be taken for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threshold {
    /// Even a plain word will do, as for `password`.
    Any,
    /// It must be more than words, as for `resetPassword`, which often names a label or a route.
    Mixed,
    /// It must look random, as for a bare `key` or `token`.
    Random,
}

impl Threshold {
    pub fn min_length(self) -> usize {
        if self == Self::Random { 16 } else { 4 }
    }
}

const PASSWORDS: &[&str] = &["password", "passwd", "passphrase", "passcode"];
#[rustfmt::skip]
const SHORT_PASSWORDS: &[&str] = &[
    "pwd", "pw", "psk", "pass", "requirepass", "storepass", "keypass", "sshpass", "dbpass", "masterauth",
    "rootpw",
];
#[rustfmt::skip]
const OTHER_ENDINGS: &[&str] = &[
    "key", "token", "secret", "credential", "credentials", "authorization", "auth", "salt",
    "sessionid", "passwords", "secrets", "keys", "tokens",
];
/// What makes a `key` or a `token` a credential, when it comes just before.
#[rustfmt::skip]
pub const KINDS: &[&str] = &[
    "api", "secret", "access", "auth", "private", "signing", "encryption", "master", "license",
    "client", "app", "admin", "refresh", "bearer", "bot", "jwt", "hmac", "oauth", "webhook",
];
/// What may follow the word that matters, as in `SECRET_KEY_BASE` or `db_password_prod`.
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "base", "b", "data", "hex", "value", "string", "str", "plain", "default", "dev", "prod",
    "production", "staging", "test", "live", "local", "old", "new", "confirmation",
];
/// A name with one of these is about a credential, and mostly holds something else.
#[rustfmt::skip]
const ACTIONS: &[&str] = &[
    "add", "allow", "ask", "bad", "change", "check", "confirm", "copy", "create", "delete", "edit",
    "empty", "enable", "enter", "err", "error", "forgot", "generate", "get", "has", "hide", "icon",
    "incorrect", "invalid", "is", "label", "missing", "need", "no", "regenerate", "remove", "require",
    "requires", "reset", "revoke", "save", "show", "toggle", "type", "update", "use", "verify", "with",
    "wrong", "your", "existing",
];

pub struct Name<'a> {
    pub text: &'a str,
    pub threshold: Threshold,
}

/// Stands for the name of a password that is known by its place alone.
pub const PASSWORD: Name = Name { text: "PASSWORD", threshold: Threshold::Any };

impl<'a> Name<'a> {
    /// None if the name does not speak of a credential.
    pub fn read(text: &'a str) -> Option<Self> {
        if text.len() > 2 * MAX_NAME_BYTES {
            return None;
        }
        // Most names that hold a cue, such as `key_length`, end in another word.
        let stem = text.trim_end_matches(|c: char| !c.is_ascii_alphabetic()).as_bytes();
        let ends_in = |end: &&str| {
            stem[stem.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end.as_bytes())
        };
        if ![PASSWORDS, SHORT_PASSWORDS, OTHER_ENDINGS, QUALIFIERS]
            .into_iter()
            .flatten()
            .any(ends_in)
        {
            return None;
        }

        let mut words: Vec<_> = words(text).collect();
        let count = words.len();
        while words.pop_if(|word| QUALIFIERS.contains(&word.as_str())).is_some() {}
        let is_qualified = words.len() < count;
        let last = words.pop()?;

        let threshold = match last.as_str() {
            "pass" | "pwd" | "pw" if words.is_empty() || !is_upper_case(text) => Threshold::Mixed,
            last if SHORT_PASSWORDS.contains(&last) => Threshold::Any,
            last if PASSWORDS.iter().any(|ending| last.ends_with(ending)) => Threshold::Any,
            last if last.ends_with("secret") => Threshold::Any,
            "credential" | "credentials" | "authorization" => Threshold::Mixed,
            "salt" if words.last().is_some_and(|kind| KINDS.contains(&kind.as_str())) => {
                Threshold::Any
            }
            "auth" | "salt" | "sessionid" | "passwords" | "secrets" | "keys" | "tokens" => {
                Threshold::Random
            }
            last => {
                let start = last.strip_suffix("key").or(last.strip_suffix("token"))?;
                let kind = if start.is_empty() { words.last().map_or("", |it| it) } else { start };
                match kind {
                    "public" | "pub" | "publishable" | "site" | "cache" | "idempotency" => {
                        return None;
                    }
                    kind if KINDS.contains(&kind) => Threshold::Any,
                    _ => Threshold::Random,
                }
            }
        };

        let is_action = words.iter().any(|word| ACTIONS.contains(&word.as_str()));
        Some(Self {
            text,
            threshold: if is_action || is_qualified {
                threshold.max(Threshold::Mixed)
            } else {
                threshold
            },
        })
    }

    pub fn at_least(&self, threshold: Threshold) -> Self {
        Self { text: self.text, threshold: self.threshold.max(threshold) }
    }

    /// Whether it is spelled as an environment variable or a constant is.
    pub fn is_upper_case(&self) -> bool {
        is_upper_case(self.text)
    }
}

/// The whole name of which `cue` is a part, such as `spring.datasource.password` or `--api-key`.
pub fn around(text: &str, cue: Range<usize>) -> Range<usize> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
    let after = text[cue.end..].bytes().take_while(is_in_name).count();
    let before =
        text[..cue.start].bytes().rev().take(MAX_NAME_BYTES).take_while(is_in_name).count();

    // In an escaped text, a name at the start of a line follows `\n`.
    let start = cue.start - before;
    let follows_escape = before > 0 && text[..start].ends_with('\\');
    start + usize::from(follows_escape)..cue.end + after
}

/// The runs of letters in lower case, split where camel case starts a word.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        let capitals = rest.bytes().take_while(u8::is_ascii_uppercase).count();
        let small = rest[capitals..].bytes().take_while(u8::is_ascii_lowercase).count();
        // The last capital of `APIKey` starts the next word.
        let length = if capitals > 1 && small > 1 { capitals - 1 } else { capitals + small };
        let (word, after) = rest.split_at(length);
        rest = after;
        (!word.is_empty()).then(|| word.to_ascii_lowercase())
    })
}

pub fn is_upper_case(text: &str) -> bool {
    !text.bytes().any(|byte| byte.is_ascii_lowercase())
}
