//! A result holds the whole of the small thing that it shows, and makes no false or idle remark.

use serde_json::json;

use super::finishing::{result, steps};
use super::*;

#[test]
fn the_best_function_comes_whole() {
    let body = format!("def settle(order):\n    \"\"\"Refund a late parcel.\"\"\"\n{}", steps(70));
    let text = result(
        &Project::new(&[("a.py", &body)]),
        "find_code",
        json!({"queries": ["refund late parcel"]}),
    );
    assert_holds(&text, &["1\tdef settle", "72\t    step(70)"]);
}

#[test]
fn a_read_finishes_the_function_at_either_end_and_at_the_page_s_cap() {
    let functions: String = (0..60).map(|n| format!("def f{n}():\n{}", steps(16))).collect();
    let project = Project::new(&[("a.py", &functions)]);
    let read = |start, end| {
        result(&project, "read_file", json!({"path": "a.py", "start_line": start, "end_line": end}))
    };

    assert_holds(&read(22, 40), &["## a.py:18-51 "]);
    assert_holds(&read(1, 1000), &["## a.py:1-714 ", "start_line=715"]);
}

#[test]
fn a_match_brings_its_small_unit() {
    let project = Project::new(&[
        ("state.rs", "enum State {\n    Open,\n    Frozen,\n    Shut,\n    Sold,\n}\n"),
        (
            "site.css",
            "a { top: 0 }\n.box {\n  color: red;\n  /* frozen */\n  margin: 0;\n  width: 9px;\n}\n",
        ),
        ("jobs.yml", "- name: frozen\n  at: 1\n  every: 4h\n- name: other\n  at: 2\n"),
        (
            "guide.md",
            "# Guide\n\n## Accounts\n\nOne may be frozen.\n\nAsk support then.\n\n## Other\n",
        ),
        ("use.py", &format!("def go():\n{}", "    is_frozen()\n".repeat(4))),
    ]);
    let text = result(&project, "search", json!({"pattern": "frozen"}));
    assert_holds(
        &text,
        &["Open,", "Sold,", ".box {", "width: 9px", "every: 4h", "Ask support then."],
    );
    assert!(!text.contains("top: 0"), "{text}");
}

#[test]
fn a_small_remainder_and_a_paragraph_are_shown_whole() {
    let project = Project::new(&[("z.py", &format!("{}mark('last')\n", "mark()\n".repeat(3)))]);
    (0..12).for_each(|n| project.write(&format!("a{n}.py"), "mark()\n".repeat(9)));
    assert_holds(&result(&project, "search", json!({"pattern": "mark("})), &["mark('last')"]);

    project
        .write("README.md", format!("Backups {}are kept for a week.\n", "of all data ".repeat(30)));
    assert_holds(&result(&project, "search", json!({"pattern": "backups"})), &["for a week."]);
}

#[test]
fn a_huge_file_ranks_by_its_best_passage() {
    let filler = |n| {
        format!(
            "def routine_{n}(value):\n    other = value + {n}  # nothing of note is done here\n    return other\n\n"
        )
    };
    let wanted = "def rotate_signing_key(ring):\n    return ring.next()\n";
    let project =
        Project::new(&[("engine.py", &((0..12_000).map(filler).collect::<String>() + wanted))]);
    for n in 0..40 {
        project.write(
            &format!("m{n}.py"),
            format!("def use_{n}(key):\n    # signing needs it; rotate later\n    return key\n"),
        );
    }
    let text =
        result(&project, "find_code", json!({"queries": ["rotate signing key", "key ring"]}));
    assert_holds(&text, &["48002\t    return ring.next()"]);
}

#[test]
fn a_glob_with_folders_starts_at_the_root_and_the_root_s_file_comes_first() {
    let project = Project::new(&[
        ("lib/a.py", "hit\n"),
        ("tests/lib/b.py", "hit\n"),
        ("x/deep/c.py", "hit\n"),
    ]);
    (0..31).for_each(|n| project.write(&format!("A{n}/README.md"), "hit\n"));
    project.write("README.md", "hit\n".repeat(5));
    let search = |glob| result(&project, "search", json!({"pattern": "hit", "glob": glob}));

    assert_holds(&search("{app,lib}/**"), &["1 text match", "lib/a.py"]);
    assert_holds(&search("deep/*.py"), &["x/deep/c.py"]);
    assert!(search("README.md").lines().nth(1).unwrap().starts_with("## README.md"));
    assert_holds(&search("README.md"), &["5\thit"]);
}

#[test]
fn a_helper_is_added_only_if_it_is_surely_called_and_decides_something() {
    let draw = "import { Logger } from './logger';\nimport { isWide } from './sizes';\n\
        export function draw(canvas) {\n  const pen = canvas.getContext('2d');\n  Logger.info('drawing');\n  \
        return isWide(canvas) ? pen : null;\n}\n";
    let logger = "export class Logger {\n  static info(text) {\n    write(text);\n  }\n  \
        getContext() {\n    return this.fields;\n  }\n}\n";
    let sizes = "export function isWide(canvas) {\n  return canvas.width > 640;\n}\n";
    let project = Project::new(&[("draw.js", draw), ("logger.js", logger), ("sizes.js", sizes)]);

    let text = result(&project, "read_file", json!({"symbol": "draw"}));
    assert_holds(&text, &["> 640"]);
    assert!(!text.contains("this.fields") && !text.contains("write(text)"), "{text}");
}

#[test]
fn only_a_name_that_is_truly_missing_is_said_to_be() {
    let project = Project::new(&[(
        "a.go",
        "package a\n\nfunc TestDSN_RcptRewrite() {\n\tdeliver(mail)\n}\n",
    )]);
    let question =
        "My onboarding colleague couldn't see how RcptRewrite can deliver mail to Kafka. Does it?";
    let text = result(&project, "find_code", json!({"queries": [question]}));
    assert_holds(&text, &["No file holds: kafka."]);

    let text = result(&project, "find_code", json!({"queries": ["deliver mail", "zebra yodel"]}));
    assert!(!text.contains("Nothing matches"), "{text}");
}

#[test]
fn what_was_not_searched_is_said_once_and_whenever_nothing_is_found() {
    let search = |pattern| calls("search", json!({"pattern": pattern}));
    let first = search("load").and_calls("search", json!({"pattern": "fetch"}));
    let steps = [first, says("Done."), search("import"), search("zebra"), says("Done.")];
    let (project, model) = scripted(shop(), steps);
    project.write(".env", "A=1\n");
    project.follow_up(&project.ask(QUESTION), QUESTION);

    let results = [1, 3, 4].into_iter().flat_map(|request| model.request(request).results());
    let told: Vec<_> = results.map(|it| it.text.contains("1 secret")).collect();
    assert_eq!(told, [true, false, false, true]);
}

#[test]
fn a_package_that_is_not_installed_comes_with_its_pinned_version() {
    let lock = "{\"packages\": {\"\": {\"dependencies\": {\n\"left-pad\": \"^1.0.0\"\n}},\n\
        \"node_modules/left-pad\": {\n  \"version\": \"1.3.7\"\n}}}\n";
    for (file, content, name, version) in [
        ("package-lock.json", lock, "left-pad", "1.3.7"),
        ("yarn.lock", "left-pad@^1.0.0:\n  version \"1.3.7\"\n", "left-pad", "1.3.7"),
        ("pnpm-lock.yaml", "packages:\n  left-pad@1.3.7:\n    x: y\n", "left-pad", "1.3.7"),
        ("uv.lock", "[[package]]\nname = \"yodel\"\nversion = \"2.4.1\"\n", "yodel", "2.4.1"),
        ("requirements.txt", "Yodel[fast]==2.4.1\n", "yodel", "2.4.1"),
    ] {
        let project = Project::new(&[(file, content)]);
        let text = result(&project, "search", json!({"pattern": "x", "package": name}));
        assert_holds(&text, &["installed", version, file]);
    }
}
