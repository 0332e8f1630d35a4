//! How a citation is spelled in a note: ``[src/a.py:3-5](../src/a.py#L3-L5 "askbase:ANCHOR")``.

use std::ops::Range;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::folder::is_markdown;
use crate::answer::Span;
use crate::citation::parse::{Mention, mentions_among};
use crate::proposal::{Edit, apply};
use crate::text::pattern;
use crate::workspace::{View, ends_with_path};

const ANCHOR_PREFIX: &str = "askbase:";
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// How a reference is written.
#[derive(Clone, Debug)]
pub enum Spelling {
    /// `path:line`, perhaps as the whole of a code span.
    Bare { in_code: bool },
    /// `path:line` with more in its code span, which ends at this byte.
    WithinCode { code_end: usize },
    /// A path with no lines, as the whole of a code span.
    Path,
    /// `[label](target "title")`, or `[label]: target "title"`. The title is the author's part of it.
    Link { label: Range<usize>, to: Destination, title: String, is_definition: bool },
}

/// What a link is to lead to.
#[derive(Clone, Copy)]
pub struct LinkTarget<'a> {
    pub span: &'a Span,
    /// If not, only the span's path counts.
    pub has_lines: bool,
    pub anchor: Option<&'a str>,
}

/// The edit that makes the bare citation at `range` of a document a link.
pub fn link_to(
    document: &str,
    text: &str,
    range: Range<usize>,
    in_code: bool,
    target: LinkTarget,
) -> Edit {
    let link =
        format!("[{}]({})", label(target.span, in_code), address(document, target, None, ""));
    // Straight after a `!` it would be an image.
    match text[..range.start].strip_suffix('!').filter(|it| !it.ends_with('\\')) {
        Some(before) => Edit { range: before.len()..range.end, text: format!("\\!{link}") },
        None => Edit { range, text: link },
    }
}

/// The edit that makes the reference at `range` a link to a target, where it led to `was`. The
/// author's words stay. None if it is not certain that they would still agree with the link.
pub fn repoint(
    document: &str,
    text: &str,
    range: Range<usize>,
    spelling: &Spelling,
    was: &Span,
    target: LinkTarget,
) -> Option<Edit> {
    pattern!(LINES, r"(?:#L?|:)[0-9]+(?:C[0-9]+)?(?:-L?[0-9]+(?:C[0-9]+)?)?");
    let Spelling::Link { label, to, title, is_definition } = spelling else {
        let in_code = matches!(spelling, Spelling::Bare { in_code: true });
        return Some(link_to(document, text, range, in_code, target));
    };

    let (old, rest) = (&text[label.clone()], &text[label.end..range.end]);
    let label = if *is_definition { old.to_owned() } else { relabel(old, &to.path, was, target)? };
    let text = if target.anchor.is_none() && target.span.path == to.path {
        let lines = LINES.find(rest).filter(|_| to.lines.is_some()).map_or(0..0, |it| it.range());
        let new = if lines.is_empty() {
            String::new()
        } else {
            with_numbers(&rest[lines.clone()], target.span)
        };
        format!("[{label}{}{new}{}", &rest[..lines.start], &rest[lines.end..])
    } else if *is_definition {
        format!("[{label}]: {}", address(document, target, Some(to), title))
    } else {
        format!("[{label}]({})", address(document, target, Some(to), title))
    };
    Some(Edit { range, text })
}

/// The edit that gives a mention other line numbers, in the style that it has.
pub fn renumber(text: &str, mention: &Mention, span: &Span) -> Edit {
    Edit {
        range: mention.numbers.clone(),
        text: with_numbers(&text[mention.numbers.clone()], span),
    }
}

/// Puts a span's lines in place of those in a text such as `#L3-L5` or `3 to 5`.
fn with_numbers(old: &str, span: &Span) -> String {
    pattern!(NUMBER, r"(C?)[0-9]+");
    let lines = NUMBER.captures_iter(old).filter(|it| it[1].is_empty());
    let lines: Vec<_> = lines.map(|it| it.get_match().range()).collect();
    let edit = |range: &Range<usize>, text: String| Edit { range: range.clone(), text };

    let edits = match &lines[..] {
        [first, last] if span.start_line < span.end_line => {
            vec![edit(first, span.start_line.to_string()), edit(last, span.end_line.to_string())]
        }
        [first, ..] => {
            let prefix = if old[..first.start].ends_with('L') { "L" } else { "" };
            let all = first.start - prefix.len()..lines[lines.len() - 1].end;
            vec![edit(&all, line_numbers(span, prefix))]
        }
        [] => Vec::new(),
    };
    apply(old, &edits)
}

/// A link's target and title. `old` is where it led before.
fn address(document: &str, target: LinkTarget, old: Option<&Destination>, title: &str) -> String {
    let path = relative(document, &target.span.path);
    let (query, fragment) = old.map_or(("", ""), |old| (&old.query, &old.fragment));
    let fragment = match target.has_lines {
        true => format!("#{}", line_numbers(target.span, "L")),
        false if fragment.is_empty() => String::new(),
        false => format!("#{}", utf8_percent_encode(fragment, ENCODED)),
    };

    let anchor = target.anchor.map(|anchor| format!("{ANCHOR_PREFIX}{anchor}")).unwrap_or_default();
    let title = match format!("{} {anchor}", escape(title)).trim() {
        "" => String::new(),
        title => format!(" \"{title}\""),
    };
    format!("{}{query}{fragment}{title}", utf8_percent_encode(&path, ENCODED))
}

fn line_numbers(span: &Span, prefix: &str) -> String {
    match span.end_line > span.start_line {
        true => format!("{prefix}{}-{prefix}{}", span.start_line, span.end_line),
        false => format!("{prefix}{}", span.start_line),
    }
}

/// What a link's target names, unless that is a URL or a part of the document itself.
#[derive(Clone, Debug)]
pub struct Destination {
    /// The workspace path, and the path as the link has it.
    pub path: String,
    pub typed: String,
    pub lines: Option<(u32, u32)>,
    /// With its `?`.
    query: String,
    fragment: String,
}

impl Destination {
    /// `root` is the prefix of the document's root, from which a code host reads a leading `/`.
    pub fn parse(target: &str, document: &str, root: &str) -> Option<Self> {
        let target = target.strip_prefix("file://").unwrap_or(target);
        // On Windows, such a URL has a slash before its drive.
        let target = target.strip_prefix('/').filter(|it| is_on_drive(it)).unwrap_or(target);
        let (path, fragment) = target.split_once('#').unwrap_or((target, ""));
        let (path, query) = path.split_at(path.find('?').unwrap_or(path.len()));
        let [path, fragment] =
            [path, fragment].map(|it| percent_decode_str(it).decode_utf8_lossy());
        let (typed, lines) = match path.rsplit_once(':') {
            Some((file, numbers)) if file.contains('.') && lines(numbers).is_some() => {
                (file, lines(numbers))
            }
            // In Markdown, `#2` is a heading's name.
            _ if fragment.starts_with('L') || !is_markdown(&path) => (&*path, lines(&fragment)),
            _ => (&*path, None),
        };

        let has_scheme = typed.split('/').next().is_some_and(|first| first.contains(':'));
        if typed.is_empty() || typed.starts_with("//") || has_scheme && !is_on_drive(typed) {
            return None;
        }

        let from_root = typed.strip_prefix('/').map(|path| format!("{root}{path}"));
        let is_plain = query.chars().all(|c| c.is_ascii_alphanumeric() || "?=&_-".contains(c));
        Some(Self {
            path: from_root.unwrap_or_else(|| beside(document, typed)),
            typed: typed.to_owned(),
            lines,
            query: if is_plain { query.to_owned() } else { String::new() },
            fragment: fragment.into_owned(),
        })
    }
}

/// Whether a path starts at a drive, on a system that has them.
pub fn is_on_drive(path: &str) -> bool {
    cfg!(windows) && path.as_bytes().get(1..3).is_some_and(|it| it == b":/" || it == br":\")
}

/// A title as its author wrote it, and the anchor that was added to it.
pub fn split_title(title: &str) -> (String, Option<String>) {
    match title
        .rsplit_once(ANCHOR_PREFIX)
        .filter(|(_, anchor)| anchor.starts_with(|c: char| c.is_ascii_digit()))
    {
        Some((own, anchor)) => (own.trim_end().to_owned(), Some(anchor.to_owned())),
        None => (title.to_owned(), None),
    }
}

/// The prefix of the root that holds a document.
pub fn root_of<'a>(view: &'a View, document: &str) -> &'a str {
    let mut prefixes = view.roots().iter().map(|root| root.prefix.as_str());
    prefixes.find(|prefix| document.starts_with(prefix)).unwrap_or("")
}

/// The workspace path of a path that is relative to a note.
pub fn beside(note: &str, path: &str) -> String {
    let mut parts: Vec<_> = note.split('/').collect();
    parts.pop();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

/// `path:line`, as code if it was so before or if Markdown would read a sign in it.
fn label(span: &Span, in_code: bool) -> String {
    let label = span.to_string();
    let has_markup =
        label.contains(['*', '[', ']', '<', '&', '~', '$', '\\']) || label.contains("__");
    let may_stress = label.split(['/', '.', '-', ' ']).any(|word| word.starts_with('_'));
    match label.contains('`') {
        true => escape(&label),
        false if in_code || has_markup || may_stress => format!("`{label}`"),
        false => label,
    }
}

/// A label that spells the place or its lines is brought up to date; any other is the author's.
/// None if it has an old line's number, and may mean something else by it.
fn relabel(old: &str, old_path: &str, was: &Span, target: LinkTarget) -> Option<String> {
    pattern!(
        LINES,
        r"(?i)(?:^[`*_]*|\blines? +|\bL|[:#]L?)([0-9]+)(?:(?: ?[-–] ?| to )L?[0-9]+)?[`*_]*(?:$|[ ,)])"
    );
    let span = target.span;
    let renumbered = |at: Range<usize>| {
        [&old[..at.start], &with_numbers(&old[at.clone()], span), &old[at.end..]].concat()
    };

    if let Some(spelled) = mentions_among(old, &[old_path]).into_iter().next() {
        if span.path == old_path || ends_with_path(&span.path, &spelled.path) {
            return Some(renumbered(spelled.numbers));
        }
        let (before, after) = (&old[..spelled.range.start], &old[spelled.range.end..]);
        let is_in_code = before.matches('`').count() % 2 == 1;
        return Some(
            [before, &if is_in_code { span.to_string() } else { label(span, false) }, after]
                .concat(),
        );
    }

    let bare = old.trim_matches('`');
    if bare.contains('.') && ends_with_path(old_path, bare) && !ends_with_path(&span.path, bare) {
        let name = span.path.rsplit('/').next().filter(|_| !bare.contains('/') && bare != old_path);
        return Some(old.replace(bare, name.unwrap_or(&span.path)));
    }

    let is_same = (was.start_line, was.end_line) == (span.start_line, span.end_line);
    let has_old_number =
        old.split(|c: char| !c.is_ascii_digit()).any(|it| it.parse() == Ok(was.start_line));
    if !target.has_lines || is_same || !has_old_number {
        return Some(old.to_owned());
    }
    // A number that opens a longer label counts something else, as in "5 retries".
    let is_line = |it: &regex::Captures| {
        it[1].parse() == Ok(was.start_line)
            && (it[0].len() == old.len()
                || !it[0].trim_start_matches(['`', '*', '_']).starts_with(&it[1]))
    };
    LINES.captures_iter(old).find(is_line).map(|it| renumbered(it.get_match().range()))
}

/// `3`, `3-5` or `3-L5`; a code host may add columns, as in `3C2-L5C9`.
fn lines(text: &str) -> Option<(u32, u32)> {
    let number = |text: &str| text.trim_start_matches('L').split('C').next()?.parse().ok();
    let (start, end) = text.split_once('-').unwrap_or((text, text));
    Some((number(start)?, number(end)?))
}

fn relative(note: &str, path: &str) -> String {
    let [mut from, to] = [note, path].map(|path| path.split('/').collect::<Vec<_>>());
    from.pop();
    let shared = from.iter().zip(&to[..to.len() - 1]).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

fn escape(text: &str) -> String {
    let escaped = |c: char| "\\\"`*_[]<&|".contains(c).then_some('\\').into_iter().chain([c]);
    text.replace(['\r', '\n'], " ").chars().flat_map(escaped).collect()
}
