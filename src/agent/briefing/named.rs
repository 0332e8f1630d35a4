//! The files and lines that a question names, in prose or in a pasted error.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::frames::{Frame, frames};
use super::selection::around;
use super::{Evidence, Piece, Subject};
use crate::search::Index;
use crate::tools::Context;
use crate::workspace::{Document, View, ends_with_path, with_slashes};

/// A trace says most at its two ends.
const MAX_FRAMES: usize = 40;
const MAX_FRAMES_SHOWN: usize = 10;
const MAX_FRAME_LINES: u32 = 24;
const MAX_GAPS: usize = 8;
const MAX_FILES: usize = 3;
const MAX_WHOLE_FILE_LINES: u32 = 200;
const FILE_START_LINES: u32 = 30;
const MAX_OUTLINE_LINES: usize = 60;
/// What a long log has to say is at its start, which holds the question, and at its end.
const MAX_PROSE_BYTES: usize = 2000;
const DEPENDENCY_FOLDERS: [&str; 5] =
    ["site-packages/", "dist-packages/", "node_modules/", "registry/src/", "pkg/mod/"];
#[rustfmt::skip]
const RUNTIME_FOLDERS: [&str; 9] = [
    "/lib/python", "/Lib/", "/rustc/", "/rustlib/", "/go/src/runtime/", "/go/src/testing/",
    "/go/src/net/", "/usr/local/go/", "/usr/lib/",
];
const RUNTIME_PREFIXES: [&str; 7] =
    ["<frozen ", "node:", "java/", "javax/", "jdk/", "sun/", "kotlin/"];

/// Returns the words of the question that are left for the ranked search.
pub fn add(
    evidence: &mut Evidence,
    question: &str,
    max_frames: Option<usize>,
    context: &Context,
) -> Result<String> {
    let view = &context.view;
    let (mut frames, mut prose) = frames(question);
    if question.contains("most recent call last") {
        frames.reverse();
    }
    let mut seen = HashSet::new();
    frames.retain(|frame| seen.insert((frame.path.clone(), frame.first)));
    keep_ends(&mut frames, MAX_FRAMES);
    let (mut found, mut gaps, mut in_runtime) = (Vec::<Vec<Piece>>::new(), Vec::new(), 0);
    for frame in &frames {
        match file(frame, view)? {
            Ok(document) => {
                let mut pieces = lines(frame, &document, &mut gaps, &context.index);
                pieces.retain(|_| {
                    !found.iter().flatten().any(|it| it.holds(&document.path, frame.first))
                });
                found.extend((!pieces.is_empty()).then_some(pieces));
            }
            Err(_) if is_runtime(&frame.path) => in_runtime += 1,
            Err(why) => gaps.push(format!("{}:{} {why}.", frame.path, frame.first)),
        }
    }
    if in_runtime > 0 {
        gaps.push(format!("Frames in the language's own library are not shown: {in_runtime}."));
    }
    // The first frame is where it failed. After that the workspace's own matter most, so a
    // dependency's make way first, from the middle.
    while found.len() > max_frames.unwrap_or(MAX_FRAMES_SHOWN).max(1) {
        let from_middle = |&at: &usize| {
            (!is_dependency(&found[at][0].document.path), at.abs_diff(found.len() / 2))
        };
        found.remove((1..found.len()).min_by_key(from_middle).unwrap_or_default());
    }
    if evidence.sections.is_empty() && !found.is_empty() {
        evidence.subject = Subject::Places;
    }
    evidence.add_passages("Lines that the question names", found.concat());
    keep_ends(&mut gaps, MAX_GAPS);
    evidence.gaps.extend(gaps);

    if prose.len() > MAX_PROSE_BYTES {
        let middle = prose.floor_char_boundary(MAX_PROSE_BYTES / 4)
            ..prose.ceil_char_boundary(prose.len() - MAX_PROSE_BYTES * 3 / 4);
        prose.replace_range(middle, " ");
    }
    add_files(evidence, &prose, context)?;
    Ok(prose)
}

fn keep_ends<T>(items: &mut Vec<T>, count: usize) {
    if items.len() > count {
        items.drain(count / 2..items.len() - count / 2);
    }
}

fn is_dependency(path: &str) -> bool {
    DEPENDENCY_FOLDERS.iter().any(|folder| path.contains(folder))
}

fn is_runtime(path: &str) -> bool {
    let in_folder = RUNTIME_FOLDERS.iter().any(|folder| path.contains(folder));
    !is_dependency(path) && (in_folder || RUNTIME_PREFIXES.iter().any(|it| path.starts_with(it)))
}

/// The file that a frame means: the one whose path shares the longest end with the frame's.
fn file(frame: &Frame, view: &View) -> Result<Result<Arc<Document>, String>> {
    let path = frame.path.trim_start_matches("./");
    if let Ok(document) = view.read_unstaged(path) {
        return Ok(Ok(document));
    }
    let mut fitting: Vec<_> =
        view.dependencies().by_suffix(path).iter().map(|file| with_slashes(file)).collect();
    let is_foreign = is_dependency(path) || is_runtime(path);
    if fitting.is_empty() || !is_foreign {
        let shared = |other: &str| {
            path.rsplit('/').zip(other.rsplit('/')).take_while(|(a, b)| a == b).count()
        };
        let name = path.rsplit('/').next().unwrap_or(path);
        let own: Vec<_> =
            view.listing()?.ending_with(name).map(|file| file.path.as_str()).collect();
        // The project itself may have been installed; then all of the package's path must fit.
        let in_package =
            DEPENDENCY_FOLDERS.iter().find_map(|folder| Some(path.rsplit_once(folder)?.1));
        let fits = |other: &&str| {
            if is_foreign {
                in_package.is_some_and(|inner| ends_with_path(other, inner))
            } else {
                true
            }
        };
        // All of a path that fits, such as the top-level `util.py`, beats a part of one.
        let rank = |other: &str| (shared(other), ends_with_path(path, other));
        if let Some(best) = own.iter().copied().filter(fits).map(rank).max() {
            fitting = own
                .into_iter()
                .filter(fits)
                .filter(|other| rank(other) == best)
                .map(str::to_owned)
                .collect();
        }
    }
    let mut documents: Vec<_> =
        fitting.iter().filter_map(|path| view.read_unstaged(path).ok()).collect();
    let holds_source = |document: &Arc<Document>| {
        frame.source.as_deref() == Some(document.line(frame.first).trim())
    };
    if documents.iter().any(holds_source) {
        documents.retain(holds_source);
    }
    Ok(match &documents[..] {
        [only] => Ok(only.clone()),
        [] if is_dependency(path) => {
            Err("is in a dependency that is not installed here, or not at that version".into())
        }
        [] => Err("is not among the workspace's visible files".into()),
        several => {
            let paths: Vec<_> =
                several.iter().take(MAX_GAPS).map(|document| document.path.as_str()).collect();
            Err(format!("fits several files, so none is shown: {}", paths.join(", ")))
        }
    })
}

/// The frame's lines. A trace from another version of the code is named as such.
fn lines(
    frame: &Frame,
    document: &Arc<Document>,
    gaps: &mut Vec<String>,
    index: &Index,
) -> Vec<Piece> {
    let Frame { first, last, .. } = *frame;
    let mut differs = |how: String| {
        gaps.push(format!(
            "{}:{first} {how}, so the trace may be from another version of the code.",
            document.path
        ));
    };
    if let Some(source) =
        frame.source.as_deref().filter(|source| document.line(first).trim() != *source)
    {
        let mut holding =
            (1..=document.line_count()).filter(|&number| document.line(number).trim() == source);
        if let (Some(now), None) = (holding.next(), holding.next()) {
            differs(format!("does not hold the trace's line, which is now line {now}"));
            return around(document, now, now, MAX_FRAME_LINES, index);
        }
        differs("does not hold the trace's line".into());
    } else if first == 0 || first > document.line_count() {
        differs(format!("is not a line of that file, which has {}", document.line_count()));
    } else if let Some(function) = &frame.function {
        let outline = index.outline(document);
        if let [named] = outline.named(function)[..]
            && !(named.start_line..=named.end_line).contains(&first)
        {
            differs(format!("is not in {function}, which is now at line {}", named.name_line));
            return around(document, named.name_line, named.name_line, MAX_FRAME_LINES * 2, index);
        }
    }
    match (1..=document.line_count()).contains(&first) {
        true => around(document, first, last.min(document.line_count()), MAX_FRAME_LINES, index),
        false => Vec::new(),
    }
}

/// Files named without a line: whole if short, else their start and what they define.
fn add_files(evidence: &mut Evidence, prose: &str, context: &Context) -> Result<()> {
    let Context { view, index, .. } = context;
    let listing = view.listing()?;
    let words = prose.split(|c: char| c.is_whitespace() || "`'\",;:?!()<>".contains(c));
    let words = words
        .map(|word| word.trim_end_matches('.').trim_start_matches("./").trim_start_matches('@'));
    let only_file = |word| match (
        listing.get(word),
        listing.ending_with(word).take(2).collect::<Vec<_>>().as_slice(),
    ) {
        (Some(file), _) | (None, &[file]) => view.read_unstaged(&file.path).ok(),
        _ => None,
    };
    let mut seen = HashSet::new();
    let paths = words.filter(|word| {
        word.contains(['.', '/']) || word.starts_with(char::is_uppercase) && word.ends_with("file")
    });
    for document in paths
        .filter(|word| seen.insert(*word))
        .take(MAX_FRAMES)
        .filter_map(only_file)
        .take(MAX_FILES)
    {
        let title = format!(
            "{} ({} lines), which the question names",
            document.path,
            document.line_count()
        );
        if document.line_count() <= MAX_WHOLE_FILE_LINES {
            evidence.add_passages(&title, vec![Piece::new(&document, 1, u32::MAX, "")]);
            continue;
        }
        evidence.add_passages(&title, vec![Piece::new(&document, 1, FILE_START_LINES, "")]);
        let outline = index.outline(&document);
        let mut definitions: Vec<_> = outline.definitions.iter().collect();
        if definitions.len() > MAX_OUTLINE_LINES {
            definitions.retain(|it| it.parent.is_none());
        }
        let lines = definitions
            .iter()
            .take(MAX_OUTLINE_LINES)
            .map(|it| Piece::new(&document, it.name_line, it.name_line, ""));
        evidence.add_lines("Its outline".into(), lines.collect());
    }
    Ok(())
}
