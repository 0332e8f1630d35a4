//! The parts of a file that are each in one language: a component's scripts, a notebook's cells,
//! or else the whole file.

use std::ops::Range;

use crate::language;
use crate::text::pattern;
use crate::workspace::{Document, file_name, notebook};

pub struct Region<'a> {
    /// The lower-case file extension that stands for its language.
    pub extension: String,
    pub text: &'a str,
    /// How many lines of the file come before its first.
    pub lines_before: u32,
}

pub fn regions(document: &Document) -> Vec<Region<'_>> {
    let text = document.text();
    let region = |extension: &str, bytes: Range<usize>| Region {
        extension: extension.to_owned(),
        lines_before: if bytes.start == 0 { 0 } else { document.line_at(bytes.start) - 1 },
        text: &text[bytes],
    };

    match extension(document).as_str() {
        "vue" | "svelte" => scripts(text).map(|(it, bytes)| region(it, bytes)).collect(),
        "ipynb" => notebook::cells(text).map(|(it, bytes)| region(it, bytes)).collect(),
        extension => vec![region(extension, 0..text.len())],
    }
}

/// A script that has no extension is known by its `#!` line.
fn extension(document: &Document) -> String {
    let name = file_name(&document.path);
    if let Some((_, extension)) = name.rsplit_once('.') {
        return extension.to_ascii_lowercase();
    }

    let command = document.text().strip_prefix("#!").and_then(|rest| rest.lines().next());
    let mut programs = command.unwrap_or_default().split(['/', ' ']);
    programs.find_map(language::of_interpreter).map_or("", |it| it.endings[0]).to_owned()
}

/// The extension and the bytes of each `<script>` element's code.
fn scripts(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    pattern!(SCRIPT, {
        // A quoted attribute may hold a `>`, as `generic="T extends Row<Id>"` does.
        r#"(?ms)^[ \t]*<script((?:\s(?:"[^"]*"|'[^']*'|[^>"'])*)?)>(.*?)</script>"#
    });
    SCRIPT.captures_iter(text).filter_map(|script| {
        let attributes = script[1].replace(['"', '\''], "");
        let language = attributes.split_whitespace().find_map(|it| it.strip_prefix("lang="));
        let extension = match language {
            Some("ts" | "typescript") => "ts",
            Some("tsx") => "tsx",
            _ => "js",
        };
        Some((extension, script.get(2)?.range()))
    })
}
