//! The lines that a `path:line` names, for hover, definition and opening a citation.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tower_lsp_server::ls_types::{Location, Range, TextDocumentPositionParams};

use super::mentions::mention_at;
use crate::answer::Span;
use crate::lsp::server::Server;
use crate::lsp::text::Text;
use crate::lsp::uri;
use crate::service::display::{Links, hover};
use crate::workspace::{Document, View};

/// The editor holds back the other servers' replies too, so a slow disk gets no longer than this.
const READ_TIME_LIMIT: Duration = Duration::from_secs(1);

/// Lines that exist and that the file policy shows.
pub struct Target {
    pub document: Arc<Document>,
    pub span: Span,
    /// `None` for a version from history.
    pub file: Option<PathBuf>,
}

impl Target {
    pub fn read(view: &View, span: Span, revision: Option<&str>) -> Result<Self> {
        let place = view.locate(&span.path)?;
        let document = match revision {
            Some(revision) => Arc::new(crate::git::read_at(view, &place.path, revision)?),
            None => view.read(&place.path)?,
        };
        ensure!(
            (1..=document.line_count()).contains(&span.start_line),
            "{} has no line {}",
            place.path,
            span.start_line
        );
        let span = Span::new(
            place.path,
            span.start_line,
            span.end_line.clamp(span.start_line, document.line_count()),
        );
        Ok(Self { document, span, file: revision.is_none().then_some(place.disk) })
    }

    pub fn hover(&self, links: Links) -> String {
        hover::code(&self.document, &self.span, self.file.as_deref(), links)
    }

    /// Where the editor finds the lines. A version from history gets a read-only copy.
    pub fn location(&self, server: &Server) -> Result<Location> {
        let Span { path, start_line, end_line } = &self.span;
        let uri = match &self.file {
            Some(file) => {
                if let Some(open) = server.state.lock().documents.of_file(file) {
                    return Ok(Location::new(
                        open.uri.clone(),
                        open.text.range_of_file_lines(*start_line, *end_line),
                    ));
                }
                file.is_absolute()
                    .then(|| uri::from_path(file))
                    .with_context(|| format!("{path} has been closed"))?
            }
            None => {
                let revision = self.document.revision.as_deref().unwrap_or_default();
                let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
                uri::from_path(&server.pages.write(
                    &format!("{revision:.10}-{name}"),
                    self.document.text(),
                    None,
                )?)
            }
        };
        let text = Text::new(self.document.text().to_owned(), server.editor().counting);
        Ok(Location::new(uri, text.range_of_file_lines(*start_line, *end_line)))
    }
}

/// If there is a `path:line` at a position, its range and what `make` makes of the lines it names.
pub async fn at<T: Send + 'static>(
    server: &Arc<Server>,
    position: &TextDocumentPositionParams,
    make: impl FnOnce(&Server, Target) -> Result<T> + Send + 'static,
) -> Option<(Range, T)> {
    let (file, range, mention) = {
        let state = server.state.lock();
        let document = state.documents.get(&position.text_document.uri)?;
        let mention = mention_at(document, position.position)?;
        (document.file.clone(), document.text.range(mention.range.clone()), mention)
    };
    let made = server.with_service(move |server, service| {
        let view = service.workspace().view();
        let read = |path| {
            Target::read(&view, Span { path, ..mention.span() }, mention.revision.as_deref()).ok()
        };
        let target = candidates(&view, &file, &mention.path).find_map(read);
        target.map(|target| make(server, target)).transpose()
    });
    Some((range, tokio::time::timeout(READ_TIME_LIMIT, made).await.ok()?.ok()??))
}

/// A path is tried as the workspace's, then from the document's folder, then from its root.
pub fn candidates<'a>(
    view: &'a View,
    document: &'a Path,
    path: &'a str,
) -> impl Iterator<Item = String> {
    let root =
        view.root_of(document).filter(|root| !root.prefix.is_empty()).map(|root| &*root.path);
    let nearby = document.parent().into_iter().chain(root);
    let nearby =
        nearby.filter_map(move |folder| folder.join(path).into_os_string().into_string().ok());
    std::iter::once(path.to_owned()).chain(nearby)
}
