//! Picks the kind of model that the settings name.
//!
//! A new kind implements `Model`, as `copilot/` does, and gets a case of `Route`. List it in
//! `providers` so that editors offer it, and describe it in `service/doctor.rs`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::copilot::{CopilotModel, find_program};
use super::endpoint::Endpoint;
use super::interface::Model;
use super::remote::RemoteModel;
use super::repair::with_repairs;
use crate::config::Settings;

/// The model that the settings name, if they name one. Nothing is sent until it is used.
pub fn connect(settings: &Settings) -> Result<Option<Arc<dyn Model>>> {
    let model: Option<Arc<dyn Model>> = match Route::of(settings)? {
        Route::Copilot { program, id } => Some(Arc::new(CopilotModel::new(program, id, settings))),
        Route::Http => {
            Endpoint::of(settings)?.map(|it| Arc::new(RemoteModel::new(it, settings)) as _)
        }
    };
    Ok(model.map(with_repairs))
}

/// How a model is reached.
pub enum Route<'a> {
    Copilot { program: PathBuf, id: &'a str },
    Http,
}

impl<'a> Route<'a> {
    pub fn of(settings: &'a Settings) -> Result<Self> {
        let name = settings.model.as_deref().unwrap_or_default();
        match name.split_once(':').map(|(provider, id)| (provider, id.trim())) {
            Some((_, "")) => Ok(Self::Http),
            Some(("copilot", id)) => Ok(Self::Copilot { program: find_program()?, id }),
            // An editor that lends its models opens the service with one, and never comes here.
            Some(("vscode", _)) => bail!(
                "{name} works only in askbase's VS Code extension: here, name another model, \
                 such as copilot:auto for the Copilot CLI"
            ),
            _ => Ok(Self::Http),
        }
    }
}
