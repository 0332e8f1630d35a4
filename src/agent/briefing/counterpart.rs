//! The code that the user points at in today's files, as a revision has it.

use super::cursor;
use super::evidence::{Evidence, Subject};
use super::places::add_file;
use crate::answer::Question;
use crate::sourced::from_no_file;
use crate::tools::Context;
use crate::tools::pieces::Piece;

/// Adds the revision's definition of the same name, or else its file at the same path. Returns the
/// question with that name in it. None if it points at nothing.
pub fn add(evidence: &mut Evidence, question: &Question, context: &Context) -> Option<Question> {
    let today = context.with(&context.versions.today);
    let (path, line) = match (&question.selection, &question.cursor) {
        (Some(span), _) => (&span.path, span.start_line),
        (None, cursor) => {
            cursor::add(&mut Evidence::default(), question, &today)?;
            cursor.as_ref().map(|it| (&it.path, it.line))?
        }
    };
    let outline = today.view.read_unstaged(path).map(|it| today.index.outline(&it));
    let name = outline.ok().and_then(|outline| Some(outline.enclosing(line)?.qualified.clone()));

    let Context { view, index, cancel, .. } = context;
    let found = name.as_ref().and_then(|name| index.definitions(view, name, cancel).ok());
    let nearest = found.into_iter().flatten().min_by_key(|(document, _)| document.path != *path);
    match (nearest, view.read_unstaged(path)) {
        (Some((document, definition)), _) => {
            evidence.add_passages("The same definition", vec![Piece::of(&document, &definition)]);
        }
        (None, Ok(document)) => add_file(evidence, &document, index),
        (None, Err(error)) => evidence.gaps.push(from_no_file(format!("{error}."))),
    }
    evidence.subject = Subject::Places;

    let text = format!("{} `{}`", question.text, name.as_ref().unwrap_or(path));
    Some(Question { text, ..Question::default() })
}
