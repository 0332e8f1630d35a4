//! A server on a real tree, and what it uses of the machine.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::support::client::{Client, range, uri};
use crate::support::model::{FakeModel, Received, Step, calls, says};
use crate::support::project::Project;

pub const QUESTIONS: [&str; 8] = [
    "How are timeouts handled?",
    "Where is the configuration read?",
    "What happens when a connection is closed?",
    "How are errors logged?",
    "Where are permissions checked?",
    "How is the cache invalidated?",
    "How are signals delivered?",
    "Where are temporary files removed?",
];

/// A buffer that is never saved, so the trees stay as they are.
pub const SCRATCH: &str = "bench_scratch.py";

pub struct Session {
    pub client: Client,
    pub root: PathBuf,
    version: i64,
}

impl Session {
    /// The project gives the server its home and its model.
    pub fn start(project: &Project, root: &Path) -> Self {
        let mut params = Client::init(&[root]);
        params["processId"] = std::process::id().into();
        params["initializationOptions"] = json!({"panel": true});
        Self {
            client: Client::start(project.command(&["lsp"]), params),
            root: root.to_owned(),
            version: 0,
        }
    }

    pub fn uri(&self, path: &str) -> String {
        uri(&self.root.join(path))
    }

    pub fn open(&mut self, path: &str, text: &str) {
        self.client.open(&self.uri(path), text);
    }

    /// Opens the scratch buffer with this many lines, and returns its size in bytes.
    pub fn open_scratch(&mut self, lines: usize) -> usize {
        let readme = ["README.md", "README.rst", "README"]
            .into_iter()
            .find(|it| self.root.join(it).exists());
        let text = scratch_text(lines, readme.unwrap());
        self.open(SCRATCH, &text);
        text.len()
    }

    pub fn command(&mut self, name: &str, argument: Value) -> Value {
        let result = self.client.command(name, argument).unwrap();
        self.client.inbox.clear();
        result
    }

    /// Asks about line 2 of the scratch buffer.
    pub fn ask(&mut self, question: &str) -> Value {
        let selection = range((1, 0), (1, 0));
        self.command(
            "askbase.ask",
            json!({"question": question, "uri": self.uri(SCRATCH), "range": selection}),
        )
    }

    /// A request that the server only parses and refuses.
    pub fn round_trip(&mut self) -> Duration {
        self.client.timed("askbase/nothing", json!({})).1
    }

    /// A request on a line of the scratch buffer, counted from 0, which must have a result.
    pub fn at(&mut self, method: &str, line: u32) -> Duration {
        let params = json!({
            "textDocument": {"uri": self.uri(SCRATCH)},
            "position": {"line": line, "character": 4},
            "range": range((line, 4), (line, 4)),
            "context": {"diagnostics": [], "triggerKind": 1},
        });
        let (result, took) = self.client.timed(&format!("textDocument/{method}"), params);
        assert!(!result.unwrap().is_null(), "{method} on line {line} has no result");
        took
    }

    /// Types a character, or deletes the one before. Every tenth is a line end.
    pub fn keystroke(&mut self, line: u32) {
        self.version += 1;
        let (typed, end) =
            if (self.version - 1) / 2 % 10 == 0 { ("\n", (line + 1, 0)) } else { ("x", (line, 1)) };
        let (end, text) = if self.version % 2 == 1 { ((line, 0), typed) } else { (end, "") };
        self.client.change(&self.uri(SCRATCH), self.version, range((line, 0), end), text);
    }

    pub fn usage(&self) -> Usage {
        let (pid, mut system) = (Pid::from_u32(self.client.pid()), System::new().unwrap());
        let facts = ProcessRefreshKind::nothing().with_memory().with_cpu().with_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, facts);
        let process = system.process(pid).unwrap();
        Usage {
            megabytes: process.memory() as f64 / 1e6,
            cpu_ms: process.accumulated_cpu_time(),
            threads: process.tasks().map_or(0, |tasks| tasks.len()) + 1,
            handles: process.open_files().unwrap_or(0),
        }
    }
}

pub struct Usage {
    pub megabytes: f64,
    pub cpu_ms: u64,
    threads: usize,
    handles: usize,
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:.1} MB resident, {} threads, {} handles",
            self.megabytes, self.threads, self.handles
        )
    }
}

/// Distinct lines of code. The first names a line of this buffer, and the last one of a file on disk.
fn scratch_text(lines: usize, on_disk: &str) -> String {
    let code = (2..lines).map(|n| format!("value_{n} = compute({n}, 'a line of usual length')\n"));
    std::iter::once(format!("# {SCRATCH}:3\n"))
        .chain(code)
        .chain([format!("# ./{on_disk}:1\n")])
        .collect()
}

/// Searches once, then answers in some 200 words that cite the scratch buffer. Asked to edit, it does.
pub fn reply(request: &Received) -> Step {
    match request.results().is_empty() {
        true if request.first_text().contains("Edit the scratch buffer") => calls(
            "edit_file",
            json!({"path": SCRATCH, "old": "compute(9, ", "new": "compute(9,  "}),
        ),
        true => calls("search", json!({"pattern": "timeout"}))
            .and_calls("read_file", json!({"path": SCRATCH, "end_line": 9})),
        false => says(format!(
            "See {SCRATCH}:3 and {SCRATCH}:5-6.\n\n{}",
            "It **is** as `this` says. ".repeat(40)
        )),
    }
}

pub fn scripted() -> (Project, FakeModel) {
    let model = FakeModel::respond(reply);
    (Project::new(&[]).with_env(model.env()), model)
}
