//! The crate's layout, as docs/architecture.md describes it, checked on the source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use tree_sitter::{Node, Parser};

/// From row 0 up. A module imports from its own row or below.
const ROWS: [&[&str]; 7] = [
    &[
        "workspace",
        "address",
        "answer",
        "config",
        "framing",
        "language",
        "markdown",
        "process",
        "sourced",
        "text",
    ],
    &["model", "search", "citation", "proposal", "git", "clones"],
    &["tools", "documents", "permalink", "store"],
    &["agent", "redaction"],
    &["service"],
    &["lsp", "mcp"],
    &["cli"],
];
const FRONT_ENDS: [&str; 3] = ["cli", "lsp", "mcp"];
const OPEN_TO_FRONT_ENDS: [&str; 9] = [
    "service",
    "answer",
    "config",
    "framing",
    "markdown",
    "text",
    "lsp::serve",
    "lsp::schema",
    "mcp::serve",
];

/// A path from the crate's root, such as `["store", "Step"]`.
type ItemPath = Vec<String>;

#[derive(Default)]
struct Module {
    /// Every path into the crate that the file spells.
    paths: Vec<ItemPath>,
    /// Those that it only hands on with `pub use`.
    only_exported: Vec<ItemPath>,
}

struct Crate(BTreeMap<ItemPath, Module>);

impl Crate {
    /// Takes each file as its path under `src/`, and its text.
    fn parse(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let module_of = |file: &str| -> ItemPath {
            let file = file.trim_end_matches(".rs").trim_end_matches("/mod");
            file.split('/').map(String::from).collect()
        };
        let all: BTreeSet<_> = files.iter().map(|(file, _)| module_of(file.as_ref())).collect();

        let modules = files.iter().map(|(file, text)| {
            let path = module_of(file.as_ref());
            (path.clone(), Module::parse(&path, text.as_ref(), &all))
        });
        Self(modules.collect())
    }

    fn faults(&self) -> BTreeSet<String> {
        let row = |top: &str| ROWS.iter().position(|row| row.contains(&top));
        let mut faults = self.circles();

        for (path, module) in &self.0 {
            let (name, top) = (path.join("::"), path[0].as_str());
            if row(top).is_none() {
                faults.insert(format!("{top} has no row"));
                continue;
            }

            for used in module.paths.iter().filter(|used| used[0] != top) {
                let (used_top, used) = (used[0].as_str(), used.join("::"));
                let is_open = OPEN_TO_FRONT_ENDS.iter().any(|it| [used_top, &used].contains(it));
                if row(used_top) > row(top) {
                    faults.insert(format!("{name} imports {used} from a row above"));
                } else if FRONT_ENDS.contains(&top) && !is_open {
                    faults.insert(format!("{name} reaches past the service for {used}"));
                }
            }
        }
        faults
    }

    /// Each pair of files that import each other, directly or through others.
    fn circles(&self) -> BTreeSet<String> {
        let imports: BTreeMap<_, _> = self.0.keys().map(|it| (it, self.imports(it))).collect();
        let leads_to = |start: &ItemPath, goal: &ItemPath| {
            let (mut visited, mut queue) = (BTreeSet::new(), vec![start]);
            while let Some(next) = queue.pop() {
                queue.extend(imports[next].iter().filter(|it| visited.insert(**it)));
            }
            visited.contains(goal)
        };

        let edges = imports.iter().flat_map(|(from, all)| all.iter().map(move |to| (*from, *to)));
        let in_circles = edges.filter(|(from, to)| leads_to(to, from));
        let fault = |(from, to): (&ItemPath, &ItemPath)| {
            format!("{} imports {} in a circle", from.join("::"), to.join("::"))
        };
        in_circles.map(fault).collect()
    }

    /// The other files that define what this one uses.
    fn imports(&self, path: &ItemPath) -> BTreeSet<&ItemPath> {
        let module = &self.0[path];
        let used = module.paths.iter().filter(|it| !module.only_exported.contains(it));
        used.filter_map(|it| self.home_of(it)).filter(|home| *home != path).collect()
    }

    /// The file that defines an item, through any re-exports.
    fn home_of(&self, item: &[String]) -> Option<&ItemPath> {
        let mut prefixes = (1..=item.len()).rev().map(|length| &item[..length]);
        let (path, module) = prefixes.find_map(|prefix| self.0.get_key_value(prefix))?;

        let Some(name) = item.get(path.len()) else { return Some(path) };
        match module.paths.iter().find(|it| it.last() == Some(name) && !item.starts_with(it)) {
            Some(source) => self.home_of(source),
            None => Some(path),
        }
    }
}

impl Module {
    fn parse(path: &ItemPath, text: &str, all: &BTreeSet<ItemPath>) -> Self {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_rust::LANGUAGE.into()).unwrap();
        let mut tokens = Vec::new();
        collect_tokens(parser.parse(text, None).unwrap().root_node(), text, &mut tokens);

        let mut module = Self::default();
        for at in 1..tokens.len().saturating_sub(1) {
            let is_child = all.contains(&[&path[..], &[tokens[at].into()]].concat());
            let is_ours = is_child || ["crate", "super", "self"].contains(&tokens[at]);
            if !is_ours || tokens[at - 1] == "::" || tokens[at + 1] != "::" {
                continue;
            }

            let mut found = Vec::new();
            expand(&mut &tokens[at..], path.clone(), &mut found);
            let is_export = matches!(tokens[..at], [.., "pub" | ")", "use"]);
            for item in found.into_iter().filter(|item| !item.is_empty()) {
                let mentions = tokens.iter().filter(|token| item.last().unwrap() == *token).count();
                if is_export && mentions == 1 {
                    module.only_exported.push(item.clone());
                }
                module.paths.push(item);
            }
        }
        module
    }
}

/// A file's tokens, without its comments, strings and unit tests.
fn collect_tokens<'a>(node: Node<'_>, text: &'a str, tokens: &mut Vec<&'a str>) {
    let source = &text[node.byte_range()];
    let is_skipped = node.kind().ends_with("comment") || node.kind().ends_with("string_literal");
    if is_skipped || source.starts_with("mod tests") {
        return;
    }

    if node.child_count() == 0 {
        tokens.push(source);
    }
    node.children(&mut node.walk()).for_each(|child| collect_tokens(child, text, tokens));
}

/// Reads one path such as `super::a::{b, c::D}` off `tokens`, and adds each item that it names.
fn expand(tokens: &mut &[&str], mut path: ItemPath, found: &mut Vec<ItemPath>) {
    while let Some(&token) = tokens.split_off_first() {
        match token {
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" => {}
            "{" => return expand_list(tokens, &path, found),
            name => path.push(name.into()),
        }
        match tokens {
            ["::", rest @ ..] => *tokens = rest,
            _ => break,
        }
    }
    found.push(path);
}

fn expand_list(tokens: &mut &[&str], path: &ItemPath, found: &mut Vec<ItemPath>) {
    loop {
        match *tokens {
            ["}", rest @ ..] => return *tokens = rest,
            [",", rest @ ..] | ["as", _, rest @ ..] => *tokens = rest,
            _ => expand(tokens, path.clone(), found),
        }
    }
}

#[test]
fn the_source_keeps_to_its_rows_and_has_no_circles() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    for entry in ignore::Walk::new(&src) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&src).unwrap().to_str().unwrap().replace('\\', "/");
        let is_test = name.split(['/', '.']).any(|part| part == "tests");
        if name.ends_with(".rs") && !is_test && !["lib.rs", "main.rs"].contains(&name.as_str()) {
            files.push((name, std::fs::read_to_string(path).unwrap()));
        }
    }

    assert!(files.len() > 100, "the source was not found");
    let faults = Vec::from_iter(Crate::parse(&files).faults());
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn each_kind_of_fault_is_found() {
    let files = [
        ("cli/a.rs", "use crate::{service::Service, workspace::View}; // crate::git::Repo"),
        ("cli/b.rs", "fn f() { crate::lsp::serve(); json!(crate::model::providers()); }"),
        ("git/a.rs", "use super::super::store::{self as stored, Step};"),
        ("new.rs", ""),
        ("tools/mod.rs", "mod a; mod b; mod c; pub use a::A; pub use b::B; pub struct Shared;"),
        ("tools/a.rs", "use super::{B, Shared};"),
        ("tools/b.rs", "fn f(_: crate::tools::c::C) {}"),
        ("tools/c.rs", "use super::A;"),
    ];
    let expected = [
        "cli::a reaches past the service for workspace::View",
        "cli::b reaches past the service for model::providers",
        "git::a imports store from a row above",
        "git::a imports store::Step from a row above",
        "new has no row",
        "tools::a imports tools::b in a circle",
        "tools::b imports tools::c in a circle",
        "tools::c imports tools::a in a circle",
    ];
    assert_eq!(Vec::from_iter(Crate::parse(&files).faults()), expected);
}
