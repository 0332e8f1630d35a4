//! What a code action has a client's panel show.

use schemars::JsonSchema;
use serde::Serialize;

use super::answers::{AnswerReply, Thread};
use super::proposals::ReviewReply;
use super::server::Server;

/// The parameters of `askbase/show`.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Shown<'a> {
    Thread(&'a Thread),
    Review(&'a ReviewReply),
    Note { note: &'a AnswerReply },
}

pub fn show(server: &Server, shown: Shown) {
    server.outbox.notify("askbase/show", shown);
}
