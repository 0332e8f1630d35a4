use tree_sitter::Node;

use super::declaration::{CODE, Content, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::{HASH_STYLE, Lexicon, Quotes, long, short};
use super::visit::{Visit, leaf, name, with_members};

pub const LANGUAGES: &[Language] = &[
    PYTHON,
    Language { endings: &["pyi"], content: Content::Auxiliary, ..PYTHON },
    Language { endings: &["pyx"], grammar: None, ..PYTHON },
    Language { endings: &["ipynb"], grammar: None, layout: Layout::Unknown, ..PYTHON },
    Language {
        endings: &["bzl"],
        content: Content::Auxiliary,
        layout: Layout::Free(&LEXICON),
        ..CODE
    },
];

const PYTHON: Language = Language {
    endings: &["py"],
    rare_endings: &["pyw"],
    interpreters: &["python", "python3"],
    grammar: Some(Grammar::new(|| tree_sitter_python::LANGUAGE.into(), rule)),
    layout: Layout::Free(&LEXICON),
    family: Some("py"),
    has_explicit_names: true,
    manifests: &["pyproject.toml", "setup.cfg", "setup.py", "requirements.txt"],
    ..CODE
};

const LEXICON: Lexicon = Lexicon {
    strings: &[
        long("\"\"\""),
        Quotes { kind: "\"\"\"", ..long("'''") },
        short("\""),
        Quotes { kind: "\"", ..short("'") },
    ],
    indented: true,
    ..HASH_STYLE
};

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" | "decorator" => Visit::Preamble,
        "function_definition" => with_members(Kind::Function, name(node), node),
        "class_definition" => with_members(Kind::Class, name(node), node),
        "assignment" => {
            let target = node.child_by_field_name("left");
            leaf(Kind::Constant, target.filter(|it| it.kind() == "identifier"))
        }
        "type_alias_statement" => leaf(Kind::Type, node.child_by_field_name("left")),
        "decorated_definition" | "block" | "expression_statement" => Visit::Enter,
        "if_statement" | "elif_clause" | "else_clause" => Visit::Enter,
        "try_statement" | "except_clause" | "finally_clause" => Visit::Enter,
        "with_statement" | "for_statement" | "while_statement" => Visit::EnterCode,
        _ => Visit::Skip,
    }
}
