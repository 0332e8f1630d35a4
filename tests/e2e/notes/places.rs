//! A place means the text that stood there in the commit that put it into its document.

use super::{CONFIG, check};
use crate::support::project::Project;

const LOAD: &str = "def load(path):\n    with open(path) as file:\n        return parse(file)\n";

fn committed(readme: &str) -> Project {
    let project = Project::new(&[("src/config.py", CONFIG), ("README.md", readme)]);
    project.commit("Start");
    project
}

fn shift(project: &Project, lines: usize) {
    project.write("src/config.py", "# a\n".repeat(lines) + &project.read("src/config.py"));
}

fn fixed(project: &Project) -> String {
    project.run(&["check", "--fix", "README.md"]);
    project.read("README.md")
}

#[test]
fn a_bare_line_is_followed_from_the_commit_that_wrote_it() {
    let project = committed("The timeout is at src/config.py:3, and loading at `config.py:6-8`.\n");
    assert_eq!(check(&project, &[]), ["current src/config.py:3-3", "current src/config.py:6-8"]);

    shift(&project, 2);
    assert_eq!(check(&project, &[]), ["moved src/config.py:5-5", "moved src/config.py:8-10"]);
    project.commit("Shift");
    project.write("src/config.py", project.read("src/config.py").replace("30", "60"));
    assert_eq!(check(&project, &[]), ["changed src/config.py:5-5", "moved src/config.py:8-10"]);
    assert_eq!(project.run(&["check", "."]).code, 1);
}

#[test]
fn a_reflow_a_typo_or_another_home_does_not_hide_rot() {
    let project = committed("Teh timeout is set at src/config.py:3 for all.\n");
    shift(&project, 2);
    project.commit("Shift");
    project.write(
        "README.md",
        "# Title\r\n\r\nThe timeout is\r\nset at `src/config.py:3`\r\nfor all. More.",
    );
    assert_eq!(check(&project, &[]), ["moved src/config.py:5-5"]);
    project.commit("Reflow");

    project.git(&["mv", "README.md", "GUIDE.md"]);
    assert_eq!(check(&project, &[]), ["moved src/config.py:5-5"]);
    project.commit("Rename");
    project.write("GUIDE.md", "# Title\n\nMore.\n");
    project.write(
        "docs/time.rst",
        "Time\n====\n\nThe timeout is set at ``src/config.py:3`` for all.\n",
    );
    project.commit("Split");
    assert_eq!(check(&project, &[]), ["moved src/config.py:5-5"]);
}

#[test]
fn each_mention_has_its_own_date_even_with_the_number_of_another() {
    let project = committed("- src/config.py:1\n- src/config.py:3\n");
    shift(&project, 2);
    assert_eq!(fixed(&project), "- src/config.py:3\n- src/config.py:5\n");
    assert_eq!(fixed(&project), "- src/config.py:3\n- src/config.py:5\n");
    project.commit("Fix");
    assert_eq!(check(&project, &[]), ["current src/config.py:3-3", "current src/config.py:5-5"]);

    shift(&project, 1);
    project
        .write("README.md", project.read("README.md") + "\nA comment stands at src/config.py:3.\n");
    project.commit("Add");
    let expected =
        ["moved src/config.py:4-4", "moved src/config.py:6-6", "current src/config.py:3-3"];
    assert_eq!(check(&project, &[]), expected);
}

#[test]
fn a_citation_from_a_branch_means_that_branchs_code() {
    let project = committed("# Title\n");
    project.git(&["switch", "-c", "docs"]);
    project.write("README.md", "See src/config.py:3.\n");
    project.commit("Cite");
    project.git(&["switch", "main"]);
    shift(&project, 4);
    project.commit("Shift");
    project.git(&["merge", "docs", "-m", "Merge"]);
    assert_eq!(check(&project, &[]), ["moved src/config.py:7-7"]);
}

#[test]
fn text_has_moved_to_another_file_only_if_one_commit_took_and_gave_it() {
    for (has_anchor, is_one_commit) in [(false, true), (true, true), (false, false), (true, false)]
    {
        let project = committed("Loading is at src/config.py:6-8.\n");
        if has_anchor {
            project.run(&["check", "--fix", "--anchor", "README.md"]);
            project.commit("Anchor");
        }
        project.write("src/config.py", CONFIG.replace(LOAD, ""));
        if !is_one_commit {
            project.commit("Remove");
        }
        project.write("src/loading.py", LOAD);
        project.commit("Move");
        project.write("src/loading.py", format!("import io\n{LOAD}"));

        let expected =
            if is_one_commit { "moved src/loading.py:2-4" } else { "gone src/config.py:6-8" };
        assert_eq!(check(&project, &[]), [expected]);
        assert_eq!(fixed(&project).contains("src/loading.py:2-4"), is_one_commit);
        assert_eq!(fixed(&project).contains("askbase:1"), has_anchor);
    }
}

#[test]
fn a_method_that_leaves_with_its_comment_is_not_taken_for_its_neighbour() {
    let method = |name: &str| {
        format!(
            "// {name} does its part.\nfunc (e *Email) {name}() error {{\n\treturn e.do{name}()\n}}\n\n"
        )
    };
    let file = |names: &[&str]| {
        format!("package email\n\n{}", names.iter().map(|name| method(name)).collect::<String>())
    };
    let project = Project::new(&[
        ("email.go", &file(&["Open", "Identify", "Receive", "Close", "Name"])),
        ("README.md", "Mail comes in at email.go:14-16.\n"),
    ]);
    project.commit("Start");
    project.write("email.go", file(&["Open", "Identify", "Close", "Name"]));
    assert_eq!(check(&project, &[]), ["gone email.go:14-16"]);

    project.write("receive.go", file(&["Receive"]));
    assert_eq!(check(&project, &[]), ["moved receive.go:4-6"]);
}

#[test]
fn a_renamed_file_is_followed_by_the_end_of_its_path_too() {
    let project = committed("See config.py:3 and `src/config.py:6`.\n");
    project.git(&["mv", "src/config.py", "src/settings.py"]);
    project.commit("Rename");
    assert_eq!(fixed(&project), "See src/settings.py:3 and `src/settings.py:6`.\n");
}

#[test]
fn what_has_nothing_to_be_compared_with_is_counted_apart() {
    let project = committed("See src/config.py:3.\n");
    shift(&project, 1);
    project.commit("Shift");
    project.write(
        "README.md",
        "See src/config.py:3.\n\nImports: src/config.py:2, src/config.py:4 (`TIMEOUT = 30`).\n",
    );
    let expected =
        ["moved src/config.py:4-4", "current src/config.py:2-2?", "current src/config.py:4-4"];
    assert_eq!(check(&project, &[]), expected);
    assert!(
        project
            .run(&["check", "."])
            .stderr
            .contains("1 current, 1 moved, 0 changed, 0 gone, 1 not compared")
    );

    let piped = project.run_with_input(&["check", "--json", "-"], "src/config.py:3");
    assert_eq!((piped.code, &piped.json()["citations"][0]["compared"]), (0, &false.into()));

    let clone = Project::new(&[]);
    clone.git(&["clone", "--depth=1", &format!("file://{}", project.root.display()), "."]);
    assert_eq!(check(&clone, &[]), ["current src/config.py:3-3?"]);
    project.run(&["check", "src"]).assert_refused("src: it holds no document");
}

#[test]
fn a_copy_of_a_changed_line_is_not_where_it_went() {
    let before = "class Client:\n    name = 'a'\n    port = 80\n    RETRIES = 3\n";
    let readme = "See config.py:4 (`RETRIES = 3`).\n";
    for (copy, has_history) in ["\n# It was RETRIES = 3\n", "\nclass Other:\n    RETRIES = 3\n"]
        .into_iter()
        .flat_map(|it| [(it, true), (it, false)])
    {
        let project = Project::new(&[("config.py", before), ("README.md", readme)]);
        if has_history {
            project.commit("Start");
        }
        project.write("config.py", before.replace("= 3", "= 9") + copy);
        assert_eq!(check(&project, &[]), ["changed config.py:4-4"]);
        assert_eq!(fixed(&project), readme);
    }
}

#[test]
fn a_range_keeps_its_length_or_is_left_alone() {
    let text = |lines| format!("See src/config.py:{lines} (`open(path)`).\n");
    for (lines, has_history, expected) in
        [("3-8", true, "23-28"), ("6-8", false, "26-28"), ("3-8", false, "3-8")]
    {
        let project = Project::new(&[("src/config.py", CONFIG), ("README.md", &text(lines))]);
        if has_history {
            project.commit("Start");
        }
        shift(&project, 20);
        assert_eq!(fixed(&project), text(expected));
    }
}

#[test]
fn a_text_that_tells_of_a_rename_is_left_alone() {
    for told in [
        "We renamed `src/config.py` to `src/settings.py`.\n",
        "| Old | New |\n|---|---|\n| `src/config.py` | `src/settings.py` |\n",
        "Früher hieß die Datei `src/config.py`.\n",
    ] {
        let project = committed("# Title\n");
        project.git(&["mv", "src/config.py", "src/settings.py"]);
        project.write("README.md", told);
        assert_eq!(fixed(&project), told);
        project.commit("Rename");
        assert_eq!((fixed(&project), check(&project, &[])), (told.to_owned(), Vec::new()));
    }

    let plan = "Before: `src/config.py`\n\nAfter: `src/settings.py`\n";
    let project = committed(plan);
    project.git(&["mv", "src/config.py", "src/settings.py"]);
    assert_eq!(fixed(&project), plan);
}

#[test]
fn history_outweighs_the_words_around_a_path() {
    let project = committed("The installer writes its defaults to `src/config.py`.\n");
    project.git(&["rm", "-q", "src/config.py"]);
    let commit = project.commit("Drop the defaults");
    let expected = format!(
        "README.md:1: src/config.py does not exist: it was removed in {} (Drop the defaults)\n",
        &commit[..10]
    );
    assert_eq!(project.run(&["check", "."]).stdout, expected);
}

#[test]
fn a_documents_own_folder_counts() {
    let readme = "See src/index.ts:2 (`start()`) and package.json:2.\n";
    for has_history in [false, true] {
        let project = Project::new(&[
            ("src/index.ts", "a()\nb()\nc()\nstart()\n"),
            ("package.json", "{}\n"),
            ("pkg/src/index.ts", "a()\nstart()\n"),
            ("pkg/package.json", "{\n\"name\": \"pkg\"\n}\n"),
            ("pkg/README.md", readme),
        ]);
        if has_history {
            project.commit("Start");
        }
        let found = check(&project, &["--fix"]).join(" ").replace('?', "");
        assert_eq!(found, "current pkg/src/index.ts:2-2 current pkg/package.json:2-2");
        assert_eq!(project.read("pkg/README.md"), readme);
    }
}

#[test]
fn a_label_and_its_link_agree_or_both_stay() {
    let project = committed(
        "[line 3](src/config.py#L3), [L6-L8](./src/config.py#L6-L8 'it'), [3 tries](src/config.py#L3), @src/config.py#L3\n",
    );
    shift(&project, 2);
    let expected = "[line 5](src/config.py#L5), [L8-L10](./src/config.py#L8-L10 'it'), [3 tries](src/config.py#L3), @src/config.py#L5\n";
    assert_eq!(fixed(&project), expected);
}

/// Each line of code has a mark that stays with it, so it is known where each citation must point.
#[test]
fn after_a_fix_each_citation_points_at_the_same_text_and_no_other_byte_has_changed() {
    type Code = Vec<(u32, String)>;
    const SPELLINGS: [&str; 7] = [
        "src/a.py:{n}",
        "`a.py:{n}`",
        "src/a.py:{n}-{m}",
        "src/a.py:{n} (`{q}`)",
        "src/a.py:{n}-{m} (`{q}`)",
        "[line {n}](src/a.py#L{n})",
        "[here](./src/a.py#L{n}-L{m} 'é')",
    ];
    let line_of = |code: &Code, mark| code.iter().position(|it| it.0 == mark).map(|at| at + 1);
    let spell = |spelling: &str, first: usize, quote: &str| {
        spelling
            .replace("{n}", &first.to_string())
            .replace("{m}", &(first + 2).to_string())
            .replace("{q}", quote)
    };

    let (mut rng, mut mends) = (fastrand::Rng::with_seed(23), 0);
    for _ in 0..16 {
        let mut code: Code =
            (0..40).map(|mark| (mark, format!("limit_{mark} = {}", rng.u8(..4)))).collect();
        let text_of = |code: &Code| code.iter().map(|it| format!("{}\n", it.1)).collect::<String>();
        let end = if rng.bool() { ".\n\n" } else { ". 😀\r\n\r\n" };
        let mut cited: Vec<_> = (0..12)
            .map(|_| rng.usize(..38))
            .map(|at| (code[at..at + 3].to_vec(), at + 1))
            .collect();
        let spellings: Vec<_> =
            cited.iter().map(|_| SPELLINGS[rng.usize(..SPELLINGS.len())]).collect();
        let paragraph = |index: usize, lines: &Code, first| {
            format!("See {}{end}", spell(spellings[index], first, &lines[0].1))
        };

        let readme: String = cited
            .iter()
            .enumerate()
            .map(|(index, (lines, first))| paragraph(index, lines, *first))
            .collect();
        let project = Project::new(&[("src/a.py", &text_of(&code)), ("README.md", &readme)]);
        let has_history = rng.u8(..4) > 0;
        for round in 0..2 {
            if has_history {
                project.commit("Step");
            }
            for step in 0..rng.u32(1..6) {
                let (at, mark) = (rng.usize(..code.len()), 100 + 10 * round + step);
                let old = code[at].1.clone();
                match rng.u8(..5) {
                    0 => _ = code.remove(at),
                    1 => {
                        code[at] = (mark, old.replace("= ", "= 9 + "));
                        code.insert(rng.usize(..code.len()), (0xFFFF, format!("# was {old}")));
                    }
                    _ => code.insert(at, (mark, format!("added_{mark} = 1"))),
                }
            }
            project.write("src/a.py", text_of(&code));

            let after = fixed(&project);
            assert_eq!(after.matches(end).count(), cited.len(), "{after}");
            for (index, now) in after.split_inclusive(end).enumerate() {
                let (lines, first) = &mut cited[index];
                if now != paragraph(index, lines, *first) {
                    let length = if spellings[index].contains("{m}") { 3 } else { 1 };
                    *first = line_of(&code, lines[0].0).unwrap_or_else(|| panic!("{now} is gone"));
                    assert_eq!(code[*first - 1..][..length], lines[..length], "{now}");
                    assert_eq!(now, paragraph(index, lines, *first));
                    mends += 1;
                }
            }
        }
    }
    assert!(mends > 100, "only {mends} citations were mended");
}
