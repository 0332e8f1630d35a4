//! The outer masks, which go by a value's look and by the structure around it. Anchors do not see
//! them, so they are free to change.

mod blocks;
mod commands;
mod hex;
mod joined;
mod looks;
mod names;
mod ordinary;
mod seeds;
mod statements;
mod surprise;
mod tables;
mod unnamed;

use std::ops::Range;

use names::NameKind;
pub use surprise::rarest_part;

use super::{assignments, lines};

#[derive(Clone, Copy)]
pub enum Cue {
    Name(NameKind),
    ValueKey,
    /// With what stands before its password.
    Program(&'static str),
    InputOption,
}

pub fn cues() -> impl Iterator<Item = (&'static str, Cue)> {
    let names = names::parts().map(|(part, kind)| (part, Cue::Name(kind)));
    let keys = blocks::CUES.iter().map(|&key| (key, Cue::ValueKey));
    let programs = commands::programs().map(|(name, option)| (name, Cue::Program(option)));
    let inputs = commands::INPUT_OPTIONS.iter().map(|&option| (option, Cue::InputOption));
    names.chain(keys).chain(programs).chain(inputs)
}

/// Gathers the outer masks of one text.
pub struct Masks<'a> {
    text: &'a str,
    found: Vec<&'a str>,
    tables: tables::Tables,
    /// No name is read twice as one kind, which keeps the time linear.
    names_end: [usize; 3],
}

impl<'a> Masks<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, found: unnamed::secrets(text), tables: Default::default(), names_end: [0; 3] }
    }

    /// Takes in what the cue at `place` leads to.
    pub fn read(&mut self, place: Range<usize>, cue: Cue) {
        let (text, found) = (self.text, &mut self.found);
        match cue {
            Cue::Name(kind) if place.start < self.names_end[kind as usize] => {}
            Cue::Name(kind) => self.read_name(names::around(text, place), kind),
            Cue::ValueKey => found.extend(blocks::secret(text, place)),
            Cue::Program(option) => found.extend(commands::argument(text, place, option)),
            Cue::InputOption => found.extend(commands::input(text, place.start)),
        }
    }

    fn read_name(&mut self, place: Range<usize>, kind: NameKind) {
        let (text, found) = (self.text, &mut self.found);
        self.names_end[kind as usize] = place.end;
        match kind {
            NameKind::English => {}
            NameKind::Call => return found.extend(statements::arguments(text, place)),
            // It is given its value in all the ways in which the inner masks read an English one.
            NameKind::Foreign => {
                let Some(name) = names::foreign(&text[place.clone()]) else { return };
                found.extend(
                    assignments::given_to(name, text, place.clone())
                        .into_iter()
                        .map(|it| &text[it]),
                );
            }
        }
        found.extend(statements::secrets(text, place.clone()));
        found.extend(self.tables.secrets(text, place));
    }

    /// All the secrets, given those of the inner masks. They are in no order, and may overlap.
    pub fn over(self, mut secrets: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let text = self.text;
        secrets.extend(self.found.iter().map(|value| lines::range(text, value)));
        secrets.retain(|secret| !ordinary::is_ordinary(text, secret.clone()));

        let pieces = joined::other_pieces(text, &mut secrets);
        secrets.extend(pieces.iter().map(|piece| lines::range(text, piece)));
        secrets
    }
}
