//! Mentions are in order, apart, and lie on character boundaries, since they are rewritten in place.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut end = 0;
    for mention in askbase::citation::parse::mentions(text) {
        assert!(mention.range.start >= end, "{mention:?} overlaps the one before");
        end = mention.range.end;
        assert!(!text[mention.range].is_empty());
        assert!(!mention.path.is_empty() && text.contains(&mention.path));
    }
});
