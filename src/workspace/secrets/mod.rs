//! Which files hold secrets, and which pieces of other files do.
//!
//! Invariant: masks depend on the text alone, never on its path, so a file, a diff of it and a
//! question that quotes it are treated alike. Finding them takes time linear in the text.
//!
//! Invariant: anchors in users' notes hash text under the inner masks, which are the rules in this
//! folder, so what those find never changes. New rules go in `outer`, which no anchor sees. They
//! need a new index format (`search::index::segment`).
//!
//! A secret scanner would not do: it reports tokens, and a mask needs the exact bytes of plain
//! passwords too.

mod assignments;
mod commands;
mod cover;
mod cues;
mod files;
pub mod first_masks;
mod kubernetes;
mod lines;
mod literals;
mod names;
mod outer;
mod private_keys;
mod seeker;
#[cfg(test)]
mod tests;
mod tokens;
mod values;
mod web;

use std::borrow::Cow;
use std::ops::Range;

use crate::text::merged;

pub use cover::MASK;
pub use files::{is_in_secrets_folder, is_secret_file, is_secret_folder};

/// Replaces every secret with [`MASK`]. Lines keep their numbers, and masked text stays as it is.
pub fn mask(text: &str) -> Cow<'_, str> {
    cover::cover(text, &masked_ranges(text))
}

/// The bytes of unmasked text that [`mask`] replaces, in order. Each range becomes one mask.
pub fn masked_ranges(text: &str) -> Vec<Range<usize>> {
    let mut outer = outer::Masks::new(text);
    let inner = cues::find_secrets(text, |place, cue| outer.read(place, cue));
    in_order(text, outer.over(inner))
}

/// The text as anchors hash it. It may hold secrets, so it is never shown.
pub fn inner_mask(text: &str) -> Cow<'_, str> {
    cover::cover(text, &in_order(text, cues::find_secrets(text, |_, _| {})))
}

fn in_order(text: &str, found: Vec<Range<usize>>) -> Vec<Range<usize>> {
    merged(found).into_iter().flat_map(|range| cover::parts_by_line(text, range)).collect()
}
