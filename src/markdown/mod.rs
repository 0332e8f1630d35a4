//! All that makes untrusted Markdown harmless. [`harmless`] patches a text in place, for a file
//! that people edit. What an editor renders is parsed by [`sanitize`] and written anew, by
//! [`rewrite`] or [`html`]. This file puts any text inside code that it cannot end.

pub mod harmless;
pub mod html;
pub mod links;
pub mod rewrite;
pub mod sanitize;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

pub fn fenced(language: &str, code: &str) -> String {
    let fence = "`".repeat(longest_backticks(code).max(2) + 1);
    let language = language.replace(|c: char| !c.is_ascii_graphic() || c == '`', "");
    format!("{fence}{language}\n{code}\n{fence}")
}

pub fn code_span(code: &str) -> String {
    let ticks = "`".repeat(longest_backticks(code) + 1);
    let pad = if code.starts_with('`') || code.ends_with('`') { " " } else { "" };
    format!("{ticks}{pad}{code}{pad}{ticks}")
}

/// Any text as one line that shows as it is written. Only its code spans stay markup.
pub fn literal_but_code(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let has_spans = line.matches('`').count() % 2 == 0 && !line.contains("``");

    let (mut escaped, mut is_in_span) = (String::new(), false);
    for (at, c) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
        let is_markup = match c {
            '`' => !has_spans,
            '\\' | '*' | '[' | '<' | '~' => true,
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '#' | '>' | '-' | '+' => before.is_empty(),
            _ => false,
        };
        escaped.extend((is_markup && !is_in_span).then_some('\\').into_iter().chain([c]));
        is_in_span ^= c == '`' && has_spans;
    }
    escaped
}

/// Ends the code block in which a text was cut off, since it would swallow whatever is added.
pub fn with_fence_closed(text: &str) -> String {
    let extended = format!("{text}\n\nmore");
    let open_block = Parser::new(&extended).into_offset_iter().find(|(event, range)| {
        matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
            && range.end == extended.len()
    });
    let Some((_, block)) = open_block else { return text.to_owned() };

    let fence: String = text[block.start..].chars().take_while(|c| "`~".contains(*c)).collect();
    format!("{text}\n{fence}")
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
