//! Finds the values that are secrets by their look alone.

use super::looks::{JOINERS, MIN_RANDOM_BYTES, is_random, is_random_with_signs, is_strong};
use super::seeds::{self, Seed};
use super::surprise::surprise;
use super::{joined, names};
use crate::workspace::secrets::names::words;
use crate::workspace::secrets::values::looks_random;
use crate::workspace::secrets::{lines, literals, tokens};

/// A long run is judged piece by piece, since base64 of a file may start with zeros.
const JUDGED_BYTES: usize = 96;
/// What stands just before a checksum in a lock file or a page, or before an anchor in a note.
const CHECKSUM_MARKS: &[&str] =
    &["sha1-", "sha256-", "sha384-", "sha512-", "/nix/store/", "_ZN", "__Z", "_RN"];
#[rustfmt::skip]
const CHECKSUM_WORDS: &[&str] = &[
    "checksum", "checksums", "digest", "hash", "hashes", "integrity", "fingerprint", "etag", "sha", "md",
    "sum", "commit", "revision", "askbase",
];

pub fn secrets(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    seeds::each(text, |seed, at| match seed {
        Seed::Run => {
            let run = run_around(text, at);
            let pieces = joined::pieces_around(text, run).unwrap_or_default();
            found.extend(random_part(text, run).or_else(|| client_key(text, run)));
            if pieces.len() > 1 && is_joined_secret(text, &pieces) {
                found.extend(&pieces);
            }
            lines::range(text, pieces.last().unwrap_or(&run)).end.max(lines::range(text, run).end)
        }
        Seed::Sign => {
            let word = word_around(text, at);
            if word.len() < 8 {
                return lines::range(text, word).end;
            }
            let is_secret = |value: &&str| is_strong(value) || is_random_with_signs(value);
            let unquoted = || value_in(text, word).filter(is_secret);
            let secret = string_around(text, at).filter(is_secret).or_else(unquoted);
            found.extend(secret.filter(|it| !is_checksum("", it, "")));
            lines::range(text, secret.unwrap_or(word)).end
        }
    });
    found
}

fn run_around(text: &str, at: usize) -> &str {
    let is_in_run =
        |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_');
    let (before, after) = text.as_bytes().split_at(at);
    let start = at - before.iter().rev().take_while(is_in_run).count();
    // In `\nkey`, the `n` is the escape's.
    let start = start + usize::from(matches!(text.as_bytes()[..=start], [.., b'\\', b'n' | b't']));
    &text[start..at + after.iter().take_while(is_in_run).count()]
}

/// The text between the spaces or quotes on both sides of a place.
fn word_around(text: &str, at: usize) -> &str {
    let is_in_word = |byte: &&u8| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\'');
    let (before, after) = text.as_bytes().split_at(at);
    let start = at - before.iter().rev().take(JUDGED_BYTES).take_while(is_in_word).count();
    &text[start..at + after.iter().take_while(is_in_word).count()]
}

fn string_around(text: &str, at: usize) -> Option<&str> {
    let line = lines::before(text, at);
    let quote = lines::offset(text, line) + memchr::memrchr2(b'"', b'\'', line.as_bytes())?;
    let opens = text[..quote].bytes().next_back().is_none_or(|it| b" \t\n=([{,:>b@+".contains(&it));
    literals::quoted(lines::ahead(text, quote))
        .filter(|it| opens && lines::range(text, it).end > at)
}

/// The value in an unquoted word, if it stands as one does: after a name, in a tag, as code in
/// Markdown, or on a line of its own.
fn value_in<'a>(text: &'a str, word: &'a str) -> Option<&'a str> {
    let place = lines::range(text, word);
    let (before, after) = (lines::before(text, place.start), lines::after(text, place.end));
    let in_element = || word.strip_prefix('<')?.split_once('>')?.1.rsplit_once("</");
    let in_code = || word.strip_prefix('`')?.rsplit_once('`');
    if let Some((inside, _)) = in_element().or_else(in_code) {
        return Some(inside);
    }

    let after_name =
        word.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.-+".contains(c));
    let value = match after_name.strip_prefix('=').filter(|_| after_name != word) {
        _ if before.ends_with(": ") || before.ends_with("= ") => word,
        Some(value) => value,
        None if before.trim_matches([' ', '-']).is_empty() || word.len() >= 24 => word,
        None => return None,
    };
    (value.len() >= 24
        || !value.ends_with([';', ',', '{']) && (after.is_empty() || after.starts_with(" #")))
    .then_some(value)
}

fn is_joined_secret(text: &str, pieces: &[&str]) -> bool {
    let whole = pieces.concat();
    let is_token = || {
        tokens::shapes().any(|it| whole.starts_with(it.prefix) && it.token_at(&whole, 0).is_some())
    };
    (run_around(&whole, 0).len() + 2 >= whole.len() && is_random(&whole) || is_token())
        && !is_checksum(lines::before(text, lines::offset(text, pieces[0])), &whole, "")
}

/// A run without the words at its ends, such as the folders of a URL, if it is a secret.
fn random_part<'a>(text: &'a str, run: &'a str) -> Option<&'a str> {
    if run.len() < MIN_RANDOM_BYTES {
        return None;
    }
    let piece = |start: usize| &run[start..run.len().min(start + 2 * JUDGED_BYTES)];
    if !(0..run.len().saturating_sub(JUDGED_BYTES).max(1))
        .step_by(JUDGED_BYTES)
        .map(piece)
        .any(is_random)
    {
        return None;
    }
    let place = lines::range(text, run);
    let (before, after) = (lines::before(text, place.start), &text[place.end..]);
    if is_checksum(before, run, after) || is_name(before, run, after) {
        return None;
    }

    let padding = after.bytes().take(6).take_while(|byte| *byte == b'=').count();
    let is_padded = padding > 0 && !after[padding..].starts_with(char::is_alphanumeric);
    if is_padded || run.contains('+') {
        return Some(&text[place.start..place.end + if is_padded { padding } else { 0 }]);
    }
    let is_word = |part: &&str| {
        let word = part.trim_matches(JOINERS);
        (word.len() >= 3 || part.ends_with('/') && word.len() < 3 && before.ends_with('.'))
            && word.bytes().all(|byte| byte.is_ascii_lowercase())
            && surprise(word) < 3.0
    };
    let start: usize = run.split_inclusive(JOINERS).take_while(is_word).map(str::len).sum();
    let rest = &run[start..];
    let end: usize = rest.rsplit('/').take_while(is_word).map(|word| word.len() + 1).sum();
    Some(&rest[..rest.len().saturating_sub(end)])
}

fn is_checksum(before: &str, run: &str, after: &str) -> bool {
    let mut near = before.rsplit([',', ';']).next().unwrap_or(before).split([' ', '=', ':']);
    let label = near.by_ref().filter(|it| it.contains(char::is_alphabetic)).last();
    let is_labelled = label.is_some_and(|label| {
        words(label).last().is_some_and(|word| CHECKSUM_WORDS.contains(&word.as_str()))
    });
    CHECKSUM_MARKS
        .iter()
        .any(|mark| run.starts_with(mark) || run.starts_with('-') && run.contains(mark))
        || before.ends_with("h1:") && after.starts_with('=')
        || before.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').ends_with("askbase:")
        || is_labelled && !before.ends_with('(') && !names::is_in(before)
}

/// Whether a run is the name of a function or a file.
fn is_name(before: &str, run: &str, after: &str) -> bool {
    let word = before.rsplit([' ', '"', '\'', '(']).next().unwrap_or(before);
    let ending = after.strip_prefix('.').map_or("", |rest| {
        &rest[..rest.bytes().take(8).take_while(u8::is_ascii_alphanumeric).count()]
    });
    let is_file = (1..=5).contains(&ending.len())
        && ending.starts_with(|c: char| c.is_ascii_lowercase())
        && !ending.contains(char::is_uppercase)
        && !word.contains("://");
    let is_call = after.starts_with('(') && !before.ends_with(['"', '\'']) && run.len() < 48;
    (is_file || is_call) && run.len() < 100
}

/// Hex that an object is made with, as in `Weather("…")`. Many services' keys are 32 digits.
fn client_key<'a>(text: &str, run: &'a str) -> Option<&'a str> {
    const OF_IDS: &[&str] =
        &["id", "uuid", "guid", "oid", "hex", "int", "integer", "equal", "equals", "be", "parse"];
    let is_hex = run.len() == 32 && run.bytes().all(|byte| byte.is_ascii_hexdigit());
    let before = is_hex.then(|| lines::before(text, lines::offset(text, run)))?;
    let callee = before.strip_suffix(['"', '\''])?.strip_suffix('(')?;

    let class = callee.rsplit(|c: char| !c.is_ascii_alphanumeric()).next()?;
    let is_of_ids =
        |word: String| [OF_IDS, CHECKSUM_WORDS].iter().any(|it| it.contains(&word.as_str()));
    (class.starts_with(char::is_uppercase) && !words(callee).any(is_of_ids) && looks_random(run))
        .then_some(run)
}
