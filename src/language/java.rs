use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::{C_STYLE, SLASHED};
use super::visit::{Visit, leaf, name, with_members};

pub const LANGUAGES: &[Language] = &[
    JAVA,
    Language { endings: &["groovy"], grammar: None, layout: Layout::Strict(&SLASHED), ..JAVA },
];

const JAVA: Language = Language {
    endings: &["java"],
    grammar: Some(Grammar::new(|| tree_sitter_java::LANGUAGE.into(), rule)),
    layout: Layout::Free(&C_STYLE),
    family: Some("java"),
    manifests: MANIFESTS,
    ..CODE
};

pub const MANIFESTS: &[&str] = &["pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"];

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        "line_comment" | "block_comment" => Visit::Preamble,
        "class_declaration" | "record_declaration" => with_members(Kind::Class, name(node), node),
        "interface_declaration" | "annotation_type_declaration" => {
            with_members(Kind::Interface, name(node), node)
        }
        "enum_declaration" => with_members(Kind::Enum, name(node), node),
        "method_declaration" | "annotation_type_element_declaration" => {
            leaf(Kind::Method, name(node))
        }
        "constructor_declaration" | "compact_constructor_declaration" => {
            leaf(Kind::Method, name(node))
        }
        "field_declaration" | "constant_declaration" => {
            leaf(Kind::Field, node.child_by_field_name("declarator").and_then(name))
        }
        "enum_constant" => leaf(Kind::Field, name(node)),
        "class_body" | "interface_body" | "annotation_type_body" => Visit::Enter,
        "enum_body" | "enum_body_declarations" => Visit::Enter,
        _ => Visit::Skip,
    }
}
