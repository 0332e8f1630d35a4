//! Cuts a version of a file into parts that share no line: its definitions, and the rest.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::citation::follow::{Comments, token_lines};
use crate::git::FileDiff;
use crate::search::outline::{Definition, Kind, outline};
use crate::workspace::Document;

/// The functions inside a longer one are parts of their own, as a component's handlers are.
const MAX_WHOLE_FUNCTION_LINES: u32 = 80;
const MAX_SIGNATURE_BYTES: usize = 2000;

pub struct Part {
    pub document: Arc<Document>,
    /// None for the lines outside every definition.
    pub definition: Option<Definition>,
    /// It is inside a function, so no other code can name it.
    pub is_local: bool,
    /// Its own, without those of the parts inside it.
    pub lines: Vec<u32>,
    pub fields: Vec<Definition>,
    /// What it does, whatever its layout and comments.
    pub tokens: Vec<u64>,
    pub with_comments: Vec<u64>,
}

/// The parts of the old side and of the new. A function that is long on either is split on both,
/// or what is inside one that grew would seem to be added.
pub fn of_sides(diff: &FileDiff) -> [Vec<Part>; 2] {
    let sides =
        [&diff.old, &diff.new].map(|it| it.as_ref().map(|it| (it, outline(it).definitions)));
    let all = sides.iter().flatten().flat_map(|(_, definitions)| definitions);
    let long = all.filter(|it| it.line_count() > MAX_WHOLE_FUNCTION_LINES);
    let long: FxHashSet<_> = long.map(|it| it.qualified.clone()).collect();
    sides.map(|side| side.map_or(Vec::new(), |(document, all)| of(document, all, &long)))
}

/// The first is the rest.
fn of(
    document: &Arc<Document>,
    definitions: Vec<Definition>,
    long: &FxHashSet<String>,
) -> Vec<Part> {
    let part = |definition, is_local| Part {
        document: document.clone(),
        definition,
        is_local,
        lines: Vec::new(),
        fields: Vec::new(),
        tokens: Vec::new(),
        with_comments: Vec::new(),
    };
    let mut parts = vec![part(None, false)];
    let mut owners = vec![0; document.line_count() as usize + 1];

    // The part that each definition is, or lies in.
    let mut homes: Vec<usize> = Vec::new();
    for it in definitions {
        let home = it.parent.map_or(0, |parent| homes[parent]);
        let function = parts[home].definition.as_ref().filter(|outer| outer.is_function());
        let is_inside = function.is_some_and(|outer| !long.contains(&outer.qualified));
        if is_inside || it.kind == Kind::Field {
            homes.push(home);
            parts[home].fields.extend(Some(it).filter(|_| !is_inside));
            continue;
        }

        let is_local = function.is_some() || parts[home].is_local;
        let lines = it.start_line as usize..(it.end_line as usize + 1).min(owners.len());
        owners.get_mut(lines).unwrap_or_default().fill(parts.len());
        homes.push(parts.len());
        parts.push(part(Some(it), is_local));
    }

    for number in 1..=document.line_count() {
        if !document.line(number).trim().is_empty() {
            parts[owners[number as usize]].lines.push(number);
        }
    }
    for comments in [Comments::Dropped, Comments::Kept] {
        let mut margins = vec![None; parts.len()];
        for line in token_lines(document, 1..document.line_count() + 1, comments) {
            let at = owners[line.number as usize];
            let Part { tokens, with_comments, .. } = &mut parts[at];
            let tokens = if comments == Comments::Kept { with_comments } else { tokens };
            // A definition that moves into a class keeps its own blocks.
            tokens.extend(line.depth.map(|it| it.abs_diff(*margins[at].get_or_insert(it)) as u64));
            tokens.extend(line.tokens);
        }
    }
    parts
}

impl Part {
    /// What parts of one file are matched by. Overloads share it.
    pub fn key(&self) -> Option<(&str, bool)> {
        self.definition.as_ref().map(|it| (it.qualified.as_str(), it.kind == Kind::Impl))
    }

    pub fn name(&self) -> Option<&str> {
        self.definition.as_ref().map(|it| it.name.as_str())
    }

    /// A function's tokens from the start of its first line to its body.
    pub fn signature(&self) -> Vec<u64> {
        let Some(function) = self.definition.as_ref().filter(|it| it.is_function()) else {
            return Vec::new();
        };
        let text =
            &self.document.text()[self.document.byte_range(function.name_line, function.end_line)];
        let text = &text[..text.floor_char_boundary(MAX_SIGNATURE_BYTES)];

        let mut depth = 0;
        let end = text.char_indices().find(|&(at, sign)| {
            depth += i32::from(matches!(sign, '(' | '[')) - i32::from(matches!(sign, ')' | ']'));
            depth == 0 && (matches!(sign, '{' | '\n') || text[at..].starts_with("=>"))
        });
        let head = Document::new(&self.document.path, &text[..end.map_or(text.len(), |it| it.0)]);
        let lines = token_lines(&head, 1..head.line_count() + 1, Comments::Dropped);
        lines.into_iter().flat_map(|line| line.tokens).collect()
    }

    /// Its fields. An outline does not look into a struct, where each line starts with one.
    pub fn field_names(&self) -> Vec<(&str, u32)> {
        let Some(it) =
            self.definition.as_ref().filter(|it| it.kind == Kind::Struct && self.fields.is_empty())
        else {
            return self.fields.iter().map(|it| (it.name.as_str(), it.name_line)).collect();
        };

        let name = |number: u32| {
            let line = self.document.line(number).trim_start();
            let line =
                line.strip_prefix("pub").and_then(|it| it.split_once(' ')).map_or(line, |it| it.1);
            let end = line.find(|c: char| !c.is_alphanumeric() && c != '_')?;
            (end > 0 && !line.ends_with(';')).then(|| (&line[..end], number))
        };
        (it.name_line + 1..it.end_line).filter_map(name).collect()
    }
}
