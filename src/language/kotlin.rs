use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::java;
use super::kind::Kind;
use super::lexicon::C_STYLE;
use super::visit::{Visit, child, leaf, with_members};

pub const LANGUAGES: &[Language] = &[Language {
    endings: &["kt", "kts"],
    grammar: Some(Grammar::new(|| tree_sitter_kotlin_sg::LANGUAGE.into(), rule)),
    layout: Layout::Free(&C_STYLE),
    family: Some("java"),
    manifests: java::MANIFESTS,
    ..CODE
}];

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        "line_comment" | "multiline_comment" => Visit::Preamble,
        "class_declaration" | "object_declaration" => {
            let kind = match (child(node, "interface"), child(node, "enum")) {
                (Some(_), _) => Kind::Interface,
                (_, Some(_)) => Kind::Enum,
                _ => Kind::Class,
            };
            with_members(kind, child(node, "type_identifier"), node)
        }
        "function_declaration" => {
            child(node, "simple_identifier").map_or(Visit::Skip, |name| Visit::Define {
                kind: Kind::Function,
                name,
                owner: extended_type(node),
                members: Some(node),
            })
        }
        "secondary_constructor" => leaf(Kind::Method, child(node, "constructor")),
        "property_declaration" => {
            let variable = child(node, "variable_declaration");
            leaf(Kind::Constant, variable.and_then(|it| child(it, "simple_identifier")))
        }
        "enum_entry" => leaf(Kind::Field, child(node, "simple_identifier")),
        "type_alias" => leaf(Kind::Type, child(node, "type_identifier")),
        "class_body" | "enum_class_body" | "companion_object" => Visit::Enter,
        "function_body" | "statements" => Visit::EnterCode,
        // The grammar puts the first definition's comment inside the last of these.
        "package_header" | "import_list" | "import_header" => Visit::Enter,
        _ => Visit::Skip,
    }
}

/// `String` in `fun String.shout()`.
fn extended_type(function: Node<'_>) -> Option<Node<'_>> {
    let receiver = function.child_by_field_name("receiver")?;
    child(child(receiver, "user_type")?, "type_identifier")
}
