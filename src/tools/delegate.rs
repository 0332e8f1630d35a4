use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Outcome, Tool};

#[derive(Deserialize, JsonSchema)]
pub struct Delegate {
    /// Self-contained: the sub-agent sees nothing else
    task: String,
}

impl Tool for Delegate {
    const NAME: &str = "delegate";
    const DESCRIPTION: &str = "Give a broad, separate part of the work to a read-only sub-agent, which returns a short \
        summary whose citations you may reuse. Several run side by side. Costly: not for simple look-ups.";

    fn run(self, _: &Context) -> Result<Outcome> {
        ensure!(!self.task.trim().is_empty(), "The task is empty.");
        Ok(Outcome::Delegate(self.task))
    }
}
