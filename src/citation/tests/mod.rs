//! Holds the checker against a seeded stream of true and false citations.

mod namesakes;
mod spelling;

use std::fs;

use fastrand::Rng;

use super::*;
use crate::answer::{Citation, Span, Status};
use crate::config::Settings;
use crate::workspace::{Buffers, Document, View, Workspace};
use spelling::{pick, spell};

#[rustfmt::skip]
const PATHS: &[&str] = &[
    "app.py", "src/config.py", "src/app-config.py", "src/pkg/__init__.py", "routes/+server.ts", "pages/[id].tsx",
    "app/(group)/page.tsx", "app/admin/page.tsx", "pages/_app.tsx", "Dockerfile", "bin/run", "my docs/read me.txt",
    "文档/说明.md",
];
const UNREAD_PATHS: &[&str] =
    &["src/unread.py", "src/invented.py", "invented/app.py", "[slug].tsx"];
const LINES: u32 = 60;
/// The lines after these are in each file, but were not shown.
const SHOWN_LINES: u32 = 40;

/// Every fifth line is the same, and each of the others is in one place only.
fn line(file: usize, number: u32) -> String {
    let name = format!("{file}_{number}");
    match number % 5 {
        0 => "retry = True".into(),
        1 => format!("LIMIT_{name} = {number}0_000"),
        2 => format!("wait_{name} = {number}.5"),
        3 => format!("unlock_{name}(user, \"admin\")"),
        _ => format!("is_on_{name} = size >= {number}"),
    }
}

/// What a line's text would be taken for by a comparison of letters, and is not.
fn misquote(file: usize, number: u32) -> String {
    let line = line(file, number);
    match number % 5 {
        0 => line.replace("True", "False"),
        1 => line.replace("_000", ""),
        2 => line.replace(".5", ""),
        3 => line.replace("unlock", "lock"),
        _ => line.replace("size >=", "... <="),
    }
}

enum Truth {
    /// It must be verified as these lines.
    True(Span),
    /// It must be flagged, or else repaired to these lines if there are any.
    False(Option<Span>),
}

fn generate(rng: &mut Rng) -> (String, Truth) {
    let file = rng.usize(..PATHS.len());
    let first = rng.u32(1..SHOWN_LINES - 5);
    let last = if rng.bool() { first } else { first + rng.u32(1..5) };
    let span = Span::new(PATHS[file], first, last);
    let quoted = rng.u32(first..=last);

    // Models give a file's name alone, unless another file has it too.
    let name = span.path.rsplit('/').next().unwrap();
    let is_shortened = rng.bool() && name != "page.tsx" && name.contains('.');
    let mut written = Span::new(if is_shortened { name } else { PATHS[file] }, first, last);

    let (quote, truth) = match rng.u8(..12) {
        0..=2 => (None, Truth::True(span)),
        3 | 4 => (Some(line(file, quoted)), Truth::True(span)),
        5 => (Some(line(file, quoted).replace(", ", ",").replace(" = ", "  =")), Truth::True(span)),
        6 | 7 => (Some(misquote(file, quoted)), Truth::False(None)),
        8 => {
            written.end_line = rng.u32(SHOWN_LINES + 1..2 * LINES);
            written.start_line = if rng.bool() { written.end_line } else { first };
            let is_partly_shown = written.start_line == first && written.end_line <= LINES;
            (None, Truth::False(is_partly_shown.then(|| Span::new(span.path, first, SHOWN_LINES))))
        }
        9 => {
            written.path = pick(rng, UNREAD_PATHS).into();
            (rng.bool().then(|| line(file, quoted)), Truth::False(None))
        }
        10 => (Some(line((file + 1) % PATHS.len(), quoted / 5 * 5 + 1)), Truth::False(None)),
        _ => {
            let wrong = (quoted + rng.u32(1..5) - 1) % SHOWN_LINES + 1;
            (written.start_line, written.end_line) = (wrong, wrong);
            let only_place =
                (!quoted.is_multiple_of(5)).then(|| Span::new(span.path, quoted, quoted));
            (Some(line(file, quoted)), Truth::False(only_place))
        }
    };
    (spell(rng, &written, quote.as_deref()), truth)
}

/// A workspace with all the files, and a ledger of what was shown of them.
fn shown_files(root: &std::path::Path) -> (View, Ledger) {
    let write = |path: &str, text: &str| {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), text).unwrap();
    };
    for (file, path) in PATHS.iter().chain(&UNREAD_PATHS[..1]).enumerate() {
        write(path, &(1..=LINES).map(|number| line(file, number) + "\n").collect::<String>());
    }
    write("other.py", "other = 1\n");

    let view =
        Workspace::open(&[root.into()], &Settings::default(), Buffers::default()).unwrap().view();
    let seen = |path: &&str| {
        let document = view.read(path).unwrap();
        Seen::new(&document, 1, document.lines(1, SHOWN_LINES).map(str::to_owned).collect())
    };
    let mut ledger = Ledger::default();
    ledger.record(Shown {
        lines: PATHS.iter().chain(&["other.py"]).map(seen).collect(),
        ..Shown::default()
    });
    (view, ledger)
}

fn is_right(citations: &[Citation], truth: &Truth) -> bool {
    let (others, own): (Vec<_>, Vec<_>) =
        citations.iter().partition(|it| it.span.path == "other.py");
    let is_own_right = match (&own[..], truth) {
        ([own], Truth::True(span)) => own.status() == Status::Verified && own.span == *span,
        ([own], Truth::False(right)) => match own.status() {
            Status::Verified => false,
            Status::Repaired => Some(&own.span) == right.as_ref(),
            Status::Unverified => true,
        },
        _ => false,
    };
    is_own_right && others.iter().all(|it| it.status() == Status::Verified)
}

#[track_caller]
fn check_generated(seed: u64, count: usize) {
    let root = tempfile::tempdir().unwrap();
    let (view, ledger) = shown_files(root.path());
    let mut rng = Rng::with_seed(seed);

    let mut wrong = Vec::new();
    for (text, truth) in std::iter::repeat_with(|| generate(&mut rng)).take(count) {
        let checked = check(&text, &ledger, &view, Quoting::Asked);
        // A note is made by reading the checked text again, so that must find the same.
        let is_stable = check(&checked.text, &ledger, &view, Quoting::Asked).text == checked.text;
        if !is_right(&checked.citations, &truth) || !is_stable {
            wrong.push(format!("{text:?} became {:?}", checked.text));
        }
    }
    assert!(
        wrong.is_empty(),
        "{} of {count}:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(40)].join("\n")
    );
}

#[test]
fn true_citations_are_verified_and_false_ones_are_not() {
    check_generated(1, 1000);
}

#[test]
#[ignore = "a longer run of the test above"]
fn ten_thousand_generated_citations_are_judged_rightly() {
    check_generated(2, 10_000);
}

#[test]
fn a_file_s_text_is_checked_with_no_ledger() {
    let code = CodeLines::of(&Document::new("a.py", "x = 1\ny = f(\n  2,\n)\nx = 1\n"));
    let place = |text| code.place(&parse::mentions(text)[0]);
    assert_eq!(place("a.py:2 (`y = f(2)`)"), Placement::Holds);
    assert_eq!(place("a.py:2 (`y = f(...)`)"), Placement::Holds);
    assert_eq!(place("a.py:9 (`y = f(2)`)"), Placement::Elsewhere(2, 4));
    assert_eq!(place("a.py:3 (`x = 1`)"), Placement::Ambiguous);
    assert_eq!(place("a.py:1 (`x = 2`)"), Placement::Missing);
    assert_eq!(place("a.py:5-6"), Placement::Missing);
}
