//! The MCP server, through which another agent searches the workspace. See `docs/mcp.md`.
//!
//! Invariant: only this module knows MCP types. A call remembers nothing of earlier ones, since the
//! host may have dropped their results.

mod project;
mod roots;
mod server;
mod tools;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use self::project::Project;
use self::server::Server;
use crate::service::Service;

/// Serves standard input and output until the client hangs up or dies.
///
/// `open` reads the settings and opens the workspace. It runs for every call, and its error is that
/// call's result. It is given the client's roots, which are asked for only if `follows_client`.
pub async fn serve(
    open: impl Fn(&[PathBuf]) -> Result<Arc<Service>> + Send + Sync + 'static,
    follows_client: bool,
) -> Result<()> {
    let project = Arc::new(Project::new(open));
    tokio::spawn(project.clone().build_index());

    tokio::select! {
        served = serve_standard_streams(Server { project, follows_client }) => served,
        () = parent_died() => Ok(()),
    }
}

async fn serve_standard_streams(server: Server) -> Result<()> {
    match server.serve(rmcp::transport::stdio()).await {
        Ok(running) => _ = running.waiting().await?,
        // A client may start a server only to ask what it supports.
        Err(ServerInitializeError::ConnectionClosed(_)) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

/// A client that dies leaves our input open, if another of its children has inherited the pipe.
#[cfg(unix)]
async fn parent_died() {
    use std::os::unix::process::parent_id;

    let parent = parent_id();
    while parent_id() == parent {
        tokio::time::sleep(std::time::Duration::from_secs(2)).await;
    }
}

#[cfg(not(unix))]
async fn parent_died() {
    std::future::pending().await
}
