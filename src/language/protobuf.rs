use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::C_STYLE;
use super::visit::{Visit, child, leaf, with_members};

pub const LANGUAGES: &[Language] = &[Language {
    endings: &["proto"],
    grammar: Some(Grammar::new(|| tree_sitter_proto::LANGUAGE.into(), rule)),
    layout: Layout::Free(&C_STYLE),
    ..CODE
}];

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" => Visit::Preamble,
        "message" => with_members(Kind::Struct, child(node, "message_name"), node),
        "enum" => with_members(Kind::Enum, child(node, "enum_name"), node),
        "service" => with_members(Kind::Interface, child(node, "service_name"), node),
        "rpc" => leaf(Kind::Method, child(node, "rpc_name")),
        "field" | "map_field" | "oneof_field" | "enum_field" => {
            leaf(Kind::Field, child(node, "identifier"))
        }
        "message_body" | "enum_body" | "oneof" => Visit::Enter,
        _ => Visit::Skip,
    }
}
