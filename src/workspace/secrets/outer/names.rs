//! The names of credentials in other languages, and the names that only hint at one.

use std::ops::Range;

use crate::workspace::secrets::names::{self, KINDS, Name, Threshold, words};

#[rustfmt::skip]
const FOREIGN_PASSWORDS: &[&str] = &[
    "senha", "passwort", "kennwort", "contraseña", "contrasena", "contrasenya", "motdepasse", "mdp",
    "wachtwoord", "hasło", "haslo", "heslo", "geslo", "lozinka", "lösenord", "losenord", "passord",
    "adgangskode", "salasana", "jelszó", "jelszo", "şifre", "sifre", "parola", "parol", "matkhau", "mậtkhẩu",
    "katasandi", "segredo", "secreto", "geheimnis", "пароль", "парола", "секрет", "κωδικός", "密码", "密碼",
    "口令", "密钥", "秘钥", "パスワード", "暗証番号", "비밀번호", "암호", "סיסמה", "المرور", "رمز", "รหัสผ่าน", "पासवर्ड",
];
/// Words that mean a password as well as any key.
const FOREIGN_KEYS: &[&str] = &[
    "clave",
    "chave",
    "chiave",
    "schlüssel",
    "schluessel",
    "sleutel",
    "ключ",
    "токен",
    "令牌",
    "トークン",
];
/// Cues for the names that have several words.
const FOREIGN_ENDS: &[&str] = &["khau", "khẩu", "sandi", "de passe", "de_passe", "DePasse"];
const PASSWORDS: &[&str] = &[
    "password",
    "passwords",
    "passwd",
    "passphrase",
    "pwd",
    "pw",
    "secret",
    "pepper",
    "creds",
    "credentials",
];
const KEYS: &[&str] =
    &["key", "keys", "apikey", "token", "tokens", "secrets", "salt", "hmac", "cookie", "bearer"];
/// Calls that are given an account.
#[rustfmt::skip]
const LOGINS: &[&str] = &[
    "login", "logon", "signin", "auth", "authenticate", "authentication", "authenticator", "credential", "connect",
    "connection", "pdo", "mysqli",
];
const OTHER_CALLS: &[&str] = &[
    "WiFi.begin",
    "jwt.sign",
    "jwt.verify",
    "jwt.encode",
    "jwt.decode",
    "JWT.encode",
    "JWT.decode",
    "createHmac",
    "AES.encrypt",
    "AES.decrypt",
];
/// What some services call their keys.
const OTHER_KEYS: &[&str] = &["appid", "api_hash"];
/// After one of these, a name is of something about a credential.
#[rustfmt::skip]
const ATTRIBUTES: &[&str] = &[
    "id", "ids", "name", "names", "ref", "file", "path", "dir", "url", "uri", "arn", "type", "version", "format",
    "field", "label", "header", "regex", "pattern", "algorithm", "hash", "checksum", "digest", "fingerprint",
    "sha", "user", "username", "prefix", "error", "policy", "length", "uuid", "guid",
];
const ENGLISH_PARTS: &[&str] = &[
    "pass",
    "pwd",
    "_pw",
    "secret",
    "pepper",
    "creds",
    "credentials",
    "key",
    "token",
    "salt",
    "hmac",
    "cookie",
];

#[derive(Clone, Copy)]
pub enum NameKind {
    English,
    Foreign,
    Call,
}

/// The cues of all the names.
pub fn parts() -> impl Iterator<Item = (&'static str, NameKind)> {
    use NameKind::{Call, English, Foreign};

    let lists = [
        (ENGLISH_PARTS, English),
        (FOREIGN_PASSWORDS, Foreign),
        (FOREIGN_KEYS, Foreign),
        (FOREIGN_ENDS, Foreign),
        (LOGINS, Call),
        (OTHER_KEYS, English),
    ];
    let parts = lists
        .into_iter()
        .flat_map(|(list, kind)| list.iter().flat_map(spellings).map(move |it| (it, kind)));
    parts.chain(OTHER_CALLS.iter().map(|&call| (call, Call)))
}

/// A word in each case that it is written in.
fn spellings(word: &&str) -> impl Iterator<Item = &'static str> + use<> {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    let mut spellings = vec![word.to_string(), first.to_uppercase() + rest, word.to_uppercase()];
    spellings.dedup();
    spellings.into_iter().map(|it| &*it.leak())
}

/// The whole name of which `cue` is a part. In Chinese and Japanese no space ends a word, so
/// there it ends with the cue.
pub fn around(text: &str, cue: Range<usize>) -> Range<usize> {
    let name = names::around(text, cue.clone());
    let is_unspaced = text[cue.start..].starts_with(|c: char| c >= '\u{e00}' && c != '\u{1ea9}');
    let end = if is_unspaced && !text[cue.end..].starts_with('_') { cue.end } else { name.end };

    let is_lead = |lead: &&str| text[..name.start].ends_with(*lead);
    let lead = ["mot ", "Mot ", "mật ", "Mật ", "kata ", "Kata "].into_iter().find(is_lead);
    name.start - lead.map_or(0, |it| it.len())..end
}

/// None if the name does not speak of a credential in any language.
pub fn read(text: &str) -> Option<Name<'_>> {
    let known = Name::read(text).filter(|name| name.threshold != Threshold::Random);
    known.or_else(|| foreign(text)).or_else(|| hint(text))
}

/// Whether any word of a line is such a name.
pub fn is_in(line: &str) -> bool {
    words(line).any(|word| PASSWORDS.contains(&word.as_str()) || KEYS.contains(&word.as_str()))
}

pub fn foreign(text: &str) -> Option<Name<'_>> {
    let plain: String =
        text.chars().take(100).filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect();
    let is_word =
        |name: &str| !name.is_ascii() || name.len() > 7 || words(text).any(|word| word == name);
    let find = |names: &[&'static str]| {
        names.iter().copied().find(|name| plain.contains(name) && is_word(name))
    };
    let threshold = match (find(FOREIGN_PASSWORDS), find(FOREIGN_KEYS)) {
        (Some(name), _) if plain.ends_with(name) || names::is_upper_case(text) => Threshold::Any,
        (Some(_), _) | (_, Some("clave")) => Threshold::Mixed,
        (None, key) => key.map(|_| Threshold::Random)?,
    };
    Some(Name { text, threshold })
}

/// What a call such as `smtp.login(` says of its arguments.
pub fn of_call(text: &str) -> Option<Name<'_>> {
    let is_login = words(text).last().is_some_and(|last| LOGINS.contains(&last.as_str()));
    (is_login || OTHER_CALLS.iter().any(|call| text.ends_with(call)))
        .then_some(Name { text, threshold: Threshold::Mixed })
}

/// A name with a credential's word anywhere in it, such as `PASSWORD_ADMIN` or `apiKeyStripe`.
fn hint(text: &str) -> Option<Name<'_>> {
    if OTHER_KEYS.iter().any(|key| key.eq_ignore_ascii_case(text)) {
        return Some(Name { text, threshold: Threshold::Random });
    }
    let words: Vec<_> = words(text).take(20).collect();
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    if ATTRIBUTES.contains(&words.last()?.as_str())
        || has(&["public", "pub", "cache", "idempotency"])
    {
        return None;
    }
    // `KEY_ESCAPE` is on a keyboard.
    if words.split_last()?.1.iter().any(|word| word == "key") && !has(KINDS) && !has(PASSWORDS) {
        return None;
    }
    let threshold =
        if has(PASSWORDS) { Threshold::Mixed } else { has(KEYS).then_some(Threshold::Random)? };
    Some(Name { text, threshold })
}

/// Whether a word says that what follows it is something else than a secret.
pub fn is_attribute(word: &str) -> bool {
    let mut attributes = ATTRIBUTES.iter().filter(|it| **it != "user").chain(&["commit"]);
    attributes.any(|it| it.eq_ignore_ascii_case(word))
}
