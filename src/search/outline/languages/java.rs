use tree_sitter::Node;

use super::{Bodies, Kind, Step, Syntax, holder, is_signature, leaf, name};

pub const SYNTAX: Syntax = Syntax { rule, bodies: Bodies::Braced(is_signature) };

fn rule<'tree>(node: Node<'tree>, _: &str) -> Step<'tree> {
    match node.kind() {
        "line_comment" | "block_comment" => Step::Lead,
        "class_declaration" | "record_declaration" => holder(Kind::Class, name(node), node),
        "interface_declaration" | "annotation_type_declaration" => {
            holder(Kind::Interface, name(node), node)
        }
        "enum_declaration" => holder(Kind::Enum, name(node), node),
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
        "class_body" | "interface_body" | "annotation_type_body" => Step::Enter,
        "enum_body" | "enum_body_declarations" => Step::Enter,
        _ => Step::Skip,
    }
}
