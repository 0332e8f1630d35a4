//! Folds a run's events into what a panel shows while it waits for the answer.

use schemars::JsonSchema;
use serde::Serialize;

use crate::answer::{Event, TracedCall};
use crate::service::display::call_summary;

#[derive(Default)]
pub struct Activity {
    steps: Vec<ActivityStep>,
    plan: Vec<PlanItem>,
    indexing: Option<String>,
    mending: Option<String>,
}

/// The client keeps its first `keep` steps and adds `steps` after them.
#[derive(Serialize, JsonSchema)]
pub struct ActivityUpdate<'a> {
    keep: usize,
    steps: &'a [ActivityStep],
    plan: &'a [PlanItem],
    indexing: Option<&'a str>,
    /// Why the text so far, which is a whole answer, is being written again.
    mending: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ActivityStep {
    Text { text: String },
    Notice { text: String },
    Call { id: String, text: String, delegated: bool, outcome: Option<Outcome> },
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Ok,
    Failed,
}

#[derive(Serialize, JsonSchema)]
struct PlanItem {
    text: String,
    done: bool,
}

impl Activity {
    /// There is no update for text that goes on from the last step: the client just appends it.
    pub fn fold(&mut self, event: &Event) -> Option<ActivityUpdate<'_>> {
        let mut keep = self.steps.len();
        match event.clone() {
            Event::Text { text: more } => match self.steps.last_mut() {
                Some(ActivityStep::Text { text }) => {
                    text.push_str(&more);
                    return None;
                }
                _ => self.steps.push(ActivityStep::Text { text: more }),
            },
            Event::Withdraw { .. } => {
                let last_call =
                    self.steps.iter().rposition(|it| matches!(it, ActivityStep::Call { .. }));
                keep = last_call.map_or(0, |at| at + 1);
                self.steps
                    .extract_if(keep.., |it| matches!(it, ActivityStep::Text { .. }))
                    .for_each(drop);
            }
            // The plan itself is shown.
            Event::Call { tool, .. } if tool == "update_plan" => {}
            Event::Call { id, tool, summary, delegated } => {
                let text = format!("{tool} {summary}");
                self.steps.push(ActivityStep::Call { id, text, delegated, outcome: None });
            }
            Event::Result { id: ended, is_error, .. } => {
                for (at, step) in self.steps.iter_mut().enumerate() {
                    if let ActivityStep::Call { id, outcome: outcome @ None, .. } = step
                        && *id == ended
                    {
                        *outcome = Some(if is_error { Outcome::Failed } else { Outcome::Ok });
                        keep = keep.min(at);
                    }
                }
            }
            Event::Notice { text } => self.steps.push(ActivityStep::Notice { text }),
            Event::Mending { why } => self.mending = Some(why),
            Event::Plan { steps } => self.plan = steps.iter().map(|it| plan_item(it)).collect(),
            Event::Indexing { done, total } => {
                self.indexing = (done < total).then(|| format!("{done} of {total} files"));
            }
            Event::Started { .. } => return None,
        }

        let Self { steps, plan, indexing, mending } = self;
        let (indexing, mending) = (indexing.as_deref(), mending.as_deref());
        Some(ActivityUpdate { keep, steps: &steps[keep..], plan, indexing, mending })
    }
}

/// The steps that a panel would have shown for the calls of a stored answer.
pub fn stored_steps(trace: &[TracedCall]) -> Vec<ActivityStep> {
    let mut activity = Activity::default();
    for (position, TracedCall { tool, input, is_error, ms }) in trace.iter().enumerate() {
        let (id, tool, summary) = (position.to_string(), tool.clone(), call_summary(input));
        activity.fold(&Event::Call { id: id.clone(), tool, summary, delegated: false });
        activity.fold(&Event::Result { id, is_error: *is_error, ms: *ms });
    }
    activity.steps
}

fn plan_item(line: &str) -> PlanItem {
    let done = line.strip_prefix("[x] ");
    let text = done.or(line.strip_prefix("[ ] ")).unwrap_or(line);
    PlanItem { text: text.to_owned(), done: done.is_some() }
}
