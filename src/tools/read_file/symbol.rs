//! Reading a definition by its name.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::{by_text, contents};
use crate::search::DefinitionInFile;
use crate::search::outline::{Definition, has_outline};
use crate::search::{Role, Search, last_name, role};
use crate::sourced::{from_file, from_no_file, sourced};
use crate::tools::pieces::Piece;
use crate::tools::{Context, Page, leads, related, suggest};
use crate::workspace::{Document, Listing};

/// A name with more definitions than this gets a list to choose from.
const MAX_READ: usize = 3;
/// Overloads count as definitions, and a dependency's are costly to ask for twice.
const MAX_READ_IN_PACKAGE: usize = 9;
const MAX_LISTED: usize = 40;
/// A longer class is shown as its start and its outline, and a longer function is cut.
const MAX_WHOLE_LINES: u32 = 300;
const MIN_OUTLINED_MEMBERS: usize = 4;
const MAX_START_LINES: u32 = 50;
const CALLED_BYTES: usize = 400;

pub fn in_workspace(symbol: &str, context: &Context) -> Result<Page> {
    context.index.refresh(&context.view, &|_, _| {}, &context.cancel)?;
    let found = context.index.definitions(&context.view, symbol, &context.cancel)?;
    if !found.is_empty() {
        return Ok(print(symbol, found, MAX_READ, context));
    }

    let imported = context.index.imported_definitions(&context.view, symbol, &context.cancel)?;
    if !imported.definitions.is_empty() {
        return Ok(print(symbol, imported.definitions, MAX_READ_IN_PACKAGE, context));
    }

    let name = last_name(symbol);
    let (holders, skipped) =
        context.index.unoutlined_holders(&context.view, name, &context.cancel)?;
    if !holders.is_empty() {
        return Ok(by_text::print(name, &holders, context));
    }
    let near = suggest::near_spelling(symbol, context);
    bail!(sourced!(
        "No definition of {} is in the workspace.{} Try search, or give `package` if it is a dependency's. {}",
        from_no_file(symbol),
        near,
        from_no_file(skipped.caveat().unwrap_or_default())
    ));
}

pub fn in_file(symbol: &str, document: &Arc<Document>, context: &Context) -> Result<Page> {
    if !has_outline(document) {
        let name = last_name(symbol);
        let Some(matches) = Search::for_name(name)?.matches(document.clone()) else {
            bail!("askbase has no outline of {}, and no line of it holds {name}.", document.path);
        };
        return Ok(by_text::print(name, &[matches], context));
    }

    let found = defined_in(document, symbol, context);
    if found.is_empty() {
        let mut contents = Page::new(context.max_bytes / 4);
        contents::print(
            &mut contents,
            document,
            context.index.outline(document).definitions.iter(),
        );
        let miss = from_file(document, format!("{} does not define {symbol}.", document.path));
        bail!(sourced!("{} Leave out `path` to look everywhere.\n{}", miss, contents.text()));
    }
    Ok(print(symbol, found, usize::MAX, context))
}

pub fn in_package(symbol: &str, files: &Listing, context: &Context) -> Result<Page> {
    let found = context.index.definitions_among(&context.view, files, symbol, &context.cancel)?;
    if found.is_empty() {
        bail!("That package has no definition of {symbol}. Try the bare name, or search.");
    }
    Ok(print(symbol, found, MAX_READ_IN_PACKAGE, context))
}

/// Reads the definitions in source if there are at most `most`, and lists the others.
fn print(symbol: &str, mut found: Vec<DefinitionInFile>, most: usize, context: &Context) -> Page {
    found.sort_by_key(|(document, _)| role(&document.path));
    found.dedup_by_key(|(document, definition)| (document.path.clone(), definition.name_line));
    let in_source =
        found.iter().filter(|(document, _)| role(&document.path) == Role::Source).count();
    let best = if in_source > 0 { in_source } else { found.len() };
    let (to_read, to_list) = found.split_at(if best <= most { best } else { 0 });

    let mut page = context.page();
    for (document, definition) in to_read {
        show(&mut page, document, definition, context);
    }
    if !to_list.is_empty() {
        let which = if to_read.is_empty() { "" } else { " more" };
        page.say(from_no_file(format!(
            "{}{which} definitions of {symbol}; give `path` or a qualified name to read one:",
            to_list.len()
        )));
        for (document, Definition { qualified, name_line, .. }) in to_list.iter().take(MAX_LISTED) {
            if !page.lines_shown(document).contains(name_line) {
                page.brief(document, *name_line, &format!("{qualified} {}:", document.label()));
            }
        }
    }
    page
}

fn defined_in(document: &Arc<Document>, symbol: &str, context: &Context) -> Vec<DefinitionInFile> {
    context
        .index
        .outline(document)
        .named(symbol)
        .into_iter()
        .map(|definition| (document.clone(), definition.clone()))
        .collect()
}

fn show(page: &mut Page, document: &Arc<Document>, definition: &Definition, context: &Context) {
    let &Definition { start_line, name_line, end_line, .. } = definition;
    let outline = context.index.outline(document);
    let is_member = |other: &&Definition| other.name_line > name_line && other.end_line <= end_line;
    let members = outline.definitions.iter().filter(is_member);

    // The start of an outlined class ends before its first method, which the outline names.
    let piece = Piece::of(document, definition);
    let is_too_long = piece.line_count() > MAX_WHOLE_LINES || piece.printed_bytes() > page.room();
    let is_outlined = is_too_long && members.clone().count() >= MIN_OUTLINED_MEMBERS;
    let wanted = match members.clone().find(|it| it.is_function()) {
        _ if !is_outlined => end_line.min(start_line + MAX_WHOLE_LINES - 1),
        Some(method) => (method.start_line - 1).clamp(name_line, name_line + MAX_START_LINES),
        None => name_line + MAX_START_LINES,
    };

    let title = format!("{} {}", definition.kind, definition.qualified);
    let last = page.passage(document, start_line, wanted.min(end_line), &title);
    if last < end_line {
        let (name, path, next) = (&definition.name, &document.path, last + 1);
        page.about(document, format!("[{name} goes on in {path}:{next}-{end_line}.]"));
    }

    if is_outlined {
        contents::print(page, document, members);
    } else if last == end_line {
        let called = leads::fitting(related::print(page, &piece, context), CALLED_BYTES);
        if !called.is_empty() {
            page.say("It also calls (matched by name):");
            leads::print(page, &called);
        }
    }
}
