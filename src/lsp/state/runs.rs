//! The runs in flight, by name.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

/// More than a person asks at once. Each holds a listing of the workspace.
const MAX_RUNS: usize = 32;

#[derive(Default)]
pub struct Runs {
    active: watch::Sender<BTreeMap<String, ActiveRun>>,
    unnamed: AtomicU64,
    /// The running threads that a panel has opened, and is told about as they go on.
    pub watched: Mutex<HashSet<String>>,
}

struct ActiveRun {
    cancel: CancellationToken,
    thread: Option<String>,
}

impl Runs {
    /// Returns the run's name, and the token that cancels it.
    pub fn add(&self, name: Option<String>) -> Result<(String, CancellationToken)> {
        let next_name = || format!("run-{}", self.unnamed.fetch_add(1, Ordering::Relaxed) + 1);
        let (name, active) = (name.unwrap_or_else(next_name), self.names());
        ensure!(!active.contains(&name), "a run named {name} has not ended: choose another name");
        ensure!(
            active.len() < MAX_RUNS,
            "{MAX_RUNS} questions are running: wait for one, or cancel it"
        );

        let cancel = CancellationToken::new();
        let run = ActiveRun { cancel: cancel.clone(), thread: None };
        self.active.send_modify(|active| drop(active.insert(name.clone(), run)));
        Ok((name, cancel))
    }

    pub fn set_thread(&self, name: &str, thread: &str) {
        self.active.send_modify(|active| {
            active.get_mut(name).into_iter().for_each(|run| run.thread = Some(thread.to_owned()));
        });
    }

    /// The name of the run that is answering in a thread.
    pub fn of_thread(&self, thread: &str) -> Option<String> {
        let active = self.active.borrow();
        let found = active.iter().find(|(_, run)| run.thread.as_deref() == Some(thread));
        found.map(|(name, _)| name.clone())
    }

    pub fn remove(&self, name: &str) {
        self.active.send_modify(|active| drop(active.remove(name)));
    }

    /// Stops one run or all, and returns how many.
    pub fn cancel(&self, name: Option<&str>) -> usize {
        let active = self.active.borrow();
        let named = active.iter().filter(|(run, _)| name.is_none_or(|name| name == *run));
        named.map(|(_, run)| run.cancel.cancel()).count()
    }

    pub fn names(&self) -> Vec<String> {
        self.active.borrow().keys().cloned().collect()
    }

    pub async fn all_ended(&self) {
        let _ = self.active.subscribe().wait_for(BTreeMap::is_empty).await;
    }
}
