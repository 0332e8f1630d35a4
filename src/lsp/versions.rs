//! Gives an editor a file or a commit from history.
//!
//! A client with the option `versions` gets an `askbase-version:` URI, whose text it asks for by
//! `askbase.read`. Such a URI holds no state, so it outlives the server. Any other gets a page.

use std::path::Path;

use anyhow::Result;
use tower_lsp_server::ls_types::Uri;

use super::server::Server;
use super::state::documents::file_of;
use super::state::pages::Topic;
use super::uri;
use crate::service::editor::OldFile;

/// It stands in place of the revision in the URI of a whole commit.
const COMMIT: &str = "commit";

pub enum Past {
    File(OldFile),
    Commit(String),
}

pub fn uri_of(server: &Server, past: Past, text: &str) -> Result<Uri> {
    let (revision, path) = match &past {
        Past::File(OldFile { path, revision }) => (revision.clone(), path.clone()),
        Past::Commit(id) => (COMMIT.to_owned(), format!("{id}.diff")),
    };
    if server.editor().reads_versions {
        return Ok(uri::from_version(&revision, &path));
    }

    let page = match past {
        Past::File(old) => {
            let name = Path::new(&path).file_name().unwrap_or_default().display();
            server.pages.write(&format!("{revision:.10}-{name}"), text, Some(Topic::Version(old)))
        }
        Past::Commit(_) => server.pages.write(&path, text, None),
    };
    Ok(uri::from_path(&page?))
}

/// What a URI from [`uri_of`] shows.
pub fn at(server: &Server, uri: &Uri) -> Option<Past> {
    match uri::to_version(uri) {
        Some((revision, path)) if revision == COMMIT => {
            Some(Past::Commit(path.strip_suffix(".diff")?.to_owned()))
        }
        Some((revision, path)) => Some(Past::File(OldFile { path, revision })),
        None => match server.pages.topic_of(&file_of(uri)?)? {
            Topic::Version(old) => Some(Past::File(old)),
            Topic::Answer(_) => None,
        },
    }
}
