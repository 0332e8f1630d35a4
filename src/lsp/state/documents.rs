//! The editor's open documents.
//!
//! A keystroke edits the text in place. It is copied to the service's buffers only when something
//! is about to read them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tower_lsp_server::ls_types::{
    self, Diagnostic, Position, TextDocumentItem, Uri, VersionedTextDocumentIdentifier,
};

use crate::lsp::text::{Counting, Text};
use crate::lsp::uri;
use crate::service::display::hover::NoteClaim;
use crate::service::documents::{CheckedCitation, CheckedDocument};
use crate::service::editor::Pointer;
use crate::service::{Buffers, real_path};

#[derive(Default)]
pub struct Documents {
    open: HashMap<Uri, OpenDocument>,
    pub buffers: Buffers,
    /// Counts the edits to all documents.
    clock: u64,
    /// What the next catch-up has to look at.
    pub changes: EditorChanges,
}

pub struct OpenDocument {
    pub uri: Uri,
    /// Its key among the buffers: a real path, or the name of an untitled document.
    pub file: PathBuf,
    pub version: i32,
    pub text: Text,
    /// The check of its citations, if there has been one since its last edit.
    pub checked: Option<Arc<CheckedDocument>>,
    pub is_note: bool,
    /// As last sent.
    pub diagnostics: Vec<Diagnostic>,
    /// What notes say of its lines.
    pub claims: Vec<NoteClaim>,
    /// The server's own pages are no part of the workspace.
    is_page: bool,
    is_synced: bool,
    edited_at: u64,
}

#[derive(Default)]
pub struct EditorChanges {
    pub files: HashSet<PathBuf>,
    /// A document was opened or saved, so there is no pause in typing to wait for.
    pub is_urgent: bool,
    /// The roots or settings have changed, so no earlier check holds.
    pub has_new_setup: bool,
}

impl Documents {
    pub fn get(&self, uri: &Uri) -> Option<&OpenDocument> {
        self.open.get(uri)
    }

    /// A file may be open under several names. This is the one that was edited last.
    pub fn of_file(&self, file: &Path) -> Option<&OpenDocument> {
        let same = self.open.values().filter(|document| document.file == file);
        same.max_by_key(|document| document.edited_at)
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.open.values().map(|document| document.file.clone()).collect()
    }

    /// The file and the 1-based line of a position, in a document that need not be open.
    pub fn file_and_line(&self, uri: &Uri, position: Position) -> Option<(PathBuf, u32)> {
        Some(match self.get(uri) {
            Some(open) => {
                (open.file.clone(), open.text.file_line(open.text.line(position.line).start))
            }
            None => (file_of(uri)?, position.line.saturating_add(1)),
        })
    }

    /// The URI by which the editor knows a file, which may lead through a link.
    pub fn uri_of(&self, file: &Path) -> Option<Uri> {
        let open = self.of_file(file).map(|document| document.uri.clone());
        open.or_else(|| file.is_absolute().then(|| uri::from_path(file)))
    }

    pub fn edited_since(&self, file: &Path, clock: u64) -> bool {
        self.of_file(file).is_some_and(|document| document.edited_at > clock)
    }

    pub fn unedited_since(&mut self, clock: u64) -> impl Iterator<Item = &mut OpenDocument> {
        self.open.values_mut().filter(move |document| document.edited_at <= clock)
    }

    /// Takes a file, an untitled document or a version that this server gave out.
    pub fn open(
        &mut self,
        item: TextDocumentItem,
        counting: Counting,
        is_page: impl Fn(&Path) -> bool,
    ) {
        let Some(file) = file_of(&item.uri) else { return };
        self.clock += 1;
        self.changes.files.insert(file.clone());
        self.changes.is_urgent = true;

        // Eglot opens some documents twice.
        let diagnostics = self.open.remove(&item.uri).map(|it| it.diagnostics).unwrap_or_default();
        let document = OpenDocument {
            uri: item.uri.clone(),
            version: item.version,
            text: Text::new(item.text, counting),
            checked: None,
            is_note: false,
            diagnostics,
            claims: Vec::new(),
            is_page: is_page(&file) || uri::to_version(&item.uri).is_some(),
            is_synced: false,
            edited_at: self.clock,
            file,
        };
        self.open.insert(item.uri, document);
    }

    /// Records that a document is edited, and hands it over for that.
    pub fn begin_edit(
        &mut self,
        id: &VersionedTextDocumentIdentifier,
    ) -> Option<&mut OpenDocument> {
        let document = self.open.get_mut(&id.uri)?;
        self.clock += 1;
        self.changes.files.insert(document.file.clone());

        (document.version, document.edited_at) = (id.version, self.clock);
        (document.checked, document.is_synced) = (None, false);
        Some(document)
    }

    pub fn save(&mut self, uri: &Uri) {
        self.open.get_mut(uri).into_iter().for_each(|document| document.is_synced = false);
        self.changes.files.extend(file_of(uri));
        self.changes.is_urgent = true;
    }

    pub fn close(&mut self, uri: &Uri) -> Option<OpenDocument> {
        let closed = self.open.remove(uri)?;
        self.buffers.close(&closed.file);
        self.changes.files.insert(closed.file.clone());

        let same_file = self.open.values_mut().filter(|document| document.file == closed.file);
        same_file.for_each(|document| document.is_synced = false);
        Some(closed)
    }

    /// Hands what has been typed to the service, and returns the clock's reading.
    pub fn sync_buffers(&mut self) -> u64 {
        for document in self.open.values_mut().filter(|it| !it.is_page && !it.is_synced) {
            self.buffers.set(document.file.clone(), document.text.as_str().into());
            document.is_synced = true;
        }
        self.clock
    }
}

impl OpenDocument {
    /// The length of the byte order mark, which some editors send and the service drops.
    pub fn bom(&self) -> usize {
        let text = self.text.as_str();
        text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()
    }

    pub fn citations(&self) -> &[CheckedCitation] {
        self.checked.as_ref().map_or(&[], |checked| &checked.citations)
    }

    pub fn bytes_of(&self, citation: &CheckedCitation) -> Range<usize> {
        citation.range.start + self.bom()..citation.range.end + self.bom()
    }

    /// The bytes of a line, unless it is so long that it must be generated. Such a line is not
    /// worth parsing at each move of the cursor.
    pub fn short_line(&self, line: u32) -> Option<Range<usize>> {
        const MAX_BYTES: usize = 10_000;
        Some(self.text.line(line)).filter(|bytes| bytes.len() <= MAX_BYTES)
    }

    /// What a range points at, unless it selects more than a word. Helix's cursor is a range of
    /// one character.
    pub fn pointer(&self, range: ls_types::Range) -> Option<Pointer> {
        let (text, selected) = (self.text.as_str(), self.text.bytes(range));
        let line = self.short_line(range.start.line)?;
        let is_part = |c: char| c.is_alphanumeric() || c == '_';

        let is_word = text[selected.clone()].chars().all(is_part);
        let is_cursor = text[selected.clone()].chars().count() == 1;
        let before = text.get(line.start..selected.start).filter(|_| is_word || is_cursor)?;
        let before = before.trim_end_matches(is_part);
        let word = text[line.start + before.len()..].chars().take_while(|c| is_part(*c)).collect();
        Some(Pointer { before: before.to_owned(), word })
    }
}

/// The key among the buffers of what a URI names.
pub fn file_of(uri: &Uri) -> Option<PathBuf> {
    if uri::to_version(uri).is_some() {
        return Some(uri.as_str().into());
    }
    if let Some(name) = uri.as_str().strip_prefix("untitled:") {
        // It must not be mistaken for a file of the workspace.
        let name = name.strip_prefix("Untitled-").unwrap_or(name);
        let name = name.replace(|c: char| !c.is_alphanumeric(), "-");
        return Some(format!("Untitled-{name}").into());
    }
    uri::to_path(uri).map(|path| real_path(&path).unwrap_or(path))
}
