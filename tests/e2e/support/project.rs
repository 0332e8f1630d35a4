//! A scratch workspace with a home of its own, and the real binary run inside it.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// The binary under test. `ASKBASE_BIN` names another build.
pub fn binary() -> PathBuf {
    std::env::var_os("ASKBASE_BIN").map_or(env!("CARGO_BIN_EXE_askbase").into(), PathBuf::from)
}

/// Other projects' recordings and labels, which only ignored tests read.
pub fn shared_dir() -> PathBuf {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    std::env::var_os("SHARED_DIR").map_or(beside, PathBuf::from)
}

pub struct Project {
    _scratch: TempDir,
    pub root: PathBuf,
    /// Holds `config`, `cache` and `data`. It is beside the root, not above it.
    pub home: PathBuf,
    env: Vec<(String, String)>,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let scratch = TempDir::new().unwrap();
        let top = askbase::workspace::normal_path(scratch.path()).unwrap();
        let (root, home) = (top.join("project"), top.join("home"));
        fs::create_dir(&root).unwrap();
        fs::create_dir(&home).unwrap();
        let project = Self { _scratch: scratch, root, home, env: Vec::new() };
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    /// Sets variables for every later command, such as those that name a scripted model.
    pub fn with_env<K: Into<String>, V: Into<String>>(
        mut self,
        variables: impl IntoIterator<Item = (K, V)>,
    ) -> Self {
        self.env.extend(variables.into_iter().map(|(name, value)| (name.into(), value.into())));
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let file = self.root.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Any program, in the root, with none of the user's keys, proxies, settings or folders.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let kept = ["PATH", "SYSTEMROOT", "TMPDIR", "TEMP"];
        command
            .env_clear()
            .envs(kept.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.env("HOME", &self.home).env("USERPROFILE", &self.home).env("LANG", "C.UTF-8");
        for (name, folder) in
            [("XDG_CONFIG_HOME", "config"), ("XDG_CACHE_HOME", "cache"), ("XDG_DATA_HOME", "data")]
        {
            command.env(name, self.home.join(folder));
        }
        command.env("GIT_CONFIG_NOSYSTEM", "1").envs(self.env.iter().cloned());
        command.current_dir(&self.root).stdin(Stdio::null());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(binary());
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut command = self.command(args);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // A refusal may come before all of the input is read.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.wait_with_output().unwrap().into()
    }

    /// The Answer of `askbase ask --json`.
    pub fn ask(&self, question: &str) -> Value {
        self.run(&["ask", "--json", question]).json()
    }

    pub fn follow_up(&self, earlier: &Value, question: &str) -> Value {
        self.run(&["ask", "--json", "--thread", earlier["thread"].as_str().unwrap(), question])
            .json()
    }

    /// Runs git in the root, and returns its trimmed output.
    pub fn git(&self, args: &[&str]) -> String {
        let settings = [
            "user.name=Test",
            "user.email=test@example.com",
            "init.defaultBranch=main",
            "protocol.file.allow=always",
        ];
        let mut command = self.program("git");
        let run =
            Run::of(command.args(settings.iter().flat_map(|setting| ["-c", setting])).args(args));
        assert_eq!(run.code, 0, "git {args:?}: {}", run.stderr);
        run.stdout.trim().to_owned()
    }

    /// Commits every file, in a new repository if there is none, and returns the commit's id.
    pub fn commit(&self, message: &str) -> String {
        if !self.root.join(".git").exists() {
            self.git(&["init"]);
        }
        self.git(&["add", "-A"]);
        self.git(&["commit", "--allow-empty", "-m", message]);
        self.git(&["rev-parse", "HEAD"])
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// Asserts that the command could not start, and said why in one line that holds `cause`.
    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert_eq!((self.code, self.stderr.lines().count()), (2, 1), "{self:#?}");
        assert!(self.stderr.contains(cause), "wanted {cause:?} in {self:#?}");
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        let code = output.status.code().unwrap_or(-1);
        Self { code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}
