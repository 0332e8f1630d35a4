//! Tries a model with one tiny request that holds nothing from the workspace.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tokio::time::timeout;

use super::{Ending, Failure, Message, Model, Profile, Reply, Request, ToolSpec};

const HOSTED_TIME_LIMIT_S: u64 = 60;
/// A local server may have to load the model first.
const LOCAL_TIME_LIMIT_S: u64 = 300;

/// What a model that answered turned out to be.
#[derive(Debug)]
pub struct Probe {
    pub profile: Profile,
    /// Whether it called the tool that it was told to.
    pub called_tool: bool,
    pub time: Duration,
}

/// An error is one line, with its remedy.
pub async fn probe(model: &dyn Model, time_limit_s: Option<u64>) -> Result<Probe> {
    let start = Instant::now();
    let mut profile = model.profile().await;

    let ping = [ToolSpec {
        name: "ping".to_owned(),
        description: "Tests the connection.".to_owned(),
        schema: json!({"type": "object", "properties": {}, "additionalProperties": false}),
    }];
    let usual = if profile.local { LOCAL_TIME_LIMIT_S } else { HOSTED_TIME_LIMIT_S };
    let seconds = time_limit_s.unwrap_or(usual).min(usual);

    loop {
        let (tools, order) = match profile.calls_tools {
            true => (&ping[..], "Call the ping tool."),
            false => (&[][..], "Say OK."),
        };
        let messages = [Message::user(order)];
        let request = Request { system: "Be brief.", tools, messages: &messages, may_call: true };
        let reply = timeout(Duration::from_secs(seconds), model.turn(request, &|_| ())).await;
        let reply = reply.ok().with_context(|| {
            format!("the model did not answer within {seconds} s: check the server, and base_url")
        })?;

        if profile.calls_tools && matches!(reply, Err(Failure::NoTools(_))) {
            profile.calls_tools = false;
            continue;
        }
        let Reply { turn, ending, .. } = reply?;
        ensure!(
            ending != Ending::Answer || !turn.text.trim().is_empty(),
            "the model's reply was empty: sign in to its provider, or choose another model"
        );
        return Ok(Probe { profile, called_tool: ending == Ending::Calls, time: start.elapsed() });
    }
}
