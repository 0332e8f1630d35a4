//! Empties function bodies before parsing. They are most of a file, and no outline looks inside.
//!
//! Bodies are recognised by layout alone, and one that is in any doubt stays. Every line keeps its
//! number.

use std::ops::Range;

/// Deeper blocks are inside a body that stayed, and looking at each again would be quadratic.
const MAX_INDENT: usize = 16;

/// How a language's function bodies are recognised.
#[derive(Clone, Copy)]
pub enum Bodies {
    /// In braces, after a line for which this holds. The line is trimmed, and has lost its `{`.
    Braced(fn(&str) -> bool),
    /// Indented below `def`.
    Indented,
    Kept,
}

pub fn skeleton(text: &str, bodies: Bodies) -> String {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut kept = String::with_capacity(text.len() / 2);
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        let body = match bodies {
            _ if indent(line) > MAX_INDENT => None,
            Bodies::Braced(opens_body) => braced(&lines, next, opens_body),
            Bodies::Indented => indented(&lines, next),
            Bodies::Kept => None,
        };
        let Some(body) = body else {
            kept.push_str(line);
            next += 1;
            continue;
        };
        kept.extend(lines[next..body.start].iter().copied());
        kept.extend(body.clone().skip(1).map(|_| '\n'));
        if let Bodies::Indented = bodies {
            // The function ends where its last statement does.
            kept.extend([&line[..indent(line)], " pass"]);
        }
        kept.push('\n');
        next = body.end;
    }
    kept
}

/// The lines between the `{` that ends line `at` and the `}` that is indented like it.
fn braced(lines: &[&str], at: usize, opens_body: fn(&str) -> bool) -> Option<Range<usize>> {
    let header = match lines[at].trim_ascii().strip_suffix('{')?.trim_ascii_end() {
        "" => lines[at.checked_sub(1)?].trim_ascii(),
        header => header,
    };
    if !opens_body(header) {
        return None;
    }
    // Labels and preprocessor lines stand further left than the code around them.
    let is_inside = |line: &str| {
        let code = line.trim_ascii();
        indent(line) > indent(lines[at])
            || code.is_empty()
            || code.starts_with('#')
            || code.ends_with(':')
    };
    let end = (at + 1..lines.len()).find(|&index| !is_inside(lines[index]))?;
    let body = &lines[at + 1..end];
    let is_closed =
        indent(lines[end]) == indent(lines[at]) && lines[end].trim_ascii().starts_with('}');
    let is_whole = count(body, "{") == count(body, "}") && count(body, "/*") >= count(body, "*/");
    (is_closed && is_whole && !body.is_empty()).then_some(at + 1..end)
}

/// The statements of the Python function that starts on line `at`.
fn indented(lines: &[&str], at: usize) -> Option<Range<usize>> {
    let header = lines[at].trim_ascii_start();
    header.strip_prefix("async ").unwrap_or(header).strip_prefix("def ")?;
    let is_deeper = |index: &usize| indent(lines[*index]) > indent(lines[at]);
    let (mut start, mut open_brackets) = (at, 0);
    while start == at || open_brackets > 0 {
        let line = lines
            .get(start)
            .filter(|it| start == at || is_deeper(&start) || it.trim_ascii().starts_with(')'))?;
        open_brackets += count(&[line], "(") as isize - count(&[line], ")") as isize;
        start += 1;
    }
    lines[start - 1].trim_ascii_end().strip_suffix(':')?;
    let is_blank = |index: &usize| lines[*index].trim_ascii().is_empty();
    let is_comment = |index: &usize| lines[*index].trim_ascii().starts_with('#');
    let after = (start..lines.len()).find(|it| !is_deeper(it) && !is_blank(it) && !is_comment(it));
    let last = (start..after.unwrap_or(lines.len())).rfind(|it| is_deeper(it) && !is_blank(it))?;
    let body = &lines[start..=last];
    // A string or a bracket can run on further left than the body.
    let is_whole = ["\"\"\"", "'''"].iter().all(|quotes| count(body, quotes).is_multiple_of(2))
        && after.is_none_or(|it| !lines[it].trim_ascii().starts_with([')', ']', '}', '"', '\'']))
        && !lines[last].trim_ascii_end().ends_with(['\\', ',', '(', '[', '{']);
    is_whole.then_some(start..last + 1)
}

fn indent(line: &str) -> usize {
    line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

fn count(lines: &[&str], text: &str) -> usize {
    let first = text.as_bytes()[0];
    let in_line = |line: &&str| match line.as_bytes().contains(&first) {
        true => line.matches(text).count(),
        false => 0,
    };
    lines.iter().map(in_line).sum()
}
