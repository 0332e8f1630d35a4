//! For any pattern, the indexed search finds the lines that trying every line finds.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use super::*;

/// Few and alike, so that patterns often match; with the letters whose cases are odd.
const WORDS: [&str; 14] = [
    "mask",
    "Masks",
    "MAS\u{212A}",
    "ſtop",
    "stop",
    "größe",
    "GRÖẞE",
    "超时",
    "a_b",
    "a.b",
    "42",
    " ",
    "\t",
    "(",
];

fn pattern() -> impl Strategy<Value = String> {
    let word = prop::sample::select(&WORDS[..]).prop_map(regex::escape);
    let other = prop::sample::select(
        &[".", r"\w", r"\d", r"\s", "[a-c]", "[Mm]", "[^a]", r"\b", "^", "$", "top", "as"][..],
    );
    prop_oneof![3 => word, 1 => other.prop_map(String::from)].prop_recursive(3, 10, 3, |inner| {
        let wrapper = prop::sample::select(&[("(", ")?"), ("(", ")*"), ("(", ")+"), ("(", "){2}"), ("(?i:", ")")][..]);
        prop_oneof![
            3 => prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
            1 => prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| format!("({})", parts.join("|"))),
            1 => (inner, wrapper).prop_map(|(part, (open, close))| format!("{open}{part}{close}")),
        ]
    })
}

#[test]
fn the_index_never_hides_a_match() {
    let mut random = fastrand::Rng::with_seed(11);
    let mut line =
        || (0..random.usize(..6)).map(|_| WORDS[random.usize(..WORDS.len())]).collect::<String>();
    let files: Vec<_> =
        (100..230).map(|n| (format!("{n}.txt"), [line(), line(), line()])).collect();
    let project = Project::new(&[]);
    for (number, (path, lines)) in files.iter().enumerate() {
        let end = ["\n", "\r\n"][number % 2];
        project.write(path, lines.join(end) + end);
    }
    index(&project);
    assert!(!segments(&project).is_empty());

    let config = ProptestConfig {
        cases: 120,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..Default::default()
    };
    let same = |(pattern, ignore_case): (String, bool)| {
        let regex =
            regex::RegexBuilder::new(&pattern).case_insensitive(ignore_case).build().unwrap();
        let numbered = files.iter().flat_map(|(path, lines)| {
            lines.iter().zip(1..).map(move |(line, number)| (path, number, line))
        });
        let expected: String = numbered
            .filter(|(.., line)| regex.is_match(line))
            .map(|(path, number, line)| format!("{path}:{number}:{line}\n"))
            .collect();
        prop_assert_eq!(
            search(&project, &["-i", "--", &pattern][usize::from(!ignore_case)..]),
            expected
        );
        Ok(())
    };
    TestRunner::new(config).run(&(pattern(), any::<bool>()), same).unwrap();
}
