//! `check_citations`: `askbase check -`. It judges by the files, since the host reads them itself.

use anyhow::Result;
use rmcp::model::{Tool, object};
use serde::Deserialize;
use serde_json::json;
use tokio::task::spawn_blocking;

use super::call::{Call, MAX_RESULT_BYTES};
use crate::answer::State;
use crate::service::Service;
use crate::service::documents::{Anchoring, CheckReport, STANDARD_INPUT};
use crate::text::{clip, counted};

pub const NAME: &str = "check_citations";

const DESCRIPTION: &str = "Checks the path:line citations and file paths in a text against the \
    project's files, and says which are wrong and where their code is now. Follow a citation with a \
    quote to have that checked too: src/app.py:12 `def main`. For documents, reviews and citations \
    from memory; lines that you have just read need no check.";

const HIDDEN_FILES: &str = "Citations of secret or excluded files are skipped.";
const MAX_FINDING_BYTES: usize = 500;
/// More would not fit, so their files are not parsed.
const MAX_SHOWN_LINES: usize = 300;
/// Kept free for the line that counts what was left out.
const REMARK_BYTES: usize = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arguments {
    text: String,
}

pub fn describe() -> Tool {
    let properties = json!({"text": {"type": "string"}});
    let schema = json!({"type": "object", "properties": properties, "required": ["text"]});
    Tool::new(NAME, DESCRIPTION, object(schema))
}

pub async fn run(call: Call) -> Result<String> {
    let Arguments { text } = call.parse()?;

    let check = move || {
        let (service, input) = (call.project.service()?, [STANDARD_INPUT.into()]);
        let report =
            service.check_paths(&input, text.as_bytes(), Anchoring::InNotes, None, &call.cancel)?;
        anyhow::Ok(verdict(&service, &report))
    };
    spawn_blocking(check).await?
}

/// The count, a line for each citation that is wrong, and then for each that could not be compared,
/// as far as they fit.
fn verdict(service: &Service, report: &CheckReport) -> String {
    let all: Vec<_> = report.citations().map(|(_, citation)| citation).collect();
    let wrong: Vec<_> = all.iter().filter(|it| it.state != State::Current).collect();
    let uncompared: Vec<_> =
        all.iter().filter(|it| it.state == State::Current && !it.compared).collect();
    if all.is_empty() {
        return format!("No citation was found. Write one as path:line. {HIDDEN_FILES}");
    }

    let finding =
        |line, message: &str| format!("\nline {line}: {}", clip(message, MAX_FINDING_BYTES));
    let mut findings: Vec<_> =
        wrong.iter().filter_map(|it| Some(finding(it.line, it.message.as_ref()?))).collect();
    let shown = uncompared.iter().take(MAX_SHOWN_LINES);
    let sights = service.describe_lines(shown.map(|it| (&it.span, it.revision.as_deref())));
    for (index, citation) in uncompared.iter().enumerate() {
        let label = citation.span.label(citation.revision.as_deref());
        let sight =
            sights.get(index).cloned().flatten().unwrap_or_else(|| "was not compared".into());
        findings.push(finding(
            citation.line,
            &citation.message.clone().unwrap_or(format!("{label} {sight}")),
        ));
    }

    let current = all.len() - wrong.len() - uncompared.len();
    let mut text = format!(
        "{}: {current} current, {} to correct",
        counted(all.len(), "citation"),
        wrong.len()
    );
    if !uncompared.is_empty() {
        text += &format!(
            ", {} not compared for lack of a quote: judge those by the lines below",
            uncompared.len()
        );
    }
    text += &format!(
        ". Current means that the place holds its quote, not that the claim is true. {HIDDEN_FILES}"
    );

    for (shown, finding) in findings.iter().enumerate() {
        if text.len() + finding.len() + REMARK_BYTES > MAX_RESULT_BYTES {
            let left_out = findings.len() - shown;
            text += &format!("\n[{left_out} more did not fit: correct these, and check again.]");
            break;
        }
        text += finding;
    }
    text
}
