//! Finds a secret in the rest of the statement or the sentence that a credential's name stands in.

use std::ops::Range;

use super::looks::{is_literal, is_secret_near, is_secret_of};
use super::names;
use crate::workspace::secrets::lines::{self, skip_spaces, skip_to_next_word};
use crate::workspace::secrets::literals::{opening, quoted};
use crate::workspace::secrets::names::{Name, Threshold};
use crate::workspace::secrets::{MASK, values};

/// How many words and strings after a name are looked at.
const MAX_STEPS: usize = 10;
/// A line that ends with one of these goes on in the next.
const OPEN_ENDS: &[&str] =
    &["=", ":", "：", "(", "[", "||", "??", " or", "\\", "\"\"\"", "'''", "|", "|-", ">", ">-"];
/// A line that starts with one of these goes on from the last.
const OPEN_STARTS: &[&str] = &["||", "??", "?:", "or ", "= ", ".unwrap_or", ".orElse", ".default"];

/// The secrets that follow the name at `place`.
pub fn secrets(text: &str, place: Range<usize>) -> Vec<&str> {
    let (name, after) = (&text[place.clone()], &text[place.end..]);
    let line = lines::after(text, place.end);
    // Most such names are in code that has no string.
    let is_plain_code =
        line.ends_with([';', '{']) && memchr::memchr3(b'"', b'\'', b'`', line.as_bytes()).is_none();
    let is_verb = name.eq_ignore_ascii_case("pass") && after.starts_with(' ');
    if is_plain_code
        || is_verb
        || name.ends_with('-')
        || after.starts_with([';', ',', '/'])
        || after.starts_with("::")
    {
        return Vec::new();
    }
    if let Some(phrase) = phrase(text, place.end)
        .filter(|_| names::read(name).is_some_and(|it| it.threshold != Threshold::Random))
    {
        return vec![phrase];
    }

    let values = Statement::after(text, place).values();
    let Some(name) = (!values.is_empty()).then(|| names::read(name)).flatten() else {
        return Vec::new();
    };
    values.into_iter().filter(|value| value.is_secret(&name)).map(|value| value.text).collect()
}

/// The password in a call such as `login("ann", "…")`, whose name is at `place`.
pub fn arguments(text: &str, place: Range<usize>) -> Vec<&str> {
    let is_call = text[place.end..].trim_start_matches([' ', '=']).starts_with('(');
    let mut values =
        if is_call { Statement::after(text, place.clone()).values() } else { Vec::new() };
    let Some(name) = (!values.is_empty()).then(|| names::of_call(&text[place])).flatten() else {
        return Vec::new();
    };

    // The first argument is the user, the host or the message. A connection may be to a signal.
    let is_phrase = |value: &str| {
        let is_word =
            |word: &str| word.len() >= 3 && word.bytes().all(|it| it.is_ascii_lowercase());
        !name.text.contains("onnect")
            && value.matches('-').count() >= 2
            && value.split('-').all(is_word)
    };
    values.retain(|it| it.follows_comma && (it.is_secret(&name) || is_phrase(it.text)));
    values.into_iter().map(|value| value.text).collect()
}

struct Value<'a> {
    text: &'a str,
    proximity: Proximity,
    follows_comma: bool,
}

/// How plainly a value belongs to the name.
#[derive(Clone, Copy)]
enum Proximity {
    /// A string that the name is given on a later line.
    Given,
    /// Any other string, or a word after a colon.
    Near,
    /// Any other word of a sentence.
    Loose,
}

impl Value<'_> {
    fn is_secret(&self, name: &Name) -> bool {
        match self.proximity {
            Proximity::Given => is_secret_of(name, self.text),
            Proximity::Near => is_secret_near(name, self.text),
            Proximity::Loose => name.threshold == Threshold::Any && is_secret_near(name, self.text),
        }
    }
}

/// Reads on from a name, in whatever language.
struct Statement<'a> {
    text: &'a str,
    start: usize,
    rest: &'a str,
    /// The name is a string itself, as in `getenv("TOKEN", …)`.
    is_argument: bool,
    /// How many words and strings stand between the name and `rest`.
    steps: usize,
    depth: usize,
    follows_comma: bool,
    is_on_later_line: bool,
    found: Vec<Value<'a>>,
}

impl<'a> Statement<'a> {
    fn after(text: &'a str, name: Range<usize>) -> Self {
        let after = &text[name.end..];
        let closing = opening(after).map(|(_, rest)| rest);
        let rest = closing.or(after.strip_prefix("}  ").map(|_| &after[1..])).unwrap_or(after);
        Self {
            text,
            start: lines::offset(text, rest),
            rest,
            is_argument: closing.is_some(),
            steps: 0,
            depth: 0,
            follows_comma: false,
            is_on_later_line: false,
            found: Vec::new(),
        }
    }

    /// The strings, and the words that could be a secret, up to the end of the statement.
    fn values(mut self) -> Vec<Value<'a>> {
        let limit = lines::ahead(self.text, self.start).len();
        while self.steps < MAX_STEPS && self.passed().len() < limit && self.step().is_some() {}
        self.found
    }

    /// None at the end of the statement.
    fn step(&mut self) -> Option<()> {
        let next = self.rest.chars().next()?;
        match next {
            '\n' => return self.next_line(),
            '"' | '\'' | '`' if let Some(string) = self.string_ahead() => {
                return self.string(string);
            }
            _ if next.is_ascii_alphanumeric() => return self.word(),
            '█' if self.rest.starts_with(MASK) => self.steps += 1,
            '(' | '[' => self.depth += 1,
            ')' | ']' => self.depth = self.depth.saturating_sub(1),
            ',' if self.depth > 0 || self.is_argument && !self.passed().contains([':', '=']) => {
                self.follows_comma = true
            }
            // An object among the arguments is passed over.
            '{' if self.depth > 0 && !self.follows_comma => {
                let (_, after) =
                    lines::after(self.text, lines::offset(self.text, self.rest)).split_once('}')?;
                self.rest = &self.text[lines::offset(self.text, after)..];
                return Some(());
            }
            ',' | ';' | '{' | '}' | '。' | '，' => return None,
            '<' if self.rest.starts_with("</") => return None,
            _ => {}
        }
        self.rest = self.rest.strip_prefix(MASK).unwrap_or(&self.rest[next.len_utf8()..]);
        Some(())
    }

    /// None at a quote that closes the string which the name is in, or whose string has several lines.
    fn string_ahead(&self) -> Option<&'a str> {
        let closes =
            self.rest[1..].starts_with([')', ',']) && !self.passed().ends_with([' ', '(', '=']);
        quoted(lines::ahead(self.text, lines::offset(self.text, self.rest)))
            .filter(|string| !closes && !string.is_empty())
    }

    fn string(&mut self, string: &'a str) -> Option<()> {
        // The inner masks have judged a string that is given on the name's own line.
        let is_given = self.is_given() && (self.is_on_later_line || self.passed().contains('：'));
        let (_, rest) = opening(&self.text[lines::range(self.text, string).end..])?;
        if is_key(rest) && !is_value_key(string) {
            return None;
        }
        if string.len() >= 4 {
            self.take(string, if is_given { Proximity::Given } else { Proximity::Near });
        }
        (self.rest, self.steps) = (rest, self.steps + 1);
        Some(())
    }

    fn word(&mut self) -> Option<()> {
        let is_in_word =
            |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-+/!@#$%^&*~?".contains(byte);
        let (word, rest) = self
            .rest
            .split_at(self.rest.bytes().take(values::JUDGED_BYTES).take_while(is_in_word).count());
        let (word, passed) =
            (word.trim_end_matches(['.', '?', '-']).trim_end_matches("**"), self.passed());

        // `for admin:` in a sentence and `: str =` in code still lead to the value.
        let is_in_sentence = || passed.starts_with(' ') && !passed.contains([':', '=', ',', '(']);
        let is_type = || {
            self.steps < 2
                && passed.contains(':')
                && !self.is_on_later_line
                && !rest.starts_with(':')
        };
        let leads_on = is_key(rest)
            && (is_value_key(word)
                || is_type()
                || rest.starts_with(':') && is_in_sentence()
                || self.is_below_comment());
        if is_key(rest) && !leads_on
            || rest.starts_with([' ', ':']) && self.depth == 0 && names::is_attribute(word)
        {
            return None;
        }

        let may_be_secret = word.len() >= 7
            && self.depth == 0
            && !rest.starts_with(['(', '[', '>', ':', '=', ';'])
            && word.bytes().any(|byte| !byte.is_ascii_alphabetic() && byte != b'_');
        if may_be_secret && is_literal(word) {
            // Among the words of code, one with a digit is a variable.
            let is_in_code = passed.contains(['=', '(', ')', '>']) && !passed.starts_with('=');
            if self.is_given() && (self.is_on_later_line || !is_in_code) {
                self.take(word, Proximity::Near);
            } else if !is_in_code && !passed.starts_with('=') {
                self.take(
                    word,
                    if passed.ends_with(" is ") { Proximity::Near } else { Proximity::Loose },
                );
            }
        }

        let is_mark = passed.trim_end_matches(['-', '~', '"', '\'']).ends_with("<<");
        self.steps = if leads_on { 0 } else { self.steps + usize::from(!is_mark) };
        self.rest = rest;
        Some(())
    }

    fn next_line(&mut self) -> Option<()> {
        let line = lines::before(self.text, lines::offset(self.text, self.rest)).trim();
        let next = skip_to_next_word(self.rest);
        let is_list = line.starts_with("- ")
            && next.starts_with("- ")
            && !line.contains(':')
            && self.is_on_later_line;
        let is_heredoc =
            || line.rsplit_once("<<").is_some_and(|(_, mark)| !mark.contains(char::is_lowercase));
        let is_about_next =
            !self.is_on_later_line && is_comment(line) && line.len() < 60 && !is_comment(next);

        let goes_on = OPEN_ENDS.iter().any(|end| line.ends_with(end))
            || OPEN_STARTS.iter().any(|start| next.starts_with(start))
            || (self.depth > 0 || self.is_argument)
                && line.ends_with(',')
                && !line.contains([':', ')'])
            || is_list
            || is_about_next
            || line.contains('<') && is_heredoc();
        // Each item of a list is given to the name.
        self.steps = if is_list { 0 } else { self.steps.max(usize::from(is_about_next)) };
        (self.rest, self.is_on_later_line) = (next, true);
        // A row of a table ends with a bar too.
        (goes_on && !line.starts_with('|')).then_some(())
    }

    /// Whether this is the first word with a value on the line below the comment that the name is in.
    fn is_below_comment(&self) -> bool {
        let is_first = |(_, below): (&str, &str)| !below.contains([':', '=']);
        self.passed().split_once('\n').is_some_and(is_first) && self.is_in_comment()
    }

    /// Whether only signs stand between the name and `rest`, and one of them gives a value.
    fn is_given(&self) -> bool {
        self.steps == 0
            && !self.follows_comma
            && self.passed().contains(['=', ':', '：', '|', '?', '>'])
    }

    fn take(&mut self, text: &'a str, proximity: Proximity) {
        let proximity = if self.is_in_comment() { Proximity::Near } else { proximity };
        self.found.push(Value { text, proximity, follows_comma: self.follows_comma });
    }

    fn is_in_comment(&self) -> bool {
        is_comment(lines::before(self.text, self.start).trim_start())
    }

    fn passed(&self) -> &'a str {
        &self.text[self.start..lines::offset(self.text, self.rest)]
    }
}

fn is_comment(line: &str) -> bool {
    ["# ", "// ", "-- ", "/* ", "<!--"].iter().any(|mark| line.starts_with(mark))
}

/// Whether what comes before `after` is given a value itself.
fn is_key(after: &str) -> bool {
    match skip_spaces(after).as_bytes() {
        [b':', b':' | b'/', ..] | [b'=', b'=', ..] => false,
        [b':' | b'=', ..] => true,
        _ => false,
    }
}

fn is_value_key(word: &str) -> bool {
    ["value", "default", "defaultValue", "default_value", "fallback"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(word))
}

/// The rest of a line, if it is a passphrase or a password in groups: `password=abcd efgh ijkl mnop`.
/// After a full-width colon, one word will do.
fn phrase(text: &str, at: usize) -> Option<&str> {
    let after = text[at..].trim_start_matches([' ', '"', '\'']);
    let value = skip_spaces(after.strip_prefix([':', '=', '：', '＝'])?);
    let is_full_width = !after.starts_with([':', '=']);
    // Most such lines are code, which a look at their start rules out.
    let start = &value.as_bytes()[..value.len().min(19)];
    if !is_full_width && (!start.contains(&b' ') || start.iter().any(|it| b"(_;.".contains(it))) {
        return None;
    }
    let line = || lines::after(text, lines::offset(text, value)).split(" #").next();
    let value = quoted(value).or_else(line)?.trim_end();

    let is_group =
        |word: &str| word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_in_groups = value.len() >= 19 && value.split(' ').all(is_group);
    let is_setting = if is_full_width { value.is_ascii() } else { value.contains(' ') };
    let is_phrase = is_setting
        && values::is_secret(&Name { text: "password", threshold: Threshold::Any }, value);
    (is_in_groups || is_phrase).then_some(value)
}
