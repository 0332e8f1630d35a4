//! Which of the code beside a citation is taken for a quote of its lines.

use super::mention::Mention;
use crate::model::KnownModel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    /// The model is asked for quotes, since they let askbase repair a wrong line. Any code that only
    /// punctuation parts from a citation is one.
    Asked,
    /// The large Claude and GPT models get their lines right without. The code beside their
    /// citations is mostly a log line, a formula or new code, so only ``a.py:1 (`code`)`` is a quote.
    Explicit,
}

impl Quoting {
    /// `model` is its name, as in the settings.
    pub fn of(model: Option<&str>) -> Self {
        match model.and_then(KnownModel::named) {
            Some(known) if known.is_large => Self::Explicit,
            _ => Self::Asked,
        }
    }

    /// The mention, with only the quotes that count.
    pub fn apply(self, mut mention: Mention) -> Mention {
        if self == Self::Explicit {
            mention.quotes.clone_from(&mention.explicit_quotes);
            mention.is_movable &= !mention.quotes.is_empty();
        }
        mention
    }
}
