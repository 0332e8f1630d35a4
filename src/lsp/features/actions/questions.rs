//! Actions that ask: about the code under the cursor, or what a line says after `ask:`.

use tower_lsp_server::ls_types::{CodeActionParams, Command, Range, Uri};

use super::action::{action, shortened};
use crate::lsp::commands::{Asking, Preset};
use crate::lsp::features::diagnostics::SOURCE;
use crate::lsp::state::documents::OpenDocument;
use crate::text::pattern;

/// The text after `ask:` on the cursor's line, which may be a comment in any language.
pub fn written(document: &OpenDocument, range: Range, invoked: bool) -> Option<&str> {
    pattern!(ASK, {
        let comment = r#"//[/!]?|#|--|/\*+|<!--|;|%|^\s*[*">-]"#;
        format!(r"(?:({comment})|^)\s*ask:\s*(\S.*?)\s*(?:\*/|-->)?\s*$")
    });
    let found = ASK.captures(&document.text.as_str()[document.short_line(range.start.line)?])?;
    let (is_comment, text) = (found.get(1).is_some(), found.get(2)?.as_str());

    // `ask: float` is a field, and gets no lightbulb.
    let words = text.split(' ').take_while(|word| word.chars().all(char::is_alphabetic));
    let reads_as_prose = text.ends_with('?') || words.count() > 1;
    (invoked || is_comment || reads_as_prose).then_some(text)
}

pub fn ask_written(uri: &Uri, range: Range, question: &str) -> Command {
    let line = about(uri, Range::new(range.start, range.start));
    let asking = Asking { question: Some(question.into()), ..line };
    action(&format!("Ask “{}”", shortened(question)), "askbase.ask", asking)
}

/// A panel has a command of its own for diagnostics.
pub fn on_code(params: &CodeActionParams, with_diagnostic: bool) -> Vec<Command> {
    let ask =
        |preset| Asking { preset: Some(preset), ..about(&params.text_document.uri, params.range) };
    let mut questions = vec![
        ("Explain", ask(Preset::Explain)),
        ("Where is this used?", ask(Preset::Usage)),
        ("Why is it this way?", ask(Preset::Why)),
    ];

    let mut diagnostics = params.context.diagnostics.iter().filter(|_| with_diagnostic);
    if let Some(diagnostic) = diagnostics.find(|it| it.source.as_deref() != Some(SOURCE)) {
        let excerpt = Some(diagnostic.message.clone());
        questions.push(("Explain this diagnostic", Asking { excerpt, ..ask(Preset::Problem) }));
    }
    questions.into_iter().map(|(title, asking)| action(title, "askbase.ask", asking)).collect()
}

fn about(uri: &Uri, range: Range) -> Asking {
    Asking { uri: Some(uri.clone()), range: Some(range), ..Default::default() }
}
