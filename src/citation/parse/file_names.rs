//! Tells a file's name from a host, an image, a product or a variable, by its spelling alone.

use crate::language;

/// How strongly the text after a name says that the name is a file's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    /// `name:14` or `name#L14`.
    Line,
    /// `name:8080`, which a host is followed by too.
    LineOrPort,
    /// `name#14`, `name: 14` or `name line 14`, which follow many other things.
    Weak,
}

/// Besides those that `language` declares.
#[rustfmt::skip]
const COMMON_ENDINGS: &[&str] = &[
    "adoc", "bat", "cfg", "cmake", "conf", "csproj", "css", "csv", "env", "gql", "gradle", "htm",
    "ini", "jsonl", "less", "lock", "md", "mdx", "mk", "mod", "plist", "po", "properties", "rst",
    "sass", "sbt", "scss", "svg", "tex", "tmpl", "tpl", "txt", "xaml", "xml",
];

#[rustfmt::skip]
const HOST_ENDINGS: &[&str] = &[
    "com", "org", "net", "io", "dev", "edu", "gov", "ai", "app", "co", "cloud", "info", "uk", "de", "cn",
    "local", "localhost", "localdomain", "internal", "lan", "corp", "test", "example", "invalid", "svc", "host",
];

/// Files that have no ending, or any ending: `Dockerfile`, `Dockerfile.dev`.
#[rustfmt::skip]
const WELL_KNOWN_FILES: &[&str] = &[
    "Brewfile", "Caddyfile", "CHANGELOG", "CODEOWNERS", "Containerfile", "Dockerfile", "Earthfile", "Fastfile",
    "Gemfile", "GNUmakefile", "gradlew", "Jenkinsfile", "Justfile", "justfile", "Kbuild", "Kconfig", "LICENSE",
    "Makefile", "makefile", "Pipfile", "Podfile", "Procfile", "Rakefile", "README", "Tiltfile", "Vagrantfile",
];

/// Folders that hold files with no ending, and that no registry of images has for an owner.
#[rustfmt::skip]
const SCRIPT_FOLDERS: &[&str] = &[
    "bin", "sbin", "exe", "script", "scripts", "hooks", "tools", "src", "lib", "libexec", "etc", "conf", "config",
];

/// Products that are called `Something.js`, and are followed by a version.
#[rustfmt::skip]
const JS_PRODUCTS: &[&str] = &[
    "alpine", "angular", "backbone", "bun", "chart", "d3", "day", "deno", "discord", "electron", "ember", "express",
    "moment", "nest", "next", "node", "nuxt", "p5", "pdf", "react", "solid", "svelte", "three", "video", "vue",
];

/// Whether a path can only be a file's. One that is not may still be, if such a file exists.
pub fn is_surely_a_file(path: &str, cue: Cue) -> bool {
    let (folder, name) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
    let top_folder = folder.split(['/', '\\']).next().unwrap_or_default();
    if WELL_KNOWN_FILES.contains(&name.split('.').next().unwrap_or_default()) || is_dotfile(name) {
        return true;
    }

    let Some((stem, ending)) = split_ending(name) else {
        let holds_scripts = top_folder.starts_with('.') || SCRIPT_FOLDERS.contains(&top_folder);
        return holds_scripts && name.starts_with(char::is_alphabetic);
    };
    let has_folder = !folder.is_empty();
    if ending == "js" && is_among(stem, JS_PRODUCTS) {
        return has_folder && cue != Cue::Weak;
    }
    if is_common(ending) {
        return true;
    }
    if is_among(ending, HOST_ENDINGS) {
        // `config/app.local` and `nginx.conf.example` are files, but `ghcr.io/a/b.net` is not.
        let is_in_folder = has_folder && !top_folder.trim_start_matches('.').contains('.');
        return is_in_folder || (has_common_ending(stem) && cue == Cue::Line);
    }
    has_folder || (cue == Cue::Line && !name.contains('@') && !["self", "this"].contains(&stem))
}

/// Whether the `@` between these parts sets a revision after a file. It does not in `icon@2x.svg`,
/// `yaml.v3@v3.0.1/decode.go` or `first.last@example.com`.
pub fn is_file_at_revision(file: &str, revision: &str) -> bool {
    let ends_as_host = split_ending(revision).is_some_and(|(_, it)| is_among(it, HOST_ENDINGS));
    is_surely_a_file(file, Cue::Line) && !has_common_ending(revision) && !ends_as_host
}

fn is_dotfile(name: &str) -> bool {
    let is_only_an_ending = |rest| rest != "env" && is_common(rest);
    name.strip_prefix('.').is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_lowercase()) && !is_only_an_ending(rest)
    })
}

fn has_common_ending(name: &str) -> bool {
    split_ending(name).is_some_and(|(_, ending)| is_common(ending))
}

fn is_common(ending: &str) -> bool {
    language::of_any_case(ending).is_some_and(|it| it.is_well_known)
        || is_among(ending, COMMON_ENDINGS)
}

fn split_ending(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once('.').filter(|(stem, ending)| {
        !stem.is_empty()
            && ending.starts_with(|c: char| c.is_ascii_alphabetic())
            && ending.chars().all(|c| c.is_ascii_alphanumeric())
    })
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}
