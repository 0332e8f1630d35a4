//! `askbase search`: its flags, its output and its refusals.

use serde_json::json;

use super::*;

fn project() -> Project {
    Project::new(&[
        ("a.py", "Timeout = 1\ntimeouts = a.b\n"),
        ("lib/b.rs", "let timeout = 2;\n"),
        ("logo.png", "timeout\0"),
    ])
}

#[test]
fn flags_mean_what_ripgrep_s_do_with_and_without_an_index() {
    let cases: [(&[&str], &str); 7] = [
        (&["timeout"], "a.py:2:timeouts = a.b\nlib/b.rs:1:let timeout = 2;\n"),
        (&["-iw", "timeout"], "a.py:1:Timeout = 1\nlib/b.rs:1:let timeout = 2;\n"),
        (&["-F", "."], "a.py:2:timeouts = a.b\n"),
        (&[r"^\w+ = \d$"], "a.py:1:Timeout = 1\n"),
        (&["-g", "*.rs", "timeout"], "lib/b.rs:1:let timeout = 2;\n"),
        (&["-g", "!lib", "timeout"], "a.py:2:timeouts = a.b\n"),
        (&["-g", "lib/**", "-g", "!*.py", "="], "lib/b.rs:1:let timeout = 2;\n"),
    ];
    let project = project();
    for _ in 0..2 {
        cases
            .iter()
            .for_each(|(args, expected)| assert_eq!(search(&project, args), *expected, "{args:?}"));
        index(&project);
    }
}

#[test]
fn no_match_says_what_was_searched_and_skipped() {
    let run = project().run(&["search", "absent"]);
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    assert_eq!(run.stderr, "askbase: no matches: searched 2 files; skipped 1 binary (logo.png)\n");
    let found = project().run(&["search", "--json", "-w", "timeout"]).json();
    assert_eq!(
        found["matches"],
        json!([{"path": "lib/b.rs", "line": 1, "text": "let timeout = 2;"}])
    );
}

#[test]
fn how_a_file_was_saved_changes_no_match() {
    let utf16: Vec<u8> = "\u{feff}größe\r\nend".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        ["größe\nend\n".into(), "größe\rend".into(), "\u{feff}größe\r\nend\r\n".into(), utf16]
    {
        let project = Project::new(&[]);
        project.write("a.txt", bytes);
        for _ in 0..2 {
            assert_eq!(search(&project, &["-i", "^(GRÖßE|end)$"]), "a.txt:1:größe\na.txt:2:end\n");
            index(&project);
        }
    }
}

#[test]
fn a_bad_pattern_is_refused_in_one_line() {
    let project = project();
    project.run(&["search", "a("]).assert_refused("unclosed group");
    project.run(&["search", r"(\w{900}){900}"]).assert_refused("size limit");
    project.run(&["search", &"a".repeat(20_000)]).assert_refused("16 KB");
    project.run(&["search", "a\nb"]).assert_refused("one line");
    project.run(&["search", "-g", "a{", "x"]).assert_refused("globs are as in");
}

#[test]
fn whether_a_pattern_fits_a_secret_never_shows() {
    let project = Project::new(&[("a.txt", &format!("key ghp_{}\n", "Z".repeat(36)))]);
    assert_eq!(search(&project, &["ghp_Z|█"]), search(&project, &["ghp_Y|█"]));
    assert_eq!(search(&project, &["key"]), "a.txt:1:key ████████\n");
}
