//! The keys of YAML, TOML and JSON. The keys of a list's items belong to the list's key.

use std::borrow::Cow;

use regex::Captures;
use tree_sitter::Node;

use super::declaration::{CODE, Content, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::{C_STYLE, HASH_STYLE, Lexicon, Quotes, SCRIPT, long, raw, short};
use super::visit::{Visit, with_members};
use crate::text::pattern;

pub const LANGUAGES: &[Language] = &[
    Language {
        endings: &["yml", "yaml"],
        content: Content::Keys,
        grammar: Some(Grammar {
            simplify: without_template_actions,
            ..Grammar::new(|| tree_sitter_yaml::LANGUAGE.into(), rule)
        }),
        layout: Layout::Strict(&YAML),
        ..CODE
    },
    Language {
        endings: &["toml"],
        content: Content::Keys,
        grammar: Some(Grammar::new(|| tree_sitter_toml_ng::LANGUAGE.into(), rule)),
        layout: Layout::Free(&TOML),
        ..CODE
    },
    Language {
        endings: &["json", "jsonc"],
        content: Content::Keys,
        grammar: Some(Grammar::new(|| tree_sitter_json::LANGUAGE.into(), rule)),
        layout: Layout::Free(&C_STYLE),
        ..CODE
    },
];

const YAML: Lexicon = Lexicon { indented: true, ..SCRIPT };
const TOML: Lexicon = Lexicon {
    strings: &[
        long("\"\"\""),
        raw("'''", "'''"),
        short("\""),
        Quotes { escapes: false, ..short("'") },
    ],
    ..HASH_STYLE
};

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" => Visit::Preamble,
        "block_mapping_pair" | "flow_pair" => {
            with_members(Kind::Key, node.child_by_field_name("key"), node)
        }
        "pair" | "table" | "table_array_element" => {
            with_members(Kind::Key, node.named_child(0), node)
        }
        _ => Visit::Enter,
    }
}

/// A Helm chart is YAML only once its `{{ … }}` are gone. A line of nothing else is emptied,
/// and elsewhere each becomes a word.
fn without_template_actions(text: &str) -> Cow<'_, str> {
    pattern!(ACTION, r"(?m)(^[ \t]*\{\{.*\}\}[ \t]*$)|\{\{.*?\}\}");
    ACTION.replace_all(text, |found: &Captures<'_>| if found.get(1).is_some() { "" } else { "x" })
}
