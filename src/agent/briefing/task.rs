//! The places that an action's task comes with.

use super::evidence::{Body, Certainty, Evidence};
use crate::answer::{Span, Task, TaskPlace};
use crate::git::read_at;
use crate::sourced::from_file;
use crate::tools::Context;
use crate::tools::pieces::Piece;

pub fn offer(task: &Task, Context { view, .. }: &Context) -> Evidence {
    let mut evidence = Evidence::new(Certainty::Sure, "the lines that this is about");
    for TaskPlace { title, span: Span { path, start_line, end_line }, revision } in &task.places {
        let document = match revision {
            Some(revision) => read_at(view, path, revision).ok(),
            None => view.read_unstaged(path).ok(),
        };
        if let Some(document) = document {
            let piece = Piece::new(&document, *start_line, *end_line, "");
            evidence.add(from_file(&document, title), Body::Passages(vec![piece]));
        }
    }
    evidence
}
