//! The language server. `docs/protocol.md` describes what it adds to LSP.
//!
//! Invariant: only this module knows LSP types, URIs and position encodings.
//!
//! [`router`] passes each request to `features/` or `commands/`. These change the [`state`] in
//! message order and answer from it. Anything that reads files runs on the blocking pool, and
//! [`catch_up`] brings answers and diagnostics up to date once typing pauses.

mod activity;
mod answers;
mod catch_up;
mod commands;
mod editor;
mod editor_model;
mod error;
mod features;
mod location;
mod memory;
mod panel;
mod proposals;
mod restore;
mod router;
mod run;
mod schema;
mod server;
mod state;
mod text;
mod transport;
mod uri;
mod versions;
mod watchdog;

use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::time::timeout;
use tower_lsp_server::LspService;

use router::Router;
use server::Server;
use transport::Outbox;

/// How long cancelled runs get to store their answers, and the last messages to be written.
const GRACE: Duration = Duration::from_secs(2);

/// Serves standard input and output until the editor says `exit`, hangs up or dies.
pub async fn serve() -> ExitCode {
    let (outbox, write) = Outbox::new(io::stdout());
    let (router, socket) =
        LspService::build(|client| Router(Arc::new(Server::new(client, outbox.clone()))))
            .custom_method("window/workDoneProgress/cancel", Router::cancel_progress)
            .custom_method("askbase/chatText", Router::chat_text)
            .finish();
    let server = router.inner().0.clone();

    let ends = || server.ended.clone().drop_guard();
    let (reading, writing, replies) = (ends(), ends(), outbox.clone());
    let writer = tokio::task::spawn_blocking(move || (write(), drop(writing)));
    tokio::task::spawn_blocking(move || {
        transport::route(io::stdin().lock(), router, socket, &replies);
        drop(reading);
    });
    tokio::spawn(catch_up::run(server.clone()));
    tokio::spawn(memory::run(server.clone()));
    server.ended.cancelled().await;

    server.runs.cancel(None);
    let _ = timeout(GRACE, server.runs.all_ended()).await;
    server.pages.remove_all();
    // The model may have a program to stop, and its files to remove.
    server.setup.lock().service = None;
    outbox.close();
    let _ = timeout(GRACE, writer).await;
    // The protocol asks for 1 unless `shutdown` came first.
    ExitCode::from(u8::from(!server.shut_down.load(Ordering::Relaxed)))
}

/// The JSON Schema of all that the server adds to LSP. The clients' types are generated from it.
pub fn schema() -> serde_json::Value {
    let mut shapes = schema::Shapes::new();
    commands::describe(&mut shapes);
    shapes.notification::<run::EventParams>("askbase/event");
    shapes.notification::<panel::Shown>("askbase/show");
    shapes.notification::<server::Changed>("askbase/changed");
    shapes.notification::<state::setup::SetupStatus>("askbase/status");
    editor_model::describe(&mut shapes);
    shapes.into_schema()
}
