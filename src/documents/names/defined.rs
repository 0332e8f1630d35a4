//! Tells whether a file defines a name or only uses it, and what a change renamed it to.

use std::ops::Range;

use super::seeker::heads_a_rule;
use super::{Name, NameKind, Seeker};
use crate::search::outline::{Definition, Kind, Outline, has_outline};
use crate::search::{Role, declared_name, role_of_document};
use crate::text::{pattern, word_starts};
use crate::workspace::Document;

/// How far above a flag's name the call that declares it may open.
const LINES_ABOVE_FLAG: u32 = 2;
/// So many lines of a definition show whether it stayed the same.
const COMPARED_LINES: u32 = 10;

/// The lines of a name's definition in a file, from the one that names it.
pub fn definition_of(name: &Name, document: &Document, outline: &Outline) -> Option<Range<u32>> {
    let role = role_of_document(document);
    let is_own = |it: &&Definition| match it.kind {
        Kind::Heading => false,
        // A dependency's name is its own project's, and a test's data are nobody's settings.
        Kind::Key => role == Role::Config && !it.qualified.to_lowercase().contains("dependencies"),
        _ => true,
    };
    if role == Role::Derived {
        return None;
    }
    if name.kind == NameKind::Word
        && let Some(found) = outline.named(&name.text).into_iter().find(is_own)
    {
        return Some(found.name_line..found.end_line + 1);
    }

    let seeker = Seeker::new(std::slice::from_ref(name));
    let mut places = seeker.places(&document.path, document.text()).map(|(_, place)| place);
    let place = places.find(|place| role != Role::Test && defines_at(name, document, place))?;
    let line = document.line_at(place.start);
    Some(line..line + 1)
}

/// For what no outline holds: settings, flags, scripts and targets.
fn defines_at(name: &Name, document: &Document, place: &Range<usize>) -> bool {
    pattern!(COMMENT, r"^\s*(?:#[^\[]|//|/\*|\*|--\s|<!--)");
    pattern!(
        DECLARES_FLAG,
        r"(?i)add_?(?:argument|option)|option|flag|\barg\b|opts?\b|getopt|\blong\b|\bcase\b|==|argv|\.on\b|signature"
    );
    pattern!(DERIVES_FLAG, r"#\[(?:arg|clap|structopt)\([^\]]*\blong\b[^\]]*\]\s*(?:pub\s+)?$");

    let (text, number) = (document.text(), document.line_at(place.start));
    let line = document.byte_range(number, number);
    let (before, after) = (&text[line.start..place.start], &text[place.end..line.end]);
    let above = &text
        [document.byte_range(number.saturating_sub(LINES_ABOVE_FLAG), number).start..place.start];
    let is_quoted = before.ends_with(['"', '\'']) || text[place.clone()].starts_with(['"', '\'']);
    let is_settings_file = role_of_document(document) == Role::Config && !has_outline(document);
    if COMMENT.is_match(before) && !is_settings_file {
        return false;
    }

    match name.kind {
        NameKind::Script => {
            after.trim_start().starts_with(':') && is_among_scripts(&text[..place.start])
        }
        NameKind::Target => true,
        NameKind::FieldFlag => text[place.clone()].ends_with(':') && DERIVES_FLAG.is_match(above),
        // Any other is a flag that the code passes to some other program.
        NameKind::Flag => {
            let is_shell_case = before.chars().all(|c| c.is_alphanumeric() || " \t-|".contains(c))
                && after.trim_start_matches(['=', '*', ' ']).starts_with([')', '|']);
            let is_spelt_out = is_quoted || before.contains(['"', '\'']);
            is_shell_case
                || (is_spelt_out && DECLARES_FLAG.is_match(above))
                || (is_quoted && after.contains("=>"))
        }
        NameKind::Word => {
            let word = name.text.as_str();
            let opens_line = before
                .trim_matches([' ', '\t', '#'])
                .trim_start_matches("export")
                .trim()
                .is_empty();
            let is_assigned = opens_line && after.trim_start().starts_with('=');
            let is_variable = word.contains('_') && !word.contains(char::is_lowercase);
            let is_symbol = before.ends_with(" :");
            let is_key = word.contains('_')
                && (is_symbol || (is_quoted && after.starts_with(['"', '\'', ','])));
            let is_go_field = document.path.ends_with(".go")
                && before == "\t"
                && after.starts_with(' ')
                && !after.contains(['=', '(']);
            let is_declared =
                !has_outline(document) && declared_name(document.line(number)) == Some(word);

            is_variable
                || is_key
                || is_go_field
                || is_declared
                || (is_settings_file && (is_assigned || heads_a_rule(text, place.start, place.end)))
        }
    }
}

/// Whether the object that is open at the end of a manifest's text is that of its scripts.
fn is_among_scripts(before: &str) -> bool {
    pattern!(OBJECT, r#""([\w-]+)"\s*:\s*\{"#);
    OBJECT
        .captures_iter(before)
        .last()
        .is_some_and(|found| ["scripts", "tasks"].contains(&&found[1]))
}

/// The new name, if a definition is as it was but for that, and the old file did not have it.
pub fn new_name(name: &Name, lines: Range<u32>, old: &Document, new: &Document) -> Option<String> {
    let word = match name.kind {
        NameKind::FieldFlag => name.text.trim_start_matches('-').replace('-', "_"),
        _ => name.text.trim_start_matches('-').to_owned(),
    };
    let head = old.line(lines.start).trim();
    let at = word_starts(head, &word).next()?;
    let (before, after) = (&head[..at], &head[at + word.len()..]);

    let renamed_at = |number: u32| {
        let line = new.line(number).trim();
        let rest = line.strip_prefix(before)?;
        let other = rest.strip_suffix(after).or_else(|| {
            Some(&rest[..rest.find(after.split(&word).next().filter(|it| !it.is_empty())?)?])
        })?;
        let is_name =
            !other.is_empty() && other.chars().all(|c| c.is_alphanumeric() || "_-:.".contains(c));
        let stayed = |offset: i32| {
            let [was, is] = [(old, lines.start), (new, number)]
                .map(|(file, line)| file.line(line.saturating_add_signed(offset)).trim());
            was.replace(&word, other) == is
        };

        let body = (lines.end - lines.start - 1).min(COMPARED_LINES) as i32;
        let says_something =
            |offset: &i32| old.line(lines.start + *offset as u32).contains(char::is_alphanumeric);
        let (kept, edited): (Vec<_>, Vec<_>) =
            (1..=body).filter(says_something).partition(|it| stayed(*it));
        let is_same = if kept.is_empty() && edited.is_empty() {
            stayed(-1) && stayed(1)
        } else {
            kept.len() > edited.len()
        };
        (is_name && stayed(0) && is_same && word_starts(old.text(), other).next().is_none())
            .then_some(other)
    };

    let mut found = (1..=new.line_count()).filter_map(renamed_at);
    let only = found.next().filter(|_| found.next().is_none())?;
    Some(match name.kind {
        NameKind::Flag => format!("--{only}"),
        NameKind::FieldFlag => format!("--{}", only.replace('_', "-")),
        _ => only.to_owned(),
    })
}
