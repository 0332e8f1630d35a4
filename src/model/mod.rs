//! Talking to a language model, one turn at a time.
//!
//! Invariant: nothing here knows about files, tools' meanings or the loop, and nothing outside
//! knows a provider's wire format.

mod capabilities;
mod client;
mod copilot;
mod credentials;
mod endpoint;
mod error_body;
pub mod fault;
mod fault_message;
pub mod http;
mod interface;
pub(crate) mod json;
mod key_command;
mod known;
mod message;
mod probe;
mod provider;
mod remote;
mod repair;
mod retry;
mod route;
pub mod wire;

pub use self::endpoint::Endpoint;
pub use self::interface::{
    BYTES_PER_TOKEN, Delta, Ending, Failure, Model, OnDelta, Profile, Reply, Request,
    usual_time_limit,
};
pub use self::known::KnownModel;
pub use self::message::{Message, Native, ToolCall, ToolResult, ToolSpec, Turn};
pub use self::probe::{Probe, probe};
pub use self::provider::{Provider, providers};
pub use self::repair::with_repairs;
pub use self::route::{Route, connect};
