//! The folders that a client says it works in.

#![expect(deprecated, reason = "a client that still offers roots knows its project best")]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, ClientCapabilities, InputRequest, InputRequiredResult, ListRootsRequest,
    ListRootsResult, ProtocolVersion,
};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};

use crate::service::path_of_url;

/// A client that offers roots and then gives none must not hold a call up.
const TIME_LIMIT: Duration = Duration::from_secs(2);
/// Names our request, and its response, in a call that is made again.
const KEY: &str = "roots";

pub enum ClientRoots {
    Known(Vec<PathBuf>),
    Unknown,
    /// The call's result, to which the client replies by calling again with its roots.
    ToAskFor(InputRequiredResult),
}

/// They are asked for at each call, since a client need not tell of a change.
pub async fn for_call(
    request: &CallToolRequestParams,
    context: &RequestContext<RoleServer>,
) -> ClientRoots {
    if context.protocol_version().is_none_or(|it| it < ProtocolVersion::NO_INITIALIZE) {
        return ask(&context.peer).await.map_or(ClientRoots::Unknown, ClientRoots::Known);
    } else if !context.client_capabilities().as_ref().is_some_and(offers_roots) {
        return ClientRoots::Unknown;
    }

    let Some(responses) = &request.input_responses else {
        let requests = [(KEY.to_owned(), InputRequest::ListRoots(ListRootsRequest::default()))];
        return ClientRoots::ToAskFor(InputRequiredResult::from_input_requests(requests.into()));
    };
    let listed = responses.get(KEY).and_then(|it| serde_json::from_value(it.clone()).ok());
    listed.map(folders).map_or(ClientRoots::Unknown, ClientRoots::Known)
}

/// Only a client that began with `initialize` can be sent a request.
pub async fn ask(client: &Peer<RoleServer>) -> Option<Vec<PathBuf>> {
    client.peer_info().filter(|info| offers_roots(&info.capabilities))?;
    Some(folders(tokio::time::timeout(TIME_LIMIT, client.list_roots()).await.ok()?.ok()?))
}

fn offers_roots(capabilities: &ClientCapabilities) -> bool {
    capabilities.roots.is_some()
}

fn folders(listed: ListRootsResult) -> Vec<PathBuf> {
    listed.roots.iter().filter_map(|root| path_of_url(&root.uri)).collect()
}
