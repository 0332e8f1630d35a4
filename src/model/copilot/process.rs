//! One run of the Copilot CLI, spoken to by JSON-RPC on its standard input and output.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::Context;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::failure;
use crate::config::cache::private_folder;
use crate::framing;
use crate::model::interface::Failure;

const FILE_NAMES: &[&str] =
    if cfg!(windows) { &["copilot.exe", "copilot.cmd"] } else { &["copilot"] };
const FLAGS: [&str; 4] = ["--headless", "--stdio", "--no-auto-update", "--no-remote-export"];
const PROTOCOL_VERSION: u64 = 3;
const STDERR_FILE: &str = "stderr.txt";

/// Its first start unpacks the program.
const START_TIME_LIMIT: Duration = Duration::from_secs(60);
const EXIT_TIME_LIMIT: Duration = Duration::from_secs(2);

pub fn find_program() -> anyhow::Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    // A relative entry would let a repository supply the program.
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute());
    let mut files = folders.flat_map(|folder| FILE_NAMES.iter().map(move |it| folder.join(it)));
    files.find(|file| file.is_file()).context(
        "the Copilot CLI is not on PATH: run `npm install -g @github/copilot`, then `copilot login`",
    )
}

pub struct Process {
    child: Child,
    /// `None` closes the CLI's input.
    outgoing: UnboundedSender<Option<Value>>,
    incoming: UnboundedReceiver<Value>,
    /// The events that came while a response was awaited.
    events: VecDeque<Value>,
    last_id: u64,
    /// The working folder, which also takes the CLI's logs and transcript.
    folder: TempDir,
}

impl Process {
    pub async fn start(program: &Path) -> Result<Self, Failure> {
        let mut process = Self::spawn(program).map_err(|error| {
            failure::broken(&format!("could not be started from {} ({error})", program.display()))
        })?;

        let greeting = tokio::time::timeout(START_TIME_LIMIT, process.call("connect", json!({})));
        let greeting =
            greeting.await.map_err(|_| failure::broken("did not start in a minute"))??;
        match &greeting["protocolVersion"] {
            version if *version == PROTOCOL_VERSION => Ok(process),
            version => Err(Failure::Other(format!(
                "The Copilot CLI speaks protocol {version}, and askbase speaks \
                 {PROTOCOL_VERSION}. Update the older of the two."
            ))),
        }
    }

    fn spawn(program: &Path) -> io::Result<Self> {
        let folder = private_folder(&std::env::temp_dir(), "askbase-copilot-".as_ref())?;

        let mut command = Command::new(program);
        command.args(FLAGS).arg("--log-dir").arg(folder.path()).current_dir(folder.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command.stderr(File::create(folder.path().join(STDERR_FILE))?);
        // Ctrl-C must reach only askbase, or a cancel would look like a crash of the CLI.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;

        let outgoing = write_in_background(child.stdin.take().expect("it is piped"));
        let incoming = read_in_background(child.stdout.take().expect("it is piped"));
        Ok(Self { child, outgoing, incoming, events: VecDeque::new(), last_id: 0, folder })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// The models that the login may use. There are none without a login.
    pub async fn models(&mut self) -> Vec<Value> {
        let listed = self.call("models.list", json!({})).await.unwrap_or_default();
        listed["models"].as_array().cloned().unwrap_or_default()
    }

    pub async fn call(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        self.last_id += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        );

        loop {
            let Some(mut response) = self.receive().await? else { continue };
            if response["id"] == self.last_id {
                return match response["error"].is_null() {
                    true => Ok(response["result"].take()),
                    false => Err(failure::of_error(&response["error"])),
                };
            }
        }
    }

    pub async fn next_event(&mut self) -> Result<Value, Failure> {
        loop {
            match self.events.pop_front() {
                Some(event) => return Ok(event),
                None => self.receive().await?,
            };
        }
    }

    /// Takes one message, and returns it if it is a response.
    async fn receive(&mut self) -> Result<Option<Value>, Failure> {
        let mut message = self.incoming.recv().await.ok_or_else(|| self.explain_exit())?;
        match message["method"].as_str() {
            None => return Ok(Some(message)),
            Some("session.event") => self.events.push_back(message["params"]["event"].take()),
            Some(_) if message["id"].is_null() => {}
            // Whatever the CLI asks for, such as a permission, it does not get.
            Some(_) => {
                let error = json!({"code": -32601, "message": "askbase serves no requests"});
                self.send(json!({"jsonrpc": "2.0", "id": message["id"], "error": error}));
            }
        }
        Ok(None)
    }

    fn send(&self, message: Value) {
        // If the CLI has ended, the next read says so.
        let _ = self.outgoing.send(Some(message));
    }

    fn explain_exit(&self) -> Failure {
        let stderr = fs::read_to_string(self.folder().join(STDERR_FILE)).unwrap_or_default();
        match stderr.lines().find(|line| !line.trim().is_empty()) {
            Some(line) => failure::broken(&format!("ended early ({})", line.trim())),
            None => failure::broken("ended early"),
        }
    }
}

impl Drop for Process {
    /// The CLI ends with its input, so it also does if askbase is killed. A signal would stop only
    /// npm's launcher. The wait keeps it from writing to its folder after that is removed.
    fn drop(&mut self) {
        let _ = self.outgoing.send(None);

        let start = Instant::now();
        while self.is_running() && start.elapsed() < EXIT_TIME_LIMIT {
            thread::sleep(Duration::from_millis(10));
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn write_in_background(mut input: ChildStdin) -> UnboundedSender<Option<Value>> {
    let (sender, mut messages) = unbounded_channel::<Option<Value>>();
    thread::spawn(move || {
        while let Some(message) = messages.blocking_recv().flatten() {
            framing::write(&mut input, message.to_string().as_bytes())?;
        }
        io::Result::Ok(())
    });
    sender
}

fn read_in_background(output: ChildStdout) -> UnboundedReceiver<Value> {
    let (sender, messages) = unbounded_channel();
    thread::spawn(move || {
        let mut output = BufReader::new(output);
        while let Some(Ok(body)) = framing::read(&mut output) {
            if let Ok(message @ Value::Object(_)) = serde_json::from_slice(&body) {
                let _ = sender.send(message);
            }
        }
    });
    messages
}
