//! Short citations among namesakes: in two roots, in several versions, and after edits.

use std::fs;
use std::path::Path;

use fastrand::Rng;

use crate::answer::Span;
use crate::citation::{Ledger, Quoting, Seen, Shown, check};
use crate::config::Settings;
use crate::workspace::{Buffers, Document, View, Workspace};

#[rustfmt::skip]
const PATHS: &[&str] = &[
    "web/admin/page.tsx", "web/billing/page.tsx", "api/admin/page.tsx", "web/main.go", "api/main.go",
    "api/cmd/serve/main.go",
];
const VERSIONS: [Option<&str>; 3] = [None, Some("aaaaaaa1"), Some("bbbbbbb2")];
const LINES: u32 = 40;

/// `age` tells the versions of a file apart.
fn text(path: &str, age: usize) -> String {
    (1..=LINES).map(|number| format!("{path} {age} {number}\n")).collect()
}

fn two_roots(top: &Path) -> View {
    for path in PATHS {
        fs::create_dir_all(top.join(path).parent().unwrap()).unwrap();
        fs::write(top.join(path), text(path, 0)).unwrap();
    }
    let roots = [top.join("web"), top.join("api")];
    Workspace::open(&roots, &Settings::default(), Buffers::default()).unwrap().view()
}

/// Some lines of a file that is as it was, that has been edited since, or that is in history.
fn read(rng: &mut Rng) -> Seen {
    let path = PATHS[rng.usize(..PATHS.len())];
    let revision = if rng.u8(..3) == 0 { VERSIONS[rng.usize(1..3)] } else { None };
    let document = Document::new(path, text(path, usize::from(rng.u8(..4) == 0)));

    let first = rng.u32(1..LINES - 15);
    let lines = document.lines(first, first + rng.u32(..15)).map(str::to_owned).collect();
    Seen { revision: revision.map(str::to_owned), ..Seen::new(&document, first, lines) }
}

/// A text that ends with a citation of lines that were read, and the place that it means.
///
/// Its writer keeps the rules that readers go by: a name alone is that of the file last spelt out, if
/// there is one, and a citation with no `@` is of today's lines, if those were read.
fn cite(rng: &mut Rng, read: &[Seen]) -> (String, Span, Option<String>) {
    let seen = &read[rng.usize(..read.len())];
    let first = seen.start_line + rng.u32(..seen.lines.len() as u32);
    let meant = Span::new(&seen.path, first, (first + rng.u32(..4)).min(LINES));

    let parts: Vec<_> = seen.path.split('/').collect();
    let short = parts[rng.usize(..parts.len())..].join("/");
    let is_of_today = |it: &Seen| it.revision.is_none() && it.path == seen.path;
    let needs_revision = rng.bool() || read.iter().any(is_of_today);
    let revision = seen.revision.as_deref().filter(|_| needs_revision);

    let before = match rng.u8(..3) {
        0 => format!("In `{}`, see", seen.path),
        1 => format!("Not {} but {}:", PATHS[rng.usize(..PATHS.len())], seen.path),
        _ => "See".to_owned(),
    };
    let written = Span { path: short, ..meant.clone() }.label(revision);
    (format!("{before} {written}."), meant, seen.revision.clone())
}

#[test]
fn none_of_ten_thousand_short_citations_is_verified_in_a_wrong_place() {
    let top = tempfile::tempdir().unwrap();
    let view = two_roots(top.path());
    let (mut rng, mut checked_count) = (Rng::with_seed(3), 0);

    for _ in 0..10_000 {
        let lines: Vec<_> = std::iter::repeat_with(|| read(&mut rng)).take(5).collect();
        let (text, meant, revision) = cite(&mut rng, &lines);
        let mut ledger = Ledger::default();
        ledger.record(Shown { lines, ..Shown::default() });

        let found = check(&text, &ledger, &view, Quoting::Explicit).citations.remove(0);
        let Span { path, start_line, end_line } = &found.span;
        let is_as_meant = (path, &found.revision) == (&meant.path, &revision)
            && meant.start_line <= *start_line
            && *end_line <= meant.end_line;
        assert!(is_as_meant || !found.is_checked(), "{text} became {found:?} by {ledger:?}");
        checked_count += usize::from(found.is_checked());
    }
    assert!(checked_count > 7000, "only {checked_count} were checked");
}
