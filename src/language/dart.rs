use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::C_STYLE;
use super::visit::{Visit, child, leaf, name, with_members};

pub const LANGUAGES: &[Language] = &[Language {
    endings: &["dart"],
    grammar: Some(Grammar::new(|| tree_sitter_dart::LANGUAGE.into(), rule)),
    layout: Layout::Free(&C_STYLE),
    manifests: &["pubspec.yaml"],
    ..CODE
}];

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" | "documentation_comment" | "block_comment" | "annotation" => Visit::Preamble,
        "class_declaration" | "mixin_declaration" => with_members(Kind::Class, name(node), node),
        "extension_type_declaration" => {
            with_members(Kind::Class, name(node).and_then(|it| child(it, "identifier")), node)
        }
        "extension_declaration" => {
            with_members(Kind::Impl, node.child_by_field_name("class"), node)
        }
        "enum_declaration" => with_members(Kind::Enum, name(node), node),
        "enum_entry" => leaf(Kind::Field, name(node)),
        "type_alias" => leaf(Kind::Type, child(node, "type_identifier")),
        "function_declaration" | "getter_declaration" | "setter_declaration" => function(node),
        "method_declaration" | "local_function_declaration" => function(node),
        "declaration" if signature(node).is_some() => function(node),
        "declaration" | "top_level_variable_declaration" => {
            let variables = child(node, "static_final_declaration_list")
                .or_else(|| child(node, "initialized_identifier_list"));
            leaf(Kind::Constant, variables.and_then(|it| name(it.named_child(0)?)))
        }
        "class_body" | "extension_body" | "enum_body" | "member_declaration" => Visit::Enter,
        "function_body" | "block" => Visit::Enter,
        _ => Visit::Skip,
    }
}

fn function(node: Node<'_>) -> Visit<'_> {
    // A named constructor has two names, as in `User.fromJson`, and the last is its own.
    let own_name = signature(node).and_then(|it| {
        let last = it.children_by_field_name("name", &mut it.walk()).last();
        last.or_else(|| it.child_by_field_name("operator"))
    });
    with_members(Kind::Function, own_name, node)
}

/// The innermost signature: a method's wraps that of a function, a getter or a constructor.
fn signature(node: Node<'_>) -> Option<Node<'_>> {
    let found = node.children(&mut node.walk()).find(|it| it.kind().ends_with("_signature"))?;
    signature(found).or(Some(found))
}
