//! Finds a `value` or a `default` whose name stands elsewhere in its block of YAML, JSON, HCL or XML.

use std::ops::Range;

use super::looks::{is_literal, is_secret_of};
use super::names;
use crate::workspace::secrets::lines::{self, indent, skip_spaces, without_margin};
use crate::workspace::secrets::literals::{self, quoted};
use crate::workspace::secrets::names::{Name, PASSWORD, Threshold, words};
use crate::workspace::secrets::values::is_secret;

pub const CUES: &[&str] = &["value", "Value", "default", "Default"];
/// The keys under which a block says what it is.
const NAME_KEYS: &[&str] = &["name", "key", "variable", "id", "type", "env", "path", "label"];
/// How many lines of a block are read in each direction.
const MAX_LINES: usize = 8;
const MAX_BYTES: usize = 800;

/// The secret, if any, under the key whose cue is at `cue`.
pub fn secret(text: &str, cue: Range<usize>) -> Option<&str> {
    let after = skip_spaces(text[cue.end..].trim_start_matches(['"', '\'']));
    let right = skip_spaces(after.strip_prefix("=>").or(after.strip_prefix([':', '=']))?);
    let value = quoted(right).or_else(|| {
        let word = literals::bare(right, "}", |word| word.len() >= 4 && is_literal(word))?;
        let ends_line =
            lines::after(text, lines::range(text, word).end).trim_start().starts_with(['#', '}'])
                || lines::after(text, lines::range(text, word).end).trim().is_empty();
        (after.starts_with(':') && (ends_line || lines::before(text, cue.start).contains('{')))
            .then_some(word)
    })?;
    if value.len() < 4 || !is_secret(&PASSWORD, value) && !is_secret_of(&PASSWORD, value) {
        return None;
    }

    let is_named = |label: &str| {
        let name = match label {
            "SecureString" | "NoEcho" | "sensitive" => {
                Some(Name { text: label, threshold: Threshold::Mixed })
            }
            _ => names::read(label),
        };
        name.is_some_and(|name| is_secret_of(&name, value))
    };
    labels(text, cue.start).into_iter().any(is_named).then_some(value)
}

/// What the block around a key is called, in its head and under its other keys.
fn labels(text: &str, at: usize) -> Vec<&str> {
    let (lead, rest) = (lines::before(text, at), lines::after(text, at));
    if let Some(open) = lead.rfind(['{', '<', '(']) {
        let end = lines::offset(text, rest) + rest.find(['}', '>', ')']).unwrap_or(rest.len());
        let fields = &text[lines::offset(text, lead) + open + 1..end];
        let fields = fields.split_inclusive(if lead[open..].starts_with('<') { ' ' } else { ',' });
        return fields.filter_map(label_of_field).chain(labels_of_head(&lead[..open])).collect();
    }

    let depth_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '-']).len();
    let starts_item = |line: &str| line.trim_start().starts_with("- ");
    let depth = depth_of(lead);
    let mut labels = Vec::new();

    let above = &text[text.ceil_char_boundary(at.saturating_sub(MAX_BYTES))..at];
    let above = above.lines().rev().skip(usize::from(!above.ends_with('\n'))).map(without_margin);
    for line in above.filter(|line| !line.trim().is_empty()).take(if starts_item(lead) {
        0
    } else {
        MAX_LINES
    }) {
        if depth_of(line) < depth {
            labels.extend(labels_of_head(line));
        } else if depth_of(line) == depth {
            labels.extend(label_of_field(line));
        }
        if depth_of(line) < depth || depth_of(line) == depth && starts_item(line) {
            break;
        }
    }

    let below =
        text[at..text.floor_char_boundary(at + MAX_BYTES)].lines().skip(1).map(without_margin);
    let below = below
        .filter(|line| !line.trim().is_empty())
        .take(MAX_LINES)
        .take_while(|line| indent(line) >= depth);
    labels.extend(below.filter(|line| indent(line) == depth).filter_map(label_of_field));
    // At the margin, the other keys are the rest of the file.
    labels.retain(|_| depth > 0);
    labels
}

/// `DBPassword` in `DBPassword:`, and `db_password` in `resource "parameter" "db_password" {`.
fn labels_of_head(line: &str) -> Option<&str> {
    line.split([' ', '"', '\'', ':', '{', '=', '(', '\t'])
        .rfind(|word| word.contains(char::is_alphabetic))
}

/// `DB_PASSWORD` in `name: DB_PASSWORD`, and `sensitive` in `sensitive = true`.
fn label_of_field(field: &str) -> Option<&str> {
    let trim = |text| str::trim_matches(text, [' ', '\t', '\r', '"', '\'', ',', '-', '>', '/']);
    let (key, value) = field.split_once([':', '=']).map(|(key, value)| (trim(key), trim(value)))?;
    match value {
        "true" => matches!(key, "NoEcho" | "sensitive").then_some(key),
        _ => words(key)
            .last()
            .filter(|last| NAME_KEYS.contains(&last.as_str()) && !value.contains(' '))
            .map(|_| value),
    }
}
