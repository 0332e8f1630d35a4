//! Where some definitions are used: an exact search for their names, read through the syntax tree.
//!
//! Invariant: every line that holds a name is among its uses, or is counted as unread.

mod fit;
mod found;
mod sought;

use std::ops::{ControlFlow, Range};

use anyhow::Result;
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

pub use self::fit::{OWN_RECEIVERS, is_distinctive, receiver};
pub use self::found::{Use, Uses};
pub use self::sought::Sought;
use super::outline::mentions;
use super::{FileMatches, Index, Query, Role, Search, Shortlist, is_test_module, role};
use crate::workspace::{Skipped, View};

/// Parsing this much takes about a third of a second.
const MAX_PARSED_BYTES: usize = 3 << 20;
const MAX_FILES: usize = 600;

impl Index {
    /// The uses of each of `sought`, but for its definitions' own names, and what was not searched.
    pub fn uses(
        &self,
        view: &View,
        sought: &[Sought],
        cancel: &CancellationToken,
    ) -> Result<(Vec<Uses>, Skipped)> {
        let mut all: Vec<_> = sought.iter().map(|_| Uses::default()).collect();
        if sought.is_empty() {
            return Ok((all, Skipped::default()));
        }

        let pattern = sought.iter().map(Sought::pattern).collect::<Vec<_>>().join("|");
        let search = Search::of_names(&Query { pattern, ..Query::default() })?;
        let mut best = Shortlist::new(MAX_FILES);
        let coverage = self.search(view, &search, cancel, |found| {
            // The first that a file may use decides its place, as the most telling come first.
            let mut first = usize::MAX;
            for (at, (sought, uses)) in sought.iter().zip(&mut all).enumerate() {
                let count = lines_with(sought, &found).count();
                uses.unread += count;
                if count > 0 && at < first && fit::is_near(sought, &found.document) {
                    first = at;
                }
            }
            best.offer((first, role(&found.document.path)), found);
            ControlFlow::Continue(())
        })?;

        let mut room = MAX_PARSED_BYTES;
        let mut files = best.into_files();
        files.retain(|(_, found)| {
            room.checked_sub(found.document.text().len()).map(|left| room = left).is_some()
        });

        let read = |(_, found): &(_, FileMatches)| uses_in(found, sought);
        for (at, found) in files.par_iter().flat_map_iter(read).collect::<Vec<_>>() {
            all[at].unread -= 1;
            all[at].lines.extend(Some(found).filter(|it| !fit::is_own_name(&sought[at], it)));
        }
        for (sought, uses) in sought.iter().zip(&mut all) {
            fit::settle(sought, uses);
            fit::yield_to_namesakes(sought, uses);
            uses.lines.sort_by_cached_key(|Use { document, mention, role, fits }| {
                (!fits, *role, mention.syntax, document.path.clone(), mention.line)
            });
        }
        Ok((all, coverage.skipped))
    }
}

/// For each line that holds a name, the bytes of the document at which it does.
fn lines_with(sought: &Sought, found: &FileMatches) -> impl Iterator<Item = Vec<Range<usize>>> {
    let FileMatches { document, lines } = found;
    let may_hold = sought.spellings.is_some() || document.text().contains(&sought.name);
    let lines = if may_hold { lines.as_slice() } else { &[] };
    let in_line = lines.iter().map(|line| {
        let start = document.byte_range(line.number, line.number).start;
        let places = sought.places(line.text(document)).into_iter();
        Vec::from_iter(places.map(|it| it.start + start..it.end + start))
    });
    in_line.filter(|places| !places.is_empty())
}

/// One for each line and name, with that name's index.
fn uses_in(found: &FileMatches, sought: &[Sought]) -> Vec<(usize, Use)> {
    let document = &found.document;
    let of_name = |(at, it)| lines_with(it, found).flatten().map(move |bytes| (at, bytes));
    let (names, places): (Vec<_>, Vec<_>) = sought.iter().enumerate().flat_map(of_name).unzip();

    let mentions = mentions(document, &places);
    let mut uses = Vec::new();
    let mut ties = None;
    for ((at, bytes), mention) in names.iter().zip(&places).zip(&mentions) {
        if ties.as_ref().is_none_or(|(known, _)| known != at) {
            let of_name = names.iter().zip(&mentions).filter(|(other, _)| *other == at);
            ties = Some((*at, fit::Ties::of(&sought[*at], document, of_name.map(|it| it.1))));
        }
        let fits = ties.as_ref().is_some_and(|(_, ties)| ties.fit(bytes.start, mention));

        let is_test = mention.holders.first().is_some_and(|it| is_test_module(it));
        let role = role(&document.path).max(if is_test { Role::Test } else { Role::Source });
        uses.push((*at, Use { document: document.clone(), mention: mention.clone(), role, fits }));
    }

    uses.sort_by_key(|(at, it)| (*at, it.mention.line, !it.fits, it.mention.syntax));
    uses.dedup_by_key(|(at, it)| (*at, it.mention.line));
    uses
}
