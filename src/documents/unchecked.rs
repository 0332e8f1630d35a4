//! A text that is handed in to be checked.

use std::sync::Arc;
use std::time::SystemTime;

use super::folder::DocumentKind;
use super::past::DocumentPast;

/// A text to check.
#[derive(Clone)]
pub struct Unchecked {
    /// What reports call it.
    pub name: String,
    /// The workspace path from which its relative paths start.
    pub path: String,
    pub text: Arc<str>,
    pub kind: DocumentKind,
    /// Whether its mends add anchors.
    pub wants_anchors: bool,
    pub written_at: Option<SystemTime>,
    /// What history showed of an earlier text of it.
    pub past: Arc<DocumentPast>,
}

impl Unchecked {
    pub fn new(path: &str, text: &str, kind: DocumentKind) -> Self {
        let (name, path, wants_anchors) =
            (path.to_owned(), path.to_owned(), kind == DocumentKind::Note);
        Self {
            name,
            path,
            text: text.into(),
            kind,
            wants_anchors,
            written_at: None,
            past: Arc::default(),
        }
    }
}
