//! Whether a name in some code means a certain definition. No type is known, so the signs are the
//! receiver, the imports and the package.

use std::collections::BTreeSet;

use super::found::{Use, Uses};
use super::sought::Sought;
use crate::language;
use crate::search::outline::{Definition, Kind, Mention, Syntax};
use crate::search::role::name_and_folders;
use crate::text::word_starts;
use crate::workspace::Document;

pub const OWN_RECEIVERS: [&str; 4] = ["self", "Self", "this", "cls"];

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
            family(file) == family(self.document)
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
        let is_explicit = has_explicit_names(file);
        let is_member = matches!(it.kind, Kind::Method | Kind::Field);
        let is_in_owner =
            mention.holders.iter().any(|holder| Some(last_part(holder)) == it.owner());
        let names_owner = it.owner().is_some_and(|owner| self.document.text().contains(owner));

        let is_private = family(file) == "go" && it.name.starts_with(char::is_lowercase);
        if is_private && folder(file) != folder(self.document) {
            return false;
        }

        match receiver {
            // It overrides or implements the definition.
            _ if mention.syntax == Syntax::Definition => {
                let may_inherit = |owner| match family(file) {
                    "go" => false,
                    "rs" => ["<", " for "]
                        .iter()
                        .any(|next| self.document.text().contains(&format!(" {owner}{next}"))),
                    _ => names_owner,
                };
                it.kind == Kind::Method
                    && it.owner().is_some_and(may_inherit)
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
                !is_explicit && family(file) != "go" && (is_in_owner || names_owner)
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
        let is_akin =
            sought.definitions.iter().any(|(file, _)| family(file) == family(&it.document));
        it.fits = it.fits || is_akin && !is_of_standard_package(&sought.name, it);
    }
}

/// As `http.ResponseWriter` is, in a Go file that imports `net/http`.
fn is_of_standard_package(name: &str, Use { document, mention, .. }: &Use) -> bool {
    let line = document.line(mention.line);
    let is_standard = |package: &str| {
        let mut imports = document.text().lines().map(|it| it.trim_start_matches("import").trim());
        imports.any(|it| {
            !it.contains('.')
                && it
                    .strip_prefix('"')
                    .and_then(|it| it.strip_suffix('"'))
                    .is_some_and(|path| path.rsplit('/').next() == Some(package))
        })
    };
    family(document) == "go"
        && word_starts(line, name).all(|at| receiver(&line[..at]).is_some_and(is_standard))
}

/// Where other types have a member of the same name, a use needs a sign that tells ours from theirs.
pub fn yield_to_namesakes(sought: &Sought, uses: &mut Uses) {
    let is_rival = |it: &&Use| {
        it.mention.syntax == Syntax::Definition
            && !it.fits
            && sought.definitions.iter().any(|(file, _)| family(file) == family(&it.document))
    };
    let rivals = uses.lines.iter().filter(is_rival).filter_map(|it| it.mention.holders.last());
    let rivals: BTreeSet<_> = rivals.map(|it| last_part(it).to_owned()).collect();
    if rivals.is_empty() || sought.is_in_any_spelling() {
        return;
    }

    for found in uses.lines.iter_mut().filter(|it| it.fits && it.mention.syntax < Syntax::Import) {
        let line = found.document.line(found.mention.line);
        let is_ours = |at| {
            let mut definitions = sought.definitions.iter();
            definitions
                .any(|(file, it)| is_told_apart(file, it, &rivals, receiver(&line[..at]), found))
        };
        let fits = word_starts(line, &sought.name).any(is_ours);
        found.fits = fits;
    }
}

/// `rivals` are the owners of a definition's namesakes.
fn is_told_apart(
    file: &Document,
    it: &Definition,
    rivals: &BTreeSet<String>,
    receiver: Option<&str>,
    Use { document, mention, .. }: &Use,
) -> bool {
    let Some(owner) = it.owner() else { return true };
    let belongs_to = |owner: &str| match receiver.filter(|it| !OWN_RECEIVERS.contains(it)) {
        Some(receiver) => is_named_after(receiver, owner),
        None => mention.holders.iter().any(|it| last_part(it) == owner),
    };
    let package = folder(file).rsplit('/').next().unwrap_or_default();
    let is_named_after_package =
        receiver.is_some_and(|it| !package.is_empty() && is_named_after(it, package));

    let names = |owner: &str| word_starts(document.text(), owner).next().is_some();
    let is_only_one_near =
        folder(document) == folder(file) || names(owner) && !rivals.iter().any(|it| names(it));
    let is_theirs = rivals.iter().any(|it| it != owner && belongs_to(it));
    // Fields share their names so often that nearness says nothing.
    belongs_to(owner)
        || is_named_after_package
        || it.kind != Kind::Field && is_only_one_near && !is_theirs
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
    let has_packages = !has_explicit_names(file);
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

fn ending(document: &Document) -> &str {
    document.path.rsplit_once('.').map_or("", |(_, ending)| ending)
}

fn family(document: &Document) -> &str {
    let ending = ending(document);
    language::of(ending).and_then(|it| it.family).unwrap_or(ending)
}

fn has_explicit_names(document: &Document) -> bool {
    language::of(ending(document)).is_some_and(|it| it.has_explicit_names)
}
