//! Takes out of a text what would slow its parser down or mislead it. Every line keeps its number.

use std::borrow::Cow;

use regex::Captures;

use crate::text::pattern;

pub fn simplified<'a>(extension: &str, text: &'a str) -> Cow<'a, str> {
    match extension {
        "c" => without_function_bodies(text).into(),
        "h" | "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" => without_export_macros(text),
        "yml" | "yaml" => without_template_actions(text),
        _ => text.into(),
    }
}

/// Bodies are most of the time that a C file takes to parse, and they define nothing. Only a body
/// whose braces both stand alone at the margin is emptied.
fn without_function_bodies(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for part in text.split_inclusive("\n}\n") {
        let is_balanced = |body: &str| body.matches('{').count() + 1 == body.matches('}').count();
        match part.rsplit_once(")\n{\n") {
            Some((head, body)) if part.ends_with("\n}\n") && is_balanced(body) => {
                let blank_lines = "\n".repeat(body.lines().count() - 1);
                kept.extend([head, ")\n{\n", &blank_lines, "}\n"]);
            }
            _ => kept.push_str(part),
        }
    }
    kept
}

/// In `struct DIAL_API Knob : Dial {`, the parser would take the macro for the name.
fn without_export_macros(text: &str) -> Cow<'_, str> {
    pattern!(
        HEAD,
        r"(?-u)\b(class|struct|union)(?: +[A-Z_]\w+(?:\([\w ,.]*\))?)+? +(\w+)((?: final)?(?:\s*:\s*[\w:]|\s+\{))"
    );
    HEAD.replace_all(text, |found: &Captures<'_>| match &found[2] {
        "final" => found[0].to_owned(),
        name => format!("{} {name}{}", &found[1], &found[3]),
    })
}

/// A Helm chart is YAML only once its `{{ … }}` are gone. A line of nothing else is emptied,
/// and elsewhere each becomes a word.
fn without_template_actions(text: &str) -> Cow<'_, str> {
    pattern!(ACTION, r"(?m)(^[ \t]*\{\{.*\}\}[ \t]*$)|\{\{.*?\}\}");
    ACTION.replace_all(text, |found: &Captures<'_>| if found.get(1).is_some() { "" } else { "x" })
}
