//! `workspace/executeCommand`: one file for each family of commands.

pub mod apply;
mod ask;
mod edit;
mod notes;
mod question;
mod review;
mod threads;
mod workspace;

use std::sync::Arc;

use anyhow::{Result, bail};
use futures::FutureExt;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::{ExecuteCommandParams, MessageType};

use super::error::{BadArguments, describe};
use super::server::Server;

pub const NAMES: [&str; 17] = [
    "askbase.ask",
    "askbase.cancel",
    "askbase.find",
    "askbase.warm",
    "askbase.status",
    "askbase.providers",
    "askbase.render",
    "askbase.threads",
    "askbase.thread",
    "askbase.deleteThread",
    "askbase.open",
    "askbase.review",
    "askbase.apply",
    "askbase.reject",
    "askbase.saveNote",
    "askbase.fixNote",
    "askbase.refreshNote",
];

pub async fn execute(server: &Arc<Server>, params: ExecuteCommandParams) -> Result<Value> {
    let name = params.command;
    let argument = match params.arguments.into_iter().next() {
        Some(Value::String(question)) if name == "askbase.ask" => {
            json!({"question": question, "background": true})
        }
        // Lua cannot tell an empty object from an empty list.
        Some(Value::Array(items)) if items.is_empty() => json!({}),
        None | Some(Value::Null) => json!({}),
        Some(argument) => argument,
    };
    if name == "askbase.ask" {
        let token = params.work_done_progress_params.work_done_token;
        return ask::ask(server, parse(&name, argument)?, token).await;
    }
    if argument["background"] != true {
        return run(server, &name, argument).await;
    }
    // Helix and Eglot give up on a command that takes long, as one that waits for the user does.
    let server = server.clone();
    let mut work = Box::pin(async move {
        if let Err(error) = run(&server, &name, argument).await {
            server.tell(MessageType::ERROR, &describe(&error));
        }
    });
    if (&mut work).now_or_never().is_none() {
        tokio::spawn(work);
    }
    Ok(Value::Null)
}

async fn run(server: &Arc<Server>, name: &str, argument: Value) -> Result<Value> {
    match name {
        "askbase.cancel" => Ok(ask::cancel(server, parse(name, argument)?)),
        "askbase.find" => workspace::find(server, parse(name, argument)?).await,
        "askbase.warm" => Ok(workspace::warm(server)),
        "askbase.status" => Ok(workspace::status(server, parse(name, argument)?).await),
        "askbase.providers" => Ok(json!({"providers": crate::model::providers()})),
        "askbase.render" => threads::render(parse(name, argument)?).await,
        "askbase.threads" => threads::list(server, parse(name, argument)?).await,
        "askbase.thread" => threads::get(server, parse(name, argument)?).await,
        "askbase.deleteThread" => threads::delete(server, parse(name, argument)?).await,
        "askbase.open" => threads::open_citation(server, parse(name, argument)?).await,
        "askbase.review" => review::review(server, parse(name, argument)?).await,
        "askbase.apply" => apply::apply(server, parse(name, argument)?).await,
        "askbase.reject" => review::reject(server, parse(name, argument)?).await,
        "askbase.saveNote" => notes::save(server, parse(name, argument)?).await,
        "askbase.fixNote" => notes::fix(server, parse(name, argument)?).await,
        "askbase.refreshNote" => notes::refresh(server, parse(name, argument)?),
        #[cfg(debug_assertions)]
        "askbase.debug.panic" => panic!("the client asked for a panic"),
        _ => {
            bail!(BadArguments(format!("there is no command {name}: docs/protocol.md lists them")))
        }
    }
}

fn parse<T: DeserializeOwned>(command: &str, argument: Value) -> Result<T> {
    let wrong = |error| BadArguments(format!("wrong argument for {command}: {error}")).into();
    serde_json::from_value(argument).map_err(wrong)
}
