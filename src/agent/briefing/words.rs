//! Sorts a question's words: the typed from the pasted, names from prose, a subject from mere asking.

use crate::text::pattern;

const MAX_NAMES: usize = 6;

/// Words that name nothing in any particular codebase.
const GENERAL_WORDS: &str = "a about all am an and any anything anywhere app application architecture are around as at base \
    begin big brief briefly can code codebase components crate describe did do does entry everything explain files find first \
    fit folders for from get getting give go has have here high how i in introduce is it its just key laid layout level library \
    look m main me modules most important my new of on organised organized out overall overview package parts picture pieces \
    please point points project purpose quick read reading repo repository s short should show so start started structure \
    structured summarise summarize summary tell the there they this through to together tool tour ve walk was way we what where \
    which whole will with work works workspace would you";

/// Words of asking about history, which name no code.
pub const HISTORY_WORDS: &str = "add added ago appear appeared author authored be been blame by came \
    change changed changes class come commit commits constant create created edit edited evolve \
    evolved exist field file func function got history implement implemented introduced last \
    latest like line lines long made message method modified old originally reason recent \
    recently release someone struct that touch touched type updated version were when who whom why \
    write written wrote";

/// The user's own words. Output runs to the end of its paragraph, but a last line that asks is theirs.
pub fn typed(question: &str) -> String {
    pattern!(OUTPUT_LINE, {
        let start = r"\s{2}|\t|[>$=\[/+|_]|--|\d\d+[-:/]\d\d|Traceback|at [ -~]*:\d+|[!-~]+:\d+:";
        let level = r"(?i:warn(?:ing)?|error|fatal|panic|note)[:\[]|(?:WARN(?:ING)?|ERR(?:OR)?|INFO|DEBUG|FAILED)\b";
        format!(r"(?-u)^(?:{start}|(?:[!-~]+ )?(?:{level}))")
    });
    pattern!(MESSAGE, r"(?-u)\b[\w.]+(?:Warning|Error|Exception): |\bDEPRECAT[A-Z]+:");
    pattern!(QUOTATION, r#""[^"\n ]+ [^"\n]*"|“[^”\n]* [^”\n]*”"#);

    let (mut typed, mut is_fenced, mut is_output) = (String::new(), false, false);
    let mut lines = question.lines().peekable();
    while let Some(line) = lines.next() {
        let is_fence = line.trim_start().starts_with("```") && line.matches("```").count() < 2;
        let asks = lines.peek().is_none() && line.ends_with(['?', '？']);
        is_fenced ^= is_fence;
        is_output = !asks && !line.trim().is_empty() && (is_output || OUTPUT_LINE.is_match(line));

        if !is_fenced && !is_fence && !is_output {
            let line = QUOTATION.replace_all(line, "");
            let message = MESSAGE.find(&line).map(|it| it.start());
            is_output = message.is_some();
            typed.extend([&line[..message.unwrap_or(line.len())], "\n"]);
        }
    }
    typed.trim().to_owned()
}

/// The words of a text that are neither general nor in `phrases`.
pub fn own<'a>(text: &'a str, phrases: &[&str]) -> Vec<&'a str> {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
    }
    let known = || phrases.iter().copied().chain([GENERAL_WORDS]).flat_map(words);
    words(text).filter(|word| !known().any(|it| it.eq_ignore_ascii_case(word))).collect()
}

/// The words that may be names, each with whether its spelling leaves no doubt.
pub fn names(text: &str) -> Vec<(&str, bool)> {
    pattern!(WORD, r"(?-u)[A-Za-z_$][\w$]*(?:(?:\.|::|#)[A-Za-z_$][\w$]*)*");

    let mut names = Vec::new();
    for found in WORD.find_iter(text) {
        let (name, before, after) = (found.as_str(), &text[..found.start()], &text[found.end()..]);
        let has_hump = name[1..].contains(char::is_uppercase) && name.contains(char::is_lowercase);
        let is_article = ["the", "this", "that", "which"].contains(&name.to_lowercase().as_str());
        let is_surely_code = has_hump
            || name.contains(['_', '.', ':', '#'])
            || before.ends_with('`')
            || after.starts_with('(')
            || [" function", " method"].iter().any(|kind| after.starts_with(kind)) && !is_article;
        let previous = before.trim_end_matches([' ', '"', '(']).chars().next_back();
        let starts_sentence = previous.is_none_or(|it| ".?!:-*\n".contains(it));

        let is_name = is_surely_code || name.starts_with(char::is_uppercase) && !starts_sentence;
        if is_name && name.len() > 1 && names.iter().all(|&(other, _)| other != name) {
            names.push((name, is_surely_code));
        }
    }

    names.sort_by_key(|&(_, is_surely_code)| !is_surely_code);
    names.truncate(MAX_NAMES);
    names
}
