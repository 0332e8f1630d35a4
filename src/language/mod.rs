//! What is known of each language: its endings, grammar, comments, strings and manifests.
//!
//! To add one, copy `go.rs`, and list it here.

mod c;
mod csharp;
mod dart;
mod declaration;
mod elixir;
mod go;
mod hcl;
mod java;
mod javascript;
mod keys;
mod kind;
mod kotlin;
pub mod lexicon;
mod lua;
mod others;
mod php;
mod protobuf;
mod python;
mod ruby;
mod rust;
mod scala;
mod shell;
mod swift;
mod visit;
mod zig;

pub use declaration::{Content, Grammar, Language, Layout};
pub use kind::Kind;
pub use visit::Visit;

const ALL: &[&[Language]] = &[
    c::LANGUAGES,
    csharp::LANGUAGES,
    dart::LANGUAGES,
    elixir::LANGUAGES,
    go::LANGUAGES,
    hcl::LANGUAGES,
    java::LANGUAGES,
    javascript::LANGUAGES,
    keys::LANGUAGES,
    kotlin::LANGUAGES,
    lua::LANGUAGES,
    others::LANGUAGES,
    php::LANGUAGES,
    protobuf::LANGUAGES,
    python::LANGUAGES,
    ruby::LANGUAGES,
    rust::LANGUAGES,
    scala::LANGUAGES,
    shell::LANGUAGES,
    swift::LANGUAGES,
    zig::LANGUAGES,
];

pub fn of(ending: &str) -> Option<&'static Language> {
    all().find(|it| it.endings.contains(&ending))
}

pub fn of_any_case(ending: &str) -> Option<&'static Language> {
    all().find(|it| it.endings.iter().any(|known| known.eq_ignore_ascii_case(ending)))
}

pub fn of_interpreter(program: &str) -> Option<&'static Language> {
    all().find(|it| it.interpreters.contains(&program))
}

pub fn grammar_of(ending: &str, text: &str) -> Option<Grammar> {
    if ending == "h" && !c::is_cpp_header(text) {
        return Some(c::C_HEADER);
    }
    of(ending).or_else(|| all().find(|it| it.rare_endings.contains(&ending)))?.grammar
}

/// Whether a file is one of settings or data, whose outline is its keys.
pub fn holds_keys(path: &str) -> bool {
    let language = path.rsplit_once('.').and_then(|(_, ending)| of(ending));
    language.is_some_and(|it| it.content == Content::Keys)
}

/// A language comes before its dialects, so it wins where they inherit its interpreters or rare endings.
fn all() -> impl Iterator<Item = &'static Language> {
    ALL.iter().copied().flatten()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    #[test]
    fn no_ending_is_declared_twice() {
        let mut seen = HashSet::new();
        for ending in super::all().flat_map(|it| it.endings) {
            assert!(seen.insert(ending), "{ending}");
        }
    }
}
