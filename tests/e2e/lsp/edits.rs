use serde_json::{Value, json};

use super::editor::Editor;
use super::*;
use crate::support::client::range;
use crate::support::model::calls;

const FILE: &str = "src/config.py";

/// A model that proposes raising the timeout each time it is asked.
fn proposing() -> (Project, FakeModel) {
    let model = FakeModel::respond(|request| match request.results().is_empty() {
        true => calls("edit_file", json!({"path": FILE, "old": "= 30", "new": "= 60"})),
        false => says("Proposed."),
    });
    (project().with_env(model.env()), model)
}

fn propose(editor: &mut Editor) -> Value {
    let answer = editor.ask("Raise the timeout");
    json!({"thread": answer["thread"], "proposal": answer["proposals"][0]["id"]})
}

fn status(editor: &mut Editor, proposal: &Value) -> Value {
    editor.command("askbase.review", proposal.clone()).unwrap()["status"].take()
}

#[test]
fn an_edit_carries_the_buffers_version_or_none_and_writes_nothing() {
    for changes in [None, Some(3)] {
        let (project, _model) = proposing();
        let mut editor = Editor::start(&project, profiles::vscode());
        if let Some(changes) = changes {
            editor.edit(FILE);
            (0..changes).for_each(|_| editor.replace(FILE, "", "# typed\n"));
        }
        let proposal = propose(&mut editor);
        let (result, edit) = editor.apply(proposal).unwrap();
        assert_eq!(edit["documentChanges"][0]["textDocument"]["version"], json!(changes));
        assert_eq!(result["proposals"][0]["status"], "accepted");
        assert!(editor.text(FILE).ends_with(&CONFIG.replace("= 30", "= 60")));
        assert_eq!(project.read(FILE), CONFIG);
    }
}

#[test]
fn an_edit_is_rebased_over_a_change_on_disk_and_refused_on_a_conflict() {
    let (project, _model) = proposing();
    let mut editor = Editor::start(&project, profiles::helix());
    let proposal = propose(&mut editor);
    project.write(FILE, CONFIG.replace("= 30", "= 45"));
    assert!(editor.apply(proposal.clone()).unwrap_err().message.contains("has changed"));
    assert_holds(
        &editor.command("askbase.review", proposal.clone()).unwrap()["conflict"],
        "has changed",
    );

    project.write(FILE, format!("# above\n{CONFIG}"));
    let review = editor.command("askbase.review", proposal.clone()).unwrap();
    editor.apply(proposal.clone()).unwrap();
    assert_eq!(editor.text(FILE), format!("# above\n{}", CONFIG.replace("= 30", "= 60")));
    assert_eq!(review["after"], editor.text(FILE));
    assert!(editor.apply(proposal).unwrap_err().message.contains("already been applied"));
}

#[test]
fn odd_text_is_edited_exactly_in_each_encoding() {
    let texts =
        ["😀 = 1\r\né😀 = 30 # 😀", "\u{feff}😀 = 30\nx\n", "a\n\n😀\u{2028}\u{c} = 30\r\n\r\n"];
    for encoding in ["utf-8", "utf-16", "utf-32"] {
        let (project, _model) = proposing();
        let mut editor = Editor::start(&project, profiles::counting_in(encoding));
        for text in texts {
            editor.edit_as(FILE, text);
            editor.replace(FILE, " = 30", "😀 = 30");
            let expected = editor.text(FILE).replace("= 30", "= 60");
            let proposal = propose(&mut editor);
            editor.apply(proposal).unwrap();
            assert_eq!(editor.text(FILE), expected, "{encoding}");
        }
    }
}

#[test]
fn a_lone_cr_stays_inside_its_line_for_the_editors_that_keep_it_there() {
    let (project, _model) = proposing();
    let mut editor = Editor::start(&project, profiles::neovim());
    editor.edit_as(FILE, "a\rb\nc = 30\nd\n");
    editor.replace(FILE, "d", "e");
    let proposal = propose(&mut editor);
    editor.apply(proposal).unwrap();
    assert_eq!(editor.text(FILE), "a\rb\nc = 60\ne\n");
}

#[test]
fn a_file_whose_lines_end_in_cr_is_edited_only_once_the_editor_has_shown_how_it_reads_it() {
    let (project, _model) = proposing();
    project.write(FILE, "a\rc = 30\rd\r");
    let mut editor = Editor::start(&project, profiles::neovim());
    let proposal = propose(&mut editor);
    assert!(editor.apply(proposal.clone()).unwrap_err().message.contains("open it"));

    editor.edit(FILE);
    let uri = editor.uri(FILE);
    editor.change(&uri, 1, range((0, 0), (0, 0)), "first\r");
    editor.send_command("askbase.apply", proposal);
    let request = editor.take(|message| message["method"] == "workspace/applyEdit");
    assert_eq!(
        request["params"]["edit"]["documentChanges"][0]["edits"],
        json!([{"range": range((2, 0), (3, 0)), "newText": "c = 60\r"}])
    );
}

#[test]
fn an_editors_word_is_not_taken_for_the_text() {
    let (project, _model) = proposing();
    let mut editor = Editor::start(&project, profiles::panel());
    editor.edit(FILE);
    let proposal = propose(&mut editor);
    let id = editor.send_command("askbase.apply", proposal.clone());
    let request = editor.take(|message| message["method"] == "workspace/applyEdit");
    editor.reply(&request, json!({"applied": true}));
    assert_eq!(editor.response(id).unwrap()["proposals"][0]["status"], "pending");

    editor.replace(FILE, "= 30", "= 60");
    assert_eq!(editor.next("askbase/changed")["thread"], proposal["thread"]);
    assert_eq!(status(&mut editor, &proposal), "accepted");
}

#[test]
fn an_edit_to_a_buffer_that_the_server_cannot_see_is_not_sent_twice() {
    let (project, _model) = proposing();
    let mut editor = Editor::start(&project, profiles::helix());
    let proposal = propose(&mut editor);
    let ids = [(); 2].map(|()| editor.send_command("askbase.apply", proposal.clone()));
    let request = editor.take(|message| message["method"] == "workspace/applyEdit");
    editor.reply(&request, json!({"applied": true}));
    editor.response(ids[0]).unwrap();
    assert!(editor.response(ids[1]).unwrap_err().message.contains("sent to the editor already"));

    project.write(FILE, CONFIG.replace("= 30", "= 60"));
    assert!(editor.apply(proposal.clone()).unwrap_err().message.contains("already been applied"));
    assert_eq!(status(&mut editor, &proposal), "accepted");
}

#[test]
fn a_discarded_edit_can_be_applied_later_and_a_rejected_one_cannot() {
    let (project, _model) = proposing();
    let mut editor = Editor::start(&project, profiles::vscode());
    let (discarded, rejected) = (propose(&mut editor), propose(&mut editor));
    assert_eq!(editor.command("askbase.reject", rejected.clone()), Ok(json!({"run": null})));
    assert!(editor.apply(rejected).unwrap_err().message.contains("declined"));

    let id = editor.send_command("askbase.apply", discarded.clone());
    let request = editor.take(|message| message["method"] == "workspace/applyEdit");
    editor.reply(&request, json!({"applied": false}));
    assert_eq!(editor.response(id).unwrap()["proposals"][0]["status"], "pending");
    assert_eq!(editor.apply(discarded).unwrap().0["proposals"][0]["status"], "accepted");
}

#[test]
fn a_new_file_and_an_edit_go_together_in_the_form_that_each_editor_takes() {
    let expected = [
        (true, Some(true)),
        (true, None),
        (true, None),
        (false, None),
        (true, None),
        (false, None),
    ];
    let all = profiles::ALL.into_iter().chain([profiles::panel, profiles::bare]);
    for (profile, (creates, confirms)) in all.zip(expected) {
        let both = calls("write_note", json!({"path": "notes/deep/new.md", "text": "# New\n"}))
            .and_calls("edit_file", json!({"path": FILE, "old": "= 30", "new": "= 60"}));
        let (project, _model) = scripted([both, says("Proposed.")]);
        let mut editor = Editor::start(&project, profile());
        let thread = editor.ask("Write it down")["thread"].take();
        assert!(!project.root.join("notes").exists());

        let (result, edit) = editor.apply(json!({"thread": thread})).unwrap();
        assert!(project.root.join("notes/deep").is_dir());
        assert_eq!(editor.text("notes/deep/new.md"), "# New\n");
        let proposals = result["proposals"].as_array().unwrap();
        assert!(proposals.iter().all(|it| it["status"] == "accepted"), "{result}");
        assert_eq!(edit["documentChanges"][0]["kind"] == "create", creates);
        assert_eq!(edit["changeAnnotations"]["askbase"]["needsConfirmation"].as_bool(), confirms);
        assert_eq!(edit.to_string().contains("annotationId"), confirms.is_some());
    }
}

#[test]
fn a_file_that_appeared_since_the_proposal_is_never_emptied() {
    let (project, _model) =
        scripted([calls("write_note", json!({"path": "a.md", "text": "# New\n"})), says("Done.")]);
    let mut editor = Editor::start(&project, profiles::neovim());
    let thread = editor.ask("Write it down")["thread"].take();
    project.write("notes/a.md", "mine\n");
    assert!(editor.apply(json!({"thread": thread})).unwrap_err().message.contains("has appeared"));
}

#[test]
fn a_line_with_bytes_that_are_not_text_is_never_rewritten() {
    let (project, _model) = proposing();
    let mut editor = Editor::start(&project, profiles::neovim());
    let document =
        json!({"uri": editor.uri(FILE), "languageId": "", "version": 0, "text": "caf§ = 30\n"});
    let open = json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": document}});
    let open = open.to_string();
    let (before, after) = open.split_once('§').unwrap();
    editor.send_body([before.as_bytes(), b"\xe9", after.as_bytes()].concat());
    let proposal = propose(&mut editor);
    assert!(editor.apply(proposal).unwrap_err().message.contains("not text"));
}

#[test]
fn an_undone_edit_is_pending_again_and_can_be_applied_again() {
    let (project, _model) = proposing();
    let mut editor = Editor::start(&project, profiles::panel());
    editor.edit(FILE);
    let proposal = propose(&mut editor);
    editor.apply(proposal.clone()).unwrap();
    editor.next("askbase/changed");

    editor.replace(FILE, "= 60", "= 30");
    editor.next("askbase/changed");
    let thread = editor.command("askbase.thread", proposal.clone()).unwrap();
    assert_eq!(thread["answers"][0]["proposals"][0]["status"], "pending");
    assert_eq!(editor.apply(proposal).unwrap().0["proposals"][0]["status"], "accepted");
}

#[test]
fn a_proposal_that_could_not_be_stored_is_still_applied() {
    let (project, _model) = proposing();
    std::fs::write(project.home.join("data"), "not a folder").unwrap();
    let mut editor = Editor::start(&project, profiles::vscode());
    let proposal = propose(&mut editor);
    assert_eq!(editor.apply(proposal).unwrap().0["proposals"][0]["status"], "accepted");
    assert_eq!(editor.text(FILE), CONFIG.replace("= 30", "= 60"));
}

#[test]
fn a_proposal_from_before_a_question_back_is_offered_once() {
    let (project, _model) = scripted([
        calls("edit_file", json!({"path": FILE, "old": "= 30", "new": "= 60"})),
        calls("ask_user", json!({"question": "Anything else?"})),
        says("Done."),
    ]);
    let mut editor = Editor::start(&project, profiles::helix());
    editor.edit(FILE);
    let thread = editor.ask("Raise the timeout")["thread"].take();
    editor.command("askbase.ask", json!({"thread": thread, "question": "No"})).unwrap();

    let titles = editor.titles(FILE, "= 30", 1);
    assert_eq!(titles.iter().filter(|title| title.starts_with("Apply")).count(), 1, "{titles:?}");
}

#[test]
fn a_proposal_is_refused_once_git_has_moved_its_open_file() {
    let (project, _model) = proposing();
    project.commit("Start");
    let mut editor = Editor::start(&project, profiles::vscode());
    editor.edit(FILE);
    let proposal = propose(&mut editor);
    project.git(&["mv", FILE, "src/settings.py"]);

    let refusal = format!("{:?}", editor.command("askbase.apply", proposal).unwrap_err());
    assert!(refusal.contains("deleted") && !project.root.join(FILE).exists(), "{refusal}");
}
