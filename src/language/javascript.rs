//! JavaScript and TypeScript. Function bodies are entered, since closures often serve as modules.

use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::{C_STYLE, Lexicon, Quotes, SLASHED, long, short};
use super::visit::{Visit, leaf, name, source, with_members};

pub const LANGUAGES: &[Language] = &[
    JAVASCRIPT,
    Language {
        endings: &["ts", "mts", "cts"],
        grammar: Some(Grammar::new(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), rule)),
        ..JAVASCRIPT
    },
    Language {
        endings: &["tsx"],
        grammar: Some(Grammar::new(|| tree_sitter_typescript::LANGUAGE_TSX.into(), rule)),
        ..JAVASCRIPT
    },
    Language {
        endings: &["vue", "svelte"],
        grammar: None,
        layout: Layout::Strict(&SLASHED),
        ..JAVASCRIPT
    },
    Language { endings: &["astro"], grammar: None, layout: Layout::Unknown, ..JAVASCRIPT },
];

const JAVASCRIPT: Language = Language {
    endings: &["js", "jsx", "mjs", "cjs"],
    interpreters: &["node"],
    grammar: Some(Grammar::new(|| tree_sitter_javascript::LANGUAGE.into(), rule)),
    layout: Layout::Free(&LEXICON),
    family: Some("js"),
    has_explicit_names: true,
    manifests: &["package.json"],
    ..CODE
};

const LEXICON: Lexicon = Lexicon {
    strings: &[long("`"), short("\""), Quotes { kind: "\"", ..short("'") }],
    regex_literals: true,
    ..C_STYLE
};

fn rule<'tree>(node: Node<'tree>, text: &str) -> Visit<'tree> {
    let field = |field| node.child_by_field_name(field);
    match node.kind() {
        "comment" | "decorator" => Visit::Preamble,
        "function_declaration" | "generator_function_declaration" | "method_definition" => {
            with_members(Kind::Function, name(node), node)
        }
        "function_signature" | "method_signature" | "abstract_method_signature" => {
            leaf(Kind::Function, name(node))
        }
        "class_declaration" | "abstract_class_declaration" | "class" => {
            with_members(Kind::Class, name(node), node)
        }
        "interface_declaration" => with_members(Kind::Interface, name(node), node),
        "enum_declaration" => with_members(Kind::Enum, name(node), node),
        "enum_assignment" | "property_signature" => leaf(Kind::Field, name(node)),
        "type_alias_declaration" => leaf(Kind::Type, name(node)),
        "internal_module" | "module" => {
            with_members(Kind::Module, name(node).filter(|it| it.kind() != "string"), node)
        }
        "variable_declarator" | "public_field_definition" | "field_definition" => {
            let target = name(node).or(field("property"));
            match (target.filter(|it| it.kind().ends_with("identifier")), field("value")) {
                (_, Some(value)) if source(value, text).starts_with("require(") => Visit::Skip,
                (None, _) => Visit::EnterCode,
                (target, Some(value)) => {
                    let kind =
                        if wraps_function(value, text) { Kind::Function } else { Kind::Constant };
                    named_value(target, value).unwrap_or(with_members(kind, target, value))
                }
                (target, None) => leaf(Kind::Constant, target),
            }
        }
        "assignment_expression" => assignment(node, text).unwrap_or(Visit::EnterCode),
        "pair" => field("key")
            .filter(|key| key.kind() == "property_identifier")
            .zip(field("value").filter(|value| value.kind() != "object"))
            .and_then(|(key, value)| named_value(Some(key), value))
            .unwrap_or(Visit::EnterCode),
        "function_expression" => with_members(Kind::Function, name(node), node),
        "export_statement" | "lexical_declaration" | "variable_declaration" => Visit::Enter,
        "ambient_declaration" | "class_body" | "interface_body" | "enum_body" => Visit::Enter,
        "statement_block" | "expression_statement" | "object" => Visit::Enter,
        // Wrappers around a whole file: `(function () { … })()` and `define(() => { … })`.
        "call_expression" | "arguments" | "parenthesized_expression" => Visit::Enter,
        "arrow_function" | "unary_expression" => Visit::Enter,
        "type_annotation" | "type_arguments" | "type_parameters" | "object_type" => Visit::Skip,
        // Handlers that are written inline in markup have no names.
        "jsx_element" | "jsx_self_closing_element" => Visit::Skip,
        _ => Visit::EnterCode,
    }
}

/// `a.b = function () {}`, `exports.a = 1` and `module.exports = { … }`.
fn assignment<'tree>(node: Node<'tree>, text: &str) -> Option<Visit<'tree>> {
    let target =
        node.child_by_field_name("left").filter(|it| it.kind() != "subscript_expression")?;
    let value = super::visit::innermost(node, "right");
    if source(target, text) == "module.exports" {
        return Some(Visit::Enter);
    }
    match target.child_by_field_name("object").map(|it| source(it, text)) {
        Some("exports" | "module.exports") => {
            let target = target.child_by_field_name("property");
            let is_reexport = value.kind() == "identifier";
            named_value(target, value).or((!is_reexport).then(|| leaf(Kind::Constant, target)))
        }
        Some("this") => named_value(target.child_by_field_name("property"), value),
        _ => named_value(Some(target), value),
    }
}

/// `useCallback(() => …)` and its like, which return the function that they are given.
fn wraps_function(value: Node<'_>, text: &str) -> bool {
    let called = value.child_by_field_name("function").map_or("", |it| source(it, text));
    let called = called.trim_start_matches("React.");
    matches!(called, "useCallback" | "memo" | "forwardRef" | "debounce" | "throttle")
}

/// A name that is given a function, a class or an object of methods.
fn named_value<'tree>(name: Option<Node<'tree>>, value: Node<'tree>) -> Option<Visit<'tree>> {
    let kind = match value.kind() {
        "arrow_function" | "function_expression" | "generator_function" => Kind::Function,
        "class" => Kind::Class,
        "object" => Kind::Constant,
        _ => return None,
    };
    Some(with_members(kind, name, value))
}
