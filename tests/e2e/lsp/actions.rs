use serde_json::json;

use super::editor::Editor;
use super::*;
use crate::support::client::range;
use crate::support::model::calls;

const ASKING: &str = "x = 1\n# ask: What is the default request timeout?\n";

#[test]
fn ordinary_code_gets_no_lightbulb() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::vscode());
    editor.edit_as(
        "a.py",
        "price = 1\nask: float = 0.0\n# task: one\nf()  # ask: why f?\n<!-- ask: what is it -->\n",
    );
    for ordinary in ["price", "float", "task"] {
        assert_eq!(editor.titles("a.py", ordinary, 2), [""; 0]);
    }
    assert_eq!(editor.titles("a.py", "f()", 2), ["Ask “why f?”"]);
    assert_eq!(editor.titles("a.py", "<!--", 2), ["Ask “what is it”"]);
    assert_eq!(
        editor.titles("a.py", "price", 1),
        ["Explain", "Where is this used?", "Why is it this way?"]
    );
    let mut usage = editor.actions("a.py", "rice", 1)[1]["command"]["arguments"][0].take();
    usage["background"] = false.into();
    assert_eq!(editor.command("askbase.ask", usage).unwrap()["question"], "Where is `price` used?");

    let context = json!({"diagnostics": [], "only": ["source.organizeImports", "quickfix"]});
    let on_save = json!({"textDocument": {"uri": editor.uri("a.py")}, "range": range((0, 0), (4, 0)), "context": context});
    assert_eq!(editor.request("textDocument/codeAction", on_save), Ok(json!(null)));
}

#[test]
fn a_client_without_action_literals_gets_commands() {
    let project = project();
    let mut editor = Editor::start(&project, profiles::bare());
    editor.edit("src/client.py");
    assert_eq!(editor.actions("src/client.py", "fetch", 1)[0]["command"], "askbase.ask");
}

#[test]
fn a_panel_hears_of_runs_that_code_actions_start_and_is_shown_no_file() {
    let (project, _model) = scripted([cites_the_timeout()]);
    let mut editor = Editor::start(&project, profiles::panel());
    editor.edit_as("a.py", ASKING);
    editor.pick("a.py", "ask:", "Ask “What");
    assert_eq!(
        editor.event("asked")["selection"],
        json!({"path": "a.py", "start_line": 2, "end_line": 2})
    );
    assert_eq!(editor.event("answer")["answer"]["stop"], "complete");
    editor.pick("a.py", "ask:", "Save as note");
    let review = editor.next("askbase/show");
    assert_eq!((&review["type"], &review["before"]), (&json!("review"), &json!(null)));
    assert!(editor.inbox.iter().all(|message| message["method"] != "window/showDocument"));
}

#[test]
fn helix_and_eglot_make_the_whole_journey_through_code_actions() {
    for profile in [profiles::helix, profiles::eglot] {
        let edit = |new: &str| {
            calls("edit_file", json!({"path": "src/config.py", "old": "RETRIES = 3", "new": new}))
        };
        let (project, model) = scripted([
            calls(
                "ask_user",
                json!({"question": "Which one?", "options": ["client: ours", "server: theirs"]}),
            ),
            calls("ask_user", json!({"question": "In what unit?"})),
            cites_the_timeout(),
            edit("RETRIES = 4"),
            says("Proposed."),
            edit("RETRIES = 5"),
            says("Proposed again."),
        ]);
        let mut editor = Editor::start(&project, profile());
        editor.edit_as("a.py", ASKING);
        let mut act = |written: Option<(&str, &str)>, title: &str| {
            written.inspect(|(old, new)| editor.replace("a.py", old, new));
            editor.pick("a.py", "ask:", title);
            let page = editor.shown();
            editor.text(&page).to_owned()
        };
        assert!(act(None, "Ask “What").contains("Which one?"));
        assert!(act(None, "Reply “client").contains("In what unit?"));
        assert!(act(Some((QUESTION, "seconds")), "as the reply").contains("half a minute"));
        assert_eq!(act(None, "Go to src/config.py:4"), CONFIG);
        assert!(
            act(Some(("seconds", "Retry more")), "as a follow-up")
                .contains("A change to src/config.py waits")
        );
        assert!(act(None, "Review the change").contains("-RETRIES = 3\n+RETRIES = 4\n"));
        assert!(
            act(Some(("Retry more", "even more")), "with this comment").contains("Proposed again.")
        );
        assert!(
            model.request(1).text().contains("client: ours")
                && model.request(5).text().contains("even more")
        );

        editor.pick("a.py", "x = 1", "Apply the change");
        editor.accept_edit();
        let edited = editor.shown();
        assert_eq!(editor.text(&edited), CONFIG.replace("= 3\n", "= 5\n"));
        assert_holds(&editor.next("window/showMessage")["message"], "save src/config.py");
        assert!(editor.titles("a.py", "x = 1", 1).iter().all(|title| !title.contains("change")));
    }
}

#[test]
fn a_web_search_is_approved_for_exactly_the_query_that_was_shown() {
    let search = |query: &str| calls("search_web", json!({"query": query}));
    let (project, model) =
        scripted([search("first query"), search("second query"), says("No web, then.")]);
    let engine = FakeModel::script([]).describing("/search", json!({"results": []}));
    let project = project
        .with_env([("ASKBASE_WEB", "true".into()), ("ASKBASE_SEARXNG_URL", engine.base_url())]);
    let mut editor = Editor::start(&project, profiles::helix());
    editor.edit_as("a.py", ASKING);
    editor.pick("a.py", "ask:", "Ask “What");
    let page = editor.shown();
    let stale_menu = editor.actions(&page, "#", 1);
    assert!(engine.lookups().is_empty());

    editor.pick(&page, "#", "Allow the web search for “first query”");
    let page = editor.shown();
    editor.request("workspace/executeCommand", stale_menu[0]["command"].clone()).unwrap();
    assert_holds(&editor.next("window/showMessage")["message"], "the reply was not sent");
    editor.pick(&page, "#", "Refuse the web search");
    editor.shown();
    assert_eq!((engine.lookups().len(), model.requests().len()), (1, 3));
}

#[test]
fn an_editor_that_can_prompt_is_asked_for_the_reply() {
    let options = json!({"question": "Which [one](command:x)?", "options": ["client", "server"]});
    let (project, model) = scripted([calls("ask_user", options), cites_the_timeout()]);
    let mut editor = Editor::start(&project, profiles::neovim());
    editor.command("askbase.ask", json!(QUESTION)).unwrap();
    let prompt = editor.take(|message| message["method"] == "window/showMessageRequest");
    assert_eq!(prompt["params"]["message"], "askbase: Which [one] (command:x)?");
    editor.reply(&prompt, prompt["params"]["actions"][1].clone());
    assert_eq!(model.request(1).results()[0].text, "server");
}

#[test]
fn a_run_can_be_cancelled_by_an_action() {
    let (project, model) = scripted([says("It is").stalled()]);
    let mut editor = Editor::start(&project, profiles::helix());
    editor.edit("src/client.py");
    editor.pick("src/client.py", "fetch", "Explain");
    model.request(0);
    editor.pick("src/client.py", "fetch", "Cancel");
    assert_eq!(editor.next("window/showMessage")["message"], "askbase: cancelled");
}

#[test]
fn the_questions_come_first_and_no_two_rows_read_alike() {
    let edit =
        || calls("edit_file", json!({"path": "src/config.py", "old": "= 30", "new": "= 60"}));
    let (project, _model) = scripted([edit(), cites_the_timeout(), edit(), cites_the_timeout()]);
    let mut editor = Editor::start(&project, profiles::panel());
    editor.edit("src/client.py");
    editor.ask_about("src/client.py", "return", QUESTION);
    editor.ask_about("src/client.py", "return", QUESTION);

    let titles = editor.titles("src/client.py", "return", 1);
    assert_eq!(titles[..3], ["Explain", "Where is this used?", "Why is it this way?"]);
    assert_eq!(titles.last().unwrap(), "Go to src/config.py:4");
    assert_eq!(titles.iter().filter(|it| it.starts_with("Apply")).count(), 2);
    assert_eq!(std::collections::HashSet::<_>::from_iter(&titles).len(), titles.len());
}
