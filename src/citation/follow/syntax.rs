//! What white space means in each kind of file. A file of an unknown kind gets the strict rules.

use crate::language::lexicon::{Lexicon, SCRIPT, SLASHED};
use crate::language::{self, Layout};

#[derive(Clone, Copy)]
pub enum Syntax {
    /// Tokens may be spaced and wrapped freely.
    Code(&'static Lexicon),
    /// Paragraphs may be wrapped again.
    Prose,
    /// Only the width of the indentation may change, not its depth.
    Lines,
    /// A tab is not a space.
    Verbatim,
}

pub fn of(path: &str) -> Syntax {
    match (layout(path), ending(path)) {
        (Layout::Free(lexicon), _) => Syntax::Code(lexicon),
        (_, "md" | "markdown" | "rst" | "adoc") => Syntax::Prose,
        (_, "Makefile" | "makefile" | "GNUmakefile" | "mk" | "tsv" | "csv" | "diff" | "patch") => {
            Syntax::Verbatim
        }
        _ => Syntax::Lines,
    }
}

/// As [`of`], with a rough lexicon for the kinds that anchors treat strictly. None for prose and data.
pub fn lexicon_of(path: &str) -> Option<&'static Lexicon> {
    match (layout(path), ending(path)) {
        (Layout::Free(lexicon) | Layout::Strict(lexicon), _) => Some(lexicon),
        (_, "ini" | "cfg" | "Dockerfile" | "Makefile" | "mk") => Some(&SCRIPT),
        (_, "css" | "scss" | "gradle") => Some(&SLASHED),
        _ => None,
    }
}

fn layout(path: &str) -> Layout {
    language::of(ending(path)).map_or(Layout::Unknown, |it| it.layout)
}

/// A name with no ending stands for one.
fn ending(path: &str) -> &str {
    path.rsplit(['/', '.']).next().unwrap_or(path)
}
