//! Tells a project's own source from its tests and everything else, by path alone.

/// In the order in which results are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Source,
    Test,
    /// Documentation, examples, data, stubs, and vendored or generated code.
    Other,
}

#[rustfmt::skip]
const CODE_ENDINGS: &[&str] = &[
    "rs", "py", "pyx", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "go", "java", "c", "h",
    "cc", "cpp", "cxx", "hh", "hpp", "hxx", "cu", "cs", "rb", "php", "kt", "kts", "swift", "m", "mm",
    "scala", "groovy", "dart", "lua", "vim", "el", "zig", "nim", "ex", "exs", "erl", "hs", "ml", "fs",
    "clj", "cljs", "jl", "r", "pl", "pm", "sh", "bash", "zsh", "ps1", "sql", "vue", "svelte", "astro",
    "proto", "graphql", "tf", "nix", "sol", "v", "sv", "vhd", "f90", "s", "asm", "vb", "elm", "gd",
];
#[rustfmt::skip]
const TEST_FOLDERS: &[&str] = &[
    "test", "tests", "__tests__", "spec", "specs", "testdata", "fixtures", "__mocks__", "e2e",
    "selftests", "unittests", "testsuite", "androidtest",
];
#[rustfmt::skip]
const OTHER_FOLDERS: &[&str] = &[
    "doc", "docs", "documentation", "docs_src", "examples", "example", "samples", "demo", "demos",
    "bench", "benches", "benchmarks", "vendor", "vendored", "_vendor", "third_party", "thirdparty",
    "node_modules", "dist", "generated", "deprecated", "legacy",
];
/// Below these, as in `src/main/java/com/example`, folders spell a package and say nothing more.
const PACKAGE_ROOTS: &[&str] = &["java", "kotlin", "scala"];
const GENERATED_ENDINGS: &[&str] =
    &[".min.js", ".bundle.js", ".d.ts", ".pb.go", "_pb2.py", ".pb.cc", ".pb.h", ".g.dart", ".g.cs"];

pub fn role(path: &str) -> Role {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is_in = |list: &[&str], word: &str| list.iter().any(|it| it.eq_ignore_ascii_case(word));
    let mut folders = folders.split('/').take_while(|folder| !PACKAGE_ROOTS.contains(folder));
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_test_folder = |folder: &str| is_in(TEST_FOLDERS, folder) || folder.ends_with("Tests");
    if !is_in(CODE_ENDINGS, ending) {
        Role::Other
    } else if is_test_name(stem) || folders.clone().any(is_test_folder) {
        Role::Test
    } else if folders.any(|folder| is_in(OTHER_FOLDERS, folder))
        || GENERATED_ENDINGS.iter().any(|ending| name.ends_with(ending))
    {
        Role::Other
    } else {
        Role::Source
    }
}

/// A file's name without its ending, and its folders. A file that stands for its folder, such as
/// `mod.rs`, takes the folder's name.
pub(super) fn name_and_folders(path: &str) -> (&str, &str) {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    match name.rsplit_once('.').map_or(name, |(stem, _)| stem) {
        "" => (name, folders),
        "mod" | "index" | "__init__" | "init" if !folders.is_empty() => {
            folders.rsplit_once('/').map_or((folders, ""), |(above, own)| (own, above))
        }
        stem => (stem, folders),
    }
}

fn is_test_name(stem: &str) -> bool {
    let endings = ["_test", "_tests", "-test", ".test", "_spec", ".spec", "Test", "Tests"];
    matches!(stem, "test" | "tests" | "conftest")
        || stem.starts_with("test_")
        || endings.iter().any(|ending| stem.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roles_follow_each_language_s_habits() {
        for (path, expected) in [
            ("src/latest.rs", Role::Source),
            ("src/main/java/com/example/App.java", Role::Source),
            ("src/test/java/com/example/Helper.java", Role::Test),
            ("pkg/server_test.go", Role::Test),
            ("App.Tests/Setup.cs", Role::Test),
            ("web/button.spec.tsx", Role::Test),
            ("examples/hello.py", Role::Other),
            ("static/app.min.js", Role::Other),
            ("README.md", Role::Other),
        ] {
            assert_eq!(role(path), expected, "{path}");
        }
    }
}
