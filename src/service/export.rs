//! A thread as Markdown for a pull request.

use std::sync::Arc;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::Service;
use super::display::export::{self, ExportedAnswer};
use super::thread_projects::ThreadProjects;
use crate::answer::Citation;
use crate::citation::follow::RenameCache;
use crate::permalink::Permalinks;

impl Service {
    /// Any thread, as its own project would show it, with links pinned to pushed commits.
    pub fn export_thread(self: &Arc<Self>, id: &str) -> Result<String> {
        let mut projects = ThreadProjects::new(self);
        let project = projects.of(id)?;
        let wider = project.with_cited_roots(id)?;
        let project = wider.as_ref().unwrap_or(project);
        let (mut permalinks, renames) = (Permalinks::new(&project.view), RenameCache::default());

        let mut exported = Vec::new();
        for answer in project.answers(id)? {
            let written: Vec<_> = answer.citations.iter().map(|it| it.span.clone()).collect();
            let live =
                project.service.live_answer_with(answer, &renames, &CancellationToken::new());

            let link = |(citation, written): (&Citation, _)| {
                citation.is_checked().then(|| permalinks.to(citation, written))
            };
            let links = live.answer.citations.iter().zip(&written).map(link).collect();
            exported.push(ExportedAnswer { live, links });
        }
        Ok(export::markdown(exported))
    }
}
