//! The strings that stand at or near any secret, and what reads the text at each.

use std::ops::Range;
use std::sync::LazyLock;

use super::seeker::Seeker;
use super::{assignments, commands, kubernetes, names, outer, private_keys, tokens, web};

/// Finds a secret from the place just after its cue.
type SecretFinder = fn(&str, usize) -> Option<Range<usize>>;

#[rustfmt::skip]
const NAME_PARTS: &[&str] = &[
    "pass", "Pass", "PASS", "pwd", "Pwd", "PWD", "_pw", "_PW", "rootpw", "psk", "PSK", "secret",
    "Secret", "SECRET", "token", "Token", "TOKEN", "key", "Key", "KEY", "auth", "Auth", "AUTH",
    "credential", "Credential", "CREDENTIAL", "salt", "Salt", "SALT", "sessionid",
];
const READERS: &[(&str, SecretFinder)] = &[
    (private_keys::HEADER_START, private_keys::body),
    ("://", web::in_url),
    ("@tcp(", web::before_host),
    (":thin:", web::in_oracle_url),
    ("Bearer ", web::after_scheme),
    ("Basic ", web::after_scheme),
    ("sig=", web::signature),
    ("Signature=", web::signature),
    ("IDENTIFIED ", commands::identified_by),
    ("identified ", commands::identified_by),
    ("chpasswd", commands::piped_account),
];

enum SecretCue {
    NamePart,
    Token(tokens::Shape),
    Program(&'static [&'static str]),
    Manifest,
    Other(SecretFinder),
    Outer(outer::Cue),
}

static CUES: LazyLock<Seeker<SecretCue>> = LazyLock::new(|| {
    let names = NAME_PARTS.iter().map(|&part| (part, SecretCue::NamePart));
    let tokens = tokens::shapes().map(|shape| (shape.prefix, SecretCue::Token(shape)));
    let programs =
        commands::OPTIONS.iter().map(|&(name, options)| (name, SecretCue::Program(options)));
    let others = READERS.iter().map(|&(cue, reader)| (cue, SecretCue::Other(reader)));
    let manifest = (kubernetes::KIND, SecretCue::Manifest);
    let inner = names.chain(tokens).chain(programs).chain(others).chain([manifest]);

    // The inner masks need their cues in order. The others are sought by their rarest part.
    let outer = outer::cues()
        .map(|(string, cue)| (string, outer::rarest_part(string), SecretCue::Outer(cue)));
    Seeker::new(inner.map(|(string, cue)| (string, 0, cue)).chain(outer))
});

/// The inner masks of a text, in no order. They may overlap. The same pass finds the outer masks' cues.
pub fn find_secrets(
    text: &str,
    mut outer: impl FnMut(Range<usize>, outer::Cue),
) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut manifests = kubernetes::Manifests::default();
    // No name or token is read twice, which keeps the time linear.
    let (mut names_end, mut tokens_end) = (0, 0);

    CUES.each(text, |start, string, cue| {
        let end = start + string.len();
        match *cue {
            SecretCue::NamePart if start >= names_end => {
                let name = names::around(text, start..end);
                let secrets = assignments::secrets_of(text, name.clone());
                names_end = secrets.last().unwrap_or(&name).end;
                found.extend(secrets);
            }
            SecretCue::Token(shape) if start >= tokens_end => {
                found.extend(shape.token_at(text, start).inspect(|token| tokens_end = token.end));
            }
            SecretCue::NamePart | SecretCue::Token(_) => {}
            SecretCue::Program(options) => {
                found.extend(commands::option(text, string, options, end))
            }
            SecretCue::Manifest => found.extend(manifests.secrets(text, start)),
            SecretCue::Other(read) => found.extend(read(text, end)),
            SecretCue::Outer(cue) => outer(start..end, cue),
        }
    });
    found
}
