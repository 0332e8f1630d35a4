//! reStructuredText: its literal blocks, comments and sample output are dropped, and the rest is
//! brought to the margin.

use super::sheet::Sheet;
use crate::text::pattern;

pattern!(DIRECTIVE, r"^\.\. +(?:\|[^|]+\| +)?([\w:.+-]+) ?::(?: |$)");
// Directives whose body is no prose, or tells of other versions.
pattern!(
    NOT_PROSE,
    r"code|literal|test|output|console|prompt|ipython|jupyter|plot|raw|math|graph|mermaid|uml|toctree|autosummary|include|image|productionlist|highlight|version|deprecated"
);
// A role, such as :func:`load`, or a link, such as `the guide <guide.rst>`_.
pattern!(INLINE, r"``(?s:.+?)``|(:[\w:.+-]+:)?`([^`]+)`(__?)?");
// Roles that name a part of the text, and not of the code.
pattern!(
    TEXT_ROLE,
    r":(?:ref|doc|term|numref|issue|pr|user|pep|rfc|pypi|math|abbr|guilabel|kbd|menuselection|download):$"
);

pub fn convert(sheet: &mut Sheet) {
    // Lines that are indented further than this are no prose.
    let mut dropped_beyond = None;
    let (mut announces_literal, mut is_in_doctest) = (None, false);

    for line in sheet.lines() {
        let content = line.content;
        if content.is_empty() {
            dropped_beyond = announces_literal.take().or(dropped_beyond);
            is_in_doctest = false;
            continue;
        }
        dropped_beyond = dropped_beyond.filter(|indent| line.indent > *indent);
        is_in_doctest |= dropped_beyond.is_none() && content.starts_with(">>>");
        announces_literal = None;
        if dropped_beyond.is_some() || is_in_doctest {
            sheet.blank(line.content_range());
            continue;
        }

        sheet.dedent(line, usize::MAX);
        let start = line.content_range().start;
        if content == ".." || content.starts_with(".. ") {
            match DIRECTIVE.captures(content).filter(|found| !NOT_PROSE.is_match(&found[1])) {
                Some(found) => {
                    let head = found[0].len();
                    sheet.blank(start..start + head);
                    sheet.put(start, ">");
                }
                None => {
                    dropped_beyond = Some(line.indent);
                    sheet.blank(line.content_range());
                }
            }
        } else if is_adornment(content) {
            // Markdown underlines a heading with `=` or `-`, and takes `~~~` for a fence.
            sheet.put(
                start,
                &if content.starts_with('=') { "=" } else { "-" }.repeat(content.len()),
            );
        } else if content.ends_with("::") {
            let marker =
                content.len() - content.trim_start_matches(['-', '*', '+', '#', '.', ' ']).len();
            announces_literal = Some(line.indent + marker);
        }
    }
    convert_inline(sheet);
}

fn is_adornment(content: &str) -> bool {
    let first = content.as_bytes()[0];
    content.len() >= 3 && first.is_ascii_punctuation() && content.bytes().all(|byte| byte == first)
}

fn convert_inline(sheet: &mut Sheet) {
    let text = String::from_utf8_lossy(&sheet.bytes).into_owned();
    for found in INLINE.captures_iter(&text) {
        let (whole, Some(inside)) = (found.get_match(), found.get(2)) else { continue };
        let target = inside.as_str().strip_suffix('>').and_then(|it| it.rfind(" <"));

        match (found.get(1), found.get(3), target) {
            (None, Some(_), Some(at)) if !inside.as_str().ends_with("_>") => {
                sheet.put(whole.start(), "[");
                sheet.put(inside.start() + at, "](");
                sheet.blank(inside.end()..whole.end());
                sheet.put(inside.end() - 1, ")");
            }
            (None, None, _) => {}
            (Some(role), None, None) if !TEXT_ROLE.is_match(role.as_str()) => {}
            (Some(role), None, Some(at)) if !TEXT_ROLE.is_match(role.as_str()) => {
                sheet.put(whole.start(), &"x".repeat(inside.start() + at + 1 - whole.start()));
                sheet.put(inside.start() + at + 1, "`");
                sheet.put(inside.end() - 1, "` ");
            }
            _ => {
                sheet.put(inside.start() - 1, "'");
                sheet.put(inside.end(), "'");
            }
        }
    }
}
