//! Turns what was found of each reference into what a reader sees: a message, a claim and a mend.

use std::ops::Range;

use super::finding::{Basis, Finding};
use super::folder::{DocumentKind, is_markdown};
use super::link::{LinkTarget, Spelling, renumber, repoint};
use super::meaning::Meaning;
use super::names::Name;
use super::past::{Lesson, Removal};
use super::references::Reference;
use super::report::{CheckedCitation, CheckedDocument, LostName};
use super::resolve::{Place, Resolved};
use super::unchecked::Unchecked;
use super::wording::{says_it_is_the_readers, sentence_around};
use crate::answer::{Span, State};
use crate::citation::claim;
use crate::citation::follow::Whereabouts;
use crate::proposal::{Edit, apply};
use crate::text::word_starts;
use crate::workspace::{ends_with_path, file_name};

/// A claim is one sentence, so it holds few other citations and little text.
const LINKS_IN_CLAIM: usize = 4;
const CLAIM_REACH_BYTES: usize = 1000;

pub fn checked_document(resolved: Resolved) -> CheckedDocument {
    let Resolved { document, title, places, mut names, whole_paths, past } = resolved;
    let breaks: Vec<_> = memchr::memchr_iter(b'\n', document.text.as_bytes()).collect();
    let line_of = |range: &Range<usize>| breaks.partition_point(|at| *at < range.start) as u32 + 1;

    let citation = |(index, place): (usize, &Place)| {
        let claim = || plain_claim(&document.text, &places, index);
        checked_citation(&document, place, line_of(&place.reference.range), claim)
    };
    let citations = places.iter().enumerate().filter_map(citation).collect();

    let lost = |(range, name): &(Range<usize>, Name)| match past.lessons.get(&range.start)? {
        Lesson::Removed(removal) if removal.subject == name.text => {
            lost_name(&document.text, range, line_of(range), removal)
        }
        _ => None,
    };
    names.dedup_by(|later, first| later.0 == first.0 && later.1.text == first.1.text);
    let names = names.iter().filter_map(lost).collect();

    let Unchecked { name, text, .. } = document;
    let title = title.unwrap_or_else(|| name.clone());
    CheckedDocument { title, path: name, text, citations, names, whole_paths, past: past.into() }
}

fn checked_citation(
    document: &Unchecked,
    place: &Place,
    line: u32,
    claim: impl FnOnce() -> String,
) -> Option<CheckedCitation> {
    let Place { reference, meaning, found, .. } = place;
    let Finding { at: mut found, basis, mut is_certain } = found.clone()?;
    let Reference { range, mention, has_lines, .. } = reference;

    let path = match meaning {
        Meaning::Relocated(_) => &mention.path,
        _ if meaning.may_be(&found.span.path) => &found.span.path,
        _ => meaning.path().unwrap_or(&mention.path),
    };
    let written = Span { path: path.to_owned(), ..mention.span() };
    if matches!(meaning, Meaning::Relocated(_)) && found.state == State::Current {
        (found.state, found.anchor) = (State::Moved, reference.anchor.clone());
    }

    // A text that has the new path too may be telling of the rename.
    if found.span.path != written.path && !(*has_lines && basis == Basis::Text) {
        if !reference.is_link()
            && !has_lines
            && names_file(
                &document.text[sentence_around(&document.text, range)],
                &found.span.path,
                path,
            )
        {
            return None;
        }
        let is_spelt_out = document.text[range.clone()].matches(file_name(path)).count()
            > usize::from(reference.is_link());
        is_certain &= !(is_spelt_out && names_file(&document.text, &found.span.path, path));
    }

    let edit = is_certain.then(|| edit(document, reference, &written, &found)).flatten();
    let (mend, confirm) = if found.state == State::Changed { (None, edit) } else { (edit, None) };
    Some(CheckedCitation {
        range: range.clone(),
        line,
        claim: claim(),
        message: message(reference, &written, &found),
        revision: mention.revision.clone(),
        written,
        span: found.span,
        state: found.state,
        has_lines: *has_lines,
        compared: basis != Basis::Length,
        mend,
        confirm,
    })
}

/// None if its sentence has the new name too, and so tells of the rename, or means the reader's file.
fn lost_name(text: &str, range: &Range<usize>, line: u32, removal: &Removal) -> Option<LostName> {
    let Removal { subject: name, path, commit, renamed_to, .. } = removal.clone();
    let sentence = &text[sentence_around(text, range)];
    if renamed_to.as_ref().is_some_and(|new| word_starts(sentence, file_name(new)).next().is_some())
    {
        return None;
    }

    if file_name(&path) == name && says_it_is_the_readers(text, range) {
        return None;
    }

    // It is reported as it is written, with its owners.
    let is_in_name = |c: char| c.is_alphanumeric() || "_.:#".contains(c);
    let code = &text[range.clone()];
    let before = &code[..word_starts(code, &name).next().unwrap_or(0)];
    let owners =
        before[before.trim_end_matches(is_in_name).len()..].trim_start_matches(['.', ':', '#']);
    let name = format!("{owners}{name}");

    let when = removal.when().unwrap_or_default();
    let message = match &renamed_to {
        Some(new) => format!("`{name}` was renamed to `{owners}{new}` {when}"),
        None if file_name(&path) == name => format!("`{name}` was removed {when}"),
        None => format!("`{name}` was removed from {path} {when}"),
    };
    Some(LostName {
        range: range.clone(),
        line,
        name,
        path,
        commit: commit.map(|it| it.id),
        renamed_to,
        message,
    })
}

/// Whether a text has as much of the end of a file's new path as tells it from the old one.
fn names_file(text: &str, new: &str, old: &str) -> bool {
    let mut endings = new.rmatch_indices('/').map(|(at, _)| &new[at + 1..]);
    word_starts(text, endings.find(|it| !ends_with_path(old, it)).unwrap_or(new))
        .any(|at| !(ends_with_path(old, new) && text[..at].ends_with('/')))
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
    if reference.is_link() || found.anchor.is_some() {
        let (has_lines, anchor) = (reference.has_lines, found.anchor.as_deref());
        let target = LinkTarget { span: &found.span, has_lines, anchor };
        let edit =
            repoint(&document.path, &document.text, range.clone(), spelling, written, target);
        return edit.filter(|_| {
            is_markdown(&document.path) || !document.text[range.clone()].starts_with('`')
        });
    }
    if found.span.path == written.path {
        return Some(renumber(&document.text, mention, &found.span));
    }

    // The path is replaced where it stands, unless it was written with escapes or in a list.
    let start = range.start + document.text[range.clone()].find(&mention.path)?;
    // One that started at a folder of the document's goes on doing so.
    let typed = mention.path.trim_start_matches("./");
    let base = written.path.strip_suffix(typed).filter(|base| document.path.starts_with(base));
    let (start, path) = match base.and_then(|base| found.span.path.strip_prefix(base)) {
        Some(path) => (start + mention.path.len() - typed.len()..start + mention.path.len(), path),
        None => (start..start + mention.path.len(), found.span.path.as_str()),
    };
    let mut edits = vec![Edit { range: start, text: path.to_owned() }];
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
        (State::Current, why) => format!("{}, so it was not checked", why.as_ref()?),
        (_, Some(reason)) if !reference.has_lines => reason.clone(),
        (State::Moved, Some(reason)) if written.path == found.span.path => {
            format!("{was} has moved: {reason}")
        }
        (State::Moved, _) => format!("{was} has moved to {now}"),
        (State::Changed, Some(reason)) => format!("{was} cannot be confirmed: {reason}"),
        (State::Changed, None) if was == now => format!("{was} has changed"),
        (State::Changed, None) => format!("{was} has changed, and is now at {now}"),
        (State::Gone, Some(reason)) => format!("{was} is gone: {reason}"),
        (State::Gone, None) => format!("{was} is gone"),
    })
}

/// The sentence around a citation, with the links in it reduced to their labels.
fn plain_claim(text: &str, references: &[Place], index: usize) -> String {
    let own = &references[index].reference.range;
    let from = text.ceil_char_boundary(own.start.saturating_sub(CLAIM_REACH_BYTES));
    let from = text[from..own.start].rfind('\n').map_or(from, |at| from + at + 1);
    let to = text.floor_char_boundary(own.end + CLAIM_REACH_BYTES);
    let to = text[own.end..to].find('\n').map_or(to, |at| own.end + at);

    let unlink = |Place { reference, .. }: &Place| match &reference.spelling {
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
