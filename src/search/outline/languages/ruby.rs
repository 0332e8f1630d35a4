use tree_sitter::Node;

use super::{Bodies, Kind, Step, Syntax, holder, leaf, name};

pub const SYNTAX: Syntax = Syntax { rule, bodies: Bodies::Kept };

fn rule<'tree>(node: Node<'tree>, _: &str) -> Step<'tree> {
    match node.kind() {
        "comment" => Step::Lead,
        "class" => holder(Kind::Class, name(node), node),
        "module" => holder(Kind::Module, name(node), node),
        "method" | "singleton_method" => leaf(Kind::Function, name(node)),
        "assignment" => {
            let target = node.child_by_field_name("left");
            leaf(Kind::Constant, target.filter(|it| it.kind() == "constant"))
        }
        "body_statement" | "singleton_class" | "if" | "unless" | "then" | "else" => Step::Enter,
        // `private def …` and `class_methods do … end`.
        "call" | "argument_list" | "do_block" => Step::Enter,
        _ => Step::Skip,
    }
}
