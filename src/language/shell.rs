use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::SCRIPT;
use super::visit::{Visit, leaf, name, with_members};

pub const LANGUAGES: &[Language] = &[Language {
    endings: &["sh", "bash", "zsh"],
    interpreters: &["sh", "bash", "zsh", "dash"],
    grammar: Some(Grammar::new(|| tree_sitter_bash::LANGUAGE.into(), rule)),
    layout: Layout::Strict(&SCRIPT),
    ..CODE
}];

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        // The `#!` line is not about the first definition.
        "comment" if node.start_byte() == 0 => Visit::Skip,
        "comment" => Visit::Preamble,
        "function_definition" => with_members(Kind::Function, name(node), node),
        "variable_assignment" => {
            leaf(Kind::Constant, name(node).filter(|it| it.kind() == "variable_name"))
        }
        "declaration_command" => Visit::Enter,
        _ => Visit::EnterCode,
    }
}
