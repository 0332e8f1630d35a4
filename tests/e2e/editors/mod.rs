//! Journeys through real editors. `.ci/editors` installs the editors and runs these.
//!
//! Each journey is a script in its editor's own language, which fails by its exit code.

mod stage;

use stage::{NEOVIMS, Stage};

fn in_each_neovim(journey: &str) {
    for neovim in NEOVIMS {
        Stage::new().neovim(neovim, &format!("tests/e2e/editors/nvim/{journey}.lua"));
    }
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_answers_locally_until_a_model_is_chosen() {
    in_each_neovim("first_run");
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_asks_hovers_jumps_and_sees_a_note_go_stale() {
    in_each_neovim("citations");
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_streams_cancels_replies_and_reopens() {
    in_each_neovim("conversation");
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_knows_the_cursor_completes_folds_copies_and_searches() {
    in_each_neovim("reading");
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_reviews_accepts_undoes_and_rejects() {
    in_each_neovim("review");
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_undoes_a_formatted_change_and_reports_a_failed_save() {
    in_each_neovim("undo");
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_keeps_seen_text_running_threads_and_threads_over_new_folders() {
    in_each_neovim("threads");
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_shows_light_citations_excerpts_mending_and_remarks() {
    in_each_neovim("answers");
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_walks_a_note() {
    in_each_neovim("tour");
}

#[test]
#[ignore = "needs Neovim and lua-language-server"]
fn neovim_shares_a_buffer_with_its_real_language_server() {
    in_each_neovim("second_server");
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_survives_bad_input() {
    in_each_neovim("bad_input");
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_installs_as_documented() {
    Stage::new().neovim("nvim-0.12", "tests/e2e/editors/nvim/install.lua");
}

#[test]
#[ignore = "needs code-server, Chromium and the packaged extension"]
fn vscode_runs_the_whole_journey() {
    Stage::new().node("tests/e2e/editors/vscode/main.mjs");
}

#[test]
#[ignore = "needs code-server, Chromium and the packaged extension"]
fn vscode_undoes_a_formatted_change_and_reports_a_failed_save() {
    Stage::new().node("tests/e2e/editors/vscode/undo.mjs");
}

#[test]
#[ignore = "needs code-server, Chromium and the packaged extension"]
fn vscode_keeps_seen_text_running_threads_and_threads_over_new_folders() {
    Stage::new().node("tests/e2e/editors/vscode/threads.mjs");
}

#[test]
#[ignore = "needs code-server, Chromium and the packaged extension"]
fn vscode_answers_with_the_editors_own_model() {
    Stage::new().node("tests/e2e/editors/vscode/editor-model.mjs");
}

#[test]
#[ignore = "needs code-server, Chromium and the packaged extension"]
fn vscode_starts_the_mcp_server_with_the_users_excludes() {
    Stage::new().node("tests/e2e/editors/vscode/mcp.mjs");
}

#[test]
#[ignore = "needs code-server, Chromium and the packaged extension"]
fn vscode_walks_a_note() {
    Stage::new().node("tests/e2e/editors/vscode/tour.mjs");
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_asks_at_a_version_and_explains_a_change() {
    in_each_neovim("versions");
}

#[test]
#[ignore = "needs code-server, Chromium and the packaged extension"]
fn vscode_asks_at_a_version_and_explains_a_change() {
    Stage::new().node("tests/e2e/editors/vscode/versions.mjs");
}

#[test]
#[ignore = "needs Helix and tmux"]
fn helix_asks_jumps_reviews_and_applies() {
    Stage::new().node("tests/e2e/editors/helix.mjs");
}

#[test]
#[ignore = "needs Emacs"]
fn eglot_asks_jumps_reviews_and_applies() {
    Stage::new().emacs("tests/e2e/editors/emacs.el");
}
