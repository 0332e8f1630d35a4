//! The places of the names that a definition calls.
//!
//! Names are all there is to go by, so a place is listed only if something ties it to the caller.

use std::sync::Arc;

use rayon::prelude::*;

use super::symbol::Found;
use crate::search::outline::{Definition, Kind, calls};
use crate::search::{Role, role};
use crate::text::word_starts;
use crate::tools::{Context, Page};
use crate::workspace::Document;

const MAX_CALLEES: usize = 24;
const MAX_PLACES: usize = 3;
const OWN_RECEIVERS: [&str; 5] = ["self.", "Self::", "this.", "this->", "cls."];

pub fn list(page: &mut Page, document: &Arc<Document>, caller: &Definition, context: &Context) {
    let mut names = calls(document, caller);
    names.truncate(MAX_CALLEES);
    let places: Vec<_> =
        names.par_iter().map(|name| places(name, document, caller, context)).collect();
    if places.iter().any(|places| !places.is_empty()) {
        page.line("It calls (matched by name):");
    }
    let mut unsettled = Vec::new();
    for (name, places) in names.iter().zip(&places) {
        if places.len() > MAX_PLACES {
            unsettled.push(name.as_str());
            continue;
        }
        for (other, callee) in places {
            let owner = callee.owner().map(|owner| format!("in {owner}: ")).unwrap_or_default();
            page.brief(other, callee.name_line, &format!("{owner}{}:", other.path));
        }
    }
    if !unsettled.is_empty() {
        page.line(format!("Defined in many places: {}", unsettled.join(", ")));
    }
}

fn places(
    name: &str,
    document: &Arc<Document>,
    caller: &Definition,
    context: &Context,
) -> Vec<Found> {
    let body = &document.text()[document.byte_range(caller.name_line, caller.end_line)];
    let is_on_itself = word_starts(body, name).map(|at| &body[..at]).any(|before| {
        !before.ends_with(['.', ':', '>']) || OWN_RECEIVERS.iter().any(|it| before.ends_with(it))
    });
    let is_outside =
        |it: &Definition| !(caller.start_line..=caller.end_line).contains(&it.name_line);
    let outline = context.index.outline(document);
    let here: Vec<_> = outline.named(name).into_iter().filter(|it| is_outside(it)).collect();
    let nearest = |wanted| here.iter().find(|it| it.owner() == wanted);
    if let Some(&near) = nearest(caller.owner()).or_else(|| nearest(None)).filter(|_| is_on_itself)
    {
        return vec![(document.clone(), near.clone())];
    }
    // A dependency cannot be calling the workspace's definitions.
    let in_dependency = context.view.locate(&document.path).is_ok_and(|place| place.read_only);
    if in_dependency || context.cancel.is_cancelled() {
        return here.into_iter().map(|it| (document.clone(), it.clone())).collect();
    }
    let mut found =
        context.index.definitions(&context.view, name, &context.cancel).unwrap_or_default();
    found.retain(|(other, it)| {
        role(&other.path) == Role::Source
            && it.kind != Kind::Field
            && (other.path != document.path || is_outside(it))
    });
    // A plain word such as `append` is as likely to be the language's own.
    let is_compound = name.trim_matches('_').chars().skip(1).any(|c| c == '_' || c.is_uppercase());
    if !is_compound || found.len() > MAX_PLACES {
        let is_mentioned = |word: &str| word_starts(document.text(), word).next().is_some();
        found.retain(|(other, it)| {
            let (folder, file) = split(&other.path);
            let module = file.split('.').next().unwrap_or(file);
            match it.owner() {
                Some(owner) => is_mentioned(owner),
                None => folder == split(&document.path).0 || is_mentioned(module),
            }
        });
    }
    found
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}
