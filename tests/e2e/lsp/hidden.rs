//! A file that is hidden after an answer cited it.

use serde_json::{Value, json};

use super::editor::Editor;
use super::*;
use crate::support::model::calls;

fn citing_both() -> (Project, FakeModel) {
    let reads = calls("read_file", json!({"path": "src/config.py"}))
        .and_calls("read_file", json!({"path": "src/client.py"}));
    scripted([reads, says("src/client.py:3 tries `RETRIES = 3` times:\n\n```src/config.py:3\n```")])
}

fn open(editor: &mut Editor, answer: &Value, path: &str) -> Result<Value, String> {
    let citation = answer["citations"].as_array().unwrap().iter().position(|it| it["path"] == path);
    let argument = json!({"thread": answer["thread"], "citation": citation.unwrap()});
    editor.command("askbase.open", argument).map_err(|failure| format!("{failure:?}"))
}

#[test]
fn it_no_longer_opens_and_leaves_hover() {
    let rules = [
        (".ignore", "config.py", "ignored"),
        (".gitignore", "config.py", "ignored"),
        (".askbase.toml", "exclude = ['config.py']", "exclude"),
    ];
    for (file, rule, why) in rules {
        let (project, _model) = citing_both();
        let mut editor = Editor::start(&project, profiles::panel());
        editor.edit("src/client.py");
        let answer = editor.ask_about("src/client.py", "return", QUESTION);
        assert_holds(&editor.hover("src/client.py", "return"), "RETRIES");

        project.write(file, rule);
        let hover = editor.hover("src/client.py", "return").to_string();
        assert!(hover.contains("left out") && !hover.contains("RETRIES"), "{file}: {hover}");
        let refusal = open(&mut editor, &answer, "src/config.py").unwrap_err();
        assert!(refusal.contains(why), "{file}: {refusal}");
        assert_holds(&open(&mut editor, &answer, "src/client.py").unwrap()["text"], "fetch");
    }
}

#[test]
fn a_selection_uncovers_only_a_file_that_was_ignored_when_it_was_made() {
    for was_ignored in [true, false] {
        let (project, _model) = citing_both();
        project.write(".ignore", if was_ignored { "config.py" } else { "" });
        let mut editor = Editor::start(&project, profiles::panel());
        editor.edit("src/config.py");
        let answer = editor.ask_about("src/config.py", "RETRIES", QUESTION);
        project.write(".ignore", "config.py");

        assert_eq!(open(&mut editor, &answer, "src/config.py").is_ok(), was_ignored);
        let shown = project.run(&["threads", "show", answer["thread"].as_str().unwrap()]).stdout;
        assert_eq!(shown.contains("RETRIES"), was_ignored, "{shown}");
    }
}
