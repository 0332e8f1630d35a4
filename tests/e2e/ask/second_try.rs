//! A model that reads nothing still gets code.

use serde_json::json;

use super::*;
use crate::support::model::Protocol;

const ASKED: &str = "How does the shop decide that an order ships free, and who is told?";

/// No passage holds enough of the question to be in the first request.
fn shipping() -> Project {
    let steps: String = (1..30).map(|n| format!("    step({n})\n")).collect();
    let function = |name: &str, last: &str| format!("def {name}(order):\n{steps}    {last}\n");
    Project::new(&[
        ("shop/free.py", &function("ships_free", "return order.total > 4900")),
        ("shop/mail.py", &function("decide_who_is_told", "return order.buyer")),
    ])
}

#[test]
fn an_answer_from_the_leads_alone_is_asked_for_again_with_the_best_code() {
    for guess in ["Orders over $100 do.", "Orders over $100 do (free.py:3)."] {
        let (project, model) = scripted(shipping(), [says(guess), says("Over 4900 (free.py:31).")]);
        let answer = project.ask(ASKED);

        assert!(!model.request(0).text().contains("4900"));
        assert_holds(&model.request(1).new_text(), &["31\t    return order.total > 4900"]);
        assert_eq!(cited(&answer), ["shop/free.py:31-31 verified"]);
    }
}

#[test]
fn it_is_asked_only_once_and_only_about_the_code() {
    let (project, model) = scripted(shipping(), [says("No idea."), says("None."), says("Hello.")]);
    assert_eq!(project.ask(ASKED)["text"], "None.");
    assert_eq!(project.ask("Hello there, good morning!")["text"], "Hello.");
    assert_eq!(model.requests().len(), 3);
}

#[test]
fn a_model_whose_server_says_that_it_cannot_call_tools_gets_the_code_at_once() {
    let properties = json!({
        "default_generation_settings": {"n_ctx": 16384},
        "chat_template_caps": {"supports_tool_calls": false},
    });
    let model = FakeModel::script([says("Over 4900 (free.py:31).")])
        .speaking(Protocol::Chat)
        .describing("/v1/models", json!({"data": [{"id": "scripted", "owned_by": "llamacpp"}]}))
        .describing("/props", properties);
    let answer = shipping().with_env(model.env()).ask(ASKED);

    assert!(model.request(0).tool_names().is_empty());
    assert_eq!(cited(&answer), ["shop/free.py:31-31 verified"]);
}
