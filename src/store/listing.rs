//! Which threads there are, and what was last asked.

use anyhow::Result;
use rusqlite::{OptionalExtension, Row};
use schemars::JsonSchema;
use serde::Serialize;

use super::run_files::RunFiles;
use super::{IS_OURS, Store};

/// The condition is that of the index `answers_by_model`, so no answer is parsed.
const IS_LOOKUP: &str = "id NOT IN (
    SELECT thread FROM answers WHERE json_valid(json) AND json ->> 'model' IS NOT NULL)";

#[derive(Serialize, JsonSchema)]
pub struct ThreadRow {
    pub id: String,
    /// The thread's first question.
    pub question: String,
    /// When it was last written, in seconds since 1970.
    pub updated: i64,
    pub running: bool,
    /// No model has answered in it.
    #[serde(rename = "lookup")]
    pub is_lookup: bool,
    /// It belongs to a repository of this workspace.
    #[serde(skip)]
    pub is_ours: bool,
}

impl Store {
    /// The threads of this workspace's repositories, or of all, newest first.
    pub fn threads(&self, of_all: bool) -> Result<Vec<ThreadRow>> {
        let thread = |row: &Row<'_>| {
            let run = row.get_ref("run")?.as_str_or_null()?.map(RunFiles::named).transpose()?;
            Ok(ThreadRow {
                id: row.get("id")?,
                question: row.get("question")?,
                updated: row.get::<_, i64>("updated_us")? / 1_000_000,
                running: run.is_some_and(|files| files.is_alive()),
                is_lookup: row.get("is_lookup")?,
                is_ours: row.get("is_ours")?,
            })
        };
        let sql = format!(
            "SELECT *, {IS_LOOKUP} AS is_lookup, {IS_OURS} AS is_ours FROM threads
             WHERE ?2 OR is_ours ORDER BY updated_us DESC"
        );

        self.in_workspace(|db, layout| {
            let arguments = (layout.related_work_trees(), of_all);
            db.prepare_cached(&sql)?.query_and_then(arguments, thread)?.collect()
        })
    }

    /// Whether a thread of any repository is stored.
    pub fn has_thread(&self, id: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM threads WHERE id = ?";
        self.database.lock().read(|db| Ok(db.prepare_cached(sql)?.exists([id])?))
    }

    /// The questions, answers and cited paths of any thread, as they were stored.
    pub fn searched_text(&self, thread: &str) -> Result<String> {
        let sql = "SELECT group_concat(concat_ws(' ', json ->> 'question', json ->> 'text',
                 (SELECT group_concat(value ->> 'path', ' ')
                  FROM json_each(answers.json, '$.citations'))), ' ')
             FROM answers WHERE thread = ?";
        let database = self.database.lock();
        database.read(|db| Ok(db.prepare_cached(sql)?.query_row([thread], |row| row.get(0))?))
    }

    /// The thread of the last question that was asked in one of this workspace's own work trees.
    pub fn latest_thread(&self) -> Result<Option<String>> {
        let sql = "WITH own AS (SELECT value ->> 'work_tree' FROM json_each(?))
             SELECT thread FROM answers
             WHERE +thread IN (SELECT thread FROM thread_work_trees WHERE work_tree IN own)
               AND EXISTS (SELECT 1 FROM json_each(roots) WHERE value ->> 'work_tree' IN own)
             ORDER BY id DESC LIMIT 1";
        self.in_workspace(|db, layout| {
            Ok(db.query_row(sql, [layout.to_json()], |row| row.get(0)).optional()?)
        })
    }

    /// The questions that were asked in this workspace's repositories, newest first.
    pub fn recent_questions(&self, limit: usize) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT json ->> 'question' FROM answers
             WHERE +thread IN (SELECT id FROM threads WHERE {IS_OURS}) ORDER BY id DESC"
        );
        self.in_workspace(|db, layout| {
            let mut query = db.prepare(&sql)?;
            let questions = query.query_map([layout.related_work_trees()], |row| row.get(0))?;
            Ok(questions.take(limit).collect::<Result<_, _>>()?)
        })
    }
}
