use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::java;
use super::kind::Kind;
use super::lexicon::C_STYLE;
use super::visit::{Visit, leaf, name, with_members};

pub const LANGUAGES: &[Language] = &[Language {
    endings: &["scala"],
    rare_endings: &["sc"],
    grammar: Some(Grammar::new(|| tree_sitter_scala::LANGUAGE.into(), rule)),
    layout: Layout::Free(&C_STYLE),
    family: Some("java"),
    manifests: java::MANIFESTS,
    ..CODE
}];

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" | "block_comment" => Visit::Preamble,
        "class_definition" | "object_definition" | "given_definition" => {
            with_members(Kind::Class, name(node), node)
        }
        "trait_definition" => with_members(Kind::Interface, name(node), node),
        "enum_definition" => with_members(Kind::Enum, name(node), node),
        "simple_enum_case" | "full_enum_case" => leaf(Kind::Field, name(node)),
        "package_object" => with_members(Kind::Module, name(node), node),
        "function_definition" | "function_declaration" => {
            with_members(Kind::Function, name(node), node)
        }
        "val_definition" | "var_definition" | "val_declaration" | "var_declaration" => {
            let target = name(node).or(node.child_by_field_name("pattern"));
            leaf(Kind::Constant, target.filter(|it| it.kind() == "identifier"))
        }
        "type_definition" => leaf(Kind::Type, name(node)),
        "package_clause" | "extension_definition" | "enum_case_definitions" => Visit::Enter,
        "template_body" | "with_template_body" | "enum_body" => Visit::Enter,
        "block" | "indented_block" => Visit::Enter,
        _ => Visit::Skip,
    }
}
