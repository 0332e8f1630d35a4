//! The lines around a place. Each look is bounded, since a minified file is one long line.

pub const MAX_LOOK_BYTES: usize = 300;

/// The text of a line up to `at`, or the end of it.
pub fn before(text: &str, at: usize) -> &str {
    let near = behind(text, at);
    let line = &near[memchr::memrchr(b'\n', near.as_bytes()).map_or(0, |at| at + 1)..];
    // A text inside a JSON string has escaped line ends.
    let escape =
        memchr::memrchr_iter(b'\\', line.as_bytes()).find(|&at| line[at + 1..].starts_with('n'));
    without_margin(&line[escape.map_or(0, |at| at + 2)..])
}

/// The rest of a line from `at`, or the start of it.
pub fn after(text: &str, at: usize) -> &str {
    let near = ahead(text, at);
    match memchr::memchr(b'\n', near.as_bytes()) {
        Some(end) => near[..end].strip_suffix('\r').unwrap_or(&near[..end]),
        None => near,
    }
}

/// The next few lines from `at`.
pub fn ahead(text: &str, at: usize) -> &str {
    &text[at..text.floor_char_boundary(at + MAX_LOOK_BYTES)]
}

/// The last few lines up to `at`.
pub fn behind(text: &str, at: usize) -> &str {
    &text[text.ceil_char_boundary(at.saturating_sub(MAX_LOOK_BYTES))..at]
}

/// The end of the line above the one that holds `at`.
pub fn above(text: &str, at: usize) -> &str {
    behind(text, at).rsplit_once('\n').map_or("", |(above, _)| above.trim_end())
}

/// A line without the number or the sign that a listing or a diff puts before it.
pub fn without_margin(line: &str) -> &str {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let line = after_number.strip_prefix('\t').filter(|_| after_number != line).unwrap_or(line);
    line.strip_prefix('+').unwrap_or(line)
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Where `part`, which must be a slice of `text`, starts in it.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Where `part`, which must be a slice of `text`, lies in it.
pub fn range(text: &str, part: &str) -> std::ops::Range<usize> {
    offset(text, part)..offset(text, part) + part.len()
}

pub fn skip_spaces(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

/// Skips spaces, and then a line end with the margin and the indent of the next line.
pub fn skip_to_next_word(text: &str) -> &str {
    let rest = skip_spaces(text);
    let next_line = rest.trim_start_matches('\r').strip_prefix('\n');
    next_line.map_or(rest, |line| skip_spaces(without_margin(line)))
}
