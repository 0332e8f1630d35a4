//! A secret that is written in pieces: joined strings, wrapped lines, or parts between dots.

use std::ops::Range;

use crate::workspace::secrets::lines::{self, skip_spaces, skip_to_next_word};
use crate::workspace::secrets::literals::{opening, quoted};
use crate::workspace::secrets::values::{is_placeholder, is_reference};

/// What joins two strings in some language. In others nothing does.
const OPERATORS: &[&str] = &["++", "+", "..", ".", "<>", "||", "& _", "&", "\\", "~"];

/// The pieces that follow any of the secrets, which it sorts.
pub fn other_pieces<'a>(text: &'a str, secrets: &mut [Range<usize>]) -> Vec<&'a str> {
    secrets.sort_unstable_by_key(|secret| secret.end);
    let (mut found, mut read_to) = (Vec::new(), 0);
    for secret in secrets.iter().filter(|it| !it.is_empty()) {
        if secret.end <= read_to {
            continue;
        }
        let next = |piece: &&'a str| {
            next_string(text, piece)
                .or_else(|| next_line(text, piece))
                .or_else(|| next_part(text, piece))
        };
        found.extend(std::iter::successors(Some(&text[secret.clone()]), next).skip(1));
        read_to = found.last().map_or(0, |last| lines::range(text, last).end);
    }
    found
}

/// The strings that are joined to the one that holds just `run`, with it. Of those before it, only
/// the last is among them, as in `"ghp_" + "…"`.
pub fn pieces_around<'a>(text: &'a str, run: &'a str) -> Option<Vec<&'a str>> {
    let before = text[..lines::offset(text, run)].strip_suffix(['"', '\''])?;
    let previous = || {
        let near = lines::behind(text, before.len())
            .trim_end_matches([' ', '\t', '\r', '\n', '+', '.', ',', '\\']);
        let (_, previous) = near.strip_suffix(['"', '\''])?.rsplit_once(['"', '\''])?;
        let is_joined =
            next_string(text, previous).is_some_and(|next| next.as_ptr() == run.as_ptr());
        (is_joined && is_piece(previous)).then_some(previous)
    };
    let rest = std::iter::successors(Some(run), |piece| next_string(text, piece));
    Some(previous().into_iter().chain(rest).collect())
}

fn next_string<'a>(text: &'a str, piece: &str) -> Option<&'a str> {
    let end = lines::range(text, piece).end;
    let (_, after) = opening(&text[end..])?;
    let rest = skip_to_next_word(after);
    let operator = OPERATORS.iter().find_map(|operator| rest.strip_prefix(operator));
    let in_list = rest.strip_prefix(',');
    let next = skip_to_next_word(operator.or(in_list).unwrap_or(rest));

    let string = quoted(next)?;
    // With no operator, a string on the same line is a further argument, or else a key.
    let gap = &text[end..lines::offset(text, next)];
    let is_key = text[lines::range(text, string).end..]
        .get(1..)
        .is_some_and(|it| skip_spaces(it).starts_with([':', '=']));
    let is_in_call = || {
        text[lines::range(text, string).end..].get(1..).is_some_and(|it| it.starts_with([')', ';']))
    };
    let is_joined = match in_list {
        Some(_) => {
            piece.len() >= 6
                && piece.bytes().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
                && is_in_joined_list(text, end)
        }
        None => operator.is_some() || gap.contains('\n') || is_in_call(),
    };
    (is_joined && !is_key && is_piece(string)).then_some(string)
}

/// Whether a place is in `"".join([…])`, `[…].join("")` or `concat!(…)`.
fn is_in_joined_list(text: &str, at: usize) -> bool {
    let is_before = || {
        let before = lines::behind(text, at);
        let head = before[..before.rfind(['(', '[', '{'])?].trim_end_matches(['(', '!']);
        Some(["\"\".join", "''.join", "concat", "Concat"].iter().any(|it| head.ends_with(it)))
    };
    let after = lines::ahead(text, at).split_once(']').map_or("", |(_, after)| after);
    after.starts_with(".join") || is_before() == Some(true)
}

/// The rest of a value that is wrapped at a fixed width, or after a backslash.
fn next_line<'a>(text: &'a str, piece: &str) -> Option<&'a str> {
    let place = lines::range(text, piece);
    let rest = &text[place.end..];
    let is_continued = rest.starts_with("\\\n") || rest.starts_with("\\\r\n");
    let is_wrapped = rest.starts_with(['\r', '\n'])
        && piece.len() >= 32
        && !piece.ends_with('=')
        && lines::before(text, place.start).trim().is_empty();

    let line = skip_to_next_word(rest.strip_prefix('\\').unwrap_or(rest));
    let is_in_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte);
    let length =
        (is_continued || is_wrapped).then(|| line.bytes().take_while(is_in_base64).count())?;
    let (next, after) =
        line.split_at(length + line[length..].bytes().take(2).take_while(|it| *it == b'=').count());
    let is_encoded = next.contains(|c: char| c.is_ascii_digit() || c == '=')
        || next.contains(char::is_lowercase) && next.get(1..)?.contains(char::is_uppercase);
    let ends = after.is_empty() || after.starts_with(['\r', '\n', '"', '\'', '`', '\\']);
    (ends && is_encoded && length > 0).then_some(next)
}

/// The next part of a token with dots in it, with its dot.
fn next_part<'a>(text: &'a str, piece: &str) -> Option<&'a str> {
    let rest = &text[lines::range(text, piece).end..];
    let is_in_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let part = &rest[..=rest.strip_prefix('.')?.bytes().take_while(is_in_part).count()];
    let is_word = !part.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase());
    (part.len() > 4 && !is_word && !rest[part.len()..].starts_with('(')).then_some(part)
}

fn is_piece(string: &str) -> bool {
    string.len() >= 3
        && string.bytes().all(|byte| byte.is_ascii_graphic())
        && !string.starts_with(['@', '&', ';', ':', '\\'])
        && !string.starts_with("--")
        && !is_placeholder(string)
        && !is_reference(string)
}
