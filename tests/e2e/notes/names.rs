//! Names that have left the code, and `--since`.

use super::{CONFIG, check};
use crate::support::project::Project;

const BATCH: &str = "package sync\n\nfunc processBatch(ids []int) error {\n\tfor _, id := range ids {\n\t\tfetch(id)\n\t}\n\treturn nil\n}\n";

#[test]
fn each_kind_of_name_is_reported_once_it_has_left() {
    for (mention, name, path, code) in [
        (
            "prompt_with_default()",
            "prompt_with_default",
            "ui.py",
            "def prompt_with_default():\n    pass\n",
        ),
        ("Net::Chunked", "Net::Chunked", "net.rb", "module Net\n  class Chunked\n  end\nend\n"),
        ("Syncer.Run(ctx)", "Syncer", "a.go", "package a\n\ntype Syncer struct{}\n"),
        ("MAX_ROWS = 5", "MAX_ROWS", "a.ts", "export const MAX_ROWS = 5;\n"),
        (
            "$APP_TOKEN_TTL",
            "APP_TOKEN_TTL",
            "env.js",
            "function f() { return process.env.APP_TOKEN_TTL }\n",
        ),
        ("sync.rate_limit", "sync.rate_limit", "app.yml", "sync:\n  rate_limit: 5\n"),
        ("tool sync --dry-run", "--dry-run", "cli.py", "parser.add_argument(\"--dry-run\")\n"),
        (
            "--dry-run",
            "--dry-run",
            "cli.go",
            "func init() { cmd.Flags().Bool(\"dry-run\", false, \"\") }\n",
        ),
        (
            "--dry-run",
            "--dry-run",
            "cli.rs",
            "struct A {\n    #[arg(long)]\n    dry_run: bool,\n}\n",
        ),
        ("syncincremental.go", "syncincremental.go", "cmd/syncincremental.go", "package cmd\n"),
        ("npm run timeout", "timeout", "package.json", "{\"scripts\": {\"timeout\": \"x\"}}\n"),
        ("make load", "load", "Makefile", "load: all\n\techo\n"),
    ] {
        let readme = format!("Use `{mention}` here.\n");
        let project =
            Project::new(&[("src/config.py", CONFIG), (path, code), ("README.md", &readme)]);
        project.commit("Start");
        project.git(&["rm", "-q", path]);
        let commit = project.commit("Drop it");
        project.commit("Go on");

        let run = project.run(&["check", "--json", "--fix", "."]);
        let lost = &run.json()["names"][0];
        assert_eq!(
            (run.code, &lost["name"], &lost["commit"]),
            (1, &name.into(), &commit[..10].into()),
            "{mention}"
        );
        assert_eq!(project.read("README.md"), readme);
    }
}

#[test]
fn a_plain_rename_is_named_and_never_rewritten() {
    let note = "1. `processBatch` fetches each id.\n";
    let project = Project::new(&[("sync.go", BATCH), ("notes/n.md", note)]);
    project.commit("Start");
    project.write("sync.go", "package sync\n");
    project.write("batch.go", BATCH);
    project.commit("Split");
    project.write("batch.go", BATCH.replace("processBatch", "fetchAll"));
    assert!(
        project
            .run(&["notes", "check"])
            .stdout
            .contains("renamed to `fetchAll` by uncommitted work")
    );

    project.git(&["switch", "-c", "side"]);
    let commit = project.commit("Rename it");
    project.git(&["switch", "main"]);
    project.git(&["merge", "--no-ff", "side", "-m", "Merge"]);
    let run = project.run(&["notes", "check", "--fix"]);
    let expected = format!(
        "notes/n.md:1: `processBatch` was renamed to `fetchAll` in {} (Rename it)\n",
        &commit[..10]
    );
    assert_eq!((run.code, run.stdout, project.read("notes/n.md")), (1, expected, note.to_owned()));
}

#[test]
fn other_projects_names_history_and_changelogs_are_left_alone() {
    let project = Project::new(&[
        ("sync.go", BATCH),
        ("run.sh", "docker run --read-only app\n"),
        (
            "README.md",
            "It calls `fetch`, `useEffect` and `--read-only`.\n\nCall `processBatch` to start.\n",
        ),
        ("CHANGELOG.md", "Added `processBatch`.\n"),
        ("docs/a.md", "# A\n## Release notes\n### 1.0\nAdded `processBatch`.\n"),
        ("docs/deprecations.rst", "``processBatch`` is on its way out.\n"),
        ("docs/b.md", "<!-- askbase-ignore: processBatch -->\nCall `processBatch()`.\n"),
    ]);
    project.commit("Start");
    project.git(&["rm", "-q", "sync.go", "run.sh"]);
    project.write(
        "README.md",
        "It calls `fetch`, `useEffect` and `--read-only`.\n\nFrüher gab es `processBatch`.\n",
    );
    project.commit("Drop it");
    project.write("docs/c.md", "There was a `processBatch`.\n");
    assert_eq!(check(&project, &[]), [""; 0]);
}

#[test]
fn nothing_of_a_hidden_file_is_reported() {
    for is_moved in [false, true] {
        let project = Project::new(&[
            ("lib/sync.go", BATCH),
            ("README.md", "Call `processBatch` in `sync.go`.\n"),
        ]);
        project.commit("Start");
        project.write(
            ".askbase.toml",
            "exclude = [\"lib/\", \"private/\"]\n"
                .replace("lib/", if is_moved { "x/" } else { "lib/" }),
        );
        if is_moved {
            project.git(&["mv", "lib", "private"]);
        } else {
            project.write("lib/sync.go", BATCH.replace("processBatch", "secretDeal"));
        }
        project.commit("Hide");
        assert_eq!(check(&project, &[]), [""; 0]);
    }
}

#[test]
fn since_reports_only_what_has_broken_after_the_merge_base() {
    let readme = "Call `processBatch`, then `load`.\n\nSee `src/old.py`, `src/new.py`, src/config.py:3 and src/b.py:1.\n";
    let files = [
        ("sync.go", BATCH),
        ("src/config.py", CONFIG),
        ("src/old.py", "a = 1\n"),
        ("src/new.py", "b = 2\n"),
        ("src/b.py", "c = 3\n"),
        ("README.md", readme),
    ];
    let project = Project::new(&files);
    project.commit("Start");
    project.git(&["rm", "-q", "sync.go", "src/old.py"]);
    project.write("src/config.py", format!("# a\n{CONFIG}"));
    project.commit("Old rot");
    project.git(&["switch", "-c", "work"]);
    project.git(&["switch", "main"]);
    project.write("src/b.py", "c = 4\n");
    project.commit("Meanwhile");
    project.git(&["switch", "work"]);

    project.write("src/config.py", format!("# a\n# b\n{CONFIG}"));
    project.write("README.md", format!("# Title\n\n{readme}"));
    assert_eq!(project.run(&["check", "--since", "main", "."]).code, 0);
    assert_eq!(check(&project, &["--since", "main"]), [""; 0]);

    project.write("src/config.py", CONFIG.replace("load", "read").replace("30", "60"));
    project.commit("New rot");
    project.git(&["rm", "-q", "src/new.py"]);
    project.write("docs/a.md", "[it](lost.md)\n");
    let expected =
        ["gone src/new.py:1-1", "changed src/config.py:3-3", "gone docs/lost.md:1-1", "load"];
    assert_eq!(check(&project, &["--since", "main"]), expected);
    project.run(&["check", "--since", "v9", "."]).assert_refused("no revision `v9`");
}

#[test]
fn a_file_of_the_readers_is_not_the_projects_namesake() {
    let readme = "Create a `compose.yml` file.\n\nEdit your `compose.yml`.\n\nUse the provided `compose.yml`.\n\nSee `app/doc/ci/` in your clone.\n";
    let project = Project::new(&[
        ("compose.yml", "services:\n"),
        ("app/config.py", CONFIG),
        ("doc/ci/run.sh", "true\n"),
        ("README.md", readme),
    ]);
    project.commit("Start");
    project.git(&["rm", "-q", "compose.yml"]);
    let expected = "README.md:5: `compose.yml` was removed by uncommitted work\n";
    assert_eq!(project.run(&["check", "."]).stdout, expected);
}

#[test]
fn a_clone_that_lacks_history_does_not_pass_in_silence() {
    let project = Project::new(&[("sync.go", BATCH), ("README.md", "Call `processBatch`.\n")]);
    project.commit("Start");
    project.write("sync.go", "package sync\n");
    project.commit("Drop it");
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    let cloned = |option| {
        let clone = Project::new(&[]);
        clone.git(&["clone", option, &format!("file://{}", project.root.display()), "."]);
        clone
    };

    for (option, cure) in [("--depth=1", "--unshallow"), ("--filter=blob:none", "--no-filter")] {
        let run = cloned(option).run(&["check", "."]);
        let says = |words| run.stderr.contains(words);
        assert!(run.code == 0 && says("could not be compared") && says(cure), "{run:?}");
    }
    let since = ["check", "--since", "HEAD~", "."];
    cloned("--filter=blob:none").run(&since).assert_refused("partial clone");
    assert_eq!(cloned("--depth=2").run(&since).code, 1);
    assert!(!project.run(&["check", "."]).stderr.contains("could not be compared"));
}

#[test]
fn files_of_a_large_folder_are_each_found_in_their_own_commit() {
    let project = Project::new(&[("README.md", "See src/m7.py:1, src/m70.py:1 and `*_f9`.\n")]);
    for number in 0..80 {
        project.write(&format!("src/m{number}.py"), format!("def _f{number}():\n    pass\n"));
    }
    project.commit("Start");
    project.write("src/m70.py", "\ndef _f70():\n    pass\n");
    project.write("src/m9.py", "\n");
    project.commit("Shift");
    assert_eq!(check(&project, &[]), ["current src/m7.py:1-1", "moved src/m70.py:2-2"]);
}
