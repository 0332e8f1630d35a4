//! Timing, reporting, and the real source trees that the benchmarks run on.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::project::Project;

/// A tree that `benches/fetch-corpus` unpacked, such as `flask`, `tokio`, `django` or `linux`.
/// If it is absent this says so, and the caller skips its measure.
pub fn corpus(name: &str) -> Option<PathBuf> {
    let default = concat!(env!("CARGO_MANIFEST_DIR"), "/target/corpus");
    let tree = PathBuf::from(std::env::var_os("CORPUS_DIR").unwrap_or(default.into())).join(name);
    if !tree.is_dir() {
        println!("skipped: there is no {}; run benches/fetch-corpus", tree.display());
    }
    tree.is_dir().then_some(tree)
}

/// Copies a tree's files below `prefix` in a project, and returns their paths there in order.
pub fn copy_tree(tree: &Path, project: &Project, prefix: &str) -> Vec<String> {
    let files = ignore::WalkBuilder::new(tree).parents(false).build().map(Result::unwrap);
    let mut paths = Vec::new();
    for file in files.filter(|file| file.path().is_file()) {
        let inner = file.path().strip_prefix(tree).unwrap().to_string_lossy().replace('\\', "/");
        let path = format!("{prefix}{inner}");
        project.write(&path, fs::read(file.path()).unwrap());
        paths.push(path);
    }
    paths.sort();
    paths
}

pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}

/// The median time of some runs, after one that warms the caches.
pub fn median_time<T>(runs: usize, mut work: impl FnMut() -> T) -> Duration {
    work();
    median((0..runs).map(|_| time(&mut work)).collect())
}

pub fn median<T: Copy + PartialOrd>(values: Vec<T>) -> T {
    percentile(values, 50)
}

pub fn percentile<T: Copy + PartialOrd>(mut values: Vec<T>, percent: usize) -> T {
    values.sort_by(|a, b| a.partial_cmp(b).unwrap());
    values[(values.len() * percent / 100).min(values.len() - 1)]
}

/// Prints our time beside a peer's, and how many times the peer's time ours is.
pub fn compare(measure: &str, ours: Duration, peer: &str, theirs: Duration) {
    let ratio = ours.as_secs_f64() / theirs.as_secs_f64();
    println!("{measure}: {ours:.2?}; {peer}: {theirs:.2?}; {ratio:.3}x its time");
}

/// What one run of a program takes.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Cost {
    pub time: Duration,
    /// At its peak. Only Linux tells; elsewhere it is 0.
    pub megabytes: f64,
}

impl Cost {
    pub fn of(command: &mut Command) -> Self {
        let start = Instant::now();
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut megabytes = 0.0;
        while child.try_wait().unwrap().is_none() {
            megabytes = peak_megabytes(child.id()).unwrap_or(megabytes);
            std::thread::sleep((start.elapsed() / 100).min(Duration::from_millis(5)));
        }
        assert!(matches!(child.wait().unwrap().code(), Some(0 | 1)), "{command:?} failed");
        Self { time: start.elapsed(), megabytes }
    }

    pub fn compare(measure: &str, ours: Self, peer: &str, theirs: Self) {
        compare(measure, ours.time, peer, theirs.time);
        let (ours, theirs) = (ours.megabytes, theirs.megabytes);
        println!(
            "  at most {ours:.0} MB; {peer}: {theirs:.0} MB; {:.1}x its memory",
            ours / theirs
        );
    }
}

/// The run of median time, after one that warms the caches.
pub fn median_cost(runs: usize, mut command: impl FnMut() -> Command) -> Cost {
    median((0..=runs).map(|_| Cost::of(&mut command())).collect::<Vec<_>>().split_off(1))
}

fn peak_megabytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(peak.trim().strip_suffix(" kB")?.parse::<f64>().ok()? * 1024.0 / 1e6)
}
