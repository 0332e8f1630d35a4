//! Finds the values that are secrets by their look alone.

use super::hex::{self, CHECKSUM_WORDS};
use super::looks::{JOINERS, MIN_RANDOM_BYTES, is_random, is_random_with_signs, is_strong};
use super::seeds::{self, Seed};
use super::surprise::surprise;
use super::{joined, names};
use crate::workspace::secrets::names::words;
use crate::workspace::secrets::{lines, literals, tokens};

/// A long run is judged piece by piece, since base64 of a file may start with zeros.
const JUDGED_BYTES: usize = 96;
/// How checksums in lock files, paths in Nix's store and mangled names start.
const CHECKSUM_MARKS: &[&str] =
    &["sha1-", "sha256-", "sha384-", "sha512-", "/nix/store/", "_ZN", "__Z", "_RN"];

pub fn secrets(text: &str) -> Vec<&str> {
    let (mut found, mut pieces_end) = (Vec::new(), 0);
    seeds::each(text, |seed, at| match seed {
        Seed::Run => {
            let run = run_around(text, at);
            found.extend(random_part(text, run).or_else(|| hex::is_key(text, run).then_some(run)));

            let pieces = (at >= pieces_end).then(|| joined::pieces_around(text, run)).flatten();
            if let Some(pieces @ [_, .., last]) = pieces.as_deref() {
                pieces_end = lines::range(text, last).end;
                if is_joined_secret(text, pieces) {
                    found.extend(pieces);
                }
            }
            lines::range(text, run).end
        }
        Seed::Sign => {
            let word = word_around(text, at);
            let secret = (word.len() >= 8).then(|| with_signs(text, word, at)).flatten();
            found.extend(secret);
            lines::range(text, word).end.max(secret.map_or(0, |it| lines::range(text, it).end))
        }
    });
    found
}

/// The string or the word around `at`, if it is a secret.
fn with_signs<'a>(text: &'a str, word: &'a str, at: usize) -> Option<&'a str> {
    let is_secret = |value: &&str| {
        (is_strong(value) || is_random_with_signs(value)) && !is_checksum("", value, "")
    };
    string_around(text, at).filter(is_secret).or_else(|| value_in(text, word).filter(is_secret))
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

/// A note's anchor is one too.
fn is_checksum(before: &str, run: &str, after: &str) -> bool {
    let near = before.rsplit([',', ';']).next().unwrap_or(before);
    let label = near.split([' ', '=', ':']).rfind(|it| it.contains(char::is_alphabetic));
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
