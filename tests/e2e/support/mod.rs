//! What the tests and the benchmarks share: a scratch project, a scripted model, an LSP client.

pub mod client;
pub mod model;
pub mod project;
