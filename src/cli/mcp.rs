//! `askbase mcp`: the MCP server, on the project that its client works in.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use parking_lot::Mutex;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::{common, roots};
use crate::service::{RepositoryUrl, implied_root, is_too_broad};

#[derive(clap::Args)]
pub struct Args {
    /// A folder of the workspace, or a git URL; may be repeated [default: the agent's own roots,
    /// else the git work tree around its folder, else that folder]
    #[arg(long = "root", value_name = "DIR|URL")]
    roots: Vec<PathBuf>,
    /// Hide these files too, as the `exclude` setting does
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Show these ignored files, as the `include` setting does
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    for root in &args.roots {
        if RepositoryUrl::parse(root)?.is_some() {
            continue;
        }
        let name = root.display();
        ensure!(root.is_dir(), "the root {name} is not a folder");
        ensure!(
            !is_too_broad(root),
            "{name} is too broad to be a workspace: name a project's folder"
        );
    }

    // A server that is registered for all projects is also started where there is none. It then
    // runs all the same, and each call says what is wrong.
    let found = Mutex::new(None);
    let follows_client = args.roots.is_empty();
    let open = move |client_roots: &[PathBuf]| {
        let flags = json!({"exclude": args.exclude, "include": args.include});
        if follows_client {
            return common::load(&folders_of_client(client_roots)?, flags);
        }

        // A URL is fetched once, and here, since a client waits only seconds for a server to start.
        let mut found = found.lock();
        if found.is_none() {
            *found = Some(roots::folders(&args.roots, &CancellationToken::new(), common::warn)?);
        }
        common::load(found.as_deref().unwrap_or_default(), flags)
    };
    common::block_on(crate::mcp::serve(open, follows_client))??;
    Ok(ExitCode::SUCCESS)
}

/// One root that is gone or too broad does not take the others with it.
fn folders_of_client(client_roots: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let Some(first) = client_roots.first() else {
        return Ok(vec![claude_code_root().unwrap_or_else(roots::implied)?]);
    };
    let present = client_roots.iter().filter(|folder| folder.is_dir());
    let folders: Vec<_> = present.flat_map(|folder| implied_root(folder)).collect();
    if folders.is_empty() { Ok(vec![implied_root(first)?]) } else { Ok(folders) }
}

fn claude_code_root() -> Option<Result<PathBuf>> {
    let folder = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty())?;
    Some(implied_root(folder.as_ref()))
}
