//! What was found of one place, and on what grounds.

use crate::answer::State;
use crate::citation::follow::Whereabouts;

#[derive(Clone)]
pub struct Finding {
    pub at: Whereabouts,
    pub basis: Basis,
    /// If not, it is reported and never mended.
    pub is_certain: bool,
}

/// What a place was compared with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// Only whether its file has so many lines.
    Length,
    /// Today's files alone: whether they hold its quote, or have its path.
    Today,
    /// What it meant, by its anchor or from history.
    Text,
}

impl Finding {
    pub fn new(at: Whereabouts, basis: Basis) -> Self {
        Self { at, basis, is_certain: true }
    }

    pub fn is_stale(&self) -> bool {
        matches!(self.at.state, State::Changed | State::Gone)
    }
}
