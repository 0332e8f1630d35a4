//! What the plugin adds to Neovim's start-up, and how both panels bear a long, fast answer.
//!
//! It needs the editors that `.ci/editors` installs, and the extension packed with a release build:
//! `npm run --prefix editors/vscode package`.

#[allow(dead_code)]
#[path = "../../tests/e2e/editors/stage.rs"]
mod stage;

use crate::harness::{compare, median, time};
use crate::support::project::Project;
use stage::{NEOVIMS, Stage, tools};

/// The difference is a fraction of a millisecond, so it takes many runs to see.
const START_UPS: usize = 300;

pub fn run() {
    if !tools().is_dir() {
        return println!("skipped: there is no {}; run .ci/editors", tools().display());
    }
    for neovim in NEOVIMS {
        start_up(neovim);
        print!("{neovim} {}", Stage::new().neovim(neovim, "benches/speed/editors/stream.lua"));
    }
    print!("VS Code {}", Stage::new().node("benches/speed/editors/stream.mjs"));
}

/// Headless and with no other plugin, where the plugin's share is at its largest.
fn start_up(neovim: &str) {
    let project = Project::new(&[("main.rs", "fn main() {}\n")]);
    let plugin = concat!("set runtimepath^=", env!("CARGO_MANIFEST_DIR"), "/editors/nvim");
    let start = |command: &str| {
        let mut editor = project.program(tools().join(neovim).join("bin/nvim"));
        editor.args(["--clean", "--headless", "-n", "--cmd", command, "main.rs", "+quit"]);
        time(|| assert!(editor.status().unwrap().success()))
    };
    let (with, without) = (0..START_UPS).map(|_| (start(plugin), start("set nomore"))).unzip();
    let measure = format!("{neovim} opens a file and quits, with the plugin");
    compare(&measure, median(with), "without", median(without));
}
