//! Turns what was found of each reference into what a reader sees: a message, a claim and a mend.

use super::link::{LinkTarget, Spelling, relink, renumber};
use super::references::Reference;
use super::report::{CheckedCitation, CheckedDocument};
use super::resolve::{DocumentKind, Meaning, Resolved, Unchecked};
use crate::answer::{Span, State};
use crate::citation::claim;
use crate::citation::follow::Whereabouts;
use crate::proposal::{Edit, apply};

/// A claim is one sentence, so it holds few other citations and little text.
const LINKS_IN_CLAIM: usize = 4;
const CLAIM_REACH_BYTES: usize = 1000;

/// `found` has an entry for each reference, and None for one that is not to be reported.
pub fn checked_document(resolved: Resolved, found: Vec<Option<Whereabouts>>) -> CheckedDocument {
    let Resolved { document, title, references, whole_paths } = resolved;
    let (mut line, mut counted) = (1, 0);
    let mut citations = Vec::new();

    for (index, ((reference, meaning), found)) in references.iter().zip(found).enumerate() {
        let Some(mut found) = found else { continue };
        let Reference { range, mention, .. } = reference;
        line += document.text[counted..range.start].matches('\n').count() as u32;
        counted = range.start;

        let written = match meaning {
            Meaning::Relocated(_) => mention.span(),
            _ => {
                Span { path: meaning.path().unwrap_or(&mention.path).to_owned(), ..mention.span() }
            }
        };
        if matches!(meaning, Meaning::Relocated(_)) && found.state == State::Current {
            (found.state, found.anchor) = (State::Moved, reference.anchor.clone());
        }

        let edit = edit(&document, reference, &written, &found);
        let (mend, confirm) =
            if found.state == State::Changed { (None, edit) } else { (edit, None) };
        citations.push(CheckedCitation {
            range: range.clone(),
            line,
            claim: plain_claim(&document.text, &references, index),
            message: message(reference, &written, &found),
            revision: mention.revision.clone(),
            written,
            has_lines: reference.has_lines,
            span: found.span,
            state: found.state,
            mend,
            confirm,
        });
    }

    let Unchecked { name, text, .. } = document;
    let title = title.unwrap_or_else(|| name.clone());
    CheckedDocument { title, path: name, text, citations, whole_paths }
}

/// Anchoring such a link afresh could hide a change, so it is left for a person.
pub fn unreadable_anchor(found: Whereabouts) -> Whereabouts {
    let reason =
        "its anchor is damaged or from a newer askbase; upgrade, or delete the link's title";
    Whereabouts { state: State::Changed, reason: Some(reason.to_owned()), anchor: None, ..found }
}

/// The edit that makes a reference name the place that was found, with its anchor if it has one.
fn edit(
    document: &Unchecked,
    reference: &Reference,
    written: &Span,
    found: &Whereabouts,
) -> Option<Edit> {
    let is_renamed = !reference.has_lines && found.span.path != written.path;
    let is_needed = found.anchor.is_some() || found.state == State::Moved || is_renamed;
    if !is_needed || document.kind == DocumentKind::Foreign {
        return None;
    }

    let Reference { range, spelling, mention, .. } = reference;
    if matches!(spelling, Spelling::Link { .. }) || found.anchor.is_some() {
        let (has_lines, anchor) = (reference.has_lines, found.anchor.as_deref());
        let target = LinkTarget { span: &found.span, has_lines, anchor };
        return Some(relink(&document.path, &document.text, range.clone(), spelling, target));
    }
    if found.span.path == written.path {
        return Some(renumber(&document.text, mention, &found.span));
    }

    // The path is replaced where it stands, unless it was written with escapes or in a list.
    let start = range.start + document.text[range.clone()].find(&mention.path)?;
    let mut edits =
        vec![Edit { range: start..start + mention.path.len(), text: found.span.path.clone() }];
    edits.extend(reference.has_lines.then(|| renumber(&document.text, mention, &found.span)));
    edits.sort_by_key(|edit| edit.range.start);
    for edit in &mut edits {
        edit.range = edit.range.start - range.start..edit.range.end - range.start;
    }
    Some(Edit { range: range.clone(), text: apply(&document.text[range.clone()], &edits) })
}

fn message(reference: &Reference, written: &Span, found: &Whereabouts) -> Option<String> {
    let revision = reference.mention.revision.as_deref();
    let (was, now) = (written.label(revision), found.span.label(revision));
    Some(match (found.state, &found.reason) {
        (State::Current, _) => return None,
        (_, Some(reason)) if !reference.has_lines => reason.clone(),
        (State::Moved, _) => format!("{was} has moved to {now}"),
        (State::Changed, Some(reason)) => format!("{was} cannot be confirmed: {reason}"),
        (State::Changed, None) if was == now => format!("{was} has changed"),
        (State::Changed, None) => format!("{was} has changed, and is now at {now}"),
        (State::Gone, Some(reason)) => format!("{was} is gone: {reason}"),
        (State::Gone, None) => format!("{was} is gone"),
    })
}

/// The sentence around a citation, with the links in it reduced to their labels.
fn plain_claim(text: &str, references: &[(Reference, Meaning)], index: usize) -> String {
    let own = &references[index].0.range;
    let from = text.ceil_char_boundary(own.start.saturating_sub(CLAIM_REACH_BYTES));
    let from = text[from..own.start].rfind('\n').map_or(from, |at| from + at + 1);
    let to = text.floor_char_boundary(own.end + CLAIM_REACH_BYTES);
    let to = text[own.end..to].find('\n').map_or(to, |at| own.end + at);

    let unlink = |(reference, _): &(Reference, Meaning)| match &reference.spelling {
        Spelling::Link { label, .. }
            if from <= reference.range.start && reference.range.end <= to =>
        {
            let range = reference.range.start - from..reference.range.end - from;
            Some(Edit { range, text: text[label.clone()].to_owned() })
        }
        _ => None,
    };
    let before = &references[index.saturating_sub(LINKS_IN_CLAIM)..index];
    let mut edits: Vec<_> = before.iter().filter_map(unlink).collect();
    let start = apply(&text[from..own.start], &edits).len();
    let length = unlink(&references[index]).map_or(own.len(), |edit| edit.text.len());

    edits.extend(references[index..].iter().take(1 + LINKS_IN_CLAIM).filter_map(unlink));
    claim(&apply(&text[from..to], &edits), start..start + length)
}
