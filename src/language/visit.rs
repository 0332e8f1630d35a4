//! What a language's rule says of a node, and helpers for saying it.

use tree_sitter::Node;

use super::kind::Kind;

/// What the walk does with a node.
pub enum Visit<'tree> {
    /// It holds no definition.
    Skip,
    /// Its children may be definitions.
    Enter,
    /// It is a statement or an expression. Functions and types inside it count; variables do not.
    EnterCode,
    /// A comment or attribute, which belongs to a definition that follows at once.
    Preamble,
    /// This bracketed node is unparsed text that may hold definitions.
    Reparse(Node<'tree>),
    /// One of the adjacent clauses that make up a function of this name.
    Clause(Node<'tree>),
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

/// A definition that is not looked into.
pub fn leaf(kind: Kind, name: Option<Node<'_>>) -> Visit<'_> {
    name.map_or(Visit::Skip, |name| Visit::Define { kind, name, owner: None, members: None })
}

/// A definition with members. Without a name, its members stand alone.
pub fn with_members<'tree>(
    kind: Kind,
    name: Option<Node<'tree>>,
    members: Node<'tree>,
) -> Visit<'tree> {
    name.map_or(Visit::Enter, |name| Visit::Define {
        kind,
        name,
        owner: None,
        members: Some(members),
    })
}

pub fn name(node: Node<'_>) -> Option<Node<'_>> {
    node.child_by_field_name("name")
}

/// The first child of a kind, keywords included.
pub fn child<'tree>(node: Node<'tree>, kind: &str) -> Option<Node<'tree>> {
    node.children(&mut node.walk()).find(|it| it.kind() == kind)
}

/// Follows `field` down from `node` as far as it leads.
pub fn innermost<'tree>(mut node: Node<'tree>, field: &str) -> Node<'tree> {
    while let Some(inner) = node.child_by_field_name(field) {
        node = inner;
    }
    node
}

pub fn source<'a>(node: Node<'_>, text: &'a str) -> &'a str {
    text.get(node.byte_range()).unwrap_or_default()
}
