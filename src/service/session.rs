//! Runs the agent's reading tools and checks citations for a caller that has its own agent.

use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, bail};
use tokio_util::sync::CancellationToken;

use super::Service;
use crate::citation::{Checked, Quoting, check};
use crate::clones::{age_of, root_name};
use crate::model::ToolSpec;
use crate::proposal::{Proposals, Staging};
use crate::tools::{self, AnyTool, Context, ToolOutput};
use crate::workspace::Root;

/// A view of the files, and a ledger of the lines that this session's calls have shown.
///
/// Each file stays as it was first read, so begin a new session for each task.
pub struct ToolSession(Context);

impl Service {
    /// Needs no model, and stores nothing. No result will be longer than `max_bytes`.
    pub fn tool_session(&self, max_bytes: usize) -> Result<ToolSession> {
        let view = Arc::new(self.workspace.view());
        let no_storage = Err(anyhow!("a tool session has no thread"));
        let staging =
            Staging::new(Proposals::new("", view.clone(), no_storage, Arc::default()), &[])?;

        Ok(ToolSession(Context { max_bytes, ..self.tool_context(view, staging) }))
    }

    /// A line on each root, for an agent that would open the files in a result by itself.
    pub fn where_paths_lead(&self) -> String {
        let line = |root: &Root| {
            let mut place = root_name(&root.path);
            place.extend(age_of(&root.path).map(|age| format!(" as it was {age} ago")));
            place.extend(root.is_bare().then_some(", which has no files on disk"));
            match root.prefix.as_str() {
                "" => format!("Paths are relative to {place}\n"),
                prefix => format!("{prefix} stands for {place}\n"),
            }
        };
        self.workspace.roots().iter().map(line).collect()
    }
}

impl ToolSession {
    pub fn tools() -> Vec<ToolSpec> {
        reading_tools().map(|tool| (tool.spec)()).collect()
    }

    /// Indexes the session's files now, as ranking would, and reports files done and files in all.
    pub fn refresh_index(
        &self,
        progress: &(dyn Fn(usize, usize) + Sync),
        cancel: &CancellationToken,
    ) -> Result<()> {
        self.0.index.refresh(&self.0.view, progress, cancel)
    }

    /// Runs a tool on its JSON arguments. The lines in the result may be cited from then on.
    pub fn call(
        &mut self,
        name: &str,
        arguments: &str,
        cancel: CancellationToken,
    ) -> Result<String> {
        let tool = reading_tools().find(|tool| tool.name == name);
        let tool = tool.with_context(|| format!("there is no tool {name:?}"))?;

        self.0.cancel = cancel;
        let ToolOutput::Page(page) = (tool.run)(arguments, &self.0)? else {
            bail!("{name} works only for askbase's own agent");
        };

        let (text, shown) = page.into_parts();
        Arc::make_mut(&mut self.0.ledger).record(shown);
        Ok(text.into())
    }

    /// Checks a text's citations against the lines that this session has shown.
    pub fn check_citations(&self, text: &str) -> Checked {
        check(text, &self.0.ledger, &self.0.view, Quoting::Asked)
    }
}

fn reading_tools() -> impl Iterator<Item = &'static AnyTool> {
    let reads =
        |purpose: tools::Purpose| purpose.shows_files() || purpose == tools::Purpose::History;
    tools::ALL.iter().filter(move |tool| reads(tool.purpose))
}
