//! The evidence for a question, as sections that a briefing or a local answer prints.

use crate::sourced::{Sourced, from_no_file, sourced};
use crate::tools::Page;
use crate::tools::git_history::story::Story;
use crate::tools::pieces::Piece;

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

#[derive(Default)]
pub struct Evidence {
    pub subject: Subject,
    /// The most telling first.
    pub sections: Vec<Section>,
    /// What the question points at and could not be found, one line each.
    pub gaps: Vec<Sourced>,
    /// What the ranked search looked for and where, if there was one.
    pub searched: Option<Sourced>,
    /// The question's words that are in no file, as a sentence.
    pub absent: Option<Sourced>,
    /// The question points at nothing, and its words match nothing well.
    pub is_guess: bool,
    pub has_map: bool,
    /// The file of the selection or the cursor, if words from it were searched for.
    pub pointed_at: Option<String>,
}

/// What the evidence leads with.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    Matches,
    Places,
    Uses,
    Overview,
    Changes,
    History,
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
}

impl Evidence {
    /// Joins the evidence from several versions, each with its title. They take turns, so that
    /// none fills the briefing.
    pub fn side_by_side(versions: impl Iterator<Item = (String, Self)>) -> Self {
        let (mut all, mut sections) = (Self { is_guess: true, ..Self::default() }, Vec::new());
        for (version, part) in versions {
            let version = from_no_file(version);
            let search = if part.is_guess { part.searched } else { part.absent };
            let remarks = search.into_iter().chain(part.gaps);
            all.gaps.extend(remarks.map(|remark| sourced!("In {}: {}", &version, remark)));

            if sections.is_empty() {
                (all.subject, all.has_map) = (part.subject, part.has_map);
            }
            all.is_guess &= part.is_guess;
            let titled =
                |it: Section| Section { title: sourced!("{}, in {}", it.title, &version), ..it };
            sections.extend(part.sections.into_iter().map(titled).enumerate());
        }

        sections.sort_by_key(|(turn, _)| *turn);
        Self { sections: sections.into_iter().map(|(_, section)| section).collect(), ..all }
    }

    /// Titles and remarks repeat what was searched for, which may be names from the file pointed at.
    pub fn with_sources_of_search(mut self) -> Self {
        let Some(path) = &self.pointed_at else { return self };
        let titles = self.sections.iter_mut().map(|section| &mut section.title);
        for text in titles.chain(&mut self.gaps).chain(&mut self.searched).chain(&mut self.absent) {
            *text = std::mem::take(text).also_from(path, None);
        }
        self
    }

    pub fn add(&mut self, title: impl Into<Sourced>, body: Body) {
        let is_empty = match &body {
            Body::Passages(pieces) | Body::Lines(pieces) => pieces.is_empty(),
            Body::Leads(files) => files.is_empty(),
            Body::Text(_) | Body::Story(..) => false,
        };
        if !is_empty {
            self.sections.push(Section { title: title.into(), body });
        }
    }

    /// Adds those of the pieces, or their parts, that no earlier one holds.
    pub fn add_passages(&mut self, title: impl Into<Sourced>, pieces: Vec<Piece>) {
        let mut kept: Vec<Piece> = Vec::new();
        for mut piece in pieces {
            let earlier = self.passages().chain(&kept);
            for other in earlier.filter(|other| other.document.path == piece.document.path) {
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

    /// Whether the passages so far hold all of a piece, blank lines aside.
    pub fn holds(&self, piece: &Piece) -> bool {
        let is_held = |line| self.passages().any(|it| it.holds(&piece.document.path, line));
        let mut lines = (piece.first..).zip(piece.text().lines());
        lines.all(|(number, line)| line.trim().is_empty() || is_held(number))
    }

    fn passages(&self) -> impl Iterator<Item = &Piece> {
        self.sections.iter().flat_map(|section| match &section.body {
            Body::Passages(pieces) => pieces.as_slice(),
            _ => &[],
        })
    }
}
