//! Elixir, in which every definition is a call of a macro.

use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::SCRIPT;
use super::visit::{Visit, child, innermost, leaf, source, with_members};

pub const LANGUAGES: &[Language] =
    &[ELIXIR, Language { endings: &["heex"], manifests: ELIXIR.manifests, ..CODE }];

const ELIXIR: Language = Language {
    endings: &["ex", "exs"],
    grammar: Some(Grammar::new(|| tree_sitter_elixir::LANGUAGE.into(), rule)),
    layout: Layout::Strict(&SCRIPT),
    family: Some("ex"),
    manifests: &["mix.exs"],
    ..CODE
};

fn rule<'tree>(node: Node<'tree>, text: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" => Visit::Preamble,
        "call" => call(node, text),
        "unary_operator" if source(node, text).starts_with('@') => {
            node.child_by_field_name("operand").map_or(Visit::Skip, |it| attribute(it, text))
        }
        "do_block" | "else_block" => Visit::Enter,
        _ => Visit::Skip,
    }
}

fn call<'tree>(node: Node<'tree>, text: &str) -> Visit<'tree> {
    let first = first_argument(node);
    match target(node).map_or("", |it| source(it, text)) {
        "defmodule" => with_members(Kind::Module, first, node),
        "defprotocol" => with_members(Kind::Interface, first, node),
        "defimpl" => with_members(Kind::Impl, first, node),
        "def" | "defp" | "defdelegate" | "defguard" | "defguardp" => {
            first.and_then(head_name).map_or(Visit::Skip, Visit::Clause)
        }
        "defmacro" | "defmacrop" => leaf(Kind::Macro, first.and_then(head_name)),
        // The columns and associations of an Ecto schema.
        "field" | "belongs_to" | "has_one" | "has_many" | "many_to_many" => {
            leaf(Kind::Field, first.filter(|it| it.kind() == "atom"))
        }
        // What a Phoenix component declares above its function.
        "attr" | "slot" => Visit::Preamble,
        _ => Visit::Enter,
    }
}

/// What follows the `@` of a module attribute.
fn attribute<'tree>(node: Node<'tree>, text: &str) -> Visit<'tree> {
    let declared = || first_argument(node).and_then(head_name);
    match target(node).map_or("", |it| source(it, text)) {
        "doc" | "typedoc" | "spec" | "impl" | "deprecated" => Visit::Preamble,
        "type" | "typep" | "opaque" => leaf(Kind::Type, declared()),
        "callback" => leaf(Kind::Function, declared()),
        "moduledoc" | "behaviour" | "derive" | "tag" | "moduletag" => Visit::Skip,
        _ => leaf(Kind::Constant, target(node)),
    }
}

/// `get` in `get(id) when id > 0`, and in `get(id) :: user`.
fn head_name(head: Node<'_>) -> Option<Node<'_>> {
    let head = innermost(head, "left");
    Some(target(head).unwrap_or(head)).filter(|it| it.kind() == "identifier")
}

fn target(call: Node<'_>) -> Option<Node<'_>> {
    call.child_by_field_name("target")
}

fn first_argument(call: Node<'_>) -> Option<Node<'_>> {
    child(call, "arguments")?.named_child(0)
}
