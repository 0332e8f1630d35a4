//! The scripted model's HTTP server. It has a runtime of its own, so that tests need none.

use std::collections::HashMap;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{ConnectInfo, DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use futures::stream::{self, BoxStream, StreamExt};
use parking_lot::{Condvar, Mutex, MutexGuard};
use serde_json::Value;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::step::{Midway, Step, fails};
use super::{Protocol, Received, encode};

type Choose = Arc<dyn Fn(&Received) -> Step + Send + Sync>;
type Writes = BoxStream<'static, io::Result<Bytes>>;

pub struct Server {
    pub port: u16,
    pub shared: Arc<Shared>,
    _stop: DropGuard,
}

pub struct Shared {
    choose: Choose,
    log: Mutex<Log>,
    pub changed: Condvar,
}

#[derive(Default)]
pub struct Log {
    pub requests: Vec<Arc<Received>>,
    pub lookups: Vec<String>,
    pub descriptions: HashMap<String, Value>,
    pub violations: Vec<String>,
    pub hangups: usize,
}

impl Server {
    pub fn start(choose: Choose) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let port = listener.local_addr().unwrap().port();
        let shared = Arc::new(Shared { choose, log: Mutex::default(), changed: Condvar::new() });
        let router = Router::new().fallback(handle).layer(DefaultBodyLimit::disable());
        let service =
            router.with_state(shared.clone()).into_make_service_with_connect_info::<SocketAddr>();
        let stop = CancellationToken::new();
        let stopped = stop.clone();
        std::thread::spawn(move || {
            let runtime =
                tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime.block_on(stopped.run_until_cancelled(async {
                let listener = tokio::net::TcpListener::from_std(listener).unwrap();
                let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
                axum::serve(listener, service).await.unwrap();
            }));
            runtime.shutdown_background();
        });
        Self { port, shared, _stop: stop.drop_guard() }
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        self.shared.log.lock()
    }
}

async fn handle(
    State(shared): State<Arc<Shared>>,
    ConnectInfo(client): ConnectInfo<SocketAddr>,
    uri: Uri,
    headers: HeaderMap,
    raw: String,
) -> Response {
    let protocol = match uri.path() {
        "/v1/messages" => Protocol::Anthropic,
        "/v1/responses" => Protocol::Responses,
        "/v1/chat/completions" => Protocol::Chat,
        "/api/chat" => Protocol::Ollama,
        path => return describe(&shared, path),
    };
    let body = serde_json::from_str(&raw).expect("a request is JSON");
    let (path, client_port) = (uri.path().to_owned(), client.port());
    let mut request = Received { index: 0, protocol, path, headers, raw, body, client_port };
    let violation = request.violation();
    let request = {
        let mut log = shared.log.lock();
        request.index = log.requests.len();
        let request = Arc::new(request);
        log.requests.push(request.clone());
        log.violations.extend(violation.clone());
        request
    };
    shared.changed.notify_all();
    let watch = HangupWatch(Some(shared.clone()));
    let step = match violation {
        Some(violation) => fails(400, &violation),
        None => {
            let request = request.clone();
            tokio::task::spawn_blocking(move || (shared.choose)(&request)).await.unwrap()
        }
    };
    if let Some(gate) = &step.before {
        gate.0.cancelled().await;
    }
    reply(&step, &request, watch)
}

fn describe(shared: &Shared, path: &str) -> Response {
    let mut log = shared.log.lock();
    log.lookups.push(path.to_owned());
    match log.descriptions.get(path) {
        Some(description) => Json(description).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

fn reply(step: &Step, request: &Received, mut watch: HangupWatch) -> Response {
    let (status, content_type, writes) = match &step.raw {
        Some((status, content_type, body)) => {
            (*status, *content_type, deliver(step, [body.clone()]))
        }
        None if request.protocol == Protocol::Ollama => {
            (200, "application/x-ndjson", scripted(step, request))
        }
        None => (200, "text/event-stream", scripted(step, request)),
    };
    if matches!(step.midway, Midway::Tear) {
        watch.disarm();
    }
    let end = stream::poll_fn(move |_| {
        watch.disarm();
        std::task::Poll::Ready(None)
    });
    let mut response = Response::builder().status(status).header("content-type", content_type);
    for (name, value) in &step.headers {
        response = response.header(*name, value);
    }
    response.body(Body::from_stream(writes.chain(end))).unwrap()
}

fn scripted(step: &Step, request: &Received) -> Writes {
    let frames = |events: &[Value]| -> Vec<Vec<u8>> {
        events.iter().map(|event| encode::frame(request.protocol, event).into()).collect()
    };
    let events = encode::events(step, request);
    let (words, closing) = (frames(&events.words), deliver(step, frames(&events.closing)));
    let start = deliver(step, [frames(&events.opening), words.clone()].concat());
    let rest = match step.midway.clone() {
        Midway::Nothing => closing,
        Midway::Pause(gate) => {
            let opened = stream::once(gate.0.cancelled_owned()).filter_map(async |()| None);
            opened.chain(closing).boxed()
        }
        // Yielding first lets the text out before the connection drops.
        Midway::Tear => stream::once(tokio::task::yield_now())
            .map(|()| Err(io::ErrorKind::ConnectionReset.into()))
            .boxed(),
        Midway::End => stream::empty().boxed(),
        Midway::Repeat => deliver(step, words.into_iter().cycle()),
        Midway::Fail(error) => {
            deliver(step, frames(&[encode::error_event(request.protocol, &error)]))
        }
    };
    start.chain(rest).boxed()
}

/// Splits and paces frames as the step asks.
fn deliver(
    step: &Step,
    frames: impl IntoIterator<Item = Vec<u8>, IntoIter: Send + 'static>,
) -> Writes {
    let (pace, size) = (step.pace, step.chunk_bytes);
    let pieces = frames.into_iter().flat_map(move |frame| {
        frame.chunks(size.unwrap_or(usize::MAX)).map(Bytes::copy_from_slice).collect::<Vec<_>>()
    });
    let write = move |piece| async move {
        if !pace.is_zero() {
            tokio::time::sleep(pace).await;
        } else if size.is_some() {
            tokio::task::yield_now().await;
        }
        Ok(piece)
    };
    stream::iter(pieces).then(write).boxed()
}

/// Counts a hang-up if the reply is dropped before its end.
struct HangupWatch(Option<Arc<Shared>>);

impl HangupWatch {
    fn disarm(&mut self) {
        self.0 = None;
    }
}

impl Drop for HangupWatch {
    fn drop(&mut self) {
        if let Some(shared) = &self.0 {
            shared.log.lock().hangups += 1;
            shared.changed.notify_all();
        }
    }
}
