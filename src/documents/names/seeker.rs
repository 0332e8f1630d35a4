//! Looks for many names in one pass over a file.

use rustc_hash::FxHashMap;

use super::{Name, NameKind};
use crate::documents::folder::is_prose;
use crate::search::{Role, is_word_byte, role};
use crate::workspace::file_name;

pub struct Seeker<'a> {
    names: &'a [Name],
    /// Each spelling under its longest word.
    by_word: FxHashMap<Vec<u8>, Vec<Spelling>>,
    by_file_name: FxHashMap<&'a str, usize>,
}

struct Spelling {
    name: usize,
    text: String,
    /// Where in it the longest word starts.
    offset: usize,
}

impl<'a> Seeker<'a> {
    pub fn new(names: &'a [Name]) -> Self {
        let mut seeker =
            Self { names, by_word: FxHashMap::default(), by_file_name: FxHashMap::default() };
        for (index, name) in names.iter().enumerate() {
            for text in spellings(name) {
                let Some((offset, word)) = words(&text).max_by_key(|(_, word)| word.len()) else {
                    continue;
                };
                seeker.by_word.entry(word.to_vec()).or_default().push(Spelling {
                    name: index,
                    text,
                    offset,
                });
            }
            if name.kind == NameKind::Word {
                seeker.by_file_name.insert(&name.text, index);
            }
        }
        seeker
    }

    /// A word that any text with the first name holds.
    pub fn longest_word(&self) -> &str {
        self.names[0]
            .text
            .split(|c: char| !c.is_ascii_alphanumeric())
            .max_by_key(|it| it.len())
            .unwrap_or_default()
    }

    /// The names that a file may define, its own among them. It is read only if that is needed.
    pub fn in_source(&self, path: &str, read: &dyn Fn() -> Option<String>) -> Vec<usize> {
        let text = may_define(path).then(read).flatten().unwrap_or_default();
        self.in_file(path, &text).into_iter().chain(self.naming(path)).collect()
    }

    /// The name that is a file's own.
    pub fn naming(&self, path: &str) -> Option<usize> {
        self.by_file_name.get(file_name(path)).copied()
    }

    /// The names in a file's text, in no order. Those in a document do not count.
    pub fn in_file(&self, path: &str, text: &str) -> Vec<usize> {
        let mut found: Vec<_> = self.places(path, text).map(|(name, _)| name).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Each name in a text, with the bytes of its spelling.
    pub fn places<'s>(
        &'s self,
        path: &'s str,
        text: &'s str,
    ) -> impl Iterator<Item = (usize, std::ops::Range<usize>)> + 's {
        let text = if is_prose(path) { "" } else { text };
        let known = words(text).filter_map(|(at, word)| Some((at, self.by_word.get(word)?)));
        known.flat_map(move |(at, spellings)| {
            spellings.iter().filter_map(move |Spelling { name, text: spelling, offset }| {
                let start = at.checked_sub(*offset)?;
                let end = start + spelling.len();
                let is_there = text.get(start..end) == Some(spelling)
                    && stands_alone(self.names[*name].kind, path, text, start, end);
                is_there.then_some((*name, start..end))
            })
        })
    }
}

/// Examples, data, translations and vendored code define nothing of the project's own.
pub fn may_define(path: &str) -> bool {
    let is_script = !file_name(path).contains('.') || path.ends_with(".mk");
    !is_prose(path) && (is_script || matches!(role(path), Role::Source | Role::Config | Role::Test))
}

/// Any of these in the code shows that a name is still there.
fn spellings(Name { text, kind }: &Name) -> Vec<String> {
    let bare = text.trim_start_matches('-');
    let as_flag = [text.clone(), format!("\"{bare}\""), format!("'{bare}'")];
    match kind {
        NameKind::Word | NameKind::Target => vec![text.clone()],
        NameKind::Script => vec![format!("\"{text}\"")],
        NameKind::Flag => as_flag.into(),
        NameKind::FieldFlag => as_flag.into_iter().chain([bare.replace('-', "_") + ":"]).collect(),
    }
}

fn stands_alone(kind: NameKind, path: &str, text: &str, start: usize, end: usize) -> bool {
    let joins = |at: usize| text.as_bytes().get(at).is_some_and(|byte| is_word_byte(*byte));
    let runs_on = (joins(start) && joins(start.wrapping_sub(1))) || (joins(end - 1) && joins(end));
    let file = || file_name(path).to_ascii_lowercase();

    !runs_on
        && match kind {
            NameKind::Word => true,
            NameKind::Flag | NameKind::FieldFlag => {
                !(joins(end - 1) && text[end..].starts_with('-') && joins(end + 1))
            }
            NameKind::Script => {
                ["package.json", "composer.json", "deno.json", "deno.jsonc"].contains(&&*file())
            }
            NameKind::Target => {
                let is_makefile =
                    ["makefile", "justfile", ".mk", ".just"].iter().any(|it| file().contains(it));
                is_makefile && heads_a_rule(text, start, end)
            }
        }
}

/// Whether a word is among the targets of a rule, as in `lint check: build`.
pub(super) fn heads_a_rule(text: &str, start: usize, end: usize) -> bool {
    let before = text[..start].rsplit('\n').next().unwrap_or_default().trim_start_matches('@');
    let after = text[end..].lines().next().unwrap_or_default();
    let starts = before.is_empty()
        || (before.ends_with(' ')
            && !before.starts_with([' ', '\t', '#'])
            && !before.contains(':'));
    starts && after.starts_with([' ', ':']) && after.contains(':')
}

fn words(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
    let words = text.as_bytes().split(|byte| !is_word_byte(*byte)).filter(|word| !word.is_empty());
    words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}
