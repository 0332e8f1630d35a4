//! Timing, reporting, and the real source trees that the benchmarks run on.

use std::path::PathBuf;
use std::time::{Duration, Instant};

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
