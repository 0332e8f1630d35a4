//! A question as every kind of evidence reads it.

use std::cell::OnceCell;
use std::rc::Rc;

use anyhow::Result;
use regex::{Match, Regex};

use super::evidence::{Certainty, Reader};
use super::frames::{Frame, frames};
use super::pointer::Pointed;
use super::version::NamedVersions;
use super::{diagram, words};
use crate::answer::Question;
use crate::search::{Ranking, without_saving_order};
use crate::tools::Context;

/// What a long log has to say is at its start, which holds the question, and at its end.
const MAX_PROSE_BYTES: usize = 2000;
/// A longer question uses many phrases in passing.
const MAX_CUED_BYTES: usize = 1000;
/// How much of the selected code joins the question's own words in the ranked search.
const MAX_SELECTED_BYTES: usize = 300;

#[derive(Clone)]
pub struct Inquiry<'a> {
    pub question: &'a Question,
    pub reader: Reader,
    pub context: Context,
    pub versions: NamedVersions,
    /// This is about one of those versions, and not about the run's own.
    pub is_aside: bool,
    pub pointed: Option<Pointed>,
    /// The question, with the name of what it points at in place of "this".
    pub text: String,
    /// The part of that which the user typed, and did not paste.
    pub typed: String,
    pub frames: Vec<Frame>,
    /// The text without its frames and its names of versions.
    pub prose: String,
    ranking: Rc<OnceCell<Ranking>>,
}

impl<'a> Inquiry<'a> {
    pub fn new(question: &'a Question, reader: Reader, context: &Context) -> Self {
        let typed = words::typed(question.typed.as_ref().unwrap_or(&question.text));
        let versions = NamedVersions::of(&typed, context);
        let pointed = Pointed::of(question, &versions.unnamed_in(&typed, true), context);
        let named = |text: &str| pointed.as_ref().map_or(text.to_owned(), |it| it.named_in(text));

        let text = named(&without_saving_order(diagram::subject_of(&question.text)));
        let (frames, mut prose) = frames(&versions.unnamed_in(&text, false));
        if prose.len() > MAX_PROSE_BYTES {
            let middle = prose.floor_char_boundary(MAX_PROSE_BYTES / 4)
                ..prose.ceil_char_boundary(prose.len() - MAX_PROSE_BYTES * 3 / 4);
            prose.replace_range(middle, " ");
        }

        let (typed, context, ranking) = (named(&typed), context.clone(), Default::default());
        Self {
            question,
            reader,
            context,
            versions,
            is_aside: false,
            pointed,
            text,
            typed,
            frames,
            prose,
            ranking,
        }
    }

    /// The same question about each other version that it names. Together they get a guess's room.
    pub fn in_named_versions(&self) -> impl Iterator<Item = Self> {
        let others = self.versions.other_than(&self.context);
        let max_bytes = Certainty::Guess.share(self.context.max_bytes) / others.len().max(1);
        others.into_iter().map(move |version| Self {
            context: Context { max_bytes, ..self.context.with(version) },
            is_aside: true,
            prose: self.versions.unnamed_in(&self.prose, true),
            ranking: Default::default(),
            ..self.clone()
        })
    }

    /// Where the user's own words hold a phrase.
    pub fn cue(&self, phrase: &Regex) -> Option<Match<'_>> {
        phrase.find(&self.typed).filter(|_| self.typed.len() <= MAX_CUED_BYTES)
    }

    /// Whether the question has no subject beyond the words of these phrases.
    pub fn asks_only(&self, phrases: &[&str]) -> bool {
        words::own(&self.versions.unnamed_in(&self.prose, true), phrases).is_empty()
    }

    /// The start of the selected text.
    pub fn selected(&self) -> &str {
        let selection = self.pointed.as_ref().filter(|_| self.question.selection.is_some());
        let text = selection.map_or("", |it| it.code.text());
        &text[..text.floor_char_boundary(MAX_SELECTED_BYTES)]
    }

    pub fn ranking(&self) -> Result<&Ranking> {
        if let Some(ranking) = self.ranking.get() {
            return Ok(ranking);
        }

        // "What does this do?" takes its subject from the selection.
        let (Context { view, index, cancel, .. }, prose) = (&self.context, &self.prose);
        let stands_alone =
            self.selected().is_empty() || index.query(view, prose, cancel)?.has_short_subject();
        let words = if stands_alone { prose } else { &format!("{prose} {}", self.selected()) };
        let ranking = index.rank(view, &[words], cancel)?;
        Ok(self.ranking.get_or_init(|| ranking))
    }
}
