//! Untrusted text made fit to show as plain text.

/// The text without what could drive a terminal or reorder a line. Tabs and line feeds stay.
pub fn printable(text: &str) -> String {
    let is_bidi = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| (c.is_control() && !matches!(c, '\n' | '\t')) || is_bidi(c), "")
}

/// One line of at most `max_chars`, for a message or a menu. It holds no Markdown link, since
/// VS Code runs the `command:` links in a message.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let line =
        printable(text).split_whitespace().collect::<Vec<_>>().join(" ").replace("](", "] (");
    match line.chars().nth(max_chars) {
        Some(_) => line.chars().take(max_chars.saturating_sub(1)).chain(['…']).collect(),
        None => line,
    }
}
