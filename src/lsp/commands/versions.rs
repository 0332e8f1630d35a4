//! `askbase.revisions` and `askbase.read`.

use std::sync::Arc;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::Uri;

use crate::lsp::schema::Nothing;
use crate::lsp::server::Server;
use crate::lsp::versions::{self, Past};
use crate::service::editor::Revisions;

#[derive(Deserialize, JsonSchema)]
pub struct Reading {
    #[schemars(with = "String")]
    uri: Uri,
}

#[derive(Serialize, JsonSchema)]
pub struct OldText {
    text: String,
}

pub async fn list(server: &Arc<Server>, _: Nothing) -> Result<Revisions> {
    server.with_service(|server, service| service.revisions(&server.ended)).await
}

pub async fn read(server: &Arc<Server>, Reading { uri }: Reading) -> Result<OldText> {
    let past = versions::at(server, &uri);
    let past = past.with_context(|| format!("{} is no version from history", uri.as_str()))?;
    let text = server.with_service(move |_, service| match past {
        Past::File(old) => Ok(service.read_old(&old)?.text().to_owned()),
        Past::Commit(id) => service.open_commit(&id),
    });
    Ok(OldText { text: text.await? })
}
