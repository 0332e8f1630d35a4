//! A model behind the GitHub Copilot CLI, which holds the user's login.
//!
//! The CLI keeps a conversation's history itself, where [`Model::turn`] is given all of it each
//! time. So a [`Session`] is set aside after each reply. A request that goes on from one resumes it,
//! and any other opens a new one.
//!
//! GitHub supports only its SDK, whose 1.0.29 preview has 142,000 lines, and we call seven methods.
//! So a CLI with another protocol version is refused, and `.ci/copilot` tests each new release.

mod failure;
mod process;
mod reply;
mod session;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::future::{BoxFuture, FutureExt};
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use self::process::Process;
pub use self::process::find_program;
use self::session::Session;
use super::interface::{Failure, Model, OnDelta, Profile, Reply, Request};
use crate::config::Settings;

/// What the CLI itself assumes of a model whose limit is not listed, as that of `auto` is not.
const USUAL_WINDOW: u32 = 128_000;
/// A session holds a whole process. One that is needed after this long is opened again.
const IDLE_TIME_LIMIT: Duration = Duration::from_secs(120);

pub struct CopilotModel {
    program: PathBuf,
    id: String,
    effort: Option<String>,
    window: OnceCell<u32>,
    /// The process that told the window. It saves the first session a start.
    spare: Mutex<Option<Process>>,
    idle: Arc<Mutex<Vec<Session>>>,
}

impl Model for CopilotModel {
    fn profile(&self) -> BoxFuture<'_, Profile> {
        Box::pin(async move {
            let window = self.window.get_or_try_init(|| self.look_up_window()).await;
            let context_tokens = window.map_or(USUAL_WINDOW, |tokens| *tokens);
            Profile { context_tokens, calls_tools: true, reasons: true, local: false }
        })
    }

    fn turn<'a>(
        &'a self,
        request: Request<'a>,
        on_delta: OnDelta<'a>,
    ) -> BoxFuture<'a, Result<Reply, Failure>> {
        self.reply(request, on_delta).boxed()
    }
}

impl CopilotModel {
    pub fn new(program: PathBuf, id: &str, settings: &Settings) -> Self {
        Self {
            program,
            id: id.to_owned(),
            effort: settings.effort.clone(),
            window: OnceCell::new_with(settings.context_tokens),
            spare: Mutex::default(),
            idle: Arc::default(),
        }
    }

    async fn look_up_window(&self) -> Result<u32, Failure> {
        let mut process = Process::start(&self.program).await?;
        let models = process.models().await;
        *self.spare.lock() = Some(process);

        let listed = models.iter().find(|model| model["id"] == self.id);
        let limit =
            listed.and_then(|it| it["capabilities"]["limits"]["max_prompt_tokens"].as_u64());
        Ok(limit.and_then(|tokens| tokens.try_into().ok()).unwrap_or(USUAL_WINDOW))
    }

    /// The session is owned here, so a failure or a cancel ends it, and its process.
    async fn reply(&self, request: Request<'_>, on_delta: OnDelta<'_>) -> Result<Reply, Failure> {
        let mut session = match self.take_session_before(request) {
            Some(session) => session.resume(request).await?,
            None => {
                let process = self.process().await?;
                Session::open(process, &self.id, self.effort.as_deref(), request).await?
            }
        };

        let reply = session.read_reply(request, on_delta).await?;
        if session.can_resume() {
            self.set_aside(session);
        }
        Ok(reply)
    }

    async fn process(&self) -> Result<Process, Failure> {
        let spare = self.spare.lock().take();
        match spare {
            Some(process) => Ok(process),
            None => Process::start(&self.program).await,
        }
    }

    fn take_session_before(&self, request: Request<'_>) -> Option<Session> {
        let mut idle = self.idle.lock();
        let at = idle.iter_mut().position(|session| session.is_continued_by(request))?;
        Some(idle.remove(at))
    }

    /// Of the sessions that have answered, only the newest is kept, for a follow-up or a mending.
    fn set_aside(&self, session: Session) {
        let mut idle = self.idle.lock();
        idle.retain(Session::waits_for_results);
        idle.push(session);

        let idle = Arc::downgrade(&self.idle);
        tokio::spawn(async move {
            tokio::time::sleep(IDLE_TIME_LIMIT).await;
            if let Some(idle) = idle.upgrade() {
                idle.lock().retain(|session| session.idle_time() < IDLE_TIME_LIMIT);
            }
        });
    }
}
