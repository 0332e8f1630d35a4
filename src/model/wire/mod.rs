//! The four wire protocols: how each encodes a request, and how its stream is read.
//!
//! Invariant: nothing here touches the network, and each request starts with the same bytes as the
//! one before it, so that providers' caches hit.
//!
//! The providers' SDKs are not used: we need one neutral history, and must accept servers that bend
//! each protocol.
//!
//! A new protocol needs a file here, a case of `Protocol`, and a row in `provider.rs` with its usual
//! address and key variable. `stream.rs` must know if it does not send server-sent events, and the
//! scripted model in `tests/e2e/support/model/` must learn it too.

mod anthropic;
mod chat;
mod dialect;
mod ollama;
mod protocol;
mod reply;
mod request;
mod responses;
mod stream;

pub(super) use self::dialect::Dialect;
pub use self::protocol::Protocol;
pub(super) use self::reply::OUTPUT_LIMIT;
pub use self::reply::{RawReply, TokenCounts};
pub(super) use self::request::WireRequest;
pub use self::stream::{ReplyProgress, read, read_chunks};
