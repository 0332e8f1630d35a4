use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::{C_STYLE, Lexicon, raw, short};
use super::visit::{Visit, innermost, leaf, name, with_members};

pub const LANGUAGES: &[Language] = &[Language {
    endings: &["go"],
    grammar: Some(Grammar::new(|| tree_sitter_go::LANGUAGE.into(), rule)),
    layout: Layout::Free(&LEXICON),
    manifests: &["go.mod"],
    ..CODE
}];

const LEXICON: Lexicon = Lexicon { strings: &[raw("`", "`"), short("\""), short("'")], ..C_STYLE };

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" => Visit::Preamble,
        "function_declaration" => with_members(Kind::Function, name(node), node),
        "method_elem" => leaf(Kind::Function, name(node)),
        "method_declaration" => name(node).map_or(Visit::Skip, |name| Visit::Define {
            kind: Kind::Method,
            name,
            owner: receiver_type(node),
            members: Some(node),
        }),
        "type_spec" | "type_alias" => match node.child_by_field_name("type").map(|it| it.kind()) {
            Some("struct_type") => leaf(Kind::Struct, name(node)),
            Some("interface_type") => with_members(Kind::Interface, name(node), node),
            _ => leaf(Kind::Type, name(node)),
        },
        "const_spec" | "var_spec" => leaf(Kind::Constant, name(node)),
        "short_var_declaration" => {
            let first = |side| node.child_by_field_name(side)?.named_child(0);
            let is_function = first("right").is_some_and(|it| it.kind() == "func_literal");
            leaf(Kind::Function, first("left").filter(|_| is_function))
        }
        "type_declaration" | "const_declaration" | "var_declaration" => Visit::Enter,
        "var_spec_list" | "interface_type" | "block" | "statement_list" => Visit::Enter,
        _ => Visit::Skip,
    }
}

/// `Stack` in `func (s *Stack[T]) Push()`.
fn receiver_type(method: Node<'_>) -> Option<Node<'_>> {
    let parameter = method.child_by_field_name("receiver")?.named_child(0)?;
    let written = parameter.child_by_field_name("type")?;
    let pointee = if written.kind() == "pointer_type" { written.named_child(0)? } else { written };
    Some(innermost(pointee, "type"))
}
