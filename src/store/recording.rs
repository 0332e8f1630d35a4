//! Writes a run into its thread. A thread has one run at a time.

use std::fs::File;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rusqlite::{Connection, params};

use super::layout::Layout;
use super::run_files::RunFiles;
use super::{Step, Store, new_thread_id, sources};
use crate::answer::{Answer, Stop};

/// A question was refused because of another on the same thread.
#[derive(Debug, thiserror::Error)]
#[error("thread {0} is still answering another question: wait for that answer, or stop it")]
pub struct Busy(pub String);

/// A run's hold on its thread.
pub struct Recording {
    store: Arc<Store>,
    layout: Layout,
    run: String,
    _lock: File,
}

impl Store {
    /// Stores a question as running. It is refused unless the answer's index is the thread's next.
    /// The file is for the text that the run streams.
    pub fn begin_run(self: &Arc<Self>, answer: &Answer) -> Result<(Recording, File)> {
        let run = format!("{}-{}", answer.thread, new_thread_id());
        let files = RunFiles::named(&run)?;
        let (lock, text) = files.create()?;

        let begun = self.in_workspace(|db, layout| {
            claim_thread(db, answer, &run)?;
            layout.link(db, &answer.thread)?;
            db.execute(
                "INSERT INTO answers (thread, json, roots, sources) VALUES (?, ?, ?, ?)",
                params![
                    answer.thread,
                    serde_json::to_string(answer)?,
                    layout.to_json(),
                    sources::of_answer(answer)
                ],
            )?;
            Ok(layout)
        });
        let layout = begun.inspect_err(|_| files.remove())?;
        Ok((Recording { store: self.clone(), layout, run, _lock: lock }, text))
    }

    /// Gives a killed run its last step and its answer, unless another process has done so.
    pub fn end_killed_run(&self, run: &str, step: &Step, answer: &Answer) -> Result<()> {
        self.in_workspace(|db, layout| write_step(db, &layout, run, step, answer))?;
        RunFiles::named(run)?.remove();
        Ok(())
    }
}

impl Recording {
    /// Writes the run's next step, with its answer as it now stands. An answer that is no longer
    /// running frees the thread.
    pub fn record(&self, step: &Step, answer: &Answer) -> Result<()> {
        let Self { store, layout, run, .. } = self;
        let thread = &answer.thread;
        store.database.lock().write(|db| {
            let is_ours = write_step(db, layout, run, step, answer)?;
            ensure!(is_ours, "thread {thread} was deleted meanwhile");
            db.execute("UPDATE threads SET updated_us = ? WHERE id = ?", (now_us(), thread))?;
            Ok(())
        })?;

        if answer.stop != Stop::Running {
            RunFiles::named(run)?.remove();
        }
        Ok(())
    }
}

fn claim_thread(db: &Connection, answer: &Answer, run: &str) -> Result<()> {
    let thread = &answer.thread;
    if answer.index == 0 {
        db.execute(
            "INSERT INTO threads (id, question, updated_us, run) VALUES (?, ?, ?, ?)",
            params![thread, answer.question, now_us(), run],
        )?;
        return Ok(());
    }

    let claimed = db.execute(
        "UPDATE threads SET run = ?2, updated_us = ?3
         WHERE id = ?1 AND run IS NULL AND (SELECT count(*) FROM answers WHERE thread = ?1) = ?4",
        params![thread, run, now_us(), answer.index as i64],
    )?;
    ensure!(claimed > 0, Busy(thread.clone()));
    Ok(())
}

/// Returns false, and writes nothing, if the run no longer holds its thread.
fn write_step(
    db: &Connection,
    layout: &Layout,
    run: &str,
    step: &Step,
    answer: &Answer,
) -> Result<bool> {
    let (thread, roots) = (&answer.thread, layout.to_json());
    let next_run = (answer.stop == Stop::Running).then_some(run);
    let mut hold = db.prepare_cached("UPDATE threads SET run = ? WHERE id = ? AND run = ?")?;
    if hold.execute(params![next_run, thread, run])? == 0 {
        return Ok(false);
    }

    db.execute(
        "INSERT INTO steps (thread, position, json, roots, sources)
         SELECT ?1, count(*), ?2, ?3, ?4 FROM steps WHERE thread = ?1",
        params![thread, serde_json::to_string(step)?, roots, sources::of_step(step)],
    )?;
    db.execute(
        "UPDATE answers SET json = ?2, roots = ?3, sources = ?4
         WHERE id = (SELECT max(id) FROM answers WHERE thread = ?1)",
        params![thread, serde_json::to_string(answer)?, roots, sources::of_answer(answer)],
    )?;
    Ok(true)
}

fn now_us() -> i64 {
    jiff::Timestamp::now().as_microsecond()
}
