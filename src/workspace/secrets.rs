//! Which files hold secrets, and which pieces of other files do.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// What stands in for a secret. It is one rare character repeated, so that a search can tell
/// whether its pattern could match a mask.
pub const MASK: &str = "████████";

#[rustfmt::skip]
const SECRET_NAMES: &[&str] = &[
    ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd", ".s3cfg",
    ".git-credentials", ".vault-token", ".dockercfg", ".boto", ".dev.vars", ".flaskenv", "kubeconfig",
    "credentials", "credentials.json", "credentials.toml", "credentials.yml", "credentials.yaml",
    "credentials.tfrc.json", "application_default_credentials.json",
    "secrets.json", "secrets.toml", "secrets.yml", "secrets.yaml",
];
const SECRET_ENDINGS: &[&str] =
    &["pem", "key", "p8", "p12", "pfx", "jks", "keystore", "ppk", "kdbx", "tfstate"];
const SSH_KEYS: &[&str] = &["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const SECRET_FOLDERS: &[&str] = &[".ssh", ".aws", ".gnupg", ".kube", ".azure"];
const SAMPLE_WORDS: &[&str] = &["example", "sample", "template", "dist"];
/// What editors and people append to a file's name to keep a copy of it.
const COPY_ENDINGS: &[&str] = &["~", ".bak", ".backup", ".old", ".orig", ".save"];

/// Whether a file is never read, by its name alone. Case is ignored, as some file systems do.
pub fn is_secret_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let name = COPY_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name);
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    if ending == "env" || [".env.", ".env-", ".env_"].iter().any(|start| name.starts_with(start)) {
        return !name.split(['.', '-', '_']).any(|word| SAMPLE_WORDS.contains(&word));
    }
    SECRET_NAMES.contains(&name)
        || SECRET_ENDINGS.contains(&ending)
        || (ending.is_empty() && SSH_KEYS.iter().any(|key| name.starts_with(key)))
        || (name == "config.json" && path.ends_with(".docker/config.json"))
}

/// Whether everything in a folder of this name is a secret.
pub fn is_secret_folder(name: &str) -> bool {
    SECRET_FOLDERS.iter().any(|folder| folder.eq_ignore_ascii_case(name))
}

/// Replaces private keys and well-known token shapes. Every line keeps its number.
pub fn mask(text: &str) -> Cow<'_, str> {
    let ranges = masked_ranges(text);
    if ranges.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for range in ranges {
        masked.push_str(&text[copied..range.start]);
        for line in text[range.clone()].split_inclusive('\n') {
            let content = line.trim_end_matches(['\r', '\n']);
            masked.push_str(if content.is_empty() { "" } else { MASK });
            masked.push_str(&line[content.len()..]);
        }
        copied = range.end;
    }
    Cow::Owned(masked + &text[copied..])
}

/// The bytes of unmasked text that [`mask`] replaces, in order.
pub fn masked_ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut from = 0;
    while let Some(found) = SECRET_START.find_at(text, from) {
        let range = match found.as_str().starts_with("-----") {
            true => found.end()..found.end() + key_length(&text[found.end()..]),
            false => found.range(),
        };
        from = range.end;
        if !range.is_empty() {
            ranges.push(range);
        }
    }
    ranges
}

static SECRET_START: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = [
        r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----",
        r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
        r"gh[pousr]_[A-Za-z0-9]{30,}",
        r"github_pat_\w{22,}",
        r"glpat-[\w-]{20,}",
        r"sk-(?:ant|proj|or|svcacct|admin)-[\w-]{20,}",
        r"sk-[A-Za-z0-9]{32,}",
        r"[sr]k_live_[A-Za-z0-9]{16,}",
        r"xox[abeprs]-[A-Za-z0-9-]{10,}",
        r"hooks\.slack\.com/services/[\w/]{20,}",
        r"AIza[\w-]{35,}",
        r"GOCSPX-[\w-]{20,}",
        r"npm_[A-Za-z0-9]{36,}",
        r"pypi-AgE[\w-]{20,}",
        r"hf_[A-Za-z0-9]{34,}",
        r"AGE-SECRET-KEY-1[A-Z0-9]{20,}",
        r"eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}",
    ];
    Regex::new(&format!("(?-u:{})", shapes.join("|"))).expect("the shapes are valid")
});

/// How much of the text after a key's header is the key. Code that only names the header has none.
fn key_length(after_header: &str) -> usize {
    let has_base64 = |text: &str| {
        let outside = |c: char| !c.is_ascii_alphanumeric() && !matches!(c, '+' | '/' | '=');
        text.split(outside).any(|run| run.len() >= 40)
    };
    let next_header = after_header.find("-----BEGIN ").unwrap_or(after_header.len());
    let rest = &after_header[..next_header];
    if let Some(end) = rest.find("-----END ") {
        let is_code = ["(", ";", " = "].iter().any(|sign| rest[..end].contains(sign));
        return if has_base64(&rest[..end]) || !is_code { end } else { 0 };
    }
    // A key that was cut off has no footer: take the lines that look like one.
    let is_key_line = |line: &str| {
        has_base64(line)
            || !line.trim().contains(' ')
            || line.contains("Proc-Type:")
            || line.contains("DEK-Info:")
    };
    let mut lines = rest.split_inclusive('\n');
    let first = lines.next().map_or(0, str::len);
    let length = first + lines.take_while(|line| is_key_line(line)).map(str::len).sum::<usize>();
    let is_bare_header = rest[..first].trim().is_empty();
    if is_bare_header || has_base64(&rest[..length]) { length } else { 0 }
}
