use tree_sitter::Node;

use super::{Bodies, Kind, Step, Syntax, holder, leaf, name};

pub const SYNTAX: Syntax = Syntax { rule, bodies: Bodies::Indented };

fn rule<'tree>(node: Node<'tree>, _: &str) -> Step<'tree> {
    match node.kind() {
        "comment" | "decorator" => Step::Lead,
        "function_definition" => leaf(Kind::Function, name(node)),
        "class_definition" => holder(Kind::Class, name(node), node),
        "assignment" => {
            let target = node.child_by_field_name("left");
            leaf(Kind::Constant, target.filter(|it| it.kind() == "identifier"))
        }
        "type_alias_statement" => leaf(Kind::Type, node.child_by_field_name("left")),
        "decorated_definition" | "block" | "expression_statement" => Step::Enter,
        "if_statement" | "elif_clause" | "else_clause" => Step::Enter,
        "try_statement" | "except_clause" | "finally_clause" => Step::Enter,
        _ => Step::Skip,
    }
}
