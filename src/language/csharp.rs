use tree_sitter::Node;

use super::c;
use super::declaration::{CODE, Grammar, Language, Layout};
use super::kind::Kind;
use super::visit::{Visit, child, leaf, name, with_members};

pub const LANGUAGES: &[Language] = &[
    Language {
        endings: &["cs"],
        grammar: Some(Grammar::new(|| tree_sitter_c_sharp::LANGUAGE.into(), rule)),
        layout: Layout::Free(&c::LEXICON),
        manifests: MANIFESTS,
        ..CODE
    },
    Language { endings: &["fs"], manifests: MANIFESTS, ..CODE },
];

const MANIFESTS: &[&str] = &[".csproj", ".fsproj"];

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" | "documentation_comment" => Visit::Preamble,
        "class_declaration" | "record_declaration" => with_members(Kind::Class, name(node), node),
        "struct_declaration" => with_members(Kind::Struct, name(node), node),
        "interface_declaration" => with_members(Kind::Interface, name(node), node),
        "enum_declaration" => with_members(Kind::Enum, name(node), node),
        "delegate_declaration" => leaf(Kind::Type, name(node)),
        "method_declaration" | "constructor_declaration" | "destructor_declaration" => {
            with_members(Kind::Method, name(node), node)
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
        "namespace_declaration" | "file_scoped_namespace_declaration" => Visit::Enter,
        "declaration_list" | "enum_member_declaration_list" | "global_statement" => Visit::Enter,
        "extension_declaration" | "extension_body" | "preproc_if" | "preproc_else" => Visit::Enter,
        "block" => Visit::EnterCode,
        _ => Visit::Skip,
    }
}
