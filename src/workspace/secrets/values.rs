//! Tells a secret from the other things that a credential's name is given: references,
//! placeholders, labels and ordinary words.

use super::names::{Name, Threshold, is_upper_case, words};

/// A value is judged by its start.
pub const JUDGED_BYTES: usize = 256;

/// Words that leave a gap for a secret.
#[rustfmt::skip]
const PLACEHOLDER_WORDS: &[&str] = &[
    "here", "example", "placeholder", "redacted", "dummy", "fake", "todo", "changeme",
    "changethis", "change", "replaceme", "insert",
];
/// Words for types, states, rules and the credential itself. A value of only these is no secret.
#[rustfmt::skip]
const ORDINARY_WORDS: &[&str] = &[
    "password", "passwd", "pass", "pwd", "passphrase", "secret", "secrets", "token", "key", "api",
    "apikey", "access", "auth", "client", "credential", "credentials", "bearer", "basic", "user",
    "username", "new", "old", "current", "confirm", "true", "false", "yes", "no", "on", "off", "none",
    "null", "nil", "undefined", "empty", "unset", "unknown", "default", "auto", "any", "all", "always",
    "never", "string", "str", "text", "bytes", "byte", "bool", "boolean", "int", "integer", "number",
    "uint", "array", "object", "binary", "varchar", "char", "value", "data", "input", "field", "name",
    "type", "id", "required", "optional", "nullable", "sometimes", "hashed", "hash", "encrypted",
    "hidden", "masked", "plain", "enabled", "disabled", "include", "omit", "same", "origin", "read",
    "write", "inherit", "env", "file", "header", "query", "cookie", "self", "this", "not", "set",
    "invalid", "missing", "error", "utf", "sha", "md", "base", "x", "u", "le", "be",
];

/// Whether a literal value is a secret, given the name that it has.
pub fn is_secret(name: &Name, value: &str) -> bool {
    let value = &value[..value.floor_char_boundary(JUDGED_BYTES)];
    if name.threshold == Threshold::Random && !looks_random(value) {
        return false;
    }
    if value.len() < name.threshold.min_length() || is_reference(value) || is_placeholder(value) {
        return false;
    }
    if value.contains(char::is_whitespace) {
        return name.threshold == Threshold::Any && is_passphrase(value);
    }
    if looks_random(value) {
        return true;
    }
    if is_location(value) || is_version(value) || is_about_credential(name, value) {
        return false;
    }

    match is_mixed(value) {
        true => true,
        false => name.threshold == Threshold::Any && value.is_ascii() && !is_label(name, value),
    }
}

/// Whether a text is long, and changes between digits, capitals and small letters as words do not.
pub fn looks_random(value: &str) -> bool {
    let is_in_key = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=_-.:~".contains(&byte);
    if value.len() < Threshold::Random.min_length() || !value.bytes().all(is_in_key) {
        return false;
    }

    // `0x…` is a number, and a name such as `sha256_cbc_aes128` has only short parts.
    let parts = || value.split(['_', '-', '.', ':']);
    let is_hex = parts().all(|part| part.bytes().all(|byte| byte.is_ascii_hexdigit()));
    if value.starts_with("0x") && value.len() < 34 || !is_hex && parts().all(|it| it.len() < 12) {
        return false;
    }

    let is_break = |&[a, b]: &[u8; 2]| {
        a.is_ascii_alphanumeric()
            && b.is_ascii_alphanumeric()
            && (a.is_ascii_digit() != b.is_ascii_digit()
                || a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let breaks = value.as_bytes().array_windows().filter(|pair| is_break(pair)).count();
    if value.len() >= 24 && breaks * 4 >= value.len() {
        return true;
    }
    let is_syllable = |word: &String| word.len() >= 3 && word.contains(['a', 'e', 'i', 'o', 'u']);
    let in_words: usize = words(value).filter(is_syllable).map(|word| word.len()).sum();
    breaks >= 3 && (is_hex || breaks * 7 >= value.len() && in_words * 10 < value.len() * 7)
}

/// Whether a value has more than letters and what joins words.
pub fn is_mixed(value: &str) -> bool {
    let value = value.trim_end_matches([':', '?', '…']);
    let is_sign = |c: char| c.is_ascii_punctuation() && !"_-./:'(),".contains(c);
    value.contains(|c: char| c.is_ascii_digit() || is_sign(c))
}

/// Whether a value says where the secret comes from, as `${DB_PASSWORD}` or `{{ password }}` do.
pub fn is_reference(value: &str) -> bool {
    const OPENINGS: &[&str] = &["${", "$(", "{{", "#{", "%(", "%{", "<%", "<?", "{$", "{%", "\\("];
    const STARTS: &[&str] = &["ENC[", "ENC(", "vault:", "env:", "env(", "arn:", "op:", "$ANSIBLE"];
    const PAIRS: &[(&str, &str)] =
        &[("<", ">"), ("{", "}"), ("[", "]"), ("%", "%"), ("@", "@"), ("__", "__"), ("(", ")")];
    let is_variable = |name: &str| {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.:->[]'\"$".contains(c);
        name.chars().all(is_in_name) && !looks_random(name)
    };
    let starts_with_variable = value.strip_prefix('$').is_some_and(|name| {
        let rest = name.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
        is_variable(name)
            || rest != name && rest.starts_with(['-', '(', ')', '[', '/', '.', ',', ';'])
    });
    let has_field = value.split_once('{').and_then(|(_, rest)| rest.split_once('}'));

    OPENINGS.iter().any(|opening| value.contains(opening))
        || STARTS.iter().any(|start| value.starts_with(start))
        || PAIRS.iter().any(|(open, close)| value.starts_with(open) && value.ends_with(close))
        || starts_with_variable
        || has_field.is_some_and(|(field, _)| is_variable(field))
        || ["%s", "%v", "%d", "%.", "%0"]
            .iter()
            .any(|it| value.starts_with(it) || value.ends_with(it))
        || value.contains("0x%")
}

pub fn is_placeholder(value: &str) -> bool {
    let is_blanked =
        ["...", "…", "***", "xxxx", "XXXX", "•", "█"].iter().any(|it| value.contains(it));
    let has_digits = value.contains(|c: char| c.is_ascii_digit());
    let is_gap = |word: String| {
        word.starts_with("your")
            || word == "replace"
            || !has_digits && PLACEHOLDER_WORDS.contains(&word.as_str())
    };
    is_blanked
        || !value.contains(char::is_alphanumeric)
        || value.bytes().all(|byte| b"0xX-".contains(&byte))
        || (words(value).any(is_gap) && !looks_random(value))
}

fn is_location(value: &str) -> bool {
    const ENDINGS: &[&str] = &[".pem", ".key", ".crt", ".json", ".txt", ".html", ".p12", ".pub"];
    ["/", "./", "../", "~/", "#/", "file:", "classpath:"].iter().any(|it| value.starts_with(it))
        || value.contains("://")
        || ENDINGS.iter().any(|ending| value.ends_with(ending))
}

/// Whether a value is what a manifest asks of a package, such as `^5.1.0` or `@scope/name@5.1.0`.
fn is_version(value: &str) -> bool {
    let number = value.trim_start_matches(['^', '~', '>', '=', 'v']);
    let is_number = |part: &str| part.parse::<u32>().is_ok();
    number.contains('.') && number.split('.').take(2).all(is_number)
        || value.starts_with('@') && value.contains('/')
}

/// Whether a value only names a credential or its type: `"api_key"`, `"DB_PASSWORD"`, `"required"`.
fn is_about_credential(name: &Name, value: &str) -> bool {
    let own: Vec<_> = words(name.text).collect();
    let is_ordinary = |word: &String| ORDINARY_WORDS.contains(&word.as_str()) || own.contains(word);
    let has_signs = value.contains(|c: char| c.is_ascii_punctuation() && !"_-.:/".contains(c));
    if has_signs {
        // Rules of validation, such as `required|min:8`.
        return value.contains('|') && value.split('|').any(|rule| is_ordinary(&rule.to_owned()));
    }

    // `password1` is a field, and `password123` a password.
    let has_number =
        value.as_bytes().array_windows().any(|it: &[u8; 3]| it.iter().all(u8::is_ascii_digit));
    let is_chosen = words(value)
        .any(|word| ["super", "my", "dev", "top", "very"].contains(&word.as_str()))
        || value.starts_with("Pass") && value.ends_with(char::is_numeric);
    let is_variable = is_upper_case(value) && value.contains('_');
    let is_path =
        value.contains(['.', ':', '/', '_']) || words(value).count() > 1 && !value.contains('-');
    let repeats_name = words(value).last().is_some_and(|word| own.last() == Some(&word));
    !has_number
        && !is_chosen
        && (is_variable || is_path && repeats_name || words(value).all(|word| is_ordinary(&word)))
}

/// Whether letters alone read as a caption or a translation, such as `Passwort`.
fn is_label(name: &Name, value: &str) -> bool {
    let is_capitalised = value.starts_with(|c: char| c.is_ascii_uppercase());
    is_capitalised && !name.is_upper_case() && (words(value).count() < 3 || value.contains('-'))
}

/// Whether words with spaces are four or more plain ones, with none that a sentence would have.
fn is_passphrase(value: &str) -> bool {
    let is_plain = |word: &str| {
        word.len() >= 4
            && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    value.split(' ').count() >= 4
        && value.split(' ').all(|word| is_plain(word) && !ORDINARY_WORDS.contains(&word))
}
