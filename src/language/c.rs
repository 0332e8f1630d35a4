//! C and C++. A prototype is not a definition, unless it declares a member of a class.

use std::borrow::Cow;

use regex::Captures;
use tree_sitter::Node;

use super::declaration::{CODE, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::{C_STYLE, Lexicon, raw, short};
use super::visit::{Visit, leaf, name, with_members};
use crate::text::pattern;

pub const LANGUAGES: &[Language] = &[
    Language {
        endings: &["c"],
        grammar: Some(Grammar { simplify: without_function_bodies, ..C }),
        layout: Layout::Free(&LEXICON),
        family: Some("c"),
        ..CODE
    },
    Language {
        endings: &["h", "cc", "cpp", "cxx", "hh", "hpp", "hxx"],
        rare_endings: &["c++"],
        grammar: Some(Grammar { simplify: without_export_macros, ..CPP }),
        layout: Layout::Free(&LEXICON),
        family: Some("c"),
        ..CODE
    },
    Language {
        endings: &["cu"],
        rare_endings: &["cuh", "inl"],
        grammar: Some(CPP),
        family: Some("c"),
        ..CODE
    },
    Language { endings: &["m", "mm"], family: Some("c"), ..CODE },
];

const C: Grammar = Grammar::new(|| tree_sitter_c::LANGUAGE.into(), rule);
const CPP: Grammar = Grammar::new(|| tree_sitter_cpp::LANGUAGE.into(), rule);
pub const C_HEADER: Grammar = Grammar { simplify: without_export_macros, ..C };

pub const LEXICON: Lexicon = Lexicon {
    strings: &[
        raw("\"\"\"", "\"\"\""),
        raw("R\"(", ")\""),
        raw("@\"", "\""),
        short("\""),
        short("'"),
    ],
    directives: true,
    ..C_STYLE
};

/// Both languages use `.h`.
pub fn is_cpp_header(text: &str) -> bool {
    pattern!(
        ONLY_IN_CPP,
        r"(?mx-u) ^[\ \t]* (?:
            namespace\s | template\s?< | (?:public|private|protected): | std:: | virtual\s+[\w~][\w\ :*&<>]*\( |
            class\s+\w+[\w\s()]*[:{] | enum\s+(?:class|struct)\s+\w+\s*[:{] | using\s+\w+\s*= |
            struct\s+\w+[\w\s()]*(?::\s*[A-Za-z_:]|\sfinal\s*\{)
        )"
    );
    ONLY_IN_CPP.is_match(text)
}

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" | "template_parameter_list" | "requires_clause" => Visit::Preamble,
        "function_definition" => match declared(node) {
            Some(Declared { name, is_function: true, .. }) => leaf(Kind::Function, Some(name)),
            // `class EXPORT Name { … }` parses as a function `Name` that returns `class EXPORT`.
            Some(Declared { name, .. }) if specifier(node).is_some() => {
                with_members(Kind::Class, Some(name), node)
            }
            _ => Visit::Skip,
        },
        "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
            match node.child_by_field_name("body") {
                Some(_) => with_members(type_kind(node), name(node), node),
                None => Visit::Skip,
            }
        }
        "type_definition" => {
            let name = declared(node).map(|it| it.name);
            match specifier(node).filter(|it| it.child_by_field_name("body").is_some()) {
                Some(body) => with_members(type_kind(body), name, body),
                None => leaf(Kind::Type, name),
            }
        }
        "declaration" | "field_declaration" => match declared(node) {
            Some(it) if it.is_function && is_member(node) => leaf(Kind::Method, Some(it.name)),
            Some(it) if it.is_initialised => leaf(Kind::Constant, Some(it.name)),
            _ => Visit::Enter,
        },
        "enumerator" => leaf(Kind::Constant, name(node)),
        "alias_declaration" | "concept_definition" => leaf(Kind::Type, name(node)),
        "preproc_def" if node.child_by_field_name("value").is_none() => Visit::Skip,
        "preproc_def" | "preproc_function_def" => leaf(Kind::Macro, name(node)),
        "preproc_if" | "preproc_ifdef" | "preproc_elif" | "preproc_else" => Visit::Enter,
        "namespace_definition" | "linkage_specification" | "template_declaration" => Visit::Enter,
        "declaration_list" | "field_declaration_list" | "enumerator_list" => Visit::Enter,
        "compound_statement" | "labeled_statement" => Visit::Enter,
        _ => Visit::Skip,
    }
}

struct Declared<'tree> {
    name: Node<'tree>,
    is_function: bool,
    is_initialised: bool,
}

/// Unwraps the pointers, brackets and parameters around the name that `node` declares.
fn declared(node: Node<'_>) -> Option<Declared<'_>> {
    let mut name = node.child_by_field_name("declarator")?;
    let is_initialised =
        name.kind() == "init_declarator" || node.child_by_field_name("default_value").is_some();
    let mut is_function = false;
    while name.kind().ends_with("_declarator") {
        // The innermost wrapper decides: `(*handler)(void)` is a pointer.
        is_function = name.kind() == "function_declarator";
        name = name.child_by_field_name("declarator").or_else(|| name.named_child(0))?;
    }
    Some(Declared { name, is_function, is_initialised })
}

/// Constructors are plain declarations that have no type.
fn is_member(node: Node<'_>) -> bool {
    node.kind() == "field_declaration" || node.child_by_field_name("type").is_none()
}

/// The class, struct, union or enum that a declaration starts with.
fn specifier(node: Node<'_>) -> Option<Node<'_>> {
    let kinds = ["class_specifier", "struct_specifier", "union_specifier", "enum_specifier"];
    node.child_by_field_name("type").filter(|it| kinds.contains(&it.kind()))
}

fn type_kind(specifier: Node<'_>) -> Kind {
    match specifier.kind() {
        "class_specifier" => Kind::Class,
        "enum_specifier" => Kind::Enum,
        _ => Kind::Struct,
    }
}

/// Bodies are most of the time that a C file takes to parse, and they define nothing. Only a body
/// whose braces both stand alone at the margin is emptied.
fn without_function_bodies(text: &str) -> Cow<'_, str> {
    let mut kept = String::with_capacity(text.len());
    for part in text.split_inclusive("\n}\n") {
        let is_balanced = |body: &str| body.matches('{').count() + 1 == body.matches('}').count();
        match part.rsplit_once(")\n{\n") {
            Some((head, body)) if part.ends_with("\n}\n") && is_balanced(body) => {
                let blank_lines = "\n".repeat(body.lines().count() - 1);
                kept.extend([head, ")\n{\n", &blank_lines, "}\n"]);
            }
            _ => kept.push_str(part),
        }
    }
    kept.into()
}

/// In `struct DIAL_API Knob : Dial {`, the parser would take the macro for the name.
fn without_export_macros(text: &str) -> Cow<'_, str> {
    pattern!(
        HEAD,
        r"(?-u)\b(class|struct|union)(?: +[A-Z_]\w+(?:\([\w ,.]*\))?)+? +(\w+)((?: final)?(?:\s*:\s*[\w:]|\s+\{))"
    );
    HEAD.replace_all(text, |found: &Captures<'_>| match &found[2] {
        "final" => found[0].to_owned(),
        name => format!("{} {name}{}", &found[1], &found[3]),
    })
}
