//! Evidence for a question, as sections that a briefing or a local answer prints.

use std::mem;

use super::version::version_title;
use crate::git::Story;
use crate::sourced::{Sourced, from_no_file, sourced};
use crate::tools::git_history::change::Row;
use crate::tools::pieces::Piece;
use crate::tools::{Context, Page, TODAY};

/// Who gets the evidence, which decides how much of it is code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// Gets the best few passages, then leads.
    User,
    /// Can fetch code, and pays for what it is sent in every request. Gets leads, and only such
    /// code as is nearly sure to be needed.
    Agent,
    /// Has no tools, or too small a window for them. Gets the best code that fits.
    PlainModel,
}

/// How sure it is that some evidence is wanted, which decides its place and its room.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The user points at it, names it, or asks for nothing else.
    #[default]
    Sure,
    /// It matches the question's words.
    Likely,
    /// Some of the wording may ask for it.
    Guess,
    /// It is the best of what matches poorly.
    Poor,
}

impl Certainty {
    pub fn sure_if(is_sure: bool) -> Self {
        if is_sure { Self::Sure } else { Self::Guess }
    }

    /// The part of some room that such evidence may take.
    pub fn share(self, room: usize) -> usize {
        if self == Self::Sure { room } else { room / 3 }
    }
}

/// What one kind offers, or all that has been taken. Then it is as sure as what leads.
#[derive(Default)]
pub struct Evidence {
    pub certainty: Certainty,
    /// What a local answer says that it is, if this leads.
    pub headline: Option<&'static str>,
    pub sections: Vec<Section>,
    /// What was looked for and not found, one line each.
    pub gaps: Vec<Sourced>,
}

pub struct Section {
    pub title: Sourced,
    pub body: Body,
}

pub enum Body {
    Passages(Vec<Piece>),
    /// Single lines, each file's together.
    Lines(Vec<Piece>),
    /// Places without their code, grouped by file.
    Leads(Vec<Vec<Piece>>),
    Text(Page),
    /// The history of the code at a place.
    Story(Piece, Story),
    /// A change, and what it leaves behind.
    Change(Vec<Row>),
}

impl Evidence {
    pub fn new(certainty: Certainty, headline: &'static str) -> Self {
        Self { certainty, headline: Some(headline), ..Self::default() }
    }

    pub fn is_nothing(&self) -> bool {
        self.sections.is_empty() || self.certainty == Certainty::Poor
    }

    /// Puts an offer last, without the lines that are here already.
    pub fn take(&mut self, offer: Self) {
        if self.sections.is_empty() && self.headline.is_none() {
            self.certainty = offer.certainty;
        } else if self.sections.is_empty() && offer.certainty != Certainty::Sure {
            // What was surely asked for is not here, and nothing else can stand in for it.
            self.certainty = Certainty::Poor;
        }
        self.headline =
            self.headline.or(offer.headline.filter(|_| offer.certainty == self.certainty));

        self.gaps.extend(offer.gaps);
        for Section { title, body } in offer.sections {
            match body {
                Body::Passages(pieces) => self.add_passages(title, pieces),
                body => self.add(title, body),
            }
        }
    }

    /// As evidence from the version of `context`, beside that of the subject.
    pub fn labelled(mut self, context: &Context, reader: Reader) -> Self {
        let revision = context.view.revision();
        let version = from_no_file(version_title(context));
        self.reword(|text| sourced!("In {}: {}", &version, text));
        self.certainty = self.certainty.max(Certainty::Likely);

        if reader == Reader::Agent {
            let name = from_no_file(revision.map_or(TODAY, |it| &it.commit));
            let advice =
                sourced!("If the question means this version, give tools `revision`: {}.", name);
            let mut page = Page::saying(context.max_bytes, advice);
            revision.iter().for_each(|it| page.commit(&it.commit));
            self.sections.insert(0, Section { title: version, body: Body::Text(page) });
        }
        self
    }

    pub fn reword(&mut self, reword: impl Fn(Sourced) -> Sourced) {
        let titles = self.sections.iter_mut().map(|section| &mut section.title);
        titles.chain(&mut self.gaps).for_each(|text| *text = reword(mem::take(text)));
    }

    pub fn add(&mut self, title: impl Into<Sourced>, body: Body) {
        let is_empty = match &body {
            Body::Passages(pieces) | Body::Lines(pieces) => pieces.is_empty(),
            Body::Leads(files) => files.is_empty(),
            Body::Text(_) | Body::Story(..) | Body::Change(_) => false,
        };
        if !is_empty {
            self.sections.push(Section { title: title.into(), body });
        }
    }

    /// Adds those of the pieces, or their parts, that no earlier one holds.
    pub fn add_passages(&mut self, title: impl Into<Sourced>, pieces: Vec<Piece>) {
        let mut kept: Vec<Piece> = Vec::new();
        for mut piece in pieces {
            let label = piece.document.label();
            for other in self.passages().chain(&kept).filter(|it| it.document.label() == label) {
                if (other.first..=other.last).contains(&piece.first) {
                    piece.first = other.last + 1;
                } else if (other.first..=other.last).contains(&piece.last) {
                    piece.last = other.first - 1;
                }
            }
            kept.extend((piece.first <= piece.last).then_some(piece));
        }
        self.add(title, Body::Passages(kept));
    }

    /// Whether all of a piece of the same version is shown here, blank lines aside.
    pub fn holds(&self, piece: &Piece) -> bool {
        let Piece { document, first, .. } = piece;
        let shown = self.sections.iter().flat_map(|section| match &section.body {
            Body::Passages(pieces) | Body::Lines(pieces) => pieces.as_slice(),
            _ => &[],
        });
        let is_held = |line| shown.clone().any(|it| it.holds(&document.path, line));
        (*first..).zip(piece.text().lines()).all(|(at, line)| line.trim().is_empty() || is_held(at))
    }

    fn passages(&self) -> impl Iterator<Item = &Piece> {
        self.sections.iter().flat_map(|section| match &section.body {
            Body::Passages(pieces) => pieces.as_slice(),
            _ => &[],
        })
    }
}
