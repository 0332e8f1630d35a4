//! `textDocument/publishDiagnostics`: the citations and names in a document that no longer hold.

use std::ops::Range;

use tower_lsp_server::ls_types::{
    Diagnostic, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams,
};

use crate::answer::State;
use crate::lsp::state::documents::OpenDocument;
use crate::lsp::transport::Outbox;
use crate::text::one_line;

pub const SOURCE: &str = "askbase";
const MAX_MESSAGE_CHARS: usize = 400;

/// Sends a document's diagnostics, if they have changed.
pub fn publish(outbox: &Outbox, document: &mut OpenDocument) {
    let citations = document.citations().iter().filter(|it| it.state != State::Current);
    let citations = citations.filter_map(|it| Some((&it.range, it.state, it.message.as_ref()?)));
    let names = document
        .checked
        .iter()
        .flat_map(|it| &it.names)
        .map(|it| (&it.range, State::Gone, &it.message));
    let diagnostics: Vec<_> = citations
        .chain(names)
        .map(|(range, state, message)| diagnostic(document, range, state, message))
        .collect();

    if diagnostics != document.diagnostics {
        document.diagnostics.clone_from(&diagnostics);
        let (uri, version) = (document.uri.clone(), Some(document.version));
        let params = PublishDiagnosticsParams { uri, version, diagnostics };
        outbox.notify("textDocument/publishDiagnostics", params);
    }
}

fn diagnostic(
    document: &OpenDocument,
    bytes: &Range<usize>,
    state: State,
    message: &str,
) -> Diagnostic {
    let (severity, code) = match state {
        State::Current | State::Moved => (DiagnosticSeverity::HINT, "moved"),
        State::Changed => (DiagnosticSeverity::WARNING, "changed"),
        State::Gone => (DiagnosticSeverity::WARNING, "gone"),
    };
    Diagnostic {
        message: one_line(message, MAX_MESSAGE_CHARS),
        range: document.text.range(bytes.start + document.bom()..bytes.end + document.bom()),
        severity: Some(severity),
        code: Some(NumberOrString::String(code.into())),
        source: Some(SOURCE.into()),
        ..Default::default()
    }
}
