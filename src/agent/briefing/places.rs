//! The files and lines that a question names, in prose or in a pasted error.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::evidence::{Evidence, Reader};
use super::excerpts::{add_file, around};
use super::failure;
use super::frames::{Frame, frames};
use super::inquiry::Inquiry;
use super::pointer::Pointer;
use crate::search::Index;
use crate::sourced::{Sourced, from_file, from_no_file, sourced};
use crate::tools::Context;
use crate::tools::pieces::Piece;
use crate::workspace::{Document, Listing, View, with_slashes};

/// A trace says most at its two ends.
const MAX_FRAMES: usize = 40;
const MAX_FRAMES_FOR_MODEL: usize = 10;
const MAX_FRAMES_FOR_USER: usize = 5;
const MAX_FRAME_LINES: u32 = 24;
const MAX_GAPS: usize = 8;
const MAX_FILES: usize = 3;
const DEPENDENCY_FOLDERS: [&str; 7] = [
    "site-packages/",
    "dist-packages/",
    "node_modules/",
    "registry/src/",
    "pkg/mod/",
    "/gems/",
    "/vendor/",
];
#[rustfmt::skip]
const RUNTIME_FOLDERS: [&str; 9] = [
    "/lib/python", "/Lib/", "/rustc/", "/rustlib/", "/go/src/runtime/", "/go/src/testing/",
    "/go/src/net/", "/usr/local/go/", "/usr/lib/",
];
const RUNTIME_PREFIXES: [&str; 7] =
    ["<frozen ", "node:", "java/", "javax/", "jdk/", "sun/", "kotlin/"];

pub fn offer(inquiry: &Inquiry) -> Result<Evidence> {
    let Inquiry { text, context, .. } = inquiry;
    let mut evidence = Evidence::default();
    evidence.add_passages("Source that holds the message", failure::source(text, context)?);

    let mut places = inquiry.frames.clone();
    if text.contains("most recent call last") {
        places.reverse();
    }
    places.sort_by_key(|frame| !frame.has_raised);
    let mut seen = HashSet::new();
    places.retain(|frame| seen.insert((frame.path.clone(), frame.first)));
    keep_ends(&mut places, MAX_FRAMES);

    let (mut found, mut gaps) = look_up(&places, context)?;
    let is_for_user = inquiry.reader == Reader::User;
    thin_out(&mut found, if is_for_user { MAX_FRAMES_FOR_USER } else { MAX_FRAMES_FOR_MODEL });
    evidence.add_passages("Lines that the question names", found.concat());
    keep_ends(&mut gaps, MAX_GAPS);
    evidence.gaps = gaps;
    evidence.headline =
        evidence.sections.first().map(|_| "the code at the places that the question names");

    // Output names files in passing, as a test run does its settings. It tells its failure last.
    let mut files = named_files(&frames(&inquiry.typed).1, &context.view)?;
    if files.is_empty() && evidence.sections.is_empty() {
        let from_end = inquiry.prose.lines().rev().collect::<Vec<_>>().join("\n");
        files.extend(named_files(&from_end, &context.view)?.into_iter().take(1));
    }
    let active = inquiry.pointed.as_ref().filter(|it| it.by == Pointer::ActiveFile);
    files.retain(|file| active.is_none_or(|it| it.code.document.path != file.path));
    files.dedup_by(|a, b| a.path == b.path);
    files.iter().for_each(|document| add_file(&mut evidence, document, &context.index));
    Ok(evidence)
}

/// The lines of each frame that can be shown, and a sentence on each that cannot.
fn look_up(frames: &[Frame], context: &Context) -> Result<(Vec<Vec<Piece>>, Vec<Sourced>)> {
    let (mut found, mut gaps, mut in_runtime) = (Vec::<Vec<Piece>>::new(), Vec::new(), 0_usize);
    for frame in frames {
        match file(frame, &context.view)? {
            Ok(document) => {
                let pieces = lines(frame, &document, &mut gaps, &context.index);
                let is_new =
                    !found.iter().flatten().any(|it| it.holds(&document.path, frame.first));
                found.extend((is_new && !pieces.is_empty()).then_some(pieces));
            }
            Err(_) if is_runtime(&frame.path) => in_runtime += 1,
            Err(why) => gaps.push(from_no_file(format!("{}:{} {why}.", frame.path, frame.first))),
        }
    }

    if in_runtime > 0 {
        gaps.push(sourced!("Frames in the language's own library are not shown: {}.", in_runtime));
    }
    Ok((found, gaps))
}

/// The first frame is where it failed, and stays. After that the workspace's own matter most, so a
/// dependency's make way first, from the middle.
fn thin_out(frames: &mut Vec<Vec<Piece>>, count: usize) {
    while frames.len() > count {
        let from_middle = |&at: &usize| {
            (!is_dependency(&frames[at][0].document.path), at.abs_diff(frames.len() / 2))
        };
        frames.remove((1..frames.len()).min_by_key(from_middle).unwrap_or_default());
    }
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

/// The file that a frame means, or why there is none.
pub fn file(frame: &Frame, view: &View) -> Result<Result<Arc<Document>, String>> {
    let path = frame.path.trim_start_matches("./");
    if let Ok(document) = view.read_unstaged(path) {
        return Ok(Ok(document));
    }

    let installed: Vec<_> =
        view.dependencies().by_suffix(path).iter().map(|file| with_slashes(file)).collect();
    let own = own_files(path, view.listing()?);
    let is_installed = own.is_empty() || is_dependency(path) && !installed.is_empty();
    let fitting = if is_installed { installed.iter().map(String::as_str).collect() } else { own };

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

/// The workspace's files that share the longest end with a path from another machine.
fn own_files<'a>(path: &str, listing: &'a Listing) -> Vec<&'a str> {
    // The project itself may have been installed. Then all of its path in the package must fit.
    if let Some(inside) = DEPENDENCY_FOLDERS.iter().find_map(|it| Some(path.rsplit_once(it)?.1)) {
        return listing.complete(inside);
    } else if is_runtime(path) {
        return Vec::new();
    }

    let ends = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
    let mut fitting = [path].into_iter().chain(ends).map(|end| listing.complete(end));
    fitting.find(|paths| !paths.is_empty()).unwrap_or_default()
}

/// The frame's lines. A trace from another version of the code is named as such.
fn lines(
    frame: &Frame,
    document: &Arc<Document>,
    gaps: &mut Vec<Sourced>,
    index: &Index,
) -> Vec<Piece> {
    let Frame { first, last, .. } = *frame;
    let mut differs = |how: String| {
        let remark = format!(
            "{}:{first} {how}, so the trace may be from another version of the code.",
            document.path
        );
        gaps.push(from_file(document, remark));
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
        let (path, count) = (&document.path, document.line_count());
        gaps.push(from_file(document, format!("{path} has {count} lines, and no line {first}.")));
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

/// The files that are named without a line.
pub fn named_files(prose: &str, view: &View) -> Result<Vec<Arc<Document>>> {
    let words = prose.split(|c: char| c.is_whitespace() || "`'\",;:?!()<>".contains(c));
    let words = words
        .map(|word| word.trim_end_matches('.').trim_start_matches("./").trim_start_matches('@'));
    let mut seen = HashSet::new();
    let paths = words.filter(|word| {
        let is_like_makefile = word.starts_with(char::is_uppercase) && word.ends_with("file");
        (word.contains(['.', '/']) || is_like_makefile) && seen.insert(*word)
    });

    let listing = view.listing()?;
    let only_file = |word| match listing.complete(word)[..] {
        [path] => view.read_unstaged(path).ok(),
        _ => None,
    };
    Ok(paths.take(MAX_FRAMES).filter_map(only_file).take(MAX_FILES).collect())
}
