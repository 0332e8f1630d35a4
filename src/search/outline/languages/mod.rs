//! Which grammar reads a file, and what each of its nodes means for the outline.

mod c;
mod csharp;
mod go;
mod java;
mod javascript;
mod kotlin;
mod php;
mod python;
mod ruby;
mod rust;
mod swift;

use tree_sitter::Node;

use super::Kind;
use super::skeleton::Bodies;

pub struct Language {
    pub grammar: tree_sitter::Language,
    pub syntax: Syntax,
}

pub struct Syntax {
    /// Says what a node is, given the text that it was parsed from.
    pub rule: for<'tree> fn(Node<'tree>, &str) -> Step<'tree>,
    pub bodies: Bodies,
}

pub enum Step<'tree> {
    /// It holds no definition.
    Skip,
    /// Its children may be definitions.
    Enter,
    /// A comment or attribute, which belongs to a definition that follows at once.
    Lead,
    /// This bracketed node is unparsed text that may hold definitions.
    Reparse(Node<'tree>),
    Define {
        /// Inside a type, the walk makes a function a method and a constant a field.
        kind: Kind,
        /// It may be qualified (`Stack::push`).
        name: Node<'tree>,
        /// The type that it belongs to, when it is written outside that type.
        owner: Option<Node<'tree>>,
        /// The node whose children are its members.
        members: Option<Node<'tree>>,
    },
}

pub fn of(path: &str, text: &str) -> Option<Language> {
    let (_, extension) = path.rsplit_once('.')?;
    let (grammar, syntax) = match extension.to_ascii_lowercase().as_str() {
        "rs" => (tree_sitter_rust::LANGUAGE, rust::SYNTAX),
        "py" | "pyi" | "pyw" => (tree_sitter_python::LANGUAGE, python::SYNTAX),
        "js" | "jsx" | "mjs" | "cjs" => (tree_sitter_javascript::LANGUAGE, javascript::SYNTAX),
        "ts" | "mts" | "cts" => (tree_sitter_typescript::LANGUAGE_TYPESCRIPT, javascript::SYNTAX),
        "tsx" => (tree_sitter_typescript::LANGUAGE_TSX, javascript::SYNTAX),
        "go" => (tree_sitter_go::LANGUAGE, go::SYNTAX),
        "java" => (tree_sitter_java::LANGUAGE, java::SYNTAX),
        "c" => (tree_sitter_c::LANGUAGE, c::SYNTAX),
        "h" if !c::is_cpp_header(text) => (tree_sitter_c::LANGUAGE, c::SYNTAX),
        "h" | "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "inl" | "cu" | "cuh" => {
            (tree_sitter_cpp::LANGUAGE, c::SYNTAX)
        }
        "cs" => (tree_sitter_c_sharp::LANGUAGE, csharp::SYNTAX),
        "rb" | "rake" | "gemspec" => (tree_sitter_ruby::LANGUAGE, ruby::SYNTAX),
        "php" => (tree_sitter_php::LANGUAGE_PHP, php::SYNTAX),
        "kt" | "kts" => (tree_sitter_kotlin_sg::LANGUAGE, kotlin::SYNTAX),
        "swift" => (tree_sitter_swift::LANGUAGE, swift::SYNTAX),
        _ => return None,
    };
    Some(Language { grammar: grammar.into(), syntax })
}

/// Whether a line starts a function in a language that has a keyword for one.
fn declares(keyword: &str, line: &str) -> bool {
    line.split_once('(').is_some_and(|(before, _)| before.split(' ').any(|word| word == keyword))
}

/// Whether a line holds a whole signature, in a language where a class may have parameters too.
fn is_signature(line: &str) -> bool {
    let is_type =
        ["class", "record", "struct", "enum", "interface"].iter().any(|it| declares(it, line));
    let starts_declaration = ["public ", "private ", "protected ", "internal ", "static ", "void "];
    starts_declaration.iter().any(|it| line.starts_with(it)) && line.contains('(') && !is_type
}

/// A definition that is not looked into.
fn leaf(kind: Kind, name: Option<Node<'_>>) -> Step<'_> {
    name.map_or(Step::Skip, |name| Step::Define { kind, name, owner: None, members: None })
}

/// A definition with members. Without a name, its members stand alone.
fn holder<'tree>(kind: Kind, name: Option<Node<'tree>>, members: Node<'tree>) -> Step<'tree> {
    name.map_or(Step::Enter, |name| Step::Define {
        kind,
        name,
        owner: None,
        members: Some(members),
    })
}

fn name(node: Node<'_>) -> Option<Node<'_>> {
    node.child_by_field_name("name")
}

/// The first child of a kind, keywords included.
fn child<'tree>(node: Node<'tree>, kind: &str) -> Option<Node<'tree>> {
    node.children(&mut node.walk()).find(|it| it.kind() == kind)
}

/// Follows `field` down from `node` as far as it leads.
fn innermost<'tree>(mut node: Node<'tree>, field: &str) -> Node<'tree> {
    while let Some(inner) = node.child_by_field_name(field) {
        node = inner;
    }
    node
}

fn spelling<'a>(node: Node<'_>, text: &'a str) -> &'a str {
    text.get(node.byte_range()).unwrap_or_default()
}
