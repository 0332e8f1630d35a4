//! How an answer looks.

use super::pty::{CTRL_C, Ended, Terminal};
use super::*;
use crate::support::model::{Gate, says};

const ANSWER: &str = "## The pool

A **connection** comes from the list of `idle` ones, when there is one at hand src/shop/data-base/pool.py:6 (`return self.idle.pop()`).

1. One
   - Nested
2. Two

| Name | Where | Meaning |
|---|---|---|
| `LIMIT` | src/shop/data-base/pool.py:1 | The most connections that the pool will ever keep open at one and the same time |

```python
def size(): return 8
```";

const SHOWN: &str = "The pool
A connection comes from the list of idle ones, when there is one at hand
pool.py:6.
1. One
   • Nested
2. Two

Name   Where      Meaning
LIMIT  pool.py:1  The most connections that the pool will ever keep open at one
                  and the same time

  def size(): return 8
── 2 verified · ";

fn shown(text: &str, env: &[(&str, &str)]) -> Ended {
    let (project, _model) = scripted([reads_pool(), says(text), says(text)]);
    Terminal::run(&project.with_env(env.iter().copied()), &["ask", QUESTION]).end()
}

#[test]
fn the_streamed_text_gives_way_to_one_rendered_answer() {
    let gate = Gate::default();
    let (project, _model) = scripted([reads_pool(), says(ANSWER).paused_until(&gate)]);
    let mut terminal = Terminal::run(&project, &["ask", QUESTION]);
    terminal.wait_for("def size(): return 8");
    assert!(terminal.screen().contains("→ read_file"), "{}", terminal.screen());
    gate.open();

    let Ended { screen, output, .. } = terminal.end();
    assert!(screen.starts_with(SHOWN), "{screen}");
    let below: Vec<_> = screen.lines().skip(SHOWN.lines().count()).collect();
    assert_eq!(below, [format!("{POOL}  LIMIT, acquire")]);
    assert!(output.contains("\x1b[38;5;5mdef"), "keywords have a colour of the palette");
    assert!(!output.contains("\x1b]8"), "this terminal knows no links");
}

#[test]
fn a_light_citation_stays_short_and_an_excerpt_is_numbered_under_its_link() {
    let text = "It is set (pool.py:1) and used (:6).\n\n- Here:\n  ```:6\n  ```";
    let Ended { screen, output, .. } = shown(text, &[("FORCE_HYPERLINK", "1")]);

    let words = screen.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        words.starts_with("It is set (pool.py:1) and used (:6). • Here: pool.py:6 6 "),
        "{screen}"
    );
    assert!(words.contains("return self.idle.pop()"), "{screen}");
    assert_eq!(output.matches("pool.py#6").count(), 2, "{output:?}");
}

#[test]
fn an_answer_stays_in_view_while_it_is_mended() {
    let gate = Gate::default();
    let second = says("It is eight (pool.py:1).").paused_until(&gate);
    let (project, model) =
        scripted([reads_pool(), says("It is nine (pool.py:99)."), reads_pool(), second]);
    let mut terminal = Terminal::run(&project, &["ask", QUESTION]);
    model.request(3);
    terminal.wait_for("Mending citations");
    assert!(
        terminal.screen().contains("It is nine (pool.py:99).\nMending"),
        "{}",
        terminal.screen()
    );
    gate.open();

    let screen = terminal.end().screen;
    assert!(screen.starts_with("It is eight") && !screen.contains("nine"), "{screen}");
}

#[test]
fn citations_are_links_where_the_terminal_knows_them() {
    let Ended { screen, output, .. } = shown(ANSWER, &[("TERM_PROGRAM", "WezTerm")]);
    assert!(screen.starts_with(SHOWN), "{screen}");
    assert!(output.contains("\x1b]8;;file:///"));
    assert!(output.contains(&format!("/project/{POOL}#1\x1b\\\x1b[2mpool.py:1")), "{output:?}");
}

#[test]
fn with_no_colours_code_and_headings_keep_their_marks() {
    let Ended { screen, output, .. } = shown(ANSWER, &[("NO_COLOR", "1")]);
    assert!(
        screen.starts_with("# The pool\nA connection comes from the list of `idle`"),
        "{screen}"
    );
    assert!(!regex::Regex::new("\x1b\\[[0-9;]*m").unwrap().is_match(&output), "{output:?}");
}

#[test]
fn a_false_citation_is_red_and_explained_and_no_link() {
    let Ended { screen, output, .. } = shown("See src/lost.py:3.", &[("FORCE_HYPERLINK", "1")]);
    assert!(screen.contains("\n\nUnverified: src/lost.py:3: "), "{screen}");
    assert!(output.contains("\x1b[31m\x1b[1m") && !output.contains("\x1b]8"), "{output:?}");
}

#[test]
fn a_table_whose_words_do_not_fit_side_by_side_becomes_a_list() {
    let path = "a-very-long/folder-name/that-must-stay/in-one-piece";
    let screen = shown(&format!("| From | To |\n|-|-|\n| {path} | {path} |"), &[]).screen;
    assert!(screen.starts_with(&format!("• From: {path}\n  To: {path}\n")), "{screen}");
}

#[test]
fn control_characters_reach_no_terminal() {
    let escape = "\x1b]0;title\x07 &#27;]0;title&#7; \u{9b}2J";
    let text = format!("{escape} `{escape}`\n\n| {escape} |\n|-|\n\n```sh\n{escape}\n```");
    let output = shown(&text, &[]).output;
    assert!(output.contains("]0;title"));
    assert!(!output.contains("\x1b]") && !output.contains(['\x07', '\u{9b}']), "{output:?}");
}

#[test]
fn a_local_answer_has_whole_paths_and_line_numbers() {
    let screen = Terminal::run(&shop(), &["ask", "acquire"]).end().screen;
    let passage = format!("{POOL}:5-6 in Pool.acquire\n    5     def acquire(self):\n    6 ");
    assert!(screen.contains(&passage), "{screen}");
}

#[test]
fn a_pipe_gets_the_markdown_with_whole_paths() {
    let (project, _model) = scripted([reads_pool(), says(ANSWER)]);
    let stdout = project.run(&["ask", QUESTION]).stdout;
    assert!(stdout.starts_with(ANSWER) && stdout.contains("\nTo follow up: askbase ask --thread"));
}

#[test]
fn a_stored_thread_shows_what_has_gone_stale() {
    let (project, _model) = scripted([reads_pool(), says(ANSWER)]);
    let answer = project.ask(QUESTION);
    project.write(POOL, POOL_TEXT.replace('8', "9"));

    let args = ["threads", "show", answer["thread"].as_str().unwrap()];
    let screen = Terminal::run(&project, &args).end().screen;
    assert!(screen.contains("LIMIT  pool.py:1 (changed)  The most"), "{screen}");
    assert!(screen.contains(&format!("Changed since this answer: {POOL}:1")), "{screen}");
}

fn tall() -> String {
    (1..=60).map(|number| format!("- item {number}\n")).collect()
}

#[test]
fn only_what_does_not_fit_is_paged_and_the_footer_follows() {
    let pagers = [("PAGER", "false"), ("ASKBASE_PAGER", "head -n 1 | sed s/^/paged/")];
    let screen = shown(&tall(), &pagers).screen;
    assert!(screen.starts_with("paged• item 1\n── no citations · "), "{screen}");
    assert!(shown("Short.", &pagers).screen.starts_with("Short."));
}

#[test]
fn a_broken_pager_or_none_loses_nothing() {
    for pager in ["no-such-pager", "false", ""] {
        assert!(shown(&tall(), &[("PAGER", pager)]).screen.contains("• item 60"), "{pager}");
    }
}

#[test]
fn ctrl_c_is_left_to_the_pager() {
    let (project, _model) = scripted([says(tall())]);
    let pager = "trap '' INT; cat >/dev/null; echo paging; read key </dev/tty; echo got-$key";
    let project = project.with_env([("PAGER", pager)]);
    let mut terminal = Terminal::run(&project, &["ask", QUESTION]);
    terminal.wait_for("paging");
    terminal.press(CTRL_C);
    terminal.answer("^C", "q");
    assert!(terminal.end().screen.contains("got-q"));
}

#[test]
fn an_answer_that_needs_a_decision_is_not_paged() {
    let edit = calls("edit_file", json!({"path": "new.py", "old": "", "new": "A = 1\n"}));
    let (project, _model) = scripted([edit, says(tall())]);
    let project = project.with_env([("PAGER", "sed s/^/paged/")]);
    let mut terminal = Terminal::run(&project, &["ask", QUESTION]);
    terminal.answer("Write new.py?", "y");

    assert!(!terminal.end().output.contains("paged"));
    assert_eq!(project.read("new.py"), "A = 1\n");
}

#[test]
fn a_sentence_with_no_spaces_wraps_between_its_characters() {
    // A comma would follow the 80th column, so the terminal's own wrapping would start a line with it.
    let sentence = format!("注意{}", "连接来自空闲列表，用完后归还。".repeat(8));
    let Ended { screen, .. } = shown(&format!("{sentence} pool.py:6"), &[]);

    assert!(screen.lines().next().unwrap().ends_with("连接来自空闲列"), "{screen}");
    assert!(screen.replace('\n', "").starts_with(&sentence), "{screen}");
    assert!(!screen.contains("\n，") && !screen.contains("\n。"), "{screen}");
}
