//! Walks a syntax tree, asking the language's rule what each node is.

use std::ops::Range;

use tree_sitter::Node;

use super::definition::{Definition, segments};
use super::parse::Parser;
use crate::language::{Grammar, Kind, Visit};

/// The walk recurses, and no one nests definitions this deep by hand.
const MAX_DEPTH: usize = 64;

/// A longer "name" is a pattern or a misparse.
const MAX_NAME_BYTES: usize = 200;

/// Clauses are joined only up to this length: thirty event handlers are better read one by one.
const MAX_JOINED_LINES: u32 = 80;

pub fn definitions(grammar: &Grammar, text: &str) -> Vec<Definition> {
    let mut walk =
        OutlineWalk { grammar, parser: Parser::new(grammar), found: Vec::new(), preamble: None };
    walk.parse(Surroundings { text, first_line: 1, parent: None, depth: 0, is_local: false });
    walk.found
}

struct OutlineWalk<'a> {
    grammar: &'a Grammar,
    parser: Parser,
    found: Vec<Definition>,
    /// The latest unbroken run of comments and attributes: its first line, and the line after it.
    preamble: Option<Range<u32>>,
}

#[derive(Clone, Copy)]
struct Surroundings<'a> {
    /// The text that the tree was parsed from: the file, or the inside of a macro.
    text: &'a str,
    first_line: u32,
    parent: Option<usize>,
    depth: usize,
    /// Inside statements, where a variable is not worth listing.
    is_local: bool,
}

impl OutlineWalk<'_> {
    fn parse(&mut self, within: Surroundings<'_>) {
        if let Some(tree) = self.parser.parse(within.text) {
            self.enter(tree.root_node(), within);
        }
    }

    fn enter(&mut self, node: Node<'_>, within: Surroundings<'_>) {
        if within.depth == MAX_DEPTH || node.child_count() == 0 {
            return;
        }
        let within = Surroundings { depth: within.depth + 1, ..within };
        for child in node.named_children(&mut node.walk()) {
            self.visit(child, within);
        }
    }

    fn visit(&mut self, node: Node<'_>, within: Surroundings<'_>) {
        if node.is_error() {
            return self.enter(node, within);
        }

        match (self.grammar.rule)(node, within.text) {
            Visit::Skip => {}
            Visit::Enter => self.enter(node, within),
            Visit::EnterCode => self.enter(node, Surroundings { is_local: true, ..within }),
            Visit::Preamble => self.extend_preamble(node, within),
            Visit::Reparse(_) if within.is_local => {}
            Visit::Reparse(block) => {
                if let Some(text) = within.text.get(block.byte_range()).and_then(inside_brackets) {
                    self.parse(Surroundings {
                        text,
                        first_line: within.start_line(block),
                        ..within
                    });
                }
            }
            Visit::Clause(name) => {
                self.define(node, Kind::Function, name, None, within);
                self.join_last_clauses();
            }
            Visit::Define { kind, name, owner, members } => {
                let parent = self.define(node, kind, name, owner, within).or(within.parent);
                let is_local = matches!(kind, Kind::Function | Kind::Method | Kind::Constant);
                if let Some(members) = members {
                    self.enter(members, Surroundings { parent, is_local, ..within });
                }
            }
        }
    }

    fn join_last_clauses(&mut self) {
        if let [.., earlier, last] = &mut self.found[..]
            && (&earlier.qualified, earlier.kind) == (&last.qualified, last.kind)
            && earlier.parent == last.parent
            && last.end_line - earlier.start_line < MAX_JOINED_LINES
        {
            earlier.end_line = last.end_line;
            self.found.pop();
        }
    }

    fn extend_preamble(&mut self, node: Node<'_>, within: Surroundings<'_>) {
        let (start, after) = (within.start_line(node), within.end_line(node) + 1);
        let start_byte = node.start_byte();
        let indent = &within.text.as_bytes()[start_byte - node.start_position().column..start_byte];

        // A comment after code is about that code, not about what follows.
        let trails = node.is_extra() && !indent.iter().rev().all(u8::is_ascii_whitespace);
        match &mut self.preamble {
            Some(preamble) if start < preamble.end || (start == preamble.end && !trails) => {
                preamble.end = after
            }
            _ => self.preamble = (!trails).then_some(start..after),
        }
    }

    fn define(
        &mut self,
        node: Node<'_>,
        kind: Kind,
        name: Node<'_>,
        owner: Option<Node<'_>>,
        within: Surroundings<'_>,
    ) -> Option<usize> {
        let first = within.start_line(node);
        let preamble = self.preamble.take().filter(|preamble| first <= preamble.end);

        let written = within.text.get(name.byte_range())?;
        let is_variable = matches!(kind, Kind::Constant | Kind::Field);
        if (within.is_local && is_variable)
            || written.len() > MAX_NAME_BYTES
            || written.contains('\n')
        {
            return None;
        }

        let unquoted = written.replace(['"', '\''], "");
        let mut path = Vec::from_iter(owner.and_then(|it| within.text.get(it.byte_range())));
        match kind {
            Kind::Key => path.push(&unquoted),
            _ => path.extend(segments(written.trim_start_matches('$')).map(without_type_arguments)),
        }
        let own_name = *path.last().filter(|name| !name.is_empty())?;

        let parent = within.parent.map(|index| &self.found[index]);
        let kind = match (kind, parent.map(|it| it.kind)) {
            (Kind::Function, _) if path.len() > 1 => Kind::Method,
            (_, None | Some(Kind::Module | Kind::Function | Kind::Method)) => kind,
            (Kind::Function, _) => Kind::Method,
            (Kind::Constant, _) => Kind::Field,
            _ => kind,
        };
        path.splice(..0, parent.map(|it| it.qualified.as_str()));

        let start_line = preamble.map_or(first, |preamble| preamble.start.min(first));
        let definition = Definition {
            name: own_name.to_owned(),
            qualified: path.join("."),
            kind,
            start_line,
            name_line: within.start_line(name),
            end_line: within.end_line(if kind == Kind::Key { last_token(node) } else { node }),
            parent: within.parent,
        };
        self.found.push(definition);
        Some(self.found.len() - 1)
    }
}

impl Surroundings<'_> {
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

/// In YAML and TOML, a key's node takes in the comments that are about the next key.
fn last_token(mut node: Node<'_>) -> Node<'_> {
    while let Some(last) =
        node.children(&mut node.walk()).filter(|it| it.kind() != "comment").last()
    {
        // The text of a YAML block scalar is in no child.
        if node.kind() == "block_scalar" {
            break;
        }
        node = last;
    }
    node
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
