use tree_sitter::Node;

use super::declaration::{CODE, Content, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::SCRIPT;
use super::visit::{Visit, leaf, name, with_members};

pub const LANGUAGES: &[Language] = &[
    RUBY,
    Language { endings: &["rake"], content: Content::Auxiliary, ..RUBY },
    Language { endings: &["gemspec"], content: Content::Settings, ..RUBY },
    Language {
        endings: &["ru"],
        content: Content::Auxiliary,
        is_well_known: false,
        grammar: None,
        ..RUBY
    },
    Language { endings: &["erb"], grammar: None, layout: Layout::Unknown, ..RUBY },
];

const RUBY: Language = Language {
    endings: &["rb"],
    interpreters: &["ruby"],
    grammar: Some(Grammar::new(|| tree_sitter_ruby::LANGUAGE.into(), rule)),
    layout: Layout::Strict(&SCRIPT),
    manifests: &[".gemspec", "Gemfile"],
    ..CODE
};

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" => Visit::Preamble,
        "class" => with_members(Kind::Class, name(node), node),
        "module" => with_members(Kind::Module, name(node), node),
        "method" | "singleton_method" => leaf(Kind::Function, name(node)),
        "assignment" => {
            let target = node.child_by_field_name("left");
            leaf(Kind::Constant, target.filter(|it| it.kind() == "constant"))
        }
        "body_statement" | "singleton_class" | "if" | "unless" | "then" | "else" => Visit::Enter,
        // `private def …` and `class_methods do … end`.
        "call" | "argument_list" | "do_block" => Visit::Enter,
        _ => Visit::Skip,
    }
}
