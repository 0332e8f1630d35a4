//! The names that a document gives in backticks, and the signs of them in code.

mod defined;
mod seeker;

use std::ops::Range;

pub use defined::{definition_of, new_name};
pub use seeker::{Seeker, may_define};

use crate::text::pattern;

/// Longer code is a sample, and not a name.
const MAX_CODE_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    /// As the code would spell it; a flag has its dashes.
    pub text: String,
    pub kind: NameKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameKind {
    /// A function, type, constant, setting or file.
    Word,
    Flag,
    /// A flag that is made from a field's name, and so is not spelt out.
    FieldFlag,
    /// A package's script.
    Script,
    /// A target of Make or Just.
    Target,
}

/// What a code span may name, the likeliest first. History tells which of them were the project's.
pub fn names_in(text: &str, span: &Range<usize>) -> Vec<Name> {
    pattern!(FLAG, r"(?:^|[\s\[|,/])(--[A-Za-z][A-Za-z0-9_-]*[A-Za-z0-9])");
    pattern!(
        COMMAND,
        r"^(?:\$ +)?(?:[A-Z_]+=\S* +)*(?:(make|just)|(?:npm|pnpm|yarn|bun|composer|deno)(?: +(?:run|run-script|task))?) +([A-Za-z][\w:./-]*)(?: |$)"
    );
    // `load()`, `@app.route`, `$HOME`, `<Dialog />`, `[server]`, `DEBUG=1`, `port: 80`, `parse/2`.
    pattern!(
        NAME,
        r"^(?:(?:def|fn|func|fun|function|class|struct|enum|type|const|new|export) +)?(?:\$\{|[@$<\[~!:*&%#])?(\.?[A-Za-z_](?:[A-Za-z0-9_.:#\\-]|->)*?)[?!]?(?:[(<\[{].*| ?/?>|[\]}:]|/[0-9]| ?=.*|: .*)?$"
    );

    let name = |text: &str, kind| Name { text: text.to_owned(), kind };
    let code = text[span.clone()].trim_matches(['`', ' ']);
    // `*_test` is a pattern for names.
    if code.len() > MAX_CODE_BYTES || code.starts_with("*_") {
        return Vec::new();
    }
    if let Some(found) = NAME.captures(code) {
        return words_of(&found[1]).into_iter().map(|word| name(word, NameKind::Word)).collect();
    }

    let command = COMMAND.captures(code).map(|found| {
        name(&found[2], if found.get(1).is_some() { NameKind::Target } else { NameKind::Script })
    });
    let flags = FLAG.captures_iter(code);
    let flags = flags
        .flat_map(|found| [NameKind::Flag, NameKind::FieldFlag].map(|kind| name(&found[1], kind)));
    command.into_iter().chain(flags).collect()
}

/// A name as a whole, as a file or a setting has it, then its last part and the types that own that.
fn words_of(name: &str) -> Vec<&str> {
    let mut words = vec![name];
    if !super::paths::is_file_name(name) {
        let mut parts =
            name.split(['.', ':', '#', '\\']).flat_map(|it| it.split("->")).collect::<Vec<_>>();
        words.extend(parts.pop());
        words.extend(parts.into_iter().rev().filter(|part| part.starts_with(char::is_uppercase)));
    }
    words.dedup();
    words.retain(|word| word.len() >= 3 && word.contains(char::is_alphabetic));
    words
}
