use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn text(content: &str, encoding: Encoding) -> Text {
    Text::new(content.into(), Counting { encoding, cr_ends_line: true })
}

#[test]
fn an_emoji_is_as_wide_as_the_encoding_says() {
    for (encoding, width) in [(Encoding::Utf8, 4), (Encoding::Utf16, 2), (Encoding::Utf32, 1)] {
        let text = text("😀x\n", encoding);
        assert_eq!(text.offset(Position::new(0, width)), 4);
        assert_eq!(text.offset(Position::new(0, width - 1)), 0);
        assert_eq!(text.position(5), Position::new(0, width + 1));
    }
}

#[test]
fn positions_past_the_end_are_clamped() {
    let text = text("ab\r\ncd", Encoding::Utf16);
    assert_eq!(text.offset(Position::new(0, 99)), 2);
    assert_eq!(text.offset(Position::new(u32::MAX, u32::MAX)), 6);
    assert_eq!(text.file_lines(Range::new(Position::new(7, 0), Position::new(9, 0))), (2, 2));
    assert_eq!(text.range_of_file_lines(8, 9).start, Position::new(1, 2));
}

#[test]
fn a_lone_cr_ends_an_editor_line_but_no_cited_line() {
    let by_protocol = text("a\rb\nc\n", Encoding::Utf16);
    assert_eq!(by_protocol.file_line(by_protocol.offset(Position::new(2, 0))), 2);
    assert_eq!(by_protocol.range_of_file_lines(2, 2).start, Position::new(2, 0));
    let counting = Counting { encoding: Encoding::Utf8, cr_ends_line: false };
    assert_eq!(Text::new("a\rb\nc\n".into(), counting).offset(Position::new(1, 0)), 4);
}

#[test]
fn a_selection_that_ends_at_a_line_start_leaves_that_line_out() {
    let text = text("a\nb\nc\n", Encoding::Utf16);
    assert_eq!(text.file_lines(Range::new(Position::new(0, 0), Position::new(2, 0))), (1, 2));
    assert_eq!(text.file_lines(Range::new(Position::new(2, 0), Position::new(2, 0))), (3, 3));
}

#[test]
fn with_no_other_line_end_a_cr_ends_the_workspaces_lines_too() {
    let text = text("a\rb\rc", Encoding::Utf16);
    assert_eq!(text.file_lines(Range::new(Position::new(1, 0), Position::new(2, 1))), (2, 3));
}

const ODD_TEXT: &str = "[ab\r\n\né😀]{0,14}";

fn counting() -> impl Strategy<Value = Counting> {
    let encoding = prop::sample::select(&[Encoding::Utf8, Encoding::Utf16, Encoding::Utf32][..]);
    (encoding, any::<bool>())
        .prop_map(|(encoding, cr_ends_line)| Counting { encoding, cr_ends_line })
}

fn range() -> impl Strategy<Value = Range> {
    let position = || (0..6u32, 0..9u32).prop_map(|(line, column)| Position::new(line, column));
    (position(), position()).prop_map(|(start, end)| Range::new(start, end))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn offsets_survive_a_round_trip(content in ODD_TEXT, counting in counting()) {
        let text = Text::new(content, counting);
        let content = text.as_str();
        for (at, _) in content.char_indices() {
            let splits_crlf = content[..at].ends_with('\r') && content[at..].starts_with('\n');
            prop_assert_eq!(text.offset(text.position(at)), at - usize::from(splits_crlf));
            prop_assert_eq!(text.file_line(at) as usize, content[..at].split('\n').count());
        }
    }

    #[test]
    fn edits_keep_the_index_true(
        content in ODD_TEXT,
        edits in prop::collection::vec((range(), ODD_TEXT), 1..8),
        counting in counting(),
    ) {
        let mut text = Text::new(format!("{content}."), counting);
        for (range, new) in edits {
            text.replace(text.bytes(range), &new);
            prop_assert_eq!(&text.starts, &Text::new(format!("{}.", text.text), counting).starts);
        }
    }
}
