use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::C_STYLE;
use super::visit::{Visit, child, innermost, leaf, name, with_members};

pub const LANGUAGES: &[Language] = &[Language {
    endings: &["swift"],
    grammar: Some(Grammar::new(|| tree_sitter_swift::LANGUAGE.into(), rule)),
    layout: Layout::Free(&C_STYLE),
    manifests: &["Package.swift"],
    ..CODE
}];

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" | "multiline_comment" => Visit::Preamble,
        "class_declaration" => {
            let kind = match node.child_by_field_name("declaration_kind").map(|it| it.kind()) {
                Some("struct") => Kind::Struct,
                Some("enum") => Kind::Enum,
                Some("extension") => Kind::Impl,
                _ => Kind::Class,
            };
            with_members(kind, name(node), node)
        }
        "protocol_declaration" => with_members(Kind::Interface, name(node), node),
        "function_declaration" | "protocol_function_declaration" | "init_declaration" => {
            with_members(Kind::Function, name(node), node)
        }
        "deinit_declaration" => leaf(Kind::Method, child(node, "deinit")),
        "subscript_declaration" => leaf(Kind::Method, child(node, "subscript")),
        "property_declaration" | "protocol_property_declaration" => {
            leaf(Kind::Constant, name(node).map(|it| innermost(it, "bound_identifier")))
        }
        "macro_declaration" => leaf(Kind::Macro, child(node, "simple_identifier")),
        "enum_entry" => leaf(Kind::Field, name(node)),
        "typealias_declaration" | "associatedtype_declaration" => leaf(Kind::Type, name(node)),
        "class_body" | "enum_class_body" | "protocol_body" => Visit::Enter,
        "function_body" | "statements" => Visit::EnterCode,
        _ => Visit::Skip,
    }
}
