//! The names that a definition calls.

use rustc_hash::FxHashSet;
use tree_sitter::TreeCursor;

use super::Definition;
use super::parse::Parser;
use super::regions::{Region, regions};
use crate::language::grammar_of;
use crate::workspace::Document;

/// The functions, methods and classes that `definition` calls, each once, in order of first use.
/// Names in comments and strings are left out, and so is the definition's own.
pub fn calls(document: &Document, definition: &Definition) -> Vec<String> {
    let regions = regions(document);
    let region = regions.iter().rfind(|it| it.lines_before < definition.name_line);
    let Some(&Region { ref extension, text, lines_before }) = region else { return Vec::new() };
    let Some(tree) = grammar_of(extension, text).and_then(|it| Parser::new(&it).parse(text)) else {
        return Vec::new();
    };

    let row = |line: u32| (line - lines_before) as usize;
    let rows = row(definition.name_line) - 1..row(definition.end_line);
    let mut known = FxHashSet::from_iter([definition.name.as_str()]);
    let mut names = Vec::new();

    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        if node.start_position().row >= rows.end {
            return names;
        }
        if node.end_position().row >= rows.start {
            if cursor.goto_first_child() {
                continue;
            }
            if let Some(name) = called(&cursor, text).filter(|name| known.insert(name)) {
                names.push(name.to_owned());
            }
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return names;
            }
        }
    }
}

/// The leaf under the cursor, if it is a name being called. Looking for the bracket after it works
/// in every grammar, and inside Rust's macros, where the tree has only tokens.
fn called<'a>(cursor: &TreeCursor<'_>, text: &'a str) -> Option<&'a str> {
    let node = cursor.node();
    let after = text.get(node.end_byte()..)?;
    let is_name = node.kind().ends_with("identifier") || node.kind() == "name";
    let is_called = ["(", "!(", "::<"].iter().any(|opening| after.starts_with(opening))
        // Ruby needs no brackets.
        || cursor.field_name() == Some("method");
    text.get(node.byte_range()).filter(|_| is_name && is_called)
}
