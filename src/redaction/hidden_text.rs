//! Finds a hidden file's text in the model's own words, which have no sources.
//!
//! They lose each line, each phrase and each telling word that only a hidden file had.

use std::collections::HashSet;
use std::ops::Range;

use regex::Match;

use super::hidden_files::HiddenFiles;
use super::thread::{UnredactedThread, unnumbered};
use crate::sourced::{Block, Sourced};
use crate::text::pattern;

/// What the model and the user see in place of hidden text.
pub const LEFT_OUT: &str = "[left out: from a file that is now hidden]";

/// So many words in a row are a quote, however ordinary each one is.
const PHRASE_WORDS: usize = 3;
/// Shorter words are too common to give anything away.
const MIN_TELLING_CHARS: usize = 4;
/// A word of small letters alone must be this long to be telling.
const MIN_PLAIN_TELLING_CHARS: usize = 8;

#[derive(Default)]
pub struct HiddenText {
    hidden: Vocabulary,
    /// What visible files and the user's own questions hold, which may always stay.
    visible: Vocabulary,
}

/// Trimmed lines, with the words and phrases in them.
#[derive(Default)]
struct Vocabulary {
    whole: HashSet<String>,
    words: HashSet<String>,
    phrases: HashSet<String>,
    /// The words that are called or defined, which tell however plain they look.
    names: HashSet<String>,
}

impl HiddenText {
    pub fn of(thread: &UnredactedThread, printed: &[Sourced], files: &HiddenFiles) -> Self {
        let mut text = Self::default();
        if !files.any_was_quoted() {
            return text;
        }

        for seen in thread.seen() {
            let is_hidden = files.hides(&seen.path, seen.revision.as_deref());
            // What was proposed for a visible file may quote a hidden one.
            if is_hidden || !seen.staged {
                text.side(is_hidden).add(&seen.lines.join("\n"));
            }
            text.visible.add(&seen.path);
        }
        for proposal in &thread.proposals {
            let is_hidden = files.hides(&proposal.path, None);
            let after = is_hidden.then_some(&proposal.after);
            proposal.before.iter().chain(after).for_each(|file| text.side(is_hidden).add(file));
        }
        printed.iter().for_each(|printed| text.add_blocks(printed, thread, files));
        for answer in &thread.answers {
            answer.citations.iter().for_each(|citation| text.visible.add(&citation.label()));
            text.visible.add(&answer.question);
        }
        files.paths().chain([LEFT_OUT]).for_each(|own_words| text.visible.add(own_words));
        text
    }

    fn side(&mut self, is_hidden: bool) -> &mut Vocabulary {
        if is_hidden { &mut self.hidden } else { &mut self.visible }
    }

    fn add_blocks(&mut self, text: &Sourced, thread: &UnredactedThread, files: &HiddenFiles) {
        text.blocks().iter().for_each(|block| self.visible.add(&block.path));

        let is_proposed = |block: &Block| thread.proposals.iter().any(|it| it.path == block.path);
        let blocks = text.blocks().iter().filter(|block| !block.is_path_only);
        let (doubtful, visible): (Vec<_>, Vec<_>) =
            blocks.partition(|block| files.hides_block(block) || is_proposed(block));

        for block in doubtful.iter().filter(|block| files.hides_block(block)) {
            text[block.bytes.clone()].lines().for_each(|line| self.hidden.add(unnumbered(line)));
        }
        for Block { bytes, .. } in visible {
            let is_apart = |it: &&Block| it.bytes.end <= bytes.start || bytes.end <= it.bytes.start;
            if doubtful.iter().all(is_apart) {
                text[bytes.clone()].lines().for_each(|line| self.visible.add(unnumbered(line)));
            }
        }
    }

    pub fn remove_from(&self, line: &str) -> String {
        match line {
            _ if self.hidden.whole.is_empty() => line.to_owned(),
            _ if self.is_hidden_line(line) => LEFT_OUT.to_owned(),
            _ => self.without_quotes(line),
        }
    }

    /// Whether all of a text stands in a hidden file, and in no visible one.
    pub fn is_quote(&self, text: &str) -> bool {
        let text = text.trim().trim_matches('…');
        self.hidden.has_part(text) && !self.visible.has_part(text)
    }

    fn is_hidden_line(&self, line: &str) -> bool {
        let text = unnumbered(line).trim();
        let spellings = [text, text.trim_start_matches(['+', '-', '>', ' '])];
        text.contains(char::is_alphanumeric)
            && !spellings.iter().any(|text| self.visible.whole.contains(*text))
            && spellings.iter().any(|text| self.hidden.whole.contains(*text))
    }

    fn without_quotes(&self, line: &str) -> String {
        let mut quotes = self.quotes(line);
        quotes.sort_by_key(|quote| quote.start);

        let (mut kept, mut copied) = (String::new(), 0);
        for quote in quotes {
            let between = line.get(copied..quote.start).unwrap_or_default();
            let goes_on =
                !kept.is_empty() && !between.contains(|c: char| c.is_alphanumeric() || c == '`');
            if !goes_on {
                kept.extend([between, LEFT_OUT]);
            }
            copied = copied.max(quote.end);
        }
        kept + &line[copied..]
    }

    /// The parts of a line that come from a hidden file. They may overlap.
    fn quotes(&self, line: &str) -> Vec<Range<usize>> {
        pattern!(IN_QUOTES, r#"`[^`]+`|"[^"`]+""#);
        let (hidden, visible) = (&self.hidden, &self.visible);
        let words = words(line);
        let mut quotes = Vec::new();

        let gives_away = |word: &str| {
            let is_hidden =
                hidden.names.contains(word) || is_telling(word) && hidden.words.contains(word);
            is_hidden && !visible.words.contains(word)
        };
        let telling = words.iter().filter(|word| with_parts(word.as_str()).any(gives_away));
        quotes.extend(telling.map(Match::range));
        for run in words.windows(PHRASE_WORDS) {
            let phrase = phrase(run);
            if hidden.phrases.contains(&phrase) && !visible.phrases.contains(&phrase) {
                quotes.push(run[0].start()..run[PHRASE_WORDS - 1].end());
            }
        }
        for quoted in IN_QUOTES.find_iter(line) {
            let inside = quoted.start() + 1..quoted.end() - 1;
            if self.is_quote(&line[inside.clone()]) {
                quotes.push(inside);
            }
        }
        quotes
    }
}

impl Vocabulary {
    fn add(&mut self, text: &str) {
        pattern!(NAME, format!(r"(\w{{{MIN_TELLING_CHARS},}})(?:\(| \d+-\d)"));
        self.names.extend(NAME.captures_iter(text).map(|found| found[1].to_owned()));

        for line in text.lines().map(|line| line.trim().trim_matches('…')) {
            let words = words(line);
            self.words
                .extend(words.iter().flat_map(|word| with_parts(word.as_str())).map(String::from));
            self.phrases.extend(words.windows(PHRASE_WORDS).map(phrase));
            self.whole.insert(line.to_owned());

            // `ACME-7731` may be quoted as `7731`.
            let parts = line.split(|c: char| !c.is_alphanumeric());
            let numbers = parts.filter(|part| part.contains(char::is_numeric));
            self.words.extend(numbers.map(str::to_owned));
        }
    }

    fn has_part(&self, text: &str) -> bool {
        self.whole.iter().any(|line| line.contains(text))
    }
}

/// Names, numbers and addresses, such as `MAX_RETRIES`, `4200.50` or `ann@example.com`.
fn words(line: &str) -> Vec<Match<'_>> {
    // A summary may hold a call's arguments as JSON, where `\n` parts two words.
    pattern!(WORD, r"(?:\\[nt])*(\w+(?:[-.@]\w+)*)");
    WORD.captures_iter(line).filter_map(|found| found.get(1)).collect()
}

/// `Pool.acquire` may be quoted as `Pool`, and the other way round.
fn with_parts(word: &str) -> impl Iterator<Item = &str> {
    word.split('.').chain([word])
}

fn phrase(words: &[Match<'_>]) -> String {
    words.iter().map(Match::as_str).collect::<Vec<_>>().join(" ")
}

fn is_telling(word: &str) -> bool {
    let is_plain = word.chars().all(|c| c.is_ascii_lowercase());
    word.chars().count() >= if is_plain { MIN_PLAIN_TELLING_CHARS } else { MIN_TELLING_CHARS }
}
