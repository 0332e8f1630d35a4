//! The code that the question points at, and what another version has in its place.

use anyhow::Result;

use super::evidence::Evidence;
use super::excerpts::{add_file, around};
use super::inquiry::Inquiry;
use super::pointer::{Pointed, Pointer};
use crate::sourced::from_no_file;
use crate::tools::Context;
use crate::tools::pieces::Piece;

/// A longer definition is shown as its first line and the lines around the place.
const MAX_WHOLE_LINES: u32 = 120;
const MAX_DEFINITIONS: usize = 3;

pub fn offer(inquiry: &Inquiry) -> Result<Evidence> {
    let mut evidence = Evidence::default();
    let Some(Pointed { by, code, .. }) = &inquiry.pointed else { return Ok(evidence) };
    let Context { view, index, versions, cancel, .. } = &inquiry.context;

    let same_file = view.read_unstaged(&code.document.path);
    let title = match by {
        Pointer::Selection => "Selection, with what surrounds it",
        Pointer::Cursor => "The code at the cursor",
        Pointer::Thread => "The thread's subject",
        Pointer::ActiveFile => {
            same_file.iter().for_each(|document| add_file(&mut evidence, document, index));
            return Ok(evidence);
        }
    };
    if !inquiry.is_aside {
        let lines = around(&code.document, code.first, code.last, MAX_WHOLE_LINES, index);
        evidence.add_passages(title, lines);

        let defined = inquiry.question.definitions.iter().take(MAX_DEFINITIONS).flat_map(|span| {
            let (document, line) = (versions.today.view.read_unstaged(&span.path), span.start_line);
            document.map_or(Vec::new(), |it| around(&it, line, line, MAX_WHOLE_LINES, index))
        });
        evidence.add_passages("Definition, from the file's language server", defined.collect());
    }

    if same_file.as_ref().is_ok_and(|it| it.revision == code.document.revision) {
        return Ok(evidence);
    }
    let namesakes = index.definitions(view, &code.title, cancel)?.into_iter();
    match (namesakes.min_by_key(|(it, _)| it.path != code.document.path), same_file) {
        (Some((document, it)), _) => {
            evidence.add_passages("The same definition", vec![Piece::of(&document, &it)])
        }
        (None, Ok(document)) => add_file(&mut evidence, &document, index),
        (None, Err(error)) => evidence.gaps.push(from_no_file(format!("{error}."))),
    }
    Ok(evidence)
}
