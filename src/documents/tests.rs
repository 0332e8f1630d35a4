use std::fs;

use pulldown_cmark::{Event, Parser, Tag};
use tokio_util::sync::CancellationToken;

use super::*;
use crate::answer::State;
use crate::citation::{Ledger, Seen, Shown, verify};
use crate::config::Settings;
use crate::markdown::links::HOSTED;
use crate::proposal::apply;
use crate::workspace::{Buffers, Workspace};

const NOTE: &str = "notes/n.md";
const CODE: &str = "import os\nTIMEOUT = 30\nRETRIES = 3\n";
const ODD_PATHS: [&str; 3] = ["app/[id]/__init__.py", "my docs/a (1)#é.py", "notes/near.py"];

struct Tree {
    root: tempfile::TempDir,
    workspace: Workspace,
}

impl Tree {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let workspace =
            Workspace::open(&[root.path().into()], &Settings::default(), Buffers::default())
                .unwrap();
        let tree = Self { root, workspace };
        ["src/a.py", "src/unread.py"]
            .iter()
            .chain(&ODD_PATHS)
            .for_each(|path| tree.write(path, CODE));
        tree
    }

    fn write(&self, path: &str, text: &str) {
        let file = self.root.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    /// The note that a model's text makes, if the model has read all but `src/unread.py`.
    fn compose(&self, text: &str, previous: &str) -> anyhow::Result<String> {
        let (view, mut ledger) = (self.workspace.view(), Ledger::default());
        let known: Vec<_> = ["src/a.py"].into_iter().chain(ODD_PATHS).collect();
        let seen = |path: &&str| {
            Seen::new(&view.read(path).unwrap(), 1, CODE.lines().map(str::to_owned).collect())
        };
        ledger.record(Shown { lines: known.iter().map(seen).collect(), ..Shown::default() });
        Ok(compose(&view, NOTE, text, previous, &known, |mention| verify(mention, &ledger, &view))?
            .text)
    }

    fn check(&self, text: &str) -> CheckedDocument {
        check_text(&self.workspace.view(), NOTE, text, &CancellationToken::new()).unwrap()
    }

    fn fix(&self, text: &str) -> String {
        apply(text, &self.check(text).mends())
    }
}

fn without_anchors(text: &str) -> String {
    regex::Regex::new(r"askbase:1[.0-9a-v]+").unwrap().replace_all(text, "@").into_owned()
}

#[test]
fn only_checked_citations_become_links() {
    let tree = Tree::new();
    let link = r#"[src/a.py:2](../src/a.py#L2 "@")"#;
    for (written, expected) in [
        ("src/a.py:2.", format!("{link}.")),
        ("a.py:1 (`TIMEOUT = 30`)", format!("{link} (`TIMEOUT = 30`)")),
        ("[src/a.py:2](https://example.com)", link.to_owned()),
        ("[it](../src/a.py#L2), [it](src/a.py#L2)", format!("it at {link}, it at {link}")),
        ("!`src/a.py:2-3`", r#"\![`src/a.py:2-3`](../src/a.py#L2-L3 "@")"#.into()),
        ("src/a.py:2 (`TIMEOUT = 60`)", "src/a.py:2 (unverified) (`TIMEOUT = 60`)".into()),
        (
            r#"[src/unread.py:2](../src/unread.py#L2 "askbase:1.0")"#,
            "src/unread.py:2 (unverified)".into(),
        ),
        (
            "```\nsrc/a.py:2 <b>\n```\n[a](../src/a.py) <https://a.example>",
            "```\nsrc/a.py:2 <b>\n```\n[a](../src/a.py) <https://a.example>".into(),
        ),
        (
            "Vec<T> [run](command:x) [key](file:///etc/passwd) \u{1b}[2J",
            "Vec\\<T> run key [2J".into(),
        ),
        ("![x](https://a.example/?q=secret)", "[x](https://a.example/?q=secret)".into()),
    ] {
        let note = tree.compose(written, "").unwrap();
        assert_eq!(without_anchors(&note), expected);
        assert_eq!(tree.fix(&note), note, "a fix would add a link");
    }
}

#[test]
fn odd_paths_make_links_that_are_read_back() {
    let tree = Tree::new();
    for path in ODD_PATHS {
        let note = tree.compose(&format!("See {path}:2 here."), "").unwrap();
        tree.write(path, &format!("\n{CODE}"));
        let fixed = tree.check(&tree.fix(&note));
        let [citation] = &fixed.citations[..] else { panic!("{}", fixed.text) };
        assert_eq!(
            (citation.span.to_string(), citation.state),
            (format!("{path}:3"), State::Current)
        );
        assert_eq!(citation.claim.replace('`', ""), format!("See {path}:3 here."));
        tree.write(path, CODE);
    }
}

#[test]
fn what_the_author_wrote_survives_a_rewrite() {
    let previous =
        "<br>\n\n![logo](https://a.example/logo.png) [x](../src/unread.py#L1)\nsrc/unread.py:3\n";
    let text = previous.replace("![", "New. ![");
    assert_eq!(Tree::new().compose(&text, previous).unwrap(), text);
}

#[test]
fn no_mix_of_markup_keeps_an_image_html_or_an_unchecked_link() {
    #[rustfmt::skip]
    const PIECES: [&str; 24] = [
        "!", "[", "]", "(", ")", "<", ">", "`", "\\", "\n", "\n\n", " ", "|", "|-|-|\n", "x", "](command:x)", "<img src=x>",
        "![a](https://a.example)", "[x]: file:///a\n", "[x]", " src/a.py:2 ", "`src/a.py:2`", "[y](../src/unread.py#L1)", "> ",
    ];
    let (tree, mut rng) = (Tree::new(), fastrand::Rng::with_seed(3));
    for _ in 0..1500 {
        let written: String =
            (0..rng.usize(1..12)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
        let note = tree.compose(&written, "").unwrap();
        for event in Parser::new(&note).chain(Parser::new_ext(&note, HOSTED)) {
            let is_safe = match &event {
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => false,
                Event::Start(Tag::Link { dest_url, .. }) => {
                    ["https://a.example", "../src/a.py#L2"].contains(&&**dest_url)
                }
                _ => true,
            };
            assert!(is_safe, "{written:?} became {note:?}, with {event:?}");
        }
    }
}

#[test]
fn a_fix_changes_links_and_nothing_else() {
    // Each piece as typed, and as it must be once the cited line has moved from 2 to 4.
    const PIECES: [(&str, &str); 15] = [
        ("see src/a.py:2, é", r#"see [src/a.py:4](../src/a.py#L4 "@"), é"#),
        ("😀 `a.py:2`", r#"😀 [`src/a.py:4`](../src/a.py#L4 "@")"#),
        (
            r#"[the *limit*](../src/a.py#L2 'a "title"')"#,
            r#"[the *limit*](../src/a.py#L4 "a \"title\" @")"#,
        ),
        (
            "> - [at `src/a.py:2`](/src/a.py?plain=1#L2)",
            r#"> - [at `src/a.py:4`](../src/a.py?plain=1#L4 "@")"#,
        ),
        ("[rN]: <../src/a.py#L2>", r#"[rN]: ../src/a.py#L4 "@""#),
        ("| a |\n|---|\n| src/a.py:2 |", "| a |\n|---|\n| [src/a.py:4](../src/a.py#L4 \"@\") |"),
        ("# Title  ", ""),
        // A block straight after a citation would be its quote.
        ("text\n```\nsrc/a.py:2 [a](../src/a.py#L2)\n```", ""),
        ("text\n\n    src/a.py:2", ""),
        ("<!-- src/a.py:2 -->", ""),
        ("`failed at src/a.py:2`", ""),
        ("[src/a.py:2](https://a.example/src/a.py#L2) at 10:30 on a.example.com:80", ""),
        ("![src/a.py:2](../src/a.py#L2) [file](../src/a.py) [top](#title)", ""),
        ("src/a.py:2 (unverified) src/a.py@abcdef1:2 /usr/lib/a.py:2", ""),
        ("src/deleted.py:2 and src/a.py:90", ""),
    ];
    let (tree, mut rng) = (Tree::new(), fastrand::Rng::with_seed(4));
    for _ in 0..150 {
        let (mut typed, mut expected, line_end) =
            (String::new(), String::new(), if rng.bool() { "\n" } else { "\r\n" });
        for n in 0..rng.usize(1..8) {
            let (before, after) = PIECES[rng.usize(..PIECES.len())];
            let spelled = |piece: &str| {
                format!("{piece}\n\n").replace('\n', line_end).replace("rN", &format!("r{n}"))
            };
            typed += &spelled(before);
            expected += &spelled(if after.is_empty() { before } else { after });
        }
        tree.write("src/a.py", CODE);
        let anchored = tree.fix(&typed);
        tree.write("src/a.py", &format!("# a\n# b\n{CODE}"));
        let fixed = tree.fix(&anchored);
        assert_eq!(without_anchors(&fixed), expected);
        assert_eq!(tree.fix(&fixed), fixed);
    }
}

#[test]
fn a_typed_quote_is_evidence_and_a_strange_anchor_is_never_replaced() {
    let tree = Tree::new();
    for (typed, state, has_mend) in [
        ("src/a.py:2 (`TIMEOUT = 30`)", State::Current, true),
        ("[it](../src/a.py#L1) (`TIMEOUT = 30`)", State::Moved, true),
        ("src/a.py:2-9 (`TIMEOUT = 30`)", State::Moved, false),
        ("`src/a.py:2` (`TIMEOUT = 20`)", State::Changed, false),
        ("`src/a.py:2` (`TIMEOUT = 3`)", State::Changed, false),
        (r#"[it](../src/a.py#L2 "askbase:2.future")"#, State::Changed, false),
        ("[it](../src/a.py#L2\u{a0}\"askbase:2.future\")", State::Changed, false),
        ("[it](../src/deleted.py)", State::Gone, false),
        ("[it](../src/a.py#L3-L4)", State::Gone, false),
    ] {
        let citation = &tree.check(typed).citations[0];
        assert_eq!((citation.state, citation.mend.is_some()), (state, has_mend), "{typed}");
    }
}
