//! `workspace/executeCommand`: one file for each family of commands.
//!
//! To add a command, give it a line in `commands!`, and a row in `docs/protocol.md`.

mod apply;
mod ask;
mod asking;
mod edit;
mod notes;
mod open;
mod preset;
mod prompt;
mod review;
mod threads;
mod versions;
mod workspace;

use std::sync::Arc;

use anyhow::{Result, bail};
use serde::de::DeserializeOwned;
use serde_json::{Value, json, to_value};
use tower_lsp_server::ls_types::ExecuteCommandParams;

use super::error::BadArguments;
use super::schema::Shapes;
use super::server::Server;
use super::transport::start_now;
pub use asking::Asking;
pub use notes::{OnNote, Walking};
pub use open::Opening;
pub use preset::Preset;
pub use review::{Ids, OnProposals};
pub use threads::OnAnswer;

/// A handler's own types say what its command takes and gives, for parsing and for the schema.
macro_rules! commands {
    ($($name:literal => $handler:path,)*) => {
        pub const NAMES: &[&str] = &[$($name),*];

        pub fn describe(shapes: &mut Shapes) {
            $(shapes.command($name, $handler);)*
        }

        async fn run(server: &Arc<Server>, name: &str, argument: Value) -> Result<Value> {
            match name {
                $($name => Ok(to_value($handler(server, parse(name, argument)?).await?)?),)*
                #[cfg(debug_assertions)]
                "askbase.debug.panic" => panic!("the client asked for a panic"),
                _ => bail!(BadArguments(format!(
                    "there is no command {name}: docs/protocol.md lists them"
                ))),
            }
        }
    };
}

commands! {
    "askbase.ask" => ask::ask,
    "askbase.cancel" => ask::cancel,
    "askbase.context" => prompt::context,
    "askbase.complete" => prompt::complete,
    "askbase.find" => workspace::find,
    "askbase.warm" => workspace::warm,
    "askbase.status" => workspace::status,
    "askbase.providers" => workspace::providers,
    "askbase.revisions" => versions::list,
    "askbase.read" => versions::read,
    "askbase.render" => threads::render,
    "askbase.threads" => threads::list,
    "askbase.thread" => threads::get,
    "askbase.export" => threads::export,
    "askbase.deleteThread" => threads::delete,
    "askbase.open" => open::open,
    "askbase.review" => review::review,
    "askbase.apply" => apply::apply,
    "askbase.reject" => review::reject,
    "askbase.notes" => notes::list,
    "askbase.note" => notes::walk,
    "askbase.saveNote" => notes::save,
    "askbase.fixNote" => notes::fix,
    "askbase.refreshNote" => notes::refresh,
}

pub async fn execute(server: &Arc<Server>, params: ExecuteCommandParams) -> Result<Value> {
    let name = params.command;
    let mut argument = match params.arguments.into_iter().next() {
        Some(Value::String(question)) if name == "askbase.ask" => {
            json!({"question": question, "background": true})
        }
        // Lua cannot tell an empty object from an empty list.
        Some(Value::Array(items)) if items.is_empty() => json!({}),
        None | Some(Value::Null) => json!({}),
        Some(argument) => argument,
    };

    if let Some(fields) = argument.as_object_mut() {
        fields.insert("progress".into(), json!(params.work_done_progress_params.work_done_token));
    }

    // A question goes to the background by itself, once it has a run to name in its result.
    if argument["background"] != true || name == "askbase.ask" {
        return run(server, &name, argument).await;
    }

    // Helix and Eglot give up on a command that takes long, as one that waits for the user does.
    let server = server.clone();
    start_now(async move {
        if let Err(error) = run(&server, &name, argument).await {
            server.tell_error(&error);
        }
    });
    Ok(Value::Null)
}

fn parse<T: DeserializeOwned>(command: &str, argument: Value) -> Result<T> {
    let wrong = |error| BadArguments(format!("wrong argument for {command}: {error}")).into();
    serde_json::from_value(argument).map_err(wrong)
}
