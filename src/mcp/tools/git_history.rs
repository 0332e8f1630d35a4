//! `git_history`: the agent's tool of that name. Unlike git in the host's shell, it masks secrets.

use anyhow::Result;
use rmcp::model::Tool;

use super::call::{Call, agent_tool_schema};

pub const NAME: &str = "git_history";

const DESCRIPTION: &str = "Why and when code changed, following renames. log: the commits that \
    changed a path, its start_line to end_line (best for why), or a query's text. blame: who wrote \
    those lines. show: a revision, or a path as it was then. diff: this branch (revision HEAD: \
    uncommitted; A..B; ID^! for one commit), with its untouched uses, tests and documents.";

pub fn describe() -> Tool {
    Tool::new(NAME, DESCRIPTION, agent_tool_schema(NAME))
}

pub async fn run(call: Call) -> Result<String> {
    let arguments = call.arguments.clone().into();
    call.run_agent_tool(NAME, arguments).await
}
