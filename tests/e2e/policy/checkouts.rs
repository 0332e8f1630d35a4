//! The policy on real machines: other version control systems, linked work trees, and file systems
//! that spell a name in more than one way.

use serde_json::json;

use super::*;
use crate::support::model::{FakeModel, calls, says};

#[test]
fn exclude_ignores_case_and_the_encoding_of_accents() {
    let hidden = ["Private/a.txt", "Dump.SQL", "DONNÉES/b.txt", "cafe\u{301}/c.txt", "src/Keys/d"];
    let project = project_of(&hidden);
    project.write("open.txt", "needle\n");
    let patterns = r#"exclude = ["private/", "*.sql", "données/", "café/", "/SRC/keys"]"#;
    project.write(".askbase.toml", patterns);
    assert_eq!(visible(&project, "."), ["open.txt"]);
}

#[test]
fn no_systems_store_is_read() {
    let stores = [".svn/pristine/a", ".hg/shelved/b", "lib/.jj/c", ".SL/d", "_darcs/e", "RCS/f,v"];
    let project = project_of(&stores);
    project.write("cvs/open.txt", "needle\n");
    assert_eq!(visible(&project, "."), ["cvs/open.txt"]);
}

#[test]
fn the_rules_at_the_top_of_any_checkout_hold_from_a_folder_in_it() {
    for store in [".jj", ".hg", ".svn", ".sl"] {
        let project = Project::new(&[
            (".askbase.toml", "exclude = [\"app/private/\"]"),
            (".gitignore", "*.log\n"),
            ("app/private/a.txt", "needle\n"),
            ("app/b.log", "needle\n"),
            ("app/open.txt", "needle\n"),
        ]);
        project.write(&format!("{store}/format"), "1\n");
        assert_eq!(visible(&project, "app"), ["open.txt"], "{store}");
    }
}

#[test]
fn an_enclosing_work_trees_rules_hold_too() {
    for (store, ignored) in [(".jj", ""), (".svn", ""), (".hg", "inner/"), (".git", "inner/")] {
        let project = project_of(&["inner/app/a.sql", "inner/app/b.log", "inner/app/open.txt"]);
        project.write(".askbase.toml", "exclude = [\"*.sql\"]");
        project.write(".gitignore", ignored);
        project.write("inner/.gitignore", "*.log\n");
        project.write(&format!("inner/{store}/format"), "1\n");
        assert_eq!(visible(&project, "inner/app"), ["open.txt"], "{store}");
    }
}

#[test]
fn a_linked_work_tree_is_left_out_unless_it_is_opened() {
    let project = project_of(&["a.txt"]);
    project.commit("Start");
    project.git(&["worktree", "add", ".agents/one"]);
    project.git(&["worktree", "add", "two"]);
    project.git(&["init", "library"]);
    project.write("library/b.txt", "needle\n");
    assert_eq!(visible(&project, "."), ["a.txt", "library/b.txt"]);

    project.write(".askbase.toml", "exclude = [\".agents/\"]");
    assert_eq!(visible(&project, ".agents/one"), ["a.txt"]);
}

#[test]
fn a_decomposed_name_is_read_and_cited_by_its_usual_spelling() {
    let (stored, typed) = ("re\u{301}sume\u{301}/cafe\u{301}.py", "résumé/café.py");
    for revision in [&[][..], &["--rev", "HEAD"]] {
        let model = FakeModel::script([
            calls("read_file", json!({"path": typed})),
            says(format!("It is 3 ({typed}:1), as café.py:1 says.")),
        ]);
        let project = project_of(&[]).with_env(model.env());
        project.write(stored, "CUPS = 3\n");
        project.commit("Start");

        let answer = project.run(&[&["ask", "--json", "How many?"], revision].concat()).json();
        assert_eq!(answer["citations"].as_array().unwrap().len(), 1, "{answer}");
        assert_eq!(answer["citations"][0]["status"], "verified", "{answer}");
    }
}
