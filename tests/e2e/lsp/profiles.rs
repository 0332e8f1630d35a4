//! What each real editor says at `initialize`, cut down to what askbase reads.

use serde_json::{Value, json};

pub const ALL: [fn() -> Value; 4] = [vscode, neovim, helix, eglot];

/// With no extension of ours.
pub fn vscode() -> Value {
    let edits = json!({"documentChanges": true, "resourceOperations": ["create"], "changeAnnotationSupport": {}});
    let window =
        json!({"workDoneProgress": true, "showDocument": {"support": true}, "showMessage": {}});
    profile("code-server", "utf-16", "markdown", edits, window)
}

/// With no plugin.
pub fn neovim() -> Value {
    let window =
        json!({"workDoneProgress": true, "showDocument": {"support": true}, "showMessage": {}});
    profile("Neovim", "utf-8", "markdown", json!({"resourceOperations": ["create"]}), window)
}

pub fn helix() -> Value {
    let edits = json!({"documentChanges": true, "resourceOperations": ["create"]});
    profile("helix", "utf-8", "markdown", edits, json!({"workDoneProgress": true}))
}

pub fn eglot() -> Value {
    let window = json!({"workDoneProgress": true, "showDocument": {"support": true}});
    profile("Eglot", "utf-32", "plaintext", json!({"documentChanges": true}), window)
}

/// VS Code with our extension.
pub fn panel() -> Value {
    let mut profile = vscode();
    profile["initializationOptions"] = json!({"panel": true, "askbase": {}});
    profile
}

/// A client that offers nothing at all.
pub fn bare() -> Value {
    json!({"capabilities": {}})
}

pub fn counting_in(encoding: &str) -> Value {
    let mut profile = vscode();
    profile["capabilities"]["general"]["positionEncodings"] = json!([encoding]);
    profile
}

fn profile(name: &str, encoding: &str, hover: &str, edits: Value, window: Value) -> Value {
    json!({
        "clientInfo": {"name": name},
        "capabilities": {
            "general": {"positionEncodings": [encoding, "utf-16"]},
            "textDocument": {
                "hover": {"contentFormat": [hover]},
                "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
            },
            "workspace": {"applyEdit": true, "configuration": true, "workspaceEdit": edits},
            "window": window,
        },
    })
}
