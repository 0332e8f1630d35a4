//! The lines of source that hold a pasted or quoted message.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use anyhow::Result;

use super::excerpts::around;
use crate::search::{Query, Role, Search, Shortlist, role};
use crate::text::pattern;
use crate::tools::Context;
use crate::tools::pieces::Piece;

/// A message has values filled in, so it is looked for as runs of this many words.
const RUN_WORDS: usize = 3;
/// The last of a log's messages say why it failed.
const MAX_MESSAGES: usize = 6;
const MAX_MESSAGE_WORDS: usize = 30;
const MAX_PLACES: usize = 3;
const MAX_SURROUNDING_LINES: u32 = 40;

pub fn source(question: &str, context: &Context) -> Result<Vec<Piece>> {
    let messages = messages(question);
    let runs = messages.iter().flat_map(|words| words.windows(RUN_WORDS));
    let runs: Vec<_> = runs.map(|run| regex::escape(&run.join(" "))).collect();
    if runs.is_empty() {
        return Ok(Vec::new());
    }

    let search = Search::new(&Query { pattern: runs.join("|"), ..Query::default() })?;
    let mut best = Shortlist::new(MAX_PLACES);
    context.index.search(&context.view, &search, &context.cancel, |mut found| {
        let document = found.document.clone();
        found.lines.sort_by_cached_key(|line| Reverse(words_held(line.text(&document), &messages)));
        let held = words_held(found.lines[0].text(&document), &messages);
        if held > 0 && role(&document.path) == Role::Source {
            best.offer(Reverse(held), found);
        }
        ControlFlow::Continue(())
    })?;

    let Some((most, _)) = best.files().first() else { return Ok(Vec::new()) };
    let equals = best.files().iter().filter(|(held, _)| held == most);
    let pieces = equals.flat_map(|(_, found)| {
        let line = found.lines[0].number;
        around(&found.document, line, line, MAX_SURROUNDING_LINES, &context.index)
    });
    Ok(pieces.collect())
}

/// The words of each text that is in quotes, or that follows a label such as `ValueError:`.
fn messages(question: &str) -> Vec<Vec<&str>> {
    pattern!(MESSAGE, {
        let label = "(?i-u:error|exception|fail|panic|fatal|warn|says|get|got)";
        format!(r#"{label}[^:\n]{{0,40}}?[:\])] +(.+)|["“]([^"”\n]+)["”]|\s'([^'\n]+)'"#)
    });

    let texts = MESSAGE.captures_iter(question).filter_map(|it| it.iter().skip(1).flatten().next());
    let words = texts.map(|text| {
        let words = text.as_str().split_whitespace().take(MAX_MESSAGE_WORDS);
        words.map(|word| word.trim_matches(['"', '.', '?'])).collect::<Vec<_>>()
    });
    let mut messages: Vec<_> = words.filter(|words| words.len() >= RUN_WORDS).collect();
    messages.dedup();
    messages.split_off(messages.len().saturating_sub(MAX_MESSAGES))
}

/// How many words of a message a line holds in a string. It is 0 unless that is a good part of it.
fn words_held(line: &str, messages: &[Vec<&str>]) -> usize {
    let in_string = line.find(['"', '\'', '`']).map_or("", |quote| &line[quote..]);
    let held = |words: &Vec<&str>| {
        let mut is_held = vec![false; words.len()];
        for (at, run) in words.windows(RUN_WORDS).enumerate() {
            if in_string.contains(&run.join(" ")) {
                is_held[at..at + RUN_WORDS].fill(true);
            }
        }
        Some(is_held.iter().filter(|&&it| it).count()).filter(|count| count * 3 >= words.len())
    };
    messages.iter().filter_map(held).max().unwrap_or(0)
}
