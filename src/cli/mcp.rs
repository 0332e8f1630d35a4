//! `askbase mcp`: the MCP server, on the project that its client works in.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use parking_lot::Mutex;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::{common, roots};
use crate::service::{RepositoryUrl, implied_root, is_too_broad};
use crate::text::pattern;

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
    // Some clients pass `${workspaceFolder}` on as it is. It means the client's own folders.
    let (unfilled, named): (Vec<_>, Vec<_>) =
        args.roots.into_iter().partition(|it| is_variable(it));
    for root in &named {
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
    let found = Mutex::new(None::<Vec<PathBuf>>);
    let follows_client = named.is_empty() || !unfilled.is_empty();
    let flags = json!({"exclude": args.exclude, "include": args.include});
    let open = move |client_roots: &[PathBuf]| {
        let own = if follows_client { folders_of_client(client_roots)? } else { Vec::new() };
        let load = |named: &[PathBuf]| common::load(&[&own[..], named].concat(), flags.clone());
        if named.is_empty() {
            return load(&[]);
        }

        // A URL is fetched here, since a client waits only seconds for a server to start. It is
        // fetched again only if it no longer opens, as when the cache has been emptied.
        let mut found = found.lock();
        if let Some(Ok(service)) = found.as_deref().map(load) {
            return Ok(service);
        }
        load(found.insert(roots::folders(&named, &CancellationToken::new(), common::warn)?))
    };
    common::block_on(crate::mcp::serve(open, follows_client))??;
    Ok(ExitCode::SUCCESS)
}

fn is_variable(root: &Path) -> bool {
    pattern!(VARIABLE, r"^\$\{[^}]+\}/?$");
    VARIABLE.is_match(&root.to_string_lossy()) && !root.exists()
}

/// One root that is gone or too broad does not take the others with it.
fn folders_of_client(client_roots: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let client_roots =
        if client_roots.is_empty() { &roots_in_environment()[..] } else { client_roots };
    let Some(first) = client_roots.first() else { return Ok(vec![roots::implied()?]) };
    let present = client_roots.iter().filter(|folder| folder.is_dir());
    let folders: Vec<_> = present.flat_map(|folder| implied_root(folder)).collect();
    if folders.is_empty() { Ok(vec![implied_root(first)?]) } else { Ok(folders) }
}

/// Claude Code names its project's folder, and Cursor its window's.
fn roots_in_environment() -> Vec<PathBuf> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let of_cursor = variable("WORKSPACE_FOLDER_PATHS");
    match variable("CLAUDE_PROJECT_DIR") {
        Some(folder) => vec![folder.into()],
        None => of_cursor.iter().flat_map(|list| list.split(',')).map(PathBuf::from).collect(),
    }
}
