//! What askbase adds to each turn of an instant scripted model, beside a bare HTTP client.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::json;

use crate::harness::{compare, median, percentile};
use crate::support::client::Client;
use crate::support::model::{FakeModel, Gate, Protocol, Received, calls, says};
use crate::support::project::Project;

const TURNS: usize = 12;
const RUNS: usize = 5;
const LINES_A_READ: usize = 100;
const QUESTION: &str = "How does each handler choose its timeout?";

pub fn run() {
    for protocol in Protocol::ALL {
        turns(protocol);
    }
    first_text();
}

fn project(model: &FakeModel) -> Project {
    let handler = |n| format!("def handler_{n}(request):\n    return send(request, timeout={n})\n");
    let source: String = (0..TURNS * LINES_A_READ / 2).map(handler).collect();
    Project::new(&[("handlers.py", &source)]).with_env(model.env())
}

/// A turn is the time from one request's arrival to the next, so it includes the `read_file` call.
fn turns(protocol: Protocol) {
    let arrivals = Arc::new(Mutex::new(Vec::new()));
    let log = arrivals.clone();
    let model = FakeModel::respond(move |request| {
        log.lock().push(Instant::now());
        let start = request.index % (TURNS + 1) * LINES_A_READ;
        let page = json!({"path": "handlers.py", "start_line": start + 1, "end_line": start + LINES_A_READ});
        if start < TURNS * LINES_A_READ { calls("read_file", page) } else { says("By its number.") }
    });
    let model = model.speaking(protocol);
    let limits = [("ASKBASE_TOKEN_BUDGET", "9000000"), ("ASKBASE_CONTEXT_TOKENS", "200000")];
    let project = project(&model).with_env(limits);
    let gaps = || {
        let arrivals = std::mem::take(&mut *arrivals.lock());
        assert_eq!(arrivals.len(), TURNS + 1);
        Vec::from_iter(arrivals.array_windows().map(|[earlier, later]| *later - *earlier))
    };
    let (mut ours, mut bare) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        assert_eq!(project.ask(QUESTION)["stop"], "complete");
        ours.extend(gaps());
        replay(&model, &model.requests()[..=TURNS]);
        bare.extend(gaps());
    }
    let added =
        Vec::from_iter(ours.iter().zip(&bare).map(|(ours, bare)| ours.saturating_sub(*bare)));
    compare(&format!("{protocol:?} turn"), median(ours), "bare client", median(bare));
    let run = &model.requests()[..=TURNS];
    let ports = |run: &[Arc<Received>]| {
        HashSet::<u16>::from_iter(run.iter().map(|it| it.client_port)).len()
    };
    // Every second run is the bare client's.
    let connections = model.requests().chunks(TURNS + 1).step_by(2).map(ports).collect();
    let extended = run.array_windows().filter(|[earlier, later]| later.extends(earlier)).count();
    println!(
        "  added: median {:.2?}, 95th percentile {:.2?}; requests up to {} KB on {} connection(s); \
         {extended} of {TURNS} keep the prefix",
        median(added.clone()),
        percentile(added, 95),
        run[TURNS].raw.len() / 1000,
        median::<usize>(connections),
    );
}

/// Sends ready-made requests and discards the replies: the cost of the server and the loopback.
fn replay(model: &FakeModel, requests: &[Arc<Received>]) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let client = askbase::model::http::client(&model.base_url().parse().unwrap()).unwrap();
    runtime.block_on(async {
        for request in requests {
            let url = format!("http://127.0.0.1:{}{}", model.port(), request.path);
            client.post(url).body(request.raw.clone()).send().await.unwrap().bytes().await.unwrap();
        }
    });
}

/// From the server's first byte to the editor's first text, while the rest is held back.
fn first_text() {
    const SAMPLES: usize = 20;
    let gates = [(); SAMPLES].map(|()| (Gate::default(), Gate::default()));
    let steps = gates.iter().map(|(start, end)| says("First").after(start).paused_until(end));
    let model = FakeModel::script(steps);
    let project = project(&model);
    let mut editor = Client::start(project.command(&["lsp"]), Client::init(&[&project.root]));
    let mut delays: Vec<Duration> = Vec::new();
    for (index, (start, end)) in gates.iter().enumerate() {
        let id = editor
            .send_command("askbase.ask", json!({"question": QUESTION, "run": index.to_string()}));
        model.request(index);
        let opened = Instant::now();
        start.open();
        editor.take(|message| message["params"]["event"]["type"] == "text");
        delays.push(opened.elapsed());
        end.open();
        editor.response(id).unwrap();
    }
    println!(
        "first text reaches the editor {:.2?} after it is sent, before the reply ends",
        median(delays)
    );
}
