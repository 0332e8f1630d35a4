//! Turns a model's text into a note: checked citations become links, and no others do.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::link::{LinkTarget, Spelling, link_to, renumber, root_of};
use super::model_links::in_place_of;
use super::references::{DEPENDENCY_MARK, Located, Reference, references};
use crate::answer::Citation;
use crate::citation::follow::anchor_all;
use crate::citation::parse::{Mention, mentions_among};
use crate::citation::{MAX_CITATIONS, UNVERIFIED_MARK};
use crate::markdown::harmless::strip_markup;
use crate::proposal::{Edit, apply, with_lf};
use crate::workspace::View;

pub struct Composed {
    pub text: String,
    /// The citations that were judged, in order.
    pub citations: Vec<Citation>,
}

/// `previous` is the note's text so far, with LF line ends: its lines and links are left as they
/// are. `known` are the paths that `judge` could accept.
pub fn compose(
    view: &View,
    note: &str,
    text: &str,
    previous: &str,
    known: &[&str],
    judge: impl Fn(&Mention) -> Citation,
) -> Result<Composed> {
    let is_printable = |c: char| !c.is_control() || c == '\n' || c == '\t' || previous.contains(c);
    let text: String = with_lf(text).chars().filter(|c| is_printable(*c)).collect();
    let text =
        strip_markup(&text, previous, |label, target| in_place_of(view, note, label, target))?;

    let old_lines: HashSet<_> = previous.lines().collect();
    let mut kept = Vec::new();
    for line in text.lines().filter(|line| old_lines.contains(line)) {
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        kept.push(start..start + line.len());
    }
    let is_kept = |at: usize| {
        kept.get(kept.partition_point(|line| line.end <= at)).is_some_and(|line| line.contains(&at))
    };

    let document =
        Located { text: &text, path: note, root: root_of(view, note), is_markdown: true };
    let mut references = references(document, mentions_among(&text, known)).found;
    references.retain(|it| {
        let is_typed = matches!(it.spelling, Spelling::Bare { .. } | Spelling::WithinCode { .. });
        is_typed && !is_kept(it.range.start)
    });
    ensure!(references.len() <= MAX_CITATIONS, "the note is over the limit of 1,000 new citations");

    let mut citations: Vec<_> = references.iter().map(|it| judge(&it.mention)).collect();
    anchor_all(view, &mut citations);
    let spelled = |(reference, citation)| spell(view, note, &text, reference, citation);
    let mut edits: Vec<_> = references.into_iter().zip(&citations).map(spelled).collect();
    // Two citations in one code span share one mark.
    edits.sort_by_key(|edit| edit.range.start);
    edits.dedup();
    Ok(Composed { text: apply(&text, &edits), citations })
}

fn spell(view: &View, note: &str, text: &str, reference: Reference, citation: &Citation) -> Edit {
    let Reference { range, spelling, mention, .. } = reference;
    let mark = |at: usize| Edit { range: at..at, text: UNVERIFIED_MARK.to_owned() };
    let is_dependency = || view.locate(&citation.span.path).is_ok_and(|place| place.read_only);
    let as_code = |mark: &str| format!("`{}`{mark}", citation.label().replace('`', "'"));

    match (&spelling, citation.anchor.as_deref()) {
        (Spelling::WithinCode { code_end }, _) if !citation.is_checked() => mark(*code_end),
        (Spelling::WithinCode { .. }, _) => renumber(text, &mention, &citation.span),
        _ if !citation.is_checked() => mark(range.end),
        (_, Some(_)) if is_dependency() => Edit { range, text: as_code(DEPENDENCY_MARK) },
        (_, None) => Edit { range, text: as_code("") },
        (_, anchor) => {
            let target = LinkTarget { span: &citation.span, has_lines: true, anchor };
            link_to(note, text, range, matches!(spelling, Spelling::Bare { in_code: true }), target)
        }
    }
}
