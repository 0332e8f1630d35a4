//! Failures, as JSON-RPC errors of one line.

use tower_lsp_server::jsonrpc::{Error, ErrorCode};

use crate::text::one_line;

const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);
pub const MAX_MESSAGE_CHARS: usize = 600;

/// The request itself is wrong, as opposed to a sound request that could not be served.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadArguments(pub String);

pub fn to_rpc(error: anyhow::Error) -> Error {
    let code = if error.is::<BadArguments>() { ErrorCode::InvalidParams } else { REQUEST_FAILED };
    Error { code, message: describe(&error).into(), data: None }
}

pub fn describe(error: &anyhow::Error) -> String {
    one_line(&format!("{error:#}"), MAX_MESSAGE_CHARS)
}

/// The reply to a request whose handler panicked.
pub fn internal() -> Error {
    let message = "askbase failed on this request, which is a bug: its log has the details";
    Error { message: message.into(), ..Error::internal_error() }
}
