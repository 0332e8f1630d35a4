//! What a language's file says about it.

use std::borrow::Cow;

use tree_sitter::Node;

use super::lexicon::Lexicon;
use super::visit::Visit;

/// The files of some endings. A dialect is declared as its language, with what differs.
pub struct Language {
    pub endings: &'static [&'static str],
    /// Files of these are outlined, and nothing else is concluded from their ending.
    pub rare_endings: &'static [&'static str],
    /// Those that a `#!` line may name.
    pub interpreters: &'static [&'static str],
    pub content: Content,
    /// In prose, a word of such an ending is surely a file's name.
    pub is_well_known: bool,
    pub grammar: Option<Grammar>,
    /// Stored anchors are hashes of tokens, so none is found again once this changes to or from
    /// [`Layout::Free`], or its lexicon does.
    pub layout: Layout,
    /// The chief ending of the languages that can use each other's definitions.
    pub family: Option<&'static str>,
    /// A bare name is never a method, and another file's must be imported.
    pub has_explicit_names: bool,
    /// The ends of its manifests' names, the most telling first.
    pub manifests: &'static [&'static str],
}

/// Code of which only the ending is known.
pub const CODE: Language = Language {
    endings: &[],
    rare_endings: &[],
    interpreters: &[],
    content: Content::Code,
    is_well_known: true,
    grammar: None,
    layout: Layout::Unknown,
    family: None,
    has_explicit_names: false,
    manifests: &[],
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Code,
    /// Settings that are written as code.
    Settings,
    /// Settings or data whose outline is their keys.
    Keys,
    /// Stubs, tasks and the like, which are no part of the program.
    Auxiliary,
}

/// What reformatting may change.
#[derive(Clone, Copy)]
pub enum Layout {
    /// Tokens may be spaced and wrapped freely.
    Free(&'static Lexicon),
    /// Lines must stay whole, as the lexicon is only good enough to tell comments from code.
    Strict(&'static Lexicon),
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Grammar {
    pub load: fn() -> tree_sitter::Language,
    pub rule: Rule,
    /// Takes out of a text what would slow the parser down or mislead it. Every line keeps its number.
    pub simplify: fn(&str) -> Cow<'_, str>,
}

/// Says what a node is, given the text that it was parsed from.
type Rule = for<'tree> fn(Node<'tree>, &str) -> Visit<'tree>;

impl Grammar {
    pub const fn new(load: fn() -> tree_sitter::Language, rule: Rule) -> Self {
        Self { load, rule, simplify: |text| Cow::Borrowed(text) }
    }
}
