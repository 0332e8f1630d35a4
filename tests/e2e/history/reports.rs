//! What a diff says of definitions, and of the code and the tests that depend on them.

use serde_json::json;

use super::*;

const NET: &str = "\
import time


def fetch_page(url):
    return send(url)


def old_helper(value):
    return value + 1


def wait_for(limit):
    time.sleep(limit)


def settle(items):
    return sorted([item.name for item in items if item.is_ready], key=len)


def spaced(a,b):
    return a+b
";

const APP: &str = "\
from net import fetch_page, old_helper


def show(url):
    # fetch_page is slow
    print('fetch_page(url) failed')
    return fetch_page(url)


def show_all(urls):
    return fetch_page(
        urls[0],
    )


def count():
    return old_helper(1)
";

/// A commit that changes a signature, removes, edits, moves and reformats. Returns its id.
pub fn shop() -> (Project, String) {
    let test = "from net import fetch_page\n\n\ndef test_fetch():\n    assert fetch_page('a')\n";
    let project = Project::new(&[("net.py", NET), ("app.py", APP), ("tests/test_net.py", test)]);
    project.write("README.md", "Counting is done by `old_helper()`.\n");
    commit(&project, "Start");

    let (start, end) = (NET.find("def settle").unwrap(), NET.find("def spaced").unwrap());
    project.write("order.py", &NET[start..end]);
    let net =
        (NET.replace(&NET[start..end], "").replace("fetch_page(url)", "fetch_page(url, tries)"))
            .replace("def old_helper(value):\n    return value + 1\n\n\n", "")
            .replace("sleep(limit)", "sleep(limit * 2)")
            .replace("(a,b):\n    return a+b", "(a, b):\n    return a + b");
    project.write("net.py", net);
    project.write("app.py", APP.replace("urls[0],\n", "urls[0],\n        3,\n"));
    project.write("tests/test_net.py", format!("{test}\n\ndef test_more():\n    pass\n"));
    project.write("uv.lock", "locked-line\n");
    let id = commit(&project, "Try again\n\nThe proxy drops some requests.");
    (project, id)
}

fn diff(project: &Project) -> String {
    history(project, json!({"action": "diff", "revision": "HEAD^!"}))
}

#[test]
fn a_diff_gives_definitions_then_untouched_uses_then_tests() {
    let (project, id) = shop();
    // Only the range's end counts.
    project.write("later.py", "from net import fetch_page\nfetch_page('later')\n");

    let diff = diff(&project);
    assert_in_order(
        &diff,
        &[
            "Try again",
            "The proxy drops some requests.",
            "@@ fetch_page 4-5: signature changed",
            "+4\tdef fetch_page(url, tries):",
            "@@ wait_for 8-9: changed",
            "@@ old_helper 8-9: removed",
            "@@ test_more 8-9: added",
            "1 definition only moved; 1 place only reformatted; 1 lock file",
            "`fetch_page` (signature changed): 2 untouched uses, beside 1 that the change wrote. \
             Not listed: 2 lines with imports, 1 line in strings, 1 line in comments.",
            &format!("in show: app.py@{id}:7\treturn fetch_page(url)"),
            &format!("in test_fetch: tests/test_net.py@{id}:5\t"),
            "`old_helper` (removed): 2 untouched uses",
            &format!("in count: app.py@{id}:18\t"),
            "# Tests that name",
            "`fetch_page`: 2 lines in 1 test file",
            "No test names `wait_for`, `show_all`.",
            "# Documents and notes that it outdates",
            &format!("README.md@{id}:1\tCounting"),
        ],
    );
    for absent in ["later", "locked-line", "is_ready", "a + b"] {
        assert!(!diff.contains(absent), "{absent} in {diff}");
    }
}

#[test]
fn what_is_renamed_moved_or_loses_a_field_is_sought_as_it_was() {
    let body = "(rows []int) int {\n\ttotal := 0\n\tfor _, row := range rows {\n\t\ttotal += row\n\t}\n\treturn total\n}\n";
    let tally = |name, field| {
        format!("package db\n\ntype Pool struct {{\n\tSize int\n{field}}}\n\nfunc {name}{body}")
    };
    let user = "package main\n\nimport \"shop/db\"\n\nfunc main() {\n\tpool := db.Pool{}\n\tpool.MaxIdle = db.SumRows(nil)\n}\n";
    let cart = "class Cart:\n    def __init__(self):\n        pass\n";
    let project = Project::new(&[
        ("db/pool.go", &tally("SumRows", "\tMaxIdle int\n")),
        ("main.go", user),
        ("cart.py", cart),
        ("util.py", "def slug_of(text):\n    return text.lower()\n\nKEPT = 1\n"),
        ("page.py", "from util import slug_of\nfrom cart import Cart\nslug_of(Cart())\n"),
    ]);
    commit(&project, "Start");
    project.write("db/pool.go", tally("AddUp", ""));
    project.write("cart.py", cart.replace("self", "self, owner"));
    project.write("util.py", "KEPT = 1\n");
    project.write("words.py", "def slug_of(text):\n    return text.lower()\n");
    commit(&project, "Tidy");

    let diff = diff(&project);
    for parts in [
        ["`AddUp` (renamed, was SumRows): 1 untouched use", "main.go@"],
        ["`Pool.MaxIdle` (removed): 1 untouched use", "main.go@"],
        ["`Cart.__init__` (signature changed): 1 untouched use", ":3\tslug_of(Cart())"],
        ["`slug_of` (moved, was slug_of in util.py@", ":1\tfrom util import slug_of"],
    ] {
        assert_in_order(&diff, &parts);
    }
}

#[test]
fn a_change_of_a_thousand_files_is_bounded_and_says_what_it_left_out() {
    let project = Project::new(&[]);
    let write = |parameters| {
        for n in 0..1000 {
            let text = format!("def step_{n}({parameters}):\n    return step_{}(1)\n", n + 1);
            project.write(&format!("part{}/m{n}.py", n % 7), text);
        }
    };
    write("a");
    commit(&project, "Start");
    write("a, b");
    commit(&project, "Sweep");

    let diff = diff(&project);
    assert!(diff.len() <= 30_000, "{}", diff.len());
    let parts = ["1000 files +1000 -1000", "700 files too many", "Not searched for: 180 more"];
    assert_in_order(&diff, &parts);
}
