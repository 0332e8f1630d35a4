//! How some code came to be: the commit that introduced it, and those that changed what it does.
//!
//! Invariant: a commit is the origin only if history was read to its start on every branch.

mod compare;
mod earlier;
mod tell;
mod trace;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

pub(super) use compare::likeness;
pub use tell::{Angle, Story, StoryCommit, StoryPart};

use super::Repo;
use crate::search::outline::Definition;
use crate::workspace::Document;

/// What a story is about.
#[derive(Clone)]
pub struct Topic {
    pub document: Arc<Document>,
    pub extent: Extent,
}

#[derive(Clone)]
pub enum Extent {
    File,
    Definition(Definition),
    Lines(Range<u32>),
}

impl Repo<'_> {
    /// Reads as much of the target's history as it can in `time`.
    pub fn story(&self, topic: &Topic, angle: Angle, time: Duration) -> Result<Story> {
        self.set_time_limit(time);
        let (document, extent) = (&topic.document, &topic.extent);

        let mut trail = match extent {
            Extent::File => trace::file(self, document)?,
            Extent::Definition(it) => trace::lines(self, earlier::TracedCode::of(document, it))?,
            Extent::Lines(it) => {
                trace::lines(self, earlier::TracedCode::at(document, it.clone())?)?
            }
        };

        let is_one_line = matches!(extent, Extent::Lines(lines) if lines.len() == 1);
        if is_one_line {
            // It goes without saying which line each commit wrote.
            trail.changes.iter_mut().chain(&mut trail.origin).for_each(|it| it.lines.clear());
        }
        let angle = match (angle, extent) {
            (Angle::Author, _) if is_one_line => Angle::LastChange,
            (Angle::Author, Extent::Lines(_)) => Angle::Reasons,
            _ => angle,
        };
        Ok(tell::story(trail, angle, self))
    }
}
