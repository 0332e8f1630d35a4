mod callees;
mod symbol;

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Outcome, Page, Tool, explain_failure};
use crate::search::outline::Definition;
use crate::workspace::{Document, Listing};

const PAGE_LINES: u32 = 400;

#[derive(Deserialize, JsonSchema)]
pub struct ReadFile {
    path: Option<String>,
    start_line: Option<u32>,
    end_line: Option<u32>,
    /// A definition to read, such as `Query.add_q`; `path` may be left out
    symbol: Option<String>,
    /// Look in this installed dependency
    package: Option<String>,
}

impl Tool for ReadFile {
    const NAME: &str = "read_file";
    const DESCRIPTION: &str = "Numbered lines of a file, 400 a page; a longer file's first page has its outline. \
        Prefer `symbol`: it reads just that definition and says where the names that it calls are defined.";

    fn run(self, context: &Context) -> Result<Outcome> {
        let view = &context.view;
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let package = given(self.package).map(|name| view.package_files(&name)).transpose()?;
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

/// The shallowest of a dependency's files whose path ends so.
fn in_package<'a>(path: &'a str, files: &'a Listing) -> Result<&'a str> {
    let fitting = files.ending_with(path.trim_start_matches("./"));
    match fitting.min_by_key(|file| file.path.matches('/').count()) {
        Some(file) => Ok(&file.path),
        None => bail!("That package has no file {path}. Try search, with `package`."),
    }
}

fn lines(
    document: &Document,
    start: Option<u32>,
    end: Option<u32>,
    context: &Context,
) -> Result<Page> {
    let max_bytes = context.max_bytes;
    let (path, count) = (&document.path, document.line_count());
    let (first, wanted) = (start.unwrap_or(1).max(1), end.unwrap_or(u32::MAX));
    let mut page = Page::new(max_bytes);
    if count == 0 {
        page.line(format!("{path} is empty."));
        return Ok(page);
    }
    if first > count {
        bail!("{path} has {count} lines; you asked for line {first}.");
    }
    if wanted < first {
        bail!("end_line {wanted} is before start_line {first}.");
    }
    let wanted = wanted.min(count);
    let mut contents = Page::new(max_bytes / 4);
    if first == 1 && wanted == count && (count > PAGE_LINES || document.text().len() > page.room())
    {
        list_definitions(&mut contents, context.index.outline(document).definitions.iter());
    }
    let mut body = Page::new(max_bytes - contents.text().len());
    let size = match document.staged {
        true => format!("(of {count} lines, {} bytes)", document.text().len()),
        false => format!("(of {count} lines)"),
    };
    let last = body.passage(document, first, wanted.min(first + PAGE_LINES - 1), &size);
    page.append(body);
    if last < wanted {
        page.line(format!(
            "[Lines {}-{wanted} are not shown: go on with start_line={}.]",
            last + 1,
            last + 1
        ));
    }
    page.append(contents);
    Ok(page)
}

/// Names and lines, with members after their container. If all do not fit, members go first.
pub fn list_definitions<'a>(
    page: &mut Page,
    definitions: impl Iterator<Item = &'a Definition> + Clone,
) {
    let outermost = definitions.clone().next().map(|first| first.parent);
    let list = |members: bool| {
        let mut text = String::new();
        for definition in definitions.clone() {
            let Definition { name, name_line, end_line, kind, .. } = definition;
            if Some(definition.parent) == outermost {
                text += &format!("\n{kind} {name} {name_line}-{end_line}");
            } else if members {
                text += &format!(", .{name} {name_line}");
            }
        }
        text
    };
    let text =
        Some(list(true)).filter(|text| text.len() < page.room()).unwrap_or_else(|| list(false));
    if !text.is_empty() {
        page.line(format!("Outline (read one with `symbol`):{text}"));
    }
}
