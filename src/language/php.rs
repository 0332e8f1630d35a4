use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::SLASHED;
use super::visit::{Visit, child, leaf, name, with_members};

pub const LANGUAGES: &[Language] = &[Language {
    endings: &["php"],
    grammar: Some(Grammar::new(|| tree_sitter_php::LANGUAGE_PHP.into(), rule)),
    layout: Layout::Strict(&SLASHED),
    manifests: &["composer.json"],
    ..CODE
}];

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" => Visit::Preamble,
        "class_declaration" => with_members(Kind::Class, name(node), node),
        "interface_declaration" | "trait_declaration" => {
            with_members(Kind::Interface, name(node), node)
        }
        "enum_declaration" => with_members(Kind::Enum, name(node), node),
        "function_definition" | "method_declaration" => leaf(Kind::Function, name(node)),
        "const_declaration" => {
            leaf(Kind::Constant, child(node, "const_element").and_then(|it| child(it, "name")))
        }
        "property_declaration" => leaf(Kind::Field, child(node, "property_element").and_then(name)),
        "enum_case" => leaf(Kind::Field, name(node)),
        "namespace_definition" | "declaration_list" | "enum_declaration_list" => Visit::Enter,
        // `if (!function_exists(…)) { function … }`.
        "if_statement" | "compound_statement" => Visit::Enter,
        _ => Visit::Skip,
    }
}
