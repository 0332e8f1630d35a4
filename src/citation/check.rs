//! Checks every citation and commit id in an answer, and rewrites the text to say what was found.

use std::collections::HashMap;

use super::checked::{Checked, MAX_CITATIONS};
use super::commits::check_commits;
use super::ledger::Ledger;
use super::links::unwrap_links;
use super::mention::Mention;
use super::parse::{mentions_in_answer, mentions_where};
use super::quoting::Quoting;
use super::respell::{Judged, Spelt, respell};
use super::sentence::claim;
use super::verify::{Verifier, unverified};
use crate::answer::{Citation, CodeBlock, Status};
use crate::markdown::code_span;
use crate::text::one_line;
use crate::workspace::View;

/// The model is told of this many, which is enough for it to see what it does wrong.
const MAX_FAULTS: usize = 30;
const MAX_FAULTY_QUOTE_CHARS: usize = 120;
/// A few bytes ask for a whole file. Past this much code, an excerpt is a plain citation.
const MAX_EXCERPT_BYTES: usize = 200_000;

pub fn check(text: &str, ledger: &Ledger, view: &View, quoting: Quoting) -> Checked {
    let known: Vec<_> = ledger.paths().collect();
    let is_file = |path: &str| view.has_file(path);
    let text = unwrap_links(text, |text| mentions_where(text, &known, is_file));
    let (text, commits) = check_commits(&text, ledger);

    let mentions = mentions_in_answer(&text, &known, is_file, ledger);
    let mut verifier = Verifier::new(ledger, view);
    let judged = judge(&text, mentions.into_iter().map(|it| quoting.apply(it)), &mut verifier);

    let mut faults = faults(&judged, &mut verifier);
    let unshown = commits.iter().filter(|commit| commit.status == Status::Unverified);
    faults.extend(unshown.map(|it| format!("{}: no such commit was shown", it.id)));
    faults.truncate(MAX_FAULTS);

    let (text, spellings) = respell(&text, &judged);
    let mut checked = Checked { text, commits, faults, ..Checked::default() };
    // The first past the limit stands for the rest, which are only marked.
    let citations = judged.into_iter().map(|it| it.citation);
    merge_repeats(&mut checked, citations.zip(spellings).take(MAX_CITATIONS + 1));
    checked
}

fn judge(
    text: &str,
    mentions: impl Iterator<Item = Mention>,
    verifier: &mut Verifier<'_>,
) -> Vec<Judged> {
    let (mut judged, mut excerpt_bytes) = (Vec::<Judged>::new(), 0);
    for mut mention in mentions {
        if mention.is_light() {
            let Some(Judged { citation, .. }) = judged.last() else { continue };
            mention.path.clone_from(&citation.span.path);
            mention.revision.clone_from(&citation.revision);
        }

        let citation = match judged.len() < MAX_CITATIONS {
            true => verifier.verify(&mention, &text[..mention.range.start]),
            false => unverified(&mention, "it is past the limit of 1,000 citations".into()),
        };
        let is_filled = mention.is_excerpt && excerpt_bytes < MAX_EXCERPT_BYTES;
        let excerpt = is_filled.then(|| verifier.lines_of(&citation)).flatten();
        excerpt_bytes += excerpt.as_ref().map_or(0, String::len);
        judged.push(Judged { mention, citation, excerpt });
    }
    judged
}

/// A line for each different citation that failed, with any quote that was the cause.
fn faults(judged: &[Judged], verifier: &mut Verifier<'_>) -> Vec<String> {
    let mut faults = Vec::new();
    for Judged { mention, citation, .. } in judged.iter().filter(|it| !it.citation.is_checked()) {
        let quotes = verifier.false_quotes(mention).into_iter();
        let quotes =
            quotes.map(|it| format!(": {}", code_span(&one_line(it, MAX_FAULTY_QUOTE_CHARS))));
        let reason = citation.reason().unwrap_or_default();
        let fault = format!("{}: {reason}{}", citation.label(), quotes.collect::<String>());
        if !faults.contains(&fault) {
            faults.push(fault);
        }
        if faults.len() == MAX_FAULTS {
            break;
        }
    }
    faults
}

/// Adds one citation for each place and outcome, with all the labels that spell it.
fn merge_repeats(checked: &mut Checked, spelt: impl Iterator<Item = (Citation, Spelt)>) {
    let Checked { text, citations, code_blocks, .. } = checked;
    let mut positions = HashMap::new();
    for (mut citation, Spelt { label, is_light, block }) in spelt {
        let key = (citation.label(), citation.is_checked());
        let position = *positions.entry(key).or_insert_with(|| {
            // An excerpt backs the sentence that leads to it.
            let lead_in = text[..label.start].trim_end_matches([' ', '\n', '>']).len();
            let is_led_to = block.is_some() && lead_in > 0;
            citation.claim = claim(text, if is_led_to { lead_in..lead_in } else { label.clone() });
            citations.push(citation);
            citations.len() - 1
        });

        let citation = &mut citations[position];
        citation.light.extend(is_light.then_some(citation.mentions.len()));
        citation.mentions.push(label);
        code_blocks.extend(block.map(|it| CodeBlock { citation: Some(position), ..it }));
    }
}
