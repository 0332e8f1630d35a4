//! Keeps the editor told of each proposal's status, which follows the text as the user edits.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;
use tower_lsp_server::ls_types::Uri;

use super::server::Server;
use crate::answer::{Answer, ProposalStatus, ProposalSummary};
use crate::service::Service;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Review")]
pub struct ReviewReply {
    pub thread: String,
    pub proposal: String,
    pub path: String,
    #[schemars(with = "Option<String>")]
    pub uri: Option<Uri>,
    pub status: ProposalStatus,
    pub before: Option<String>,
    pub after: String,
    pub diff: String,
    pub conflict: Option<String>,
}

/// Reads a thread's proposals again, and tells the editor if a status has changed.
pub fn refresh(server: &Server, service: &Service, thread: &str) -> Result<Vec<ProposalSummary>> {
    let _alone = server.refreshing.lock();
    let proposals = service.proposals(thread)?;
    let is_pending =
        |id: &str| proposals.iter().any(|it| it.id == id && it.status == ProposalStatus::Pending);

    let mut state = server.state.lock();
    state.sent.retain(|sent| sent.thread != thread || is_pending(&sent.id));
    if state.answers.set_proposal_statuses(thread, &proposals) {
        server.tell_changed(thread);
    }
    Ok(proposals)
}

/// Looks for proposals that have landed or been undone: those sent to the editor, and those on show
/// for the files at these paths.
pub fn refresh_changed(server: &Server, service: &Service, paths: &[String]) {
    let threads: BTreeSet<_> = {
        let state = server.state.lock();
        let sent = state.sent.iter().map(|sent| &sent.thread);
        sent.chain(state.answers.threads_that_change(paths)).cloned().collect()
    };

    for thread in threads {
        if refresh(server, service, &thread).is_err() {
            server.state.lock().sent.retain(|sent| sent.thread != thread);
        }
    }
}

/// A follow-up's proposals may have replaced earlier ones, or have come over from an earlier answer.
pub async fn after_follow_up(server: &Arc<Server>, answer: &Answer) {
    if answer.proposals.is_empty() {
        return;
    }
    let thread = answer.thread.clone();
    let _ = server.with_service(move |server, service| refresh(server, service, &thread)).await;
    server.tell_changed(&answer.thread);
}
