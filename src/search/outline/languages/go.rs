use tree_sitter::Node;

use super::{Bodies, Kind, Step, Syntax, holder, innermost, leaf, name};

pub const SYNTAX: Syntax =
    Syntax { rule, bodies: Bodies::Braced(|line| line.starts_with("func ")) };

fn rule<'tree>(node: Node<'tree>, _: &str) -> Step<'tree> {
    match node.kind() {
        "comment" => Step::Lead,
        "function_declaration" | "method_elem" => leaf(Kind::Function, name(node)),
        "method_declaration" => name(node).map_or(Step::Skip, |name| Step::Define {
            kind: Kind::Method,
            name,
            owner: receiver_type(node),
            members: None,
        }),
        "type_spec" | "type_alias" => match node.child_by_field_name("type").map(|it| it.kind()) {
            Some("struct_type") => leaf(Kind::Struct, name(node)),
            Some("interface_type") => holder(Kind::Interface, name(node), node),
            _ => leaf(Kind::Type, name(node)),
        },
        "const_spec" | "var_spec" => leaf(Kind::Constant, name(node)),
        "type_declaration" | "const_declaration" | "var_declaration" => Step::Enter,
        "var_spec_list" | "interface_type" => Step::Enter,
        _ => Step::Skip,
    }
}

/// `Stack` in `func (s *Stack[T]) Push()`.
fn receiver_type(method: Node<'_>) -> Option<Node<'_>> {
    let parameter = method.child_by_field_name("receiver")?.named_child(0)?;
    let written = parameter.child_by_field_name("type")?;
    let pointee = if written.kind() == "pointer_type" { written.named_child(0)? } else { written };
    Some(innermost(pointee, "type"))
}
