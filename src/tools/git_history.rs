//! `git_history`: logs, blame, commits and diffs, laid out so that their lines can be cited.

mod arguments;
mod blame;
pub mod change;
mod commits;
mod diff;
mod log;
mod paging;
mod patch;
mod show;
mod story;

use anyhow::Result;

pub use arguments::GitHistory;
use arguments::HistoryAction;
pub use commits::note_on;

use super::{Context, Page, TODAY, Tool, ToolOutput};
use crate::git::Repo;

impl Tool for GitHistory {
    const NAME: &'static str = "git_history";
    const DESCRIPTION: &'static str = "log: commits, by path, lines (best for why) or query. \
        show: a commit, or a file then. diff: this branch (revision HEAD: uncommitted; or A..B). \
        Cite path@rev:line.";

    fn run(mut self, context: &Context) -> Result<ToolOutput> {
        // Models fill arguments that they do not need with "" and 0.
        for text in [&mut self.path, &mut self.revision, &mut self.query] {
            text.take_if(|text| text.trim().is_empty());
        }
        for line in [&mut self.start_line, &mut self.end_line] {
            line.take_if(|line| *line == 0);
        }

        let context = match self.revision.take_if(|it| it == TODAY) {
            Some(_) => &context.with(&context.versions.today),
            None => context,
        };

        let repo = Repo::open(&context.view, self.path.as_deref(), context.cancel.clone())?;
        let mut page = Page::new(context.max_bytes);
        match self.action {
            HistoryAction::Log => log::print(&self, context, &repo, &mut page),
            HistoryAction::Blame => blame::print(&self, context, &repo, &mut page),
            HistoryAction::Show => show::print(&self, context, &repo, &mut page),
            HistoryAction::Diff => diff::print(&self, context, &repo, &mut page),
        }?;
        Ok(page.into())
    }
}
