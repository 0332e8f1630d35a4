//! Puts any text inside Markdown code that it cannot end.

pub fn fenced(language: &str, code: &str) -> String {
    let fence = "`".repeat(longest_backticks(code).max(2) + 1);
    let language = language.replace(|c: char| !c.is_ascii_graphic() || c == '`', "");
    format!("{fence}{language}\n{code}\n{fence}")
}

pub fn code_span(code: &str) -> String {
    let ticks = "`".repeat(longest_backticks(code) + 1);
    let pad = if code.starts_with('`') || code.ends_with('`') { " " } else { "" };
    format!("{ticks}{pad}{code}{pad}{ticks}")
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
