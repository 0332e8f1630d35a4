//! The code that a question points at: the selection, "this" at the cursor, or its thread's subject.

use std::sync::Arc;

use super::words::{self, HISTORY_WORDS};
use crate::answer::{Earlier, Question, Span};
use crate::text::{pattern, word_starts};
use crate::tools::Context;
use crate::tools::pieces::Piece;
use crate::workspace::Document;

const VERBS: &str =
    "do|does|doing|work|works|mean|means|used|called|tested|for|is|needed|introduced|added";
const FOLLOW_UP_WORDS: &str = "break breaks call called callers calls else them used uses";

// Each kind of pointer has a group, which holds the words that a name can take the place of.
pattern!(POINTER, {
    let this = "(?:this|(?:the )?(?:current|open|active))";
    let file = format!("(?<file>{this} (?:file|module|script|page|component|buffer))");
    let kinds = "function|func|fn|method|class|struct|enum|trait|type|interface|test|definition";
    let code = format!("(?<code>{this} (?:{kinds})|this (?:code|line|block|loop))");

    let bare = format!(r"(?<this>this)(?: (?:{VERBS})\b| ?[?.!]|$)");
    let here = "(?:happens|happening|going on|wrong) (?<here>here)";
    format!(r"(?i-u)\b(?:(?:{file}|{code}|{here})\b|{bare})")
});
// The same for a follow-up, which may also leave its subject out, as "why?" does.
pattern!(PRONOUN, {
    let named = "(?:this|that|the) (?:function|method|class|one)";
    format!(r"(?i-u)\b(?:(?<it>it|{named})\b|(?<this>this|that)(?: (?:{VERBS})\b| ?[?.!]|$))")
});
pattern!(ELLIPSIS, r"(?i-u)^(?:and|but|explain|how|when|who|why)\b(?:\s+\w+){0,2}[\s?.]*$");

#[derive(Clone)]
pub struct Pointed {
    pub by: Pointer,
    /// Its title is the qualified name of the definition that is meant, if there is one.
    pub code: Piece,
    /// The question's words for it.
    phrase: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pointer {
    Selection,
    Cursor,
    ActiveFile,
    Thread,
}

impl Pointed {
    pub fn of(question: &Question, typed: &str, context: &Context) -> Option<Self> {
        let today = &context.versions.today.view;
        if let Some(Span { path, start_line, end_line }) = &question.selection {
            let view = if question.is_selection_old { &context.view } else { today };
            let code = defined_at(&view.read_unstaged(path).ok()?, *start_line, *end_line, context);
            return Some(Self { by: Pointer::Selection, code, phrase: String::new() });
        }

        let at_cursor = || {
            let (cursor, groups) = (question.cursor.as_ref()?, POINTER.captures(typed)?);
            // In a follow-up, a bare "this" is what was said before.
            let bare =
                groups.name("this").or(groups.name("here")).filter(|_| question.thread.is_none());
            let phrase = groups.name("file").or(groups.name("code")).or(bare)?.as_str().to_owned();
            let code = defined_at(
                &today.read_unstaged(&cursor.path).ok()?,
                cursor.line,
                cursor.line,
                context,
            );

            let is_file = groups.name("file").is_some() || bare.is_some() && code.title.is_empty();
            Some(Self {
                by: if is_file { Pointer::ActiveFile } else { Pointer::Cursor },
                code,
                phrase,
            })
        };
        let earlier = question.earlier.as_ref().filter(|_| !question.text.contains('\n'));
        at_cursor().or_else(|| Self::of_thread(earlier?, typed, context))
    }

    /// For a follow-up with no subject of its own: what the last question named, or else what its
    /// answer led with.
    fn of_thread(earlier: &Earlier, typed: &str, context: &Context) -> Option<Self> {
        let Context { view, index, cancel, .. } = context;
        let pronoun = PRONOUN.captures(typed).and_then(|it| it.name("it").or(it.name("this")));
        let pronoun = pronoun.map(|it| it.as_str().to_owned());
        let own = words::own(typed, &[HISTORY_WORDS, FOLLOW_UP_WORDS]);
        let points_back = if pronoun.is_some() {
            own.len() <= 1
        } else {
            own.is_empty() && ELLIPSIS.is_match(typed)
        };
        if !points_back || !words::names(typed).is_empty() {
            return None;
        }

        let names = words::names(&earlier.question).into_iter().filter(|it| it.1);
        let defined = names.flat_map(|(name, _)| index.definitions(view, name, cancel)).flatten();
        let is_cited = |path: &str| earlier.first_cited.path == path;
        let code = match defined.min_by_key(|(document, _)| !is_cited(&document.path)) {
            Some((document, it)) => Piece::new(&document, it.name_line, it.name_line, it.qualified),
            None => {
                let Span { path, start_line, end_line } = &earlier.first_cited;
                defined_at(&view.read_unstaged(path).ok()?, *start_line, *end_line, context)
            }
        };
        Some(Self { by: Pointer::Thread, code, phrase: pronoun.unwrap_or_default() })
    }

    /// A text with this code's name in place of the words that point at it.
    pub fn named_in(&self, text: &str) -> String {
        let Piece { document, first, title, .. } = &self.code;
        let name = match self.by {
            Pointer::Selection => return text.to_owned(),
            Pointer::ActiveFile => document.path.clone(),
            _ if title.is_empty() => format!("{}:{first}", document.path),
            _ => format!("`{title}`"),
        };
        match word_starts(text, &self.phrase).next().filter(|_| !self.phrase.is_empty()) {
            Some(at) => [&text[..at], &name, &text[at + self.phrase.len()..]].concat(),
            None => format!("{text} {name}"),
        }
    }
}

/// Some lines, with the name of the first definition that starts in them, or else that holds them.
fn defined_at(document: &Arc<Document>, first: u32, last: u32, context: &Context) -> Piece {
    let outline = context.index.outline(document);
    let starting = outline.definitions.iter().find(|it| (first..=last).contains(&it.name_line));
    let definition = starting.or_else(|| outline.enclosing(first));
    Piece::new(document, first, last, definition.map_or("", |it| &it.qualified))
}
