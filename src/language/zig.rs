use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::SLASHED;
use super::visit::{Visit, child, leaf, name, source, with_members};

pub const LANGUAGES: &[Language] = &[Language {
    endings: &["zig"],
    grammar: Some(Grammar::new(|| tree_sitter_zig::LANGUAGE.into(), rule)),
    layout: Layout::Strict(&SLASHED),
    ..CODE
}];

fn rule<'tree>(node: Node<'tree>, text: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" => Visit::Preamble,
        "function_declaration" => with_members(Kind::Function, name(node), node),
        "variable_declaration" => variable(node, text),
        "container_field" => leaf(Kind::Field, name(node)),
        // A generic type is a function that returns a struct.
        "block" | "expression_statement" | "return_expression" => Visit::Enter,
        "struct_declaration" | "union_declaration" => Visit::Enter,
        _ => Visit::Skip,
    }
}

/// A type is the value of a constant: `const Point = struct { … };`.
fn variable<'tree>(node: Node<'tree>, text: &str) -> Visit<'tree> {
    let target = child(node, "identifier");
    let Some(value) = node.named_children(&mut node.walk()).last() else { return Visit::Skip };
    match value.kind() {
        "struct_declaration" | "union_declaration" | "opaque_declaration" => {
            with_members(Kind::Struct, target, value)
        }
        "enum_declaration" | "error_set_declaration" => with_members(Kind::Enum, target, value),
        _ if source(value, text).starts_with("@import(") => Visit::Skip,
        _ => leaf(Kind::Constant, target),
    }
}
