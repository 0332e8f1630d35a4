//! HCL and Terraform. A block is named as other blocks refer to it: `aws_s3_bucket.logs`.

use tree_sitter::Node;

use super::declaration::{CODE, Content, Grammar, Language, Layout};
use super::kind::Kind;
use super::lexicon::SCRIPT;
use super::visit::{Visit, child, leaf, with_members};

pub const LANGUAGES: &[Language] = &[
    TERRAFORM,
    Language { endings: &["hcl"], content: Content::Settings, ..TERRAFORM },
    Language {
        endings: &["tfvars"],
        content: Content::Auxiliary,
        layout: Layout::Unknown,
        ..TERRAFORM
    },
];

const TERRAFORM: Language = Language {
    endings: &["tf"],
    grammar: Some(Grammar::new(|| tree_sitter_hcl::LANGUAGE.into(), rule)),
    layout: Layout::Strict(&SCRIPT),
    ..CODE
};

fn rule<'tree>(node: Node<'tree>, _: &str) -> Visit<'tree> {
    match node.kind() {
        "comment" => Visit::Preamble,
        "block" => block(node),
        "attribute" => leaf(Kind::Key, child(node, "identifier")),
        "body" => Visit::Enter,
        _ => Visit::Skip,
    }
}

fn block(node: Node<'_>) -> Visit<'_> {
    let mut cursor = node.walk();
    let labels = node.named_children(&mut cursor).filter_map(|it| child(it, "template_literal"));
    let mut labels: Vec<_> = labels.collect();
    match labels.pop() {
        Some(name) => {
            Visit::Define { kind: Kind::Block, name, owner: labels.pop(), members: Some(node) }
        }
        None => with_members(Kind::Key, child(node, "identifier"), node),
    }
}
