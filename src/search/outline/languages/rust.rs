use tree_sitter::Node;

use super::{Bodies, Kind, Step, Syntax, child, declares, holder, innermost, leaf, name, spelling};

pub const SYNTAX: Syntax = Syntax {
    rule,
    bodies: Bodies::Braced(|line| declares("fn", line) || line.starts_with(") ->")),
};

fn rule<'tree>(node: Node<'tree>, text: &str) -> Step<'tree> {
    match node.kind() {
        "line_comment" if spelling(node, text).starts_with("//!") => Step::Skip,
        "line_comment" | "block_comment" | "attribute_item" => Step::Lead,
        "function_item" | "function_signature_item" => leaf(Kind::Function, name(node)),
        "struct_item" | "union_item" => leaf(Kind::Struct, name(node)),
        "enum_item" => holder(Kind::Enum, name(node), node),
        "enum_variant" => leaf(Kind::Field, name(node)),
        "trait_item" => holder(Kind::Interface, name(node), node),
        "impl_item" => holder(Kind::Impl, Some(implemented_type(node)), node),
        "mod_item" if node.child_by_field_name("body").is_some() => {
            holder(Kind::Module, name(node), node)
        }
        "type_item" | "associated_type" => leaf(Kind::Type, name(node)),
        "const_item" | "static_item" => leaf(Kind::Constant, name(node)),
        "macro_definition" => leaf(Kind::Macro, name(node)),
        "macro_invocation" => child(node, "token_tree").map_or(Step::Skip, Step::Reparse),
        "declaration_list" | "enum_variant_list" | "foreign_mod_item" => Step::Enter,
        // What the inside of `cfg_if!` parses as.
        "expression_statement" | "if_expression" | "else_clause" | "block" => Step::Enter,
        _ => Step::Skip,
    }
}

/// `Stack` in `impl<T> Drop for &mut list::Stack<T>`.
fn implemented_type(node: Node<'_>) -> Node<'_> {
    innermost(innermost(node, "type"), "name")
}
