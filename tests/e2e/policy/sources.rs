//! Cutting and editing a text never parts a file's characters from their source.

use askbase::sourced::{Sourced, from_no_file};

/// Only the file has these characters.
const OF_FILE: [char; 2] = ['é', 'x'];

fn random_text(rng: &mut fastrand::Rng) -> Sourced {
    let mut text = Sourced::default();
    for _ in 0..rng.usize(..12) {
        text.push(match rng.usize(..4) {
            0 => from_no_file("é".repeat(rng.usize(..3)) + "x").also_from("a.py", None),
            1 => from_no_file("b").also_from("b.py", None),
            2 => "\n".into(),
            _ => "own".into(),
        });
    }
    text
}

fn is_of_file(text: &Sourced, at: usize) -> bool {
    text.blocks().iter().any(|block| block.path == "a.py" && block.bytes.contains(&at))
}

#[test]
fn parts_and_replacements_keep_their_sources() {
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..5000 {
        let whole = random_text(&mut rng);
        let mut cuts = [0; 6].map(|_| whole.floor_char_boundary(rng.usize(..=whole.len())));
        cuts.sort_unstable();

        let part = whole.part(cuts[1]..cuts[4]);
        for (at, c) in part.char_indices().filter(|(_, c)| !c.is_whitespace()) {
            assert_eq!(is_of_file(&part, at), OF_FILE.contains(&c), "{part:?}");
        }

        // What replaces a file's text may still hold some of it, as a masked line does.
        let ranges = cuts.chunks(2).map(|cut| cut[0]..cut[1]).filter(|it| !it.is_empty());
        let edit = |bytes: std::ops::Range<usize>| {
            let new = if whole[bytes.clone()].contains(OF_FILE) { "x" } else { "-" };
            (bytes, new.repeat(rng.usize(..4)))
        };
        let mut edited = whole.clone();
        edited.replace_ranges(&ranges.map(edit).collect::<Vec<_>>());
        for (at, c) in edited.char_indices().filter(|(_, c)| !c.is_whitespace() && *c != '-') {
            assert_eq!(is_of_file(&edited, at), OF_FILE.contains(&c), "{whole:?} {edited:?}");
        }
    }
}
