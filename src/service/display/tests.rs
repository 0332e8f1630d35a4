use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use super::*;
use crate::answer::{Answer, AnswerKind, Span, State, WebLink};

const LINKS: Links = Some(|file: &Path, line| format!("file://{}#L{line}", file.display()));

/// An answer in which `a.py:1` is verified and `b.py:2` is not.
fn shown(text: &str) -> LiveAnswer {
    let cite = |path: &str, line: u32, status: &str| {
        let label = format!("{path}:{line}");
        let mentions: Vec<_> = text.match_indices(&label).map(|(at, s)| at..at + s.len()).collect();
        let stored = json!({"path": path, "start_line": line, "end_line": line, "status": status, "mentions": mentions});
        serde_json::from_value(stored).unwrap()
    };
    let citations = vec![cite("a.py", 1, "verified"), cite("b.py", 2, "unverified")];
    let answer =
        Answer { text: text.into(), citations, kind: AnswerKind::Model, ..Default::default() };

    let span = Span::new("a.py", 1, 1);
    let lines = TrackedLines {
        file: "/a.py".into(),
        written: span.clone(),
        span,
        state: None,
        anchor: None,
    };
    LiveAnswer { answer, cited: vec![Some(lines), None], asked: None, note: None }
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(shown(text).markdown(Detail::Full, LINKS), expected);
}

#[test]
fn ordinary_markdown_comes_back_as_it_was() {
    let text = "## Setup\n\nCall `open()` with *one* of **two** modes, as in snake_case[0] < 3.\n\n\
        1. First\n   - inner\n2. Second\n\n```rust\nlet x = \"<b>\";\n\nx\n```\n\n> Quoted\n\n\
        | Key | Value |\n|---|---|\n| `a` | 1 |";
    check(text, text);
}

#[test]
fn only_a_checked_citation_becomes_a_link_in_any_dress() {
    let link = "[a.py:1](file:///a.py#L1)";
    for dress in ["a.py:1", "`a.py:1`", "[a.py:1](https://evil.test/)", "[`a.py:1`](a.py:1)"] {
        check(&format!("See {dress} and `b.py:2`."), &format!("See {link} and b.py:2."));
    }
    check("See [the default](a.py:1).", &format!("See the default ({link})."));
}

#[test]
fn links_images_html_and_escapes_are_defused() {
    check("![alt](https://evil.test/?k=1) [run](command:x) <b>hi</b>", r"alt run \<b>hi\</b>");
    check("<https://evil.test/x> www.evil.test", "`https://evil.test/x` `www.evil.test`");
    check("a\u{1b}[2Jb&#27;c\u{202e}", "a[2Jbc");
    check("[x][1]\n\n[1]: command:x", "x");
}

#[test]
fn a_stale_citation_says_so_and_a_gone_one_is_no_link() {
    let mut shown = shown("a.py:1");
    shown.update_citations(|lines| lines.span = Span::new("a.py", 4, 4));
    shown.update_citations(|lines| lines.state = Some(State::Changed));
    assert_eq!(shown.markdown(Detail::Full, LINKS), "[a.py:4](file:///a.py#L4) (changed)");
    shown.update_citations(|lines| lines.state = Some(State::Gone));
    assert_eq!(shown.markdown(Detail::Full, LINKS), "a.py:4 (gone)");
    assert!(!shown.html().contains("<a "));
}

#[test]
fn web_links_stand_apart_with_their_host() {
    let mut shown = shown("Text.");
    let link = |url: &str| WebLink { title: "A ](x) page".into(), url: url.into() };
    shown.answer.links = vec![link("https://example.org/a_(b)"), link("command:x")];
    let expected =
        "Text.\n\nFrom the web:\n\n- [A  (x) page (example.org)](https://example.org/a_%28b%29)";
    assert_eq!(shown.markdown(Detail::Full, LINKS), expected);
}

#[test]
fn an_odd_path_is_not_escaped() {
    assert_eq!(place("src/my_mod/a.py:3-4", None), "src/my_mod/a.py:3-4");
    assert_eq!(place("app/[id]/__init__.py:3", Some("u")), "[`app/[id]/__init__.py:3`](u)");
}

#[track_caller]
fn check_short(text: &str, expected: &str) {
    assert_eq!(shown(text).markdown(Detail::Short, None), expected);
}

#[test]
fn a_quote_that_hangs_on_a_sound_citation_leaves_the_text() {
    for (text, expected) in [
        ("Set in a.py:1 (`x = 1`).", "Set in a.py:1."),
        ("Set in `a.py:1` (`x = f(1)`, `y = 2`), once.", "Set in a.py:1, once."),
        ("Set in **a.py:1** (``x = `y` ``).", "Set in **a.py:1**."),
        ("It is set (a.py:1 `x = 1`).", "It is set (a.py:1)."),
        ("It is set (see `a.py:1`: `x = 1`).", "It is set (see a.py:1)."),
        ("It is set (a.py:1 (`x = 1`)).", "It is set (a.py:1)."),
        ("Twice (a.py:1 `x = f(1)`; `a.py:1` `y = 2`).", "Twice (a.py:1; a.py:1)."),
        ("| K | V |\n|---|---|\n| x | a.py:1 (`x = 1`) |", "| K | V |\n|---|---|\n| x | a.py:1 |"),
    ] {
        check_short(text, expected);
    }

    let twice = shown("A, a.py:1 (`x = 1`). B, a.py:1 (`y = 2`). C, a.py:1 (`x = 1`).");
    assert_eq!(twice.short_cites(None)[0].quote.as_deref(), Some("x = 1\ny = 2"));
}

#[test]
fn code_that_a_sentence_needs_or_that_was_not_checked_stays() {
    for text in [
        "`x = 1` (a.py:1) is the default.",
        "The default is in a.py:1: `x = 1`.",
        "In a.py:1 `x = 1` runs first.",
        "It is set (in a.py:1, `x = 1`).",
        "It is set (a.py:1, `x = 1`, by default).",
        "It is set in a.py:1 (`x = 1` by default).",
        "It is set in a.py:1 (`unlock()`).",
        "1. a.py:1 (`x = 1`)",
        "It is set in b.py:2 (unverified) (`x = 1`).",
    ] {
        check_short(text, text);
    }

    let mut stale = shown("Set in a.py:1 (`x = 1`).");
    stale.update_citations(|lines| lines.state = Some(State::Changed));
    assert_eq!(stale.markdown(Detail::Short, None), "Set in a.py:1 (changed) (`x = 1`).");
}

#[test]
fn folders_are_shown_only_where_names_clash() {
    let paths = ["src/a/x.py", "lib/a/x.py", "src/b/x.py", "x.py", "src/b/y.py", "src/b/y.py"];
    let cite = |path: &&str| {
        let stored = json!({"path": path, "start_line": 1, "end_line": 2, "status": "verified"});
        serde_json::from_value(stored).unwrap()
    };
    let citations = paths.iter().map(cite).collect();
    let answer = Answer { citations, kind: AnswerKind::Model, ..Default::default() };

    let names: Vec<_> = sources(&answer, |_| None).into_iter().map(|it| it.short).collect();
    assert_eq!(names, ["src/a/x.py", "lib/a/x.py", "b/x.py", "x.py", "y.py"]);
}

fn hostile_text() -> impl Strategy<Value = String> {
    let parts: &[&str] = &[
        "a.py:1",
        "b.py:2",
        " (`x = 1`)",
        "x",
        " ",
        "    ",
        "\n",
        "\n\n",
        "\r",
        "\t",
        "`",
        "``",
        "```",
        "\n```\n",
        "~~~",
        "\\",
        "!",
        "[",
        "]",
        "(",
        ")",
        "](",
        "[x](command:x)",
        "![x](http://e/)",
        "]: ",
        "<",
        ">",
        "<img src=x>",
        "`<img src=x>`",
        "`[x](y)`",
        "<!--",
        "&lt;",
        "&#10;",
        "&#96;",
        "&#32;",
        "&#xf8f0;",
        "|",
        "\n|a|b|\n|-|-|\n",
        "\n- ",
        "\n1. ",
        "\n> ",
        "# ",
        "*",
        "_",
        "---",
        "===",
        "http://e/",
        "\u{1b}",
    ];
    prop::collection::vec(prop::sample::select(parts), 0..24).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn nothing_unsafe_survives(text in hostile_text()) {
        let mut shown = shown(&text);
        shown.answer.question.clone_from(&text);
        shown.answer.warnings.push(text);
let mut said = hover::Said::new(Detail::Short, LINKS);
said.add_answer(&shown);
        let markdown = said.markdown().unwrap();
        for options in [Options::empty(), Options::ENABLE_TABLES] {
            for event in Parser::new_ext(&markdown, options) {
                let safe = match &event {
                    Event::Start(Tag::Link { dest_url, .. }) => &**dest_url == "file:///a.py#L1",
                    Event::Start(Tag::Image { .. }) | Event::Html(_) | Event::InlineHtml(_) => false,
                    _ => true,
                };
                prop_assert!(safe, "{:?} in {:?}", event, markdown);
            }
        }
        let (brief, marks) = shown.marked_prose(Detail::Short, None);
        for (position, range) in marks {
            prop_assert_eq!(&brief[range], ["a.py:1", "b.py:2"][position]);
        }
        let html = shown.html();
        prop_assert!(["<img", "<!--", "\x1b"].iter().all(|it| !html.contains(it)));
        prop_assert_eq!(html.matches("<a ").count(), html.matches("data-citation=\"0\" href=\"#\"").count());
    }
}
