//! An Answer as text for the terminal.

use console::style;

use crate::answer::{Answer, Status};
use crate::service::display::{one_line, printable};

const MAX_LINE_CHARS: usize = 500;

pub fn answer(answer: &Answer) -> String {
    let mut text = with_styled_citations(answer);
    let mut remarks = Vec::new();
    for citation in answer.citations.iter().filter(|citation| citation.status != Status::Verified) {
        let status = if citation.is_checked() { "Repaired" } else { "Unverified" };
        remarks.push(format!(
            "{status}: {}: {}",
            citation.label(),
            citation.reason.as_deref().unwrap_or_default()
        ));
    }
    remarks.extend(answer.warnings.iter().cloned());
    remarks.extend(answer.links.iter().map(|link| format!("Web: {} {}", link.title, link.url)));
    text.push('\n');
    for remark in remarks {
        text += &format!("\n{}", style(one_line(&remark, MAX_LINE_CHARS)).yellow());
    }
    let summary = one_line(&answer.summary(), MAX_LINE_CHARS);
    let verb = if answer.pending.is_some() { "reply" } else { "follow up" };
    let footer = format!("{summary}\nTo {verb}: askbase ask --thread {} \"…\"", answer.thread);
    text + &format!("\n{}", style(footer).dim())
}

fn with_styled_citations(answer: &Answer) -> String {
    let mut mentions: Vec<_> = answer
        .citations
        .iter()
        .flat_map(|it| it.mentions.iter().map(move |range| (range, it)))
        .collect();
    mentions.sort_by_key(|(range, _)| range.start);
    let (mut text, mut copied) = (String::new(), 0);
    for (range, citation) in mentions {
        let (Some(before), Some(label)) =
            (answer.text.get(copied..range.start), answer.text.get(range.clone()))
        else {
            continue;
        };
        let label = style(printable(label));
        text += &format!(
            "{}{}",
            printable(before),
            if citation.is_checked() { label.cyan().bold() } else { label.red() }
        );
        copied = range.end;
    }
    text + &printable(&answer.text[copied..])
}
