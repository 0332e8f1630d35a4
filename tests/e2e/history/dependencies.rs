//! The installed source of a dependency is searched, read and cited, and nothing beside it is.

use serde_json::json;

use super::*;

const RETRY: &str = ".venv/lib/python3.12/site-packages/urllib3/retry.py";

fn python_project() -> Project {
    let beside = |name: &str| RETRY.replace("urllib3/retry.py", name);
    Project::new(&[
        (".gitignore", ".venv/\n"),
        ("app.py", "import urllib3\n"),
        (".venv/pyvenv.cfg", ""),
        (".venv/bin/activate", "export KEY=marker\n"),
        (RETRY, "class Retry:\n    ALLOWED_METHODS = ['GET']\n"),
        (&beside("urllib3/__init__.py"), ""),
        (&beside("urllib3/.env"), "ALLOWED_METHODS=marker\n"),
        (&beside("urllib3-2.2.0.dist-info/RECORD"), "urllib3/__init__.py,,\nurllib3/retry.py,,\n"),
    ])
}

#[test]
fn a_package_in_an_ignored_environment_is_searched_and_cited() {
    let project = python_project();
    let input = json!({"pattern": "ALLOWED_METHODS", "package": "urllib3"});
    let reply = format!("See {RETRY}:2 (`ALLOWED_METHODS`).");
    let Exchange { text, answer, .. } = exchange(&project, &[], "search", input, &reply);
    assert!(text.contains("2.2.0") && !text.contains("marker"), "{text}");
    assert_eq!(answer["citations"][0]["path"], RETRY);
    assert_eq!(statuses(&answer, "citations"), ["verified"]);

    let absent =
        exchange(&project, &[], "search", json!({"pattern": "x", "package": "flask"}), "No.");
    assert!(
        absent.is_error && absent.text.contains("no dependency named `flask`"),
        "{}",
        absent.text
    );
}

#[test]
fn a_dependency_is_never_ranked_or_written_and_its_secrets_stay_hidden() {
    let project = python_project();
    assert!(!project.run(&["find", "Retry allowed methods"]).stdout.contains("retry.py"));
    for (tool, input) in [
        ("edit_file", json!({"path": RETRY, "old": "GET", "new": "POST"})),
        ("read_file", json!({"path": RETRY.replace("retry.py", ".env")})),
        ("read_file", json!({"path": ".venv/bin/activate"})),
        ("git_history", json!({"action": "log", "path": RETRY})),
    ] {
        let refused = exchange(&project, &["--yes"], tool, input, "No.");
        assert!(refused.is_error && !refused.text.contains("marker"), "{}", refused.text);
    }
    assert!(project.read(RETRY).contains("GET"));
}

#[test]
fn a_locked_crate_is_read_outside_the_root_and_its_neighbours_are_not() {
    let lock = "[[package]]\nname = \"used\"\nversion = \"1.0.0\"\nsource = \"registry+r\"\n";
    let project = Project::new(&[("Cargo.lock", lock)]);
    let file = |release: &str| {
        let path = project.home.join(format!(".cargo/registry/src/r/{release}/lib.rs"));
        project.write(path.to_str().unwrap(), "pub fn run() {}\n");
        path.to_str().unwrap().replace('\\', "/")
    };
    let (used, other) = (file("used-1.0.0"), file("used-2.0.0"));
    let reply = format!("See {used}:1 (`pub fn run`).");
    let read = exchange(&project, &[], "read_file", json!({"path": used}), &reply);
    assert_eq!(read.answer["citations"][0]["path"], used);
    assert_eq!(statuses(&read.answer, "citations"), ["verified"]);
    assert!(exchange(&project, &[], "read_file", json!({"path": other}), "No.").is_error);
}

#[cfg(unix)]
#[test]
fn a_link_in_node_modules_opens_no_door() {
    let project = Project::new(&[
        (".gitignore", "node_modules/\n"),
        ("node_modules/real/package.json", r#"{"version": "1.0.0"}"#),
        ("node_modules/real/index.js", "const KEY = 'public';\n"),
        ("../outside/package.json", "{}"),
        ("../outside/index.js", "const KEY = 'marker';\n"),
    ]);
    for link in ["node_modules/door", "node_modules/real/door"] {
        std::os::unix::fs::symlink(project.root.join("../outside"), project.root.join(link))
            .unwrap();
        let read = exchange(
            &project,
            &[],
            "read_file",
            json!({"path": format!("{link}/index.js")}),
            "No.",
        );
        assert!(read.is_error, "{}", read.text);
    }
    let search = |package| {
        exchange(&project, &[], "search", json!({"pattern": "KEY", "package": package}), "No.")
    };
    assert!(search("door").is_error);
    let found = search("real").text;
    assert!(found.contains("public") && !found.contains("marker"), "{found}");
}
