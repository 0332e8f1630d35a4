use tree_sitter::Node;

use super::{Bodies, Kind, Step, Syntax, child, declares, holder, leaf, name};

pub const SYNTAX: Syntax =
    Syntax { rule, bodies: Bodies::Braced(|line| declares("function", line)) };

fn rule<'tree>(node: Node<'tree>, _: &str) -> Step<'tree> {
    match node.kind() {
        "comment" => Step::Lead,
        "class_declaration" => holder(Kind::Class, name(node), node),
        "interface_declaration" | "trait_declaration" => holder(Kind::Interface, name(node), node),
        "enum_declaration" => holder(Kind::Enum, name(node), node),
        "function_definition" | "method_declaration" => leaf(Kind::Function, name(node)),
        "const_declaration" => {
            leaf(Kind::Constant, child(node, "const_element").and_then(|it| child(it, "name")))
        }
        "property_declaration" => leaf(Kind::Field, child(node, "property_element").and_then(name)),
        "enum_case" => leaf(Kind::Field, name(node)),
        "namespace_definition" | "declaration_list" | "enum_declaration_list" => Step::Enter,
        // `if (!function_exists(…)) { function … }`.
        "if_statement" | "compound_statement" => Step::Enter,
        _ => Step::Skip,
    }
}
