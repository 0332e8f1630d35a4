//! The hover on each `path:line` of an open document, made before it is asked for.
//!
//! Invariant: a preview is shown only while the file that it quotes is unchanged.

use std::fs;
use std::ops::Range as Bytes;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tower_lsp_server::ls_types::{Range, TextDocumentPositionParams};

use super::mentions::Scan;
use super::target::{Target, candidates};
use crate::answer::Span;
use crate::citation::parse::Mention;
use crate::lsp::documents::Unsettled;
use crate::lsp::server::Server;
use crate::workspace::{Stamp, View};

/// These bound the reading that follows each pause in typing. Hover reads any other on request.
const MAX_PREVIEWS: usize = 50;
const MAX_QUOTED_FILE_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub struct Preview {
    mention: Bytes<usize>,
    hover: String,
    file: PathBuf,
    version: Version,
}

#[derive(Clone, Copy, PartialEq)]
enum Version {
    /// An open document, as of this reading of the clock.
    Buffer(u64),
    Disk(Stamp),
}

/// Makes the previews of the documents that have changed. `view` was made after `since`.
pub fn make(server: &Server, view: &View, since: SystemTime, unsettled: &Unsettled) {
    for file in &unsettled.files {
        let Some(scan) = server.state.lock().documents.of_file(file).and_then(Scan::of) else {
            continue;
        };
        let preview = |mention: &Mention| {
            let mut paths = candidates(view, file, &mention.path);
            let place = paths.find_map(|path| {
                view.locate(&path).ok().filter(|it| view.is_buffer(&it.disk) || it.disk.exists())
            })?;
            let version = match view.is_buffer(&place.disk) {
                true => Version::Buffer(unsettled.clock),
                false => {
                    Version::Disk(stamp(&place.disk).filter(|it| it.size <= MAX_QUOTED_FILE_BYTES)?)
                }
            };
            let target =
                Target::read(view, Span { path: place.path, ..mention.span() }, None).ok()?;
            // The view may have read the file earlier in this pass.
            let is_certain = !matches!(version, Version::Disk(stamp) if stamp.is_racy(since));
            is_certain.then(|| Preview {
                mention: mention.range.clone(),
                hover: target.hover(server.editor().links()),
                file: place.disk,
                version,
            })
        };
        let previews: Vec<_> =
            scan.mentions(MAX_PREVIEWS).iter().take(MAX_PREVIEWS).filter_map(preview).collect();
        let documents = &mut server.state.lock().documents;
        let same = documents.unchanged_since(unsettled.clock).filter(|open| open.file == *file);
        for open in same.filter(|open| open.text.as_str() == scan.text) {
            open.previews.clone_from(&previews);
        }
    }
}

/// The preview at a position, with its range. One that is out of date is made again after a pause.
pub fn at(server: &Server, at: &TextDocumentPositionParams) -> Option<(Range, String)> {
    let documents = &mut server.state.lock().documents;
    let document = documents.get(&at.text_document.uri).filter(|it| !it.previews.is_empty())?;
    let offset = document.text.offset(at.position);
    let preview = document.previews.iter().find(|it| it.mention.contains(&offset))?;
    let is_current = match (preview.version, documents.of_file(&preview.file)) {
        (Version::Buffer(clock), Some(_)) => !documents.changed_since(&preview.file, clock),
        (Version::Disk(then), None) => stamp(&preview.file) == Some(then),
        _ => false,
    };
    if is_current {
        return Some((document.text.range(preview.mention.clone()), preview.hover.clone()));
    }
    documents.unsettle(&document.file.clone());
    server.changed.notify_one();
    None
}

fn stamp(file: &Path) -> Option<Stamp> {
    fs::metadata(file).ok().map(|found| Stamp::of(&found))
}
