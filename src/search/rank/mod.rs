//! Ranks passages for a query: the index picks a few files, and only those are parsed.
//!
//! Tried, with no gain that paid for its code: adjacent word pairs, proximity, term coverage, a table
//! of abbreviations, weights on signatures, file headers or a word's place in the question, and
//! priors on a file's size, depth, privacy or popularity.

mod absence;
mod asking;
mod bm25;
mod candidates;
mod files;
mod hit;
mod prior;
mod query;
mod ranking;
mod score;
mod select;
mod wording;

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

pub use self::asking::without_saving_order;
use self::candidates::ScannedFile;
use self::files::ChosenFile;
pub use self::hit::Hit;
use self::prior::Priors;
use self::query::RankedQuery;
pub use self::ranking::Ranking;
use self::score::Scores;
pub use self::select::Budget;
use super::index::Snapshot;
use super::terms::Analyzer;
use super::{Index, Query, Search, check};
use crate::workspace::View;

/// A read that finds damage drops the segment, so the next attempt rebuilds it.
const MAX_ATTEMPTS: usize = 4;
/// No more missing words than this are ever named.
const MAX_NAMES_SOUGHT: usize = 20;
/// A larger file is cut into windows of lines: parsing it would take longer than all the rest.
const MAX_PARSED_BYTES: usize = 512 << 10;

/// Both searches refresh the index if they have to. Call [`Index::refresh`] first to see its progress.
impl Index {
    /// The best passages for a question, cut to fit a budget.
    pub fn find(
        &self,
        view: &View,
        question: &str,
        budget: Budget,
        cancel: &CancellationToken,
    ) -> Result<Ranking> {
        let (snapshot, mut queries) = self.look_up(view, &[question], cancel)?;
        let mut query = queries.remove(0);

        let hits = self.score(view, &snapshot, &query, cancel, |it| select::within(it, budget))?;
        self.find_inside_longer_names(view, &mut query, cancel)?;
        Ranking::new(hits, query, view, &snapshot)
    }

    /// Whole passages for one or more queries. The queries take turns, so each has its share of the top.
    pub fn rank(
        &self,
        view: &View,
        queries: &[&str],
        cancel: &CancellationToken,
    ) -> Result<Ranking> {
        let joined = queries.join("\n");
        let mut texts = queries.to_vec();
        texts.extend((queries.len() > 1).then_some(joined.as_str()));
        let (snapshot, mut queries) = self.look_up(view, &texts, cancel)?;
        queries.iter_mut().for_each(|query| query.is_one_of_several = texts.len() > 1);

        let score = |query| self.score(view, &snapshot, query, cancel, select::whole);
        let mut lists = queries.iter().map(score).collect::<Result<Vec<_>>>()?;
        let for_all = if lists.len() > 1 { lists.pop() } else { None };

        let best_cover = |list: &Vec<(f32, Hit)>| absence::best_cover(list.iter().map(|it| &it.1));
        let covers: Vec<_> = lists.iter().map(best_cover).collect();
        let cover = covers.iter().sum::<f32>() / covers.len() as f32;
        let best_cover = covers.into_iter().fold(0.0, f32::max);

        let hits = select::in_turns(lists, &for_all.unwrap_or_default());
        let mut joined = queries.pop().context("there is no query")?;
        self.find_inside_longer_names(view, &mut joined, cancel)?;
        Ok(Ranking { cover, best_cover, ..Ranking::new(hits, joined, view, &snapshot)? })
    }

    /// The index knows `TestDSN_RcptRewrite` whole and by its parts, but not `RcptRewrite`. So a
    /// name of several parts is called missing only once an exact search has failed too.
    fn find_inside_longer_names(
        &self,
        view: &View,
        query: &mut RankedQuery,
        cancel: &CancellationToken,
    ) -> Result<()> {
        let mut analyzer = Analyzer::default();
        let missing = query.wording.sought.iter_mut().filter(|it| it.holders == 0);
        for name in missing.filter(|it| analyzer.count_parts(&it.word) > 1).take(MAX_NAMES_SOUGHT) {
            let pattern = name.word.clone();
            let exact = Query { pattern, literal: true, ignore_case: true, ..Query::default() };
            self.search(view, &Search::new(&exact)?, cancel, |_| {
                name.holders += 1;
                ControlFlow::Continue(())
            })?;
        }
        Ok(())
    }

    /// A question's words, to judge texts by.
    pub fn query(
        &self,
        view: &View,
        text: &str,
        cancel: &CancellationToken,
    ) -> Result<RankedQuery> {
        Ok(self.look_up(view, &[text], cancel)?.1.remove(0))
    }

    fn look_up(
        &self,
        view: &View,
        texts: &[&str],
        cancel: &CancellationToken,
    ) -> Result<(Arc<Snapshot>, Vec<RankedQuery>)> {
        let mut attempts = 0;
        loop {
            attempts += 1;
            let snapshot = self.refreshed(view, &|_, _| {}, cancel)?;
            match texts.iter().map(|text| RankedQuery::new(text, &snapshot)).collect() {
                Err(_) if attempts < MAX_ATTEMPTS => {}
                result => {
                    let remedy = "cannot read the index; `askbase doctor` names its folder";
                    return Ok((snapshot, result.context(remedy)?));
                }
            }
        }
    }

    /// Scores the passages of the likeliest files, and lets `select` choose among them.
    fn score<T>(
        &self,
        view: &View,
        snapshot: &Snapshot,
        query: &RankedQuery,
        cancel: &CancellationToken,
        select: impl FnOnce(Scores<'_>) -> T,
    ) -> Result<T> {
        let files = &view.listing()?.files;
        let in_roots = |folder| view.roots().iter().map(move |it| format!("{}{folder}", it.prefix));
        let priors = Priors::new(query, files, self.notes_dir.iter().flat_map(in_roots).collect());
        let mut chosen = files::choose(query, snapshot, files, &priors);

        // The index knows nothing of proposed text.
        let staged = view.staged();
        for path in staged.iter().map(|document| document.path.as_str()) {
            if chosen.iter().all(|file| file.path != path) {
                let score = chosen.last().map_or(1.0, |file| file.score);
                chosen.push(ChosenFile::new(path, score, &priors));
            }
        }

        let scan = |analyzer: &mut Analyzer, file: &ChosenFile| {
            let document = view.read(file.path).ok().filter(|_| !cancel.is_cancelled())?;
            let outline =
                (document.text().len() <= MAX_PARSED_BYTES).then(|| self.outline(&document));
            Some(ScannedFile::new(document, outline.unwrap_or_default(), query, analyzer))
        };
        let scanned = chosen.into_par_iter().map_init(Analyzer::default, |analyzer, file| {
            scan(analyzer, &file).map(|scanned| (file, scanned))
        });
        let scanned: Vec<_> = scanned.flatten_iter().collect();
        check(cancel)?;

        Ok(select(score::score(query, &scanned, priors.of_test())))
    }
}
