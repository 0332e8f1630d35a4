//! Other ways to spell a name: in another case style, or without a slip of the pen.

use std::ops::{ControlFlow, RangeInclusive};

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::exact::{Query, Search};
use super::index::Index;
use super::role::role;
use crate::sourced::{Sourced, from_file};
use crate::workspace::View;

/// A shorter word is one letter away from too many others.
const CORRECTED_LETTERS: RangeInclusive<usize> = 5..=60;
const MAX_FILES_READ: usize = 40;

/// A regex that fits `idleTimeout`, `idle-timeout` and `IDLE_TIMEOUT` alike when case is ignored.
/// None unless `name` is a name of several words.
pub fn in_any_style(name: &str) -> Option<String> {
    let mut words = Vec::new();
    for part in name.split(['_', '-', '.']) {
        if part.is_empty() || !part.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return None;
        }
        let humps =
            part.as_bytes().chunk_by(|a, b| a.is_ascii_uppercase() || !b.is_ascii_uppercase());
        words.extend(humps.map(String::from_utf8_lossy));
    }
    (words.len() > 1).then(|| words.join("[-_.]{0,2}"))
}

impl Index {
    /// A word of the workspace that is one wrong, missing, extra or swapped letter away from `word`.
    pub fn near_spelling(
        &self,
        view: &View,
        word: &str,
        cancel: &CancellationToken,
    ) -> Result<Option<Sourced>> {
        let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !is_plain || !CORRECTED_LETTERS.contains(&word.len()) {
            return Ok(None);
        }
        let pattern = one_slip_away(word);
        let search =
            Search::new(&Query { pattern, ignore_case: true, word: true, ..Query::default() })?;

        if !self.is_quick(view, &search)? {
            return Ok(None);
        }

        let mut spellings = Vec::new();
        self.search(view, &search, cancel, |found| {
            let line = found.lines[0].text(&found.document);
            let spelling =
                search.pattern.find(line).map(|bytes| from_file(&found.document, &line[bytes]));
            spellings.extend(spelling.map(|it| (role(&found.document.path), it)));
            if spellings.len() < MAX_FILES_READ {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;

        let best = spellings.into_iter().min_by_key(|(role, _)| *role);
        Ok(best.map(|(_, spelling)| spelling).filter(|spelling| **spelling != *word))
    }
}

/// People seldom get the first letter wrong, and keeping it rules out most chance matches.
fn one_slip_away(word: &str) -> String {
    let mut forms = vec![format!("{word}[a-z]")];
    for at in 1..word.len() {
        let (before, letter, after) = (&word[..at], &word[at..=at], &word[at + 1..]);
        forms.push(format!("{before}[a-z]?{after}"));
        forms.push(format!("{before}[a-z_]{letter}{after}"));
        if let Some((next, rest)) = after.split_at_checked(1) {
            forms.push(format!("{before}{next}{letter}{rest}"));
        }
    }
    forms.join("|")
}
