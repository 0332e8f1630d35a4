//! Threads, in one SQLite database in the user's data folder.
//!
//! Invariant: a turn is written whole or not at all, so a thread can always go on after a kill.
//! Invariant: a workspace reads stored paths under the names that it gives those files today.

mod database;
mod fingerprint;
mod folders;
mod layout;
mod listing;
mod proposals;
mod recording;
mod run_files;
mod sources;
mod step;
mod version_1;
mod version_2;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::de::DeserializeOwned;

use database::Database;
pub use database::threads_file;
use layout::{Layout, NamedRoot};
pub use listing::ThreadRow;
pub use recording::{Busy, Recording};
use run_files::RunFiles;
pub use step::{CallState, Paused, Spent, Step};

use crate::answer::{Answer, Selections};
use crate::clones::root_name;
use crate::workspace::Root;

/// Whether a row of `threads` is this workspace's, given its related work trees as `?1`. A
/// workspace with no folder has the threads that were asked with none.
const IS_OURS: &str = "roots_hash IS NULL AND CASE ?1
    WHEN '[]' THEN NOT EXISTS (SELECT 1 FROM thread_work_trees WHERE thread = threads.id)
    ELSE EXISTS (SELECT 1 FROM thread_work_trees WHERE thread = threads.id
                 AND work_tree IN (SELECT value FROM json_each(?1)))
    END";

/// The threads as one workspace sees them. Several processes can share the database.
pub struct Store {
    database: Mutex<Database>,
    roots: Vec<NamedRoot>,
}

pub struct StoredThread {
    pub answers: Vec<Answer>,
    /// The run of the last answer, if it is still going or was killed.
    pub unfinished: Option<UnfinishedRun>,
}

pub struct UnfinishedRun {
    pub name: String,
    /// If not, its process was killed.
    pub is_alive: bool,
    /// What it has streamed, with no citation checked.
    pub text: String,
}

/// Short enough to type, and long enough that a million threads rarely collide.
pub fn new_thread_id() -> String {
    const SIGNS: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";
    (0..9).map(|_| SIGNS[fastrand::usize(..SIGNS.len())] as char).collect()
}

impl Store {
    pub fn open(roots: &[Root]) -> Result<Self> {
        let named =
            |root: &Root| NamedRoot { path: root.path.clone(), prefix: root.prefix.clone() };
        let roots = roots.iter().map(named).collect();
        Ok(Self { database: Mutex::new(Database::open()?), roots })
    }

    pub fn thread(&self, id: &str) -> Result<StoredThread> {
        self.in_thread(id, |db, layout| {
            read_thread(db, id, |answer, roots| {
                let today = |path: &String| layout.locate(roots, path).path;
                answer.paths_mut().for_each(|path| *path = today(path));
                answer.blocks.iter_mut().for_each(|block| block.path = today(&block.path));
                answer.selections = Selections::of(answer.selections.paths().map(today));
            })
        })
    }

    /// A thread of any repository, with the paths that it was stored with.
    pub fn thread_as_written(&self, id: &str) -> Result<StoredThread> {
        self.database.lock().write(|db| read_thread(db, id, |_, _| {}))
    }

    /// The messages keep the paths that they were sent with.
    pub fn steps(&self, thread: &str) -> Result<Vec<Step>> {
        self.in_thread(thread, |db, layout| {
            let sql = "SELECT * FROM steps WHERE thread = ? ORDER BY position";
            rows(db, sql, thread, |step: &mut Step, roots, row| {
                sources::restore_step(step, row.get_ref("sources")?.as_str_or_null()?)?;
                for path in step.texts_mut().flat_map(|text| text.paths_mut()) {
                    *path = layout.locate(roots, path).path;
                }
                for seen in &mut step.shown.lines {
                    let path = layout.locate(roots, &seen.path).path;
                    step.has_renamed_paths |= path != seen.path;
                    seen.path = path;
                }
                Ok(())
            })
        })
    }

    /// Deletes a thread of any repository.
    pub fn delete(&self, thread: &str) -> Result<()> {
        let run = self.database.lock().write(|db| {
            let run = unfinished_run(db, thread)?;
            db.execute("DELETE FROM threads WHERE id = ?", [thread])?;
            Ok(run)
        })?;
        if let Some(run) = run {
            RunFiles::named(&run)?.remove();
        }

        // SQLite's write-ahead log still holds the thread's text.
        self.database.lock().read(|db| Ok(db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?))
    }

    /// The folders in which a thread of any repository was last asked. Empty if it had none, or if it
    /// is of version 1 and its folder has not been opened since.
    pub fn roots_of(&self, thread: &str) -> Result<Vec<PathBuf>> {
        self.in_workspace(|db, layout| layout.roots_of(db, thread))
    }

    /// Whether a thread belongs to a repository of this workspace.
    pub fn is_ours(&self, thread: &str) -> Result<bool> {
        self.in_workspace(|db, layout| is_ours(db, &layout, thread))
    }

    /// One transaction on a thread of this workspace's repositories. Any other is refused.
    fn in_thread<T>(
        &self,
        thread: &str,
        work: impl FnOnce(&Connection, &Layout) -> Result<T>,
    ) -> Result<T> {
        self.in_workspace(|db, layout| {
            if !is_ours(db, &layout, thread)? {
                let roots = layout.roots_of(db, thread)?;
                let home = roots.first().map_or("another".into(), |root| root_name(root));
                bail!("this workspace has no thread {thread:?}: it belongs to {home}");
            }
            work(db, &layout)
        })
    }

    /// One transaction that knows the roots' work trees. They are looked up each time, because a
    /// folder can gain git or be replaced while an editor has it open.
    fn in_workspace<T>(&self, work: impl FnOnce(&Connection, Layout) -> Result<T>) -> Result<T> {
        self.database.lock().write(|db| {
            version_1::adopt(db, &self.roots)?;
            work(db, Layout::of(db, &self.roots)?)
        })
    }
}

/// Parses the `json` column of a thread's rows. `complete` gets each with its `roots` and its row.
fn rows<T: DeserializeOwned>(
    db: &Connection,
    sql: &str,
    thread: &str,
    complete: impl Fn(&mut T, &str, &Row<'_>) -> Result<()>,
) -> Result<Vec<T>> {
    let parse = |row: &Row<'_>| {
        let damaged = || format!("thread {thread} is damaged");
        let mut parsed =
            serde_json::from_str(row.get_ref("json")?.as_str()?).with_context(damaged)?;
        complete(&mut parsed, row.get_ref("roots")?.as_str()?, row).with_context(damaged)?;
        Ok(parsed)
    };
    db.prepare_cached(sql)?.query_and_then([thread], parse)?.collect()
}

fn read_thread(
    db: &Connection,
    id: &str,
    rename: impl Fn(&mut Answer, &str),
) -> Result<StoredThread> {
    let sql = "SELECT * FROM answers WHERE thread = ? ORDER BY id";
    let answers = rows(db, sql, id, |answer: &mut Answer, roots, row| {
        sources::restore_answer(answer, row.get_ref("sources")?.as_str_or_null()?)?;
        rename(answer, roots);
        Ok(())
    })?;

    // No run can begin or end during this transaction, so its files agree with the rows.
    let unfinished = unfinished_run(db, id)?.map(|name| {
        let files = RunFiles::named(&name)?;
        anyhow::Ok(UnfinishedRun { name, is_alive: files.is_alive(), text: files.text() })
    });
    Ok(StoredThread { answers, unfinished: unfinished.transpose()? })
}

fn is_ours(db: &Connection, layout: &Layout, thread: &str) -> Result<bool> {
    db.prepare_cached(&format!("SELECT {IS_OURS} FROM threads WHERE id = ?2"))?
        .query_row((layout.related_work_trees(), thread), |row| row.get(0))
        .optional()?
        .with_context(|| no_such_thread(thread))
}

fn unfinished_run(db: &Connection, thread: &str) -> Result<Option<String>> {
    db.prepare_cached("SELECT run FROM threads WHERE id = ?")?
        .query_row([thread], |row| row.get(0))
        .optional()?
        .with_context(|| no_such_thread(thread))
}

fn no_such_thread(thread: &str) -> String {
    format!("there is no thread {thread:?}: `askbase threads list` shows this workspace's threads")
}
