//! The lines that hold a name, and the account of those that are not listed.

use std::sync::Arc;

use crate::search::Role;
use crate::search::outline::{Mention, Syntax};
use crate::text::counted;
use crate::workspace::Document;

/// One line that holds a name.
#[derive(Clone)]
pub struct Use {
    pub document: Arc<Document>,
    pub mention: Mention,
    /// That of its file, unless it is in a module of tests there.
    pub role: Role,
    /// It is code, and its receiver, an import or its package ties it to a definition that is meant.
    pub fits: bool,
}

#[derive(Default)]
pub struct Uses {
    /// Those that fit come first, then source before tests, then calls before the rest.
    pub lines: Vec<Use>,
    /// How many more lines hold the name, in the files that were least likely to use it.
    pub unread: usize,
}

impl Use {
    /// The nearest definition that holds it, after its owner.
    pub fn title(&self) -> String {
        let holders = &self.mention.holders;
        holders[holders.len().saturating_sub(2)..].join(".")
    }

    /// It may be a use of the name, unlike one in a string, a comment or a document.
    pub fn is_code(&self) -> bool {
        self.mention.syntax < Syntax::Definition
            || self.mention.syntax == Syntax::Unparsed && self.role <= Role::Test
    }
}

impl Uses {
    /// Counts by their kind the lines that are not `listed`: "2 lines in strings, 1 line in comments".
    pub fn account(&self, is_listed: impl Fn(&Use) -> bool) -> Option<String> {
        const KINDS: [&str; 7] = [
            "with more uses",
            "with imports",
            "matched only by name",
            "with other definitions",
            "in strings",
            "in comments",
            "in documents or data",
        ];
        let kind = |it: &Use| match it.mention.syntax {
            Syntax::Import if it.fits => 1,
            _ if it.fits => 0,
            _ if it.is_code() => 2,
            Syntax::Definition => 3,
            Syntax::String => 4,
            Syntax::Comment => 5,
            _ => 6,
        };

        let mut counts = [0; KINDS.len()];
        self.lines.iter().filter(|it| !is_listed(it)).for_each(|it| counts[kind(it)] += 1);
        let counts =
            counts.into_iter().zip(KINDS).chain([(self.unread, "in files too many to read")]);
        let parts = counts.filter(|(count, _)| *count > 0);
        let parts: Vec<_> =
            parts.map(|(count, kind)| format!("{} {kind}", counted(count, "line"))).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}
