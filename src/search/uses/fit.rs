//! Whether a name in some code means a certain definition. No type is known, so the signs are the
//! receiver, the imports and the package.

use super::found::{Use, Uses};
use super::sought::Sought;
use crate::search::outline::{Definition, Kind, Mention, Syntax};
use crate::search::role::name_and_folders;
use crate::text::word_starts;
use crate::workspace::Document;

pub const OWN_RECEIVERS: [&str; 4] = ["self", "Self", "this", "cls"];

/// The endings of the languages that can use each other's definitions.
const FAMILIES: [&[&str]; 5] = [
    &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "astro"],
    &["c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "cu", "m", "mm"],
    &["java", "kt", "kts", "scala", "groovy"],
    &["py", "pyi", "pyx", "ipynb"],
    &["ex", "exs"],
];
/// In these a bare name is never a method, and another file's must be imported.
const EXPLICIT_LANGUAGES: [&str; 4] = ["py", "js", "rs", "lua"];

/// What one file has to do with the definitions of one name.
pub struct Ties<'a> {
    sought: &'a Sought,
    document: &'a Document,
    /// For each definition, whether the file is of its package, or names its owner or its module.
    is_near: Vec<bool>,
    is_imported: bool,
    has_namesake: bool,
}

impl<'a> Ties<'a> {
    pub fn of<'m>(
        sought: &'a Sought,
        document: &'a Document,
        mentions: impl Iterator<Item = &'m Mention> + Clone,
    ) -> Self {
        let is_free = |it: &Mention| it.syntax == Syntax::Definition && it.holders.is_empty();
        Self {
            sought,
            document,
            is_near: sought
                .definitions
                .iter()
                .map(|(file, it)| is_tied(document, file, it))
                .collect(),
            is_imported: mentions.clone().any(|it| it.syntax == Syntax::Import),
            has_namesake: mentions.clone().any(is_free),
        }
    }

    /// `at` is the byte at which the name starts.
    pub fn fit(&self, at: usize, mention: &Mention) -> bool {
        if self.sought.spellings.is_some() {
            return mention.syntax != Syntax::Comment && mention.syntax != Syntax::Unparsed;
        } else if mention.syntax > Syntax::Definition {
            return false;
        }

        let receiver = receiver(&self.document.text()[..at]);
        let mut definitions = self.sought.definitions.iter().zip(&self.is_near);
        definitions.any(|((file, it), &is_near)| {
            language(file) == language(self.document)
                && self.means(file, it, is_near, receiver, mention)
        })
    }

    fn means(
        &self,
        file: &Document,
        it: &Definition,
        is_near: bool,
        receiver: Option<&str>,
        mention: &Mention,
    ) -> bool {
        let (module, folders) = name_and_folders(&file.path);
        let is_own_file = file.path == self.document.path;
        let is_explicit = EXPLICIT_LANGUAGES.contains(&language(file));
        let is_member = matches!(it.kind, Kind::Method | Kind::Field);
        let is_in_owner =
            mention.holders.iter().any(|holder| Some(last_part(holder)) == it.owner());
        let names_owner = it.owner().is_some_and(|owner| self.document.text().contains(owner));

        let is_private = language(file) == "go" && it.name.starts_with(char::is_lowercase);
        if is_private && folder(file) != folder(self.document) {
            return false;
        }

        match receiver {
            // It overrides or implements the definition.
            _ if mention.syntax == Syntax::Definition => {
                it.kind == Kind::Method
                    && names_owner
                    && !mention.holders.is_empty()
                    && !is_in_owner
            }
            _ if mention.syntax == Syntax::Import => is_near && !is_member,
            Some(receiver) if OWN_RECEIVERS.contains(&receiver) => is_in_owner || names_owner,
            Some(receiver) if it.owner().is_some_and(|owner| is_named_after(receiver, owner)) => {
                true
            }
            // A receiver that is written as a type is that type, and `re` after `import re` a module.
            Some(receiver) if is_member => {
                let is_module = || self.document.text().contains(&format!("\nimport {receiver}\n"));
                is_near
                    && !(is_explicit && (receiver.starts_with(char::is_uppercase) || is_module()))
            }
            Some(receiver) => {
                plain(receiver) == plain(module) || folders.split('/').any(|it| it == receiver)
            }
            None if it.kind == Kind::Field => is_in_owner || names_owner && !is_explicit,
            None if is_member => {
                !is_explicit && language(file) != "go" && (is_in_owner || names_owner)
            }
            None if is_own_file => true,
            None if is_explicit => is_near && self.is_imported,
            None => is_near && !self.has_namesake,
        }
    }
}

/// Whether a file may well use a name, judging without its tree.
pub fn is_near(sought: &Sought, document: &Document) -> bool {
    is_distinctive(&sought.name)
        || sought.definitions.iter().any(|(file, it)| is_tied(document, file, it))
}

pub fn is_own_name(sought: &Sought, found: &Use) -> bool {
    let Use { document, mention, .. } = found;
    sought.definitions.iter().any(|(file, it)| {
        (&file.path, file.version(), it.name_line)
            == (&document.path, document.version(), mention.line)
    })
}

/// A distinctive name that nothing else defines can mean nothing else, whatever its receiver.
pub fn settle(sought: &Sought, uses: &mut Uses) {
    let is_rival = |it: &Use| it.mention.syntax == Syntax::Definition && !it.fits;
    if !is_distinctive(&sought.name) || uses.unread > 0 || uses.lines.iter().any(is_rival) {
        return;
    }
    for it in uses.lines.iter_mut().filter(|it| it.mention.syntax < Syntax::Definition) {
        it.fits |=
            sought.definitions.iter().any(|(file, _)| language(file) == language(&it.document));
    }
}

/// Beside a `Trees.get`, `trees.get()` is no use of `Context.get`, even in that one's package. Fields
/// share their names so often that one with a namesake needs a sign of its own owner.
pub fn yield_to_namesakes(sought: &Sought, uses: &mut Uses) {
    let rivals = uses.lines.iter().filter(|it| it.mention.syntax == Syntax::Definition && !it.fits);
    let rivals: Vec<_> = rivals.filter_map(|it| it.mention.holders.last().cloned()).collect();
    let owners: Vec<_> = sought.definitions.iter().filter_map(|(_, it)| it.owner()).collect();
    let is_field = sought.definitions.iter().all(|(_, it)| it.kind == Kind::Field);
    if rivals.is_empty() || sought.is_in_any_spelling() {
        return;
    }

    for Use { document, mention, fits, .. } in uses.lines.iter_mut().filter(|it| it.fits) {
        let line = document.line(mention.line);
        let may_be_ours = |at| {
            let receiver = receiver(&line[..at]);
            let is_own = receiver.map_or(is_field, |it| OWN_RECEIVERS.contains(&it));
            let belongs_to = |owner: &str| match is_own {
                true => mention.holders.iter().any(|it| last_part(it) == owner),
                false => receiver.is_some_and(|it| is_named_after(it, owner)),
            };
            owners.iter().any(|it| belongs_to(it))
                || !is_field && !rivals.iter().any(|it| belongs_to(last_part(it)))
        };
        *fits = word_starts(line, &sought.name).any(may_be_ours);
    }
}

/// The name before the `.`, `::` or `->` that ends `before`. It is empty after a bracket.
pub fn receiver(before: &str) -> Option<&str> {
    let before = ["?.", "&.", ".", "::", "->"].iter().find_map(|sign| before.strip_suffix(sign))?;
    // `...rest` and `0..end` have none.
    let before = Some(before).filter(|it| !it.ends_with('.'))?;
    before.trim_end().rsplit(|c: char| !c.is_alphanumeric() && c != '_').next()
}

fn is_tied(document: &Document, file: &Document, it: &Definition) -> bool {
    let (module, folders) = name_and_folders(&file.path);
    let has_packages = !EXPLICIT_LANGUAGES.contains(&language(file));
    let package = folders.rsplit('/').next().filter(|_| has_packages || it.owner().is_none());

    let names =
        |word: &str| !word.is_empty() && word_starts(document.text(), word).next().is_some();
    document.path == file.path
        || has_packages && folder(document) == folder(file)
        || it.owner().is_some_and(|owner| document.text().contains(owner))
        || names(module)
        || package.is_some_and(names)
}

/// A plain word such as `get` is as likely to be a library's.
pub fn is_distinctive(name: &str) -> bool {
    name.trim_matches('_').chars().skip(1).any(|c| c == '_' || c.is_uppercase())
}

/// As `pool` and `db_pool` are after `Pool`, and `pool` after `ConnectionPool`.
fn is_named_after(receiver: &str, owner: &str) -> bool {
    let (receiver, owner) = (plain(receiver), plain(owner));
    receiver.ends_with(&owner) || receiver.len() > 2 && owner.ends_with(&receiver)
}

fn folder(document: &Document) -> &str {
    document.path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

fn last_part(name: &str) -> &str {
    name.rsplit(['.', ':']).next().unwrap_or(name)
}

fn language(document: &Document) -> &str {
    let ending = document.path.rsplit_once('.').map_or("", |(_, ending)| ending);
    FAMILIES.iter().find(|family| family.contains(&ending)).map_or(ending, |family| family[0])
}
