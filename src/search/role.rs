//! Tells a project's own source from its settings, tests, documentation and copies.

use crate::language::{self, Content};
use crate::text::pattern;
use crate::workspace::Document;

/// In the order in which results are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Code and templates.
    Source,
    /// Settings, manifests and deployment files.
    Config,
    Test,
    /// Documentation, examples, data, stubs and vendored code.
    Other,
    /// Made from another file: a backup, a translation, a lock file or generated code.
    Derived,
}

/// Besides those that `language` declares.
#[rustfmt::skip]
const CONFIG_ENDINGS: &[&str] = &[
    "ini", "cfg", "conf", "config", "properties", "xml", "plist", "gradle", "csproj", "mod",
    "service", "dockerfile",
];
const PROSE_ENDINGS: &[&str] = &[
    "md", "mdx", "rst", "adoc", "txt", "csv", "tsv", "log", "bat", "cmd", "rc", "reg", "strings",
    "css",
];
const CONFIG_NAMES: &[&str] =
    &["Dockerfile", "Containerfile", "Makefile", "Procfile", "Gemfile", "Caddyfile", ".env"];
#[rustfmt::skip]
const TEST_FOLDERS: &[&str] = &[
    "test", "tests", "__tests__", "spec", "specs", "testdata", "fixtures", "__mocks__", "e2e",
    "selftests", "unittests", "testsuite", "androidtest",
];
#[rustfmt::skip]
const OTHER_FOLDERS: &[&str] = &[
    "doc", "docs", "documentation", "docs_src", "examples", "example", "samples", "demo", "demos",
    "bench", "benches", "benchmarks", "vendor", "vendored", "third_party", "thirdparty",
    "node_modules", "dist", "deprecated", "legacy",
];
/// Below these, as in `src/main/java/com/example`, folders spell a package and say nothing more.
const PACKAGE_ROOTS: &[&str] = &["java", "kotlin", "scala"];
pub const LOCK_FILE_ENDINGS: &[&str] = &[".lock", "-lock.json", "-lock.yaml", ".lock.json"];
#[rustfmt::skip]
const DERIVED_ENDINGS: &[&str] = &[
    // Copies
    "~", ".bak", ".backup", ".old", ".orig", ".rej", ".save", ".snap",
    // More lock files
    ".lockb", "shrinkwrap.json", "go.sum", ".resolved",
    // Translations
    ".po", ".pot", ".xlf", ".xliff",
    // Generated code
    ".min.js", ".min.css", ".bundle.js", ".js.map", ".svg", ".css.map", ".pb.go", ".pb.gw.go", "_pb2.py", "_pb2.pyi",
    "_pb2_grpc.py", ".pb.cc", ".pb.h", "_pb.js", "_pb.ts", "_pb.d.ts", "_pb.rb", ".pb.ex", ".pb.swift", ".pb.dart",
    ".g.dart", ".freezed.dart", ".g.cs", ".Designer.cs", ".gen.ts", ".gen.go", ".generated.ts", "snapshot.json",
];
const MIGRATION_FOLDERS: &[&str] = &["migrations", "migration", "migrate", "alembic", "liquibase"];
const GENERATED_FOLDERS: &[&str] = &["generated", "genproto"];
/// In these, any name of two letters is a language's.
const LOCALE_FOLDERS: &[&str] = &["locales", "locale", "translations", "gettext"];
/// These hold source as well, such as `messages/db.py` and `languages/go.rs`.
const TRANSLATION_FOLDERS: &[&str] =
    &["i18n", "l10n", "intl", "lang", "langs", "languages", "messages"];
/// The ISO 639 codes of the languages that software is often translated into.
const LANGUAGES: &str = "af am ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gl gu he \
    hi hr hu hy id is it ja ka kk km kn ko ku lt lv mk ml mn mr ms my nb ne nl nn no pa pl ps pt ro ru \
    si sk sl sq sr sv sw ta te th tl tr ug uk ur uz vi zh";
/// Programs in other languages keep their translations in data files.
const TRANSLATION_CODE_ENDINGS: &[&str] = &["js", "mjs", "ts", "php"];

/// A generator signs its output within this many bytes, after a licence at most.
const HEADER_BYTES: usize = 1200;
/// Code whose lines average more is minified.
const MAX_MEAN_LINE_BYTES: usize = 300;

/// Judges by the path alone.
pub fn role(path: &str) -> Role {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    let folders = folders.split('/').take_while(|folder| !PACKAGE_ROOTS.contains(folder));
    let is_under = |list| folders.clone().any(|folder| is_in(list, folder.trim_matches('_')));

    let content = content(ending);
    let is_code = content == Some(Content::Code);
    let is_config = matches!(content, Some(Content::Settings | Content::Keys))
        || CONFIG_NAMES.iter().any(|start| name.starts_with(start));
    let is_copy = stem.ends_with(" copy") || stem.ends_with(" - Copy");
    let is_derived = DERIVED_ENDINGS.iter().chain(LOCK_FILE_ENDINGS).any(|it| name.ends_with(it));
    let is_test_folder = |folder: &str| is_in(TEST_FOLDERS, folder) || folder.ends_with("Tests");

    if is_copy || is_under(GENERATED_FOLDERS) || is_derived {
        Role::Derived
    } else if let Some(language) = translated_into(path) {
        // English is the text that a question is likely to quote.
        if language == "en" { Role::Other } else { Role::Derived }
    } else if !is_code && !is_config {
        Role::Other
    } else if is_test_name(stem)
        || path.starts_with("testing/")
        || folders.clone().any(is_test_folder)
    {
        Role::Test
    } else if is_under(OTHER_FOLDERS) || name.ends_with(".d.ts") {
        Role::Other
    } else if is_code {
        Role::Source
    } else {
        Role::Config
    }
}

/// Judges by the path, and by whether a program wrote the text.
pub fn role_of_document(document: &Document) -> Role {
    match role(&document.path) {
        Role::Source | Role::Config if is_generated(document) => Role::Derived,
        role => role,
    }
}

fn content(ending: &str) -> Option<Content> {
    let declared = language::of_any_case(ending).map(|it| it.content);
    declared.or_else(|| is_in(CONFIG_ENDINGS, ending).then_some(Content::Settings))
}

fn is_in(list: &[&str], word: &str) -> bool {
    list.iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// The language of a path such as `locales/pt-BR.ts`, `lang/de/auth.php` or `values-fr/strings.xml`.
fn translated_into(path: &str) -> Option<&str> {
    fn language(tag: &str) -> Option<&str> {
        let language = tag.split(['-', '_']).next()?;
        let is_code = language.len() == 2 && language.bytes().all(|b| b.is_ascii_lowercase());
        is_code.then_some(language)
    }

    let mut names = path.split('/');
    if path.ends_with("/strings.xml") {
        return language(names.nth_back(1)?.strip_prefix("values-")?);
    }
    if path.ends_with(".strings") {
        return language(names.nth_back(1)?.strip_suffix(".lproj")?);
    }

    let is_of_locales = |folder: &&str| is_in(LOCALE_FOLDERS, folder);
    names.find(|folder| is_of_locales(folder) || is_in(TRANSLATION_FOLDERS, folder))?;
    let mut codes = names.filter_map(|name| language(name.rsplit('.').nth(1).unwrap_or(name)));
    if path.split('/').any(|folder| is_of_locales(&folder)) {
        return codes.next();
    }

    let ending = path.rsplit('.').next()?;
    let may_translate =
        content(ending) != Some(Content::Code) || is_in(TRANSLATION_CODE_ENDINGS, ending);
    codes.find(|code| may_translate && LANGUAGES.split(' ').any(|it| it == *code))
}

pub(super) fn is_named_as_text(path: &str) -> bool {
    let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
    content(ending).is_some_and(|it| it != Content::Auxiliary) || is_in(PROSE_ENDINGS, ending)
}

/// Whether a file is a step in the history of a database's schema.
pub(super) fn is_migration(path: &str) -> bool {
    path.split('/').any(|folder| is_in(MIGRATION_FOLDERS, folder))
}

/// Rust keeps unit tests inside source files, in a module of such a name.
pub fn is_test_module(name: &str) -> bool {
    matches!(name, "test" | "tests")
}

/// Whether a comment at the top of a file says that a program wrote it, or its lines show it.
pub(super) fn is_generated(document: &Document) -> bool {
    pattern!(
        SIGNATURE,
        r"(?imx-u) ^[\ \t]* [/\#*;<-] [\ -~]* (
            @generated | <auto-generated | generated [\ -~]* do\ not\ (edit|modify)
            | file\ (is|was)\ (auto[a-z]*[\ -]?)? generated | auto[a-z]*[\ -]?generated\ (by|file|from)
        )"
    );
    let text = document.text();
    let header = &text[..text.floor_char_boundary(HEADER_BYTES)];

    // A tool drafts a migration, but no other file holds what it says.
    let is_signed = SIGNATURE.is_match(header) && !is_migration(&document.path);
    is_signed || text.len() > MAX_MEAN_LINE_BYTES * document.line_count() as usize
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
            ("_examples/hello.go", Role::Other),
            ("static/app.min.js", Role::Derived),
            ("src/cart.ts.bak", Role::Derived),
            ("src/locales/pt-BR.ts", Role::Derived),
            ("src/locales/en.ts", Role::Other),
            ("src/i18n/index.ts", Role::Source),
            ("src/messages/db.py", Role::Source),
            ("src/messages/id.py", Role::Source),
            ("src/messages/ui/list.ts", Role::Source),
            ("outline/languages/go.rs", Role::Source),
            ("src/i18n/db.ts", Role::Source),
            ("messages/de.json", Role::Derived),
            ("lang/de/auth.php", Role::Derived),
            ("res/values-fr/strings.xml", Role::Derived),
            ("deploy/cart.yaml", Role::Config),
            ("Dockerfile.dev", Role::Config),
            ("README.md", Role::Other),
        ] {
            assert_eq!(role(path), expected, "{path}");
        }
    }

    #[test]
    fn generators_are_known_by_their_signatures() {
        let check = |text: &str| is_generated(&Document::new("a", text));
        assert!(check("// Copyright\n\n// Code generated by stringer; DO NOT EDIT.\npackage a\n"));
        assert!(check("# This file is automatically generated.\n"));
        assert!(check("/*\n * @generated\n */\n"));
        assert!(check(&"a=1;".repeat(100)));
        assert!(!check("// Checks the generated code.\nconst HEADER = '@generated';\n"));
    }
}
