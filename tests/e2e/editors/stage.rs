//! A copy of `fixture/`, and a model that follows `replies.json`, for an editor's script to use.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::model::{FakeModel, Gate, Protocol, Received, Step, fails, says};
use crate::support::project::{Project, Run, binary};

pub const NEOVIMS: [&str; 2] = ["nvim-0.11", "nvim-0.12"];

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

pub struct Stage {
    project: Project,
    model: FakeModel,
}

impl Stage {
    pub fn new() -> Self {
        let here = Path::new(REPOSITORY).join("tests/e2e/editors");
        let (project, fixture) = (Project::new(&[]), here.join("fixture"));
        for file in ignore::Walk::new(&fixture).map(Result::unwrap) {
            if let Ok(content) = fs::read(file.path()) {
                project
                    .write(file.path().strip_prefix(&fixture).unwrap().to_str().unwrap(), content);
            }
        }
        project.commit("Start");
        let scenes = serde_json::from_slice(&fs::read(here.join("replies.json")).unwrap()).unwrap();
        Self { model: actor(scenes, project.home.clone()), project }
    }

    /// Each of these runs a script, named from the repository's root, and returns its output.
    pub fn neovim(&self, version: &str, script: &str) -> String {
        self.run(tools().join(version).join("bin/nvim"), &["--clean", "-l"], script)
    }

    pub fn node(&self, script: &str) -> String {
        self.run("node", &[], script)
    }

    pub fn emacs(&self, script: &str) -> String {
        self.run(tools().join("emacs/bin/emacs"), &["-Q", "--batch", "-l"], script)
    }

    fn run(&self, program: impl AsRef<OsStr>, flags: &[&str], script: &str) -> String {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folder = binary().parent().unwrap().to_owned();
        let path = [folder].into_iter().chain(std::env::split_paths(&inherited));
        let mut command = self.project.program(&program);
        command.args(flags).arg(Path::new(REPOSITORY).join(script));
        command.env("PATH", std::env::join_paths(path).unwrap());
        command.env("REPOSITORY", REPOSITORY).env("EDITOR_TOOLS", tools());
        command.env("SCRIPTED_URL", self.model.base_url());
        let Run { code, stdout, stderr } = Run::of(&mut command);
        assert_eq!(code, 0, "{script} failed in {:?}:\n{stdout}\n{stderr}", program.as_ref());
        stdout
    }
}

/// Where `.ci/editors` installs the editors.
pub fn tools() -> PathBuf {
    let cache = etcetera::choose_base_strategy().unwrap().cache_dir();
    std::env::var_os("EDITOR_TOOLS").map_or(cache.join("askbase-editor-tools"), PathBuf::from)
}

/// The model's turns once the user says `cue`. Of several cues, the last in the file wins.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scene {
    cue: String,
    turns: VecDeque<Turn>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Turn {
    /// What the request or its key must hold. If not, the reply is an error that says so.
    expects: Vec<String>,
    says: String,
    /// Says it this often, with `{n}` counting, since askbase stops a model that repeats itself.
    times: Option<usize>,
    calls: Vec<(String, Value)>,
    /// The reply never ends.
    stalls: bool,
    /// The reply is held back until the journey has made this file in its home folder.
    waits_for: Option<String>,
    ms_per_word: u64,
}

/// A scene's last turn is repeated, as for a request to mend citations.
fn actor(scenes: Vec<Scene>, home: PathBuf) -> FakeModel {
    let greeting = Turn { says: "Ready.".into(), ..Turn::default() };
    let turns = Mutex::new(VecDeque::from([greeting]));
    let page = json!({"title": "Timeouts", "url": "https://example.org/", "content": "Use 30 s."});
    FakeModel::respond(move |request| {
        let (mut turns, said) = (turns.lock(), request.new_text());
        if let Some(scene) = scenes.iter().rfind(|scene| said.contains(&scene.cue)) {
            turns.clone_from(&scene.turns);
        }
        let turn = if turns.len() > 1 { turns.pop_front() } else { turns.front().cloned() };
        turn.unwrap().reply_to(request, &home)
    })
    .speaking(Protocol::Chat)
    .describing("/v1/search", json!({"results": [page]}))
}

impl Turn {
    fn reply_to(self, request: &Received, home: &Path) -> Step {
        let heard = request.text() + request.header("authorization").unwrap_or_default();
        if let Some(missing) = self.expects.iter().find(|text| !heard.contains(*text)) {
            return fails(400, &format!("the scripted model expected {missing:?}"));
        }
        let parts = (1..=self.times.unwrap_or(1)).map(|n| self.says.replace("{n}", &n.to_string()));
        let step = says(parts.collect::<String>());
        let step =
            self.calls.into_iter().fold(step, |step, (tool, input)| step.and_calls(&tool, input));
        let step = step.paced(Duration::from_millis(self.ms_per_word));
        match self.waits_for {
            Some(name) => step.after(&opened_by(home.join(name))),
            None if self.stalls => step.stalled(),
            None => step,
        }
    }
}

fn opened_by(file: PathBuf) -> Gate {
    let gate = Gate::default();
    let opener = gate.clone();
    std::thread::spawn(move || {
        while !file.exists() && file.parent().is_some_and(Path::exists) {
            std::thread::sleep(Duration::from_millis(20));
        }
        opener.open();
    });
    gate
}
