//! Reading a definition by its name, with the places of what it calls.

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::{PAGE_LINES, callees, list_definitions};
use crate::search::outline::Definition;
use crate::search::{Role, Search, role};
use crate::tools::{Context, Page};
use crate::workspace::{Document, Listing};

/// A name with more definitions than this gets a list to choose from.
const MAX_READ: usize = 3;
const MAX_LISTED: usize = 40;
/// A container longer than this is shown as its start and its members.
const MAX_CONTAINER_LINES: u32 = 150;
const CONTAINER_START_LINES: u32 = 50;
/// The files of a dependency that are parsed in search of a name.
const MAX_PACKAGE_FILES: usize = 40;

pub type Found = (Arc<Document>, Definition);

pub fn in_workspace(symbol: &str, context: &Context) -> Result<Page> {
    context.index.refresh(&context.view, &|_, _| {}, &context.cancel)?;
    let found = context.index.definitions(&context.view, symbol, &context.cancel)?;
    if found.is_empty() {
        bail!(
            "No definition of {symbol} is in the workspace. Try search, or give `package` if it is a dependency's."
        );
    }
    Ok(print(symbol, found, MAX_READ, context))
}

pub fn in_file(symbol: &str, document: &Arc<Document>, context: &Context) -> Result<Page> {
    let found = defined_in(document, symbol, context);
    if found.is_empty() {
        let mut contents = Page::new(context.max_bytes / 4);
        list_definitions(&mut contents, context.index.outline(document).definitions.iter());
        bail!(
            "{} does not define {symbol}. Leave out `path` to look everywhere.\n{}",
            document.path,
            contents.text()
        );
    }
    Ok(print(symbol, found, usize::MAX, context))
}

pub fn in_package(symbol: &str, files: &Listing, context: &Context) -> Result<Page> {
    let name = symbol.trim_end_matches("()").rsplit(['.', ':', '#']).next().unwrap_or(symbol);
    let mut holders = Vec::new();
    Search::for_name(name)?.in_listing(&context.view, files, &context.cancel, |it| {
        holders.push((!it.declares(name), it.document.path.clone()));
        ControlFlow::Continue(())
    })?;
    holders.sort();
    let documents =
        holders.iter().take(MAX_PACKAGE_FILES).filter_map(|(_, path)| context.view.read(path).ok());
    let found: Vec<_> = documents.flat_map(|it| defined_in(&it, symbol, context)).collect();
    if found.is_empty() {
        bail!("That package has no definition of {symbol}. Try the bare name, or search.");
    }
    // Overloads count as definitions, and a dependency's are costly to ask for twice.
    Ok(print(symbol, found, MAX_READ * 3, context))
}

/// Reads the definitions in source if there are at most `most`, and lists the others.
fn print(symbol: &str, mut found: Vec<Found>, most: usize, context: &Context) -> Page {
    found.sort_by_key(|(document, _)| role(&document.path));
    found.dedup_by_key(|(document, definition)| (document.path.clone(), definition.name_line));
    let in_source =
        found.iter().filter(|(document, _)| role(&document.path) == Role::Source).count();
    let best = if in_source > 0 { in_source } else { found.len() };
    let (to_read, to_list) = found.split_at(if best <= most { best } else { 0 });
    let mut page = Page::new(context.max_bytes);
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
    page
}

fn defined_in(document: &Arc<Document>, symbol: &str, context: &Context) -> Vec<Found> {
    context
        .index
        .outline(document)
        .named(symbol)
        .into_iter()
        .map(|definition| (document.clone(), definition.clone()))
        .collect()
}

fn show(page: &mut Page, document: &Arc<Document>, definition: &Definition, context: &Context) {
    let &Definition { start_line, end_line, .. } = definition;
    let outline = context.index.outline(document);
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
    callees::list(page, document, definition, context);
}
