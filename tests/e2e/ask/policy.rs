//! One file policy on every route to the model.

use serde_json::json;

use super::*;

const MARKER: &str = "planted-marker";

/// Has the model try every way to a file, and asserts that its text never left.
#[track_caller]
fn assert_hidden(project: &Project, path: &str, why: &str) {
    let tries = [
        ("read_file", json!({"path": path})),
        ("search", json!({"pattern": "planted"})),
        ("find_code", json!({"query": "planted KEY"})),
        ("edit_file", json!({"path": path, "old": "KEY", "new": "K"})),
    ];
    let (results, sent) = results_of(project, &tries);
    assert!(results[0].is_error && results[3].is_error && !sent.contains(MARKER), "{path}: {sent}");
    assert_holds(&results[0].text, &[why]);
    let local = project.run(&["ask", &format!("What does {path}:1 plant as KEY?")]);
    assert!(!local.stdout.contains(MARKER), "{local:?}");
}

fn visible(project: &Project) -> Vec<String> {
    let run = project.run(&["search", "-F", "seen"]);
    run.stdout.lines().map(|line| line.split(':').next().unwrap().to_owned()).collect()
}

#[test]
fn secret_ignored_and_excluded_files_never_reach_the_model() {
    let project = Project::new(&[
        (".gitignore", "private/\n"),
        (".ignore", "*.snap\n"),
        (".askbase.toml", "exclude = ['legal/']"),
    ]);
    let secrets = [
        ".env",
        "deploy/.ENV.production",
        "prod.env",
        "keys/id_ed25519",
        "tls/site.key",
        ".aws/config",
        ".npmrc",
    ];
    for path in secrets.iter().chain(&["private/a.txt", "a.snap", "legal/deal.txt"]) {
        project.write(path, format!("KEY={MARKER}\n"));
    }
    project.commit("Track the secrets too");
    project.write(".git/description", format!("KEY={MARKER}\n"));
    std::fs::write(project.home.join("outside.txt"), format!("KEY={MARKER}\n")).unwrap();
    secrets.iter().for_each(|path| assert_hidden(&project, path, "secrets"));
    assert_hidden(&project, "private/a.txt", "ignored");
    assert_hidden(&project, "a.snap", "ignored");
    assert_hidden(&project, "legal/deal.txt", "exclude");
    assert_hidden(&project, "keys/../.git/description", "git's own");
    assert_hidden(&project, "../home/outside.txt", "outside");
    assert_hidden(&project, project.home.join("outside.txt").to_str().unwrap(), "outside");
}

#[cfg(unix)]
#[test]
fn a_link_opens_no_door_and_is_never_walked() {
    let project = Project::new(&[(".env", &format!("KEY={MARKER}\n")), ("a.txt", "seen\n")]);
    std::fs::write(project.home.join("outside.txt"), format!("KEY={MARKER} seen\n")).unwrap();
    for (link, target) in [
        ("loop", "."),
        ("out", "../home"),
        ("plain.txt", ".env"),
        ("dangling.txt", "../home/new.txt"),
        ("b.txt", "a.txt"),
    ] {
        std::os::unix::fs::symlink(target, project.root.join(link)).unwrap();
    }
    assert!(project.program("mkfifo").arg("pipe.txt").status().unwrap().success());
    assert_hidden(&project, "out/outside.txt", "outside");
    assert_hidden(&project, "loop/plain.txt", "secrets");
    assert_hidden(&project, "dangling.txt", "outside");
    assert_hidden(&project, "pipe.txt", "binary");
    let (results, _) =
        results_of(&project, &[("list_files", json!({})), ("read_file", json!({"path": "b.txt"}))]);
    assert_holds(&results[0].text, &["1 files", "5 linked", "1 secret (.env)"]);
    assert_holds(&results[1].text, &["a.txt:1", "seen"]);
}

#[test]
fn keys_and_tokens_in_visible_files_are_masked_and_lines_keep_their_numbers() {
    let (body, token) = (
        "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7",
        format!("ghp_{}", "a1B2".repeat(9)),
    );
    let header = |edge: &str| format!("-----{edge} RSA PRIVATE KEY-----");
    let (begin, end) = (header("BEGIN"), header("END"));
    let source = format!(
        "K = '''{begin}\r\n{body}\r\n{body}\r\n{end}'''\r\nT = '{token}'\r\nif line == '{begin}':\r\n    parse(line)\r\n"
    );
    let project = Project::new(&[
        ("a.py", &source),
        ("cut.txt", &format!("{begin}\n{body}\n")),
        ("a.json", &format!("\"{begin}\\n{body}\\n{end}\"")),
    ]);
    let tries = [
        ("read_file", json!({"path": "a.py", "start_line": 3})),
        ("search", json!({"pattern": "MIIE|a1B2", "regex": true})),
        ("read_file", json!({"path": "cut.txt"})),
        ("read_file", json!({"path": "a.json"})),
    ];
    let (results, sent) = results_of(&project, &tries);
    assert!(!sent.contains(&body[..20]) && !sent.contains(&token[..12]), "{sent}");
    assert_holds(&results[0].text, &["3\t████████\n", "5\tT = '████████'", "7\t    parse(line)"]);
    assert!(!project.ask(&format!("Why is {token} refused?")).to_string().contains(&token));
}

#[test]
fn what_git_tracks_is_visible_and_what_it_would_ignore_is_not() {
    let files = [
        ".env.example",
        ".github/ci.yml",
        "build/kept.txt",
        "build/out.txt",
        "global.tmp",
        "local.txt",
        "src/a.log",
        "src/b.log",
    ];
    let project = Project::new(&files.map(|path| (path, "seen\n")));
    project.write(".gitignore", "\u{feff}build/\r\n*.log\r\n");
    project.write("src/.gitignore", "# Kept\r!b.log");
    project.write("../home/config/git/ignore", "*.tmp\n");
    project.git(&["init"]);
    project.git(&["add", "-f", "build/kept.txt"]);
    project.write(".git/info/exclude", "local.txt\n");
    assert_eq!(
        visible(&project),
        [".env.example", ".github/ci.yml", "build/kept.txt", "src/b.log"]
    );
    assert_eq!(project.run(&["search", "--root", "src", "seen"]).stdout, "b.log:1:seen\n");
    assert_eq!(project.run(&["search", "--root", "build", "seen"]).stdout, "kept.txt:1:seen\n");

    let project = project
        .with_env([("ASKBASE_INCLUDE", "build/*.txt,*.log"), ("ASKBASE_EXCLUDE", ".*,b.log")]);
    assert_eq!(visible(&project), ["build/kept.txt", "build/out.txt", "src/a.log"]);
}

#[test]
fn ignore_files_count_without_a_repository_but_not_above_the_root() {
    let project = Project::new(&[
        ("a.txt", "seen\n"),
        ("b.txt", "seen\n"),
        (".gitignore", "b.txt\n"),
        ("../.gitignore", "*\n"),
    ]);
    assert_eq!(visible(&project), ["a.txt"]);
    // Nor does a repository of dotfiles at home hide a project inside it.
    project.git(&["init", ".."]);
    let home = project.root.parent().unwrap().to_str().unwrap().to_owned();
    assert_eq!(visible(&project.with_env([("HOME", &home), ("USERPROFILE", &home)])), ["a.txt"]);
}

#[test]
fn a_brace_in_a_gitignore_means_what_it_does_to_git() {
    let project = Project::new(&[(".gitignore", "{{name}}/\n*.{a,b}\n"), (".ignore", "*.{c,d}\n")]);
    ["{{name}}/x", "x.a", "x.c"].iter().for_each(|path| project.write(path, "needle\n"));
    assert_eq!(project.run(&["search", "needle"]).stdout, "x.a:1:needle\n");
}

#[test]
fn a_damaged_ignore_file_never_shows_what_it_hid() {
    let project = Project::new(&[("kept.txt", "needle\n")]);
    project.commit("Start");
    ["private/a.txt", "b.log", "new.txt"].iter().for_each(|path| project.write(path, "needle\n"));
    let appended = "*.log\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    project.write(".gitignore", b"private/\n".iter().copied().chain(appended).collect::<Vec<_>>());
    let found = || project.run(&["search", "needle"]).stdout;
    assert_eq!(found(), "kept.txt:1:needle\nnew.txt:1:needle\n");

    let file = std::fs::File::options().write(true).open(project.root.join(".gitignore"));
    file.unwrap().set_len(65 << 20).unwrap();
    assert_eq!(found(), "kept.txt:1:needle\n");
    let answer = project.ask("Where is the needle?");
    assert_holds(text(&answer["warnings"][0]), &[".gitignore", "64 MB", "left out"]);
}

#[test]
fn tracked_files_are_known_in_each_form_of_git_s_index() {
    let forms: [(&str, &[&str]); 5] = [
        ("sha1", &["update-index", "--index-version", "4"]),
        ("sha1", &["update-index", "--skip-worktree", "a.txt"]),
        ("sha1", &["sparse-checkout", "set", "--sparse-index", "lib"]),
        ("sha256", &["status"]),
        ("sha1", &["update-index", "--split-index"]),
    ];
    for (hash, change) in forms {
        let project =
            Project::new(&[("a.txt", "seen\n"), ("lib/kept.log", "seen\n"), ("other/b.txt", "")]);
        project.git(&["init", "--object-format", hash]);
        project.commit("Start");
        project.git(change);
        project.write(".gitignore", "*.log\n");
        project.write("lib/new.log", "seen\n");
        match change.contains(&"--split-index") {
            true => assert_holds(&project.run(&["search", "seen"]).stderr, &["it is split"]),
            false => assert_eq!(visible(&project), ["a.txt", "lib/kept.log"], "{hash} {change:?}"),
        }
    }
}

#[test]
fn an_unreadable_git_index_is_named_and_the_rest_is_searched() {
    let project =
        Project::new(&[("a.txt", "seen\n"), ("b.log", "seen\n"), (".gitignore", "*.log\n")]);
    project.commit("Start");
    project.write(".git/index", "not an index");
    assert_eq!(visible(&project), ["a.txt"]);
    assert_holds(
        &project.run(&["search", "absent"]).stderr,
        &["git's index is unreadable", "1 ignored (b.log)"],
    );
}
