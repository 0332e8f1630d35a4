//! Reads the path, and any revision, that stands beside a line number.

use std::ops::Range;

use super::file_names::{Cue, is_file_at_revision, is_surely_a_file};
use crate::citation::lookalikes::{Folded, is_unspaced_script};
use crate::citation::markup::Markup;
use crate::text::pattern;

/// How far from its line number a path, or a link's quote, may reach.
pub const MAX_REACH_BYTES: usize = 1000;

/// A path that is read forwards may have this many words.
const MAX_WORDS: usize = 8;

// Git's own way to name a file in history: `v1.2:src/a.py`.
pattern!(
    REVISION_BEFORE,
    r#"(?:^|[\s(`*"])((?:HEAD|(?:origin/)?(?:main|master)|v[0-9][0-9A-Za-z.-]*|[0-9a-f]{7,40})[~^0-9]*):$"#
);
pattern!(DRIVE_BEFORE, r"(?:^|[^A-Za-z0-9])[A-Za-z]:$");
pattern!(URL, r"://[^\s(\[<>|`]*$|(?:^|[\s(])www\.\S*$|[a-z0-9]:[0-9]{2,5}/[^\s:,]*$");

pub struct WrittenPath {
    /// With its revision.
    pub range: Range<usize>,
    pub path: String,
    pub revision: Option<String>,
}

/// All offsets are in the folded text.
pub struct PathReader<'a> {
    original: &'a str,
    folded: &'a Folded<'a>,
    markup: &'a Markup,
    /// The known paths that are not one plain word, each also without its leading folders.
    odd_paths: Vec<String>,
    is_file: &'a dyn Fn(&str) -> bool,
}

impl<'a> PathReader<'a> {
    pub fn new(
        original: &'a str,
        folded: &'a Folded<'a>,
        markup: &'a Markup,
        known: &[&str],
        is_file: &'a dyn Fn(&str) -> bool,
    ) -> Self {
        let is_odd = |path: &&str| !path.chars().all(|c| c.is_ascii() && is_path_char(c));
        let endings = known.iter().copied().filter(is_odd).flat_map(|path| {
            std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
        });
        let odd_paths =
            endings.filter(is_odd).map(|it| Folded::new(it).text.into_owned()).collect();
        Self { original, folded, markup, odd_paths, is_file }
    }

    /// The file's path that ends where `within` does.
    pub fn ending(&self, within: Range<usize>, cue: Cue) -> Option<WrittenPath> {
        let text = &*self.folded.text;
        let floor =
            text.ceil_char_boundary(within.end.saturating_sub(MAX_REACH_BYTES)).max(within.start);
        let word = word_start(text, floor..within.end)..within.end;
        if !text[word.clone()].contains(char::is_alphabetic) {
            return None;
        }

        let (end, revision) = match self.revision_sign(floor, word.clone()) {
            Some(at) => (at, Some(text[at + 1..word.end].to_owned())),
            None => (word.end, None),
        };
        let start = self.path_start(floor, word.start..end);
        let path = self.spelling(start..end);
        // `items[a.b:10]` is a slice.
        let is_index = text[..start].strip_suffix('[').is_some_and(|rest| {
            rest.ends_with(|c: char| c.is_ascii_alphanumeric())
                && self.markup.span_at(start).is_some()
        });
        // Any word could be the name of a script, so a bare one needs a strong cue.
        let is_mere_word =
            cue == Cue::Weak && !path.contains(['.', '/']) && self.markup.span_at(start).is_none();
        let is_file = (is_surely_a_file(&path, cue) && !is_index)
            || (!path.is_empty() && !is_mere_word && (self.is_file)(&path));
        let last_word = text[floor..end].rsplit(char::is_whitespace).next().unwrap_or_default();
        if !is_file || path.starts_with("//") || URL.is_match(last_word) {
            return None;
        }

        let may_have_prefix = revision.is_none() && text[floor..start].ends_with(':');
        let prefix = may_have_prefix
            .then(|| REVISION_BEFORE.captures(&text[floor..start])?.get(1))
            .flatten();
        Some(WrittenPath {
            range: prefix.map_or(start, |it| floor + it.start())..word.end,
            path,
            revision: revision.or(prefix.map(|it| it.as_str().to_owned())),
        })
    }

    /// The file's path that starts at `start`, or after the markup that opens there.
    pub fn starting(&self, start: usize, cue: Cue) -> Option<WrittenPath> {
        let text = &*self.folded.text;
        let ahead = &text[start..text.floor_char_boundary(start + MAX_REACH_BYTES)];
        let is_word_end = |&(at, c): &(usize, char)| {
            let starts_prose =
                is_unspaced_script(c) && ahead[..at].ends_with(|c: char| c.is_ascii_alphabetic());
            !(is_path_char(c) || "()[]".contains(c))
                || ahead[at..].starts_with("](")
                || starts_prose
        };
        let word_ends = ahead.char_indices().chain([(ahead.len(), ' ')]).filter(is_word_end);

        word_ends.take(MAX_WORDS).find_map(|(at, _)| {
            let written = ahead[..at].trim_end_matches(['.', '!', '(', ')', '[', ']', '_', '~']);
            let found = self.ending(start..start + written.len(), cue)?;
            text[start..found.range.start].chars().all(|c| "[(_".contains(c)).then_some(found)
        })
    }

    /// Where the `@` before a word's revision is.
    fn revision_sign(&self, floor: usize, word: Range<usize>) -> Option<usize> {
        let text = &*self.folded.text;
        let path_to = |end| self.spelling(self.path_start(floor, word.start..end)..end);
        let signs = text[word.clone()].match_indices('@').map(|(at, _)| word.start + at);
        let sign = signs.take(MAX_WORDS).filter(|&at| word.start < at && at + 1 < word.end).find(
            |&at| {
                let file = path_to(at);
                is_file_at_revision(&file, &text[at + 1..word.end]) || (self.is_file)(&file)
            },
        )?;
        (!(self.is_file)(&path_to(word.end))).then_some(sign)
    }

    /// Where the path starts whose last word this is: earlier if it has spaces, later if the word
    /// starts with punctuation.
    fn path_start(&self, floor: usize, word: Range<usize>) -> usize {
        let text = &*self.folded.text;
        let odd_paths = self.odd_paths.iter().filter(|path| text[floor..word.end].ends_with(*path));
        if let Some(start) = odd_paths.map(|path| word.end - path.len()).min() {
            // What runs into a known path makes it another, unless it is prose with no spaces.
            return match text[..start].ends_with(is_unspaced_script) {
                true => start,
                false => self.after_punctuation(floor, word_start(text, floor..start)..word.end),
            };
        }

        let span_start = self.markup.span_at(word.start).map(|span| span.inside(text).start);
        let fills_span = |&start: &usize| {
            (floor..word.start).contains(&start) && (self.is_file)(&text[start..word.end])
        };
        span_start.filter(fills_span).unwrap_or_else(|| self.after_punctuation(floor, word))
    }

    /// Passes over what opens a word and is no part of its path, and takes in a drive's letter.
    fn after_punctuation(&self, floor: usize, word: Range<usize>) -> usize {
        pattern!(
            PROSE,
            r"^(?:.*[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]|[^\[]*\.\.\.)([A-Za-z])"
        );
        let text = &*self.folded.text;
        let written = &text[word.clone()];
        if written.starts_with(['/', '\\']) && DRIVE_BEFORE.is_match(&text[floor..word.start]) {
            return word.start - "C:".len();
        }

        let may_follow_prose =
            (!written.is_ascii() || written.contains("...")) && !(self.is_file)(written);
        let after_prose = may_follow_prose.then(|| PROSE.captures(written)?.get(1)).flatten();
        let mut start = word.start + after_prose.map_or(0, |it| it.start());
        loop {
            let rest = &text[start..word.end];
            // The slash of `a.py:3/b.py:4` parts two citations.
            let follows_number = text[..start].ends_with(|c: char| c.is_ascii_digit());
            start += match rest.as_bytes() {
                [b'_', b'_', ..] if self.markup.emphasises(start..word.end) => 2,
                [b'_', ..] if self.markup.emphasises(start..word.end) => 1,
                [b'~', b'~', ..] => 2,
                // Agents' instructions mark a path with `@`, but a package's scope has it too.
                [b'@', ..] if !(self.is_file)(rest) && (self.is_file)(&rest[1..]) => 1,
                [b'-' | b'!' | b'^', ..] => 1,
                [b'/', ..] if follows_number => 1,
                _ => return start,
            };
        }
    }

    /// A path without Markdown's escapes, and with look-alikes only if its file really has them.
    fn spelling(&self, range: Range<usize>) -> String {
        pattern!(ESCAPE, r"\\([_\[\]()+$-])");
        let folded = &self.folded.text[range.clone()];
        let original = &self.original[self.folded.original(&range)];
        if original != folded && (self.is_file)(original) {
            return original.to_owned();
        }

        // In `src\_app.tsx` and `src\lib\_app.tsx` the backslashes are Windows's.
        let unescaped = ESCAPE.replace_all(folded, "$1");
        let is_from_windows = unescaped.contains('\\')
            || (unescaped != folded && (self.is_file)(&folded.replace('\\', "/")));
        if is_from_windows { folded.to_owned() } else { unescaped.into_owned() }
    }
}

/// Where the word that ends a range starts. Brackets that pair up are part of it: `(shop)/[id].tsx`.
fn word_start(text: &str, range: Range<usize>) -> usize {
    let (mut start, mut depth) = (range.end, 0_u32);
    for (at, c) in text[range.clone()].char_indices().rev() {
        match c {
            ')' | ']' | '}' => depth += 1,
            '(' | '[' | '{' if depth > 0 => depth -= 1,
            _ if is_path_char(c) => {}
            _ => break,
        }
        if depth == 0 {
            start = range.start + at;
        }
    }
    start
}

fn is_path_char(c: char) -> bool {
    c.is_alphanumeric() || "/\\._-+@$~%!^".contains(c)
}
