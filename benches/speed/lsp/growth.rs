//! How time and memory grow with a buffer's size, and with a long session.

use std::time::Duration;

use super::session::{QUESTIONS, Session, scripted};
use crate::harness::{corpus, median, median_time, time};

pub fn buffers() {
    let Some(tree) = corpus("flask") else { return };
    let mut smaller: Option<[Duration; 4]> = None;
    for lines in [2_000, 20_000, 200_000] {
        let (project, _model) = scripted();
        let mut session = Session::start(&project, &tree);
        session.command("askbase.find", serde_json::json!({"question": "retry"}));
        let (before, mut bytes) = (session.usage().megabytes, 0);
        let open = time(|| (bytes = session.open_scratch(lines), session.round_trip()));
        let ask = median_time(3, || session.ask(QUESTIONS[0]));
        // Near the top, where an edit has the most text to move.
        let typing = median_time(999, || (session.keystroke(20), session.round_trip()));
        let times = [open, typing, median((0..200).map(|_| session.at("hover", 1)).collect()), ask];
        print!(
            "{:.1} MB buffer: {:+.1} MB resident",
            bytes as f64 / 1e6,
            session.usage().megabytes - before
        );
        for (index, name) in ["open", "keystroke and round trip", "hover", "ask"].iter().enumerate()
        {
            let ratio = smaller
                .map(|smaller| format!(" ({:.1}x)", times[index].div_duration_f64(smaller[index])));
            print!("; {name} {:.2?}{}", times[index], ratio.unwrap_or_default());
        }
        println!();
        smaller = Some(times);
    }
}

/// A hundred keystrokes in a cited buffer follow each question.
pub fn endurance() {
    let Some(tree) = corpus("flask") else { return };
    let (project, _model) = scripted();
    let mut session = Session::start(&project, &tree);
    session.open_scratch(1000);
    for (asked, question) in (1..=1000).zip(QUESTIONS.iter().cycle()) {
        let took = time(|| session.ask(question));
        (0..100).for_each(|_| session.keystroke(20));
        if asked == 100 || asked % 250 == 0 {
            session.round_trip();
            println!(
                "{asked} questions, {} keystrokes: {}; the last took {took:.1?}",
                asked * 100,
                session.usage()
            );
        }
    }
}
