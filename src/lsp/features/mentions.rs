//! A `path:line` in any document: what it names, for hover, definition and document links.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tower_lsp_server::ls_types::{
    DocumentLink, Location, Position, Range, TextDocumentPositionParams, Uri,
};

use super::MAX_LINE_BYTES;
use crate::answer::{Span, State};
use crate::citation::parse::{Mention, mentions};
use crate::lsp::documents::OpenDocument;
use crate::lsp::server::Server;
use crate::lsp::text::Text;
use crate::lsp::uri;
use crate::workspace::{Document, View};

/// The editor holds back the other servers' replies too, so a slow disk gets no longer than this.
const READ_TIME_LIMIT: Duration = Duration::from_secs(1);
/// VS Code asks for links after every edit.
const MAX_LINKED_BYTES: usize = 1 << 20;
const MAX_LINKS: usize = 1000;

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

pub async fn definition(
    server: &Arc<Server>,
    position: TextDocumentPositionParams,
) -> Option<Location> {
    at(server, &position, |server, target| target.location(server)).await.map(|(_, place)| place)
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

pub async fn links(server: &Arc<Server>, document: Uri) -> Option<Vec<DocumentLink>> {
    let (file, text, followed) = {
        let state = server.state.lock();
        let open = state
            .documents
            .get(&document)
            .filter(|open| open.text.as_str().len() <= MAX_LINKED_BYTES)?;
        (open.file.clone(), open.text.as_str().to_owned(), followed(open).collect::<Vec<_>>())
    };
    let service = server.setup.current()?;
    let counting = server.editor().counting;
    let linked = tokio::task::spawn_blocking(move || {
        let is_followed =
            |mention: &Mention| followed.iter().any(|it| it.range.contains(&mention.range.start));
        let found: Vec<_> =
            mentions(&text).into_iter().take(MAX_LINKS).filter(|it| !is_followed(it)).collect();
        let (view, text) = (service.workspace().view(), Text::new(text, counting));
        let link = |mention: &Mention| {
            // Most candidates are no file, which is quicker to tell than what the policy says.
            let exists = |path: &String| view.disk_path(path).is_some_and(|file| file.is_file());
            let mut paths = candidates(&view, &file, &mention.path).filter(exists);
            let place = paths.find_map(|path| view.locate(&path).ok())?;
            let target =
                format!("{}#L{}", uri::from_path(&place.disk).as_str(), mention.start_line);
            let range = text.range(mention.range.clone());
            Some(DocumentLink { range, target: target.parse().ok(), tooltip: None, data: None })
        };
        found
            .iter()
            .chain(&followed)
            .filter(|mention| mention.revision.is_none())
            .filter_map(link)
            .collect()
    });
    linked.await.ok()
}

fn mention_at(document: &OpenDocument, position: Position) -> Option<Mention> {
    let line =
        Some(document.text.line(position.line)).filter(|line| line.len() <= MAX_LINE_BYTES)?;
    let text = &document.text.as_str()[line.clone()];
    // Most lines end here, without a regular expression having run.
    text.contains([':', '#']).then_some(())?;
    let offset = document.text.offset(position);
    let in_document = |mention: Mention| Mention {
        range: mention.range.start + line.start..mention.range.end + line.start,
        ..mention
    };
    let written = std::iter::once_with(|| mentions(text)).flatten().map(in_document);
    followed(document).chain(written).find(|mention| mention.range.contains(&offset))
}

/// A note's citations, which lead to where their lines are today.
fn followed(document: &OpenDocument) -> impl Iterator<Item = Mention> {
    let citations = document.note.iter().flat_map(|note| &note.citations);
    citations.filter(|citation| citation.state != State::Gone).map(|citation| Mention {
        range: citation.range.start + document.bom()..citation.range.end + document.bom(),
        path: citation.span.path.clone(),
        revision: None,
        start_line: citation.span.start_line,
        end_line: citation.span.end_line,
        quote: None,
    })
}

/// A path is tried as the workspace's, then from the document's folder, then from its root.
fn candidates<'a>(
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
