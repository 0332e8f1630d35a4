use tree_sitter::Node;

use super::{Bodies, Kind, Step, Syntax, child, holder, is_signature, leaf, name};

pub const SYNTAX: Syntax = Syntax { rule, bodies: Bodies::Braced(is_signature) };

fn rule<'tree>(node: Node<'tree>, _: &str) -> Step<'tree> {
    match node.kind() {
        "comment" | "documentation_comment" => Step::Lead,
        "class_declaration" | "record_declaration" => holder(Kind::Class, name(node), node),
        "struct_declaration" => holder(Kind::Struct, name(node), node),
        "interface_declaration" => holder(Kind::Interface, name(node), node),
        "enum_declaration" => holder(Kind::Enum, name(node), node),
        "delegate_declaration" => leaf(Kind::Type, name(node)),
        "method_declaration" | "constructor_declaration" | "destructor_declaration" => {
            leaf(Kind::Method, name(node))
        }
        "operator_declaration" => leaf(Kind::Method, node.child_by_field_name("operator")),
        "indexer_declaration" => leaf(Kind::Method, child(node, "this")),
        "local_function_statement" => leaf(Kind::Function, name(node)),
        "property_declaration" | "event_declaration" | "enum_member_declaration" => {
            leaf(Kind::Field, name(node))
        }
        "field_declaration" | "event_field_declaration" => {
            let variables = child(node, "variable_declaration");
            let first = variables.and_then(|it| child(it, "variable_declarator"));
            leaf(Kind::Field, first.and_then(name))
        }
        "namespace_declaration" | "file_scoped_namespace_declaration" => Step::Enter,
        "declaration_list" | "enum_member_declaration_list" | "global_statement" => Step::Enter,
        "extension_declaration" | "extension_body" | "preproc_if" | "preproc_else" => Step::Enter,
        _ => Step::Skip,
    }
}
