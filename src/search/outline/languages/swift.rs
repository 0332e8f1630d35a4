use tree_sitter::Node;

use super::{Bodies, Kind, Step, Syntax, child, declares, holder, innermost, leaf, name};

pub const SYNTAX: Syntax = Syntax { rule, bodies: Bodies::Braced(|line| declares("func", line)) };

fn rule<'tree>(node: Node<'tree>, _: &str) -> Step<'tree> {
    match node.kind() {
        "comment" | "multiline_comment" => Step::Lead,
        "class_declaration" => {
            let kind = match node.child_by_field_name("declaration_kind").map(|it| it.kind()) {
                Some("struct") => Kind::Struct,
                Some("enum") => Kind::Enum,
                Some("extension") => Kind::Impl,
                _ => Kind::Class,
            };
            holder(kind, name(node), node)
        }
        "protocol_declaration" => holder(Kind::Interface, name(node), node),
        "function_declaration" | "protocol_function_declaration" | "init_declaration" => {
            leaf(Kind::Function, name(node))
        }
        "deinit_declaration" => leaf(Kind::Method, child(node, "deinit")),
        "subscript_declaration" => leaf(Kind::Method, child(node, "subscript")),
        "property_declaration" | "protocol_property_declaration" => {
            leaf(Kind::Constant, name(node).map(|it| innermost(it, "bound_identifier")))
        }
        "macro_declaration" => leaf(Kind::Macro, child(node, "simple_identifier")),
        "enum_entry" => leaf(Kind::Field, name(node)),
        "typealias_declaration" | "associatedtype_declaration" => leaf(Kind::Type, name(node)),
        "class_body" | "enum_class_body" | "protocol_body" => Step::Enter,
        _ => Step::Skip,
    }
}
