//! Listing and searching stored threads.
//!
//! Invariant: a search matches only what `threads show` would print, so it cannot confirm a guess
//! at hidden text. There is no index of words, which would hold what was visible in its day.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use jiff::{Timestamp, ZonedDateTime};
use schemars::JsonSchema;
use serde::Serialize;

use super::Service;
use super::thread_projects::ThreadProjects;
use crate::answer::Answer;
use crate::clones::root_name;
use crate::redaction::is_hidden;
use crate::store::ThreadRow;
use crate::workspace::{View, secrets};

/// Enough to get back to what was just looked up.
const MAX_LOOKUPS: usize = 5;
/// After so long with no answer by a model, look-ups are the user's history.
const MODEL_IN_USE_SECONDS: i64 = 30 * 24 * 60 * 60;

#[derive(Default)]
pub struct ThreadQuery {
    pub limit: usize,
    /// Words that each thread must hold. A search covers every look-up.
    pub search: String,
    pub every_workspace: bool,
    pub every_lookup: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct ThreadList {
    /// Newest first.
    pub threads: Vec<ThreadSummary>,
    /// Whether the limit has cut the list.
    pub more: bool,
    #[serde(skip)]
    pub lookups_left_out: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct ThreadSummary {
    #[serde(flatten)]
    pub row: ThreadRow,
    /// When it was last written, in short words.
    pub date: String,
    /// The names of the files that it cites, without their folders.
    pub files: Vec<String>,
    /// Where it was asked, if that is in another repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workspace: Option<String>,
}

impl Service {
    pub fn threads(self: &Arc<Self>, query: &ThreadQuery) -> Result<ThreadList> {
        let mut rows = self.store()?.threads(query.every_workspace)?;
        let (stored, words) = (rows.len(), Words::of(&query.search));
        if !query.every_lookup && words.0.is_empty() {
            leave_out_older_lookups(&mut rows);
        }
        let lookups_left_out = stored - rows.len();

        let mut projects = ThreadProjects::new(self);
        let mut found = rows.into_iter().filter_map(|mut row| {
            // A thread that cannot be read is still listed, so that it can be deleted.
            let files = match words.0.is_empty() {
                true => self.files_of(&row, &mut projects).unwrap_or_default(),
                false => self.files_if_found(&mut row, &words, &mut projects)?,
            };
            Some(self.summary(row, files))
        });

        let threads = found.by_ref().take(query.limit).collect();
        Ok(ThreadList { threads, more: found.next().is_some(), lookups_left_out })
    }

    /// It gives only the names of visible files, so the thread need not be redacted.
    #[expect(clippy::disallowed_methods)]
    fn files_of(&self, row: &ThreadRow, projects: &mut ThreadProjects) -> Result<Vec<String>> {
        let project = if row.is_ours { &projects.own } else { projects.of(&row.id)? };
        let store = project.service.store()?;
        let thread = store.thread(&row.id).or_else(|_| store.thread_as_written(&row.id))?;
        Ok(file_names(cited_paths(&thread.answers, &project.view)))
    }

    /// None unless the thread holds all the words. Its question then gets the thread's own masks.
    fn files_if_found(
        &self,
        row: &mut ThreadRow,
        words: &Words,
        projects: &mut ThreadProjects,
    ) -> Option<Vec<String>> {
        // Redaction reads files, so the stored text rules out most threads first.
        if !words.are_in(&self.store().ok()?.searched_text(&row.id).ok()?) {
            return None;
        }

        let project = projects.of(&row.id).ok()?;
        let answers = project.answers(&row.id).ok()?;
        row.question.clone_from(&answers.first()?.question);

        let paths = cited_paths(&answers, &project.view);
        let mut shown: Vec<&str> =
            answers.iter().flat_map(|it| [&*it.question, &it.text]).collect();
        shown.extend(&paths);
        words.are_in(&shown.join("\n")).then(|| file_names(paths))
    }

    fn summary(&self, mut row: ThreadRow, files: Vec<String>) -> ThreadSummary {
        row.question = secrets::mask(&row.question).into_owned();
        let root = || self.store().ok()?.roots_of(&row.id).ok()?.into_iter().next();
        let workspace = (!row.is_ours).then(root).flatten().map(|it| root_name(&it));

        ThreadSummary { date: date(row.updated, &ZonedDateTime::now()), row, files, workspace }
    }
}

fn leave_out_older_lookups(rows: &mut Vec<ThreadRow>) {
    let since = Timestamp::now().as_second() - MODEL_IN_USE_SECONDS;
    if rows.iter().any(|row| !row.is_lookup && row.updated > since) {
        let mut lookups = 0;
        rows.retain(|row| {
            lookups += usize::from(row.is_lookup);
            !row.is_lookup || lookups <= MAX_LOOKUPS
        });
    }
}

/// In capitals, since two small letters can share one, as `σ` and `ς` do.
struct Words(Vec<String>);

impl Words {
    fn of(search: &str) -> Self {
        Self(search.split_whitespace().map(str::to_uppercase).collect())
    }

    fn are_in(&self, text: &str) -> bool {
        let text = text.to_uppercase();
        self.0.iter().all(|word| text.contains(word))
    }
}

/// Each visible file once, in the order of the answers.
fn cited_paths<'a>(answers: &'a [Answer], view: &View) -> Vec<&'a str> {
    let citations = answers.iter().flat_map(|answer| &answer.citations);
    let mut paths =
        without_repeats(citations.filter(|it| it.is_checked()).map(|it| &*it.span.path));
    paths.retain(|path| !is_hidden(view, path));
    paths
}

fn file_names(paths: Vec<&str>) -> Vec<String> {
    let names = paths.into_iter().filter_map(|path| Path::new(path).file_name()?.to_str());
    without_repeats(names).into_iter().map(String::from).collect()
}

fn without_repeats<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    texts.filter(|text| seen.insert(*text)).collect()
}

fn date(seconds: i64, now: &ZonedDateTime) -> String {
    let then = Timestamp::from_second(seconds)
        .unwrap_or_default()
        .to_zoned_datetime(now.time_zone().clone());
    let format = match (now.date() - then.date()).get_days() {
        0 => "today %H:%M",
        1 => "yesterday %H:%M",
        _ => "%Y-%m-%d",
    };
    then.strftime(format).to_string()
}

#[cfg(test)]
mod tests {
    use jiff::tz::{TimeZone, offset};

    use super::*;

    #[test]
    fn days_begin_at_the_users_midnight() {
        let now: Timestamp = "2025-03-01T07:30:00Z".parse().unwrap();
        let local = now.to_zoned_datetime(TimeZone::fixed(offset(-7)));
        let dates = [0, 1, 24, 25].map(|hours| date(now.as_second() - hours * 3600, &local));
        assert_eq!(dates, ["today 00:30", "yesterday 23:30", "yesterday 00:30", "2025-02-27"]);
    }
}
