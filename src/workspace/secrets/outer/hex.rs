//! Hex with no name is mostly a checksum or an id, and stays. These are the exceptions.

use crate::workspace::secrets::lines;
use crate::workspace::secrets::names::words;
use crate::workspace::secrets::values::looks_random;

#[rustfmt::skip]
pub const CHECKSUM_WORDS: &[&str] = &[
    "checksum", "checksums", "digest", "hash", "hashes", "integrity", "fingerprint", "etag", "sha", "md",
    "sum", "commit", "revision",
];
#[rustfmt::skip]
const ID_WORDS: &[&str] = &[
    "id", "uuid", "guid", "oid", "hex", "int", "integer", "equal", "equals", "assert", "expect", "parse", "git",
    "rev", "ref", "tmp", "req", "trace", "run", "job", "msg", "evt", "blob", "tree", "obj", "file", "img",
];

/// Whether a run of letters, digits and joiners is a key in hex.
pub fn is_key(text: &str, run: &str) -> bool {
    let (prefix, digits) = run.split_at(run.find(['_', '-', 'x']).map_or(0, |at| at + 1));
    if digits.len() < 32
        || !digits.bytes().all(|it| it.is_ascii_hexdigit())
        || !looks_random(digits)
    {
        return false;
    }
    let place = lines::range(text, run);
    let before = lines::before(text, place.start);
    let says = |text: &str, list: &[&str]| words(text).any(|word| list.contains(&word.as_str()));
    let is_of_ids = |text: &str| says(text, ID_WORDS) || says(text, CHECKSUM_WORDS);

    match prefix {
        // Many services' keys have 32 digits, and their clients are made with one: `Weather("…")`.
        "" if digits.len() == 32 => {
            callee(before).is_some_and(|it| is_constructor(it) && !is_of_ids(it))
                || says(before, &["client", "provider", "sdk"]) && !is_of_ids(before)
        }
        "" => false,
        "0x" => digits.len() == 64 && says(before, &["accounts", "wallet", "signer"]),
        // An issuer marks its tokens with a few letters.
        _ => {
            let is_file = before.ends_with('/') || text[place.end..].starts_with(['.', '/']);
            let is_mark =
                (3..=5).contains(&prefix.len()) && prefix.ends_with('_') || prefix == "key-";
            is_mark
                && !is_file
                && !is_of_ids(prefix)
                && !before.rsplit(',').next().is_some_and(is_of_ids)
        }
    }
}

/// What is called, if a text ends where a string among its arguments starts.
fn callee(before: &str) -> Option<&str> {
    let (head, arguments) = before.strip_suffix(['"', '\''])?.rsplit_once('(')?;
    head.rsplit([' ', '(', '=']).next().filter(|_| !arguments.contains([')', '=', ':']))
}

fn is_constructor(callee: &str) -> bool {
    let name = callee.rsplit(['.', ':']).next().unwrap_or(callee);
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
        || matches!(name, "new" | "init" | "client" | "configure")
}
