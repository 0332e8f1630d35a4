//! What a value looks like, whatever stands around it.

use super::surprise::{class, surprise};
use crate::workspace::secrets::assignments::is_expression;
use crate::workspace::secrets::names::{Name, Threshold, words};
use crate::workspace::secrets::values::{self, JUDGED_BYTES, is_placeholder, is_reference};

/// A shorter string is too easily an identifier, unless something names it.
pub const MIN_RANDOM_BYTES: usize = 16;
/// What stands between the letters and digits of base64, in either of its alphabets.
pub const JOINERS: [char; 4] = ['+', '/', '-', '_'];
/// The signs that people add to a password.
const CHOSEN_SIGNS: [char; 9] = ['!', '@', '#', '$', '%', '^', '&', '*', '?'];

/// Whether a value that stands near a name, but is not plainly given to it, is its secret.
pub fn is_secret_near(name: &Name, value: &str) -> bool {
    let value = &value[..value.floor_char_boundary(JUDGED_BYTES)];
    is_key(value) || name.threshold != Threshold::Random && is_chosen(value)
}

/// Whether a value that is given to a name is its secret.
pub fn is_secret_of(name: &Name, value: &str) -> bool {
    is_secret_near(name, value)
        || name.threshold == Threshold::Any && values::is_secret(name, value)
}

/// Whether a run of letters, digits and [`JOINERS`] is random. Hex is not: it is mostly a checksum
/// or an id.
pub fn is_random(run: &str) -> bool {
    let is_long_and_random = |text: &str| {
        text.len() >= MIN_RANDOM_BYTES
            && is_surprising(text, if text.len() < 20 { 18.0 } else { 11.0 })
    };
    let (mut small, mut capitals, mut part, mut longest_part) = (0, 0, 0, 0);
    for byte in run.bytes() {
        small += usize::from(byte.is_ascii_lowercase());
        capitals += usize::from(byte.is_ascii_uppercase());
        part = (part + 1) * usize::from(byte.is_ascii_alphanumeric());
        longest_part = part.max(longest_part);
    }
    if longest_part < 8 {
        return small < capitals && is_licence_key(run);
    }

    // Only base64 has signs among its random characters, and it has both cases.
    let is_base64 = small.min(capitals) * 6 >= small + capitals
        && longest_part < run.len()
        && !run.split(JOINERS).any(|part| part.len() >= 12 && is_number(part));
    is_base64 && is_long_and_random(run)
        || longest_part >= MIN_RANDOM_BYTES && run.split(JOINERS).any(is_long_and_random)
}

/// Whether a string is random, and drawn from all the signs of the keyboard.
pub fn is_random_with_signs(value: &str) -> bool {
    const IN_CODE: &[&str] = &[
        "a-z", "A-Z", "0-9", "a-f", "://", "%s", "%d", "%u", "%x", "%l", "%0", "%Y", "()", "\\",
        "->", ", ", "${", "=0x",
    ];
    let is_rare_sign = |byte: u8| b"!@#$%^&*~?|;<>{}[]()`".contains(&byte);
    let value = &value[..value.floor_char_boundary(64)];
    if value.len() < MIN_RANDOM_BYTES || !value.bytes().any(is_rare_sign) || !value.is_ascii() {
        return false;
    }

    let kinds = value.bytes().fold(0_u128, |seen, byte| seen | 1 << byte).count_ones() as usize;
    let count = |is_in: fn(&u8) -> bool| value.bytes().filter(is_in).count();
    let in_code = || IN_CODE.iter().filter(|it| value.contains(*it)).count() as f32;
    let changes = value.as_bytes().array_windows().filter(|&&[a, b]| class(a) != class(b)).count();
    let is_pattern = value.starts_with('^') && value.ends_with('$')
        || value.matches('|').count() * 8 > value.len();
    changes * 9 >= value.len() * 4
        && (count(u8::is_ascii_digit) + count(u8::is_ascii_uppercase)) * 8 >= value.len()
        && !is_pattern
        && kinds * 100 >= value.len() * (84 - value.len() / 2)
        && count(u8::is_ascii_lowercase) * 8 >= value.len()
        && count(u8::is_ascii_whitespace) * 16 <= value.len().saturating_sub(16)
        && is_surprising(value, 11.0)
        && surprise(value) >= 11.0 + 10.0 * in_code()
}

/// Whether a text has so many bits of [`surprise`], and is neither a number nor largely words.
fn is_surprising(text: &str, bits: f32) -> bool {
    let in_words = || {
        let is_word = |word: &String| word.len() >= 4 && surprise(word) < -1.0;
        words(text).filter(is_word).map(|word| word.len()).sum::<usize>()
    };
    !is_number(text) && surprise(text) >= bits && in_words() * 3 < text.len()
}

/// Whether a word is a password as people choose them under the usual rules: `Summer2024!`.
pub fn is_strong(value: &str) -> bool {
    let has = |is_in: fn(&u8) -> bool| value.as_bytes().iter().any(is_in);
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || CHOSEN_SIGNS.contains(&c);
    value.starts_with(|c: char| c.is_ascii_alphanumeric())
        && has(u8::is_ascii_digit)
        && has(u8::is_ascii_uppercase)
        && has(u8::is_ascii_lowercase)
        && value.chars().all(is_allowed)
        && (value.contains(['!', '@', '#', '&'])
            || value.contains("$$")
            || value.ends_with(['$', '*'])
            || value.contains('$') && surprise(value) > 8.0)
        && !value.ends_with("Hz")
        && !value.starts_with("Example")
        && !value.contains('%')
        && is_chosen(value)
}

/// Whether a word is more likely a password than a word of code: `walrus42`, but not `utf8mb4`.
pub fn is_chosen(value: &str) -> bool {
    let is_allowed =
        |c: char| c.is_alphanumeric() || "-_.+~".contains(c) || CHOSEN_SIGNS.contains(&c);
    if !(7..=64).contains(&value.len()) || !value.chars().all(is_allowed) {
        return false;
    }

    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let has_small = value.contains(|c: char| c.is_ascii_lowercase());
    let has_capital = value.contains(|c: char| c.is_ascii_uppercase());
    let has_sign =
        value[value.ceil_char_boundary(1)..].trim_end_matches('?').contains(CHOSEN_SIGNS);
    let is_address = value.matches('.').count() > 1
        || value
            .rsplit_once('.')
            .is_some_and(|(_, end)| !end.contains(|c: char| c.is_ascii_digit() || c == '!'));
    let is_mixed = match has_sign {
        true => {
            (digits > 0
                || has_capital && value.trim_end_matches(CHOSEN_SIGNS).contains(CHOSEN_SIGNS))
                && !value.contains("%0")
        }
        false if value.contains('_') => digits >= 2 && has_capital && has_small,
        false => {
            digits >= 2
                || digits == 1 && has_capital && (value.len() >= 10 || surprise(value) >= 5.0)
        }
    };
    is_mixed
        && has_small
        && value.chars().all(|c| c.is_ascii() || c.is_lowercase())
        && !is_address
        && !value.starts_with(['-', '#', '%', '&', '*', '.', '_'])
        && !is_technical(value)
        && values::is_secret(&Name { text: "", threshold: Threshold::Mixed }, value)
}

/// Whether an unquoted word is a value, and not code.
pub fn is_literal(word: &str) -> bool {
    !is_expression(word) || is_strong(word)
}

/// Whether a value looks like a key. That counts only beside a name, since checksums and ids do too.
fn is_key(value: &str) -> bool {
    let is_in_key =
        |c: char| c.is_ascii_alphanumeric() || "=.:".contains(c) || JOINERS.contains(&c);
    if !value.chars().all(is_in_key) {
        let is_sign = |c: char| CHOSEN_SIGNS.contains(&c);
        return is_random_with_signs(value)
            || value.len() >= 24
                && value.contains(is_sign)
                && !value.contains([' ', '\\'])
                && is_surprising(value, 11.0);
    }
    let is_hex = |text: &str| {
        text.len() >= 20
            && text.bytes().all(|it| it.is_ascii_hexdigit() || it == b'-')
            && values::looks_random(text)
    };
    let is_telling = |part: &str| part.len() >= 12 && is_surprising(part, 11.0);
    (is_hex(value)
        || value
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(|part| is_hex(part) || is_telling(part)))
        && !value.starts_with('/')
        && !value.contains("://")
        && !is_placeholder(value)
        && !is_reference(value)
}

/// Whether a word's digits are those of an algorithm or a type, as in `aes-256-gcm` or `Base64Url`.
fn is_technical(value: &str) -> bool {
    const SIZES: &[&str] = &[
        "1", "2", "3", "4", "5", "6", "8", "16", "32", "64", "128", "160", "192", "224", "256",
        "384", "509", "512", "521", "802", "1024", "1305", "2048", "4096", "8859", "25519",
        "80211",
    ];
    const LONG_LABELS: &[&str] = &["argon", "blake", "curve", "float", "oauth", "pbkdf", "latin"];
    let is_size = |piece: &str| {
        let label = piece.trim_end_matches(|c: char| c.is_ascii_digit());
        label == piece
            || SIZES.contains(&&piece[label.len()..])
                && words(label)
                    .last()
                    .is_none_or(|it| it.len() <= 4 || LONG_LABELS.contains(&it.as_str()))
    };
    let pieces = value.as_bytes().chunk_by(|a, b| !a.is_ascii_digit() || b.is_ascii_digit());
    let mut pieces = pieces.map(|piece| str::from_utf8(piece).unwrap_or_default());
    is_number(value) && value.starts_with("0x")
        || !value.contains(CHOSEN_SIGNS) && pieces.all(is_size) && surprise(value) < 12.0
}

/// Whether a text is hex, with at most a mark before or after it, or the path of an SVG.
fn is_number(text: &str) -> bool {
    let digits = text.strip_prefix("0x").or(text.strip_prefix(char::is_alphabetic)).unwrap_or(text);
    digits.trim_end_matches(['U', 'L', 'u', 'l', 'n']).bytes().all(|byte| byte.is_ascii_hexdigit())
        || text.bytes().all(|byte| b"0123456789-acehlmqstvz".contains(&byte.to_ascii_lowercase()))
}

/// Whether a run is four or more equal groups of capitals and digits.
fn is_licence_key(run: &str) -> bool {
    let groups = || run.rsplit('-').take(4);
    let width = groups().next().map_or(0, str::len);
    let is_group = |group: &&str| {
        group.len() == width
            && group.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit())
    };
    width >= 4 && groups().filter(is_group).count() == 4 && {
        let joined: String = groups().collect();
        is_surprising(&joined, 11.0)
    }
}
