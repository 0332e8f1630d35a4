//! Credentials in URLs and in authorization headers.

use std::ops::Range;

use super::names::{Name, PASSWORD, Threshold};
use super::values::{is_secret, looks_random};
use super::{lines, literals};

const TOKEN: Name = Name { text: "token", threshold: Threshold::Mixed };
const MAX_AUTHORITY_BYTES: usize = 2048;

/// The password in `scheme://user:password@host`, or a token in the user's place. `at` follows `://`.
pub fn in_url(text: &str, at: usize) -> Option<Range<usize>> {
    let rest = &text[at..text.floor_char_boundary(at + MAX_AUTHORITY_BYTES)];
    let authority = rest.split(|c: char| c.is_whitespace() || "/\"'`\\".contains(c)).next()?;
    let (account, _) = authority.rsplit_once('@')?;

    let secret = match account.split_once(':') {
        Some((user, "" | "x-oauth-basic")) => looks_random(user).then_some(user),
        Some((_, password)) => is_secret(&PASSWORD, password).then_some(password),
        None => looks_random(account).then_some(account),
    };
    Some(lines::range(text, secret?))
}

/// The password in Go's `user:password@tcp(host)/database`. `at` follows the `(`.
pub fn before_host(text: &str, at: usize) -> Option<Range<usize>> {
    let account =
        lines::before(text, at).strip_suffix("@tcp(")?.rsplit([' ', '"', '\'', '`', '/']).next()?;
    let (_, password) = account.split_once(':')?;
    is_secret(&PASSWORD, password).then(|| lines::range(text, password))
}

/// The password in `jdbc:oracle:thin:user/password@host`. `at` is where the user starts.
pub fn in_oracle_url(text: &str, at: usize) -> Option<Range<usize>> {
    let (account, _) = lines::after(text, at).split_once('@')?;
    let (_, password) = account.split_once('/')?;
    is_secret(&PASSWORD, password).then(|| lines::range(text, password))
}

/// The credential after `Bearer ` or `Basic `. Those words also start sentences.
pub fn after_scheme(text: &str, at: usize) -> Option<Range<usize>> {
    let is_header = || lines::before(text, at).to_ascii_lowercase().contains("authorization");
    let is_credential = |word: &str| {
        let is_encoded = word.len() >= 12 && word.len().is_multiple_of(4) && word.ends_with('=');
        let threshold = if word.len() >= 16 && !word.contains(['-', '_']) {
            Threshold::Any
        } else {
            Threshold::Mixed
        };
        looks_random(word)
            || is_encoded
            || is_header() && is_secret(&Name { threshold, ..PASSWORD }, word)
    };
    Some(lines::range(text, literals::bare(&text[at..], ",;&", is_credential)?))
}

/// The credential in the value of an authorization header, whatever its scheme: `Token abc123`.
pub fn in_header(value: &str) -> Option<&str> {
    let value = literals::opening(value).map_or(value, |(_, inside)| inside);
    let credential =
        value.trim_start_matches(|c: char| c.is_ascii_alphabetic()).strip_prefix(' ')?;
    literals::bare(credential, ",;&", |word| {
        !word.contains('=') && word.len() >= 8 && is_secret(&TOKEN, word)
    })
}

/// The signature that makes a URL a pass to what it names. `at` follows its `=`.
pub fn signature(text: &str, at: usize) -> Option<Range<usize>> {
    let is_signature = |word: &str| looks_random(&word.replace('%', ""));
    let name_start = text[..at - 1].trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let is_parameter = name_start.ends_with(['?', '&', '-', ';']);
    let value = literals::bare(&text[at..], "&)<", |word| is_parameter && is_signature(word))?;
    Some(lines::range(text, value))
}
