//! Which of a model's links may stay in a note: those to the web, and to whole files that exist.

use super::link::{Destination, beside, root_of};
use crate::answer::Span;
use crate::citation::parse::mentions;
use crate::workspace::View;

/// The plain text that replaces a link, or None if it may stay. A link to lines becomes a bare
/// citation, so that it is checked like any other.
pub fn in_place_of(view: &View, note: &str, label: &str, target: &str) -> Option<String> {
    let is_file =
        |path: &str| view.locate(path).is_ok_and(|place| !place.read_only && place.disk.exists());
    let is_web = ["https://", "http://", "#"].iter().any(|start| target.starts_with(start));

    match Destination::parse(target, note, root_of(view, note)) {
        _ if !mentions(label).is_empty() => Some(label.to_owned()),
        Some(Destination { path, lines: Some((start, end)), .. }) => {
            // Models often write a target from the root rather than from the note.
            let from_root = path.strip_prefix(&format!("{}/", beside(note, ".")));
            let path = from_root.filter(|_| !is_file(&path)).unwrap_or(&path);
            Some(format!("{label} at {}", Span::new(path, start, end)))
        }
        Some(whole_file) if is_file(&whole_file.path) && !target.starts_with("file:") => None,
        None if is_web => None,
        _ => Some(label.to_owned()),
    }
}
