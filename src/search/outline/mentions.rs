//! What a name is at each place where it stands, as the syntax tree tells.

use std::iter::successors;
use std::ops::Range;

use tree_sitter::Node;

use super::parse::Parser;
use super::regions::{Region, regions};
use crate::language::{Grammar, Kind, Visit, grammar_of, holds_keys};
use crate::text::pattern;
use crate::workspace::Document;

/// Parts of the grammars' names for the tokens that hold text.
const TEXT_TOKENS: [&str; 7] =
    ["string", "str_", "content", "text", "heredoc", "regex", "template_"];

/// A longer call holds a callback, which says nothing of the call itself.
const MAX_CALL_LINES: u32 = 12;

/// In the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Syntax {
    Call,
    Reference,
    Import,
    Definition,
    /// In a text that has no tree of code: a template, a document or settings.
    Unparsed,
    String,
    Comment,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub syntax: Syntax,
    pub line: u32,
    /// The last line of a short call's arguments.
    pub last_line: u32,
    /// The definitions that hold it, outermost first.
    pub holders: Vec<String>,
}

/// One for each of `names`, which are bytes of the document's text.
pub fn mentions(document: &Document, names: &[Range<usize>]) -> Vec<Mention> {
    let unparsed = |name: &Range<usize>| {
        let line = document.line_at(name.start);
        Mention { syntax: Syntax::Unparsed, line, last_line: line, holders: Vec::new() }
    };
    let mut mentions: Vec<_> = names.iter().map(unparsed).collect();

    for Region { extension, text, .. } in regions(document) {
        let grammar = grammar_of(&extension, text).filter(|_| !holds_keys(&document.path));
        let Some(grammar) = grammar else { continue };
        let Some(tree) = Parser::new(&grammar).parse(text) else { continue };

        let offset = text.as_ptr().addr() - document.text().as_ptr().addr();
        for (name, mention) in names.iter().zip(&mut mentions) {
            if offset <= name.start && name.end <= offset + text.len() {
                let name = name.start - offset..name.end - offset;
                mention.read(tree.root_node(), name, text, &grammar);
            }
        }
    }
    mentions
}

impl Mention {
    fn read(&mut self, root: Node<'_>, name: Range<usize>, text: &str, grammar: &Grammar) {
        let Some(leaf) = root.descendant_for_byte_range(name.start, name.end) else { return };
        let outward: Vec<_> = successors(Some(root), |it| it.child_with_descendant(leaf)).collect();
        let outward = outward.into_iter().rev();

        let mut is_defined = false;
        for node in outward.clone() {
            let (kind, own, owner) = match (grammar.rule)(node, text) {
                Visit::Define { kind, name, owner, .. } => (kind, name, owner),
                Visit::Clause(name) => (Kind::Function, name, None),
                _ => continue,
            };
            if own.start_byte() <= name.start && own.end_byte() == name.end {
                is_defined = true;
            } else if !matches!(kind, Kind::Constant | Kind::Field) {
                self.holders.insert(0, text[own.byte_range()].to_owned());
            }
            self.holders.splice(..0, owner.map(|it| text[it.byte_range()].to_owned()));
        }

        let is_import = |it: Node| {
            it.kind().contains("import")
                || matches!(it.kind(), "use_declaration" | "using_directive")
        };
        // An outline leaves out the fields of a struct.
        is_defined |= leaf.kind() == "field_identifier"
            && leaf.parent().is_some_and(|it| it.kind() == "field_declaration");
        self.syntax = match leaf.kind() {
            _ if outward.clone().any(|it| it.kind().contains("comment")) => Syntax::Comment,
            kind if TEXT_TOKENS.iter().any(|part| kind.contains(part)) => Syntax::String,
            _ if is_defined => Syntax::Definition,
            _ if outward.clone().any(is_import) => Syntax::Import,
            _ if is_called(leaf, &text[name.end..]) => Syntax::Call,
            _ => Syntax::Reference,
        };

        let call = outward.into_iter().find(|it| it.end_byte() > name.end);
        let more = call.map_or(0, |it| (it.end_position().row - leaf.end_position().row) as u32);
        if self.syntax == Syntax::Call && more < MAX_CALL_LINES {
            self.last_line += more;
        }
    }
}

/// Looking for the bracket works in every grammar, and in Rust's macros, which are only tokens.
fn is_called(name: Node<'_>, after: &str) -> bool {
    pattern!(BRACKET, r"(?-u)^(?:!|\?\.|(?:::)?<[\w\[\]<>,.:'&?| ]+>)?\(");

    // Ruby, shells and markup need no brackets.
    let needs_none = |parent: Node| match parent.kind() {
        "command_name" => true,
        "jsx_opening_element" | "jsx_self_closing_element" => true,
        "call" => parent.child_by_field_name("method") == Some(name),
        _ => false,
    };
    BRACKET.is_match(after) || name.parent().is_some_and(needs_none)
}
