//! Reading a definition by its name, with the places of what it calls.

use std::sync::Arc;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::{PAGE_LINES, list_definitions};
use crate::search::outline::{Definition, calls, outline};
use crate::search::{Role, role};
use crate::tools::{Context, Page};
use crate::workspace::Document;

/// A name with more definitions than this gets a list to choose from.
const MAX_READ: usize = 3;
const MAX_LISTED: usize = 40;
/// A container longer than this is shown as its start and its members.
const MAX_CONTAINER_LINES: u32 = 150;
const CONTAINER_START_LINES: u32 = 50;
const MAX_CALLEES: usize = 24;

type Found = (Arc<Document>, Definition);

pub fn read(symbol: &str, document: Option<Arc<Document>>, context: &Context) -> Result<Page> {
    let mut found = match &document {
        Some(document) => defined_in(document, symbol),
        None => {
            context.index.refresh(&context.view, &|_, _| {}, &context.cancel)?;
            context.index.definitions(&context.view, symbol)?
        }
    };
    if found.is_empty() {
        let Some(document) = document else {
            bail!(
                "No definition of {symbol} is in the workspace. Try search, with `package` if it is a dependency's."
            );
        };
        let mut contents = Page::new(context.max_chars / 4);
        list_definitions(&mut contents, outline(&document).definitions.iter());
        bail!(
            "{} does not define {symbol}. Leave out `path` to look everywhere.\n{}",
            document.path,
            contents.text()
        );
    }
    found.dedup_by_key(|(document, definition)| (document.path.clone(), definition.name_line));
    let in_source =
        found.iter().filter(|(document, _)| role(&document.path) == Role::Source).count();
    let best = if in_source > 0 { in_source } else { found.len() };
    let (to_read, to_list) =
        found.split_at(if best <= MAX_READ || document.is_some() { best } else { 0 });
    let mut page = Page::new(context.max_chars);
    for (document, definition) in to_read {
        show(&mut page, document, definition, context);
    }
    if !to_list.is_empty() {
        let which = if to_read.is_empty() { "" } else { " more" };
        page.line(format!(
            "{}{which} definitions of {symbol}; give `path` or a qualified name to read one:",
            to_list.len()
        ));
        for (document, Definition { qualified, name_line, .. }) in to_list.iter().take(MAX_LISTED) {
            page.brief(document, *name_line, &format!("{qualified} {}:", document.path));
        }
    }
    Ok(page)
}

fn defined_in(document: &Arc<Document>, symbol: &str) -> Vec<Found> {
    outline(document)
        .named(symbol)
        .into_iter()
        .map(|definition| (document.clone(), definition.clone()))
        .collect()
}

fn show(page: &mut Page, document: &Arc<Document>, definition: &Definition, context: &Context) {
    let &Definition { start_line, end_line, .. } = definition;
    let outline = outline(document);
    let is_member =
        |other: &&Definition| other.name_line > definition.name_line && other.end_line <= end_line;
    let members = outline.definitions.iter().filter(is_member);
    let is_long_container =
        end_line - start_line > MAX_CONTAINER_LINES && members.clone().count() > 3;
    let length = if is_long_container {
        definition.name_line - start_line + CONTAINER_START_LINES
    } else {
        PAGE_LINES
    };
    let title = format!("{} {}", definition.kind, definition.qualified);
    let last = page.passage(document, start_line, end_line.min(start_line + length - 1), &title);
    if last < end_line {
        page.line(format!(
            "[{} goes on in {}:{}-{end_line}.]",
            definition.name,
            document.path,
            last + 1
        ));
    }
    if is_long_container {
        return list_definitions(page, members);
    }
    let place = |name: &String| -> Vec<Found> {
        let here = outline.named(name);
        let sibling = here
            .iter()
            .find(|other| other.parent == definition.parent)
            .or(here.first().filter(|_| here.len() == 1));
        match sibling {
            Some(&other) if other.name_line != definition.name_line => {
                vec![(document.clone(), other.clone())]
            }
            _ if context.cancel.is_cancelled() => Vec::new(),
            _ => context.index.definitions(&context.view, name).unwrap_or_default(),
        }
    };
    let mut names = calls(document, definition);
    names.truncate(MAX_CALLEES);
    let mut heading = Some("It calls (matched by name):");
    for (name, mut places) in names.iter().zip(names.par_iter().map(place).collect::<Vec<_>>()) {
        let is_own = |(other, callee): &Found| {
            other.path == document.path && (start_line..=end_line).contains(&callee.name_line)
        };
        places.retain(|found| role(&found.0.path) == Role::Source && !is_own(found));
        if let Some(heading) = heading.take_if(|_| !places.is_empty()) {
            page.line(heading);
        }
        if places.len() > 2 {
            page.line(format!("{name}: several definitions"));
            continue;
        }
        for (other, callee) in &places {
            page.brief(other, callee.name_line, &format!("{}:", other.path));
        }
    }
}
