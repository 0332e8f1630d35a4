use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::{C_STYLE, Lexicon, long, raw, short};
use super::visit::{Visit, child, innermost, leaf, name, source, with_members};

pub const LANGUAGES: &[Language] = &[Language {
    endings: &["rs"],
    grammar: Some(Grammar::new(|| tree_sitter_rust::LANGUAGE.into(), rule)),
    layout: Layout::Free(&LEXICON),
    has_explicit_names: true,
    manifests: &["Cargo.toml"],
    ..CODE
}];

const LEXICON: Lexicon = Lexicon {
    strings: &[
        raw("r##\"", "\"##"),
        raw("br#\"", "\"#"),
        raw("r#\"", "\"#"),
        raw("r\"", "\""),
        long("\""),
        short("'"),
    ],
    lifetimes: true,
    ..C_STYLE
};

fn rule<'tree>(node: Node<'tree>, text: &str) -> Visit<'tree> {
    match node.kind() {
        "line_comment" if source(node, text).starts_with("//!") => Visit::Skip,
        "line_comment" | "block_comment" | "attribute_item" => Visit::Preamble,
        "function_item" => with_members(Kind::Function, name(node), node),
        "function_signature_item" => leaf(Kind::Function, name(node)),
        "struct_item" | "union_item" => leaf(Kind::Struct, name(node)),
        "enum_item" => with_members(Kind::Enum, name(node), node),
        "enum_variant" => leaf(Kind::Field, name(node)),
        "trait_item" => with_members(Kind::Interface, name(node), node),
        "impl_item" => with_members(Kind::Impl, Some(implemented_type(node)), node),
        "mod_item" if node.child_by_field_name("body").is_some() => {
            with_members(Kind::Module, name(node), node)
        }
        "type_item" | "associated_type" => leaf(Kind::Type, name(node)),
        "const_item" | "static_item" => leaf(Kind::Constant, name(node)),
        "macro_definition" => leaf(Kind::Macro, name(node)),
        "macro_invocation" => child(node, "token_tree").map_or(Visit::Skip, Visit::Reparse),
        "declaration_list" | "enum_variant_list" | "foreign_mod_item" => Visit::Enter,
        // What the inside of `cfg_if!` parses as.
        "expression_statement" | "if_expression" | "else_clause" | "block" => Visit::Enter,
        _ => Visit::Skip,
    }
}

/// `Stack` in `impl<T> Drop for &mut list::Stack<T>`.
fn implemented_type(node: Node<'_>) -> Node<'_> {
    innermost(innermost(node, "type"), "name")
}
