//! What the editor at the other end can do.

use std::path::Path;

use serde_json::Value;
use tower_lsp_server::ls_types::InitializeParams;

use super::text::{Counting, Encoding};
use super::uri;
use crate::service::display::{Detail, Links};

pub const FILE_LINKS: Links =
    Some(|file: &Path, line| format!("{}#L{line}", uri::from_path(file).as_str()));

pub struct Editor {
    pub counting: Counting,
    /// It shows answers, prompts and diffs itself.
    pub has_panel: bool,
    /// It has language models of its own, and serves `askbase/chat`.
    pub has_models: bool,
    /// It opens `askbase-version:` URIs, by `askbase.read`.
    pub reads_versions: bool,
    pub shows_markdown: bool,
    /// A link in a hover can be clicked. Elsewhere only a path in the text can be followed.
    follows_links: bool,
    pub shows_documents: bool,
    pub shows_progress: bool,
    pub shows_choices: bool,
    pub gives_settings: bool,
    pub takes_action_literals: bool,
    pub takes_versioned_edits: bool,
    pub takes_annotations: bool,
    pub creates_files: bool,
}

impl Editor {
    pub fn new(params: &InitializeParams) -> Self {
        let offered = serde_json::to_value(&params.capabilities).unwrap_or_default();
        let get = |pointer: &str| offered.pointer(pointer).unwrap_or(&Value::Null);
        let has = |pointer| !matches!(get(pointer), Value::Null | Value::Bool(false));
        let lists = |pointer, item: &str| {
            get(pointer).as_array().is_some_and(|all| all.contains(&item.into()))
        };
        let is = |name: &str| {
            params.client_info.as_ref().is_some_and(|info| info.name.eq_ignore_ascii_case(name))
        };
        let opts_into = |name: &str| {
            params.initialization_options.as_ref().is_some_and(|options| options[name] == true)
        };

        let encodings = serde_json::from_value::<Vec<_>>(get("/general/positionEncodings").clone());
        let creates_files = lists("/workspace/workspaceEdit/resourceOperations", "create");
        Self {
            counting: Counting {
                encoding: Encoding::negotiate(&encodings.unwrap_or_default()),
                cr_ends_line: !["neovim", "helix", "eglot"].into_iter().any(is),
            },
            has_panel: opts_into("panel"),
            has_models: opts_into("models"),
            reads_versions: opts_into("versions"),
            shows_markdown: lists("/textDocument/hover/contentFormat", "markdown"),
            // VS Code names its renderer. The editors that show Markdown as text have none to name.
            follows_links: has("/general/markdown"),
            // Helix does, and does not say so.
            shows_documents: has("/window/showDocument/support") || is("helix"),
            shows_progress: has("/window/workDoneProgress"),
            shows_choices: has("/window/showMessage"),
            gives_settings: has("/workspace/configuration"),
            takes_action_literals: has("/textDocument/codeAction/codeActionLiteralSupport"),
            // Neovim names only the resource operations, which cannot be sent in any other form.
            takes_versioned_edits: has("/workspace/workspaceEdit/documentChanges") || creates_files,
            takes_annotations: has("/workspace/workspaceEdit/changeAnnotationSupport"),
            creates_files,
        }
    }

    pub fn links(&self) -> Links {
        FILE_LINKS.filter(|_| self.shows_markdown)
    }

    pub fn hover_detail(&self) -> Detail {
        if self.shows_markdown && self.follows_links { Detail::Short } else { Detail::Path }
    }
}
