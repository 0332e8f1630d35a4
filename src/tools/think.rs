use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Page, Tool, ToolOutput};

#[derive(Deserialize, JsonSchema)]
pub struct Think {
    thought: String,
}

impl Tool for Think {
    const NAME: &str = "think";
    const DESCRIPTION: &str = "A scratchpad.";

    fn run(self, context: &Context) -> Result<ToolOutput> {
        ensure!(!self.thought.trim().is_empty(), "The thought is empty.");
        Ok(Page::saying(context.max_bytes, "Noted.").into())
    }
}
