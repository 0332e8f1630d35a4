//! Walks a syntax tree, asking the language's rule what each node is.

use std::ops::Range;

use tree_sitter::Node;

use super::languages::{Language, Step};
use super::parse::{Parser, is_parseable};
use super::skeleton::skeleton;
use super::{Definition, Kind, segments};

/// The walk recurses, and no one nests definitions this deep by hand.
const MAX_DEPTH: usize = 64;

/// A longer "name" is a pattern or a misparse.
const MAX_NAME_BYTES: usize = 200;

pub fn definitions(language: &Language, text: &str) -> Vec<Definition> {
    if !is_parseable(text) {
        return Vec::new();
    }
    let text = &skeleton(text, language.syntax.bodies);
    let mut walk = Walk { language, parser: Parser::new(language), found: Vec::new(), lead: None };
    walk.parse(Scope { text, first_line: 1, parent: None, depth: 0 });
    walk.found
}

struct Walk<'a> {
    language: &'a Language,
    parser: Parser,
    found: Vec<Definition>,
    /// The latest unbroken run of comments and attributes: its first line, and the line after it.
    lead: Option<Range<u32>>,
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    /// The text that the tree was parsed from: the file, or the inside of a macro.
    text: &'a str,
    first_line: u32,
    parent: Option<usize>,
    depth: usize,
}

impl Walk<'_> {
    fn parse(&mut self, scope: Scope<'_>) {
        if let Some(tree) = self.parser.parse(scope.text) {
            self.enter(tree.root_node(), scope);
        }
    }

    fn enter(&mut self, node: Node<'_>, scope: Scope<'_>) {
        if scope.depth == MAX_DEPTH {
            return;
        }
        let scope = Scope { depth: scope.depth + 1, ..scope };
        for child in node.named_children(&mut node.walk()) {
            self.visit(child, scope);
        }
    }

    fn visit(&mut self, node: Node<'_>, scope: Scope<'_>) {
        if node.is_error() {
            return self.enter(node, scope);
        }
        match (self.language.syntax.rule)(node, scope.text) {
            Step::Skip => {}
            Step::Enter => self.enter(node, scope),
            Step::Lead => self.extend_lead(node, scope),
            Step::Reparse(block) => {
                if let Some(text) = scope.text.get(block.byte_range()).and_then(inside_brackets) {
                    self.parse(Scope { text, first_line: scope.start_line(block), ..scope });
                }
            }
            Step::Define { kind, name, owner, members } => {
                let parent = self.define(node, kind, name, owner, scope);
                if let Some(members) = members.filter(|_| parent.is_some()) {
                    self.enter(members, Scope { parent, ..scope });
                }
            }
        }
    }

    fn extend_lead(&mut self, node: Node<'_>, scope: Scope<'_>) {
        let (start, after) = (scope.start_line(node), scope.end_line(node) + 1);
        let start_byte = node.start_byte();
        let indent = &scope.text.as_bytes()[start_byte - node.start_position().column..start_byte];
        // A comment after code is about that code, not about what follows.
        let trails = node.is_extra() && !indent.iter().rev().all(u8::is_ascii_whitespace);
        match &mut self.lead {
            Some(lead) if start < lead.end || (start == lead.end && !trails) => lead.end = after,
            _ => self.lead = (!trails).then_some(start..after),
        }
    }

    fn define(
        &mut self,
        node: Node<'_>,
        kind: Kind,
        name: Node<'_>,
        owner: Option<Node<'_>>,
        scope: Scope<'_>,
    ) -> Option<usize> {
        let first = scope.start_line(node);
        let lead = self.lead.take().filter(|lead| first <= lead.end);
        let parent = scope.parent.map(|index| &self.found[index]);
        let spelled = scope.text.get(name.byte_range())?.trim_start_matches('$');
        if spelled.len() > MAX_NAME_BYTES || spelled.contains('\n') {
            return None;
        }
        let mut path: Vec<&str> = parent.iter().map(|it| it.qualified.as_str()).collect();
        path.extend(owner.and_then(|it| scope.text.get(it.byte_range())));
        path.extend(segments(spelled).map(without_type_arguments));
        let own_name = segments(spelled).last().map(without_type_arguments)?;
        let has_owner = path.len() > 1 + usize::from(parent.is_some());
        let kind = match (kind, parent.map(|it| it.kind)) {
            (Kind::Constant | Kind::Field, Some(Kind::Function | Kind::Method)) => return None,
            (Kind::Function, _) if has_owner => Kind::Method,
            (_, None | Some(Kind::Module | Kind::Function | Kind::Method)) => kind,
            (Kind::Function, _) => Kind::Method,
            (Kind::Constant, _) => Kind::Field,
            _ => kind,
        };
        let start_line = lead.map_or(first, |lead| lead.start.min(first));
        let definition = Definition {
            name: own_name.to_owned(),
            qualified: path.join("."),
            kind,
            start_line,
            name_line: scope.start_line(name),
            end_line: scope.end_line(node),
            parent: scope.parent,
        };
        self.found.push(definition);
        Some(self.found.len() - 1)
    }
}

impl Scope<'_> {
    fn start_line(&self, node: Node<'_>) -> u32 {
        self.first_line + node.start_position().row as u32
    }

    /// Some nodes take in the line ends after them, which are not lines of theirs.
    fn end_line(&self, node: Node<'_>) -> u32 {
        let bytes = self.text.as_bytes()[node.byte_range()].iter().rev();
        let blank = bytes.take_while(|it| it.is_ascii_whitespace()).filter(|it| **it == b'\n');
        self.first_line + (node.end_position().row - blank.count()) as u32
    }
}

fn inside_brackets(text: &str) -> Option<&str> {
    text.get(1..text.len().checked_sub(1)?)
}

/// `Stack<T>` is known as `Stack`, but `operator<` and `<=>` keep their brackets.
fn without_type_arguments(name: &str) -> &str {
    match name.split_once('<') {
        Some((base, _)) if !base.is_empty() && !base.starts_with("operator") => base,
        _ => name,
    }
}
