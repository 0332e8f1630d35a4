//! Catches up once typing pauses or a cited file changes on disk: follows citations, checks
//! documents, and sees whether proposals have landed or been undone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::features::diagnostics;
use super::server::Server;
use super::state::EditingState;
use super::state::disk_watch::{DiskChanges, DiskWatch};
use super::{proposals, restore};
use crate::service::display::TrackedLines;
use crate::service::editor::DocumentChecks;
use crate::service::{Service, threads_file};

/// Longer than the gap between two keystrokes.
const PAUSE: Duration = Duration::from_millis(150);
/// Typing that never pauses is still caught up with this often.
const MAX_DELAY: Duration = Duration::from_secs(2);
const DISK_INTERVAL: Duration = Duration::from_secs(1);

pub async fn run(server: Arc<Server>) {
    let checks = Arc::new(Mutex::new(DocumentChecks::default()));
    let history_is_due = Arc::new(Notify::new());
    tokio::spawn(read_history(server.clone(), checks.clone(), history_is_due.clone()));

    let mut disk = DiskWatch::default();
    loop {
        // An idle server looks only at the files behind what is on show, and sleeps if there are none.
        let mut files = files_on_show(&server, &checks.lock());
        let has_news = tokio::select! {
            () = server.changed.notified() => true,
            () = sleep(DISK_INTERVAL), if !files.is_empty() => false,
        };
        if has_news {
            wait_for_pause(&server).await;
            files.extend(files_on_show(&server, &checks.lock()));
            files.extend(checks.lock().inputs().cloned());
            files.extend(server.state.lock().documents.files());
        }

        files.extend(threads_file());
        let on_disk = disk.look_at(files);
        if !has_news && on_disk.files.is_empty() {
            continue;
        }

        let (checks, history_is_due) = (checks.clone(), history_is_due.clone());
        let caught_up = server.with_service(move |server, service| {
            catch_up(server, service, &mut checks.lock(), on_disk, &history_is_due)
        });
        if let Err(error) = caught_up.await {
            tracing::debug!("cannot follow the editor's changes: {error:#}");
        }
    }
}

/// Reads the history of the documents on show beside the catching up, which so never waits for it.
async fn read_history(
    server: Arc<Server>,
    checks: Arc<Mutex<DocumentChecks>>,
    is_due: Arc<Notify>,
) {
    loop {
        is_due.notified().await;
        let checks = checks.clone();
        let read = server.with_service(move |server, service| {
            let mut files = server.state.lock().documents.files();
            files.extend(server.state.lock().walked.clone());
            let pasts = DocumentChecks::read_history(service, &files, &server.ended)?;
            if checks.lock().learn(pasts) {
                server.changed.notify_one();
            }
            Ok(())
        });
        if let Err(error) = read.await {
            tracing::debug!("cannot read the history of the open documents: {error:#}");
        }
    }
}

async fn wait_for_pause(server: &Server) {
    let since = Instant::now();
    let may_wait =
        || since.elapsed() < MAX_DELAY && !server.state.lock().documents.changes.is_urgent;
    while may_wait() && timeout(PAUSE, server.changed.notified()).await.is_ok() {}
}

/// The files that recent answers, open documents and the note in the panel cite.
fn files_on_show(server: &Server, checks: &DocumentChecks) -> HashSet<PathBuf> {
    let state = server.state.lock();
    let open = state.documents.files();
    let in_answers = state.answers.tracked_lines().map(|lines| &lines.file);
    let in_documents = open.iter().chain(&state.walked).flat_map(|file| checks.cited_by(file));
    in_answers.chain(in_documents).chain(&state.walked).cloned().collect()
}

fn catch_up(
    server: &Server,
    service: &Service,
    checks: &mut DocumentChecks,
    on_disk: DiskChanges,
    history_is_due: &Notify,
) -> Result<()> {
    let (clock, mut changes, open) = {
        let documents = &mut server.state.lock().documents;
        (documents.sync_buffers(), std::mem::take(&mut documents.changes), documents.files())
    };
    let walked = server.state.lock().walked.clone();
    let check_of_walked = |checks: &DocumentChecks| checks.of_file(walked.as_ref()?);
    let earlier = check_of_walked(checks);

    let has_thread_news = threads_file().is_ok_and(|file| on_disk.files.contains(&file));
    if has_thread_news {
        restore::forget_deleted(server, service);
    }
    // What is typed has no history yet, so that is read only when a file is opened or saved.
    let is_saved = changes.is_urgent || on_disk.has_writes;
    let wants_history =
        is_saved || changes.has_new_setup || (walked.is_some() && earlier.is_none());
    changes.files.extend(on_disk.files);
    if changes.has_new_setup {
        *checks = DocumentChecks::default();
        changes.files.extend(open.clone());
    } else if on_disk.may_be_rename {
        checks.seek_missing_files_again();
    }

    let paths: Vec<_> = changes.files.iter().filter_map(|file| service.path_of(file)).collect();
    proposals::refresh_changed(server, service, &paths);
    follow_answers(server, service, &changes.files, on_disk.may_be_rename, clock)?;

    // With no document open, no check would be shown.
    match open.is_empty() && walked.is_none() {
        true => *checks = DocumentChecks::default(),
        false => checks.update(service, &open, &changes.files, &server.ended)?,
    }
    open.iter().for_each(|file| show_checks(server, service, checks, file, clock));
    if wants_history {
        history_is_due.notify_one();
    }

    let is_new = |now: &_| earlier.is_none_or(|earlier| !Arc::ptr_eq(&earlier, now));
    check_of_walked(checks).filter(is_new).inspect(|note| server.tell_note_changed(&note.path));
    Ok(())
}

fn follow_answers(
    server: &Server,
    service: &Service,
    changed: &HashSet<PathBuf>,
    may_be_rename: bool,
    clock: u64,
) -> Result<()> {
    let is_due = |lines: &&TrackedLines| lines.anchor.is_some() && changed.contains(&lines.file);
    let held: Vec<_> =
        server.state.lock().answers.tracked_lines().filter(is_due).cloned().collect();
    let found = service.follow_lines(&held, may_be_rename, &server.ended)?;

    let EditingState { documents, answers, .. } = &mut *server.state.lock();
    let mut pairs: Vec<_> = held.into_iter().zip(found).collect();
    // Where the user has typed on, these lines are out of date, and another pass is due.
    pairs.retain(|(held, _)| !documents.edited_since(&held.file, clock));
    answers.correct(&pairs).iter().for_each(|thread| server.tell_changed(thread));
    Ok(())
}

/// Hands an open file its own check, and what notes say of its lines.
fn show_checks(
    server: &Server,
    service: &Service,
    checks: &DocumentChecks,
    file: &Path,
    clock: u64,
) {
    let (checked, claims) = (checks.of_file(file), checks.claims_on(service, file));
    let is_note = service.path_of(file).is_some_and(|path| service.is_note(&path));

    let documents = &mut server.state.lock().documents;
    if let Some(open) = documents.unedited_since(clock).find(|open| open.file == file) {
        open.checked = checked.filter(|checked| *checked.text == open.text.as_str()[open.bom()..]);
        (open.claims, open.is_note) = (claims, is_note);
        diagnostics::publish(&server.outbox, open);
    }
}
