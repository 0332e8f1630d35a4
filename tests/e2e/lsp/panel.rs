//! What the server works out for a client's panel.

use serde_json::{Value, json};

use super::editor::Editor;
use super::*;
use crate::support::model::calls;

/// The steps that a client holds after it has done as `docs/protocol.md` says.
fn steps(editor: &Editor) -> Vec<Value> {
    let mut steps: Vec<Value> = Vec::new();
    for message in editor.inbox.iter().filter(|it| it["method"] == "askbase/event") {
        let (event, activity) = (&message["params"]["event"], &message["params"]["activity"]);
        if let Some(keep) = activity["keep"].as_u64() {
            steps.truncate(keep as usize);
            steps.extend(activity["steps"].as_array().unwrap().clone());
        } else if event["type"] == "text" {
            let text = &mut steps.last_mut().unwrap()["text"];
            *text = [text.as_str().unwrap(), event["text"].as_str().unwrap()].concat().into();
        }
    }
    steps
}

#[test]
fn events_add_up_to_the_calls_and_the_text_that_stands() {
    let reads = calls("read_file", json!({"path": "src/config.py"}))
        .and_calls("read_file", json!({"path": "absent.py"}));
    let (project, _model) =
        scripted([reads, says("It is in src/config.py:99."), cites_the_timeout()]);
    let mut editor = Editor::start(&project, profiles::panel());
    let answer = editor.ask(QUESTION);

    let steps = steps(&editor);
    let field = |kind: &str, name: &str| -> Vec<_> {
        steps.iter().filter(|it| it["type"] == kind).map(|it| it[name].clone()).collect()
    };
    assert_eq!(field("call", "outcome"), ["ok", "failed"]);
    // The first answer stays, marked, until the mended one replaces it.
    assert_eq!(field("text", "text"), ["It is in src/config.py:99."]);
    let mending = editor.take(|it| it["params"]["event"]["type"] == "mending");
    assert_holds(&mending["params"]["activity"]["mending"], "Mending citations");
    assert_holds(&answer["text"], "half a minute");
}

#[test]
fn a_citation_comes_with_its_standing() {
    let (project, _model) = scripted([cites_the_timeout()]);
    let mut editor = Editor::start(&project, profiles::panel());
    let thread = json!({"thread": editor.ask(QUESTION)["thread"]});
    let mut citation = || {
        let cited = &editor.command("askbase.thread", thread.clone()).unwrap()["answers"][0]["citations"]
            [0];
        json!([cited["standing"]["kind"], cited["standing"]["words"], cited["opens"]])
    };

    assert_eq!(citation(), json!(["verified", "verified", true]));
    project.write("src/config.py", CONFIG.replace("30", "60"));
    assert_eq!(citation(), json!(["stale", "stale: changed", true]));
    std::fs::remove_file(project.root.join("src/config.py")).unwrap();
    assert_eq!(citation(), json!(["stale", "stale: gone", false]));
}
