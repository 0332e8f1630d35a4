//! Commands for a prompt in which a question is being written: `askbase.context` and `complete`.

use std::sync::Arc;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::asking::ActivePosition;
use crate::answer::Cursor;
use crate::lsp::server::Server;
use crate::service::Completions;

/// What a question would carry, for the user to see.
#[derive(Serialize, JsonSchema)]
pub struct Chip {
    #[serde(flatten)]
    cursor: Cursor,
    label: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Typed {
    text: String,
}

pub async fn context(server: &Arc<Server>, active: ActivePosition) -> Result<Option<Chip>> {
    let cursor = server.with_service(move |_, service| Ok(active.cursor(service))).await?;

    Ok(cursor.map(|cursor| {
        let name = cursor.path.rsplit('/').next().unwrap_or_default();
        let inside = cursor.definition.as_ref().map(|it| format!(" · {it}")).unwrap_or_default();
        Chip { label: format!("{name}{inside}"), cursor }
    }))
}

pub async fn complete(server: &Arc<Server>, Typed { text }: Typed) -> Result<Completions> {
    let cancel = server.ended.child_token();
    let _cancel_on_drop = cancel.clone().drop_guard();
    server.with_service(move |_, service| service.complete(&text, &cancel)).await
}
