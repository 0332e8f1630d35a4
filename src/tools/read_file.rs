//! `read_file`: a range of lines, or a definition by its name.

mod by_text;
mod contents;
mod symbol;

use std::sync::Arc;

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;

use super::pieces::{self, Piece};
use super::{Context, Page, Tool, ToolOutput, explain_failure, packages, related};
use crate::search::outline::Outline;
use crate::sourced::from_file;
use crate::workspace::{Document, Listing};

const PAGE_LINES: u32 = 700;

#[derive(Deserialize, JsonSchema)]
pub struct ReadFile {
    path: Option<String>,
    start_line: Option<u32>,
    end_line: Option<u32>,
    symbol: Option<String>,
    package: Option<String>,
    revision: Option<String>,
}

impl Tool for ReadFile {
    const NAME: &str = "read_file";
    const DESCRIPTION: &str = "A file's lines (up to 700, or 30 kB), or a definition by symbol (Class.method; needs no path).";

    fn run(mut self, context: &Context) -> Result<ToolOutput> {
        let context = &match self.path.as_deref().and_then(|path| at_its_revision(path, context)) {
            Some((path, context)) => {
                self.path = Some(path);
                context
            }
            None => context.at(self.revision.as_deref())?,
        };

        let view = &context.view;
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let package = given(self.package).map(|name| packages::open(&name, context)).transpose()?;
        let files = package.as_ref().map(|(_, files)| files);
        let document = match given(self.path) {
            Some(path) => {
                let path = files.map_or(Ok(path.as_str()), |files| in_package(&path, files))?;
                Some(view.read(path).map_err(|error| explain_failure(view, error))?)
            }
            None => None,
        };

        let page = match (given(self.symbol).as_deref().map(str::trim), document, files) {
            (Some(symbol), Some(document), _) => symbol::in_file(symbol, &document, context),
            (Some(symbol), None, Some(files)) => symbol::in_package(symbol, files, context),
            (Some(symbol), None, None) => symbol::in_workspace(symbol, context),
            (None, Some(document), _) => lines(&document, self.start_line, self.end_line, context),
            (None, None, _) => bail!("Give a path, a symbol, or both."),
        };
        Ok(page?.into())
    }
}

/// Reads a path as results spell it, `path@revision`.
fn at_its_revision(path: &str, context: &Context) -> Option<(String, Context)> {
    let (file, revision) = path.rsplit_once('@').filter(|_| !context.view.has_file(path))?;
    Some((file.to_owned(), context.at(Some(revision)).ok()?))
}

/// The shallowest of a dependency's files whose path ends so.
fn in_package<'a>(path: &'a str, files: &'a Listing) -> Result<&'a str> {
    match files.complete(path).first() {
        Some(path) => Ok(path),
        None => bail!("That package has no file {path}. Try search, with `package`."),
    }
}

fn lines(
    document: &Arc<Document>,
    start: Option<u32>,
    end: Option<u32>,
    context: &Context,
) -> Result<Page> {
    let (path, count) = (&document.path, document.line_count());
    let (first, wanted) = (start.unwrap_or(1).max(1), end.unwrap_or(u32::MAX));
    if count == 0 {
        return Ok(Page::saying(
            context.max_bytes,
            from_file(document, format!("{path} is empty.")),
        ));
    } else if first > count {
        bail!("{path} has {count} lines; you asked for line {first}.");
    } else if wanted < first {
        bail!("end_line {wanted} is before start_line {first}.");
    }
    let outline = context.index.outline(document);
    let wanted = pieces::finished(&outline, wanted.min(count));
    // A page that goes on from the last one needs no start.
    let goes_on = [&context.in_window, &context.in_reply]
        .iter()
        .any(|it| it.showed(document, first - 1, first - 1));
    let first = if goes_on { first } else { pieces::begun(&outline, first) };

    // A whole file that does not fit comes with its outline, which needs room of its own.
    let is_whole = first == 1 && wanted == count;
    let mut contents = Page::new(context.max_bytes / 4);
    if is_whole && (count > PAGE_LINES || document.text().len() > context.page().room()) {
        contents::print(&mut contents, document, outline.definitions.iter());
    }

    let mut page =
        Page::beside(context.in_reply.clone(), context.max_bytes - contents.text().len());
    let size = match document.staged {
        true => format!("(of {count} lines, {} bytes)", document.text().len()),
        false => format!("(of {count} lines)"),
    };
    // Most of a notebook's lines are not printed.
    let page_end = if document.is_notebook() {
        wanted
    } else {
        page_end(document, &outline, first, wanted, page.room())
    };
    let last = page.passage(document, first, wanted.min(page_end), &size);
    if last < wanted {
        let next = last + 1;
        page.about(
            document,
            format!("[Lines {next}-{wanted} are not shown: go on with start_line={next}.]"),
        );
    } else if !is_whole {
        related::print(&mut page, &Piece::new(document, first, last, ""), context);
    }

    page.append(contents);
    Ok(page)
}

/// Where a page of `room` bytes should end. If not all that is wanted fits, some of the room is kept
/// to finish the function that it would stop in.
fn page_end(document: &Document, outline: &Outline, first: u32, wanted: u32, room: usize) -> u32 {
    let bytes = |last: u32| {
        document.byte_range(first, last).len() + (last + 1 - first) as usize * pieces::NUMBER_BYTES
    };
    let last = wanted.min(first + PAGE_LINES - 1);
    let fitting = (first..=last).take_while(|&line| bytes(line) <= room * 9 / 10).last();
    match bytes(last) <= room {
        true => pieces::finished(outline, last),
        false => fitting.map_or(last, |line| pieces::finished(outline, line)),
    }
}
