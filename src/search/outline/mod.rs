//! Outlines: the definitions in a source file, the keys of a settings file, or a page's headings.
//!
//! An outline is made on demand and never stored, so nothing here has a start-up cost: each
//! language is a `match` on node kinds, where a tree-sitter query would first have to be compiled.

mod cache;
mod calls;
mod definition;
mod markdown;
mod mentions;
mod parse;
mod regions;
mod sql;
#[cfg(test)]
mod tests;
mod walk;

pub(super) use cache::OutlineCache;
pub use calls::calls;
pub(super) use definition::without_call;
pub use definition::{Definition, Outline};
pub use mentions::{Mention, Syntax, mentions};
pub use parse::is_parseable;
use regions::{Region, regions};
pub(super) use sql::created_name;

pub use crate::language::Kind;
use crate::language::{grammar_of, holds_keys};
use crate::workspace::Document;

/// The definitions in a document. It is empty for other kinds of text, and for files that are
/// minified or too large to parse quickly.
pub fn outline(document: &Document) -> Outline {
    let mut definitions = Vec::new();
    for Region { extension, text, lines_before } in regions(document) {
        let found = match (extension.as_str(), grammar_of(&extension, text)) {
            (_, Some(grammar)) => walk::definitions(&grammar, &(grammar.simplify)(text)),
            ("md" | "markdown" | "mdx", _) => markdown::sections(text),
            ("sql", _) if is_parseable(text) => sql::definitions(text),
            _ => Vec::new(),
        };

        let earlier = definitions.len();
        definitions.extend(found.into_iter().map(|it| Definition {
            start_line: it.start_line + lines_before,
            name_line: it.name_line + lines_before,
            end_line: it.end_line + lines_before,
            parent: it.parent.map(|index| index + earlier),
            ..it
        }));
    }
    Outline { definitions }
}

/// Whether [`outline`] can tell this document's definitions.
pub fn has_outline(document: &Document) -> bool {
    let is_known = |Region { extension, text, .. }: Region<'_>| {
        matches!(extension.as_str(), "md" | "markdown" | "mdx" | "sql")
            || grammar_of(&extension, text).is_some()
    };
    is_parseable(document.text()) && regions(document).into_iter().any(is_known)
}

/// Whether a document's outline is of code, and not of keys or headings.
pub fn has_code_outline(document: &Document) -> bool {
    let is_code = |it: &Region<'_>| grammar_of(&it.extension, it.text).is_some();
    is_parseable(document.text())
        && !holds_keys(&document.path)
        && regions(document).iter().any(is_code)
}
