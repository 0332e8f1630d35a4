//! Actions that ask: about the code under the cursor, or what a line says after `ask:`.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;
use tower_lsp_server::ls_types::{CodeActionParams, Range, Uri};

use super::{Action, short};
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

pub fn ask_written(uri: &Uri, range: Range, question: &str) -> Action {
    let argument =
        json!({"question": question, "uri": uri, "range": Range::new(range.start, range.start)});
    Action::new(format!("Ask “{}”", short(question)), "askbase.ask", argument)
}

/// A panel has a command of its own for diagnostics.
pub fn on_code(
    document: Option<&OpenDocument>,
    params: &CodeActionParams,
    with_diagnostic: bool,
) -> Vec<Action> {
    let place = json!({"uri": params.text_document.uri, "range": params.range});
    let ask = |title: &str, question: &str, intent: &str| {
        let mut argument = place.clone();
        (argument["question"], argument["intent"]) = (question.into(), intent.into());
        Action::new(title, "askbase.ask", argument)
    };
    let name = document.and_then(|document| name_at(document, params.range));
    let usage =
        name.map_or("Where is this used?".into(), |name| format!("Where is `{name}` used?"));
    let mut actions = vec![
        ask("Explain", "Explain this code.", "explain"),
        ask("Where is this used?", &usage, "usage"),
        ask("Why is it this way?", "Why is this code the way it is?", "history"),
    ];
    let mut diagnostics = params.context.diagnostics.iter().filter(|_| with_diagnostic);
    if let Some(diagnostic) = diagnostics.find(|it| it.source.as_deref() != Some(notes::SOURCE)) {
        let mut action =
            ask("Explain this diagnostic", "What causes this, and how do I fix it?", "explain");
        action.argument["excerpt"] = diagnostic.message.as_str().into();
        actions.push(action);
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
