//! Ranks passages for a question: the index picks a few files, and only those are parsed.

mod files;
mod passages;
mod question;
mod score;
mod select;
mod subject;

use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use self::files::Chosen;
use self::passages::Source;
use self::question::Question;
use super::index::Snapshot;
use super::terms::Analyzer;
use super::{Index, Role, check, role};
use crate::answer::{Passage, Span};
use crate::workspace::{Document, View};

/// A read that finds damage drops the segment, so the next attempt rebuilds it.
const MAX_ATTEMPTS: usize = 4;
const TEST_PRIOR: f32 = 0.5;
const ASKED_TEST_PRIOR: f32 = 0.8;
const OTHER_PRIOR: f32 = 0.5;

/// At most this many passages, and this many lines in all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    pub limit: Option<usize>,
    pub lines: Option<usize>,
}

pub struct Found {
    /// Best first. No two overlap.
    pub hits: Vec<Hit>,
    /// The words that were looked for.
    pub terms: Vec<String>,
    /// Those of them that are in no file.
    pub absent_terms: Vec<String>,
    /// The workspace does not seem to hold what the question is about.
    pub weak: bool,
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub document: Arc<Document>,
    pub start_line: u32,
    pub end_line: u32,
    /// The qualified name of the definition that it is in.
    pub name: Option<String>,
}

impl Hit {
    pub fn span(&self) -> Span {
        Span::new(&self.document.path, self.start_line, self.end_line)
    }

    pub fn passage(&self) -> Passage {
        Passage { span: self.span(), text: self.document.excerpt(self.start_line, self.end_line) }
    }
}

impl Index {
    /// Refreshes the index if it has to; call [`Index::refresh`] first to see its progress.
    pub fn find(
        &self,
        view: &View,
        question: &str,
        budget: Budget,
        cancel: &CancellationToken,
    ) -> Result<Found> {
        let (snapshot, question) = self.look_up(view, question, cancel)?;
        let prior = |path: &str| self.prior(view, &question, path);
        let mut chosen = files::choose(&question, &snapshot, &view.listing()?.files, prior);
        let staged = view.staged();
        for path in staged.iter().map(|document| document.path.as_str()) {
            if chosen.iter().all(|file| file.path != path) {
                let score = chosen.last().map_or(1.0, |file| file.score);
                chosen.push(Chosen { path, score, prior: prior(path) });
            }
        }
        let read = |analyzer: &mut Analyzer, file: &Chosen| {
            let document = view.read(file.path).ok().filter(|_| !cancel.is_cancelled())?;
            Some(Source::new(document.clone(), self.outline(&document), &question, analyzer))
        };
        let sources = chosen.into_par_iter().map_init(Analyzer::default, |analyzer, file| {
            read(analyzer, &file).map(|source| (file, source))
        });
        let sources: Vec<_> = sources.flatten_iter().collect();
        check(cancel)?;

        let (scored, values) = score::score(&question, &sources);
        let hits = select::select(scored, &values, budget);
        let weak = hits.is_empty() || subject::is_missing(&question.sought, snapshot.keys.len());
        let terms = question.sought.iter().map(|it| it.word.clone()).collect();
        let absent = question.sought.into_iter().filter(|it| it.holders == 0);
        Ok(Found { hits, terms, absent_terms: absent.map(|it| it.word).collect(), weak })
    }

    fn look_up(
        &self,
        view: &View,
        question: &str,
        cancel: &CancellationToken,
    ) -> Result<(Arc<Snapshot>, Question)> {
        let mut attempts = 0;
        loop {
            attempts += 1;
            let snapshot = self.refreshed(view, &|_, _| {}, cancel)?;
            match Question::new(question, &snapshot) {
                Err(_) if attempts < MAX_ATTEMPTS => {}
                result => {
                    let remedy = "cannot read the index; `askbase doctor` names its folder";
                    return Ok((snapshot, result.context(remedy)?));
                }
            }
        }
    }

    /// How likely a file of this kind is to hold an answer.
    fn prior(&self, view: &View, question: &Question, path: &str) -> f32 {
        let is_note = |notes_dir: &String| {
            let mut in_roots =
                view.roots().iter().filter_map(|root| path.strip_prefix(&root.prefix));
            path.ends_with(".md") && in_roots.any(|path| path.starts_with(notes_dir))
        };
        match role(path) {
            Role::Source => 1.0,
            Role::Test if question.is_about_tests => ASKED_TEST_PRIOR,
            Role::Test => TEST_PRIOR,
            Role::Other if self.notes_dir.as_ref().is_some_and(is_note) => 1.0,
            Role::Other => OTHER_PRIOR,
        }
    }
}

/// BM25's curve: each further use of a term adds less.
fn saturate(uses: f32) -> f32 {
    2.2 * uses / (uses + 1.2)
}
