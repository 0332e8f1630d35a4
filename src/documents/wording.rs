//! Tells from a document's words that it does not claim a path to exist: the path is planned,
//! past, an example, or for the reader to make.

use std::collections::HashSet;
use std::ops::Range;

use crate::text::pattern;

/// How much of a sentence is read on each side of a path.
const REACH_BYTES: usize = 200;

// The names of documents, folders and sections that tell of the past or the future.
pattern!(
    OTHER_TIMES,
    words(
        "change ?log|changes|news|release notes|roadmap|todo|backlog|plans?|planned|proposals?|\
         proposed|rfcs?|adrs?|archived?|future|phase [0-9]+|new files|files to (?:create|add)",
    )
);
// Words before a path that is still to be made, or has been removed.
pattern!(
    MAKES_OR_REMOVES,
    words(
        "creat(?:e|es|ed|ing)|new (?:file|module|folder|directory)|add a (?:new|file)|generat(?:e|es|ed)|\
         (?:writes?|written|saves?|saved|cop(?:y|ied)|outputs?)(?: \\S+){0,3} (?:in)?to|writes|produces|\
         removed|deleted|formerly|previously|used to|no longer|(?:renamed|moved) from|there is no",
    )
);
// The same, just after the path.
pattern!(
    MADE_OR_REMOVED,
    r"(?i)^\W*(?:(?:new|optional|planned|generated|removed|deleted|if (?:it exists|present|any))\W*(?:[),.]|$)|(?:is|are|was|were|has been|have been|will be) (?:created|generated|written|removed|deleted|renamed|moved)|(?:does not|doesn't|no longer) exist)"
);
pattern!(EXAMPLE, words(r"e\.g|for example|for instance|such as|example:?\s*$|like\s*$"));
pattern!(IGNORED, r"<!--\s*askbase-ignore:([^>]*)-->");

/// The paths that `<!-- askbase-ignore: PATH… -->` comments name.
pub fn ignored_paths(text: &str) -> HashSet<&str> {
    let lists = IGNORED.captures_iter(text).filter_map(|comment| comment.get(1));
    lists.flat_map(|list| list.as_str().split_whitespace()).collect()
}

/// Whether a document's path or a heading announces a plan or a record of the past.
pub fn tells_of_other_times(name: &str) -> bool {
    OTHER_TIMES.is_match(&name.replace(['_', '-'], " "))
}

/// Whether the sentence around a path says that it is to be made, or was removed.
pub fn says_it_is_absent(text: &str, path: &Range<usize>) -> bool {
    let before = sentence_before(text, path.start);
    let after = &text[path.end..text.floor_char_boundary(path.end + REACH_BYTES)];
    is_in_open_task(text, path)
        || MAKES_OR_REMOVES.is_match(before)
        || MADE_OR_REMOVED.is_match(after.lines().next().unwrap_or_default())
}

pub fn is_in_open_task(text: &str, place: &Range<usize>) -> bool {
    sentence_before(text, place.start).contains("[ ] ")
}

pub fn says_it_is_an_example(text: &str, path: &Range<usize>) -> bool {
    EXAMPLE.is_match(sentence_before(text, path.start))
}

/// It ends at `end`, and starts within the same paragraph, list item or table row.
fn sentence_before(text: &str, end: usize) -> &str {
    pattern!(BOUNDARY, r"[^.\s]{2}[.!?]\s|\n\s*(?:\n|[-*+|#>]|[0-9]+\.)");
    let reach = &text[text.ceil_char_boundary(end.saturating_sub(REACH_BYTES))..end];
    &reach[BOUNDARY.find_iter(reach).last().map_or(0, |boundary| boundary.end())..]
}

fn words(alternatives: &str) -> String {
    format!(r"(?i-u:\b)(?i:{alternatives})(?-u:\b|$)")
}
