//! Actions that ask: about the code under the cursor, or what a line says after `ask:`.

use std::sync::LazyLock;

use regex::Regex;
use tower_lsp_server::ls_types::{CodeActionParams, Range, Uri};

use super::{Action, Argument, short};
use crate::answer::Intent;
use crate::lsp::documents::OpenDocument;
use crate::lsp::features::{MAX_LINE_BYTES, notes};

/// The text after `ask:` on the cursor's line, which may be a comment in any language.
pub fn written(document: &OpenDocument, range: Range, invoked: bool) -> Option<&str> {
    static ASK: LazyLock<Regex> = LazyLock::new(|| {
        let comment = r#"//[/!]?|#|--|/\*+|<!--|;|%|^\s*[*">-]"#;
        Regex::new(&format!(r"(?:({comment})|^)\s*ask:\s*(\S.*?)\s*(?:\*/|-->)?\s*$"))
            .expect("a valid pattern")
    });
    let line = &document.text.as_str()[document.text.line(range.start.line)];
    let found = ASK.captures(
        Some(line).filter(|line| line.len() <= MAX_LINE_BYTES && line.contains("ask:"))?,
    )?;
    let text = found.get(2)?.as_str();
    // `ask: float` is a field, and gets no lightbulb.
    let reads_as_prose = text.ends_with('?')
        || text.split(' ').take_while(|it| it.chars().all(char::is_alphabetic)).count() > 1;
    (invoked || found.get(1).is_some() || reads_as_prose).then_some(text)
}

pub fn ask_written<'a>(uri: &'a Uri, range: Range, question: &'a str) -> Action<'a> {
    let argument = Argument::Ask {
        question: question.into(),
        uri,
        range: Range::new(range.start, range.start),
        intent: Intent::Explain,
        excerpt: None,
    };
    Action::new(&format!("Ask “{}”", short(question)), "askbase.ask", argument)
}

/// A panel has a command of its own for diagnostics.
pub fn on_code<'a>(
    document: Option<&OpenDocument>,
    params: &'a CodeActionParams,
    with_diagnostic: bool,
) -> Vec<Action<'a>> {
    let (uri, range) = (&params.text_document.uri, params.range);
    let ask = |title, question, intent, excerpt| {
        Action::new(title, "askbase.ask", Argument::Ask { question, uri, range, intent, excerpt })
    };
    let name = document.and_then(|document| name_at(document, range));
    let usage =
        name.map_or("Where is this used?".into(), |name| format!("Where is `{name}` used?"));
    let mut actions = vec![
        ask("Explain", "Explain this code.".into(), Intent::Explain, None),
        ask("Where is this used?", usage.into(), Intent::Usage, None),
        ask("Why is it this way?", "Why is this code the way it is?".into(), Intent::History, None),
    ];
    let mut diagnostics = params.context.diagnostics.iter().filter(|_| with_diagnostic);
    if let Some(diagnostic) = diagnostics.find(|it| it.source.as_deref() != Some(notes::SOURCE)) {
        let (question, excerpt) = ("What causes this, and how do I fix it?", &*diagnostic.message);
        actions.push(ask(
            "Explain this diagnostic",
            question.into(),
            Intent::Explain,
            Some(excerpt),
        ));
    }
    actions
}

/// The identifier that holds the whole range. Helix's cursor is a range of one character.
fn name_at(document: &OpenDocument, range: Range) -> Option<&str> {
    let line =
        Some(document.text.line(range.start.line)).filter(|line| line.len() <= MAX_LINE_BYTES)?;
    let (text, selected) = (document.text.as_str(), document.text.bytes(range));
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let start = line.start + text.get(line.start..selected.start)?.trim_end_matches(is_part).len();
    let end = line.end - text.get(selected.end..line.end)?.trim_start_matches(is_part).len();
    Some(&text[start..end]).filter(|name| !name.is_empty() && name.chars().all(is_part))
}
