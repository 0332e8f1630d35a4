//! Ranks passages for a question: the index picks a few files, and only those are parsed.

mod files;
mod passages;
mod prior;
mod question;
mod score;
mod select;
mod subject;
mod wording;

use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use self::files::Chosen;
use self::passages::Source;
use self::prior::Priors;
use self::question::Question;
use super::index::Snapshot;
use super::terms::Analyzer;
use super::{Index, check};
use crate::answer::{Passage, Span};
use crate::workspace::{Document, View};

/// A read that finds damage drops the segment, so the next attempt rebuilds it.
const MAX_ATTEMPTS: usize = 4;
/// A larger file is cut into windows of lines: parsing it would take longer than all the rest.
const MAX_PARSED_BYTES: usize = 512 << 10;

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
    /// How many files hold each of them.
    pub holders: Vec<usize>,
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
        let files = &view.listing()?.files;
        let in_roots = |folder| view.roots().iter().map(move |it| format!("{}{folder}", it.prefix));
        let priors =
            Priors::new(&question, files, self.notes_dir.iter().flat_map(in_roots).collect());
        let mut chosen = files::choose(&question, &snapshot, files, &priors);
        let staged = view.staged();
        for path in staged.iter().map(|document| document.path.as_str()) {
            if chosen.iter().all(|file| file.path != path) {
                let score = chosen.last().map_or(1.0, |file| file.score);
                chosen.push(Chosen { path, score, prior: priors.of(path) });
            }
        }
        let read = |analyzer: &mut Analyzer, file: &Chosen| {
            let document = view.read(file.path).ok().filter(|_| !cancel.is_cancelled())?;
            let outline =
                (document.text().len() <= MAX_PARSED_BYTES).then(|| self.outline(&document));
            Some(Source::new(document, outline.unwrap_or_default(), &question, analyzer))
        };
        let sources = chosen.into_par_iter().map_init(Analyzer::default, |analyzer, file| {
            read(analyzer, &file).map(|source| (file, source))
        });
        let sources: Vec<_> = sources.flatten_iter().collect();
        check(cancel)?;

        let (scored, values) = score::score(&question, &sources, priors.of_test());
        let hits = select::select(scored, &values, budget);
        let sought = &question.wording.sought;
        let weak = hits.is_empty() || subject::is_missing(sought, files.len());
        let terms = sought.iter().map(|it| it.word.clone()).collect();
        let holders = sought.iter().map(|it| it.holders).collect();
        let absent = sought.iter().filter(|it| it.holders == 0).map(|it| it.word.clone());
        Ok(Found { hits, terms, holders, absent_terms: absent.collect(), weak })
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
}

/// BM25's curve: each further use of a term adds less.
fn saturate(uses: f32) -> f32 {
    2.2 * uses / (uses + 1.2)
}
