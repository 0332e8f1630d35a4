//! Runs the calls of one reply, and gives each exactly one result.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail, ensure};
use futures::future::{BoxFuture, join_all};
use serde_json::Value;
use tokio::sync::Mutex;

use super::blocking::{STOPPED, blocking};
use super::conclusion::{Conclusion, EarlyStop};
use super::run::Agent;
use crate::answer::{Event, Pending, Question, Stop, TracedCall};
use crate::citation::{Ledger, Shown};
use crate::model::{Message, ToolCall, ToolResult, Turn};
use crate::sourced::{Sourced, from_no_file};
use crate::store::CallState;
use crate::text::one_line;
use crate::tools::{Context, Page, Purpose, ToolOutput, search_web};

const TOOL_TIME_LIMIT: Duration = Duration::from_secs(20);
/// A reply with more calls than this has run away, and their results would fit no window.
const MAX_CALLS: usize = 32;
const MAX_REPEATS: u32 = 3;
const MAX_SUMMARY_CHARS: usize = 120;

/// What one call adds to the conversation and to the trace.
pub struct CallRecord {
    state: CallState,
    shown: Shown,
    /// What a sub-agent was shown.
    delegated: Vec<Sourced>,
    traced: Option<TracedCall>,
}

impl CallRecord {
    pub fn answered(call: &ToolCall, (text, shown): (Sourced, Shown)) -> Self {
        let (call_id, name) = (call.id.clone(), call.name.clone());
        let result = ToolResult {
            call_id,
            name,
            text: text.part(0..text.trim_end().len()),
            is_error: false,
        };
        Self { state: CallState::Done(result), shown, delegated: Vec::new(), traced: None }
    }

    fn waiting(call: &ToolCall, pending: Pending) -> Self {
        let state = CallState::Waiting { call: call.clone(), pending };
        Self { state, shown: Shown::default(), delegated: Vec::new(), traced: None }
    }
}

impl Agent<'_> {
    /// Runs a reply's calls. The run ends here if one of them waits for the user.
    pub async fn answer_calls(&mut self, turn: Turn) -> Option<Conclusion> {
        let calls = turn.calls.clone();
        self.conversation.push(Message::Assistant(turn), Shown::default());
        let max_bytes = self.window.result_bytes(calls.len().min(MAX_CALLS));

        // A write keeps its place among the calls, so that a later read sees it.
        let is_write = |call: &ToolCall| self.purpose(call) == Some(Purpose::Write);
        let groups = calls.chunk_by(|a, b| !is_write(a) && !is_write(b));
        let groups: Vec<_> = groups.map(|group| (group, is_write(&group[0]))).collect();

        let mut states = Vec::new();
        for (group, is_write) in groups {
            for record in self.run_together(group, states.len(), max_bytes).await {
                let state = self.enter(record);
                if is_write && matches!(&state, CallState::Done(result) if !result.is_error) {
                    // The same read now has another result.
                    self.repeats.retain(|(tool, _), _| *tool == group[0].name);
                }
                states.push(state);
            }
        }
        self.send_results_or_pause(states)
    }

    /// Runs calls side by side, and returns them in their order. `first` is the position in the reply
    /// at which they start.
    async fn run_together(
        &mut self,
        calls: &[ToolCall],
        first: usize,
        max_bytes: usize,
    ) -> Vec<CallRecord> {
        let admit = |(call, position)| (position, call, self.admit(call, position));
        let mut admitted: Vec<_> = calls.iter().zip(first..).map(admit).collect();
        admitted.sort_by_key(|(_, call, _)| self.purpose(call));

        let (agent, in_reply) = (&*self, &Mutex::default());
        let runs = admitted.into_iter().map(|(position, call, admitted)| async move {
            let work = async {
                admitted?;
                agent.call_in_turn(call, in_reply, max_bytes).await
            };
            (position, agent.traced(call, work).await)
        });
        let mut records = join_all(runs).await;

        records.sort_by_key(|(position, _)| *position);
        records.into_iter().map(|(_, record)| record).collect()
    }

    /// Calls that show files take turns, so that each can leave out the lines of those before it.
    async fn call_in_turn(
        &self,
        call: &ToolCall,
        in_reply: &Mutex<Arc<Ledger>>,
        max_bytes: usize,
    ) -> Result<CallRecord> {
        if !self.purpose(call).is_some_and(Purpose::shows_files) {
            return self.call(call, Arc::default(), max_bytes).await;
        }

        let mut in_reply = in_reply.lock().await;
        let record = self.call(call, in_reply.clone(), max_bytes).await?;
        Arc::make_mut(&mut in_reply).record(record.shown.clone());
        Ok(record)
    }

    /// Does a call's work between its two events.
    pub async fn traced(
        &self,
        call: &ToolCall,
        work: impl Future<Output = Result<CallRecord>>,
    ) -> CallRecord {
        let (id, input) = (call.id.clone(), parsed_arguments(call));
        (self.run.events)(Event::Call {
            id: id.clone(),
            tool: call.name.clone(),
            summary: call_summary(&input),
            delegated: !self.is_lead(),
        });

        let start = Instant::now();
        let record = work.await;
        let (is_error, ms) = (record.is_err(), start.elapsed().as_millis() as u64);
        (self.run.events)(Event::Result { id, is_error, ms });

        let mut record = record.unwrap_or_else(|error| {
            let text = error.downcast().unwrap_or_else(|other| from_no_file(format!("{other:#}")));
            let page = Page::saying(self.window.result_bytes(1), text);
            CallRecord::answered(call, page.into_parts())
        });
        if let CallState::Done(result) = &mut record.state {
            result.is_error = is_error;
            record.traced = Some(TracedCall { tool: call.name.clone(), input, is_error, ms });
        }
        record
    }

    /// Calls are entered in their own order, so that the trace does not depend on which was quicker.
    pub fn enter(&mut self, record: CallRecord) -> CallState {
        self.run.meter.totals.lock().trace.extend(record.traced);
        self.conversation.show(record.shown);
        self.conversation.step.delegated.extend(record.delegated);
        record.state
    }

    pub async fn search_web(&self, query: &str, max_bytes: usize) -> Result<Page> {
        let Context { settings, cancel, .. } = &self.run.context;
        ensure!(settings.web, "Web search is turned off.");

        let fetched = cancel.run_until_cancelled(in_time(search_web::fetch(settings, query))).await;
        let (text, links) = fetched.ok_or_else(|| anyhow!(STOPPED))??;
        self.run.meter.totals.lock().links.extend(links);
        Ok(Page::saying(max_bytes, from_no_file(text)))
    }

    fn purpose(&self, call: &ToolCall) -> Option<Purpose> {
        self.window.tools.iter().find(|tool| tool.name == call.name).map(|tool| tool.purpose)
    }

    /// Refuses a call that a guard forbids.
    fn admit(&mut self, call: &ToolCall, position: usize) -> Result<()> {
        if position >= MAX_CALLS {
            bail!("Not run: a reply may make at most {MAX_CALLS} calls.");
        }

        let mut arguments = parsed_arguments(call);
        if let Value::Object(named) = &mut arguments {
            named.retain(|_, value| !value.is_null());
            named.sort_keys();
        }

        let count = self.repeats.entry((call.name.clone(), arguments.to_string())).or_default();
        *count += 1;
        if *count >= MAX_REPEATS {
            let why =
                format!("Stopped because the model made the same {} call three times.", call.name);
            self.tripped = Some(EarlyStop::new(Stop::RepeatedCall, why));
            bail!("Not run: you have made this very call twice, and have its result.");
        }
        Ok(())
    }

    async fn call(
        &self,
        call: &ToolCall,
        in_reply: Arc<Ledger>,
        max_bytes: usize,
    ) -> Result<CallRecord> {
        let Some(&tool) = self.window.tools.iter().find(|tool| tool.name == call.name) else {
            let names: Vec<_> = self.window.tools.iter().map(|tool| tool.name).collect();
            bail!("There is no tool {:?}. The tools are: {}.", call.name, names.join(", "));
        };

        let arguments = call.arguments.clone();
        let cancel = self.run.context.cancel.child_token();
        let context = Context { in_reply, cancel, ..self.context(max_bytes) };
        let _stop_when_late = context.cancel.clone().drop_guard();
        let work =
            blocking(&context, &self.run.events, move |context, _| (tool.run)(&arguments, context));

        let page = match in_time(work).await? {
            ToolOutput::Page(page) => page,
            ToolOutput::Pause(pending) => return Ok(CallRecord::waiting(call, pending)),
            ToolOutput::Web(query) if self.question.approve_web => {
                self.search_web(&query, max_bytes).await?
            }
            ToolOutput::Web(query) => return Ok(CallRecord::waiting(call, Pending::Web { query })),
            ToolOutput::Delegate(task) => return self.delegate(call, task, max_bytes).await,
            ToolOutput::Plan(steps) => {
                let text = format!("The user sees this plan:\n{}", steps.join("\n"));
                self.emit(Event::Plan { steps });
                Page::saying(max_bytes, from_no_file(text))
            }
        };
        Ok(CallRecord::answered(call, page.into_parts()))
    }

    /// Hands up the sub-agent's summary, and only those lines that it cites.
    fn delegate<'a>(
        &'a self,
        call: &'a ToolCall,
        task: String,
        max_bytes: usize,
    ) -> BoxFuture<'a, Result<CallRecord>> {
        Box::pin(async move {
            let question = Question { text: task, ..Question::default() };
            let mut agent = Agent::new(self.run, question, Default::default(), None);
            let Conclusion { checked, early_stop, .. } = agent.work(None).await;
            let why = early_stop.map(|early_stop| early_stop.why).unwrap_or_default();
            if checked.text.is_empty() {
                bail!("The sub-agent gave no answer. {why}");
            }

            let report = from_no_file(format!("{}\n{why}", checked.text));
            let (text, _) = Page::saying(max_bytes, report).into_parts();
            let record =
                CallRecord::answered(call, (text, agent.conversation.ledger.backing(&checked)));
            Ok(CallRecord { delegated: agent.conversation.unstored_texts(), ..record })
        })
    }
}

/// The arguments as JSON, or as one string if they are not JSON.
fn parsed_arguments(call: &ToolCall) -> Value {
    serde_json::from_str(&call.arguments).unwrap_or_else(|_| call.arguments.as_str().into())
}

async fn in_time<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let seconds = TOOL_TIME_LIMIT.as_secs();
    let late =
        |_| anyhow!("No result within {seconds} s. Ask for less: a narrower path, glob or range.");
    tokio::time::timeout(TOOL_TIME_LIMIT, work).await.map_err(late)?
}

/// A call's arguments in one short line, such as `timeout glob=*.py` or `src/a.py:3-9`.
pub fn call_summary(input: &Value) -> String {
    let given = input.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let words = given.enumerate().filter_map(|(position, (name, value))| match value {
        Value::Array(queries) if name == "queries" => {
            Some(queries.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("; "))
        }
        Value::Array(_) => None,
        _ if name == "start_line" => Some(format!(":{value}")),
        _ if name == "end_line" && input["start_line"].is_number() => Some(format!("-{value}")),
        Value::String(text) if position == 0 || name == "path" => Some(format!(" {text}")),
        Value::String(text) if text.contains('\n') => None,
        Value::String(text) => Some(format!(" {name}={text}")),
        other => Some(format!(" {name}={other}")),
    });
    one_line(&words.collect::<String>(), MAX_SUMMARY_CHARS)
}
