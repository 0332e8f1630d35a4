use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Page, Tool, ToolOutput, explain_failure, tree};
use crate::sourced::{from_no_file, sourced};

/// A listing is for finding one's way; past this it only costs tokens.
const MAX_TREE_BYTES: usize = 6000;

#[derive(Deserialize, JsonSchema)]
pub struct ListFiles {
    directory: Option<String>,
}

impl Tool for ListFiles {
    const NAME: &str = "list_files";
    const DESCRIPTION: &str = "A folder's files.";

    fn run(self, context: &Context) -> Result<ToolOutput> {
        let view = &context.view;
        let directory = self.directory.as_deref().unwrap_or_default().trim_end_matches('/');
        let place = match directory {
            "" | "." => None,
            _ => Some(view.locate(directory).map_err(|error| explain_failure(view, error))?),
        };

        let in_dependency;
        let listing = match &place {
            Some(_) if view.has_file(directory) => bail!("{directory} is a file. Use read_file."),
            Some(place) if place.read_only => {
                in_dependency = view.dependency_files([&place.disk]);
                &in_dependency
            }
            _ => view.listing()?,
        };

        let folder = place.as_ref().map_or("", |place| place.path.trim_end_matches('/'));
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let staged = view.staged();
        let staged = staged
            .iter()
            .map(|document| document.path.as_str())
            .filter(|path| path.starts_with(&prefix));
        let mut paths: Vec<_> =
            listing.under(&prefix).iter().map(|file| file.path.as_str()).chain(staged).collect();
        paths.sort();
        paths.dedup();
        if place.is_some() && paths.is_empty() && view.kind_of(directory).is_none() {
            bail!(
                "There is no folder {directory}. Call list_files with no directory to see the top level."
            );
        }

        let mut page = Page::new(context.max_bytes);
        page.say(sourced!(
            "{} files. name/(n) is a folder of n files; list it for what is not shown.",
            paths.len()
        ));
        page.say(tree(&paths, &prefix, page.room().min(MAX_TREE_BYTES)));
        if !listing.skipped.is_empty() && (prefix.is_empty() || paths.is_empty()) {
            page.say(sourced!("Left out of the workspace: {}.", from_no_file(&listing.skipped)));
        }
        Ok(page.into())
    }
}
