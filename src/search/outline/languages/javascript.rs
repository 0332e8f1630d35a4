//! JavaScript and TypeScript. Function bodies are entered, since closures often serve as modules.

use tree_sitter::Node;

use super::{Bodies, Kind, Step, Syntax, holder, leaf, name, spelling};

pub const SYNTAX: Syntax = Syntax { rule, bodies: Bodies::Braced(is_control_flow) };

fn rule<'tree>(node: Node<'tree>, text: &str) -> Step<'tree> {
    let field = |field| node.child_by_field_name(field);
    match node.kind() {
        "comment" | "decorator" => Step::Lead,
        "function_declaration" | "generator_function_declaration" | "method_definition" => {
            holder(Kind::Function, name(node), node)
        }
        "function_signature" | "method_signature" | "abstract_method_signature" => {
            leaf(Kind::Function, name(node))
        }
        "class_declaration" | "abstract_class_declaration" | "class" => {
            holder(Kind::Class, name(node), node)
        }
        "interface_declaration" => holder(Kind::Interface, name(node), node),
        "enum_declaration" => holder(Kind::Enum, name(node), node),
        "enum_assignment" | "property_signature" => leaf(Kind::Field, name(node)),
        "type_alias_declaration" => leaf(Kind::Type, name(node)),
        "internal_module" | "module" => {
            holder(Kind::Module, name(node).filter(|it| it.kind() != "string"), node)
        }
        "variable_declarator" | "public_field_definition" | "field_definition" => {
            let target = name(node).or(field("property"));
            match (target.filter(|it| it.kind().ends_with("identifier")), field("value")) {
                (_, Some(value)) if spelling(value, text).starts_with("require(") => Step::Skip,
                (None, _) => Step::Skip,
                (target, Some(value)) => {
                    bound(target, value).unwrap_or(leaf(Kind::Constant, target))
                }
                (target, None) => leaf(Kind::Constant, target),
            }
        }
        "assignment_expression" => assignment(node, text).unwrap_or(Step::Skip),
        "pair" => field("key")
            .filter(|key| key.kind() == "property_identifier")
            .zip(field("value").filter(|value| value.kind() != "object"))
            .and_then(|(key, value)| bound(Some(key), value))
            .unwrap_or(Step::Skip),
        "function_expression" => holder(Kind::Function, name(node), node),
        "export_statement" | "lexical_declaration" | "variable_declaration" => Step::Enter,
        "ambient_declaration" | "class_body" | "interface_body" | "enum_body" => Step::Enter,
        "statement_block" | "expression_statement" | "object" => Step::Enter,
        // Wrappers around a whole file: `(function () { … })()` and `define(() => { … })`.
        "call_expression" | "arguments" | "parenthesized_expression" => Step::Enter,
        "arrow_function" | "unary_expression" => Step::Enter,
        _ => Step::Skip,
    }
}

/// `a.b = function () {}`, `exports.a = 1` and `module.exports = { … }`.
fn assignment<'tree>(node: Node<'tree>, text: &str) -> Option<Step<'tree>> {
    let target =
        node.child_by_field_name("left").filter(|it| it.kind() != "subscript_expression")?;
    let value = super::innermost(node, "right");
    if spelling(target, text) == "module.exports" {
        return Some(Step::Enter);
    }
    match target.child_by_field_name("object").map(|it| spelling(it, text)) {
        Some("exports" | "module.exports") => {
            let target = target.child_by_field_name("property");
            let is_reexport = value.kind() == "identifier";
            bound(target, value).or((!is_reexport).then(|| leaf(Kind::Constant, target)))
        }
        Some("this") => bound(target.child_by_field_name("property"), value),
        _ => bound(Some(target), value),
    }
}

/// A name that is given a function, a class or an object of methods.
fn bound<'tree>(name: Option<Node<'tree>>, value: Node<'tree>) -> Option<Step<'tree>> {
    let kind = match value.kind() {
        "arrow_function" | "function_expression" | "generator_function" => Kind::Function,
        "class" => Kind::Class,
        "object" => Kind::Constant,
        _ => return None,
    };
    Some(holder(kind, name, value))
}

fn is_control_flow(line: &str) -> bool {
    let keywords = ["if (", "for (", "while (", "switch (", "try", "} else", "} catch"];
    keywords.iter().any(|keyword| line.starts_with(keyword))
        && !line.ends_with("=>")
        && !line.contains("function")
}
