//! An anchor finds its own lines, and neither a damaged one nor an edit leads outside the file.
//!
//! The input is `anchor NUL file NUL edited file`.

#![no_main]

use askbase::answer::State;
use askbase::citation::follow::{Anchor, anchor, follow};
use askbase::workspace::Document;

const PATHS: [&str; 4] = ["a.py", "a.rs", "a.ts", "a.md"];

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut parts = input.splitn(3, '\0');
    let [stored, text, edited] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let path = PATHS[text.len() % PATHS.len()];
    let (before, after) = (Document::new(path, text), Document::new(path, edited));
    if let Some(parsed) = Anchor::parse(stored) {
        assert_eq!(Anchor::parse(&parsed.to_string()), Some(parsed));
    }
    follow(stored, 1, edited.len() as u32, &before);

    let count = before.line_count();
    if count == 0 {
        return;
    }
    let start = stored.len() as u32 % count + 1;
    let end = (start + edited.len() as u32 % 3).min(count);
    let made = anchor(&before, start, end);
    assert_eq!(follow(&made, start, end, &before).state, State::Current);
    let found = follow(&made, start, end, &after);
    if matches!(found.state, State::Current | State::Moved) {
        assert!(1 <= found.start_line && found.start_line <= found.end_line);
        assert!(found.end_line <= after.line_count());
    }
});
