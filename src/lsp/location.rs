//! Where the editor finds some lines.

use anyhow::{Context, Result};
use tower_lsp_server::ls_types::Location;

use super::server::Server;
use super::text::Text;
use super::versions::{self, Past};
use crate::answer::Span;
use crate::service::editor::{Excerpt, OldFile};

pub fn of(server: &Server, excerpt: &Excerpt) -> Result<Location> {
    let Span { path, start_line, end_line } = &excerpt.span;
    let as_read = Text::new(excerpt.file_text().to_owned(), server.editor().counting);
    let Some(file) = &excerpt.file else {
        let revision = excerpt.revision.clone().unwrap_or_default();
        let old = Past::File(OldFile { path: path.clone(), revision });
        let uri = versions::uri_of(server, old, excerpt.file_text())?;
        return Ok(Location::new(uri, as_read.range_of_file_lines(*start_line, *end_line)));
    };

    let documents = &server.state.lock().documents;
    let text = documents.of_file(file).map_or(&as_read, |open| &open.text);
    let uri = documents.uri_of(file).with_context(|| format!("{path} has been closed"))?;
    Ok(Location::new(uri, text.range_of_file_lines(*start_line, *end_line)))
}
