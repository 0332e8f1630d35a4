//! The roots and settings in force, and the service that they make.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use tower_lsp_server::ls_types::MessageType;

use crate::config::{Settings, Sources};
use crate::lsp::editor_model::EditorModels;
use crate::lsp::error::describe;
use crate::lsp::uri;
use crate::service::{Buffers, Service, is_too_broad};

#[derive(Default)]
pub struct Setup {
    pub inputs: Inputs,
    pub service: Option<Arc<Service>>,
    /// Why there is no service.
    pub error: Option<String>,
    warnings: Vec<String>,
    /// The problems that the user has been told of.
    reported: Vec<(MessageType, String)>,
}

/// What the editor has said.
#[derive(Clone, Default)]
pub struct Inputs {
    pub folders: Vec<PathBuf>,
    /// Its `askbase` settings.
    pub section: Value,
    /// The name of its command that chooses a model.
    pub picker: Option<String>,
    /// Its own language models, if it has any to lend.
    pub models: Option<Arc<EditorModels>>,
}

/// The result of `askbase.status`.
#[derive(Serialize, JsonSchema)]
pub struct SetupStatus {
    version: &'static str,
    model: Option<String>,
    web: bool,
    roots: Vec<String>,
    runs: Vec<String>,
    warnings: Vec<String>,
    pub error: Option<String>,
}

impl Setup {
    /// Reads the settings again, and tells whether they came out differently. If not, the service
    /// is kept with its index. Nothing is scanned.
    pub fn reload(&mut self, buffers: Buffers) -> bool {
        let roots = self.usable_roots();
        uri::name_files_below(&roots);

        let Inputs { section: editor, picker, .. } = self.inputs.clone();
        let sources = Sources { editor, picker, roots: &roots, ..Default::default() };
        let settings = Settings::load(sources);
        let opened = settings.and_then(|settings| self.open(&roots, settings, buffers));
        self.warnings.extend(opened.iter().flat_map(|it| it.settings().warnings.clone()));

        let error = opened.as_ref().err().map(describe);
        let is_same = match (&self.service, &opened) {
            (Some(old), Ok(new)) => old.has_same_setup(new),
            _ => error.is_some() && self.error == error,
        };
        if !is_same {
            (self.service, self.error) = (opened.ok(), error);
        }
        !is_same
    }

    /// What this would be with another section of editor's settings.
    pub fn trial(&self, section: Value) -> Self {
        let inputs = Inputs { section, ..self.inputs.clone() };
        let mut trial = Self { inputs, ..Self::default() };
        trial.reload(Buffers::default());
        trial
    }

    /// What has gone wrong since the last call.
    pub fn take_new_problems(&mut self) -> Vec<(MessageType, String)> {
        let errors = self.error.iter().map(|error| (MessageType::ERROR, error.clone()));
        let warnings = self.warnings.iter().map(|warning| (MessageType::WARNING, warning.clone()));
        let known = std::mem::replace(&mut self.reported, errors.chain(warnings).collect());
        self.reported.iter().filter(|problem| !known.contains(problem)).cloned().collect()
    }

    pub fn status(&self, runs: Vec<String>) -> SetupStatus {
        let service = self.service.as_ref();
        let roots = service.into_iter().flat_map(|service| service.roots());
        let model_error = || service?.check_model().err().as_ref().map(describe);
        SetupStatus {
            version: env!("CARGO_PKG_VERSION"),
            model: service.and_then(|service| service.settings().model.clone()),
            web: service.is_some_and(|service| service.settings().web),
            roots: roots.map(|root| root.to_string_lossy().into_owned()).collect(),
            runs,
            warnings: self.warnings.clone(),
            error: self.error.clone().or_else(model_error),
        }
    }

    fn open(
        &self,
        roots: &[PathBuf],
        settings: Settings,
        buffers: Buffers,
    ) -> Result<Arc<Service>> {
        let lent = self.inputs.models.as_ref().and_then(|models| models.named_in(&settings));
        match lent.zip(settings.model.clone()) {
            Some((model, name)) => Service::open_with_model(roots, settings, buffers, &name, model),
            None => Service::open(roots, settings, buffers),
        }
    }

    /// The folders that can be roots. The warnings begin anew, with why the others cannot.
    fn usable_roots(&mut self) -> Vec<PathBuf> {
        self.warnings.clear();
        let mut roots = self.inputs.folders.clone();
        roots.retain(|folder| {
            let fault = if !folder.is_dir() {
                "is not a folder, so it is not searched"
            } else if is_too_broad(folder) {
                "is too broad to search: open a project's folder instead"
            } else {
                return true;
            };
            self.warnings.push(format!("{} {fault}", folder.display()));
            false
        });
        roots
    }
}
