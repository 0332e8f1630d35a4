//! Commands on the workspace as a whole: `askbase.find`, `warm`, `status` and `providers`.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::timeout;

use crate::answer::Events;
use crate::lsp::error::describe;
use crate::lsp::run::RunHandle;
use crate::lsp::schema::Nothing;
use crate::lsp::server::Server;
use crate::lsp::state::setup::SetupStatus;
use crate::service::{self, Budget, Passages, Provider};

/// A user waits for this, where `askbase doctor` gives a local model minutes to load.
const PROBE_TIME_LIMIT: Duration = Duration::from_secs(30);

#[derive(Deserialize, JsonSchema)]
pub struct Find {
    question: String,
    limit: Option<usize>,
    lines: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub struct AskStatus {
    #[serde(default)]
    probe: bool,
    /// Settings to try in place of the editor's, which stay in force.
    settings: Option<Value>,
}

#[derive(Serialize, JsonSchema)]
pub struct Providers {
    providers: Vec<Provider>,
}

pub async fn find(server: &Arc<Server>, Find { question, limit, lines }: Find) -> Result<Passages> {
    let cancel = server.ended.child_token();
    let _cancel_on_drop = cancel.clone().drop_guard();
    let unheard: Events = Arc::new(drop);
    let budget = Budget { limit, lines };
    server
        .with_service(move |_, service| service.find(&question, None, budget, &unheard, &cancel))
        .await
}

/// Its fixed name keeps it to one at a time. A failure is left for the next question to report.
pub async fn warm(server: &Arc<Server>, _: Nothing) -> Result<()> {
    let Ok(mut run) = RunHandle::begin(server, Some("index".into()), "indexing", None) else {
        return Ok(());
    };
    run.sends_events = false;

    let server = server.clone();
    tokio::spawn(async move {
        server.with_service(move |_, service| service.warm(&run.events(), &run.cancel)).await
    });
    Ok(())
}

pub async fn status(
    server: &Arc<Server>,
    AskStatus { probe, settings }: AskStatus,
) -> Result<SetupStatus> {
    let (service, mut status) = match settings {
        None => (server.service().await.ok(), server.status()),
        Some(section) => {
            let trial = server.setup.lock().trial(section);
            (trial.service.clone(), trial.status(Vec::new()))
        }
    };

    if let Some(service) = service.filter(|_| probe && status.error.is_none()) {
        status.error = match timeout(PROBE_TIME_LIMIT, service.probe()).await {
            Ok(tried) => tried.err().as_ref().map(describe),
            Err(_) => Some(format!(
                "the model did not answer within {} s: check the server and its address, or try \
                 again once the model has loaded",
                PROBE_TIME_LIMIT.as_secs()
            )),
        };
    }
    Ok(status)
}

pub async fn providers(_: &Arc<Server>, _: Nothing) -> Result<Providers> {
    Ok(Providers { providers: service::providers() })
}
