//! What a preset question takes the cursor to mean.

use serde_json::{Value, json};

use super::editor::Editor;
use super::*;
use crate::support::client::range;

const GO: &str = "package a\n\n// Next goes on.\nfunc (c *Context) Next(n Count) {\n\tc.index++\n\n\tstep(c)\n}\n";
const PYTHON: &str = "class A:\n    @cached\n    async def load(self):\n        return 1\n";

fn ask(editor: &mut Editor, path: &str, text: &str, width: u32, preset: &str) -> Value {
    let (line, column) = editor.find(path, text);
    let at = range((line, column), (line, column + width));
    let argument = json!({"preset": preset, "uri": editor.uri(path), "range": at});
    editor.command("askbase.ask", argument).unwrap()
}

#[test]
fn on_a_definitions_head_every_preset_takes_that_definition() {
    let project = Project::new(&[("a.go", GO), ("a.py", PYTHON)]);
    let mut editor = Editor::start(&project, profiles::panel());
    editor.edit("a.go");
    editor.edit("a.py");

    for (path, text, width, lines, name) in [
        ("a.go", "func", 0, [4, 8], "Next"),
        ("a.go", "unc", 1, [4, 8], "Next"),
        ("a.go", "Next(", 4, [4, 8], "Next"),
        ("a.go", "goes", 0, [3, 8], "Next"),
        ("a.go", "Count", 0, [4, 8], "Count"),
        ("a.go", "\n\tstep", 0, [4, 8], "Next"),
        ("a.go", "step", 0, [7, 7], "step"),
        ("a.py", "async", 0, [3, 4], "load"),
        ("a.py", "   async", 0, [3, 4], "load"),
        ("a.py", "cached", 0, [2, 4], "cached"),
        ("a.py", "class", 0, [1, 4], "A"),
    ] {
        for preset in ["explain", "why", "usage"] {
            let answer = ask(&mut editor, path, text, width, preset);
            let selection = &answer["selection"];
            assert_eq!([&selection["start_line"], &selection["end_line"]], lines, "{text}");
            if preset == "usage" {
                assert_eq!(answer["question"], format!("Where is `{name}` used?"), "{text}");
            }
        }
    }
}

#[test]
fn why_on_a_functions_name_tells_what_changed_its_body() {
    let project = Project::new(&[("a.go", GO)]);
    project.commit("Start");
    project.write("a.go", GO.replace("c.index++", "c.index += 2"));
    project.commit("Skip every other one");

    let mut editor = Editor::start(&project, profiles::panel());
    editor.edit("a.go");
    editor.pick("a.go", "Next(", "Why is it this way?");
    assert_holds(&editor.event("answer")["answer"]["text"], "Skip every other one");
}
