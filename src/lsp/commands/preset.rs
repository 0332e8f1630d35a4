//! The questions that an editor asks with one key. They are worded here, once for every client.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::Intent;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    Explain,
    Usage,
    Why,
    Problem,
}

impl Preset {
    /// `name` is what the cursor points at.
    pub fn question(self, name: Option<&str>) -> String {
        match (self, name) {
            (Self::Explain, _) => "Explain this code.".into(),
            (Self::Usage, Some(name)) => format!("Where is `{name}` used?"),
            (Self::Usage, None) => "Where is this used?".into(),
            (Self::Why, _) => "Why is it this way?".into(),
            (Self::Problem, _) => "What causes this problem?".into(),
        }
    }

    /// A problem is about its own lines, so it has none.
    pub fn intent(self) -> Option<Intent> {
        match self {
            Self::Explain => Some(Intent::Explain),
            Self::Usage => Some(Intent::Usage),
            Self::Why => Some(Intent::History),
            Self::Problem => None,
        }
    }
}
