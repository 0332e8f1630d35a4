//! What a ranked search returns.

use anyhow::Result;

use super::absence;
use super::hit::Hit;
use super::query::RankedQuery;
use super::wording::SoughtWord;
use crate::search::index::Snapshot;
use crate::search::unread;
use crate::workspace::{Listing, Skip, Skipped, View};

pub struct Ranking {
    /// Best first. No two overlap.
    pub hits: Vec<Hit>,
    /// The best [`Hit::cover`] among the first few hits. With several queries, the mean of theirs.
    pub cover: f32,
    /// The same for the query that matches best.
    pub best_cover: f32,
    /// The workspace does not seem to hold what was asked about.
    pub weak: bool,
    pub query: RankedQuery,
    /// The files that could not be looked in.
    pub skipped: Skipped,
}

impl Ranking {
    pub(super) fn new(
        hits: Vec<Hit>,
        query: RankedQuery,
        view: &View,
        snapshot: &Snapshot,
    ) -> Result<Self> {
        let listing = view.listing()?;
        let (sought, cover) = (&query.wording.sought, absence::best_cover(&hits));
        let weak = hits.is_empty()
            || absence::is_subject_missing(sought, listing.files.len())
            || absence::words_meet_nowhere(&query, &hits);

        let mut skipped = skipped(listing, snapshot);
        if weak {
            skipped.warnings.extend(unread::masked_values(view, &Vec::from_iter(&listing.files)));
        }
        Ok(Self { hits, cover, best_cover: cover, weak, query, skipped })
    }

    /// The words that were looked for.
    pub fn words(&self) -> &[SoughtWord] {
        &self.query.wording.sought
    }
}

fn skipped(listing: &Listing, snapshot: &Snapshot) -> Skipped {
    let mut skipped = listing.skipped.clone();
    let path = |at: usize| listing.files[at].path.as_str();

    for at in (0..listing.files.len()).filter(|&at| snapshot.holds_no_text(at)) {
        skipped.add(unread::binary_or_other_encoding(path(at)), path(at));
    }
    snapshot.not_utf8().for_each(|at| skipped.add(Skip::NotUtf8, path(at)));
    snapshot.unindexed().for_each(|at| skipped.add(Skip::Unreadable, path(at as usize)));
    skipped
}
