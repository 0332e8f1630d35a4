use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Outcome, Tool};

#[derive(Deserialize, JsonSchema)]
pub struct UpdatePlan {
    /// The whole plan; start a finished step with "[x] "
    steps: Vec<String>,
}

impl Tool for UpdatePlan {
    const NAME: &str = "update_plan";
    const DESCRIPTION: &str =
        "Show the user a checklist, for long tasks only. Call it beside other tools, never alone.";

    fn run(self, _: &Context) -> Result<Outcome> {
        Ok(Outcome::Plan(self.steps))
    }
}
