use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::DASHED;
use super::visit::{Visit, child, name, source, with_members};

pub const LANGUAGES: &[Language] = &[Language {
    endings: &["lua"],
    grammar: Some(Grammar::new(|| tree_sitter_lua::LANGUAGE.into(), rule)),
    layout: Layout::Strict(&DASHED),
    has_explicit_names: true,
    ..CODE
}];

fn rule<'tree>(node: Node<'tree>, text: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" => Visit::Preamble,
        "function_declaration" => with_members(Kind::Function, name(node), node),
        "assignment_statement" => assignment(node, text).unwrap_or(Visit::Skip),
        "field" if node.child_by_field_name("value").is_some_and(is_function) => {
            with_members(Kind::Function, name(node).filter(|it| it.kind() == "identifier"), node)
        }
        "variable_declaration" => Visit::Enter,
        _ => Visit::EnterCode,
    }
}

fn assignment<'tree>(node: Node<'tree>, text: &str) -> Option<Visit<'tree>> {
    let target = name(child(node, "variable_list")?)?;
    let value = child(node, "expression_list")?.named_child(0)?;
    if target.kind() == "bracket_index_expression" || source(value, text).starts_with("require") {
        return None;
    }
    let kind = if is_function(value) { Kind::Function } else { Kind::Constant };
    Some(with_members(kind, Some(target), value))
}

fn is_function(value: Node<'_>) -> bool {
    value.kind() == "function_definition"
}
