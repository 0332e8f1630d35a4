//! Shows a run on the terminal while it goes on: the index's progress, each call, the text.
//!
//! All but notices is a preview on standard error, and is wiped at the end: its citations are not
//! checked yet, and the checked answer follows on standard output.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use console::{Term, style};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use parking_lot::Mutex;

use super::render::{self, rows_taken};
use crate::answer::{Event, Events};
use crate::text::one_line;

const MAX_LINE_CHARS: usize = 300;

/// Dropping it clears the screen of what was only a preview.
pub struct LiveDisplay {
    bar: ProgressBar,
}

#[derive(Clone, Default)]
struct Preview {
    /// What the agent has done so far, a line each. A call's line has its id.
    steps: Vec<(Option<String>, String)>,
    text: String,
    /// Why the text, which is a whole answer, is about to be replaced.
    mending: Option<String>,
}

impl LiveDisplay {
    pub fn start() -> (Self, Events) {
        let preview = Arc::new(Mutex::new(Preview::default()));
        // The text is laid out once for each frame, however many pieces it comes in.
        let drawn = preview.clone();
        let draw = move |_: &ProgressState, out: &mut dyn Write| {
            let preview = drawn.lock().clone();
            let _ = out.write_str(&last_screen(preview.lines()));
        };
        let layout = ProgressStyle::with_template("{preview}{spinner:.dim} {prefix:.dim}");
        let layout = layout.expect("the template is valid").with_key("preview", draw);
        let bar = ProgressBar::new_spinner().with_style(layout);

        if bar.is_hidden() {
            return (Self { bar }, Arc::new(|_| {}));
        }
        (Self { bar: bar.clone() }, Arc::new(move |event| show(&bar, &preview, event)))
    }
}

impl Drop for LiveDisplay {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// The bar locks the preview to draw it, so it is never called with that lock held.
fn show(bar: &ProgressBar, preview: &Mutex<Preview>, event: Event) {
    match event {
        Event::Started { .. } => bar.enable_steady_tick(Duration::from_millis(80)),
        Event::Indexing { done, total } => {
            let filled = 20 * done / total.max(1);
            let progress = format!("indexing {:░<20} {done}/{total} files", "█".repeat(filled));
            bar.set_prefix(if done < total { progress } else { String::new() });
        }
        Event::Notice { text } => bar.println(dim_line(&text)),
        event => preview.lock().take_in(event),
    }
}

impl Preview {
    fn take_in(&mut self, event: Event) {
        match event {
            Event::Text { text } => self.text.push_str(&text),
            Event::Withdraw { why } => {
                self.text.clear();
                self.steps.push((None, why));
            }
            Event::Mending { why } => self.mending = Some(why),
            Event::Call { id, tool, summary, delegated } => {
                if self.mending.is_none() {
                    let said = std::mem::take(&mut self.text);
                    self.steps.extend((!said.trim().is_empty()).then_some((None, said)));
                }
                let arrow = if delegated { "→→" } else { "→" };
                self.steps.push((Some(id), format!("{arrow} {tool} {summary}")));
            }
            Event::Result { id, is_error: true, .. } => {
                let call = self.steps.iter_mut().rfind(|(call, _)| call.as_ref() == Some(&id));
                call.into_iter().for_each(|(_, line)| line.push_str(" failed"));
            }
            Event::Plan { steps } => {
                self.steps.extend(steps.iter().map(|step| (None, format!("• {step}"))))
            }
            _ => {}
        }
    }

    fn lines(&self) -> Vec<String> {
        let steps = self.steps.iter().map(|(_, line)| dim_line(line));
        let mending = self.mending.as_deref().map(dim_line);
        steps.chain(render::streamed(&self.text)).chain(mending).collect()
    }
}

fn dim_line(text: &str) -> String {
    style(one_line(text, MAX_LINE_CHARS)).for_stderr().dim().to_string()
}

/// The last lines that fit on the screen, since what scrolls off cannot be wiped.
fn last_screen(lines: Vec<String>) -> String {
    let (rows, columns) = Term::stderr().size();
    let mut left = usize::from(rows).saturating_sub(4).max(1);

    let fits = |line: &String| {
        left.checked_sub(rows_taken(line, columns)).map(|rest| left = rest).is_some()
    };
    let from_the_end = lines.iter().rev().map(|line| line.replace('\t', "    "));
    let shown: Vec<_> = from_the_end.take_while(fits).collect();
    shown.into_iter().rev().map(|line| line + "\n").collect()
}
