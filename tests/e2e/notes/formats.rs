//! Documents and checkouts as they really are.

use super::{CONFIG, check};
use crate::support::project::Project;

#[track_caller]
fn assert_reports_only_lost(name: &str, texts: &[&str]) {
    let project = Project::new(&[("src/config.py", CONFIG)]);
    for text in texts {
        for end in ["\n", "\r\n"] {
            project.write(name, text.replace('\n', end));
            let found = check(&project, &[]);
            let is_right = found.len() == text.matches("lost").count()
                && found.iter().all(|it| it.contains("lost"));
            assert!(is_right, "{text} gave {found:?}");
        }
    }
}

#[test]
fn prose_in_admonitions_tabs_and_components_is_checked_and_their_code_is_not() {
    assert_reports_only_lost(
        "a.md",
        &[
            "!!! note \"A\"\n\n    See [it](lost.md).\n\n        [it](code.md)\n\n[it](lost.md)\n\n    [it](code.md)\n",
            "=== \"Tab\"\n\n    ??? tip\n\t    [it](lost.md)\n\n    ```\n    a\n\n    [it](code.md)\n    ```\n",
            "<Tabs>\n  <Tab title=\"a\">\n    See [it](lost.md).\n\n    [it](lost.md)\n  </Tab>\n</Tabs>\n\n    [it](code.md)\n",
            "{% tab a %}\n\n    [it](lost.md)\n{% endtab %}\n\n```{note}\n[it](lost.md)\n```\n\n```\n!!! note\n\n    [it](code.md)\n```\n",
            "[a](@/guide/setup.md) [b](@site/docs/b.md) [c]({{site.base}}/c.md) [d](~/d.md) [e]({filename}/e.md)\n",
        ],
    );
    assert_reports_only_lost(
        "a.mdx",
        &["<Card\n  title=\"a\"\n>\n\n      [it](lost.md)\n</Card>\n"],
    );
}

#[test]
fn restructured_text_is_checked_and_its_literal_blocks_are_code() {
    assert_reports_only_lost(
        "a.rst",
        &[
            "Title\n~~~~~\n\nSee ``src/lost.py``, :file:`src/lost.txt` and `the guide <lost.rst>`_.\n",
            "It prints::\n\n    test_a.py:6: Error\n\n    test_a.py:7\n\nSee src/lost.py:3.\n",
            ".. code-block:: pytest\n   :name: a\n\n   test_a.py:6\n\n.. note::\n\n   See src/lost.py:3::\n\n      test_a.py:6\n\n   And src/lost.py:4.\n",
            ".. a comment\n   test_a.py:6\n\n>>> f()\ntest_a.py:6\n\n- Item::\n\n    test_a.py:6\n\n  src/lost.py:1\n",
            ".. askbase-ignore: src/a.py\n\n``src/a.py`` :ref:`src/b.py` `site <https://a.example/c.py>`__\n",
        ],
    );
}

#[test]
fn a_fix_in_nested_prose_changes_only_the_numbers() {
    let text = |line| format!(".. note::\r\n\r\n   See ``src/config.py:{line}``.\r\n");
    let project = Project::new(&[("src/config.py", CONFIG), ("a.rst", &text(3))]);
    project.commit("Start");
    project.write("src/config.py", format!("\n{CONFIG}"));
    project.run(&["check", "--fix", "--anchor", "."]);
    assert_eq!(project.read("a.rst"), text(4));
}

#[test]
fn rdoc_has_its_own_ways_to_give_a_name() {
    let code = "module Net\n  class Chunked\n  end\n  def self.key_limit; end\nend\n";
    let project = Project::new(&[
        ("net.rb", code),
        ("README.rdoc", "* Net::Chunked, for streams.\n* Set +key_limit+ too.\n"),
    ]);
    project.commit("Start");
    project.write("net.rb", "module Net\nend\n");
    assert_eq!(check(&project, &[]), ["Net::Chunked", "key_limit"]);
}

#[test]
fn what_git_knows_and_the_disk_lacks_is_never_called_missing() {
    let library = Project::new(&[("a.py", CONFIG)]);
    library.commit("Start");
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    let readme = "[a](lib/a.py#L3), `far/deep/b.py`, data.csv:90 and `far_away()`.\n";
    let project = Project::new(&[
        ("far/deep/b.py", "def far_away():\n    pass\n"),
        ("data.csv", pointer),
        ("README.md", readme),
    ]);
    project.commit("Start");
    project.git(&["submodule", "add", library.root.to_str().unwrap(), "lib"]);
    project.commit("Add a library");

    let clone = Project::new(&[]);
    clone.git(&["clone", project.root.to_str().unwrap(), "."]);
    clone.git(&["sparse-checkout", "set", "--skip-checks", "lib"]);
    let run = clone.run(&["check", "."]);
    let says = |why| run.stdout.contains(why);
    assert!(
        run.code == 0 && says("submodule") && says("sparse") && says("LFS") && !says("not exist"),
        "{run:?}"
    );

    let search = clone.run(&["search", "TIMEOUT"]);
    assert!(search.stderr.contains("3 not checked out (data.csv, far/, lib/)"), "{search:?}");
}
