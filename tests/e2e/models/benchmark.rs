//! The answer benchmark's arithmetic, with a scripted model whose answers are known.

#[path = "../../../benches/answers/questions.rs"]
mod questions;
#[path = "../../../benches/answers/score.rs"]
mod score;

use serde_json::json;

use self::score::{Mode, Summary};
use super::{ANSWER, FILES, QUESTION, reads_config};
use crate::support::model::{FakeModel, fails, says};
use crate::support::project::Project;

#[test]
fn the_answer_benchmark_counts_only_checked_citations_of_labelled_lines() {
    let invented = || says("See config.py:2 (`TIMEOUT = 99`).").usage(50, 0, 0);
    let model = FakeModel::script([
        reads_config().usage(100, 0, 10),
        says(ANSWER).usage(200, 100, 20),
        says("It is described at config.py:1.").usage(100, 0, 0),
        invented(),
        invented(),
        fails(401, "no"),
        reads_config(),
        says(ANSWER),
    ]);
    let project =
        Project::new(&[("pypi-demo-1.0/src/config.py", FILES[0].1)]).with_env(model.env());
    let label = json!({"path": "src/config.py", "start_line": 2, "end_line": 2});
    let row = json!({"id": "a", "package": "pypi:demo==1.0", "root": "src", "question": QUESTION, "spans": [label]});
    project.write("questions.jsonl", "\u{feff}".to_owned() + &format!("{row}\r\n\r\n").repeat(8));
    let file = project.root.join("questions.jsonl");
    let questions = questions::load(&file, &project.root, "", Some(4)).unwrap();
    assert_eq!((questions.len(), questions[0].id.as_str()), (4, "a"));
    let ask = |question, mode| score::ask(project.command(&[]), question, mode).unwrap();

    let scores = Vec::from_iter(questions.iter().map(|question| ask(question, Mode::Full)));
    let row = Summary { mode: Mode::Full, scores: &scores }.to_string();
    assert!(row.starts_with("| askbase | 4 | 75% | 25% | 67% | 0% | 1.5 | 100 |"), "{row}");
    assert_eq!(row.matches('|').count() * 2, Summary::HEADING.matches('|').count());

    assert!(ask(&questions[0], Mode::Baseline).to_string().starts_with("hit"));
    assert!(!model.request(6).text().contains("REQUEST_TIMEOUT = 30"));
    assert!(!model.request(6).tool_names().contains(&"find_code".to_owned()));

    let absent = questions::load(&file, &project.home, "", None).unwrap_err();
    assert!(absent.to_string().contains("pypi-demo-1.0"), "{absent}");
}
