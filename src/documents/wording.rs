//! Tells from a document's words that it does not claim a path to exist: the path is planned,
//! past, an example, or for the reader to make. This is for what history cannot decide.

use std::collections::HashSet;
use std::ops::Range;

use crate::text::pattern;

/// How much of a sentence is read on each side of a path.
const REACH_BYTES: usize = 200;

// The names of documents, folders and sections that record the past.
pattern!(
    CHANGELOG,
    words(
        "change ?logs?|changes(?:\\.\\w+)?$|change ?sets?|news|history(?:\\.\\w+)?$|releases?[ /]?(?:notes|v?[0-9])|what ?'?s ?new|\
         deprecations|removals|historical"
    )
);
// Those that tell of the past or the future in other ways.
pattern!(
    OTHER_TIMES,
    words(
        "changes|roadmap|todo|backlog|plans?|planned|proposals?|proposed|rfcs?|adrs?|archived?|\
         future|phase [0-9]+|new files|files to (?:create|add)",
    )
);
// Words before a path that is still to be made.
pattern!(
    MAKES,
    words(
        "creat(?:e|es|ed|ing)|new (?:file|module|folder|directory)|add a (?:new|file)|generat(?:e|es|ed)|\
         (?:writes?|written|saves?|saved|cop(?:y|ied)|outputs?)(?: \\S+){0,3} (?:in)?to|writes|produces",
    )
);
pattern!(
    REMOVES,
    words(
        "removed|deleted|formerly|previously|used to|no longer|(?:renamed|moved) from|there is no"
    )
);
// Either, just after the path.
pattern!(
    MADE_OR_REMOVED,
    r"(?i)^\W*(?:(?:new|optional|planned|generated|removed|deleted|if (?:it exists|present|any))\W*(?:[),.]|$)|(?:is|are|was|were|has been|have been|will be) (?:created|generated|written|removed|deleted|renamed|moved)|(?:does not|doesn't|no longer) exist)"
);
pattern!(EXAMPLE, words(r"e\.g|for example|for instance|such as|example:?\s*$|like\s*$"));
pattern!(READERS, r"(?i)\b(?:your(?:\s+\w+)?|creat(?:e|ing)\s+an?(?:\s+\w+)?)\s+$");
// A comment of Markdown, MDX or reStructuredText.
pattern!(
    IGNORED,
    r"<!--\s*askbase-ignore:([^>]*)-->|\{/\*\s*askbase-ignore:([^}]*)\*/\}|(?m)^[ \t]*\.\. +askbase-ignore:(.*)"
);
// What ends a sentence, a paragraph, a list item or a table row.
pattern!(BOUNDARY, r"[^.\s]{2}[.!?]\s|。|\n[\s>]*(?:\n|[-*+|#]|[0-9]+\.)");

/// The paths and names that `<!-- askbase-ignore: … -->` comments list.
pub fn ignored(text: &str) -> HashSet<&str> {
    let lists =
        IGNORED.captures_iter(text).filter_map(|comment| comment.iter().skip(1).flatten().next());
    lists
        .flat_map(|list| list.as_str().split_whitespace())
        .map(|it| it.trim_matches(['`', ',']).trim_end_matches("()"))
        .collect()
}

/// Whether a document's path or a heading announces a plan or a record of the past.
pub fn tells_of_other_times(name: &str) -> bool {
    is_changelog(name) || OTHER_TIMES.is_match(&name.replace(['_', '-'], " "))
}

pub fn is_changelog(name: &str) -> bool {
    CHANGELOG.is_match(name.replace(['_', '-'], " ").trim_end())
}

/// Whether the sentence around a path says that it is to be made, or was removed.
pub fn says_it_is_absent(text: &str, path: &Range<usize>) -> bool {
    is_in_open_task(text, path)
        || MAKES.is_match(sentence_before(text, path.start))
        || says_it_was_removed(text, path)
}

pub fn says_it_was_removed(text: &str, mention: &Range<usize>) -> bool {
    let after = &text[mention.end..text.floor_char_boundary(mention.end + REACH_BYTES)];
    REMOVES.is_match(sentence_before(text, mention.start))
        || MADE_OR_REMOVED.is_match(after.lines().next().unwrap_or_default())
}

pub fn sentence_around(text: &str, mention: &Range<usize>) -> Range<usize> {
    let after = &text[mention.end..text.floor_char_boundary(mention.end + REACH_BYTES)];
    // A boundary takes in the two characters before its full stop, which may be the mention's.
    let from = text.floor_char_boundary(mention.end.saturating_sub(2)).max(mention.start);
    let end = BOUNDARY
        .find(&text[from..mention.end + after.len()])
        .map_or(mention.end + after.len(), |it| from + it.end());
    mention.start - sentence_before(text, mention.start).len()..end.max(mention.end)
}

pub fn is_in_open_task(text: &str, place: &Range<usize>) -> bool {
    sentence_before(text, place.start).contains("[ ] ")
}

pub fn says_it_is_an_example(text: &str, path: &Range<usize>) -> bool {
    EXAMPLE.is_match(sentence_before(text, path.start))
}

/// Whether a file is the reader's own, so that it is no matter if the project has one of that name.
pub fn says_it_is_the_readers(text: &str, file: &Range<usize>) -> bool {
    READERS.is_match(sentence_before(text, file.start))
}

/// It ends at `end`, and starts within the same paragraph, list item or table row.
fn sentence_before(text: &str, end: usize) -> &str {
    let reach = &text[text.ceil_char_boundary(end.saturating_sub(REACH_BYTES))..end];
    &reach[BOUNDARY.find_iter(reach).last().map_or(0, |boundary| boundary.end())..]
}

fn words(alternatives: &str) -> String {
    format!(r"(?i-u:\b)(?i:{alternatives})(?-u:\b|$)")
}
