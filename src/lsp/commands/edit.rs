//! Builds the `WorkspaceEdit` that each editor applies without losing anything.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use tower_lsp_server::ls_types::request::ApplyWorkspaceEdit;
use tower_lsp_server::ls_types::*;

use crate::lsp::editor::Editor;
use crate::lsp::server::Server;
use crate::lsp::text::Text;
use crate::lsp::transport::STRAY_BYTE;
use crate::lsp::uri;
use crate::service::review::{Edit, Prepared};

/// The edits to one file, in the editor's terms.
#[derive(Clone)]
pub struct FileEdit {
    pub uri: Uri,
    /// `None` for a file that is not open.
    version: Option<i32>,
    is_new: bool,
    edits: Vec<TextEdit>,
}

impl FileEdit {
    pub fn new(server: &Server, prepared: &Prepared) -> Result<Self> {
        let Prepared { path, disk: file, edits, format, .. } = prepared;
        let current = prepared.current.as_deref();
        let convert = |text: &Text, skipped: usize| {
            let edit = |Edit { range, text: new }: &Edit| {
                let bytes = range.start + skipped..range.end + skipped;
                let is_lossy = text.as_str()[bytes.clone()].contains(STRAY_BYTE);
                ensure!(!is_lossy, "{path} holds bytes that are not text: convert it first");
                Ok(TextEdit::new(text.range(bytes), text.with_own_line_ends(new)))
            };
            edits.iter().map(edit).collect::<Result<_>>()
        };

        if let Some(open) = server.state.lock().documents.of_file(file) {
            let is_same = current == Some(&open.text.as_str()[open.bom()..]);
            ensure!(
                is_same,
                "{path} changed while the edit was checked, or on disk: reload it, and try again"
            );
            let edits = convert(&open.text, open.bom())?;
            let (uri, version) = (open.uri.clone(), Some(open.version));
            return Ok(Self { uri, version, is_new: false, edits });
        }

        // Some editors would open it as one line, and put the edit in the wrong place.
        ensure!(
            !format.has_cr_lines,
            "the lines of {path} end in a lone CR: open it, and try again"
        );
        let text = Text::new(current.unwrap_or_default().to_owned(), server.editor().counting);
        let edits = convert(&text, 0)?;
        Ok(Self { uri: uri::from_path(file), version: None, is_new: current.is_none(), edits })
    }
}

/// Sends the edits as one, and returns the editor's word on whether it applied them.
pub async fn send(server: &Server, label: &str, files: &[FileEdit]) -> Result<bool> {
    let edit = workspace_edit(server.editor(), label, files);
    let params = ApplyWorkspaceEditParams { label: Some(label.into()), edit };
    let reply = server.client.send_request::<ApplyWorkspaceEdit>(params).await;
    let reply = reply.context("the editor did not apply the edit")?;
    match reply.failure_reason.filter(|_| !reply.applied) {
        Some(reason) => bail!("the editor did not apply the edit: {reason}"),
        None => Ok(reply.applied),
    }
}

fn workspace_edit(editor: &Editor, label: &str, files: &[FileEdit]) -> WorkspaceEdit {
    if !editor.takes_versioned_edits {
        let changes = files.iter().map(|file| (file.uri.clone(), file.edits.clone()));
        return WorkspaceEdit::new(changes.collect());
    }

    // An annotation asks the user, but a panel has shown the diff already. Neovim would also list
    // it, and wait for Enter before the file is saved.
    let annotation_id =
        (editor.takes_annotations && !editor.has_panel).then(|| "askbase".to_owned());
    let annotated = |text_edit| match annotation_id.clone() {
        Some(annotation_id) => OneOf::Right(AnnotatedTextEdit { text_edit, annotation_id }),
        None => OneOf::Left(text_edit),
    };

    let mut operations = Vec::new();
    for FileEdit { uri, version, is_new, edits } in files.iter().cloned() {
        if is_new && editor.creates_files {
            // Without this option Neovim and Helix empty a file that has appeared meanwhile.
            let options = Some(CreateFileOptions { overwrite: None, ignore_if_exists: Some(true) });
            let file =
                CreateFile { uri: uri.clone(), options, annotation_id: annotation_id.clone() };
            operations.push(DocumentChangeOperation::Op(ResourceOp::Create(file)));
        }
        operations.push(DocumentChangeOperation::Edit(TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
            edits: edits.into_iter().map(annotated).collect(),
        }));
    }

    let annotation =
        ChangeAnnotation { label: label.into(), needs_confirmation: Some(true), description: None };
    WorkspaceEdit {
        changes: None,
        document_changes: Some(DocumentChanges::Operations(operations)),
        change_annotations: annotation_id.map(|id| HashMap::from([(id, annotation)])),
    }
}
