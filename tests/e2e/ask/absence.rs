//! "None" and "all" are true, or come with what was not looked in.

use serde_json::json;

use super::*;

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_file_in_another_encoding_is_named_with_or_without_the_index() {
    let project = shop();
    (0..5).for_each(|n| project.write(&format!("{n}.png"), b"\x89PNG\0\0"));
    project.write("src/latin.py", b"name = 'caf\xe9'\n");
    project.write("src/sjis.py", b"# \x93\xfa\x96\x7b\n");
    project.write("src/deep/wide.py", utf16("name = 'café'\n"));
    let named = "3 not UTF-8 (src/latin.py, src/sjis.py, src/deep/wide.py)";

    for command in ["search", "find", "search"] {
        for word in ["café", "日本"] {
            assert_holds(&project.run(&[command, word]).stderr, &[named, "5 binary"]);
        }
    }
    assert_holds(&project.run(&["ask", "Is the request timeout set per café?"]).stdout, &[named]);

    let ascii = project.run(&["search", "name ="]);
    assert_holds(&ascii.stdout, &["src/latin.py:1"]);
    assert_holds(&ascii.stderr, &["Not searched: 1 not UTF-8 (src/deep/wide.py)"]);
}

#[test]
fn a_late_nul_does_not_make_a_file_binary() {
    let text =
        format!("{}\ndef walrus():\n    pass\n\nEND = 'a\0b'\n", "x = 1234567890\n".repeat(600));
    let project = Project::new(&[("a.py", &text)]);

    assert_holds(&project.run(&["search", "walrus"]).stdout, &["a.py:602:"]);
    assert_eq!(cited(&project.ask("walrus")), ["a.py:602-603 verified"]);
}

#[test]
fn a_ranked_search_that_finds_nothing_says_that_values_are_masked() {
    let project = Project::new(&[("app.py", "DB_PASSWORD = \"tr0ub4dor-x9\"\n")]);
    assert_holds(&project.run(&["find", "tr0ub4dor"]).stderr, &["masked values, as in app.py"]);
}

#[test]
fn a_symbol_in_a_language_with_no_outline_is_found_by_its_text() {
    let project = Project::new(&[("Cart.hs", "total :: Int\ntotal = 3\n"), (".env", "A=1")]);
    let reads = [
        json!({"path": "Cart.hs", "symbol": "total"}),
        json!({"path": "Cart.hs", "symbol": "discount"}),
        json!({"symbol": "discount"}),
    ];
    let (results, _) = results_of(&project, &reads.map(|it| ("read_file", it)));

    assert_holds(&results[0].text, &["no outline", "2\ttotal = 3"]);
    assert_holds(&results[1].text, &["no outline of Cart.hs", "no line of it holds discount"]);
    assert_holds(&results[2].text, &["No definition", "Not searched: 1 secret (.env)"]);
    let (anywhere, _) = results_of(&project, &[("read_file", json!({"symbol": "total"}))]);
    project.write("cart.py", "def total():\n    pass\n");
    assert_holds(
        &project.run(&["ask", "total"]).stdout,
        &["one place", "has no outline", "Cart.hs:1"],
    );
    assert_holds(&anywhere[0].text, &["## Cart.hs:2\n2\ttotal = 3"]);
}

#[test]
fn a_list_of_uses_has_those_in_documents_and_names_what_it_left_out() {
    let project = Project::new(&[
        ("app.py", "FIRST_USER = 1\n# FIRST_USER is made at the start\nmake(FIRST_USER)\n"),
        ("README.md", "# FIRST_USER\n\n* Set FIRST_USER.\n"),
        (".env", "FIRST_USER=a\n"),
    ]);
    let run = project.run(&["ask", "Where is FIRST_USER used?"]);

    let expected =
        ["app.py:3", "README.md:3", "1 line in comments", "Not searched: 1 secret (.env)"];
    assert_holds(&run.stdout, &expected);
    assert!(!run.stdout.contains("(all "), "{run:#?}");
}

#[test]
fn every_caller_in_source_comes_before_a_flood_in_tests() {
    let project = Project::new(&[
        ("lib/query.rb", "def parse_query(text)\nend\n"),
        ("lib/request.rb", "def params\n  parse_query body\n  parse_query(url)\nend\n"),
        ("test/query_test.rb", &"parse_query('a')\n".repeat(80)),
    ]);
    let answer = project.ask("Who calls parse_query?");

    assert_eq!(
        cited(&answer)[1..3],
        ["lib/request.rb:2-2 verified", "lib/request.rb:3-3 verified"]
    );
    assert_holds(text(&answer["text"]), &["50 of 82 lines, source first"]);
}

#[test]
fn a_notebook_is_read_without_the_gaps_that_its_outputs_leave() {
    let output = "   \"0123\",\n".repeat(900);
    let notebook = format!(
        "{{\"cells\": [\n {{\"cell_type\": \"code\", \"outputs\": [\n{output}\"\"],\n \"source\": [\n  \"plot(rain)\"\n ]}}\n]}}\n"
    );
    let project = Project::new(&[("a.ipynb", &notebook)]);
    let (results, _) = results_of(&project, &[("read_file", json!({"path": "a.ipynb"}))]);

    assert_holds(&results[0].text, &["905\tplot(rain)"]);
    assert!(results[0].text.len() < 200, "{}", results[0].text);
}
