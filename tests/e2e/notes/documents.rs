//! `askbase check`, on documents that are not notes.

use serde_json::Value;

use super::CONFIG;
use crate::support::project::{Project, Run};

fn project(readme: &str) -> Project {
    Project::new(&[
        ("src/config.py", CONFIG),
        ("src/db/pool.py", "SIZE = 4\n"),
        ("src/db/__init__.py", "\n"),
        ("src/web/__init__.py", "\n"),
        ("deploy/app.yml.example", "a: 1\n"),
        (".gitignore", "src/built/\n*.log\n"),
        ("README.md", readme),
    ])
}

/// Each finding as `state path:line`.
fn findings(run: &Run) -> Vec<String> {
    let row = |row: &Value| {
        let [state, path] = ["state", "path"].map(|key| row[key].as_str().unwrap());
        format!("{state} {path}:{}", row["start_line"])
    };
    run.json()["citations"].as_array().unwrap().iter().map(row).collect()
}

#[track_caller]
fn assert_finds(cases: &[(&str, &[&str])]) {
    let project = project("");
    project.commit("Start");
    for (text, expected) in cases {
        project.write("README.md", text);
        let run = project.run(&["check", "--json", "README.md"]);
        assert_eq!(findings(&run), *expected, "{text}");
        let fails = expected.iter().any(|it| it.starts_with("gone") || it.starts_with("changed"));
        assert_eq!(run.code, i32::from(fails), "{text}");
    }
}

#[test]
fn lines_quotes_and_links_are_checked_however_they_are_spelt() {
    assert_finds(&[
        (
            "config.py:3 and `src/config.py:99`",
            &["current src/config.py:3", "gone src/config.py:99"],
        ),
        ("See line 99 of `src/config.py`.", &["gone src/config.py:99"]),
        ("**src/config.py**:3, 99", &["current src/config.py:3", "gone src/config.py:99"]),
        ("`TIMEOUT = 60` (src/config.py:3)", &["changed src/config.py:3"]),
        ("`src/config.py:3: TIMEOUT = 3`", &["changed src/config.py:3"]),
        ("src/config.py:1 (`TIMEOUT = 30`)", &["moved src/config.py:3"]),
        (
            "[it](src/config.py#L99), [it](src/config.py#3)",
            &["gone src/config.py:99", "current src/config.py:3"],
        ),
        ("[it](src/lost.py) [it](src/config.py)", &["gone src/lost.py:1"]),
        ("`__init__.py:1` `__init__.py:9`", &["changed __init__.py:9"]),
        ("- [ ] Set src/config.py:3 (`TIMEOUT = 60`)", &["current src/config.py:3"]),
        (
            "src/config.py@main:3, src/config.py@main:99",
            &["current src/config.py:3", "gone src/config.py:99"],
        ),
        ("src/config.py@v9.9:3", &["gone src/config.py:3"]),
        ("bitnami/redis:7 on Node.js:18 at db.example.com:5432", &[]),
        ("```\nsrc/lost.py:1\n```\n\n`grep -n x src/lost.py:1`", &[]),
    ]);
}

#[test]
fn a_path_in_backticks_is_reported_only_if_the_text_claims_that_it_exists() {
    assert_finds(&[
        ("See `src/lost.py` and `src/lost/`.", &["gone src/lost.py:1", "gone src/lost/:1"]),
        ("`src/config.py` `db/pool.py` `src/db/` `./src/config.py`", &[]),
        (
            "`other/project.py` `owner/repo` `text/x.y` `/etc/app/a.conf` `src/*.py` `src/<name>.py`",
            &[],
        ),
        ("`src/built/a.js` `src/built/` `src/run.log` `src/dist/a.js` `deploy/app.yml`", &[]),
        ("`src/my_plugin.py`, or e.g. `src/other.py`", &[]),
        ("Create `src/plugin.py`. Then edit `src/plugin.py`.", &[]),
        ("`src/old.py` was removed.\n\n- [ ] `src/next.py`", &[]),
        (
            "# A\n## Roadmap\n### B\n`src/next.py`\n## Layout\n`src/lost.py`",
            &["gone src/lost.py:1"],
        ),
        (
            "<!-- askbase-ignore: src/a.py -->\n\n`src/a.py` src/a.py:3 `src/b.py`",
            &["gone src/b.py:1"],
        ),
    ]);
}

#[test]
fn a_missing_path_comes_with_the_likeliest_right_one() {
    let project = project("`src/pool.py`\n\n[it](src/confg.py#L3)\n");
    assert_eq!(
        project.run(&["check", "."]).stdout,
        "README.md:1: src/pool.py does not exist; did you mean src/db/pool.py?\n\
         README.md:3: src/confg.py:3 is gone: src/confg.py does not exist; did you mean src/config.py?\n"
    );
}

#[test]
fn a_fix_mends_what_is_certain_and_adds_anchors_only_when_asked() {
    let text = |line: u32, pool: &str| {
        format!(
            "`config.py:{line}` (`TIMEOUT = 30`), [it](src/config.py#L{line}) (`TIMEOUT = 30`)\r\n\r\n\
             See `{pool}` and [`{pool}`]({pool}#top), but not `src/confg.py`.\r\n\r\nsrc/config.py:6\r\n"
        )
    };
    let project = project(&text(1, "src/db/pool.py"));
    project.commit("Start");
    project.git(&["mv", "src/db/pool.py", "src/db/connections.py"]);

    assert_eq!(project.run(&["check", "--fix", "README.md"]).code, 1);
    assert_eq!(project.read("README.md"), text(3, "src/db/connections.py"));
    project.run(&["check", "--fix", "--anchor", "README.md"]);
    assert!(project.read("README.md").contains("[src/config.py:6](src/config.py#L6 \"askbase:1."));

    project.write("src/config.py", CONFIG.replace("load(path)", "load(name)"));
    let run = project.run(&["check", "--json", "README.md"]);
    assert_eq!(findings(&run).last().unwrap(), "changed src/config.py:6");
}

#[test]
fn paths_and_standard_input_start_at_the_current_folder() {
    let project = project("");
    project.write("src/db/README.md", "pool.py:1 and `../lost/a.py`");
    project.commit("Start");
    let inside =
        |args: &[&str]| Run::of(project.command(args).current_dir(project.root.join("src")));
    assert_eq!(findings(&inside(&["check", "--json", "db"])), ["current src/db/pool.py:1"]);
    assert_eq!(findings(&inside(&["check", "--json", "src/db"])), ["current src/db/pool.py:1"]);

    // In a link, a backslash would escape the dot that starts the scratch folder's name.
    let absolute = project.root.join("src/config.py").display().to_string().replace('\\', "/");
    let answer = format!("[a]({absolute}:3), {absolute}:99, /usr/lib/a.py:1\n\n    src/lost.py:1");
    let expected = ["current src/config.py:3", "gone src/config.py:99", "gone src/lost.py:1"];
    assert_eq!(findings(&project.run_with_input(&["check", "--json", "-"], &answer)), expected);
    let outside = project.home.join("answer.txt");
    std::fs::write(&outside, answer).unwrap();
    assert_eq!(findings(&project.run(&["check", "--json", outside.to_str().unwrap()])), expected);
}

#[test]
fn what_cannot_be_checked_is_refused() {
    let project = project("");
    project.write(".env", "KEY=1\n");
    project.run(&["check", "dcos"]).assert_refused("cannot check dcos");
    project.run(&["check", ".env"]).assert_refused("secrets are never read");
    project.run(&["check", "--fix", "-"]).assert_refused("cannot mend standard input");
    project.run_with_input(&["check", "-"], b"a\0b").assert_refused("binary");

    assert_eq!(project.run(&["notes", "check"]).code, 0);
    let project = project.with_env([("ASKBASE_NOTES_DIR", "dcos")]);
    project.run(&["notes", "check"]).assert_refused("dcos does not exist");
}

#[test]
fn annotations_escape_their_text() {
    let project = project("");
    project
        .write("a,b%.md", "[x](src/a%0A::error::b%25.py#L1)\n\nsrc/config.py:1 (`TIMEOUT = 30`)");
    let run = project.run(&["check", "--format", "github", "a,b%.md"]);
    let [gone, moved] = run.stdout.lines().collect::<Vec<_>>()[..] else { panic!("{run:?}") };
    assert!(
        gone.starts_with(
            "::error file=a%2Cb%25.md,line=1,title=askbase::src/a%0A::error::b%25.py:1"
        )
    );
    assert_eq!(
        moved,
        "::warning file=a%2Cb%25.md,line=3,title=askbase::src/config.py:1 has moved to src/config.py:3"
    );
}
