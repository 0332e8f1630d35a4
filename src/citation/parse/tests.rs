use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let describe = |mention: Mention| {
        let quote = mention.quote.as_ref().map(|quote| format!(" = {quote}")).unwrap_or_default();
        mention.span().label(mention.revision.as_deref()) + &quote
    };
    let known = ["my docs/read me.txt", "src/a.py"];
    assert_eq!(
        mentions_among(text, &known).into_iter().map(describe).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn the_usual_dress_is_accepted() {
    check("See b.py:3, `c/d.rs:4-6` and **e.go:7–9**.", &["b.py:3", "c/d.rs:4-6", "e.go:7-9"]);
    check("[here](lib/b.py#L3-L5) or b.py:L8 or b.py:9:14", &["lib/b.py:3-5", "b.py:8", "b.py:9"]);
    check("(b.py:3,9-10)", &["b.py:3", "b.py:9-10"]);
    check("b.py@1a2b3c4d:3, /m/x@v1.2/y.go:5", &["b.py@1a2b3c4d:3", "/m/x@v1.2/y.go:5"]);
    check(
        "Makefile:2 bin/run:3 .github/ci.yml:4",
        &["Makefile:2", "bin/run:3", ".github/ci.yml:4"],
    );
    check("(app/[id]/(shop)/p.tsx:3) C:/w/b.py:4", &["app/[id]/(shop)/p.tsx:3", "C:/w/b.py:4"]);
    check("in my docs/read me.txt:2, 在src/a.py:14中", &["my docs/read me.txt:2", "src/a.py:14"]);
}

#[test]
fn a_quote_belongs_to_the_mention_before_it() {
    check(
        "b.py:3 (`x = f(c.py:9)`) and `b.py:4` (``a`b``)",
        &["b.py:3 = x = f(c.py:9)", "b.py:4 = a`b"],
    );
    check(
        "b.py:3: `x`; (b.py:4, `y`); b.py:5 (\"z\")",
        &["b.py:3 = x", "b.py:4 = y", "b.py:5 = z"],
    );
    check("`b.py:3` `c.py:4`, `name` and b.py:5.\n`next`", &["b.py:3", "c.py:4", "b.py:5"]);
}

#[test]
fn what_only_looks_like_a_citation_is_not_one() {
    check("https://example.com/a.py:3 http://h.io:80/x https://h.io/b?c=d.py#L4", &[]);
    check("localhost:8080 127.0.0.1:5000 db.internal:5432 api.example.com:443", &[]);
    check("at 12:30, 2024/01/02:10, python:3.11, ghcr.io/a/b:1, `items[self.n:10]`", &[]);
    check("```\nb.py:3\n```\n~~~\nb.py:4\n~~~\nb.py:5", &["b.py:5"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_label_is_read_back_whatever_surrounds_it(
        before in "[a-z é😀,.]{0,20}",
        path in "([a-z_]{1,6}/){0,3}[a-z]{1,6}\\.(py|rs|tsx)",
        start in 1..5000_u32,
        more in 0..50_u32,
        dress in prop::sample::select(&[("", ""), ("`", "`"), ("(", ")."), ("**", "**")][..]),
    ) {
        let span = Span::new(path, start, start + more);
        let text = format!("{before} {}{span}{} and so on", dress.0, dress.1);
        let found = mentions(&text);
        prop_assert_eq!(found.iter().map(Mention::span).collect::<Vec<_>>(), [span.clone()]);
        prop_assert_eq!(&text[found[0].range.clone()], span.to_string());
    }

    #[test]
    fn any_text_gives_ordered_ranges(text in "([a.:/@#L0-9,`()\"\\[\\] \n é–-]|a\\.py:1){0,60}") {
        let mut end = 0;
        for mention in mentions(&text) {
            prop_assert!(end <= mention.range.start && text.get(mention.range.clone()).is_some());
            end = mention.range.end;
            prop_assert!(crate::citation::claim(&text, mention.range).len() <= text.len());
        }
    }
}
